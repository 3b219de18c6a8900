//! Tells the person, while they are elsewhere, that a task needs them or has ended.

use std::sync::Arc;
use std::thread;

use ploy_runtime::event::Status;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line};

use crate::app::App;

const MAX_BODY_CHARS: usize = 160;

pub fn needs_you() -> Text {
    text!("Ploy needs you", "O Ploy precisa de ti")
}

/// Whoever stopped a task knows it.
pub fn ending(status: Status) -> Option<Text> {
    match status {
        Status::Stopped => None,
        Status::Failed => Some(text!("Ploy couldn't finish", "O Ploy não conseguiu terminar")),
        _ => Some(text!("Ploy has finished", "O Ploy terminou")),
    }
}

impl App {
    /// It names the request alone, since an answer may hold what others near the screen shouldn't read.
    pub fn notify(&mut self, title: &Text, request: &str) {
        if self.is_focused {
            return;
        }
        let (host, title) = (Arc::clone(&self.host), title.get(self.lang).to_owned());
        let body = clip(&one_line(request), MAX_BODY_CHARS);
        self.notifying = Some(thread::spawn(move || host.notify(&title, &body)));
    }
}
