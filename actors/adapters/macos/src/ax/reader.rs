//! Asking an app about its elements.

use std::ops::Range;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, DesktopError};
use ploy_runtime::screen::Rect;

use crate::system::{AxError, Trees, Value};

/// An element's place in whole points. Apps give NaN, infinities and empty sizes for what isn't laid out.
pub fn frame<E>(position: &Value<E>, size: &Value<E>) -> Option<Rect> {
    let ((x, y), (width, height)) = position.pair().zip(size.pair())?;
    let whole = [x, y, width, height].map(|points| (points.abs() < 1e8).then(|| points.round() as i32));
    let [Some(x), Some(y), Some(width @ 1..), Some(height @ 1..)] = whole else { return None };
    Some(Rect { x, y, width, height })
}

/// Questions to one app. An element that has gone, or lacks an attribute, just has no value for it.
pub struct Reader<'a, S: Trees> {
    pub system: &'a S,
    pub app: S::Element,
    pub stop: &'a Stop,
}

impl<S: Trees> Reader<'_, S> {
    pub fn ask<T>(&self, call: impl FnOnce(&S) -> Result<T, AxError>) -> Answer<Option<T>> {
        if self.stop.is_cancelled() {
            return Err(DesktopError::Stopped);
        }
        let is_silent =
            || self.system.attributes(&self.app, &["AXRole"]).err() == Some(AxError::CANNOT_COMPLETE);
        match call(self.system) {
            Ok(answer) => Ok(Some(answer)),
            Err(AxError::API_DISABLED) => Err(AxError::API_DISABLED.into()),
            Err(_) if self.stop.is_cancelled() => Err(DesktopError::Stopped),
            // A part that another process draws can fail alone.
            Err(AxError::CANNOT_COMPLETE) if is_silent() => Err(DesktopError::NotResponding),
            Err(_) => Ok(None),
        }
    }

    pub fn get<const N: usize>(&self, of: &S::Element, names: [&str; N]) -> Answer<[Value<S::Element>; N]> {
        let mut values = self.ask(|system| system.attributes(of, &names))?.unwrap_or_default().into_iter();
        Ok(names.map(|_| values.next().unwrap_or_default()))
    }

    pub fn one(&self, of: &S::Element, name: &str) -> Answer<Value<S::Element>> {
        self.get(of, [name]).map(|[value]| value)
    }

    pub fn is_settable(&self, of: &S::Element, name: &str) -> Answer<bool> {
        Ok(self.ask(|system| system.is_settable(of, name))? == Some(true))
    }

    pub fn count(&self, of: &S::Element, name: &str) -> Answer<usize> {
        Ok(self.ask(|system| system.count(of, name))?.unwrap_or(0))
    }

    /// At most `limit` of a list, which is counted first because it may have millions.
    pub fn list(&self, of: &S::Element, name: &str, limit: usize) -> Answer<Vec<S::Element>> {
        self.part(of, name, 0..self.count(of, name)?.min(limit))
    }

    pub fn part(&self, of: &S::Element, name: &str, places: Range<usize>) -> Answer<Vec<S::Element>> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.ask(|system| system.part(of, name, places))?.unwrap_or_default())
    }

    /// The children that have a role, among the first few.
    pub fn children_as(&self, of: &S::Element, role: &str) -> Answer<Vec<S::Element>> {
        const FEW: usize = 200;
        let mut found = Vec::new();
        for child in self.list(of, "AXChildren", FEW)? {
            if self.one(&child, "AXRole")?.text() == role {
                found.push(child);
            }
        }
        Ok(found)
    }

    pub fn frame(&self, of: &S::Element) -> Answer<Option<Rect>> {
        self.get(of, ["AXPosition", "AXSize"]).map(|[position, size]| frame(&position, &size))
    }

    /// What has the app's focus, or will have it again when the app comes forward.
    pub fn focus(&self) -> Answer<Option<S::Element>> {
        Ok(self.one(&self.app, "AXFocusedUIElement")?.element())
    }
}
