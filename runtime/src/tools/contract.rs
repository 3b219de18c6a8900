//! What the task machine asks of every tool. All of it is pure: a tool says what should happen next, and only
//! the machine waits, judges, records and acts.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::context::{CallProgress, Context};
use super::families::Families;
use super::inverse::{Inverse, no_inverse};
use super::json::RawCall;
use super::report::Report;
use crate::action::{Action, Outcome, Performed};
use crate::apps::{Alternative, App, Catalogue, Resolution};
use crate::files::{Changed, FileAnswer, FileQuery};
use crate::gate::{Concern, Permission};
use crate::ids::{CallId, Platform};
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::screen::search::{TextAnswer, TextQuery};
use crate::screen::sheet::{CellQuery, Cells};
use crate::screen::{Element, Excerpt, Handle, Look, Observation};
use crate::text::{Fault, Lang, Text};
use crate::web::{Clearance, Page, Visit};
use crate::words::{clip, quoted};
use crate::{fault, text};

/// A tool is the type of its arguments. That type's doc comments are the model's description of it, and its
/// fields are stored in the journal. A field named `element` is a number in its family's list.
pub trait Tool: Serialize + DeserializeOwned + JsonSchema {
    const ABOUT: About;

    /// From arguments that fit the schema.
    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        from_json(arguments)
    }

    /// The arguments that parse to it.
    fn arguments(&self) -> Value {
        json!(self)
    }

    /// Finds the target and the concerns of acting on it. It is called with [`Found::Nothing`], and then with
    /// each thing that it asks for. After a card or a resume it starts over.
    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault>;

    /// Finds out what the started action did. It is first called with the executor's word, or with
    /// [`Found::Nothing`] if the action has no effect.
    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        Self::ABOUT.family.check(context, action, found)
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::default()
    }

    /// The arguments to change so that a recorded call does the same now.
    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        Self::ABOUT.family.refit(then, now)
    }

    /// What would put back the things that it changed.
    fn inverse(&self, done: &Done) -> Inverse {
        Self::ABOUT.family.inverse(done)
    }

    /// Whether its view shows something else than the one before it, which so still matters.
    fn turns_elsewhere(&self) -> bool {
        false
    }
}

pub fn from_json<T: DeserializeOwned>(value: Value) -> Result<T, Fault> {
    serde_json::from_value(value)
        .map_err(|error| fault!("The arguments don't fit: {error}.", "Os argumentos não servem: {error}."))
}

/// What a family's tools share. Each method that takes an action gets only the family's own.
pub trait Family: Sync {
    fn id(&self) -> Families;

    /// Only a family whose actions have no effect may need none.
    fn permission(&self) -> Option<Permission>;

    /// What a model that has its tools is told before each task.
    fn instructions(&self) -> Option<&'static str> {
        None
    }

    /// What is judged in a call's place when the permission is denied, as not even a look for its target is allowed.
    fn first_look(&self, _: &Context) -> Option<Action> {
        None
    }

    /// What to look at after an interruption, when the last call was this family's.
    fn look_again(&self, context: &Context) -> Option<Next> {
        context.look_again().map(Next::Look)
    }

    /// The list that the numbers in the model's calls came from.
    fn listed<'a>(&self, _: &Context<'a>) -> &'a [Element] {
        &[]
    }

    /// The action in a few words.
    fn describe(&self, action: &Action) -> Text;

    /// What a card shows of an action. `screen` is the window that it goes to, if the action is sensitive.
    fn details(&self, _: &Action, _screen: Option<&Observation>) -> Details {
        Details::default()
    }

    /// Whether an action that was resolved again after its card still acts on what the person saw.
    fn same_target(&self, asked: OnScreen, now: OnScreen, _is_sensitive: bool) -> bool {
        self.details(asked.0, None).target == self.details(now.0, None).target
    }

    /// Whether the person has allowed an action by the request itself, as by attaching the file that it reads.
    fn is_consented(&self, _: &Context, _: &Action) -> bool {
        false
    }

    /// Ends a call whose target has changed, with what is there now.
    fn decline(&self, _: &Context, why: Text) -> Report {
        Report::failed(why)
    }

    fn check(&self, _: &Context, _: &Action, _: Found) -> Next {
        Report::broken().into()
    }

    /// In doubt an action may have changed something, since "nothing was changed" must never be false.
    fn effect(&self, _: &CallProgress, _: Outcome, _: &[Change], _: Option<&ReadBack>) -> Effect;

    fn refit(&self, _: &Recorded, _: &Present) -> Result<Value, Misfit> {
        Ok(Value::Null)
    }

    fn inverse(&self, done: &Done) -> Inverse {
        if done.effect == Effect::None { Ok(Vec::new()) } else { Err(no_inverse()) }
    }
}

pub type OnScreen<'a> = (&'a Action, Option<&'a Observation>);

