//! Hearing the person. Ploy marks its own events, so any other is theirs.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::{Person, lock};
use ploy_runtime::screen::{Point, WindowId};

use super::state::MacDesktop;
use super::windows::app_of;
use crate::system::{Event, System, TheirKey};

const KEEPING_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Default)]
struct Heard {
    input: Option<Instant>,
    click: Option<Instant>,
}

/// It listens until it is dropped.
pub(super) struct Listener {
    heard: Arc<Mutex<Heard>>,
    until: Stop,
    /// Ends the keeping of their keys.
    keeping: Mutex<Stop>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.until.cancel();
    }
}

impl<S: System> MacDesktop<S> {
    fn listener(&self) -> &Listener {
        self.listener.get_or_init(|| {
            let listener = Listener { heard: Arc::default(), until: Stop::new(), keeping: Mutex::default() };
            let heard = listener.heard.clone();
            let hear = move |is_click: bool| {
                let (heard, now) = (&mut *lock(&heard), Some(Instant::now()));
                *heard = Heard { input: now, click: if is_click { now } else { heard.click } };
            };
            // Unheard, they count as idle, and a gesture still ends when another app comes forward.
            self.system.watch_person(Box::new(hear), listener.until.clone()).ok();
            listener
        })
    }

    fn heard(&self) -> Heard {
        *lock(&self.listener().heard)
    }
}

impl<S: System> Person for MacDesktop<S> {
    fn last_input(&self) -> Option<Instant> {
        self.heard().input
    }

    fn last_choice(&self) -> Option<Instant> {
        self.heard().click
    }

    fn pointer(&self) -> Option<Point> {
        self.system.pointer()
    }

    fn put_pointer(&self, at: Point) {
        self.system.post(&[Event::Move(at)]).ok();
    }

    fn keep_keys_for(&self, window: Option<WindowId>) {
        let listener = self.listener();
        let (until, heard, since) = (listener.until.child_token(), listener.heard.clone(), Instant::now());
        std::mem::replace(&mut *lock(&listener.keeping), until.clone()).cancel();
        let (Some(home), ending) = (window.and_then(app_of), until.clone()) else { return };
        let route = move |key: TheirKey| {
            let mut heard = lock(&heard);
            heard.input = Some(Instant::now());
            // A shortcut or a click may choose another window.
            if key.is_a_command || heard.click > Some(since) || since.elapsed() > KEEPING_LIMIT {
                ending.cancel();
            }
            (!ending.is_cancelled() && key.bound_for != home).then_some(home)
        };
        self.system.divert_keys(Box::new(route), until).ok();
    }
}
