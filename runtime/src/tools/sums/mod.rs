//! Working things out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::{CallProgress, Context};
use super::contract::{About, Effect, Family, Found, Kind, Next, Tool};
use super::families::Families;
use super::report::Report;
use crate::action::{Action, Outcome};
use crate::calculate::{MAX_EXPRESSION_CHARS, evaluate};
use crate::gate::Permission;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::text::{Fault, Text};
use crate::words::{clip, one_line};

pub struct Sums;

impl Family for Sums {
    /// Every task has it.
    fn id(&self) -> Families {
        Families::empty()
    }

    fn permission(&self) -> Option<Permission> {
        None
    }

    fn describe(&self, action: &Action) -> Text {
        let Action::Calculate(expression) = action else { return Calculate::ABOUT.title() };
        Calculate::ABOUT.title_on(Text::verbatim(clip(&one_line(expression), 120)))
    }

    fn effect(&self, _: &CallProgress, _: Outcome, _: &[Change], _: Option<&ReadBack>) -> Effect {
        Effect::None
    }
}

/// Work out arithmetic, percentages and dates exactly. Use it for every sum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Calculate {
    /// Such as 23% * 1480.5, average(3, 4), today + 3 weeks or 2027-05-01 - today
    #[schemars(length(max = MAX_EXPRESSION_CHARS))]
    pub expression: String,
}

impl Tool for Calculate {
    const ABOUT: About = About::new("calculate", &Sums, Kind::Look, ["Calculate", "Calcular"]);

    fn resolve(&self, _: &Context, _: Found) -> Result<Next, Fault> {
        Ok(Action::Calculate(self.expression.clone()).into())
    }

    fn check(&self, context: &Context, _: &Action, _: Found) -> Next {
        match evaluate(&self.expression, context.today) {
            Ok(value) => Report::done(Text::verbatim(format!("= {value}"))),
            Err(Fault(why)) => Report::failed(why),
        }
        .into()
    }
}
