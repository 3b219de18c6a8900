//! Whether the person's own words ask for a reversible action. In doubt they don't.

use crate::action::Place;
use crate::apps::AppKind;
use crate::labels::Effect;
use crate::lexicon::requests::*;
use crate::lexicon::things::EVERYTHING;
use crate::phrases::Phrases;
use crate::request::{Clause, Request};
use crate::words::{fold, words};

/// What people call each kind of app, and the things that it holds.
static NAMES: [(AppKind, &Phrases, &Phrases); 4] = [
    (AppKind::Document, &AN_EDITOR, &IN_AN_EDITOR),
    (AppKind::FileManager, &A_FILE_MANAGER, &IN_A_FILE_MANAGER),
    (AppKind::Messaging, &A_MESSAGING_APP, &IN_A_MESSAGING_APP),
    (AppKind::Browser, &A_BROWSER, &IN_A_BROWSER),
];

/// What an action would delete or close.
pub struct Target<'a> {
    pub effect: Effect,
    pub place: &'a Place,
    /// The label or menu path that does it, which may name the kind of thing: "Delete Note".
    pub label: &'a str,
    /// The selection, the row of the button, or what is dragged.
    pub things: Vec<&'a str>,
    /// The window's other rows.
    pub others: Vec<&'a str>,
}

pub fn is_asked_for(target: &Target, request: &str) -> bool {
    if !target.effect.is_reversible() {
        return false;
    }
    let verbs = if target.effect == Effect::Delete { &DELETING } else { &CLOSING };
    let request = Request::read(request);
    let has_verb = |clause: &&Clause| verbs.occurs_in(&OTHER_SENSES.blank(clause.words.clone()));
    let takes_back = |clause: &Clause| {
        RESERVATIONS.starts(&clause.words) || (has_verb(&clause) && DOUBTS.occurs_in(&clause.words))
    };
    if request.clauses.iter().any(takes_back) {
        return false;
    }
    let orders =
        request.clauses.iter().take_while(|clause| !NEGATIONS.starts(&clause.words)).filter(has_verb);
    let is_order = |clause: &Clause| {
        !clause.wonders && !WRITING.starts(&clause.words) && !MENTIONS.starts(&clause.words)
    };
    orders.filter(|order| is_order(order) && target.fits(order)).any(|order| {
        let object = FILLERS.blank(verbs.blank(order.words.clone()));
        // "Close it" points back at the rest of the request; "close the calculator" doesn't.
        let points_back = order.quoted.is_empty() && object.iter().all(String::is_empty);
        if points_back || target.effect == Effect::Delete {
            request.clauses.iter().any(|clause| target.is_named_in(clause))
        } else {
            target.is_named_in(order)
        }
    })
}

impl Target<'_> {
    fn fits(&self, order: &Clause) -> bool {
        self.fits_files(order) && self.fits_rows(order) && self.fits_scope(order)
    }

    /// An order that names files is about those files and no others.
    fn fits_files(&self, order: &Clause) -> bool {
        let is_named = |text: &str| {
            let text = fold(text);
            let mut tokens =
                text.split(' ').map(|token| token.trim_matches(|sign: char| !sign.is_alphanumeric()));
            tokens.any(|token| order.files.iter().any(|file| file.rsplit('/').next() == Some(token)))
        };
        let mut selected_files =
            self.things.iter().filter(|thing| Request::read(thing).names_a_file()).peekable();
        if order.files.is_empty() {
            true
        } else if self.effect == Effect::Delete && selected_files.peek().is_some() {
            selected_files.all(|thing| is_named(thing))
        } else {
            is_named(&self.place.window.title)
        }
    }

    /// An order to delete that names another row is not about this one.
    fn fits_rows(&self, order: &Clause) -> bool {
        let names = |rows: &[&str]| {
            let mut telling = telling_words(rows);
            let everywhere = telling_words(&[&self.place.app.app.name, &self.place.window.title]);
            telling.retain(|word| !everywhere.contains(word));
            mentions(order, &telling)
        };
        self.effect != Effect::Delete || names(&self.things) || !names(&self.others)
    }

    /// "Delete All" is more than an order about one thing asks for.
    fn fits_scope(&self, order: &Clause) -> bool {
        !EVERYTHING.occurs_in(&words(self.label)) || EVERYTHING.occurs_in(&order.words)
    }

    fn is_named_in(&self, clause: &Clause) -> bool {
        let app = &self.place.app.app;
        let kind = AppKind::of(app);
        let names = NAMES.iter().find(|(named, ..)| *named == kind);
        let says = |phrases: &Phrases| phrases.occurs_in(&clause.words);
        let names_its_kind = names.is_some_and(|(_, app, _)| says(app))
            || match self.effect {
                Effect::Delete => names.is_some_and(|(.., things)| says(things)),
                Effect::Quit => says(&THE_APP),
                _ => [&THE_APP, &A_WINDOW, &A_TAB, &A_DOCUMENT].into_iter().any(says),
            };
        let mut own = vec![app.name.as_str(), app.id.as_str(), self.place.window.title.as_str(), self.label];
        own.extend(&self.things);
        names_its_kind || mentions(clause, &telling_words(&own))
    }
}

/// The words by which a request could name these things.
fn telling_words(texts: &[&str]) -> Vec<String> {
    let all = CLOSING.blank(DELETING.blank(FILLERS.blank(words(&texts.join(" ")))));
    all.iter().filter(|word| word.chars().count() > 2).map(|word| singular(word).to_owned()).collect()
}

fn mentions(clause: &Clause, telling: &[String]) -> bool {
    clause.words.iter().chain(&clause.quoted).any(|word| telling.iter().any(|it| it == singular(word)))
}

/// "The note" names something in Notes.
fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}
