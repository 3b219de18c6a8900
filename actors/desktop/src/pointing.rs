//! Where the pointer goes, to click, to scroll and to drag.

use ploy_ports::faults::out_of_view;
use ploy_ports::platform::{Action, REACTION_LIMIT};
use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::screen::target::{clear_spot, spot_on};
use ploy_runtime::screen::tree::Kind;
use ploy_runtime::screen::{Element, Flags, Point, Rect, Role, WindowId};
use ploy_runtime::text::Fault;

use crate::session::Session;

impl Session<'_> {
    pub fn click_on(&self, target: &Element, button: MouseButton, count: u8) -> Result<Performed, Fault> {
        let (window, point) = self.point_on(target)?;
        Ok(self.input.click(window, point, button, count, &self.hands()))
    }

    pub fn drag(&self, target: &Element, onto: &Element) -> Result<Performed, Fault> {
        // Scrolling to one end could move the other, so both must show already.
        let centre = |it: &Element| it.bounds.map(|bounds| bounds.centre()).ok_or_else(|| out_of_view(it));
        Ok(self.input.drag(self.window_of(target.handle)?, centre(target)?, centre(onto)?, &self.hands()))
    }

    /// Scrolls an element, or else the window's largest list or text. On some controls the wheel changes the value
    /// instead, so it keeps off them.
    pub fn scroll(&self, direction: Direction, target: Option<&Element>) -> Result<Performed, Fault> {
        let turn = |window, point| Ok(self.input.scroll(window, point, direction, &self.hands()));
        let (tree, top) = (self.tree()?, self.top());
        let of_role = |wanted: fn(Role) -> bool| {
            let nodes =
                tree.nodes().filter(move |node| matches!(node.kind, Kind::Control(role) if wanted(role)));
            nodes.filter_map(|node| node.bounds)
        };
        let turned: Vec<Rect> =
            of_role(|role| matches!(role, Role::Slider | Role::Select | Role::Tab)).collect();
        let areas = tree.scroll_areas.iter().copied().chain(of_role(|role| role == Role::Page));
        let areas = areas.filter(|area| top.client.contains(area.centre()));
        let size = |area: &Rect| i64::from(area.width) * i64::from(area.height);
        let (window, area) = match target {
            Some(target) => {
                let (window, point) = self.point_on(target)?;
                if !turned.iter().any(|control| control.contains(point)) {
                    return turn(window, point);
                }
                (window, areas.filter(|area| area.contains(point)).min_by_key(size))
            }
            None => (top.id, self.windows.popups(top.pid)?.first().copied().or(areas.max_by_key(size))),
        };
        let point = clear_spot(area.unwrap_or(top.client), &turned).ok_or_else(|| {
            fault!(
                "The wheel would change a control's value there. Use the Page Up and Page Down keys.",
                "Aí a roda mudaria o valor de um controlo. Usa as teclas Page Up e Page Down."
            )
        })?;
        turn(window, point)
    }

    /// Where to point at an element, after scrolling it into view if need be.
    pub fn point_on(&self, target: &Element) -> Result<(WindowId, Point), Fault> {
        if target.is(Flags::WINDOW_BUTTON) && target.bounds.is_none() {
            return Err(fault!(
                "A window's own button takes only a plain click.",
                "Um botão da própria janela só aceita um clique simples."
            ));
        }
        let (window, handle) = (self.window_of(target.handle)?, target.handle);
        if let Some(bounds) = target.bounds {
            return Ok((window, bounds.centre()));
        }
        self.raise(window)?;
        // GTK 3 can't be asked to scroll, but its lists follow the focus.
        if self.cause(handle, Action::ScrollIntoView)? != Performed::Sent {
            self.cause(handle, Action::Focus)?;
        }
        // Scrolling may be animated, so the element must be seen twice in one place.
        let mut before = None;
        let settled = self.wait_for(REACTION_LIMIT, || {
            let now = self.tree()?.nodes().find(|node| node.handle == handle).and_then(|node| node.bounds);
            Ok(now.filter(|_| std::mem::replace(&mut before, now) == now))
        })?;
        // A long list on a busy machine may not be read twice in that time, by when any animation is over.
        let elements = self.elements()?;
        let bounds = settled.or_else(|| elements.iter().find(|it| it.handle == handle)?.bounds);
        // The gate saw nothing of what is there now, so the pointer must reach the element alone.
        let is_clear = |spot: &Point| {
            let is_there = |it: &&Element| it.bounds.is_some_and(|bounds| bounds.contains(*spot));
            !elements.iter().filter(is_there).any(|it| it.is_control() && it.handle != handle)
        };
        let spot = spot_on(&Element { bounds, ..target.clone() }, &elements).filter(is_clear);
        Ok((window, spot.ok_or_else(|| out_of_view(target))?))
    }
}
