//! The app catalogue: what is installed, and what a name means.

use serde::{Deserialize, Serialize};

/// An app, with as much of its declaration as the gate needs to tell its kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct App {
    /// The desktop entry's id or the bundle id. For a program with no declaration, its file name.
    pub id: String,
    /// Its name in Ploy's language.
    pub name: String,
    /// Declared categories, such as `TerminalEmulator`.
    pub categories: Vec<String>,
    /// URL schemes that it opens, such as `mailto`.
    pub schemes: Vec<String>,
}

/// What a name that the person or the model wrote would open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolution {
    Found(App),
    /// A generic name that several apps share, none of them the default.
    Several(Vec<Alternative>),
    /// Not installed. There are up to three alternatives, and only the person may pick one.
    Missing(Vec<Alternative>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alternative {
    pub app: App,
    pub reason: crate::text::Text,
}

/// Every installed app's declaration, and the system's default for each job.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {}
