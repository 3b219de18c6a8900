//! The app catalogue: what is installed, and what a name means.

mod alternatives;
mod catalogue;
mod jobs;
mod kinds;
mod mentions;
mod names;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use catalogue::Catalogue;
pub use kinds::AppKind;
pub use mentions::Mention;
pub use names::name_key;

/// The prefix that makes a URL scheme one of the types that an app opens.
pub const SCHEME_TYPE: &str = "x-scheme-handler/";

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

/// One of an app's names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// Such as `pt_BR` or `pt-PT`. It is empty for the untranslated name.
    pub locale: String,
    pub text: String,
}

/// What an app says about itself, in the same terms on every platform.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    pub id: String,
    pub names: Vec<Name>,
    /// Names for its kind of app, such as "Text Editor".
    pub generic_names: Vec<Name>,
    /// The file name of its program, when running that alone starts it.
    pub program: Option<String>,
    pub categories: Vec<String>,
    /// The media types that it opens, and its URL schemes after [`SCHEME_TYPE`].
    pub opens: Vec<String>,
    /// It came with the system, and was not installed by the person.
    pub system: bool,
    /// It asks to stay out of menus, as helpers do, so no name finds it.
    pub unlisted: bool,
}
