//! Finding a title in a menu, or an option in a select.
//!
//! Only case, accents, spaces and an ellipsis are ignored. The gate judges a path as it was written,
//! so a looser match could choose a command that was never judged.

use crate::text::{Fault, Text};
use crate::words::{fold, one_line, quote};
use crate::{fault, text};

/// The deepest path that is followed.
pub const MAX_MENU_DEPTH: usize = 8;
/// The most titles that an error names.
const MAX_NAMED: usize = 60;

/// A title as one of a menu's own, and whether it can be chosen now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Title {
    pub text: String,
    pub enabled: bool,
}

fn key(title: &str) -> String {
    // Folding turns an ellipsis into three dots.
    let folded = fold(title);
    folded.strip_suffix("...").unwrap_or(&folded).trim_end().to_owned()
}

pub fn same_title(one: &str, other: &str) -> bool {
    key(one) == key(other)
}

/// The index of the wanted title among those under `above`, the part of the path already followed.
pub fn find_title(titles: &[Title], wanted: &str, above: &[String]) -> Result<usize, Fault> {
    let (name, place) = (quote(wanted), quote(&above.join(" > ")));
    let Some(index) = position(titles, wanted) else {
        let known = named(titles.iter().map(|title| &title.text));
        return Err(match (above.is_empty(), titles.is_empty()) {
            (true, true) => fault!(
                "This window has no menus that Ploy can see. Use its buttons or a shortcut.",
                "Esta janela não tem menus que o Ploy consiga ver. Usa os botões ou um atalho."
            ),
            (true, false) => fault!(
                "There is no menu {name}. The menus are: {known}.",
                "Não há nenhum menu {name}. Os menus são: {known}."
            ),
            (false, true) => fault!(
                "{place} shows nothing to choose, so it has no {name}.",
                "{place} não mostra nada para escolher, por isso não tem {name}."
            ),
            (false, false) => fault!(
                "The menu {place} has no {name}. It has: {known}.",
                "O menu {place} não tem {name}. Tem: {known}."
            ),
        });
    };
    enabled(titles, index)
}

/// The index of the wanted option among those of a select, if it has one.
pub fn find_option(options: &[Title], wanted: &str) -> Result<Option<usize>, Fault> {
    position(options, wanted).map(|index| enabled(options, index)).transpose()
}

pub fn no_option(wanted: &str, options: &[String]) -> Text {
    let (name, known) = (quote(wanted), named(options.iter()));
    text!(
        "There is no option {name}. The options are: {known}.",
        "Não há a opção {name}. As opções são: {known}."
    )
}

/// Of several matches the one spelt exactly so wins, as with "Print" beside "Print…", and then one that is enabled.
fn position(titles: &[Title], wanted: &str) -> Option<usize> {
    let wanted_key = Some(key(wanted)).filter(|key| !key.is_empty())?;
    let matches = titles.iter().enumerate().filter(|(_, title)| key(&title.text) == wanted_key);
    let best = matches.min_by_key(|(_, title)| (fold(&title.text) != fold(wanted), !title.enabled));
    best.map(|(index, _)| index)
}

fn enabled(titles: &[Title], index: usize) -> Result<usize, Fault> {
    let name = quote(&one_line(&titles[index].text));
    match titles[index].enabled {
        true => Ok(index),
        false => Err(fault!("{name} is disabled now.", "{name} está desativado neste momento.")),
    }
}

fn named<'a>(mut titles: impl Iterator<Item = &'a String>) -> String {
    let mut names: Vec<_> = titles.by_ref().take(MAX_NAMED).map(|title| quote(&one_line(title))).collect();
    names.extend(titles.next().map(|_| "…".to_owned()));
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn titles(texts: &[&str]) -> Vec<Title> {
        texts.iter().map(|text| Title { text: (*text).to_owned(), enabled: !text.contains("Undo") }).collect()
    }

    #[test]
    fn a_title_is_found_whatever_its_case_accents_spaces_and_ellipsis() {
        let menu = titles(&["Guardar", "Guardar como...      ", "Preferências…"]);
        assert_eq!(find_title(&menu, " guardar  COMO", &[]), Ok(1));
        assert_eq!(find_title(&menu, "Guardar como…", &[]), Ok(1));
        assert_eq!(find_title(&menu, "preferencias", &[]), Ok(2));
    }

    #[test]
    fn the_exact_spelling_decides_between_look_alikes() {
        let menu = titles(&["Print…", "Print"]);
        assert_eq!(find_title(&menu, "print", &[]), Ok(1));
        assert_eq!(find_title(&menu, "Print...", &[]), Ok(0));
    }

    #[test]
    fn an_unknown_title_names_those_that_exist() {
        let fault = find_title(&titles(&["Quit  ", "Save"]), "Qui", &["File".to_owned()]).unwrap_err();
        assert_eq!(fault.0.en, r#"The menu "File" has no "Qui". It has: "Quit", "Save"."#);
        assert!(find_title(&titles(&["…"]), "", &[]).is_err());
    }

    #[test]
    fn a_disabled_title_is_not_chosen() {
        assert_eq!(find_option(&titles(&["Undo"]), "undo").unwrap_err().0.en, r#""Undo" is disabled now."#);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_title_with_a_letter_more_or_less_is_another_title(title in "[a-z]{2,9}", extra in "[a-z]") {
            let menu = titles(&[&title]);
            let longer = format!("{title}{extra}");
            prop_assert!(find_title(&menu, &longer, &[]).is_err());
            prop_assert!(find_title(&menu, &title[1..], &[]).is_err());
            prop_assert_eq!(find_title(&menu, &title.to_uppercase(), &[]), Ok(0));
        }
    }
}
