//! Asking the person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::{CallProgress, Context};
use super::contract::{About, Effect, Family, Found, Kind, Next, Tool};
use super::families::Families;
use super::report::{Report, View};
use crate::action::{Action, Outcome};
use crate::gate::Permission;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::text;
use crate::text::{Fault, Text};
use crate::words::quote;

pub struct Person;

impl Family for Person {
    fn id(&self) -> Families {
        Families::PERSON
    }

    fn permission(&self) -> Option<Permission> {
        None
    }

    fn describe(&self, _: &Action) -> Text {
        AskPerson::ABOUT.title()
    }

    fn effect(&self, _: &CallProgress, _: Outcome, _: &[Change], _: Option<&ReadBack>) -> Effect {
        Effect::None
    }
}

/// Ask the person a question, or hand them a step such as a login, and wait for the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AskPerson {
    /// In the person's language
    #[schemars(length(max = 2_000))]
    pub question: String,
    /// Answers to choose from
    #[serde(default)]
    pub options: Vec<String>,
}

impl Tool for AskPerson {
    const ABOUT: About =
        About::new("ask_person", &Person, Kind::Ask, ["Ask a question", "Fazer uma pergunta"]);

    fn resolve(&self, _: &Context, _: Found) -> Result<Next, Fault> {
        Ok(Action::Ask.into())
    }

    fn check(&self, context: &Context, _: &Action, found: Found) -> Next {
        let Some(answer) = context.progress.answer.as_deref().map(quote) else {
            return Next::Ask(self.question.clone(), self.options.clone());
        };
        let report = Report::done(text!("You answered: {answer}", "Respondeste: {answer}"))
            .retold_as(format!("The person answered: {answer}"));
        // The person may have used the app meanwhile.
        match (found, context.look_again()) {
            (Found::Nothing, Some(look)) => Next::Look(look),
            (Found::Screen(now), _) => report.showing(View::list(now, false)).into(),
            _ => report.into(),
        }
    }
}
