//! Typing, setting values, keys and menus.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::{Aim, look_before, send};
use super::family::Apps;
use super::former_cells::to_read;
use super::rerun::{in_window, on_screen};
use crate::action::Gesture;
use crate::ids::Platform;
use crate::keys::{Modifiers, Shortcut};
use crate::screen::ellipsis::has_ellipsis;
use crate::screen::{Flags, Observation, list};
use crate::text::{Fault, Text};
use crate::tools::naming::renumber;
use crate::tools::signature::{ELEMENT, MAX_TYPED_CHARS, PARTS, TEXT_OR_NUMBER, VERBATIM};
use crate::tools::{About, Context, Found, Goal, Kind, Misfit, Next, Present, Recorded, Tool, from_json};
use crate::{fault, text};

/// Type text into a field, document or grid. In a grid, tabs and line breaks move between cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TypeText {
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub text: String,
    /// Default: the focused one
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
    /// Replace what it holds
    #[serde(default)]
    pub replace: bool,
}

impl Tool for TypeText {
    const ABOUT: About = About::new("type_text", &Apps, Kind::Write, ["Type", "Escrever"]);

    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        Some(from_json(arguments)?).filter(|it: &Self| it.replace || !it.text.is_empty()).ok_or_else(|| {
            fault!(
                "There is no text to type. To empty a field, add \"replace\": true.",
                "Não há texto para escrever. Para esvaziar um campo, junta \"replace\": true."
            )
        })
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let typing = |aim: &Aim| {
            let named = self.element.map(|number| aim.control(number)).transpose()?;
            let target = named.or_else(|| aim.now.focused().cloned());
            let text = aim.text_for(&self.text, target.as_ref(), self.replace);
            Ok(Gesture::Type { text, target, replace: self.replace })
        };
        let now = context.desktop.latest.as_deref();
        if let (Found::Cells(_), Some(now)) = (found, now) {
            return send(&Context { has_looked: true, ..*context }, Found::Screen(now), typing);
        }
        let next = send(context, found, typing)?;
        let gesture = if let Next::Do(action, _) = &next { action.gesture() } else { None };
        Ok(gesture.zip(now).and_then(|(gesture, now)| to_read(gesture, now)).map_or(next, Next::Cells))
    }

    fn goal<'a>(&'a self, context: &Context<'a>) -> Goal<'a> {
        let basis = context.desktop.basis.as_deref().filter(|_| self.element.is_none());
        Goal { element: basis.and_then(Observation::focused), ..Goal::writing(&self.text) }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        on_screen(
            then,
            now,
            |now, targets| json!({ "element": targets.first().filter(|&&it| self.element.is_some() || !is_focused(now, it)) }),
        )
    }
}

fn is_focused(screen: &Observation, number: u32) -> bool {
    screen.numbered(number).is_some_and(|element| element.is(Flags::FOCUSED))
}

/// Choose a select's option, or set a slider's or stepper's number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SetValue {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[schemars(extend("format" = TEXT_OR_NUMBER))]
    pub value: String,
}

impl Tool for SetValue {
    const ABOUT: About = About::new("set_value", &Apps, Kind::Write, ["Set a value", "Definir um valor"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        send(context, found, |aim| {
            let target = aim.control(self.element)?;
            Ok(Gesture::SetValue { value: aim.text_for(&self.value, Some(&target), true), target })
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::writing(&self.value)
    }
}

/// Press one key or combination.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PressKeys {
    /// Such as ctrl+s, return or escape
    #[schemars(with = "String", extend("format" = PARTS))]
    pub keys: Shortcut,
}

impl Tool for PressKeys {
    const ABOUT: About = About::new("press_keys", &Apps, Kind::Press, ["Press keys", "Premir teclas"]);

    fn parse(mut arguments: Value, platform: Platform) -> Result<Self, Fault> {
        let parts: Vec<String> = from_json(arguments["keys"].take())?;
        Ok(Self { keys: Shortcut::parse(&parts.join("+"), platform)? })
    }

    fn arguments(&self) -> Value {
        json!({ "keys": self.keys.to_string() })
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        match found {
            Found::Nothing => Ok(Next::Look(look_before(context, true))),
            _ => send(context, found, |_| Ok(Gesture::Keys(self.keys))),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        let keys = self.keys.to_string();
        Goal { title: Some(Self::ABOUT.title_on(Text::verbatim(&keys))), ..Goal::writing(&keys) }
    }

    /// A shortcut is for the window, but a plain key does whatever the focus makes of it.
    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        let focus = then.screen.focused().filter(|_| Modifiers::SHIFT.contains(self.keys.modifiers));
        in_window(then, now, |now| {
            let has_focus =
                |it| renumber(it, &then.screen.elements, &now.elements).is_ok_and(|it| is_focused(now, it));
            match focus.filter(|it| !has_focus(*it)).map(list::name) {
                Some(name) => Err(text!("The focus is not on the {name}.", "O foco não está em {name}.")),
                None => Ok(Value::Null),
            }
        })
    }
}

/// Choose a command from the app's menus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChooseMenu {
    /// Titles in the app's language, such as ["File", "Save"]
    pub path: Vec<String>,
}

impl Tool for ChooseMenu {
    const ABOUT: About = About::new("choose_menu", &Apps, Kind::Press, ["Choose a menu", "Escolher um menu"]);

    /// Splits a path that was written as one title, such as `File > Save`.
    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        let written: Self = from_json(arguments)?;
        let [whole] = written.path.as_slice() else { return Ok(written) };
        let plain = whole.replace("->", ">");
        let path: Vec<_> =
            plain.split(['>', '›', '→', '▸', '»']).map(|title| title.trim().to_owned()).collect();
        Ok(if path.iter().any(String::is_empty) { written } else { Self { path } })
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let is_announced = self.path.last().is_some_and(|title| has_ellipsis(title));
        match found {
            Found::Nothing => Ok(Next::Look(look_before(context, !is_announced))),
            _ => send(context, found, |_| Ok(Gesture::Menu(self.path.clone()))),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal { words: self.path.last().cloned(), ..Goal::named(&Self::ABOUT, &self.path.join(" › ")) }
    }
}
