//! Word from the watched app that something changed.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ploy_ports::Stop;

use crate::lock;

/// Asked of an app's own element, they come for everything in it.
pub const NOTIFICATIONS: &[&str] = &[
    "AXApplicationActivated",
    "AXApplicationDeactivated",
    "AXFocusedWindowChanged",
    "AXFocusedUIElementChanged",
    "AXWindowCreated",
    "AXWindowMiniaturized",
    "AXSheetCreated",
    "AXUIElementDestroyed",
    "AXValueChanged",
    "AXTitleChanged",
    "AXSelectedTextChanged",
    "AXSelectedChildrenChanged",
    "AXSelectedRowsChanged",
    "AXSelectedCellsChanged",
    "AXRowCountChanged",
    "AXMenuOpened",
    "AXMenuClosed",
    "AXLayoutChanged",
    "AXLoadComplete",
];
/// One effect comes as a burst of notifications, which is over after a gap of this length.
const QUIET: Duration = Duration::from_millis(25);
/// An app that never falls quiet, as with a progress bar, is looked at anyway.
const LONGEST_BURST: Duration = Duration::from_millis(150);
const STOP_CHECK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct News {
    latest: Mutex<Option<Instant>>,
    came: Condvar,
}

impl News {
    pub fn note(&self) {
        *lock(&self.latest) = Some(Instant::now());
        self.came.notify_all();
    }

    pub fn clear(&self) {
        *lock(&self.latest) = None;
    }

    /// Waits for news since the last [`News::clear`], and then for quiet.
    pub fn wait(&self, limit: Duration, stop: &Stop) -> bool {
        let (began, mut heard) = (Instant::now(), None);
        let mut latest = lock(&self.latest);
        loop {
            let end = match *latest {
                Some(at) => (at + QUIET).min(*heard.get_or_insert_with(Instant::now) + LONGEST_BURST),
                None => began + limit,
            };
            let left = end.saturating_duration_since(Instant::now());
            if left.is_zero() || stop.is_cancelled() {
                return latest.is_some();
            }
            latest = self
                .came
                .wait_timeout(latest, left.min(STOP_CHECK))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
    }
}
