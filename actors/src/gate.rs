//! The gate actor: it holds the open card, keeps what the person grants, and makes permits.

use std::sync::Arc;

use ploy_runtime::act::Deed;
use ploy_runtime::card::{AccessHint, Answer, Card, option};
use ploy_runtime::event::Reply;
use ploy_runtime::ids::Ticket;
use ploy_runtime::machine::CARD_PATIENCE;
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::task::JoinSet;

use crate::access;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::supervisor::{Committed, Message as ToSupervisor};
use crate::task::News;

/// The right to do one deed, once. Only the gate makes one, and only from an intent that is on disk.
#[derive(Debug)]
pub(crate) struct Permit(Deed);

impl Permit {
    pub fn is_for_browser(&self) -> bool {
        matches!(self.0, Deed::Web(_))
    }

    pub fn into_deed(self) -> Deed {
        self.0
    }
}

pub(crate) enum Message {
    /// `attended` says whether anyone can answer.
    Open {
        ticket: Ticket,
        card: Card,
        attended: bool,
    },
    Close,
    Hint(Ticket, AccessHint),
    Answer(Ticket, Answer),
    /// The person has left.
    Unattended,
    Issue(Ticket, Committed),
}

pub(crate) struct Gate;

pub(crate) struct Desk {
    shared: Arc<Shared>,
    supervisor: ActorRef<ToSupervisor>,
    open: Option<OpenCard>,
}

struct OpenCard {
    ticket: Ticket,
    card: Card,
    /// Its time limit and its permission checks, which end when it is dropped.
    _watches: JoinSet<()>,
}

impl Actor for Gate {
    type Msg = Message;
    type State = Desk;
    type Arguments = (Arc<Shared>, ActorRef<ToSupervisor>);

    async fn pre_start(
        &self,
        _: ActorRef<Message>,
        (shared, supervisor): Self::Arguments,
    ) -> Result<Desk, ActorProcessingErr> {
        Ok(Desk { shared, supervisor, open: None })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        desk: &mut Desk,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            Message::Open { ticket, card, attended } => {
                desk.open(ticket, card, myself);
                if !attended {
                    desk.refuse_unattended();
                }
            }
            Message::Hint(ticket, hint) => desk.hint(ticket, hint),
            Message::Close => desk.open = None,
            Message::Answer(ticket, answer) => desk.answer(ticket, answer),
            Message::Unattended => desk.refuse_unattended(),
            Message::Issue(ticket, committed) => {
                desk.supervisor.cast(ToSupervisor::Permitted(ticket, Permit(committed.into_deed()))).ok();
            }
        }
        Ok(())
    }
}

impl Desk {
    fn open(&mut self, ticket: Ticket, card: Card, myself: ActorRef<Message>) {
        let mut watches = JoinSet::new();
        let (supervisor, desktop) = (self.supervisor.clone(), Arc::clone(&self.shared.desktop));
        let awaits_access = card.awaits_access();
        if awaits_access {
            let hint = access::hint(Arc::clone(&desktop));
            watches.spawn(async move {
                if let Some(hint) = hint.await {
                    myself.cast(Message::Hint(ticket, hint)).ok();
                }
            });
        }
        watches.spawn(async move {
            let reply = tokio::select! {
                () = tokio::time::sleep(CARD_PATIENCE) => Reply::TimedOut,
                reply = access::granted(desktop), if awaits_access => reply,
            };
            supervisor.cast(ToSupervisor::Replied(ticket, reply)).ok();
        });
        self.open = Some(OpenCard { ticket, card, _watches: watches });
    }

    fn hint(&mut self, ticket: Ticket, hint: AccessHint) {
        if let Some(open) = self.open.as_mut().filter(|open| open.ticket == ticket) {
            open.card = Card::Permission(Some(hint.clone()));
            self.supervisor.cast(ToSupervisor::Replied(ticket, Reply::AccessHint(hint))).ok();
        }
    }

    fn refuse_unattended(&mut self) {
        if let Some(open) = self.open.as_ref().filter(|open| open.card.accepts(&Answer::Nobody)) {
            self.answer(open.ticket, Answer::Nobody);
        }
    }

    fn answer(&mut self, ticket: Ticket, answer: Answer) {
        let number = ticket.0;
        let Some(OpenCard { card, .. }) = self.open.as_ref().filter(|open| open.ticket == ticket) else {
            return self.warn(Fault(text!(
                "Card {number} is not open, so that answer changed nothing.",
                "O cartão {number} não está aberto, por isso essa resposta não mudou nada."
            )));
        };
        if !card.accepts(&answer) {
            let options = card.options().into_iter().map(|option| option.id).collect::<Vec<_>>().join(", ");
            return self.warn(Fault(text!(
                "That is not an answer to card {number}, so nothing changed. Its options are: {options}",
                "Essa resposta não serve para o cartão {number}, por isso nada mudou. As opções são: {options}"
            )));
        }
        let chosen = if let Answer::Option(id) = &answer { id.as_str() } else { "" };
        let has_failed = self.carry_out(card, chosen).map_err(|fault| self.warn(fault)).is_err();
        let must_reset_by_hand = has_failed && chosen == option::RESET;
        // Closing it here means that a second answer approves nothing. A permission card waits on.
        self.open.take_if(|open| !open.card.awaits_access());
        self.supervisor.cast(ToSupervisor::Replied(ticket, Reply::Answered(answer))).ok();
        if must_reset_by_hand {
            self.hint(ticket, AccessHint::ResetFailed);
        }
    }

    /// What an option does beyond this task.
    fn carry_out(&self, card: &Card, id: &str) -> Result<(), Fault> {
        let Shared { home, desktop, .. } = &*self.shared;
        tokio::task::block_in_place(|| match card {
            Card::Approval(approval) if id == option::ALLOW_ALWAYS => {
                Settings::grant(home, approval.permission)
            }
            Card::Choice { name, alternatives, .. } if alternatives.iter().any(|it| it.app.id == id) => {
                Settings::remember(home, name, id)
            }
            Card::Permission(_) if id == option::OPEN_SETTINGS => desktop.request_access(),
            Card::Permission(_) if id == option::RESET => access::reset(&**desktop),
            _ => Ok(()),
        })
    }

    fn warn(&self, Fault(text): Fault) {
        (self.shared.tell)(News::Warning(text));
    }
}
