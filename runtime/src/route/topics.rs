//! Whether a word such as "price" or "hotel" asks for the web, or speaks of what the person already has.

use std::ops::Range;

use super::dictation::is_figure;
use super::intent::Intent;
use crate::lexicon::routing::*;
use crate::phrases::Phrases;
use crate::request::{Break, Clause};

/// How many words away "today" or "my" still qualifies a topic.
const NEAR: usize = 3;

#[derive(Clone, Copy)]
pub struct Setting {
    /// The request or its conversation works in an app, or brings data.
    pub has_own_data: bool,
    pub has_address: bool,
}

pub fn points_at_what_is_open(clause: &Clause) -> bool {
    WHAT_IS_OPEN.occurs_in(&clause.words)
}

/// Whether the clause at `index` wants something that only the web has.
pub fn wants_current_facts(clauses: &[Clause], index: usize, setting: Setting) -> bool {
    let clause = &clauses[index];
    let (earlier, later) = (&clauses[..index], &clauses[index + 1..]);
    let words = &clause.words[..];
    let seeks = SEEKING.occurs_in(words);
    // "How do prices work?" and "my flight was late" name such a thing without wanting it.
    if !seeks && (clause.wonders || TELLING.starts(words)) {
        return false;
    }
    let places = CURRENT_AFFAIRS.places(words).chain(WANTED.places(words));
    let places = places.chain(WANTED_IF_SOUGHT.places(words).filter(|place| seeks || is_best(words, place)));
    let mut topics = places.map(|place| Topic::at(words, place)).peekable();
    if topics.peek().is_none() {
        return false;
    }
    let intent = intent_at(clauses, index);
    let is_delivered = later.iter().any(|next| Intent::of(next) == Intent::Enter);
    let is_at_hand = names_its_source(clause, intent, setting)
        || (!intent.takes_text() && earlier.last().is_some_and(|before| is_a_source(before, is_delivered)));
    topics.any(|topic| match intent {
        _ if topic.is_dated() && (topic.is_a_means() || RESEARCHING.starts(words)) => true,
        _ if is_at_hand => false,
        Intent::Edit => false,
        Intent::Enter if setting.has_own_data => !topic.is_own() && !topic.has_value() && topic.is_specific(),
        Intent::Enter => !topic.is_own() && !topic.has_value(),
        _ if !setting.has_own_data => true,
        Intent::Find => !topic.is_own() && (is_delivered || !topic.is_known()),
        Intent::Other => !topic.is_own() && !topic.is_known() && (seeks || !topic.has_value()),
    })
}

/// "Melhor pizza de Lisboa" needs no verb.
fn is_best(words: &[String], place: &Range<usize>) -> bool {
    place.start == 0 && RANKING.starts(words)
}

/// An item of a list has the verb that the list began with.
fn intent_at(clauses: &[Clause], index: usize) -> Intent {
    for clause in clauses[..=index].iter().rev() {
        let intent = Intent::of(clause);
        if intent != Intent::Other || clause.follows == Break::Sentence || SEEKING.starts(&clause.words) {
            return intent;
        }
    }
    Intent::Other
}

/// It says where its things are: "the prices in this sheet". For a verb of entering, "in" says where they go.
fn names_its_source(clause: &Clause, intent: Intent, setting: Setting) -> bool {
    let words = &clause.words;
    let holds = |preposition: &Phrases| {
        preposition.places(words).any(|place| {
            let after = &words[place.end..];
            let name = KNOWN.skip(after);
            let is_pointed_at = name.len() < after.len() || !BARE_PREPOSITIONS.starts(&words[place]);
            let is_page = !setting.has_address && THIS_PAGE.occurs_in(words);
            let is_file = !clause.files.is_empty() && name.first().is_some_and(String::is_empty);
            let is_app = intent == Intent::Find && APPS.starts(name);
            // "The list of hotels in Faro" is not one that is open.
            let is_described =
                CONTAINERS.strip(name).is_some_and(|rest| OF.starts(rest)) && !setting.has_own_data;
            (is_pointed_at && CONTAINERS.starts(name) && !is_described) || is_page || is_file || is_app
        })
    };
    holds(&OUT_OF) || (intent != Intent::Enter && (holds(&WITHIN) || points_at_what_is_open(clause)))
}

/// "In this sheet, …", or "open the budget and…" when nothing is then to be written there.
fn is_a_source(clause: &Clause, is_delivered: bool) -> bool {
    let opened = OPENING.strip(&clause.words).filter(|_| !is_delivered);
    let Some(object) = opened.or_else(|| WITHIN.strip(&clause.words).filter(|_| !is_delivered)) else {
        return !is_delivered && Intent::of(clause) == Intent::Find && points_at_what_is_open(clause);
    };
    let is_new = NEW.occurs_in(object);
    !is_new && (!clause.files.is_empty() || CONTAINERS.occurs_in(object) || MAILBOXES.occurs_in(object))
}

