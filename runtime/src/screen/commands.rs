//! An app's commands, and which of them some words mean.

use std::collections::BTreeSet;

use super::{Element, Flags, MenuCommand, Observation, Role};
use crate::keys::Shortcut;
use crate::lexicon::common::LINKING;
use crate::words::{fold, words};

/// The most words of a query that count.
const MAX_TERMS: usize = 24;
/// What a word is worth in a command's own title, in the menus above it, and in its description.
const WEIGHTS: [f32; 3] = [1.0, 0.6, 0.5];
/// English and Portuguese inflections, without accents. The longest that fits is dropped.
const ENDINGS: &str = "amentos amento ations ation acoes acao ments ment ings ing ando endo indo ados adas idos idas \
    ado ada ido ida ies ied oes ais eis ao al el ar er ir ed es os as ns s m y a e o";
const MIN_STEM: usize = 3;
/// A shorter word is too easily the start of another, or one slip away from it.
const MIN_LOOSE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Menu(&'a MenuCommand),
    /// One that is on the screen, with its number.
    Control(u32, &'a Element),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match<'a> {
    pub command: Command<'a>,
    /// Over 0, and 1 when the query is just the command's title.
    pub score: f32,
}

impl<'a> Command<'a> {
    pub fn title(self) -> &'a str {
        match self {
            Self::Menu(command) => command.path.last().map_or("", String::as_str),
            Self::Control(_, element) => &element.label,
        }
    }

    /// The titles of the menus that lead to it.
    pub fn above(self) -> &'a [String] {
        match self {
            Self::Menu(command) => command.path.split_last().map_or(&[], |(_, above)| above),
            Self::Control(..) => &[],
        }
    }

    pub fn description(self) -> &'a str {
        match self {
            Self::Menu(command) => &command.description,
            Self::Control(_, element) => &element.description,
        }
    }

    pub fn flags(self) -> Flags {
        match self {
            Self::Menu(command) => command.flags,
            Self::Control(_, element) => element.flags,
        }
    }

    pub fn shortcut(self) -> Option<Shortcut> {
        match self {
            Self::Menu(command) => command.shortcut,
            Self::Control(..) => None,
        }
    }
}

/// The commands of a window's closed menus, if the look read them, of its open menus and of its toolbars.
/// An app with no closed menus has no toolbar either, as a rule, so there every button counts.
pub fn commands(screen: &Observation) -> Vec<Command<'_>> {
    let has_no_menus = screen.menus.is_empty();
    let is_command = |it: &Element| match it.role {
        _ if it.label.is_empty() || it.flags.intersects(Flags::IN_PAGE | Flags::WINDOW_BUTTON) => false,
        Role::Text | Role::Image => false,
        Role::MenuItem | Role::Button => it.is(Flags::IN_TOOLBAR) || has_no_menus,
        _ => it.is(Flags::IN_TOOLBAR),
    };
    let controls = screen.numbers().filter(|(_, it)| is_command(it));
    let menus = screen.menus.iter().map(Command::Menu);
    menus.chain(controls.map(|(number, it)| Command::Control(number, it))).collect()
}

/// The commands that share a word or their shortcut with a query, the best first, and equals in their own order.
/// Case, accents, inflection and word order don't matter, and a word that few commands have weighs more.
pub fn rank<'a>(query: &str, commands: &[Command<'a>]) -> Vec<Match<'a>> {
    let mut asked = terms(query);
    asked.truncate(MAX_TERMS);
    let fields = |it: &Command| [terms(it.title()), terms(&it.above().join(" ")), terms(it.description())];
    let fields: Vec<[Vec<Term>; 3]> = commands.iter().map(fields).collect();
    let fit = |term: &Term, fields: &[Vec<Term>; 3]| {
        fields.iter().zip(WEIGHTS).map(|(field, weight)| weight * term.likeness_in(field)).fold(0.0, f32::max)
    };
    let rarity = |term: &Term| {
        let holders = fields.iter().filter(|fields| fit(term, fields) > 0.0).count();
        (commands.len() as f32 / holders.max(1) as f32).ln_1p()
    };
    let rarities: Vec<f32> = asked.iter().map(rarity).collect();
    let (whole, keys) = (rarities.iter().sum::<f32>(), fold(query).replace(' ', ""));

    let score = |command: &Command, fields: &[Vec<Term>; 3]| {
        if command.shortcut().is_some_and(|shortcut| fold(&shortcut.to_string()) == keys) {
            return 1.0;
        }
        let met: f32 = asked.iter().zip(&rarities).map(|(term, rarity)| rarity * fit(term, fields)).sum();
        // Of "Sort" and "Sort Ascending", the one that says no more than was asked is the likelier.
        let title = &fields[0];
        let covered =
            title.iter().map(|term| term.likeness_in(&asked)).sum::<f32>() / title.len().max(1) as f32;
        let usable = if command.flags().contains(Flags::DISABLED) { 0.95 } else { 1.0 };
        if met > 0.0 { met / whole * (0.75 + 0.25 * covered) * usable } else { 0.0 }
    };
    let scored =
        commands.iter().zip(&fields).map(|(it, fields)| Match { command: *it, score: score(it, fields) });
    let mut matches: Vec<Match> = scored.filter(|it| it.score > 0.0).collect();
    matches.sort_by(|one, other| other.score.total_cmp(&one.score));
    matches
}

