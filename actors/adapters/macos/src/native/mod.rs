//! The calls into macOS.
//!
//! Ownership follows Core Foundation's rule: what a function with Create or Copy in its name gives is ours to
//! release, and anything else is borrowed. Every pointer that may be null is checked before it is wrapped.
//! Methods run on threads with no autorelease pool, so those that call AppKit make one.
#![allow(unsafe_code, reason = "this module is the boundary with the system")]

mod cf;
mod element;
mod input;
mod layout;
mod observer;
mod runs;
mod screen;
mod trees;
pub mod workspace;

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use dispatch2::DispatchQueue;
use objc2::MainThreadMarker;
use ploy_runtime::fault;
use ploy_runtime::text::{Fault, Lang};

use crate::desktop::MacDesktop;

const MAIN_THREAD_LIMIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Native {
    observer: Mutex<Option<observer::Observer>>,
}

impl MacDesktop<Native> {
    /// The main thread must be running AppKit's event loop whenever it is used.
    pub fn new(lang: Lang) -> Self {
        Self::on(Native::default(), lang)
    }
}

fn on_main<T: Send + 'static>(work: impl FnOnce(MainThreadMarker) -> T + Send + 'static) -> Result<T, Fault> {
    if let Some(main) = MainThreadMarker::new() {
        return Ok(work(main));
    }
    let (sender, receiver) = mpsc::channel();
    DispatchQueue::main().exec_async(move || drop(sender.send(MainThreadMarker::new().map(work))));
    receiver.recv_timeout(MAIN_THREAD_LIMIT).ok().flatten().ok_or_else(|| {
        fault!(
            "Ploy's main thread didn't answer. Quit Ploy, and open it again.",
            "O fio principal do Ploy não respondeu. Sai do Ploy, e abre-o de novo."
        )
    })
}
