//! What a request's clauses ask for.

use super::dictation::Asked;
use super::intent::Intent;
use super::mode::{Mode, Reason};
use super::topics::{Setting, points_at_what_is_open, wants_current_facts};
use crate::apps::App;
use crate::lexicon::requests::DICTATION;
use crate::lexicon::routing::*;
use crate::phrases::Phrases;
use crate::request::{Break, Clause, Request, SITE};
use crate::words::words;

pub struct Signs<'a> {
    pub request: Request,
    /// Only this part of the request can ask for the web.
    asked: Asked,
    named_apps: &'a [App],
    last: Option<Mode>,
}

impl<'a> Signs<'a> {
    pub fn read(request: &str, named_apps: &'a [App], last: Option<Mode>) -> Self {
        let without_idioms = |mut request: Request| {
            for clause in &mut request.clauses {
                clause.words = IDIOMS.blank(std::mem::take(&mut clause.words));
            }
            request
        };
        let asked = Asked::of(&without_idioms(Request::read_with_dictation(request)));
        Self { request: without_idioms(Request::read(request)), asked, named_apps, last }
    }

    /// Reads it as if these words weren't in it.
    pub fn forget(&mut self, phrases: &Phrases) {
        for clause in &mut self.request.clauses {
            clause.words = phrases.blank(std::mem::take(&mut clause.words));
        }
    }

    pub fn with_apps(self, named_apps: &'a [App]) -> Self {
        Self { named_apps, ..self }
    }

    /// An app or a browser is where the work is to be done.
    pub fn names_a_place_to_work(&self) -> bool {
        self.orders().any(|clause| self.uses_app(clause) || works_in(clause, |name| BROWSERS.starts(name)))
    }

    /// In so many words, and not only by its topic.
    pub fn wants_the_web(&self) -> bool {
        self.asks_for_web() || self.holds_address()
    }

    pub fn computer(&self) -> Option<Reason> {
        let is_addressed = self.orders().next().is_some_and(|first| BROWSERS.is_all_of(&first.words));
        let is_compared = self.orders().nth(1).is_some_and(|second| BROWSERS.occurs_in(&second.words));
        if (is_addressed && !is_compared)
            || self.orders().any(|clause| works_in(clause, |name| BROWSERS.starts(name)))
        {
            Some(Reason::UsesOwnBrowser)
        } else if self.names_app() || self.orders().any(|clause| self.opens_something(clause)) {
            Some(Reason::UsesApp)
        } else if self.is_about_the_screen() {
            Some(Reason::ActsOnScreen)
        } else {
            None
        }
    }

    pub fn search(&self) -> Option<Reason> {
        let makes = self.makes_something();
        if makes && self.request.clauses.iter().any(mentions_file) {
            None
        } else if self.asks_for_web() {
            Some(Reason::AsksForWeb)
        } else if self.holds_address() && !(makes && self.request.has(&MADE_UP)) {
            Some(Reason::HoldsAddress)
        } else if (0..self.before_making().count()).any(|index| self.needs_current_facts(index, false)) {
            Some(Reason::NeedsCurrentFacts)
        } else {
            // In an app, "search for the invoice" means that app's own search.
            let in_app = self.last.is_some_and(|it| it.families().uses_apps());
            (!in_app && self.before_making().any(researches_elsewhere)).then_some(Reason::AsksForWeb)
        }
    }

    /// It names an app or a kind of app, other than a browser, as a place to work.
    pub fn names_app(&self) -> bool {
        let is_addressed = matches!(&self.asked.clauses[..], [first, ..] if APPS.is_all_of(&first.words))
            && self.request.clauses.get(1).is_some_and(|second| second.follows == Break::Colon);
        let mut own = self.orders().filter(|clause| !self.stays_on_the_site(clause));
        let mut asked = self.asked.orders().filter(|clause| !self.stays_on_the_site(clause));
        is_addressed
            || own.any(|clause| self.uses_app(clause))
            || asked.any(|clause| points_at_what_is_open(clause) && !makes_up(clause))
    }

    /// After "open example.com", "close the note" is about that page's note. Writing in one may be elsewhere,
    /// unless it follows "on example.com".
    fn stays_on_the_site(&self, clause: &Clause) -> bool {
        let names_it = |first: &Clause| first.words.len() <= 3 && first.words.iter().any(|it| it == SITE);
        self.ends_at_a_site(clause)
            || self.request.has_address && ITS_SETTINGS.occurs_in(&clause.words)
            || self.request.clauses.first().is_some_and(names_it)
                && self.named_apps.is_empty()
                && (Intent::of(clause) != Intent::Enter || AT.starts(&self.request.clauses[0].words))
                && !OPENING.starts(&clause.words)
                && !ERRANDS.starts(&clause.words)
                && !INSIDE.occurs_in(&clause.words)
    }

