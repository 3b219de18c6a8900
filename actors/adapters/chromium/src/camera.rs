//! The live view of the tab, as Chromium's screencast.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ploy_ports::{Camera, Viewer};
use serde_json::{Value, json};

use crate::pipe::Pipe;

/// A page that never stops moving is shown no more often than this.
const BETWEEN_FRAMES: Duration = Duration::from_millis(150);

#[derive(Clone, Default)]
pub struct Screencast(Arc<Mutex<Aim>>);

#[derive(Default)]
struct Aim {
    pipe: Option<Pipe>,
    viewer: Option<Viewer>,
}

impl Screencast {
    /// Call when a tab has been opened.
    pub fn follow(&self, pipe: &Pipe) {
        self.change(|aim| aim.pipe = Some(pipe.clone()));
    }

    fn change(&self, change: impl FnOnce(&mut Aim)) {
        let mut aim = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut aim);
        let Some(pipe) = &aim.pipe else { return };
        let frames = aim.viewer.clone().map(start);
        pipe.with_tab(|tab, out| {
            let Some(tab) = tab else { return };
            if std::mem::replace(&mut tab.frames, frames).is_some() {
                tab.tell(out, "Page.stopScreencast", json!({}));
            }
            if tab.frames.is_some() {
                tab.tell(out, "Page.startScreencast", json!({"format": "jpeg", "quality": 70}));
            }
        });
    }
}

impl Camera for Screencast {
    fn film(&self, viewer: Option<Viewer>) {
        self.change(|aim| aim.viewer = viewer);
    }
}

fn start(viewer: Viewer) -> Sender<Value> {
    let (sender, frames) = mpsc::channel();
    thread::spawn(move || pass_on(&frames, &viewer));
    sender
}

/// Chromium drops a frame while too many are unacknowledged, and the last one of a page must not be
/// dropped. So each is acknowledged at once, and only the latest is passed on.
fn pass_on(frames: &Receiver<Value>, viewer: &Viewer) {
    while let Ok(first) = frames.recv() {
        let latest = frames.try_iter().last().unwrap_or(first);
        if let Ok(jpeg) = BASE64_STANDARD.decode(latest.as_str().unwrap_or_default()) {
            viewer(jpeg);
        }
        thread::sleep(BETWEEN_FRAMES);
    }
}
