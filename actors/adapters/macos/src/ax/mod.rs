//! The accessibility API's values and errors, and reading a tree with them.

mod facts;
mod handles;
pub mod menus;
mod news;
mod roles;
pub mod text;
mod walk;

use std::ops::Range;
use std::time::Duration;

use ploy_desktop::Halt;
use ploy_ports::Stop;
use ploy_ports::faults;
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;

pub use self::handles::Handles;
pub use self::news::{NOTIFICATIONS, News};
pub use self::walk::{Search, Walk};
use crate::system::Trees;

/// How long one message waits for an app. The system's own limit is about 6 s.
pub const PATIENCE: Duration = Duration::from_millis(1500);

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

/// An element's place in whole points. Apps give NaN, infinities and empty sizes for what isn't laid out.
pub fn frame<E>(position: &Value<E>, size: &Value<E>) -> Option<Rect> {
    let ((x, y), (width, height)) = position.pair().zip(size.pair())?;
    let whole = [x, y, width, height].map(|points| (points.abs() < 1e8).then(|| points.round() as i32));
    let [Some(x), Some(y), Some(width @ 1..), Some(height @ 1..)] = whole else { return None };
    Some(Rect { x, y, width, height })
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

pub fn no_permission() -> Fault {
    fault!(
        "macOS doesn't let Ploy use other apps. In System Settings › Privacy & Security › Accessibility, switch on \
         Ploy, or the terminal that it runs in.",
        "O macOS não deixa o Ploy usar outras aplicações. Em Definições do Sistema › Privacidade e segurança › \
         Acessibilidade, ativa o Ploy, ou o terminal onde ele corre."
    )
}

impl From<AxError> for Fault {
    fn from(error: AxError) -> Self {
        match error {
            AxError::API_DISABLED => no_permission(),
            AxError::CANNOT_COMPLETE => faults::not_responding(),
            AxError::INVALID_ELEMENT => faults::gone(),
            AxError(code) => {
                fault!("The app answered with error {code}.", "A aplicação respondeu com o erro {code}.")
            }
        }
    }
}

/// Why nothing more can be asked of an app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    Stopped,
    NotResponding,
    NoPermission,
}

impl From<Silence> for Fault {
    fn from(silence: Silence) -> Self {
        match silence {
            Silence::Stopped => faults::stopped(),
            Silence::NotResponding => faults::not_responding(),
            Silence::NoPermission => no_permission(),
        }
    }
}

impl From<Silence> for Halt {
    fn from(silence: Silence) -> Self {
        Self::Failed(silence.into())
    }
}

/// Questions to one app. An element that has gone, or lacks an attribute, just has no value for it.
pub struct Reader<'a, S: Trees> {
    pub system: &'a S,
    pub app: S::Element,
    pub stop: &'a Stop,
}

impl<S: Trees> Reader<'_, S> {
    pub fn ask<T>(&self, call: impl FnOnce(&S) -> Result<T, AxError>) -> Result<Option<T>, Silence> {
        if self.stop.is_cancelled() {
            return Err(Silence::Stopped);
        }
        let is_silent =
            || self.system.attributes(&self.app, &["AXRole"]).err() == Some(AxError::CANNOT_COMPLETE);
        match call(self.system) {
            Ok(answer) => Ok(Some(answer)),
            Err(AxError::API_DISABLED) => Err(Silence::NoPermission),
            Err(_) if self.stop.is_cancelled() => Err(Silence::Stopped),
            // A part that another process draws can fail alone.
            Err(AxError::CANNOT_COMPLETE) if is_silent() => Err(Silence::NotResponding),
            Err(_) => Ok(None),
        }
    }

    pub fn get<const N: usize>(
        &self,
        of: &S::Element,
        names: [&str; N],
    ) -> Result<[Value<S::Element>; N], Silence> {
        let mut values = self.ask(|system| system.attributes(of, &names))?.unwrap_or_default().into_iter();
        Ok(names.map(|_| values.next().unwrap_or_default()))
    }

    pub fn one(&self, of: &S::Element, name: &str) -> Result<Value<S::Element>, Silence> {
        self.get(of, [name]).map(|[value]| value)
    }

    pub fn count(&self, of: &S::Element, name: &str) -> Result<usize, Silence> {
        Ok(self.ask(|system| system.count(of, name))?.unwrap_or(0))
    }

    /// At most `limit` of a list, which is counted first because it may have millions.
    pub fn list(&self, of: &S::Element, name: &str, limit: usize) -> Result<Vec<S::Element>, Silence> {
        self.part(of, name, 0..self.count(of, name)?.min(limit))
    }

    fn part(&self, of: &S::Element, name: &str, places: Range<usize>) -> Result<Vec<S::Element>, Silence> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.ask(|system| system.part(of, name, places))?.unwrap_or_default())
    }

    /// The children that have a role, among the first few.
    pub fn children_as(&self, of: &S::Element, role: &str) -> Result<Vec<S::Element>, Silence> {
        const FEW: usize = 200;
        let mut found = Vec::new();
        for child in self.list(of, "AXChildren", FEW)? {
            if self.one(&child, "AXRole")?.text() == role {
                found.push(child);
            }
        }
        Ok(found)
    }

    pub fn frame(&self, of: &S::Element) -> Result<Option<Rect>, Silence> {
        self.get(of, ["AXPosition", "AXSize"]).map(|[position, size]| frame(&position, &size))
    }

    /// What has the app's focus, or will have it again when the app comes forward.
    pub fn focus(&self) -> Result<Option<S::Element>, Silence> {
        Ok(self.one(&self.app, "AXFocusedUIElement")?.element())
    }
}
