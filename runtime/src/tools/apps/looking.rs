//! Opening an app, and looking at it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::judge;
use super::effects::main_change;
use super::family::Apps;
use super::rerun::{app_of, same_app};
use crate::action::{Action, DesktopAction};
use crate::apps::Resolution;
use crate::ids::Platform;
use crate::screen::diff::diff;
use crate::screen::list::{Selection, hindrance, render};
use crate::screen::settle::shows;
use crate::screen::{Look, Subject, Visibility, WhichWindow};
use crate::text;
use crate::text::Fault;
use crate::tools::{
    About, Context, Family, Found, Goal, Kind, Misfit, Next, Present, Recorded, Report, Tool, View, from_json,
};
use crate::words::{clip, quote, quoted};

/// Open an app, or bring it to the front, and list its elements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OpenApp {
    /// As the person named it, in any language
    pub name: String,
}

impl Tool for OpenApp {
    const ABOUT: About = About::new("open_app", &Apps, Kind::Open, ["Open an app", "Abrir uma aplicação"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Found::App(name, resolution) = found else {
            return Ok(Next::FindApp(
                context.progress.chosen_app.as_ref().map_or(&self.name, |it| &it.id).clone(),
            ));
        };
        Ok(match resolution {
            Resolution::Found(app) => judge(context, DesktopAction::Open(app.clone()), None),
            Resolution::Missing(alternatives) | Resolution::Several(alternatives)
                if !alternatives.is_empty() =>
            {
                let missing = matches!(resolution, Resolution::Missing(_));
                Next::ChooseApp { name: name.to_owned(), missing, alternatives: alternatives.clone() }
            }
            _ => {
                let name = quote(&clip(name, 100));
                let why = text!(
                    "The app {name} was not found, and nothing like it is installed.",
                    "A aplicação {name} não foi encontrada, e não há nenhuma parecida instalada."
                );
                Report::failed(why).advising("Do not use another app instead: tell the person.").into()
            }
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.name)
    }

    /// A name that means the very app that was opened, which the person may have chosen for another name.
    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        let Action::Desktop(DesktopAction::Open(app)) = then.action else { return Ok(Value::Null) };
        let means_it = |name: &&String| matches!(now.catalogue.resolve(name, now.lang, None), Resolution::Found(it) if it.id == app.id);
        let name = [&self.name, &app.id, &app.name].into_iter().find(means_it).ok_or_else(|| {
            let name = quote(&app.name);
            let why =
                text!("The app {name} is no longer installed.", "A aplicação {name} já não está instalada.");
            Misfit { why, remedies: Vec::new() }
        })?;
        Ok(json!({ "name": name }))
    }

    fn turns_elsewhere(&self) -> bool {
        true
    }
}

/// List a window's numbered elements. Every action already returns a fresh list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Observe {
    /// A running app, which becomes the task's app
    pub app: Option<String>,
    /// A window's title
    pub window: Option<String>,
    /// List from this element number
    pub from: Option<u32>,
    /// List only elements with this text
    pub find: Option<String>,
}

impl Tool for Observe {
    const ABOUT: About = About::new("observe", &Apps, Kind::Look, ["Look at the screen", "Ver o ecrã"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let mut look = Look { find: self.find.clone(), ..context.look(true) };
        if let Found::App(name, resolution) = found {
            let installed = if let Resolution::Found(app) = resolution { Some(app.clone()) } else { None };
            (look.subject, look.window) =
                (Subject::Named { name: name.to_owned(), installed }, WhichWindow::Topmost);
        } else if let Some(name) = &self.app {
            return Ok(Next::FindApp(name.clone()));
        }
        look.window = self.window.clone().map_or(look.window, WhichWindow::Titled);
        Ok(Action::Look(look).into())
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let (Action::Look(look), Found::Screen(now)) = (action, found) else {
            return Apps.check(context, action, found);
        };
        if let (Subject::Named { name, .. }, Visibility::NotRunning) = (&look.subject, now.visibility) {
            let name = quote(&clip(name, 100));
            let why = text!("The app {name} is not running.", "A aplicação {name} não está aberta.");
            return Report::failed(why).advising("Use open_app to start it.").into();
        }
        let count = now.elements.len();
        let summary =
            hindrance(now.visibility).unwrap_or_else(|| text!("{count} elements", "{count} elementos"));
        let text = render(now, Selection { from: self.from, find: self.find.as_deref() });
        Report::done(summary).showing(View::List { text, pinned: look.window != WhichWindow::Topmost }).into()
    }

    /// What was in front then may not be now.
    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        let is_lost = self.app.is_none() && same_app(then, now).is_none();
        Ok(if is_lost { json!({ "app": app_of(then) }) } else { Value::Null })
    }

    fn turns_elsewhere(&self) -> bool {
        *self != Self::default()
    }
}

/// Wait for the app, then list its elements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Wait {
    #[schemars(rename = "seconds", with = "f64", range(min = 0, max = 60))]
    pub millis: u32,
    /// Stop waiting once this text shows
    pub for_text: Option<String>,
}

impl Tool for Wait {
    const ABOUT: About = About::new("wait", &Apps, Kind::Look, ["Look at the screen", "Ver o ecrã"]);

    fn parse(mut arguments: Value, _: Platform) -> Result<Self, Fault> {
        arguments["millis"] = arguments["seconds"].as_f64().map(|it| (it * 1000.0).round() as u32).into();
        from_json(arguments)
    }

    fn arguments(&self) -> Value {
        let seconds = match self.millis % 1000 {
            0 => json!(self.millis / 1000),
            _ => json!(f64::from(self.millis) / 1000.0),
        };
        json!({ "seconds": seconds, "for_text": self.for_text })
    }

    fn resolve(&self, _: &Context, _: Found) -> Result<Next, Fault> {
        Ok(Action::Wait { millis: self.millis, for_text: self.for_text.clone() }.into())
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Found::Screen(now) = found else { return Apps.check(context, action, found) };
        let changes = context.desktop.shown.as_ref().map(|before| diff(before, now)).unwrap_or_default();
        let report = match self.for_text.as_deref().filter(|words| !shows(now, words)).map(quote) {
            Some(words) => {
                Report::failed(text!("The text {words} did not appear.", "O texto {words} não apareceu."))
            }
            None => Report::done(main_change(&changes)),
        };
        Report { changes, ..report }.showing(View::list(now, context.desktop.pinned)).into()
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        let title = |words: &str| text!("Wait for {it}", "Esperar por {it}", it = quoted(&clip(words, 120)));
        Goal { title: self.for_text.as_deref().map(title), ..Goal::default() }
    }

    fn refit(&self, _: &Recorded, _: &Present) -> Result<Value, Misfit> {
        Ok(Value::Null)
    }
}
