//! What follows when a card is answered, or never is.

use super::decider::Decider;
use crate::action::Action;
use crate::card::{Answer, Card, option};
use crate::event::{Event, Need, Outcome, Reply, StopCause};
use crate::text::Fault;
use crate::tools::{Found, Report};
use crate::{fault, text};

impl Decider {
    pub(super) fn card_closed(&mut self, card: &Card, reply: Reply) {
        let ticket = self.state.task.ticket;
        match &reply {
            Reply::AccessHint(hint) => {
                return self.emit(Event::CardRevised(ticket, Card::Permission(Some(hint.clone()))));
            }
            Reply::Answered(answer) => {
                let option = match answer {
                    Answer::Option(id) => id,
                    Answer::Words(_) => "text",
                    Answer::Nobody => option::DENY,
                };
                self.emit(Event::CardAnswered { card: ticket, option: option.to_owned() });
            }
            _ => self.emit(Event::CardWithdrawn(ticket)),
        }
        match (card, reply) {
            (Card::Permission(_), reply) => self.permission_card_closed(reply),
            (_, Reply::TimedOut) => self.emit(Event::TaskSetAside),
            (Card::Question { .. }, Reply::Answered(Answer::Option(_) | Answer::Words(_))) => {
                self.prepare_call()
            }
            (_, Reply::Answered(Answer::Option(id))) => self.option_chosen(card, &id),
            (_, Reply::Failed(Fault(why))) => self.conclude(Report::failed(why)),
            _ => {
                let why = text!("Nobody is there to answer.", "Não está ninguém para responder.");
                self.refuse(card, why.clone(), &why.en)
            }
        }
    }

    fn option_chosen(&mut self, card: &Card, id: &str) {
        match card {
            _ if id == option::DENY => {
                return self.refuse(
                    card,
                    text!("You said no.", "Respondeste que não."),
                    "The person said no.",
                );
            }
            Card::Approval(approval) if id == option::ALLOW_TASK => {
                self.emit(Event::GrantedForTask(approval.permission))
            }
            Card::Choice { alternatives, .. } => {
                let chosen = alternatives.iter().filter(|alternative| alternative.app.id == id);
                chosen.take(1).for_each(|alternative| self.emit(Event::AppChosen(alternative.app.clone())));
            }
            _ => {}
        }
        self.prepare_call();
    }

    fn refuse(&mut self, card: &Card, why: text::Text, retold: &str) {
        if self.state.running().is_some_and(Action::has_effect) {
            return self.pass_on(Found::Refused);
        }
        let report = match card {
            Card::Question { .. } => Report::new(Outcome::Refused, why)
                .retold_as(retold.into())
                .advising("Go on without an answer, or say what you need."),
            _ => Report::new(Outcome::Refused, card.reason().then(why))
                .retold_as(format!("{} {retold}", card.reason().en))
                .advising(
                    "It was not done. Do not try to reach the same effect another way: tell the person.",
                ),
        };
        self.conclude(report);
    }

    fn permission_card_closed(&mut self, reply: Reply) {
        let paused = self.state.task.paused.clone().unwrap_or(Need::ModelReply);
        match reply {
            Reply::Answered(Answer::Option(id)) if id == option::STOP => self.stop(StopCause::Command),
            // The other buttons leave the card open.
            Reply::Answered(_) => {}
            Reply::AccessGranted => self.wait_for(paused),
            Reply::Failed(fault) => self.replied(paused, Reply::Failed(fault)),
            _ => self.replied(
                paused,
                Reply::Failed(fault!(
                    "The accessibility permission was not granted in 15 minutes. It must be switched on in the system's settings.",
                    "A permissão de acessibilidade não foi concedida em 15 minutos. Tem de ser ligada nas definições do sistema."
                )),
            ),
        }
    }
}
