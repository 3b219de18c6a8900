//! Bringing an element into view, so that the pointer can reach it.

use ploy_ports::platform::{Answer, REACTION_LIMIT};

use super::state::Visit;
use crate::system::System;

const MAX_ANCESTORS: usize = 40;

impl<S: System> Visit<'_, S> {
    /// A bar's value runs from 0 to 1 over a length that it doesn't tell, so a move to one end measures it.
    pub fn centre_by_scroll_bar(&self, element: &S::Element) -> Answer<Option<()>> {
        let Some([area, bar]) = self.scroller_of(element)? else { return Ok(None) };
        let height_of = |of: &S::Element| -> Answer<Option<f64>> {
            Ok(self.reader.frame(of)?.map(|frame| frame.centre().y.into()))
        };
        let value = self.reader.one(&bar, "AXValue")?.number();
        let (Some(value), Some(from), Some(to)) = (value, height_of(element)?, height_of(&area)?) else {
            return Ok(None);
        };
        let set = |value| self.reader.ask(|system| system.set_number(&bar, "AXValue", value));
        let end = if from > to { 1.0 } else { 0.0 };
        if value == end || set(end)?.is_none() {
            return Ok(None);
        }
        let moved = self.wait_for(REACTION_LIMIT, || Ok(height_of(element)?.filter(|now| *now != from)))?;
        let Some(at_end) = moved else { return Ok(None) };
        set((value + (end - value) * (from - to) / (from - at_end)).clamp(0.0, 1.0))
    }

    /// The nearest area around an element that scrolls up and down, and its bar.
    fn scroller_of(&self, element: &S::Element) -> Answer<Option<[S::Element; 2]>> {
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
