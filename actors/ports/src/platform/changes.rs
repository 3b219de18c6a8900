//! Word that something has changed in the watched app, or among the windows.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::error::DesktopError;
use crate::Stop;

/// How long an app may take to do what it was asked, and to show it.
pub const REACTION_LIMIT: Duration = Duration::from_secs(3);
/// An app that never falls quiet, as with a progress bar, is looked at anyway.
const LONGEST_BURST: Duration = Duration::from_millis(150);
const STOP_CHECK: Duration = Duration::from_millis(10);
/// How often something that may send no event is asked for again.
const POLL: Duration = Duration::from_millis(85);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Changes {
    quiet: Duration,
    latest: Mutex<Option<Instant>>,
    came: Condvar,
}

impl Changes {
    /// One effect comes as a burst of events, which is over after a gap of `quiet`.
    pub const fn new(quiet: Duration) -> Self {
        Self { quiet, latest: Mutex::new(None), came: Condvar::new() }
    }

    pub fn note(&self) {
        *lock(&self.latest) = Some(Instant::now());
        self.came.notify_all();
    }

    pub fn clear(&self) {
        *lock(&self.latest) = None;
    }

    /// Waits for a change since the last [`Changes::clear`], and then for quiet.
    pub fn wait(&self, limit: Duration, stop: &Stop) -> bool {
        let (began, mut heard) = (Instant::now(), None);
        let mut latest = lock(&self.latest);
        loop {
            let end = match *latest {
                Some(at) => (at + self.quiet).min(*heard.get_or_insert_with(Instant::now) + LONGEST_BURST),
                None => began + limit,
            };
            let left = end.saturating_duration_since(Instant::now());
            if left.is_zero() || stop.is_cancelled() {
                return latest.is_some();
            }
            let woken = self.came.wait_timeout(latest, left.min(STOP_CHECK));
            latest = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Asks again at each change, until there is an answer or `limit` has passed.
    pub fn wait_for<T, E: From<DesktopError>>(
        &self,
        limit: Duration,
        stop: &Stop,
        mut answer: impl FnMut() -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        let deadline = Instant::now() + limit;
        loop {
            self.clear();
            let found = answer()?;
            let left = deadline.saturating_duration_since(Instant::now());
            if found.is_some() || left.is_zero() {
                return Ok(found);
            }
            self.wait(left.min(POLL), stop);
            if stop.is_cancelled() {
                return Err(DesktopError::Stopped.into());
            }
        }
    }
}