    /// "Open my note in example.com".
    fn ends_at_a_site(&self, clause: &Clause) -> bool {
        let at_a_site =
            clause.words.split_last().is_some_and(|(last, before)| last == SITE && AT.ends(before));
        at_a_site && (OPENING.starts(&clause.words) || Intent::of(clause) != Intent::Enter)
    }

    /// The web has something to give to the app that the request names.
    pub fn feeds_app_from_web(&self) -> bool {
        let mut before_app = self.asked.orders().take_while(|clause| !self.uses_app(clause));
        let wants_facts = |(index, clause): (usize, &Clause)| {
            let words = &clause.words;
            let may_want = if MAKING.starts(words) {
                CURRENT_AFFAIRS.occurs_in(words) && !MADE_UP.occurs_in(words)
            } else {
                // "Open the Weather app" names an app, not a need.
                !OPENING.starts(words) && !GESTURES.starts(words)
            };
            may_want && self.needs_current_facts(index, true)
        };
        self.asks_for_web()
            || self.holds_address()
            || self.asked.clauses.iter().enumerate().any(wants_facts)
            || before_app.any(researches_elsewhere)
    }

    /// It dictates entries to record, which talk can't do.
    pub fn enters_data(&self) -> bool {
        self.asked.has_dictation && self.asked.orders().any(|clause| RECORDING.starts(&clause.words))
    }

    fn needs_current_facts(&self, index: usize, names_app: bool) -> bool {
        let has_own_data =
            names_app || self.asked.has_dictation || self.last.is_some_and(|it| it.families().uses_apps());
        let setting = Setting { has_own_data, has_address: self.asked.has_address };
        wants_current_facts(&self.asked.clauses, index, setting)
    }

    pub fn makes_something(&self) -> bool {
        self.orders().any(makes)
    }

    fn orders(&self) -> impl Iterator<Item = &Clause> {
        self.request.clauses.iter().filter(|clause| !clause.wonders)
    }

    /// What follows an order to make something only describes the thing to make.
    fn before_making(&self) -> impl Iterator<Item = &Clause> {
        self.asked.clauses.iter().take_while(|clause| clause.wonders || !makes(clause))
    }

    fn asks_for_web(&self) -> bool {
        self.asked.clauses.iter().any(|Clause { words, wonders, .. }| {
            let seeks = SEEKING.occurs_in(words) && !TELLING.starts(words) || RESEARCHING.occurs_in(words);
            GOOGLING.starts(words)
                || (seeks && THE_WEB.occurs_in(words) && !wonders)
                || GOOGLING.places(words).any(|place| place.len() > 1 && !TELLING.starts(words) && !wonders)
        })
    }

    fn holds_address(&self) -> bool {
        let visits = |clause: &Clause| works_in(clause, |name| name.first().is_some_and(|word| word == SITE));
        let opens_site =
            |clause: &Clause| OPENING.starts(&clause.words) && clause.words.iter().any(|word| word == SITE);
        // What is dictated is then the quotation, and the rest says where it goes.
        let is_quoted = self.orders().any(|clause| !clause.quoted.is_empty());
        self.asked.has_address
            || self
                .orders()
                .any(|clause| self.ends_at_a_site(clause) && (is_quoted || OPENING.starts(&clause.words)))
            || self.asked.orders().any(|clause| !makes(clause) && (visits(clause) || opens_site(clause)))
    }

    fn uses_app(&self, clause: &Clause) -> bool {
        let is_app = |name: &[String]| APPS.starts(name) || name.get(1).is_some_and(|word| word == "app");
        let is_errand = ERRANDS.starts(&clause.words) || BY_MAIL.occurs_in(&clause.words);
        if (is_errand || works_in(clause, is_app)) && !is_only_talk(clause) {
            return true;
        }
        self.named_apps.iter().filter(|app| !BROWSERS.occurs_in(&words(&app.id))).any(|app| {
            let mut names = words(&app.name);
            names.extend(words(&app.id).pop());
            let is_name = |word: &String| word.len() > 2 && names.contains(word);
            if self.request.clauses.iter().any(|clause| clause.words.iter().any(is_name)) {
                // "Check the weather" is a need, even where an app has that name.
                let starts =
                    |name: &[String]| name.first().is_some_and(is_name) && !CURRENT_AFFAIRS.starts(name);
                let is_addressed = starts(&self.request.clauses[0].words) && clause.words.iter().all(is_name);
                is_addressed || (works_in(clause, starts) && !is_only_talk(clause))
            } else {
                // It was named in another language or after a dictated text, so its place in the clause is unknown.
                let is_placed = HANDLING.starts(&clause.words) && INSIDE.occurs_in(&clause.words);
                let is_cut_off = DICTATION.occurs_in(&clause.words) && !is_only_talk(clause);
                (is_placed || is_cut_off) && !MADE_UP.occurs_in(&clause.words)
            }
        })
    }

