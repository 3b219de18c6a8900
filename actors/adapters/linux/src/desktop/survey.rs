//! Reading a window's tree as it is now, for a look or in the middle of a gesture.

use std::sync::Arc;

use ploy_ports::Stop;
use ploy_runtime::screen::tree::{self, Kind, Node};
use ploy_runtime::screen::{Element, Flags, Handle, Rect, Role, WindowId};
use ploy_runtime::text::Fault;

use super::Session;
use crate::atspi::{self, Reading, Silence};
use crate::x11::TopLevel;

/// More windows than this don't have their focus remembered at once.
const MAX_WINDOWS: usize = 256;

#[derive(Default)]
pub(super) struct Survey {
    /// The app's name on the bus, if it is there.
    pub peer: Option<Arc<str>>,
    /// With no roots if the app doesn't describe the top window.
    pub reading: Reading,
    pub popups: Vec<Rect>,
}

impl Survey {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.reading.roots.iter().flat_map(Node::descendants)
    }
}

impl Session {
    /// Reads a stack of one app's windows, the topmost first.
    pub(super) fn survey(&mut self, stack: &[TopLevel], stop: &Stop) -> Result<Survey, Silence> {
        let Some(top) = stack.first() else { return Ok(Survey::default()) };
        // Without these two the tree can still be read, and the next use of the display reports its loss.
        let popups = self.display.popups(top.pid).unwrap_or_default();
        let active = self.display.active().unwrap_or_default();
        let mut survey = Survey { popups, ..Survey::default() };

        // One process may be on the bus twice, as when it loads a second toolkit for its file dialog.
        for (name, _) in self.bus.apps(stop)?.into_iter().filter(|&(_, pid)| pid == top.pid) {
            self.changes.watch(&name);
            self.bus.meet(&name, stop)?;
            let Some(peer) = self.bus.peer(&name) else { continue };
            let (calls, focus) = (self.bus.calls(Some(peer), stop), self.changes.focus(&name));
            survey.reading = calls.run(async {
                let frames = atspi::frames(&calls, peer, stack, active, &survey.popups).await;
                let (handles, search) = (&mut self.handles, &mut self.search);
                atspi::read_windows(&calls, peer, &frames, &survey.popups, focus, handles, search).await
            })?;
            survey.peer = Some(name);
            if !survey.reading.roots.is_empty() {
                break;
            }
        }
        let in_front = active.filter(|&active| stack.iter().any(|window| window.id == active));
        self.settle_focus(&mut survey, in_front.unwrap_or(top.id), in_front.is_some());
        Ok(survey)
    }

    /// The window's elements as a look would list them.
    pub(super) fn elements(&mut self, stack: &[TopLevel], stop: &Stop) -> Result<Vec<Element>, Fault> {
        Ok(tree::describe(&self.survey(stack, stop)?.reading.roots, self.lang).elements)
    }

    /// Of several claims to the focus, the latest event says which is true. With none, in a window
    /// that is behind another, the focus is where it will return to.
    fn settle_focus(&mut self, survey: &mut Survey, window: WindowId, in_front: bool) {
        // In GTK 4 the window under a dialog keeps its claim.
        let is_elsewhere =
            |root: &&mut Node| self.handles.get(root.handle).is_some_and(|known| known.window != window);
        survey.reading.roots.iter_mut().filter(is_elsewhere).for_each(|root| give_focus(root, None));
        let announced = survey.peer.as_ref().and_then(|peer| self.handles.of(&self.changes.focus(peer)?));
        // A page claims the focus whatever has it.
        let can_hold = |node: &&Node| matches!(node.kind, Kind::Control(role) if role != Role::Page);
        let holders = || survey.nodes().filter(can_hold);
        let claims: Vec<Handle> =
            holders().filter(|node| node.flags.contains(Flags::FOCUSED)).map(|node| node.handle).collect();
        let focus = match claims[..] {
            [] if !in_front => {
                let remembered = [announced, self.last_focus.get(&window).copied()];
                remembered.into_iter().flatten().find(|&handle| {
                    self.handles.get(handle).is_some_and(|known| known.window == window)
                        && holders().any(|node| node.handle == handle)
                })
            }
            [only] => Some(only),
            _ => announced.filter(|handle| claims.contains(handle)),
        };
        let Some(focus) = focus else {
            self.last_focus.remove(&window);
            return;
        };
        if self.last_focus.len() > MAX_WINDOWS {
            self.last_focus.clear();
        }
        self.last_focus.insert(window, focus);
        survey.reading.roots.iter_mut().for_each(|root| give_focus(root, Some(focus)));
    }
}

fn give_focus(node: &mut Node, focus: Option<Handle>) {
    node.flags.set(Flags::FOCUSED, Some(node.handle) == focus);
    node.children.iter_mut().for_each(|child| give_focus(child, focus));
}
