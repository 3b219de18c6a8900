//! The one set of word tables, for routing and the gate, by meaning and language.
//!
//! A person's requests are read in English and Portuguese. What apps and pages say is also read in Spanish,
//! French, German and Italian. [`Phrases`](crate::phrases::Phrases) gives the notation.

/// One meaning in every language that the gate reads, after any tables that it takes in.
macro_rules! meaning {
    (
        $(with: [$($other:expr),+],)?
        en: $en:literal, pt: $pt:literal, es: $es:literal, fr: $fr:literal, de: $de:literal, it: $it:literal,
    ) => {
        $crate::phrases::Phrases::including(
            &[$($(&$other),+)?],
            concat!($en, ",", $pt, ",", $es, ",", $fr, ",", $de, ",", $it),
        )
    };
}

pub mod browsers;
pub mod commands;
pub mod common;
pub mod dialogs;
pub mod editing;
pub mod files;
pub mod hints;
pub mod icons;
pub mod languages;
pub mod requests;
pub mod routing;
pub mod things;
pub mod transfers;
pub mod verbs;
