//! Finds a call's targets in the window as it is now.

use crate::act::Gesture;
use crate::fault;
use crate::screen::cells::{IsForeign, for_target};
use crate::screen::naming::Named;
use crate::screen::target::{find_again, listed, spot_on, under};
use crate::screen::{Element, Flags, Observation, Point, Rect, Window};
use crate::text::Fault;
use crate::tools::Call;

/// The list that a call's numbers came from, and the window now.
pub struct Aim<'a> {
    pub then: Option<&'a Observation>,
    pub now: &'a Observation,
    pub is_foreign: IsForeign<'a>,
}

impl Aim<'_> {
    pub fn element(&self, number: u32) -> Result<Element, Fault> {
        let then = self.then.map_or(&[][..], |then| &then.elements);
        let seen = listed(number, then)?;
        let window_of =
            |screen: &Observation| (screen.app.pid, screen.window.as_ref().map(|window| window.id));
        if self.then.map(window_of) != Some(window_of(self.now)) {
            return Err(fault!(
                "{it} was in a window that has closed or is now covered, so nothing was done.",
                "{it} estava numa janela que se fechou ou ficou tapada, por isso nada foi feito.",
                it = Named::of(seen).subject()
            ));
        }
        find_again(seen, then, &self.now.elements).cloned()
    }

    /// An element that input can reach, with its bounds narrowed to where the pointer should go.
    fn control(&self, number: u32) -> Result<Element, Fault> {
        let mut element = self.element(number)?;
        let named = Named::of(&element);
        let (it, ending) = (named.subject(), named.ending());
        if element.is(Flags::DISABLED) {
            return Err(fault!(
                "{it} is disabled, so nothing was done.",
                "{it} está inativ{ending}, por isso nada foi feito.",
                it = it
            ));
        }
        let is_behind = !element.flags.intersects(Flags::IN_DIALOG | Flags::IN_POPUP | Flags::WINDOW_BUTTON);
        // A dialog that leaves the focus to what is around it blocks nothing.
        let is_blocked = self.now.focused().is_none_or(|focus| focus.depth() < 2);
        if is_behind && is_blocked && self.now.elements.iter().any(|other| other.is(Flags::IN_DIALOG)) {
            return Err(fault!(
                "{it} is behind a dialog, so nothing was done. Answer or close the dialog first.",
                "{it} está por trás de um diálogo, por isso nada foi feito.",
                it = it
            ));
        }
        if let Some(bounds) = element.bounds.filter(|_| !element.is(Flags::WINDOW_BUTTON)) {
            let spot = spot_on(&element, &self.now.elements).ok_or_else(|| {
                fault!(
                    "{it} is under an open menu or a dialog, so nothing was done. Close that first.",
                    "{it} está por baixo de um menu ou de um diálogo, por isso nada foi feito.",
                    it = it
                )
            })?;
            if spot != bounds.centre() {
                element.bounds = Some(Rect { x: spot.x, y: spot.y, width: 1, height: 1 });
            }
        }
        Ok(element)
    }

    pub fn gesture(&self, call: Call) -> Result<Gesture, Fault> {
        Ok(match call {
            Call::Click { element, button, count } => {
                Gesture::Click { target: self.control(element)?, button, count }
            }
            Call::TypeText { text, element, replace } => {
                let named = element.map(|number| self.control(number)).transpose()?;
                let target = named.or_else(|| self.now.focused().cloned());
                let text = for_target(text, target.as_ref(), replace, self.now, self.is_foreign);
                Gesture::Type { text, target, replace }
            }
            Call::SetValue { element, value } => {
                let target = self.control(element)?;
                let value = for_target(value, Some(&target), true, self.now, self.is_foreign);
                Gesture::SetValue { target, value }
            }
            Call::PressKeys { keys } => Gesture::Keys(keys),
            Call::ChooseMenu { path } => Gesture::Menu(path),
            Call::Scroll { direction, element } => {
                Gesture::Scroll { direction, target: element.map(|number| self.element(number)).transpose()? }
            }
            Call::Drag { element, onto } => {
                Gesture::Drag { target: self.control(element)?, onto: self.control(onto)? }
            }
            Call::ClickAt { x, y } => {
                let point = self.point(x, y)?;
                Gesture::ClickAt { point, under: under(point, self.now).cloned() }
            }
            other => {
                let tool = other.name();
                return Err(fault!("{tool} is not a gesture.", "{tool} não é um gesto."));
            }
        })
    }

    /// The place on the screen of a pixel of the last picture, following the window if it has moved.
    fn point(&self, x: i32, y: i32) -> Result<Point, Fault> {
        let pictured = self.then.and_then(|then| then.picture.zip(then.window.as_ref()));
        let Some((frame, old)) = pictured else {
            return Err(fault!(
                "There is no screenshot to point at. Use an element's number, a menu or a shortcut.",
                "Não há nenhuma imagem onde apontar."
            ));
        };
        let size = |window: &Window| (window.id, window.bounds.width, window.bounds.height);
        let Some(new) = self.now.window.as_ref().filter(|new| size(new) == size(old)) else {
            return Err(fault!(
                "The window has changed since the screenshot, so nothing was clicked. Observe again.",
                "A janela mudou desde a imagem, por isso não houve clique."
            ));
        };
        let along = |pixel: i32, pixels: u32, length: i32| {
            let is_inside = u32::try_from(pixel).is_ok_and(|pixel| pixel < pixels);
            is_inside
                .then(|| ((2 * i64::from(pixel) + 1) * i64::from(length) / (2 * i64::from(pixels))) as i32)
        };
        let (width, height) = (frame.width, frame.height);
        let (across, down) =
            along(x, width, frame.area.width).zip(along(y, height, frame.area.height)).ok_or_else(|| {
                fault!(
                    "That point is outside the screenshot, which is {width} by {height} pixels.",
                    "Esse ponto fica fora da imagem, que tem {width} por {height} píxeis."
                )
            })?;
        Ok(Point {
            x: frame.area.x + across + new.bounds.x - old.bounds.x,
            y: frame.area.y + down + new.bounds.y - old.bounds.y,
        })
    }
}
