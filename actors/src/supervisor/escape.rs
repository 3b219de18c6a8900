//! Esc twice, in any app, stops the task.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ploy_runtime::event::StopCause;

use crate::control;
use crate::environment::Environment;
use crate::stopper::Stopper;

const WITHIN: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct EscapeListener {
    /// The listening thread reads it, since a stop must not wait in a mailbox.
    armed: Arc<AtomicBool>,
    is_listening: bool,
}

impl EscapeListener {
    /// Presses count only while it is armed.
    pub fn arm(&self, armed: bool) {
        self.armed.store(armed, Ordering::SeqCst);
    }

    /// Listens until the task is over, unless it does so already.
    pub fn start(&mut self, env: &Environment, stopper: &Stopper) {
        if self.is_listening {
            return;
        }
        let (home, stopper, armed) = (env.home.clone(), stopper.clone(), Arc::clone(&self.armed));
        let last_press = Cell::new(None);
        let on_press = move || {
            let now = Instant::now();
            let is_second = last_press.replace(Some(now)).is_some_and(|first| now - first <= WITHIN);
            if is_second && armed.load(Ordering::SeqCst) {
                stopper.stop(StopCause::EscapeTwice);
                // The queued tasks stop too.
                control::stop_all(&home).ok();
            }
        };
        let started = env.desktop.watch_escape(Box::new(on_press), env.stop.clone());
        self.is_listening =
            started.inspect_err(|fault| tracing::info!("Esc twice can't be heard: {fault}")).is_ok();
    }
}
