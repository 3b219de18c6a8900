//! The panel's line, which says so while Ploy waits for the person.

use std::sync::{Arc, Mutex, Weak};

use ploy_ports::Panel;
use ploy_ports::platform::lock;

struct Line {
    panel: Box<dyn Panel>,
    action: String,
    is_paused: bool,
}

#[derive(Default)]
pub struct Notice(Mutex<Weak<Mutex<Line>>>);

struct Shared(Arc<Mutex<Line>>);

impl Notice {
    /// The same panel, which this may write on for as long as it lives.
    pub fn share(&self, panel: Box<dyn Panel>) -> Box<dyn Panel> {
        let line = Arc::new(Mutex::new(Line { panel, action: String::new(), is_paused: false }));
        *lock(&self.0) = Arc::downgrade(&line);
        Box::new(Shared(line))
    }

    /// Shows these words in place of the action, or with none the action again. A pause has its own.
    pub fn show(&self, words: Option<&str>) {
        if let Some(line) = lock(&self.0).upgrade()
            && let Line { panel, action, is_paused: false } = &*lock(&line)
        {
            panel.show(words.unwrap_or(action));
        }
    }
}

impl Panel for Shared {
    fn show(&self, action: &str) {
        let mut line = lock(&self.0);
        action.clone_into(&mut line.action);
        line.panel.show(action);
    }

    fn show_paused(&self, is_paused: bool) {
        let mut line = lock(&self.0);
        line.is_paused = is_paused;
        line.panel.show_paused(is_paused);
    }
}
