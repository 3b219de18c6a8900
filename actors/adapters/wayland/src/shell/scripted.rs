//! A compositor that tells only the scripts inside it, which are in `scripts/`. Each order is answered with the layout.

use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::text::Fault;
use ploy_runtime::words::clip;

use super::{Layout, Shell};
use crate::compositor::{Compositor, failed};

pub const INTERFACE: &str = "app.ploy.Windows";

pub trait Script: Send + Sync {
    /// The layout after an order for a window, as JSON.
    fn ask(&self, verb: &'static str, id: String) -> Result<String, Fault>;

    fn look(&self) -> Result<Layout, Fault> {
        let answer = self.ask("look", String::new())?;
        serde_json::from_str(&answer).map_err(|error| failed(format_args!("{error}: {}", clip(&answer, 80))))
    }

    fn works(&self) -> bool {
        self.look()
            .inspect_err(|it| tracing::info!("the compositor tells no script of windows: {it}"))
            .is_ok()
    }
}

impl<S: Script> Shell for S {
    fn layout(&self, _: &Compositor) -> Result<Layout, Fault> {
        self.look()
    }

    fn activate(&self, surface: u64, _: &Compositor) -> Result<(), Fault> {
        self.ask("activate", surface.to_string()).map(drop)
    }

    fn press_button(&self, surface: u64, button: WindowButton, _: &Compositor) -> Result<(), Fault> {
        let verb = match button {
            WindowButton::Close => "close",
            WindowButton::Minimise => "minimise",
            WindowButton::Maximise => "maximise",
            WindowButton::FullScreen => "fullscreen",
        };
        self.ask(verb, surface.to_string()).map(drop)
    }
}
