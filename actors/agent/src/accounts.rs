//! Cuts the model's English account of a request where it holds several wishes. Left whole, all but one would be lost.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use crate::clauses::clauses;
use crate::glossary::with_synonyms;
use crate::matching::quotations;

static ORDERS: Phrases = Phrases::new(
    "add, align, append, apply, bold, calculate, cent(er|re), change, clear, colo(u|)r, convert, correct, create, cross, \
     delete, export, fill, fix, format, freeze, hide, highlight, increase, insert, italici(s|z)e, make, move, put, reduce, \
     remove, rename, replace, (right|left) align, save, set, show, sign, sort, strike, tell, translate, turn, type, \
     underline, write",
);
/// These also name a format, as in "make it large and bold".
static FORMATS: Phrases = Phrases::new("bold, underline, cent(er|re), highlight");
static OF_FORMATS: Phrases = Phrases::new(
    "font, size, colo(u|)r, background, point(s|), pt, bold, italic(s|), underlined, cent(ered|red|er|re), larger, \
     bigger, smaller, red, blue, green, yellow, left, right, aligned, (line|double) spacing",
);
static PRONOUNS: Phrases = Phrases::new("it, its, them, their, that, those, both");

/// Each stretch that starts with an order of its own.
pub fn orders(account: &str) -> Vec<&str> {
    let (quoted, mut found, mut start) = (quotations(account), Vec::new(), 0);
    for (at, _) in account.match_indices([',', ' ']) {
        let joiners = [", and then ", ", and ", ", then ", " and then ", " and ", ", "];
        let Some(rest) = joiners.iter().find_map(|it| account[at..].strip_prefix(it)) else { continue };
        let own = words(rest);
        let has_an_object = own.get(1).is_some_and(|next| next != "and" && next != "to");
        let is_an_order = ORDERS.starts(&own) && (has_an_object || !FORMATS.starts(&own));
        if at > start
            && is_an_order
            && !rest.starts_with(char::is_uppercase)
            && !quoted.iter().any(|it| it.contains(&at))
        {
            found.push(&account[start..at]);
            start = account.len() - rest.len();
        }
    }
    found.push(&account[start..]);
    found
}

/// What goes and what comes, in the words after a verb such as "replace".
pub fn old_and_new(phrases: &str) -> Option<(&str, &str)> {
    phrases.split_once(" with ").or(phrases.split_once(" to "))
}

/// Whether a wish can't be read without the one before it.
pub fn leans_on_another(wish: &str) -> bool {
    let own = words(wish);
    PRONOUNS.occurs_in(&own[..own.len().min(3)]) || target(wish).is_empty()
}

/// A request without the clauses that fit another of its wishes better. Shown those, a model tries to meet them too.
pub fn own_words(request: &str, wish: &str, others: &[&str]) -> String {
    let is_own = |clause: &&str| {
        let held = terms(&with_synonyms(clause));
        let fit = |wish: &str| terms(wish).iter().filter(|term| held.contains(term)).count();
        others.iter().all(|other| fit(other) <= fit(wish))
    };
    if others.is_empty() {
        return request.to_owned();
    }
    let own: String = clauses(request).into_iter().filter(is_own).collect();
    let own = own.trim_end_matches([' ', ',', ';']);
    if terms(own).is_empty() { request } else { own }.to_owned()
}

/// The words of a wish that say what a format is for.
pub fn target(wish: &str) -> Vec<String> {
    let said =
        wish.rsplit_once(" to ").filter(|(_, value)| !value.starts_with("the ")).map_or(wish, |it| it.0);
    let own = words(said);
    let own = OF_FORMATS.blank(ORDERS.strip(&own).unwrap_or(&own).to_vec());
    terms(&own.join(" ")).into_iter().filter(|it| !it.starts_with(char::is_numeric)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_account_is_cut_at_each_order_and_not_in_a_list_or_a_quotation() {
        assert_eq!(
            orders("add salt and pepper, make it large and bold, and save"),
            ["add salt and pepper", "make it large and bold", "save"]
        );
        for whole in ["type \"stop, and turn left\"", "add Fetch and Carry and Save Money"] {
            assert_eq!(orders(whole), [whole]);
        }
    }

    #[test]
    fn a_format_for_nothing_in_particular_leans_on_the_wish_before() {
        let wishes =
            ["set the font size to 18", "make it red", "make the date bold", "apply bold to the date"];
        assert_eq!(wishes.map(leans_on_another), [true, true, false, false]);
    }

    #[test]
    fn a_wish_keeps_every_clause_but_those_of_another() {
        let others = ["make the title bold", "save the file"];
        assert_eq!(
            own_words(
                "Junta a Eva, que tem 27 anos, põe o título a negrito e guarda",
                "add Eva, 27",
                &others
            ),
            "Junta a Eva, que tem 27 anos"
        );
        assert_eq!(own_words("save it", "add a line", &others), "save it");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn only_joining_words_are_lost(account in "(add|é| and |, | then |\"| ){0,12}") {
            let telling = |text: &str| text.replace("and", "").replace("then", "").replace([',', ' '], "");
            prop_assert_eq!(telling(&orders(&account).concat()), telling(&account));
        }
    }
}
