//! Tells what a request asks from the text and figures that it dictates, whose words ask for nothing.

use super::intent::Intent;
use crate::lexicon::requests::DICTATION;
use crate::lexicon::routing::*;
use crate::request::{Break, Clause, Request, SITE};

/// A request without what it dictates.
#[derive(Default)]
pub struct Asked {
    pub clauses: Vec<Clause>,
    pub has_dictation: bool,
    /// It holds an http(s) address that is not mere text to enter.
    pub has_address: bool,
}

/// The kinds of dictation, which differ in what ends them.
#[derive(Clone, Copy)]
enum Dictation {
    /// "…called Trip": any order.
    Name,
    /// "…saying that": an order that is a new step.
    Speech,
    /// "Enter these: …": an order that is a new step, or that follows a figure.
    List,
    /// "Write: …": an order that is a new step and follows a figure.
    Prose,
}

impl Asked {
    pub fn of(request: &Request) -> Self {
        let mut asked = Self::default();
        let mut rest = &request.clauses[..];
        while let Some((clause, following)) = rest.split_first() {
            let listed = rest.iter().take_while(|clause| is_bare_entry(clause)).count();
            let taken = if listed > 1 { listed } else { 1 + asked.take(clause, following) };
            asked.has_dictation |= taken > 1;
            rest = &rest[taken..];
        }
        asked.has_address =
            request.has_address && asked.clauses.iter().flat_map(|it| &it.words).any(|word| word == SITE);
        asked
    }

    pub fn orders(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(|clause| !clause.wonders)
    }

    /// Keeps what the clause asks, and says how many of the following ones it dictates.
    fn take(&mut self, clause: &Clause, following: &[Clause]) -> usize {
        let mut kept = clause.clone();
        let takes_text = Intent::of(clause).takes_text();
        let inline = if takes_text { hide_text(&mut kept.words) } else { None };
        hide_speech(&mut kept.words);
        let dictated = match self.after_colon(clause, following).or(inline) {
            Some(kind) => kind.length(following),
            None if takes_text && !DIGESTS.occurs_in(&clause.words) => {
                let is_item =
                    |next: &&Clause| next.follows == Break::Item && (is_entry(next) || next.words == [SITE]);
                following.iter().take_while(is_item).count()
            }
            None => 0,
        };
        // "Enter today's prices: milk 2" has given the prices that it speaks of.
        let gives_facts = |data: &Clause| is_entry(data) || TELLING.starts(&data.words);
        let is_supplied = following[..dictated].first().is_some_and(gives_facts)
            && (following[0].follows == Break::Colon
                || ends_in_amount(&clause.words)
                || is_amount(&following[0]));
        if is_supplied && !SPECIFYING.occurs_in(&clause.words) {
            kept.words = WANTED.blank(CURRENT_AFFAIRS.blank(kept.words));
        }
        self.has_dictation |= kept.words != clause.words;
        self.clauses.push(kept);
        dictated
    }

    /// What a colon after this clause begins, if it is dictation.
    fn after_colon(&self, clause: &Clause, following: &[Clause]) -> Option<Dictation> {
        let first = following.first().filter(|first| first.follows == Break::Colon)?;
        let (words, intent) = (&clause.words, Intent::of(clause));
        // "Find these and put them in Calc: …" lists what to find.
        let is_sought = self.clauses.last().is_some_and(|before| {
            clause.follows == Break::Item
                && Intent::of(before) == Intent::Find
                && PRESENTING.occurs_in(&before.words)
        });
        let is_to_read = first.words.iter().any(|word| word == SITE) && DIGESTS.occurs_in(words);
        let introduces = intent.takes_text() || PROSE.starts(words) || PRESENTING.starts(words);
        // "Next line: …" says only where the text goes.
        let is_a_place = intent == Intent::Other && (PARTS.starts(words) || PARTS.ends(words));
        if !(introduces || is_a_place) || is_sought || is_to_read {
            None
        } else if PROSE.occurs_in(words) || (is_a_place && Intent::of(first) != Intent::Find) {
            Some(Dictation::Prose)
        } else if Intent::of(first) == Intent::Find {
            None
        } else {
            // "Make a table: the cheapest flights" describes the table.
            let is_list = following.get(1).is_some_and(|second| Intent::of(second) == Intent::Other);
            let is_given = is_entry(first) || first.words == [SITE] || PRESENTING.occurs_in(words);
            (is_list || is_given).then_some(Dictation::List)
        }
    }
}

