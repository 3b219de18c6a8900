//! Why something is not put back.

use crate::text;
use crate::text::Text;

pub fn no_inverse() -> Text {
    text!("Ploy knows no way to reverse it.", "O Ploy não conhece forma de o reverter.")
}

pub fn changed_since() -> Text {
    text!(
        "It has been changed since, so it was left alone.",
        "Houve uma alteração entretanto, por isso ficou como está."
    )
}

pub fn not_kept() -> Text {
    text!("The record doesn't have all of what was there.", "O registo não tem tudo o que lá estava.")
}

pub fn has_secret() -> Text {
    text!("It involves a secret, which Ploy doesn't keep.", "Envolve um segredo, que o Ploy não guarda.")
}
