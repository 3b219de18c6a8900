//! What a field or a window is for, where the toolkit doesn't say.

use crate::lexicon::commands::{OPEN, SAVE_OR_EXPORT};
use crate::lexicon::things::{NOT_THE_PASSWORD, PASSWORD, PAYMENT_CARD};
use crate::personal::personal_data;
use crate::phrases::Phrases;
use crate::screen::{Element, Flags, Role, WindowKind};
use crate::words::words;

/// Whether a field's label asks for a password. One that shows its characters is known only by this.
pub fn names_a_password(label: &str) -> bool {
    let words = words(label);
    PASSWORD.occurs_in(&words) && !NOT_THE_PASSWORD.occurs_in(&words)
}

/// Whether a field's label asks for a card number or a security code.
pub fn names_payment_details(label: &str) -> bool {
    PAYMENT_CARD.occurs_in(&words(label))
}

/// Marks a field that holds a secret, and takes its value away. `marks` are its other names, such as its placeholder.
pub(super) fn guard_secret(element: &mut Element, marks: [&str; 2]) {
    if matches!(element.role, Role::Field | Role::Slider) && !element.is(Flags::SEARCH) {
        if element.role == Role::Field && (names_a_password(&element.label) || is_masked(element.text())) {
            element.role = Role::Password;
        } else if names_payment_details(&element.label)
            || marks.into_iter().any(names_payment_details)
            || holds_a_card(element)
        {
            element.flags |= Flags::PAYMENT;
        }
    }
    if element.role == Role::Password || element.is(Flags::PAYMENT) {
        (element.value, element.selected) = (None, 0);
    }
}

/// Browsers fill a card in by marks that they don't pass on, so a page's field is also known by what it holds.
fn holds_a_card(field: &Element) -> bool {
    let value = field.text();
    field.is(Flags::IN_PAGE)
        && value.len() >= 13
        && value.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b' ' | b'-'))
        && !personal_data(value).is_empty()
}

/// Whether a value is the row of dots that a field shows in place of its text.
fn is_masked(value: &str) -> bool {
    // One or two of the commoner signs may well be what was typed.
    [('●', 1), ('•', 3), ('∙', 3), ('*', 4)]
        .into_iter()
        .any(|(dot, least)| value.chars().all(|sign| sign == dot) && value.chars().count() >= least)
}

/// What kind of dialog shows these elements. `chooser` is whether the toolkit says that it chooses files.
pub fn window_kind(title: &str, elements: &[Element], chooser: bool) -> WindowKind {
    let shown = || elements.iter().filter(|element| element.is(Flags::IN_DIALOG));
    let has_button = |labels: &Phrases| {
        let mut buttons = shown().filter(|element| element.role == Role::Button);
        buttons.any(|button| labels.is_all_of(&words(&button.label)))
    };
    let lists_files = chooser || shown().any(|element| matches!(element.role, Role::Cell | Role::Item));
    let has_field = shown().any(|element| element.role == Role::Field);
    if lists_files && has_field && (has_button(&SAVE_OR_EXPORT) || SAVE_OR_EXPORT.occurs_in(&words(title))) {
        WindowKind::SaveFile
    } else if lists_files && has_button(&OPEN) {
        WindowKind::OpenFile
    } else {
        WindowKind::Dialog
    }
}
