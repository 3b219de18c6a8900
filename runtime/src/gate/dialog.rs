//! What a dialog asks, which gives its buttons their meaning.

use crate::labels::{Context, Effect, plain_words};
use crate::lexicon::commands::{CLOSE, REPLACE};
use crate::lexicon::dialogs::*;
use crate::lexicon::things::POP_UP;
use crate::phrases::Phrases;
use crate::screen::{Element, Flags, Observation, Role, WindowKind};
use crate::words::words;

/// With more texts than this and no question mark, a dialog is a form, and only its title says what OK does.
const MAX_TEXTS_OF_A_MESSAGE: usize = 4;

/// How many places from a button the question that it answers may be listed.
const NEARBY: usize = 5;

static FORETOLD: [(Effect, &Phrases); 5] = [
    (Effect::Pay, &WILL_PAY),
    (Effect::Erase, &WILL_ERASE),
    (Effect::Overwrite, &WILL_OVERWRITE),
    (Effect::Send, &WILL_SEND),
    (Effect::Delete, &WILL_DELETE),
];

static MENTIONED: [(Effect, &Phrases); 9] = [
    (Effect::Pay, &PAYING),
    (Effect::Erase, &ERASING),
    (Effect::Discard, &DISCARDING),
    (Effect::Overwrite, &OVERWRITING),
    (Effect::Send, &SENDING),
    (Effect::Publish, &PUBLISHING),
    (Effect::Install, &INSTALLING),
    (Effect::Delete, &DELETING),
    (Effect::Quit, &QUITTING),
];

pub struct Dialog<'a> {
    elements: Vec<&'a Element>,
    question: String,
    /// It names a file to save.
    saves_a_file: bool,
}

impl<'a> Dialog<'a> {
    /// The dialog on top, if there is one.
    pub fn of(screen: &'a Observation) -> Option<Self> {
        let window = screen.window.as_ref().filter(|window| window.kind != WindowKind::Main);
        let mut elements: Vec<_> =
            screen.elements.iter().filter(|element| element.is(Flags::IN_DIALOG)).collect();
        if elements.is_empty() {
            window?;
            elements = screen.elements.iter().collect();
        }
        let texts = elements.iter().filter(|element| element.role == Role::Text);
        let mut texts: Vec<_> = texts.map(|text| format!("{} {}", text.label, text.text())).collect();
        let is_message = texts.len() <= MAX_TEXTS_OF_A_MESSAGE || texts.iter().any(|text| text.contains('?'));
        if !is_message {
            texts.clear();
        }
        texts.extend(window.map(|window| window.title.clone()));
        let saves_a_file = window.is_some_and(|window| window.kind == WindowKind::SaveFile);
        Some(Self { elements, question: texts.join(" . "), saves_a_file })
    }

    /// The question that a window or a page asks next to a button, as in a bar across its top.
    pub fn beside(button: &Element, screen: &'a Observation) -> Option<Self> {
        let place = screen
            .elements
            .iter()
            .position(|element| element.handle == button.handle && element.label == button.label)?;
        let near = &screen.elements[place.saturating_sub(NEARBY)..screen.elements.len().min(place + NEARBY)];
        let texts: Vec<_> =
            near.iter().filter(|it| it.role == Role::Text).map(|text| text.label.as_str()).collect();
        let asks = button.role == Role::Button && texts.iter().any(|text| text.contains('?'));
        asks.then(|| Self::asking(texts.join(" . "), screen.elements.iter().collect()))
    }

    /// A question, and the controls that come with it.
    pub fn asking(question: String, elements: Vec<&'a Element>) -> Self {
        Self { elements, question, saves_a_file: false }
    }

    /// What a button does here, beyond the effect that its own label has `named`.
    pub fn effect_of(&self, label: &str, named: Option<Effect>, context: Context) -> Option<Effect> {
        let (answer, question) = (plain_words(label), words(&self.question));
        let unsaved = UNSAVED.occurs_in(&question);
        if REPLACE.starts(&answer) && named.is_none() {
            return self.is_about_a_file(&question).then_some(Effect::Overwrite);
        }
        let is_foreign = || context.is_foreign(&self.question).then_some(Effect::Foreign);
        let effect = match named {
            Some(Effect::Confirm) if OK_OR_CONFIRM.is_all_of(&answer) && !TERMS.occurs_in(&question) => {
                self.asked(&question, context).or_else(is_foreign)?
            }
            Some(effect) => effect,
            None if NO.starts(&answer) => return unsaved.then_some(Effect::Discard).or_else(is_foreign),
            None if YES.starts(&answer) => self.asked(&question, context).or_else(is_foreign)?,
            None => return None,
        };
        Some(match effect {
            _ if !effect.is_reversible() => effect,
            _ if unsaved => Effect::Discard,
            Effect::Delete if FOR_GOOD.occurs_in(&question) => Effect::Erase,
            _ => is_foreign().unwrap_or(effect),
        })
    }

    /// Whether a button that closes something closes only this dialog. It may be the answer to "Close 3 tabs?".
    pub fn is_dismissed_by(&self, button: &Element, context: Context) -> bool {
        let question = words(&self.question);
        let asks_to_close = UNSAVED.occurs_in(&question)
            || self.question.contains('?')
                && self.asked(&question, context).is_some_and(|it| it >= Effect::Quit);
        self.elements.contains(&button)
            && only_closes(&button.label)
            && !asks_to_close
            && !self.holds_a_draft()
    }

    /// Whether closing it would lose more than a short field's value, as with a message being written.
    pub fn holds_a_draft(&self) -> bool {
        let is_draft = |it: &&Element| it.role == Role::Textarea && !it.is(Flags::READ_ONLY);
        self.elements.iter().copied().filter(is_draft).any(|draft| !draft.text().trim().is_empty())
    }

    /// Whether "replace" means a file here, and not some text that was searched for.
    fn is_about_a_file(&self, question: &[String]) -> bool {
        let is_input = |it: &&Element| matches!(it.role, Role::Field | Role::Select);
        self.saves_a_file || ALREADY_EXISTS.occurs_in(question) || !self.elements.iter().any(is_input)
    }

    fn asked(&self, question: &[String], context: Context) -> Option<Effect> {
        let among = |tables: &[(Effect, &Phrases)]| -> Vec<_> {
            tables
                .iter()
                .filter(|(_, phrases)| phrases.occurs_in(question))
                .map(|(effect, _)| *effect)
                .collect()
        };
        let mut effects = context.named_in(BEFORE_CLOSING.blank(question.to_vec()));
        effects.extend(among(&FORETOLD));
        if REPLACE.occurs_in(question) && self.is_about_a_file(question) {
            effects.push(Effect::Overwrite);
        }
        // In a notice, such as "Payment received", they only tell what has happened.
        if self.question.contains('?') {
            effects.extend(among(&MENTIONED));
        }
        // "Confirm" as a title only says that this is a question.
        let about_something = effects.iter().copied().filter(|&effect| effect != Effect::Confirm).min();
        about_something.or(effects.pop())
    }
}

/// Whether a label that closes names nothing more than a dialog or a pop-up, unlike "Close ticket".
pub fn only_closes(label: &str) -> bool {
    super::icons::is_nameless(label)
        || POP_UP.blank(CLOSE.blank(plain_words(label))).iter().all(String::is_empty)
}