pub struct About {
    pub name: &'static str,
    pub family: &'static dyn Family,
    pub kind: Kind,
    /// In English and Portuguese, for a call that ended before it had a target.
    title: [&'static str; 2],
    /// It is offered only to a model that sees the screenshot.
    pub needs_vision: bool,
}

impl About {
    pub const fn new(
        name: &'static str,
        family: &'static dyn Family,
        kind: Kind,
        title: [&'static str; 2],
    ) -> Self {
        Self { name, family, kind, title, needs_vision: false }
    }

    pub const fn with_vision(self) -> Self {
        Self { needs_vision: true, ..self }
    }

    pub fn title(&self) -> Text {
        Text { en: self.title[0].into(), pt: self.title[1].into() }
    }

    pub fn title_on(&self, object: Text) -> Text {
        text!("{verb} ({it})", "{verb} ({it})", verb = self.title(), it = object)
    }
}

/// A call that didn't go through is made up for only by a later one of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open,
    Look,
    Press,
    Write,
    Browse,
    Ask,
}

/// What a tool wants next.
pub enum Next {
    FindApp(String),
    /// The person's choice of an app, after which the call starts over.
    ChooseApp {
        name: String,
        missing: bool,
        alternatives: Vec<Alternative>,
    },
    Look(Look),
    /// A look, once what is expected has happened.
    Settle(Look),
    Read(Handle, u32),
    Document(Handle, TextQuery),
    Cells(Box<CellQuery>),
    LookAtPage(String, Clearance),
    Files(Box<FileQuery>),
    Ask(String, Vec<String>),
    /// To put this action through the gate, and start it if that allows.
    Do(Box<Action>, Option<Concern>),
    End(Box<Report>),
    /// To end the whole task as stopped.
    Stop,
}

impl From<Action> for Next {
    fn from(action: Action) -> Self {
        Self::Do(Box::new(action), None)
    }
}

impl From<Report> for Next {
    fn from(report: Report) -> Self {
        Self::End(Box::new(report))
    }
}

/// What came of the last [`Next`].
#[derive(Clone, Copy)]
pub enum Found<'a> {
    Nothing,
    App(&'a str, &'a Resolution),
    Screen(&'a Observation),
    Text(&'a Excerpt),
    Document(&'a TextAnswer),
    Cells(&'a Cells),
    Page(&'a Page),
    Performed(&'a Performed),
    Visited(&'a Visit),
    Files(&'a FileAnswer),
    Changed(&'a Changed),
    /// A further action of the started one was refused.
    Refused,
    /// What was asked for couldn't be had. While a call is being resolved, that ends it.
    Failed(&'a Text),
}

#[derive(Default)]
pub struct Details {
    /// What it acts on, for programs: the same in both languages, with elements as a list has them.
    pub target: String,
    pub app: Option<App>,
    /// The whole text that would be typed or sent.
    pub text: Option<String>,
    pub recipients: Vec<String>,
}

/// What a call is for, in terms that stay the same when it is tried again.
#[derive(Default)]
pub struct Goal<'a> {
    /// Where it isn't the tool's usual one.
    pub kind: Option<Kind>,
    pub element: Option<&'a Element>,
    /// Its text, name or keys. A press goes by its element's label.
    pub words: Option<String>,
    /// What it is called until it has an action.
    pub title: Option<Text>,
    /// The address that it asks for.
    pub address: Option<&'a str>,
}

impl Goal<'_> {
    pub fn writing(words: &str) -> Self {
        Self { words: Some(words.to_owned()), ..Self::default() }
    }

    /// For a call whose title names these words too.
    pub fn named(about: &About, words: &str) -> Self {
        Self { title: Some(about.title_on(quoted(&clip(words, 120)))), ..Self::writing(words) }
    }
}

/// The most that an action did, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    #[default]
    None,
    /// Something was pressed or typed, and nothing showed.
    Invisible,
    Possible,
}

/// A finished task's action, with the window that it acted on or saw, and the page.
pub struct Recorded<'a> {
    pub action: &'a Action,
    pub screen: &'a Observation,
    pub page: &'a Page,
}

/// A call that has started an action with an effect, as it ends.
pub struct Done<'a> {
    pub call: CallId,
    pub action: &'a Action,
    pub progress: &'a CallProgress,
    pub effect: Effect,
    pub changes: &'a [Change],
    pub read_back: Option<&'a ReadBack>,
    /// The window afterwards, unless the call ended with no look.
    pub after: Option<&'a Observation>,
}

/// What a rerun has in view.
pub struct Present<'a> {
    pub screen: Option<&'a Observation>,
    pub page: Option<&'a Page>,
    pub catalogue: &'a Catalogue,
    pub lang: Lang,
}

pub struct Misfit {
    pub why: Text,
    /// The looks to try, one after another, before giving up.
    pub remedies: Vec<RawCall>,
}

impl Misfit {
    pub fn new(why: Text, remedies: Vec<RawCall>) -> Self {
        Self { why: text!("The screen no longer fits.", "O ecrã já não corresponde.").then(why), remedies }
    }
}
