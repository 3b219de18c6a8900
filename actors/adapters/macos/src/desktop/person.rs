//! Hearing the person. Ploy marks its own events, so any other is theirs.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ploy_ports::Stop;
use ploy_ports::platform::{Person, lock};
use ploy_runtime::screen::Point;

use super::state::MacDesktop;
use crate::system::{Event, System};

#[derive(Clone, Copy, Default)]
struct Heard {
    input: Option<Instant>,
    click: Option<Instant>,
}

/// It listens until it is dropped.
pub(super) struct Listener(Arc<Mutex<Heard>>, Stop);

impl Drop for Listener {
    fn drop(&mut self) {
        self.1.cancel();
    }
}

impl<S: System> MacDesktop<S> {
    fn heard(&self) -> Heard {
        let Listener(heard, _) = self.listener.get_or_init(|| {
            let listener = Listener(Arc::default(), Stop::new());
            let heard = listener.0.clone();
            let hear = move |is_click: bool| {
                let (heard, now) = (&mut *lock(&heard), Some(Instant::now()));
                *heard = Heard { input: now, click: if is_click { now } else { heard.click } };
            };
            // Unheard, they count as idle, and a gesture still ends when another app comes forward.
            self.system.watch_person(Box::new(hear), listener.1.clone()).ok();
            listener
        });
        *lock(heard)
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
}
