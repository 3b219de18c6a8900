//! What a control with no name does, from its symbol, its icon's name, its id or its description.

use crate::labels::{Context, Effect};
use crate::language::{Detected, is_foreign};
use crate::lexicon::icons::*;
use crate::lexicon::languages::Language;
use crate::lexicon::things::CHAT_BOX;
use crate::phrases::Phrases;
use crate::screen::{Element, Flags, Role};
use crate::words::{is_invisible, words};

/// How many places after a message its Send button may be listed.
const NEARBY: usize = 3;

static ICONS: [(Effect, &Phrases); 4] =
    [(Effect::Pay, &PAY), (Effect::Send, &SEND), (Effect::Interrupt, &INTERRUPT), (Effect::Delete, &DELETE)];
/// These also turn up in the names of ordinary controls, as "x" does in `scroll-x`.
static WEAK_ICONS: [(Effect, &Phrases); 2] = [(Effect::Confirm, &CONFIRM), (Effect::Close, &CLOSE)];

const SYMBOLS: [(Effect, &str); 5] = [
    (Effect::Pay, PAY_SYMBOLS),
    (Effect::Send, SEND_SYMBOLS),
    (Effect::Interrupt, INTERRUPT_SYMBOLS),
    (Effect::Confirm, CONFIRM_SYMBOLS),
    (Effect::Delete, DELETE_SYMBOLS),
];

/// Whether a label has no words of its own: it is empty, a symbol, the kind of control or an icon's name.
pub fn is_nameless(label: &str) -> bool {
    let words = words(label);
    words.is_empty() || words == ["x"] || NO_NAME.is_all_of(&words) || label.ends_with("-symbolic")
}

/// The effect of pressing a control that [`is_nameless`]. `others` are the elements around it.
pub fn effect(control: &Element, label: &str, others: &[Element]) -> Option<Effect> {
    let names = split_names(&format!("{label} {}", control.clues));
    let symbols: Vec<char> = label.chars().filter(|&sign| is_symbol(sign)).collect();
    let shows = |these: &str| symbols.iter().any(|&sign| these.contains(sign));
    let among = |tables: &[(Effect, &Phrases)]| {
        tables.iter().filter(|(_, phrases)| phrases.occurs_in(&names)).map(|(effect, _)| *effect).min()
    };
    let in_code = Context { language: Detected::Known(Language::English), ..Context::default() };
    let drawn =
        SYMBOLS.iter().filter(|(_, these)| shows(these) || control.clues.contains(|it| these.contains(it)));
    let named = in_code.named_in(HARMLESS.blank(names.clone()));
    if let Some(effect) = named.into_iter().chain(among(&ICONS)).chain(drawn.map(|(effect, _)| *effect)).min()
    {
        return Some(effect);
    }

    // A box that is ticked can be unticked, and one that opens a menu does no more than that.
    let only_toggles = matches!(control.role, Role::Checkbox | Role::Radio)
        || control.flags.intersects(Flags::EXPANDED | Flags::COLLAPSED);
    let is_button = matches!(control.role, Role::Button | Role::Link | Role::MenuItem);
    if only_toggles || !is_button {
        return None;
    }
    if shows(CROSSES) || words(label) == ["x"] {
        let multiplies =
            others.iter().any(|it| it.role == Role::Button && matches!(&*it.label, "=" | "÷" | "= ="));
        let is_in_a_row = !control.group.is_empty() && !control.is(Flags::IN_DIALOG);
        return (!multiplies).then_some(if is_in_a_row { Effect::Delete } else { Effect::Close });
    }
    if (ONWARD.occurs_in(&names) || shows(ONWARD_SYMBOLS)) && follows_a_message(control, others) {
        return Some(Effect::Send);
    }
    let is_ordinary = (ORDINARY.occurs_in(&names) && !is_foreign(&control.clues))
        || (!symbols.is_empty() && symbols.iter().all(|&sign| is_ordinary_symbol(sign)));
    match (is_ordinary, among(&WEAK_ICONS)) {
        (true, _) => None,
        (_, Some(Effect::Close)) if !control.group.is_empty() && !control.is(Flags::IN_DIALOG) => {
            Some(Effect::Delete)
        }
        (_, Some(effect)) => Some(effect),
        // A link's address says what it does.
        _ => match &control.url {
            Some(address) if control.role == Role::Link => in_address(address),
            _ => Some(Effect::Unnamed),
        },
    }
}

fn follows_a_message(control: &Element, others: &[Element]) -> bool {
    let is_message = |it: &Element| {
        let is_box =
            it.role == Role::Textarea || it.role == Role::Field && CHAT_BOX.occurs_in(&words(&it.label));
        is_box && !it.text().is_empty()
    };
    let place = others.iter().position(|it| it.handle == control.handle).unwrap_or(0);
    others[place.saturating_sub(NEARBY)..place].iter().any(is_message)
}

/// What a card calls it.
pub fn name(control: &Element, label: &str) -> String {
    let is_telling = !label.is_empty() && !NO_NAME.is_all_of(&words(label));
    if is_telling || control.clues.is_empty() { label } else { &control.clues }.to_owned()
}

/// Such as `/notes/7/delete` or `?action=delete`. A longer part is the title of an article.
fn in_address(address: &str) -> Option<Effect> {
    let url = url::Url::parse(address).ok()?;
    let parts = url[url::Position::BeforePath..].split(['/', '?', '&', '=', '#', '.']).map(split_names);
    let commands = parts.filter(|part| part.len() <= 2).flat_map(|part| Context::default().named_in(part));
    commands.filter(|effect| matches!(effect, Effect::Erase | Effect::Send | Effect::Delete)).min()
}

/// The words of names as code writes them: `btnSend`, `user-trash-symbolic`.
pub(crate) fn split_names(names: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in names.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    words(&spaced)
}

/// Variation selectors only choose how the sign before them is drawn.
fn is_symbol(sign: char) -> bool {
    !sign.is_alphanumeric()
        && !sign.is_whitespace()
        && !is_invisible(sign)
        && !matches!(sign, '\u{fe0e}' | '\u{fe0f}')
}

fn is_ordinary_symbol(sign: char) -> bool {
    // The second range holds the arrows and the signs of mathematics.
    sign.is_ascii() || ('\u{2190}'..='\u{22ff}').contains(&sign) || ORDINARY_SYMBOLS.contains(sign)
}
