//! Esc twice, in any app, stops the task.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_runtime::event::StopCause;

use crate::shared::{Shared, lock};
use crate::{Stopper, control};

const WITHIN: Duration = Duration::from_millis(500);

/// Listens until the task is over. Presses count only while `armed`. Whether it could start.
pub fn listen(shared: &Shared, stopper: Stopper, armed: Arc<AtomicBool>) -> bool {
    let home = shared.home.clone();
    let last_press = Mutex::new(None);
    let on_press = move || {
        let now = Instant::now();
        let is_second = lock(&last_press).replace(now).is_some_and(|first| now - first <= WITHIN);
        if is_second && armed.load(Ordering::SeqCst) {
            stopper.stop(StopCause::EscapeTwice);
            // The queued tasks stop too.
            control::stop_all(&home).ok();
        }
    };
    let watch = shared.desktop.watch_escape(Box::new(on_press), shared.stop.clone());
    watch.inspect_err(|fault| tracing::info!("Esc twice can't be heard: {fault}")).is_ok()
}
