//! The input that Ploy has sent and not yet heard back. An on-screen keyboard and a remote session use the same
//! simulated devices, so only this tells their input from Ploy's.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use ploy_ports::platform::lock;

/// After this long, an event that was never heard back no longer excuses one like it.
const ECHO_LIMIT: Duration = Duration::from_secs(2);

/// Each event's kind, its key or button, and when it went.
#[derive(Default)]
pub(super) struct Sent(Mutex<VecDeque<(u8, u8, Instant)>>);

impl Sent {
    pub fn note(&self, kind: u8, detail: u8) {
        let mut sent = lock(&self.0);
        while sent.pop_front_if(|(.., at)| at.elapsed() > ECHO_LIMIT).is_some() {}
        sent.push_back((kind, detail, Instant::now()));
    }

    /// Whether an event that was heard is one of these. Each answers for one.
    pub fn claim(&self, kind: u8, detail: u32) -> bool {
        let mut sent = lock(&self.0);
        let is_it =
            |it: &(u8, u8, Instant)| (it.0, it.1.into()) == (kind, detail) && it.2.elapsed() <= ECHO_LIMIT;
        sent.iter().position(is_it).and_then(|index| sent.remove(index)).is_some()
    }
}
