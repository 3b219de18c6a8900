//! What the server, the host and the agent say to each other.

use ploy_actors::task::Notification;
use ploy_runtime::card::{Answer, Card};
use ploy_runtime::ids::Ticket;
use ploy_runtime::tools::RawCall;
use tokio::sync::mpsc::UnboundedSender;

/// One tool call. Dropping the other end of `updates` gives it up, which stops its task.
pub struct PendingCall {
    pub call: RawCall,
    pub client: String,
    /// The client can show a card to its user.
    pub takes_forms: bool,
    pub updates: UnboundedSender<Update>,
}

/// What becomes of a call.
pub enum Update {
    /// It replaces any card before it.
    Card(Ticket, Card),
    Finished {
        text: String,
        is_done: bool,
        picture: Option<Vec<u8>>,
    },
}

/// All that the host waits for.
pub enum Message {
    Called(PendingCall),
    Answered(Ticket, Answer),
    Task(Notification),
    /// The task wants its next call. It comes with the latest screenshot.
    Ready(Option<Vec<u8>>),
    ClientLeft,
}
