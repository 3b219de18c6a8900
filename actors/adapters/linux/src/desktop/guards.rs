//! Which toolkits and fields take a Space or a Return that can press no button.

use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::Session;
use super::act::Scene;
use crate::x11::Guard;

pub(super) struct Guards {
    pub space: Guard,
    pub line_break: Guard,
}

impl Session {
    /// The guards for the keys that go to a field. Anywhere else, keys are meant to press.
    pub(super) fn guards(&self, field: Option<&Element>, scene: &Scene) -> Result<Guards, Fault> {
        let mut guards = Guards { space: Guard::None, line_break: Guard::None };
        let takes_text = |it: &&Element| {
            matches!(it.role, Role::Field | Role::Textarea | Role::Terminal) || it.is(Flags::IN_GRID)
        };
        let Some(field) = field.filter(takes_text) else { return Ok(guards) };
        let Some(known) = self.handles.get(field.handle) else { return Ok(guards) };
        let object = &known.object;
        match self.bus.peer(&object.owner).map(|peer| peer.toolkit_name.as_str()) {
            Some("gtk") if !field.is(Flags::IN_PAGE) => {
                // An editor that draws its own text, as a word processor does, may drop a shielded Return.
                let is_text_view = field.role == Role::Textarea
                    && self.bus.ask(object, scene.stop, async |calls| {
                        calls.text_attribute(object, "pixels-inside-wrap").await.is_some()
                    })?;
                guards.space = Guard::Shield;
                if is_text_view || field.role == Role::Terminal || field.is(Flags::IN_GRID) {
                    guards.line_break = Guard::Shield;
                }
            }
            Some("chromium" | "gecko" | "qt") => guards.space = Guard::NoRelease,
            _ => {}
        }
        Ok(guards)
    }
}
