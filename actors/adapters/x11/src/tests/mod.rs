//! The display against real apps in a private desktop.

mod keys;
mod pointer;
mod selection;
mod windows;

use std::sync::Arc;

use ploy_ports::Stop;
use ploy_ports::platform::{Changes, Guard, Input, TopLevel, Windows};
use ploy_runtime::action::Performed;
use ploy_runtime::screen::WindowId;
use ploy_testkit::{Desktop, Witness};

use crate::display::X11;

struct Scene {
    display: X11,
    app: Witness,
    window: WindowId,
    stop: Stop,
    desktop: Desktop,
}

fn display_of(desktop: &Desktop) -> X11 {
    X11::new(Some(desktop.env()["DISPLAY"].clone()), Arc::new(Changes::new(Default::default())))
}

impl Scene {
    fn new() -> Self {
        Self::on(Desktop::start())
    }

    fn on(desktop: Desktop) -> Self {
        let display = display_of(&desktop);
        let app = Witness::open(&desktop, "Ledger");
        Self { display, window: WindowId(app.window), app, stop: Stop::new(), desktop }
    }

    fn type_text(&self, text: &str) -> Performed {
        self.display.type_text(self.window, text, &self.stop, &mut |_| Ok(()))
    }

    fn top_level(&self) -> TopLevel {
        self.display.list().unwrap().into_iter().find(|window| window.id == self.window).unwrap()
    }

    fn is_in_front(&self) -> bool {
        self.display.front(&[self.top_level()], &self.stop).unwrap().is_some()
    }

    fn key_count(&self) -> usize {
        self.app.all_keys(&self.desktop).len()
    }
}

#[track_caller]
fn assert_not_sent(performed: Performed, because: &str) {
    assert!(matches!(&performed, Performed::NotSent(fault) if fault.0.en.contains(because)), "{performed:?}");
}
