//! The web, as pure values and rules: pages, searches, what may be opened, and checked answers.

pub mod address;
mod browsing;
mod check;
pub mod data;
mod field_secrets;
mod figures;
mod operation;
mod page;
mod passages;
mod phrase;
pub mod reading;
pub mod search;
pub(crate) mod trust;
mod typed;

pub use browsing::Browsing;
pub use check::{Source, check_answer};
pub use field_secrets::{FieldSecrets, FieldValues};
pub use figures::{Figure, figures, values};
pub use operation::*;
pub use page::*;
pub use passages::{best_passages, passages, rank, sentences, terms};
pub use phrase::{Phrase, Stretch};
pub use reading::shorten;
pub use trust::{Clearance, Submit, Trust};
pub use typed::has_arrived;
