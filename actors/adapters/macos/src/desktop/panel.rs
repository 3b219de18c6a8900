//! The floating panel. Whoever runs the main thread draws it.

use std::sync::Arc;

use ploy_ports::{OnPress, Panel, PanelWords};
use ploy_runtime::screen::Point;
use ploy_runtime::text;
use ploy_runtime::text::Lang;

use crate::system::System;

#[derive(Clone, Copy)]
pub struct PanelHost {
    pub show: fn(PanelWords, OnPress) -> Option<Box<dyn Panel>>,
    /// Returns once no panel covers that point.
    pub avoid: fn(Point),
}

/// A panel that says when its button is the only way to stop.
pub(super) struct Noting<S> {
    pub shown: Box<dyn Panel>,
    pub system: Arc<S>,
    pub lang: Lang,
}

impl<S: System> Panel for Noting<S> {
    fn show(&self, action: &str) {
        if !self.system.secure_input() {
            return self.shown.show(action);
        }
        let noted = text!(
            "Secure input is on, so Esc can't stop Ploy · {action}",
            "Com a introdução segura ativa, o Esc não para o Ploy · {action}"
        );
        self.shown.show(noted.get(self.lang));
    }

    fn show_paused(&self, is_paused: bool) {
        self.shown.show_paused(is_paused);
    }
}
