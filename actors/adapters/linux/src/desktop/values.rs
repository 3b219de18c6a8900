//! Setting a select's option or a slider's number.

use futures_util::future::join_all;
use ploy_desktop::number_for;
use ploy_ports::faults;
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::screen::menu::{Title, find_option};
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::Session;
use super::act::Scene;
use super::menus::titles;
use crate::atspi::{AtspiRole, Calls, Effect, Object, Toolkit};

const MAX_OPTIONS: i32 = 2_000;

impl Session {
    pub(super) fn set_value(
        &mut self,
        target: &Element,
        value: &str,
        scene: &Scene,
    ) -> Result<Performed, Fault> {
        self.display.activate(self.window_of(target.handle, scene)?, scene.stop)?;
        match target.role {
            Role::Slider => self.set_number(target, value, scene),
            Role::Select => self.set_option(target, value, scene),
            _ => Err(faults::no_value_to_set()),
        }
    }

    fn set_number(&mut self, target: &Element, value: &str, scene: &Scene) -> Result<Performed, Fault> {
        let object = self.object(target.handle, scene.stop)?;
        let role = self.handles.get(target.handle).and_then(|known| known.role);
        let range = async |calls: &Calls<'_>| {
            tokio::join!(calls.number(&object, "MinimumValue"), calls.number(&object, "MaximumValue"))
        };
        let (least, most) = self.bus.ask(&object, scene.stop, range)?;
        let number = number_for(target, value, least.zip(most))?;
        // Chromium ignores a number for a stepper that is still empty.
        if target.is(Flags::IN_PAGE) && role == Some(AtspiRole::SPIN_BUTTON) {
            return self.type_text(&number.to_string(), Some(target), true, scene);
        }
        self.cause(&object, Effect::SetNumber(number), scene)
    }

    fn set_option(&mut self, target: &Element, value: &str, scene: &Scene) -> Result<Performed, Fault> {
        let select = self.object(target.handle, scene.stop)?;
        let toolkit = self.bus.peer(&select.owner).map(|peer| peer.toolkit);
        if matches!(toolkit, Some(Toolkit::Atk | Toolkit::Chromium)) {
            let (objects, options): (Vec<Object>, Vec<Title>) = self
                .bus
                .ask(&select, scene.stop, async |calls| closed_options(calls, &select).await)?
                .into_iter()
                .unzip();
            if !options.is_empty() {
                let index = find_option(&options, value)?;
                return match toolkit {
                    Some(Toolkit::Atk) => self.cause(&select, Effect::SelectChild(index as i32), scene),
                    _ => self.cause(&objects[index], Effect::Press, scene),
                };
            }
        }
        let chosen = self.pick_from_open_list(target, value, scene);
        if chosen.is_err() {
            self.close_menus(scene);
        }
        chosen
    }

    fn pick_from_open_list(
        &mut self,
        target: &Element,
        value: &str,
        scene: &Scene,
    ) -> Result<Performed, Fault> {
        let mut shown = self.shown(scene)?;
        let (window, point) = self.point_on(target, scene)?;
        let opened = self.display.click(window, point, MouseButton::Left, 1, scene.stop);
        if opened != Performed::Sent {
            return Ok(opened);
        }
        let options = self.await_choices(&mut shown, scene)?;
        self.click(&options[find_option(&titles(&options), value)?], scene)
    }
}

/// The options of a select that describes its list while that is closed.
async fn closed_options(calls: &Calls<'_>, select: &Object) -> Vec<(Object, Title)> {
    for list in calls.children(select).await {
        if calls.role(&list).await == Some(AtspiRole::MENU) && calls.child_count(&list).await <= MAX_OPTIONS {
            let option = async |object: Object| {
                let (text, states) = tokio::join!(calls.name(&object), calls.states(&object));
                (object, Title { text, enabled: states.is_some_and(|states| states.is_enabled()) })
            };
            return join_all(calls.children(&list).await.into_iter().map(option)).await;
        }
    }
    Vec::new()
}
