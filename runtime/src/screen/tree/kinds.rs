//! What a field or a window is for, where the toolkit doesn't say.

use crate::screen::{Element, Flags, Role, WindowKind};
use crate::words::words;

const PASSWORD_LABELS: &[&str] = &["password", "passphrase", "passcode", "pin", "senha", "palavra passe"];
/// A field that is about a password without holding one.
const NOT_THE_PASSWORD: &[&str] =
    &["hint", "search", "length", "dica", "pesquisar", "procurar", "comprimento"];
const PAYMENT_MARKS: &[&str] = &[
    "card number",
    "cardnumber",
    "credit card",
    "debit card",
    "cc number",
    "ccnumber",
    "cc csc",
    "cvv",
    "cvv2",
    "cvc",
    "security code",
    "securitycode",
    "numero do cartao",
    "numero de cartao",
    "cartao de credito",
    "cartao de debito",
    "codigo de seguranca",
];
const SAVE_BUTTONS: &[&str] = &["save", "export", "guardar", "gravar", "salvar", "exportar"];
const OPEN_BUTTONS: &[&str] = &["open", "abrir"];

fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = format!(" {} ", words(text).join(" "));
    phrases.iter().any(|phrase| text.contains(&format!(" {phrase} ")))
}

/// Marks a field that holds a secret, and takes its value away.
pub(super) fn guard_secret(element: &mut Element, identifiers: &str) {
    if element.role == Role::Field {
        // GTK 4 describes an entry that hides its text as any other, and gives the text away.
        if mentions(&element.label, PASSWORD_LABELS) && !mentions(&element.label, NOT_THE_PASSWORD) {
            element.role = Role::Password;
        } else if mentions(&element.label, PAYMENT_MARKS) || mentions(identifiers, PAYMENT_MARKS) {
            element.flags |= Flags::PAYMENT;
        }
    }
    if element.role == Role::Password || element.is(Flags::PAYMENT) {
        element.value = None;
    }
}

/// What kind of dialog shows these elements. `chooser` is whether the toolkit says that it chooses files.
pub fn window_kind(title: &str, elements: &[Element], chooser: bool) -> WindowKind {
    let shown = || elements.iter().filter(|element| element.is(Flags::IN_DIALOG));
    let has_button = |labels: &[&str]| {
        let mut buttons = shown().filter(|element| element.role == Role::Button);
        buttons.any(|button| labels.contains(&words(&button.label).join(" ").as_str()))
    };
    let lists_files = chooser || shown().any(|element| matches!(element.role, Role::Cell | Role::Item));
    let has_field = shown().any(|element| element.role == Role::Field);
    if lists_files && has_field && (has_button(SAVE_BUTTONS) || mentions(title, SAVE_BUTTONS)) {
        WindowKind::SaveFile
    } else if lists_files && has_button(OPEN_BUTTONS) {
        WindowKind::OpenFile
    } else {
        WindowKind::Dialog
    }
}
