//! Stopping a task from any thread, ahead of every mailbox.

use std::sync::{Arc, OnceLock};

use ploy_ports::Stop;
use ploy_runtime::event::StopCause;

#[derive(Clone, Debug, Default)]
pub struct Stopper {
    token: Stop,
    cause: Arc<OnceLock<StopCause>>,
}

impl Stopper {
    /// The cause is set first, so whoever sees the token trip can tell why.
    pub fn stop(&self, cause: StopCause) {
        self.cause.get_or_init(|| cause);
        self.token.cancel();
    }

    pub fn token(&self) -> &Stop {
        &self.token
    }

    pub fn cause(&self) -> Option<StopCause> {
        self.cause.get().copied()
    }
}
