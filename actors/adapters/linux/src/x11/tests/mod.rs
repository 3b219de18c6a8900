//! The display against real apps in a private desktop.

mod keys;
mod pointer;
mod windows;

use ploy_ports::Stop;
use ploy_runtime::action::Performed;
use ploy_runtime::screen::WindowId;
use ploy_testkit::{Desktop, Witness};

use super::{Display, TopLevel};

struct Scene {
    display: Display,
    app: Witness,
    window: WindowId,
    stop: Stop,
    desktop: Desktop,
}

impl Scene {
    fn new() -> Self {
        Self::on(Desktop::start())
    }

    fn on(desktop: Desktop) -> Self {
        let display = Display::connect_to(&desktop.env()["DISPLAY"]).unwrap();
        let app = Witness::open(&desktop, "Ledger");
        Self { display, window: WindowId(app.window), app, stop: Stop::new(), desktop }
    }

    fn type_text(&self, text: &str) -> Performed {
        self.display.type_text(self.window, text, &self.stop, &mut |_| Ok(()))
    }

    fn top_level(&self) -> TopLevel {
        self.display.windows().unwrap().into_iter().find(|window| window.id == self.window).unwrap()
    }

    fn key_count(&self) -> usize {
        self.app.all_keys(&self.desktop).len()
    }
}

#[track_caller]
fn assert_not_sent(performed: Performed, because: &str) {
    assert!(matches!(&performed, Performed::NotSent(fault) if fault.0.en.contains(because)), "{performed:?}");
}
