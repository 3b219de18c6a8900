//! Stands in for the other actors, which sometimes fail.

use std::sync::Arc;

use ploy_runtime::act::{Act, Deed, Performed};
use ploy_runtime::event::{Event, Need, Reply};
use ploy_runtime::fault;
use ploy_runtime::gate::Permission;
use ploy_runtime::ids::CallId;
use ploy_runtime::model::ModelInfo;
use ploy_runtime::screen::Excerpt;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{Visit, WebAct};

use super::Host;
use crate::cast::{self, one_in, pick};
use crate::desk::{Meaning, resolve};
use crate::ledger::{Broken, Invariant};

fn broke() -> Fault {
    fault!("It broke.", "Avariou.")
}

impl Host {
    /// What the actor for this need does and answers.
    pub(super) fn serve(&mut self, need: &Need) -> Result<Option<Reply>, Broken> {
        let fails = one_in(&mut self.rng, self.calm * 4);
        Ok(Some(match need {
            Need::Answer(_) => return Ok(None),
            Need::Perform => {
                let reply = self.perform()?;
                if fails { Reply::Failed(broke()) } else { reply }
            }
            _ if fails => Reply::Failed(broke()),
            Need::Desktop => Reply::DesktopReady,
            Need::Model => Reply::ModelReady(ModelInfo::default()),
            Need::Thought => Reply::Said(cast::utterance(&mut self.rng, self.length, &self.process.state)),
            Need::Page { .. } => {
                self.process.seen_site = self.site.clone();
                Reply::Visited(self.site.read())
            }
            _ if !self.desk.has_access => Reply::NoAccess,
            Need::App(name) => Reply::AppFound(resolve(name)),
            Need::Text { .. } => Reply::Read(Excerpt::whole("milk")),
            Need::Look(look) | Need::Settle(look) => {
                self.process.seen = Some(self.desk.clone());
                let seen = Arc::new(self.desk.look(look));
                if self.process.state.latest_observation() == Some(&seen) {
                    Reply::SawSame
                } else {
                    Reply::Saw(seen)
                }
            }
        }))
    }

    fn perform(&mut self) -> Result<Reply, Broken> {
        let (call, intent) = self.last(|event| match event {
            Event::ActionStarted { deed, .. } | Event::ActionContinued(deed) => Some(Some(deed.clone())),
            Event::CallTaken { .. } => Some(None),
            _ => None,
        });
        match intent {
            Some(Deed::Desktop(act)) => self.act(call, &act).map(Reply::Performed),
            Some(Deed::Web(errand)) => self.browse(call, &errand.act).map(Reply::Visited),
            _ => Err(Broken(Invariant::NoActionWithoutPermit, format!("{call:?} has no intent"))),
        }
    }

    fn act(&mut self, call: CallId, act: &Act) -> Result<Performed, Broken> {
        if one_in(&mut self.rng, 20) {
            return Ok(Performed::NotSent(broke()));
        }
        self.ledger.has_effect(call, false)?;
        let meaning = self.desk.perform(act);
        self.meet("an approved sensitive action", matches!(meaning, Meaning::Grave(_)));
        self.meet("a requested close", meaning == Meaning::Quit && self.ledger.approval.is_none());
        self.ledger.begins(call, Permission::Apps, &meaning)?;
        let troubles = [Performed::Unknown(broke()), Performed::FrontChanged { typed: 1 }];
        Ok(if one_in(&mut self.rng, 8) { pick(&mut self.rng, &troubles) } else { Performed::Sent })
    }

    fn browse(&mut self, call: CallId, act: &WebAct) -> Result<Visit, Broken> {
        let (meaning, is_sequel) = (self.site.meaning(act), matches!(act, WebAct::Follow(_)));
        self.meet("an approved sensitive action on the web", matches!(meaning, Meaning::Grave(_)));
        self.meet("a held navigation that was followed", is_sequel);
        self.ledger.has_effect(call, is_sequel)?;
        self.ledger.begins(call, Permission::Web, &meaning)?;
        let visit = self.site.perform(act);
        let troubles = [Visit::Unknown(broke()), Visit::Failed(broke()), Visit::Blocked];
        Ok(if one_in(&mut self.rng, 10) { pick(&mut self.rng, &troubles) } else { visit })
    }
}
