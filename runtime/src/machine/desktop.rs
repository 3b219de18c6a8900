//! Turns a desktop call into a deed, on the window as it is now.

use std::sync::Arc;

use super::Decider;
use super::aim::Aim;
use super::calls::Report;
use crate::act::{Act, Deed, Place};
use crate::apps::Resolution;
use crate::card::Card;
use crate::event::{Event, Need, Outcome};
use crate::gate::desktop::{Case, concern};
use crate::gate::{Permission, Verdict, typing};
use crate::screen::list::{self, Selection, hindrance};
use crate::screen::{Flags, Look, Observation, Role, Sight, Subject, WhichWindow};
use crate::text;
use crate::text::{Fault, Text};
use crate::tools::Call;
use crate::words::{clip, quote};

impl Decider {
    pub(super) fn prepare_desktop_call(&mut self, call: Call) {
        if self.verdict(Permission::Apps, None) == Verdict::Deny {
            // Not even the look that finds a target is allowed.
            return self.judge(Permission::Apps, Deed::Look(self.look_at_task(false)), None);
        }
        match call {
            Call::OpenApp { name } => {
                match self.state.task.current.as_ref().and_then(|it| it.chosen_app.as_ref()) {
                    Some(chosen) => self.wait_for(Need::App(chosen.id.clone())),
                    None => self.wait_for(Need::App(name)),
                }
            }
            Call::Observe { app: Some(name), .. } => self.wait_for(Need::App(name)),
            Call::Observe { window, .. } => self.observe(self.look_at_task(true), window),
            Call::Wait { millis, for_text } => {
                self.judge(Permission::Apps, Deed::Wait { millis, for_text }, None)
            }
            call => {
                let mut look = self.look_at_task(false);
                let window = self.state.shown.as_ref().and_then(|shown| shown.window.as_ref());
                look.window = window.map_or(WhichWindow::Topmost, |window| WhichWindow::Same(window.id));
                look.menus |= self.may_reach_a_menu(&call);
                let may_be_enabled = self.state.disabled_target().is_some();
                self.wait_for(if may_be_enabled { Need::Settle(look) } else { Need::Look(look) });
            }
        }
    }

    /// The gate needs the closed menus to know what a shortcut, or an item of an open menu, does.
    fn may_reach_a_menu(&self, call: &Call) -> bool {
        let shows_menu = |screen: &Arc<Observation>| {
            screen.elements.iter().any(|it| it.role == Role::MenuItem && it.is(Flags::IN_POPUP))
        };
        matches!(call, Call::PressKeys { .. }) || self.state.shown.as_ref().is_some_and(shows_menu)
    }

    /// A look at the conversation's app, or at the front one. Only what the model gets has a picture.
    pub(super) fn look_at_task(&self, for_model: bool) -> Look {
        let model = &self.state.task.model;
        let pinned =
            self.state.shown.iter().filter(|_| self.state.pinned).find_map(|shown| shown.window.as_ref());
        Look {
            subject: self.state.app.clone().map_or(Subject::Front, Subject::Running),
            window: pinned.map_or(WhichWindow::Topmost, |window| WhichWindow::Same(window.id)),
            menus: model.menus && for_model,
            picture: model.vision && for_model,
            find: None,
        }
    }

    /// After a pause Ploy looks again at an app that it was already let into.
    pub(super) fn may_look_unasked(&self) -> bool {
        self.state.mode().uses_apps()
            && self.state.app.is_some()
            && self.verdict(Permission::Apps, None) != Verdict::Deny
    }

    fn observe(&mut self, look: Look, title: Option<String>) {
        let window = title.map_or(look.window.clone(), WhichWindow::Titled);
        let find = if let Some(Call::Observe { find, .. }) = self.call() { find } else { None };
        self.judge(Permission::Apps, Deed::Look(Look { window, find, ..look }), None);
    }

