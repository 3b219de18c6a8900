//! The accessibility API's values and errors.

use std::collections::HashMap;
use std::time::Duration;

use ploy_ports::platform::DesktopError;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

/// How long one message waits for an app. The system's own limit is about 6 s.
pub const PATIENCE: Duration = Duration::from_millis(1500);
/// A burst of notifications is over after a gap of this length.
pub const QUIET: Duration = Duration::from_millis(25);

/// An attribute's value. An app may give any type for any attribute.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<E> {
    /// Null, an error, or a type that Ploy has no use for.
    #[default]
    Missing,
    /// Also a boolean.
    Number(f64),
    /// Also an address, and a list of texts with spaces between them.
    Text(String),
    /// A point, a size, or a range's start and length.
    Pair(f64, f64),
    Element(E),
}

impl<E> Value<E> {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn is_on(&self) -> bool {
        self.number().is_some_and(|number| number != 0.0)
    }

    /// Not the same as not being on: most elements don't say.
    pub fn is_off(&self) -> bool {
        self.number() == Some(0.0)
    }

    pub fn pair(&self) -> Option<(f64, f64)> {
        if let Self::Pair(first, second) = self { Some((*first, *second)) } else { None }
    }

    pub fn element(self) -> Option<E> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }
}

/// A stretch of text with the same attributes.
#[derive(Clone, Debug, Default)]
pub struct TextRun {
    /// In UTF-16 units.
    pub length: usize,
    /// With those of its `AXFont` among them. A colour is a number, 0xRRGGBB.
    pub attributes: HashMap<&'static str, Value<()>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AxError(pub i32);

impl AxError {
    pub const FAILURE: Self = Self(-25200);
    pub const INVALID_ELEMENT: Self = Self(-25202);
    /// Mostly, that the app didn't answer in time.
    pub const CANNOT_COMPLETE: Self = Self(-25204);
    pub const API_DISABLED: Self = Self(-25211);
}

fn no_permission() -> Fault {
    fault!(
        "macOS doesn't let Ploy use other apps. In System Settings › Privacy & Security › Accessibility, switch on \
         Ploy, or the terminal that it runs in.",
        "O macOS não deixa o Ploy usar outras aplicações. Em Definições do Sistema › Privacidade e segurança › \
         Acessibilidade, ativa o Ploy, ou o terminal onde ele corre."
    )
}

impl From<AxError> for DesktopError {
    fn from(error: AxError) -> Self {
        match error {
            AxError::API_DISABLED => no_permission().into(),
            AxError::CANNOT_COMPLETE => Self::NotResponding,
            AxError::INVALID_ELEMENT => Self::Gone,
            AxError(code) => {
                fault!("The app answered with error {code}.", "A aplicação respondeu com o erro {code}.")
                    .into()
            }
        }
    }
}