struct Term {
    word: String,
    stem: String,
}

/// A text's words, each once and in one order. Linking words count only where there is nothing else.
fn terms(text: &str) -> Vec<Term> {
    let all: BTreeSet<String> = words(text).into_iter().collect();
    let (linking, telling): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|word| LINKING.is_all_of(std::slice::from_ref(word)));
    let kept = if telling.is_empty() { linking } else { telling };
    kept.into_iter().map(|word| Term { stem: stem(&word), word }).collect()
}

fn stem(word: &str) -> String {
    let stems = ENDINGS.split_whitespace().filter_map(|ending| word.strip_suffix(ending));
    let shortest = stems.filter(|stem| stem.len() >= MIN_STEM).min_by_key(|stem| stem.len());
    // An ending may double the letter before it, as in "cutting".
    let mut letters: Vec<char> = shortest.unwrap_or(word).chars().collect();
    letters.dedup_by(|one, other| one == other && one.is_alphabetic());
    letters.into_iter().collect()
}

impl Term {
    fn likeness_in(&self, others: &[Self]) -> f32 {
        others.iter().map(|other| self.likeness(other)).fold(0.0, f32::max)
    }

    fn likeness(&self, other: &Self) -> f32 {
        let (short, long) = if self.word.len() <= other.word.len() { (self, other) } else { (other, self) };
        let is_long_enough = short.word.len() >= MIN_LOOSE;
        if short.word == long.word {
            1.0
        } else if short.stem == long.stem || short.word == long.stem {
            0.9
        } else if is_long_enough && short.stem.len() > MIN_STEM && long.word.starts_with(&short.stem) {
            0.6
        } else if is_long_enough
            && long.word.len() - short.word.len() <= 1
            && strsim::osa_distance(&short.word, &long.word) == 1
        {
            0.5
        } else {
            0.0
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::samples::{command, element, screen};

    fn app() -> Observation {
        let paths = [
            "File > Save",
            "File > Save As...",
            "File > Export...",
            "File > Export As > Export as PDF...",
            "Edit > Cut",
            "Edit > Copy",
            "Insert > Image...",
            "Insert > Table...",
            "Insert > Page Break",
            "Format > Page Style...",
            "Table > Insert > Rows Above",
            "Table > Delete > Rows",
            "Data > Sort Ascending",
            "Data > Sort...",
            "Dados > Ordenação ascendente",
            "Ferramentas > Opções...",
            "Inserir > Imagem...",
        ];
        let mut menus: Vec<_> = paths.map(|path| command(path, "")).into();
        menus.push(command("Format > Text > Bold", "ctrl+b"));
        menus.push(MenuCommand {
            description: "Read the file from disk again".into(),
            ..command("File > Revert", "")
        });
        let tool = element(Role::Button, "Currency").flagged(Flags::IN_TOOLBAR);
        Observation { menus, ..screen(vec![element(Role::Button, "Sort"), tool]) }
    }

    fn titles(query: &str) -> Vec<String> {
        rank(query, &commands(&app())).iter().map(|it| it.command.title().to_owned()).collect()
    }

    #[test]
    fn the_command_that_is_meant_comes_first() {
        let cases = [
            ("sorting", "Sort..."),
            ("ascending sort", "Sort Ascending"),
            ("export the file to a PDF", "Export as PDF..."),
            ("save", "Save"),
            ("save as", "Save As..."),
            ("saving", "Save"),
            ("cutting", "Cut"),
            ("copies", "Copy"),
            ("delete a row", "Rows"),
            ("insert something in bold", "Bold"),
            ("Ctrl + B", "Bold"),
            ("disk", "Revert"),
            ("format as currencies", "Currency"),
            ("curency", "Currency"),
            ("ordenar", "Ordenação ascendente"),
            ("opcao", "Opções..."),
            ("insere imagens", "Imagem..."),
        ];
        for (query, title) in cases {
            assert_eq!(titles(query).first().map(String::as_str), Some(title), "{query}");
        }
        assert_eq!([titles("zebra"), titles("?"), titles("the")].concat(), [""; 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_order_and_case_of_words_change_nothing(
            mut asked in prop::collection::vec("sort|page|insert|pdf|as|rows|[a-zçã]{1,7}", 0..5)
        ) {
            let screen = app();
            let first = rank(&asked.join(" "), &commands(&screen));
            asked.reverse();
            prop_assert_eq!(&first, &rank(&asked.join(" ").to_uppercase(), &commands(&screen)));
            prop_assert!(first.iter().all(|it| it.score > 0.0 && it.score <= 1.001));
        }
    }
}