impl Dictation {
    /// How many of these clauses it runs over.
    fn length(self, clauses: &[Clause]) -> usize {
        let ends_at = |index: usize| {
            let clause = &clauses[index];
            let is_order = Intent::of(clause) != Intent::Other
                || [&SEEKING, &OPENING, &GOOGLING].iter().any(|verbs| verbs.starts(&clause.words));
            let is_step = clause.follows == Break::Sentence;
            let follows_figure = index > 0 && is_entry(&clauses[index - 1]);
            match self {
                Self::Name => is_order || is_step,
                Self::Speech => is_order && is_step,
                Self::List => {
                    (is_order && is_step) || (follows_figure && (is_order || is_step) && !is_entry(clause))
                }
                Self::Prose => is_order && is_step && follows_figure,
            }
        };
        (0..clauses.len()).find(|&index| ends_at(index)).unwrap_or(clauses.len())
    }
}

/// Blanks the text that an order holds, and says if it may run on into the next clauses.
fn hide_text(words: &mut [String]) -> Option<Dictation> {
    for index in 0..words.len() {
        let before = &words[..index];
        let is_read = READING_FROM.ends(A_PAGE.skip_end(before)) || READING_FROM.ends(before);
        if words[index] == SITE && !is_read && !DIGESTS.occurs_in(words) {
            words[index].clear();
        }
    }
    // "Add find a hotel to my list" gives the order as text.
    let order =
        ENTERING.strip(words).filter(|object| RESEARCHING.starts(object) || LOOKING_FOR.starts(object));
    let speech = REPORTING.places(words).next().map(|place| place.end);
    if let Some(start) = speech.or(order.map(|object| words.len() - object.len())) {
        words[start..].fill(String::new());
        return Some(Dictation::Speech);
    }
    // "The title at example.com" gives no title.
    let is_placed =
        |rest: &[String]| AT.strip(rest).is_some_and(|it| it.first().is_some_and(|word| word == SITE));
    let start = NAMING.places(words).find(|place| place.start > 0 && !is_placed(&words[place.end..]))?.end;
    let length = WITH.places(&words[start..]).next().map(|place| place.start);
    let end = length.map_or(words.len(), |length| start + length);
    words[start..end].fill(String::new());
    length.is_none().then_some(Dictation::Name)
}

/// "A note saying…" with no verb. "O que diz https://…" asks about that page.
fn hide_speech(words: &mut [String]) {
    let start = DICTATION.places(words).next().map_or(words.len(), |place| place.end);
    words[start..].iter_mut().filter(|word| *word != SITE).for_each(String::clear);
}

/// "Hotel in Faro 95 euros".
fn is_entry(clause: &Clause) -> bool {
    is_amount(clause)
        || (ends_in_amount(&clause.words) && (Intent::of(clause) == Intent::Other || is_bare_entry(clause)))
}

/// "Hotel 95", which is an entry with no order to say so.
fn is_bare_entry(clause: &Clause) -> bool {
    let amount = CURRENCIES.skip_end(clause.words.get(1..).unwrap_or_default());
    !amount.is_empty() && amount.iter().all(|word| is_figure(word))
}

/// "…, which is 2 euros". With no accent, "que é" is cut in two at what reads as "and".
fn is_amount(clause: &Clause) -> bool {
    let amount = CURRENCIES.skip_end(EQUALS.skip(WHICH.skip(&clause.words)));
    amount.iter().all(|word| is_figure(word))
}

fn ends_in_amount(words: &[String]) -> bool {
    CURRENCIES.skip_end(words).last().is_some_and(|word| is_figure(word))
}

pub fn is_figure(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