    pub(super) fn app_found(&mut self, name: String, resolution: Resolution) {
        let missing = matches!(resolution, Resolution::Missing(_));
        match (self.call(), resolution) {
            (Some(Call::Observe { window, .. }), resolution) => {
                let installed = if let Resolution::Found(app) = resolution { Some(app) } else { None };
                let subject = Subject::Named { name, installed };
                self.observe(
                    Look { subject, window: WhichWindow::Topmost, ..self.look_at_task(true) },
                    window,
                );
            }
            (_, Resolution::Found(app)) => self.judge_act(Act::Open(app), None),
            (_, Resolution::Missing(alternatives) | Resolution::Several(alternatives))
                if !alternatives.is_empty() =>
            {
                self.wait_for(Need::Answer(Card::Choice { name, missing, alternatives }));
            }
            _ => {
                let name = quote(&clip(&name, 100));
                let why = text!(
                    "The app {name} was not found, and nothing like it is installed.",
                    "A aplicação {name} não foi encontrada, e não há nenhuma parecida instalada."
                );
                self.conclude(
                    Report::new(Outcome::Failed, why)
                        .advising("Do not use another app instead: tell the person."),
                );
            }
        }
    }

    fn judge_act(&mut self, act: Act, screen: Option<&Observation>) {
        let case = Case {
            act: &act,
            screen,
            request: self.state.task.persons_words(),
            platform: self.state.platform(),
        };
        let concern = concern(&case);
        self.judge(Permission::Apps, Deed::Desktop(act), concern);
    }

    /// Goes on from the look that comes before a gesture.
    pub(super) fn aim(&mut self, call: Call, now: &Observation) {
        let window = now
            .window
            .clone()
            .filter(|_| matches!(now.sight, Sight::Described | Sight::Undescribed | Sight::PagesHidden));
        let Some(window) = window else {
            let why = hindrance(now.sight).or(hindrance(Sight::NoWindow)).unwrap_or_default();
            return self.decline(Outcome::Failed, why.then(text!("Nothing was sent.", "Nada foi enviado.")));
        };
        let is_foreign = &|text: &str| self.state.case().is_foreign(text);
        let aim = Aim { then: self.state.task.basis.as_deref(), now, is_foreign };
        if let Call::ReadText { element, from } = call {
            return match aim.element(element) {
                Ok(target) if target.role == Role::Password => {
                    let why = text!("A password is never read.", "Uma palavra-passe nunca é lida.");
                    self.decline(Outcome::Refused, why);
                }
                Ok(target) => {
                    self.judge(Permission::Apps, Deed::Read { target: Box::new(target), from }, None)
                }
                Err(Fault(why)) => self.decline(Outcome::Failed, why),
            };
        }
        match aim.gesture(call) {
            Err(Fault(why)) => self.decline(Outcome::Failed, why),
            Ok(gesture) => match typing::refusal(&gesture, now, self.state.platform()) {
                Some(Fault(why)) => self.decline(Outcome::Refused, why),
                None => self.judge_act(
                    Act::Send(Place { app: now.app.clone(), window }, Box::new(gesture)),
                    Some(now),
                ),
            },
        }
    }

    /// Ends a call that can't be carried out, with a fresh list if the model may see one unasked.
    pub(super) fn decline(&mut self, outcome: Outcome, why: Text) {
        let approved = self.state.task.current.as_ref().is_some_and(|current| current.approved);
        let looked = matches!(self.state.task.need, Some(Need::Look(_) | Need::Settle(_)));
        let may_see = match self.verdict(Permission::Apps, None) {
            Verdict::Allow(_) => looked,
            Verdict::Ask(_) => looked && approved,
            Verdict::Deny => false,
        };
        let view = if may_see { self.show(self.state.pinned, Selection::default()) } else { String::new() };
        self.conclude(Report::new(outcome, why).showing(view));
    }

    /// Makes the latest observation the model's list.
    pub(super) fn show(&mut self, pinned: bool, selection: Selection) -> String {
        self.emit(Event::Shown { pinned });
        self.state.shown.as_ref().map(|screen| list::render(screen, selection)).unwrap_or_default()
    }
}
