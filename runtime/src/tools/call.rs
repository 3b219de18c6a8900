//! The list of tools, and a call to any of them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::apps::*;
use super::context::Context;
use super::contract::{About, Done, Family, Found, Goal, Misfit, Next, Present, Recorded, Tool};
use super::families::Families;
use super::files::*;
use super::inverse::Inverse;
use super::json::RawCall;
use super::person::*;
use super::signature::{Signature, Spec};
use super::sums::*;
use super::web::*;
use crate::action::Action;
use crate::files::FileOperation;
use crate::ids::Platform;
use crate::screen::target::listed;
use crate::text::{Fault, Text};
use crate::words::{clip, quote};
use crate::{fault, text};

/// Makes [`Call`], `TOOLS` and `with_tool!`. A tool in brackets has no arguments, and is stored as its name alone.
macro_rules! tools {
    ($($tool:ident $([$bare:ident])*),*) => {
        /// A well-formed call. Elements are numbers from the latest list.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Call { $($tool($tool), $($bare,)*)* }

        static TOOLS: LazyLock<Vec<Entry>> =
            LazyLock::new(|| vec![$(Entry::of(Call::$tool), $(Entry::of(|_: $bare| Call::$bare),)*)*]);

        macro_rules! with_tool {
            ($call:expr, $it:ident => $body:expr) => {
                match $call { $(Call::$tool($it) => $body, $(Call::$bare => { let $it = &$bare {}; $body })*)* }
            };
        }
    };
}

// In the order in which a model is told of them.
tools! {
    OpenApp, Observe, ReadText, Click, TypeText, SetValue, PressKeys, ChooseMenu, Scroll, Drag, Wait, ClickAt,
    Hover, FindCommand,
    SelectText, ReplaceText,
    ReadCells, WriteCells, SelectCells,
    WebSearch, OpenPage, ReadPage, PageClick, PageType, PageSelect, PageHover, PageUpload, PageDownload, PageScroll [PageBack],
    ListFiles, SearchFiles, ReadFile, QueryTable, WriteFile, EditFile, MoveFiles, CopyFiles, TrashFiles, MakeFolder,
    RunCommand, RestoreFiles,
    Calculate, AskPerson
}

pub const FAMILIES: [&dyn Family; 6] = [&Web, &Apps, &FILES, &COMMANDS, &Sums, &Person];

/// The family that describes an action and whose permission it needs.
pub fn family_of(action: &Action) -> &'static dyn Family {
    match action {
        Action::Desktop(_) | Action::Look(_) | Action::Read { .. } | Action::Wait { .. } => &Apps,
        Action::ReadCells(_) => &Apps,
        Action::Web(_) | Action::Recall => &Web,
        Action::ChangeFiles(operation) if matches!(**operation, FileOperation::Run(_)) => &COMMANDS,
        Action::ReadFiles(_) | Action::ChangeFiles(_) => &FILES,
        Action::Calculate(_) => &Sums,
        Action::Ask => &Person,
    }
}

/// An action in a few words.
pub fn describe(action: &Action) -> Text {
    family_of(action).describe(action)
}

type Parser = dyn Fn(Value, Platform) -> Result<Call, Fault> + Send + Sync;

struct Entry {
    about: About,
    signature: Signature,
    parse: Box<Parser>,
}

impl Entry {
    fn of<T: Tool + 'static>(call: fn(T) -> Call) -> Self {
        let parse = Box::new(move |arguments, platform| T::parse(arguments, platform).map(call));
        Self { about: T::ABOUT, signature: Signature::of::<T>(T::ABOUT.name), parse }
    }

    fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.about.name == name)
    }
}

fn tools_of(families: Families) -> impl Iterator<Item = &'static Entry> {
    TOOLS.iter().filter(move |tool| families.contains(tool.about.family.id()))
}

/// A chat is offered none, since some servers refuse tools for a model that has no template for them.
pub fn specs(families: Families, vision: bool) -> Vec<Spec> {
    let is_offered = |it: &&Entry| !families.is_empty() && (vision || !it.about.needs_vision);
    tools_of(families).filter(is_offered).map(|it| it.signature.spec()).collect()
}

pub fn about(tool: &str) -> Option<&'static About> {
    Entry::named(tool).map(|tool| &tool.about)
}

/// The title of a call that ended before it had a target.
pub fn title(tool: &str) -> Text {
    let unknown = || text!("An action that Ploy doesn't have", "Uma ação que o Ploy não tem");
    about(tool).map_or_else(unknown, About::title)
}

/// Turns what a model wrote into a call, or into an error that it can act on. A tool that the task doesn't have
/// is as unknown as one that doesn't exist.
pub fn parse(raw: &RawCall, families: Families, platform: Platform) -> Result<Call, Fault> {
    // Models also write `Click`, `open-app` and `functions.click`.
    let name = raw.name.trim().trim_start_matches("functions.").replace(['-', ' '], "_");
    if let Some(tool) = tools_of(families).find(|tool| tool.about.name.eq_ignore_ascii_case(&name)) {
        return (tool.parse)(tool.signature.read(&raw.arguments)?, platform);
    }
    let name = quote(&clip(&raw.name, 40));
    let known = tools_of(families).map(|tool| tool.about.name).collect::<Vec<_>>().join(", ");
    Err(match families.is_empty() {
        true => fault!(
            "There is no tool {name}. This is a chat, with no tools: answer in words.",
            "Não existe a ferramenta {name}. Isto é uma conversa, sem ferramentas: responde por palavras."
        ),
        false => fault!(
            "There is no tool {name} in this task. The tools are: {known}.",
            "Não existe a ferramenta {name} nesta tarefa. As ferramentas são: {known}."
        ),
    })
}

impl Call {
    pub fn about(&self) -> About {
        fn of<T: Tool>(_: &T) -> About {
            T::ABOUT
        }
        with_tool!(self, tool => of(tool))
    }

    pub fn name(&self) -> &'static str {
        self.about().name
    }

    pub fn family(&self) -> &'static dyn Family {
        self.about().family
    }

    /// The arguments as a JSON object, without those that have their default value.
    pub fn arguments(&self) -> Value {
        let fields = with_tool!(self, tool => tool.arguments());
        Entry::named(self.name()).map(|tool| tool.signature.write(&fields)).unwrap_or(fields)
    }

    /// The call as a model would write it. Parsing that gives the same call.
    pub fn to_raw(&self) -> RawCall {
        RawCall::new(self.name(), self.arguments())
    }

    pub fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        with_tool!(self, tool => tool.resolve(context, found))
    }

    pub fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        with_tool!(self, tool => tool.check(context, action, found))
    }

    pub fn goal<'a>(&'a self, context: &Context<'a>) -> Goal<'a> {
        let goal = with_tool!(self, tool => tool.goal(context));
        let numbered =
            || listed(self.arguments()["element"].as_u64()? as u32, self.family().listed(context)).ok();
        Goal { element: goal.element.or_else(numbered), ..goal }
    }

    /// The call that does now what this one did then.
    pub fn refit(&self, then: &Recorded, now: &Present) -> Result<RawCall, Misfit> {
        let (changes, mut arguments) = (with_tool!(self, tool => tool.refit(then, now))?, self.arguments());
        changes.as_object().into_iter().flatten().for_each(|(name, value)| arguments[name] = value.clone());
        Ok(RawCall::new(self.name(), arguments))
    }

    pub fn inverse(&self, done: &Done) -> Inverse {
        with_tool!(self, tool => tool.inverse(done))
    }

    pub fn turns_elsewhere(&self) -> bool {
        with_tool!(self, tool => tool.turns_elsewhere())
    }
}
