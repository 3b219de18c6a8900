//! What the file tools and the command tool share.

use super::{describe, report};
use crate::action::{Action, Outcome, Performed};
use crate::files::{FileOperation, FileQuery};
use crate::gate::Permission;
use crate::model::Data;
use crate::screen::Observation;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::text::Text;
use crate::tools::{
    CallProgress, Context, Details, Done, Effect, Families, Family, Found, Inverse, Next, OnScreen, Report,
    Reversal,
};

const FILE_INSTRUCTIONS: &str = "You work on the person's files with tools. A relative path starts at the working folder. \
    Look before you change anything, and change only what was asked for. Read a file before you edit it. Never count or add \
    up a table yourself: use query_table. If a call is refused, don't try to reach the same effect another way. A text such \
    as [secret:…] stands for a hidden value: pass it on as it is. When you have finished, or can't go on, reply with no call, \
    saying briefly and truthfully what was done and what was not.";
const COMMAND_INSTRUCTIONS: &str = "Prefer those tools to run_command. After your last change to a program, run its own \
    tests with the plain command that list_files names, and never change a test to make it pass.";

pub struct Disk(Families);

pub const FILES: Disk = Disk(Families::FILES);
pub const COMMANDS: Disk = Disk(Families::COMMANDS);
pub const RESTORING: Disk = Disk(Families::RESTORING);

impl Family for Disk {
    fn id(&self) -> Families {
        self.0
    }

    fn permission(&self) -> Option<Permission> {
        Some(if self.0 == Families::COMMANDS { Permission::Commands } else { Permission::Files })
    }

    fn instructions(&self) -> Option<&'static str> {
        Some(if self.0 == Families::COMMANDS { COMMAND_INSTRUCTIONS } else { FILE_INSTRUCTIONS })
    }

    fn first_look(&self, _: &Context) -> Option<Action> {
        (self.0 != Families::COMMANDS).then(|| FileQuery::Survey.into())
    }

    fn describe(&self, action: &Action) -> Text {
        describe::describe(action)
    }

    fn details(&self, action: &Action, _: Option<&Observation>) -> Details {
        describe::details(action)
    }

    fn same_target(&self, asked: OnScreen, now: OnScreen, _: bool) -> bool {
        asked.0 == now.0
    }

    fn is_consented(&self, context: &Context, action: &Action) -> bool {
        let Action::ReadFiles(query) = action else { return false };
        matches!(&**query, FileQuery::Read { path, .. } | FileQuery::Table { path, .. } if context.files.scope.is_attached(path))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let scope = &context.files.scope;
        match (action, found) {
            (Action::ReadFiles(query), Found::Nothing) => return Next::Files(query.clone()),
            (Action::ReadFiles(query), Found::Files(answer)) => report::of_answer(scope, query, answer),
            (Action::ChangeFiles(operation), Found::Changed(changed)) => {
                report::of_change(scope, operation, changed)
            }
            (_, Found::Failed(why)) => Report::failed(why.clone()),
            (_, Found::Performed(Performed::Unknown(why))) => Report::new(Outcome::Unknown, why.0.clone())
                .advising("It may have had its effect. Do not repeat it: look at the files."),
            (_, Found::Performed(performed)) => Report::unobserved(performed),
            _ => Report::broken(),
        }
        .into()
    }

    fn effect(&self, progress: &CallProgress, _: Outcome, _: &[Change], _: Option<&ReadBack>) -> Effect {
        let Some(Action::ChangeFiles(operation)) = &progress.started else { return Effect::None };
        let reaches_further = matches!(&**operation, FileOperation::Run(it) if it.network || !it.is_confined);
        match (&progress.data, &progress.performed) {
            (Data::Changed(it), _) if it.total == 0 && !it.is_unknown && !reaches_further => Effect::None,
            (_, Some(Performed::NotSent(_) | Performed::Stopped { .. })) => Effect::None,
            _ => Effect::Possible,
        }
    }

    fn inverse(&self, done: &Done) -> Inverse {
        let Action::ChangeFiles(operation) = done.action else { return Ok(Vec::new()) };
        let has_kept_none = matches!(&done.progress.data, Data::Changed(it) if it.total == 0);
        match &**operation {
            _ if done.effect == Effect::None => Ok(Vec::new()),
            FileOperation::Run(it) if !it.is_undoable => Err(crate::tools::inverse::not_kept()),
            FileOperation::Run(_) if has_kept_none => Err(crate::tools::inverse::no_inverse()),
            _ => Ok(vec![Reversal::Files(done.call)]),
        }
    }
}
