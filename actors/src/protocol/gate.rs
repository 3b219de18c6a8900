//! The gate's logic: it holds the open card, takes one answer to it, and makes permits.

use ploy_runtime::action::Action;
use ploy_runtime::card::{AccessHint, Answer, Card, option};
use ploy_runtime::event::Reply;
use ploy_runtime::fault;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::Fault;

use super::commit::Committed;

/// The right to do one action, once. Only the gate makes one, and only from an intent that is on disk.
#[derive(Debug)]
pub struct Permit(Action);

impl Permit {
    pub(super) fn action(&self) -> &Action {
        &self.0
    }

    pub fn into_action(self) -> Action {
        self.0
    }
}

pub enum ToGate {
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

pub enum FromGate {
    Replied(Ticket, Reply),
    Permitted(Ticket, Permit),
}

/// All that the gate does outside itself.
pub trait GateIo {
    fn tell_supervisor(&mut self, message: FromGate);

    /// Tells the person of something that changed nothing.
    fn warn(&mut self, fault: Fault);

    /// Does what a card's option does beyond this task, such as keeping a grant.
    fn carry_out(&mut self, card: &Card, option: &str) -> Result<(), Fault>;
}

#[derive(Default)]
pub struct Gate {
    open: Option<(Ticket, Card)>,
}

impl Gate {
    pub fn open_card(&self) -> Option<&(Ticket, Card)> {
        self.open.as_ref()
    }

    pub fn handle(&mut self, message: ToGate, io: &mut impl GateIo) {
        match message {
            ToGate::Open { ticket, card, attended } => {
                self.open = Some((ticket, card));
                if !attended {
                    self.refuse_unattended(io);
                }
            }
            ToGate::Close => self.open = None,
            ToGate::Hint(ticket, hint) => self.hint(ticket, hint, io),
            ToGate::Answer(ticket, answer) => self.answer(ticket, answer, io),
            ToGate::Unattended => self.refuse_unattended(io),
            ToGate::Issue(ticket, committed) => {
                io.tell_supervisor(FromGate::Permitted(ticket, Permit(committed.into_action())));
            }
        }
    }

    fn hint(&mut self, ticket: Ticket, hint: AccessHint, io: &mut impl GateIo) {
        if let Some((_, card)) = self.open.as_mut().filter(|(open, _)| *open == ticket) {
            *card = Card::Permission(Some(hint.clone()));
            io.tell_supervisor(FromGate::Replied(ticket, Reply::AccessHint(hint)));
        }
    }

    fn refuse_unattended(&mut self, io: &mut impl GateIo) {
        if let Some((ticket, _)) = self.open.as_ref().filter(|(_, card)| card.accepts(&Answer::Nobody)) {
            self.answer(*ticket, Answer::Nobody, io);
        }
    }

    fn answer(&mut self, ticket: Ticket, answer: Answer, io: &mut impl GateIo) {
        let number = ticket.0;
        let Some((_, card)) = self.open.as_ref().filter(|(open, _)| *open == ticket) else {
            return io.warn(fault!(
                "Card {number} is not open, so that answer changed nothing.",
                "O cartão {number} não está aberto, por isso essa resposta não mudou nada."
            ));
        };
        if !card.accepts(&answer) {
            let options = card.options().into_iter().map(|option| option.id).collect::<Vec<_>>().join(", ");
            return io.warn(fault!(
                "That is not an answer to card {number}, so nothing changed. Its options are: {options}",
                "Essa resposta não serve para o cartão {number}, por isso nada mudou. As opções são: {options}"
            ));
        }
        let chosen = if let Answer::Option(id) = &answer { id.as_str() } else { "" };
        let has_failed = io.carry_out(card, chosen).map_err(|fault| io.warn(fault)).is_err();
        let must_reset_by_hand = has_failed && chosen == option::RESET;
        // Closing it here means that a second answer approves nothing. A permission card waits on.
        self.open.take_if(|(_, card)| !card.awaits_access());
        io.tell_supervisor(FromGate::Replied(ticket, Reply::Answered(answer)));
        if must_reset_by_hand {
            self.hint(ticket, AccessHint::ResetFailed, io);
        }
    }
}
