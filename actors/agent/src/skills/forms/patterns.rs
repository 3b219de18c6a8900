//! What a request says of several controls at once, which code can read and a model tends not to.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::words::words;

use super::evidence::holds_back;
use crate::clauses::clauses;
use crate::matching::{covers, verb_of};
use crate::window::Control;

static ONLY: Phrases = Phrases::new("only, just, so, apenas, somente");
static SWAPPED: Phrases = Phrases::new(
    "swap(ped|), vice versa, (wrong|other) way (a|)round, mixed up, trocad(o|a)s, ao contrario, viceversa",
);
/// Fewer boxes are a set to choose from only if they start alike, as "By post" and "By phone" do.
const LEAST_BOXES: usize = 3;

/// Lines for "only these" among a set of boxes, or for two fields whose values are to change places.
pub fn implied(request: &str, all: &[Control]) -> Vec<String> {
    only_these(request, all).or_else(|| swapped(request, all)).unwrap_or_default()
}

fn only_these(request: &str, all: &[Control]) -> Option<Vec<String>> {
    let clauses = clauses(request);
    let first = clauses.iter().position(|it| ONLY.occurs_in(&words(it)) && !holds_back(it))?;
    // What follows may list more of them, up to the sentence's end.
    let said = clauses[first..].concat();
    let said = said.split(['.', ';']).next().filter(|it| !holds_back(it))?;
    let own = words(said);
    let (only, is_a_box) =
        (ONLY.places(&own).next()?, |it: &Control| it.element.role == Role::Checkbox && it.row().is_none());
    let said = own[only.end..].join(" ");
    let is_named = |it: &Control| covers(&said, &it.name);
    let mut sets = all.chunk_by(|one, next| is_a_box(one) && is_a_box(next));
    let is_a_pair =
        |set: &[Control]| matches!(set, [one, other] if verb_of(&one.name) == verb_of(&other.name));
    let set = sets.find(|set| (set.len() >= LEAST_BOXES || is_a_pair(set)) && set.iter().any(is_named))?;
    // "Just tick Friday" and "só quero que…" are about that one.
    let start = &own[only.end..own.len().min(only.end + 2)];
    let is_next = set.iter().any(|it| covers(&start.join(" "), &it.name)) && !is_an_order(start);
    let changed = set.iter().filter(|it| is_named(it) != it.element.is(Flags::CHECKED));
    is_next.then(|| {
        changed.map(|it| format!("{} = {}", it.name, if is_named(it) { "on" } else { "off" })).collect()
    })
}

fn is_an_order(said: &[String]) -> bool {
    static TICKING: Phrases =
        Phrases::new("(un|)(tick|check), add, remove, turn, (des|)marca(r|), tira(r|), junta(r|), falta");
    TICKING.occurs_in(said)
}

fn swapped(request: &str, all: &[Control]) -> Option<Vec<String>> {
    let named: Vec<_> =
        all.iter().filter(|it| it.element.role == Role::Field && covers(request, &it.name)).collect();
    let [one, other] = named[..] else { return None };
    let line = |to: &Control, from: &Control| format!("{} = {}", to.name, from.element.text());
    SWAPPED.occurs_in(&words(request)).then(|| vec![line(one, other), line(other, one)])
}

#[cfg(test)]
mod tests {
    use ploy_runtime::screen::{Element, Excerpt};

    use super::*;
    use crate::window::controls;

    #[test]
    fn only_these_turns_the_others_off_and_two_named_fields_change_places() {
        let element =
            |role, label: &str, flags| Element { role, label: label.into(), flags, ..Element::default() };
        let mut elements = [("Tea", Flags::CHECKED), ("Jam", Flags::empty()), ("Figs", Flags::CHECKED)]
            .map(|(name, flags)| element(Role::Checkbox, name, flags))
            .to_vec();
        elements.extend([("Town", "Ivo"), ("Name", "Faro")].map(|(name, value)| Element {
            value: Some(Excerpt::whole(value)),
            ..element(Role::Field, name, Flags::empty())
        }));
        let lines = |request| implied(request, &controls((1..).zip(&elements)));
        let pair = |names: [&str; 2]| {
            let boxes = [
                element(Role::Checkbox, names[0], Flags::CHECKED),
                element(Role::Checkbox, names[1], Flags::empty()),
            ];
            implied("only by phone", &controls((1..).zip(&boxes)))
        };
        assert_eq!(pair(["By post", "By phone"]), ["By post = off", "By phone = on"]);
        assert!(pair(["I agree", "By phone"]).is_empty());
        assert_eq!(lines("I want only jam and figs"), ["Tea = off", "Jam = on"]);
        assert_eq!(lines("the name and the town are the wrong way round"), ["Town = Faro", "Name = Ivo"]);
        assert_eq!(
            ["just tick jam", "not only jam", "jam and figs", "swap the name"].map(|it| lines(it).len()),
            [0; 4]
        );
    }
}