/// One of the web's topics, with the words around it. Topics side by side, as in "hotel prices", are one.
struct Topic<'a> {
    before: &'a [String],
    name: &'a [String],
    after: &'a [String],
}

impl<'a> Topic<'a> {
    fn at(words: &'a [String], place: Range<usize>) -> Self {
        let (mut before, mut after) = (&words[..place.start], &words[place.end..]);
        for table in [&EVERYDAY, &ONE_THING, &MEASURES, &RANKING] {
            (before, after) = (table.skip_end(before), table.skip(after));
        }
        Self { before, name: &words[before.len()..words.len() - after.len()], after }
    }

    fn just_before(&self) -> &[String] {
        &self.before[self.before.len().saturating_sub(NEAR)..]
    }

    fn is_dated(&self) -> bool {
        let just_after = &self.after[..self.after.len().min(NEAR)];
        [self.just_before(), self.name, just_after].iter().any(|words| TODAY.occurs_in(words))
    }

    /// "…at today's exchange rate".
    fn is_a_means(&self) -> bool {
        BY_MEANS_OF.occurs_in(&self.before[self.before.len().saturating_sub(NEAR + 1)..])
    }

    /// "My flight", "the price of my flight", "the Price column".
    fn is_own(&self) -> bool {
        let has_owner = OF.strip(self.after).is_some_and(|rest| MINE.starts(rest));
        OWNING.ends(self.before)
            || has_owner
            || PARTS.starts(self.after)
            || PARTS.ends(OF.skip_end(self.before))
    }

    /// "Hotel 95", "the price of milk is 2", "95 euros for the hotel".
    fn has_value(&self) -> bool {
        let is_amount = |words: &[String]| {
            let figures = words.iter().take_while(|word| is_figure(word)).count();
            let rest = &words[figures..];
            figures > 0 && (rest.is_empty() || CURRENCIES.starts(rest) || INTO.starts(rest))
        };
        let is_money = |words: &[String]| {
            words.len() > 1
                && is_figure(&words[0])
                && (is_figure(&words[1]) || CURRENCIES.starts(&words[1..]))
        };
        let is_bounded = BOUNDS.occurs_in(self.after);
        let paid = OF.skip_end(INTO.skip_end(DEFINITE.skip_end(self.before)));
        let follows_amount = paid.len() < self.before.len()
            && CURRENCIES.skip_end(paid).last().is_some_and(|word| is_figure(word));
        let precedes_amount = is_amount(self.after)
            || EQUALS.places(self.after).any(|place| is_amount(&self.after[place.end..]))
            || (0..self.after.len()).any(|start| is_money(&self.after[start..]));
        (precedes_amount && !is_bounded) || (follows_amount && ONE_THING.is_all_of(self.name))
    }

    /// The words after it say which ones out in the world: "hotels in Faro", "the best laptop".
    fn is_qualified(&self) -> bool {
        let is_outside = |words: &[String]| {
            let name = ARTICLES.skip(KNOWN.skip(words));
            name.first().is_some_and(|word| !is_cell(word))
                && ![&CONTAINERS, &APPS, &AT_HAND].iter().any(|table| table.starts(name))
                && !ONE_THING.is_all_of(name)
        };
        match ABOUT.strip(self.after) {
            Some(rest) => is_outside(rest),
            None => RANKING.ends(self.name) && !EQUALS.starts(self.after) && is_outside(self.after),
        }
    }

    /// News and the weather are the web's with no more said; prices and hotels are not.
    fn is_everyday(&self) -> bool {
        [&EVERYDAY, &ONE_THING, &RANKING].iter().any(|table| table.occurs_in(self.name))
    }

    /// "The hotel" and "the total price" are ones that both sides already know.
    fn is_known(&self) -> bool {
        let is_definite =
            DEFINITE.ends(self.before) || DEFINITE.occurs_in(self.name) || EQUALS.ends(self.before);
        let asks_its_cost = !self.is_everyday() && {
            let thing = DEFINITE.skip(self.after);
            ONE_THING.is_all_of(thing) || AT_HAND.is_all_of(thing)
        };
        asks_its_cost || (self.is_everyday() && is_definite && !self.is_dated() && !self.is_qualified())
    }

    /// It says enough to be looked up, and is no mere label such as "Hotel" or "Weather".
    fn is_specific(&self) -> bool {
        let is_ranked = RANKING.occurs_in(self.name);
        if ONE_THING.ends(self.name) && !is_ranked {
            return false;
        }
        let is_ranked_kind = is_ranked && EVERYDAY.occurs_in(self.name);
        let is_phrase = !self.is_everyday() && (self.name.len() > 1 || DEFINITE.ends(self.before));
        self.is_dated() || self.is_qualified() || is_ranked_kind || is_phrase
    }
}

/// "B2".
fn is_cell(word: &str) -> bool {
    word.strip_prefix(|letter: char| letter.is_ascii_alphabetic()).is_some_and(is_figure)
}
