//! The capture port. A picture is taken only where the compositor tells where windows are, since other apps' windows and
//! this one's secrets could not otherwise be painted out.

use ploy_ports::platform::{Answer, Capture, TopLevel};
use ploy_ports::{Pixels, Stop};
use ploy_runtime::screen::Rect;

use crate::display::Wayland;
use crate::screencopy;
use crate::windows::View;

impl Capture for Wayland {
    fn can_capture(&self) -> bool {
        let has_a_portal = || self.bus().is_ok_and(|bus| self.screenshots.may_ask(&bus));
        self.link().is_ok_and(|link| link.has_places && (link.pointers.is_some() || has_a_portal()))
    }

    fn capture(&self, area: Rect, window: Option<&TopLevel>) -> Answer<Option<Pixels>> {
        let before = self.view(None, &Stop::new())?;
        // A window may reach past the screens, though not by more than their size again.
        let fits = |length: i32, room: i32| (1..=room.saturating_mul(2)).contains(&length);
        if !fits(area.width, before.layout.area.width) || !fits(area.height, before.layout.area.height) {
            return Ok(None);
        }
        let is_wlroots = self.link()?.pointers.is_some();
        let taken = match is_wlroots {
            true => Some(screencopy::take(&self.socket, &before.layout, area)?),
            false => self.screenshots.take(&*self.bus()?, before.layout.area, area),
        };
        let Some(mut pixels) = taken else { return Ok(None) };
        // The portal takes a moment, in which another window may have come over this one.
        let after = self.view(None, &Stop::new())?;
        let place = |view: &View| Some(view.get(window?.id).ok()?.window.frame);
        if place(&before) != place(&after) {
            return Ok(None);
        }
        let screens = after.layout.screens.iter().filter(|_| is_wlroots);
        let panels =
            screens.filter_map(|screen| self.panel.place_on(screen.1)).chain(after.overlays_of_ploy());
        panels.for_each(|panel| pixels.blank(area, panel));
        for (view, window) in [&before, &after].into_iter().filter_map(|view| Some((view, window?))) {
            view.over(view.get(window.id)?).for_each(|other| pixels.blank(area, other));
        }
        Ok(Some(pixels))
    }
}
