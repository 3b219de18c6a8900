//! Stands in for the model, the observer, the executor and the browser, which sometimes fail.

use std::sync::Arc;

use ploy_actors::protocol::{BrowserJob, ExecutorJob, Job, ModelJob, ObserverJob, Permit};
use ploy_runtime::action::{Action, DesktopAction, Performed};
use ploy_runtime::event::{Reply, Step};
use ploy_runtime::files::FileOperation;
use ploy_runtime::gate::Permission;
use ploy_runtime::machine::State;
use ploy_runtime::model::ModelInfo;
use ploy_runtime::screen::Excerpt;
use ploy_runtime::web::{PageAction, Visit};

use crate::desktop::{Effect, resolve};
use crate::oracle::Invariant;
use crate::random::{one_in, pick};
use crate::world::{World, broke};
use crate::{disk, generate};

impl World {
    /// What the job's actor does and answers.
    pub fn work(&mut self, job: Job, state: &State) -> Reply {
        let is_stopped = self.process.stop.is_some();
        match job {
            Job::Executor(ExecutorJob::Perform(_) | ExecutorJob::ChangeFiles(..)) if is_stopped => {
                Reply::Performed(Performed::Stopped { typed: 0 })
            }
            Job::Browser(_) if is_stopped => Reply::Visited(Visit::Stopped),
            Job::Executor(ExecutorJob::Perform(permit)) => match self.redeem(permit) {
                Action::Desktop(act) => Reply::Performed(self.act(&act)),
                other => panic!("the executor got {other:?}"),
            },
            Job::Executor(ExecutorJob::ChangeFiles(permit, ..)) => self.change_files(permit),
            Job::Browser(BrowserJob::Perform(permit, ..)) => match self.redeem(permit) {
                Action::Web(operation) => Reply::Visited(self.browse(&operation.act)),
                other => panic!("the browser got {other:?}"),
            },
            _ if one_in(&mut self.rng, self.calm * 2) => Reply::Failed(broke()),
            Job::Observer(ObserverJob::CheckDesktop) => Reply::DesktopReady,
            Job::Model(ModelJob::Prepare) => Reply::ModelReady(ModelInfo::default()),
            Job::Model(ModelJob::Reply(_)) => {
                Reply::Said(generate::utterance(&mut self.rng, self.length, state))
            }
            Job::Browser(BrowserJob::Look { .. }) => {
                self.process.seen_site = self.site.clone();
                Reply::Visited(self.site.read())
            }
            Job::Observer(ObserverJob::Files(query, _)) => self.disk.answer(&query),
            _ if !self.desktop.has_access => Reply::NoAccess,
            Job::Executor(ExecutorJob::FindApp(name)) => Reply::AppFound(resolve(&name)),
            Job::Observer(ObserverJob::Document(..)) => {
                Reply::Document(ploy_runtime::screen::search::TextAnswer::Matches(Default::default()))
            }
            Job::Observer(ObserverJob::Read { .. }) => Reply::Read(Excerpt::whole("milk")),
            Job::Observer(ObserverJob::Cells(_)) => Reply::Cells(Arc::default()),
            Job::Observer(ObserverJob::Look(look, _)) => {
                self.process.seen = Some(self.desktop.clone());
                Reply::Saw(Arc::new(self.desktop.look(&look)))
            }
        }
    }

    /// A permit must be for the journal's latest intent, and a power cut must not lose that.
    fn redeem(&mut self, permit: Permit) -> Action {
        let action = permit.into_action();
        let (synced, unsynced) = self.journal.split_at(self.synced);
        let is_on_disk = synced.iter().rev().find_map(Step::intent) == Some(&action)
            && unsynced.iter().all(|step| step.intent().is_none());
        self.oracle
            .ensure(is_on_disk, Invariant::OnDiskFirst, || format!("{action:?} began before its sync"));
        action
    }

    fn act(&mut self, act: &DesktopAction) -> Performed {
        if one_in(&mut self.rng, 20) {
            return Performed::NotSent(broke());
        }
        if one_in(&mut self.rng, 12) {
            self.meet("an approved action that waited for the person", self.oracle.approval.is_some());
            return Performed::Deferred;
        }
        let (call, effect) = (self.call_in_hand(), self.desktop.perform(act));
        self.meet("an approved sensitive action", matches!(effect, Effect::Sensitive(_)));
        self.meet("a requested close", effect == Effect::Quit && self.oracle.approval.is_none());
        self.oracle.has_effect(call, false);
        self.oracle.begins(call, Permission::Apps, &effect);
        let troubles = [Performed::Unknown(broke()), Performed::FrontChanged { typed: 1 }];
        if one_in(&mut self.rng, 8) { pick(&mut self.rng, &troubles) } else { Performed::Sent }
    }

    fn change_files(&mut self, permit: Permit) -> Reply {
        let action = self.redeem(permit);
        let Action::ChangeFiles(operation) = &action else { panic!("the executor got {action:?}") };
        let (call, effect) = (self.call_in_hand(), self.effect_on_disk(&action));
        let (is_a_command, is_sensitive) =
            (matches!(**operation, FileOperation::Run(_)), effect != Effect::Ordinary);
        self.meet("an approved sensitive change of files", is_sensitive && !is_a_command);
        self.meet("an approved sensitive command", is_sensitive && is_a_command);
        self.meet("a command that needed no card", is_a_command && self.oracle.approval.is_none());
        self.oracle.has_effect(call, false);
        self.oracle.begins(
            call,
            if is_a_command { Permission::Commands } else { Permission::Files },
            &effect,
        );
        if one_in(&mut self.rng, 10) {
            Reply::Performed(Performed::NotSent(broke()))
        } else {
            disk::perform(operation)
        }
    }

    fn browse(&mut self, act: &PageAction) -> Visit {
        let (call, effect) = (self.call_in_hand(), self.site.effect(act));
        let is_sequel = matches!(act, PageAction::Follow(_));
        self.meet("an approved sensitive action on the web", matches!(effect, Effect::Sensitive(_)));
        self.meet("a held navigation that was followed", is_sequel);
        self.oracle.has_effect(call, is_sequel);
        self.oracle.begins(call, Permission::Web, &effect);
        let visit = self.site.perform(act);
        let troubles = [Visit::Unknown(broke()), Visit::Failed(broke()), Visit::Blocked];
        if one_in(&mut self.rng, 10) { pick(&mut self.rng, &troubles) } else { visit }
    }
}
