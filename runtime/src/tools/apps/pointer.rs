//! Clicking, hovering, scrolling and dragging.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::{look_before, send};
use super::family::Apps;
use super::rerun::{in_window, on_screen};
use crate::action::{Action, Direction, Gesture, MouseButton, Outcome};
use crate::ids::Platform;
use crate::keys::Modifiers;
use crate::screen::target::{listed, under};
use crate::screen::{Flags, Look, Observation, Point, Window};
use crate::text::Fault;
use crate::tools::naming::identity;
use crate::tools::signature::{ELEMENT, ROUNDED};
use crate::tools::{
    About, Context, Family, Found, Goal, Kind, Misfit, Next, Present, Recorded, Report, Tool, from_json,
};
use crate::{fault, text};

/// Click an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Click {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[serde(default)]
    pub button: MouseButton,
    /// 2 for a double click
    #[serde(default = "once")]
    #[schemars(range(min = 1, max = 3))]
    pub count: u8,
    /// Keys to hold, such as ["ctrl"] or ["shift"]
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub modifiers: Modifiers,
}

impl Click {
    /// A plain click.
    pub fn on(element: u32) -> Self {
        Self { element, button: MouseButton::Left, count: 1, modifiers: Modifiers::empty() }
    }
}

fn once() -> u8 {
    1
}

impl Tool for Click {
    const ABOUT: About = About::new("click", &Apps, Kind::Press, ["Click", "Clicar"]);

    fn parse(mut arguments: Value, platform: Platform) -> Result<Self, Fault> {
        let names: Option<Vec<String>> = from_json(arguments["modifiers"].take())?;
        let held = names.iter().flatten().map(|name| Modifiers::parse(name, platform));
        arguments["modifiers"] = json!(held.collect::<Result<Modifiers, _>>()?);
        from_json(arguments)
    }

    fn arguments(&self) -> Value {
        let mut arguments = json!(self);
        arguments["modifiers"] = json!(Some(self.modifiers.names()).filter(|names| !names.is_empty()));
        arguments
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Self { element, button, count, modifiers } = *self;
        // What the model saw disabled may be about to be enabled.
        let was = |flag| listed(element, Apps.listed(context)).is_ok_and(|it| it.is(flag));
        match found {
            Found::Nothing if was(Flags::DISABLED) => Ok(Next::Settle(look_before(context, false))),
            Found::Nothing if was(Flags::IN_TOOLBAR) => Ok(Next::Look(look_before(context, true))),
            _ => send(context, found, |aim| {
                Ok(Gesture::Click { target: aim.control(element)?, button, count, modifiers })
            }),
        }
    }
}

/// Rest the pointer on an element, for its tooltip or the menu that this opens.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hover {
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
}

impl Tool for Hover {
    const ABOUT: About = About::new("hover", &Apps, Kind::Look, ["Point", "Apontar"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        // A disabled control's tooltip may say why it is.
        send(context, found, |aim| Ok(Gesture::Hover(aim.in_reach(aim.element(self.element)?)?)))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        match Apps.check(context, action, found) {
            Next::Settle(look) => {
                Next::Settle(Look { hovered: action.targets().first().map(|it| it.handle), ..look })
            }
            Next::End(report) if report.outcome == Outcome::Done && report.changes.is_empty() => {
                let summary = text!("No tooltip or menu showed", "Não apareceu nenhuma dica nem menu");
                Report::done(summary).showing(report.view).into()
            }
            next => next,
        }
    }
}

/// Scroll the window, or the part of it that holds an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scroll {
    pub direction: Direction,
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
}

impl Tool for Scroll {
    const ABOUT: About = About::new("scroll", &Apps, Kind::Look, ["Scroll", "Deslocar"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        send(context, found, |aim| {
            let target = self.element.map(|number| aim.element(number)).transpose()?;
            Ok(Gesture::Scroll { direction: self.direction, target })
        })
    }

    fn turns_elsewhere(&self) -> bool {
        true
    }
}

/// Drag one element onto another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Drag {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[schemars(extend("format" = ELEMENT))]
    pub onto: u32,
}

impl Tool for Drag {
    const ABOUT: About = About::new("drag", &Apps, Kind::Press, ["Drag", "Arrastar"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        send(context, found, |aim| {
            Ok(Gesture::Drag { target: aim.control(self.element)?, onto: aim.control(self.onto)? })
        })
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        on_screen(then, now, |_, targets| json!({ "element": targets.first(), "onto": targets.last() }))
    }
}

/// Click a point, in the last screenshot's pixels. A last resort, for what has no number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClickAt {
    #[schemars(range(max = 100_000), extend("format" = ROUNDED))]
    pub x: i32,
    #[schemars(range(max = 100_000), extend("format" = ROUNDED))]
    pub y: i32,
}

impl Tool for ClickAt {
    const ABOUT: About = About::new("click_at", &Apps, Kind::Press, ["Click", "Clicar"]).with_vision();

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        send(context, found, |aim| {
            let point = self.point(context.desktop.basis.as_deref(), aim.now)?;
            Ok(Gesture::ClickAt { point, under: under(point, aim.now).cloned() })
        })
    }

    fn goal<'a>(&'a self, context: &Context<'a>) -> Goal<'a> {
        let element = context.progress.attempted().and_then(|action| action.targets().first().copied());
        Goal { element, ..Goal::default() }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        let is_same_point = |now: &Observation| {
            let Gesture::ClickAt { point, under: was_under } = then.action.gesture()? else { return None };
            let (old, new) = (then.screen.window.as_ref()?.bounds, now.window.as_ref()?.bounds);
            let point = Point { x: point.x - old.x + new.x, y: point.y - old.y + new.y };
            let is_same_size = (old.width, old.height) == (new.width, new.height);
            Some(is_same_size && under(point, now).map(identity) == was_under.as_ref().map(identity))
        };
        in_window(then, now, |now| match is_same_point(now) {
            Some(true) => Ok(Value::Null),
            _ => Err(text!(
                "The window has another size, or something else is at that point.",
                "A janela tem outro tamanho, ou há outra coisa nesse ponto."
            )),
        })
    }
}

impl ClickAt {
    /// The place on the screen of this pixel of the last picture, following the window if it has moved.
    fn point(&self, then: Option<&Observation>, now: &Observation) -> Result<Point, Fault> {
        let pictured = then.and_then(|then| then.picture.zip(then.window.as_ref()));
        let Some((frame, old)) = pictured else {
            return Err(fault!(
                "There is no screenshot to point at. Use an element's number, a menu or a shortcut.",
                "Não há nenhuma imagem onde apontar."
            ));
        };
        let size = |window: &Window| (window.id, window.bounds.width, window.bounds.height);
        let Some(new) = now.window.as_ref().filter(|new| size(new) == size(old)) else {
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
        let (across, down) = along(self.x, width, frame.area.width)
            .zip(along(self.y, height, frame.area.height))
            .ok_or_else(|| {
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