    fn opens_something(&self, clause: &Clause) -> bool {
        let started =
            STARTING.strip(&clause.words).filter(|name| name.len() <= 2 && !NOT_A_NAME.starts(name));
        let Some(object) = OPENING.strip(&clause.words).or(started) else { return false };
        !object.is_empty()
            && !WEB_THINGS.starts(ARTICLES.skip(object))
            && !self.is_in_ploys_browser(object)
            && !self.ends_at_a_site(clause)
    }

    /// Beside an address to visit, "the dialog" and "the button" are that page's.
    fn is_about_the_screen(&self) -> bool {
        let says_where = |clause: &Clause| {
            let words = &clause.words;
            WHERE.starts(words) && SCREEN_PARTS.occurs_in(words) && !self.is_in_ploys_browser(words)
        };
        let handles = |clause: &Clause| HANDLING.occurs_in(&clause.words);
        let points = self.request.has(&THE_SCREEN)
            || self.orders().any(|clause| self.works_the_screen(clause))
            || (self.orders().next().is_some_and(says_where) && self.orders().take(2).any(handles))
            || self.orders().any(|clause| {
                NAMED_PARTS.occurs_in(&clause.words)
                    && !is_only_talk(clause)
                    && !MADE_UP.occurs_in(&clause.words)
            })
            || self.orders().skip(1).last().is_some_and(|clause| FINISHING.is_all_of(&clause.words));
        self.request.has(&TYPED_ADDRESS) || (points && !self.holds_address())
    }

    fn works_the_screen(&self, clause: &Clause) -> bool {
        let words = &clause.words;
        let acts = (GESTURES.starts(words) && words.len() > 1)
            || (HANDLING.starts(words) && SCREEN_PARTS.occurs_in(words) && !MADE_UP.occurs_in(words))
            || (FILING.starts(words) && mentions_file(clause));
        acts && !self.is_in_ploys_browser(words)
    }

    /// After a search, "open the second one" and "scroll down" go on in the same pages.
    fn is_in_ploys_browser(&self, words: &[String]) -> bool {
        self.last == Some(Mode::Search) && (WEB_THINGS.occurs_in(words) || EARLIER_THINGS.occurs_in(words))
    }
}

/// Whether a name stands where the place of work does: "in the …", "abre o …".
fn works_in(clause: &Clause, is_name: impl Fn(&[String]) -> bool) -> bool {
    let words = &clause.words;
    let follows = |phrases: &Phrases| {
        phrases.places(words).any(|place| {
            let after = &words[place.end..];
            is_name(after) || is_name(ARTICLES.skip(after))
        })
    };
    follows(&PLACES) || follows(&OPENING)
}

/// "I wrote it in Word" and "a function to open a document" ask for no app.
fn is_only_talk(clause: &Clause) -> bool {
    let words = &clause.words;
    let describes_code = MAKING.strip(words).is_some_and(|object| CODE.starts(ARTICLES.skip(object)));
    (TELLING.starts(words) && !SEEKING.occurs_in(words) && !WISHING.starts(words)) || describes_code
}

fn makes(clause: &Clause) -> bool {
    MAKING.starts(&clause.words) && !researches(clause)
}

fn researches(clause: &Clause) -> bool {
    RESEARCHING.starts(&clause.words)
}

/// "Search this sheet for Ana" means the app's own search.
fn researches_elsewhere(clause: &Clause) -> bool {
    researches(clause) && !points_at_what_is_open(clause)
}

fn makes_up(clause: &Clause) -> bool {
    Intent::of(clause) == Intent::Enter && MADE_UP.occurs_in(&clause.words)
}

fn mentions_file(clause: &Clause) -> bool {
    !clause.files.is_empty() || FILES.occurs_in(&clause.words)
}
