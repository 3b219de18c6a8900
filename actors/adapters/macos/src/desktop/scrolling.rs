//! Bringing an element into view, so that the pointer can reach it.

use ploy_desktop::{REACTION_LIMIT, spot_after_scrolling};
use ploy_ports::faults::out_of_view;
use ploy_runtime::screen::{Element, Point};
use ploy_runtime::text::Fault;

use super::Visit;
use super::act::Scene;
use crate::system::System;

const MAX_ANCESTORS: usize = 40;

impl<S: System> Visit<'_, S> {
    /// Where to point at an element, after scrolling it into view if need be.
    pub(super) fn point_on(&mut self, target: &Element, scene: &Scene<S>) -> Result<Point, Fault> {
        if let Some(bounds) = target.bounds {
            return Ok(bounds.centre());
        }
        let element = self.live(target)?;
        // Pages have this action, but AppKit's lists mostly lack it.
        if self.reader.ask(|system| system.perform(&element, "AXScrollToVisible"))?.is_none() {
            self.centre_by_scroll_bar(&element)?.ok_or_else(|| out_of_view(target))?;
        }
        // Scrolling is animated, so the element must be seen twice in one place.
        let mut before = None;
        self.wait_for(REACTION_LIMIT, |visit| {
            let now = visit.reader.frame(&element)?;
            let shows = visit
                .survey(scene)?
                .elements
                .iter()
                .any(|it| it.handle == target.handle && it.bounds.is_some());
            Ok((std::mem::replace(&mut before, now) == now && shows).then_some(()))
        })?;
        let elements = self.survey(scene)?.elements;
        let bounds = elements.iter().find(|it| it.handle == target.handle).and_then(|it| it.bounds);
        spot_after_scrolling(target, bounds, &elements)
    }

    /// A bar's value runs from 0 to 1 over a length that it doesn't tell, so a move to one end measures it.
    fn centre_by_scroll_bar(&mut self, element: &S::Element) -> Result<Option<()>, Fault> {
        let Some([area, bar]) = self.scroller_of(element)? else { return Ok(None) };
        let height_of = |visit: &Self, of: &S::Element| -> Result<Option<f64>, Fault> {
            Ok(visit.reader.frame(of)?.map(|frame| frame.centre().y.into()))
        };
        let value = self.reader.one(&bar, "AXValue")?.number();
        let (Some(value), Some(from), Some(to)) = (value, height_of(self, element)?, height_of(self, &area)?)
        else {
            return Ok(None);
        };
        let set = |visit: &Self, value| visit.reader.ask(|system| system.set_number(&bar, "AXValue", value));
        let end = if from > to { 1.0 } else { 0.0 };
        if value == end || set(self, end)?.is_none() {
            return Ok(None);
        }
        let moved =
            self.wait_for(REACTION_LIMIT, |visit| Ok(height_of(visit, element)?.filter(|now| *now != from)))?;
        let Some(at_end) = moved else { return Ok(None) };
        Ok(set(self, (value + (end - value) * (from - to) / (from - at_end)).clamp(0.0, 1.0))?)
    }

    /// The nearest area around an element that scrolls up and down, and its bar.
    fn scroller_of(&self, element: &S::Element) -> Result<Option<[S::Element; 2]>, Fault> {
        let mut holder = element.clone();
        for _ in 0..MAX_ANCESTORS {
            let [bar, parent] = self.reader.get(&holder, ["AXVerticalScrollBar", "AXParent"])?;
            match (bar.element(), parent.element()) {
                (Some(bar), _) => return Ok(Some([holder, bar])),
                (None, Some(parent)) => holder = parent,
                (None, None) => break,
            }
        }
        Ok(None)
    }
}
