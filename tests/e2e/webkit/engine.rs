//! The browser port on WebKitGTK, with the tab, the scripts and the rules that macOS has.

use std::io::Write;
use std::process::ChildStdin;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use ploy_ports::{Browser, LoadFilter, News, Order, Stop, USER_AGENT};
use ploy_runtime::text::Fault;
use ploy_testkit::*;
use ploy_webkit::private_loads;
use ploy_webkit::tab::*;

pub struct WebKitGtk {
    open: Option<Arc<Mutex<Open>>>,
    desktop: Desktop,
}

struct Open {
    tab: Tab,
    view: ChildStdin,
}

impl Open {
    fn change(&mut self, change: impl FnOnce(&mut Tab) -> Vec<Command>) {
        for command in change(&mut self.tab) {
            writeln!(self.view, "{}", json!(command)).unwrap();
        }
    }
}

impl WebKitGtk {
    pub fn new() -> Self {
        Self { open: None, desktop: Desktop::start_with(&[("DESKTOP_SCREEN", "1400x1000x24")]) }
    }
}

impl Browser for WebKitGtk {
    fn open(&mut self, news: Sender<News>, filter: LoadFilter, _: &Stop) -> Result<(), Fault> {
        let settings = json!({
            "user_agent": USER_AGENT,
            "size": VIEW_SIZE,
            "world": WORLD,
            "own_script": OWN_WORLD_SCRIPT.as_str(),
            "page_scripts": PAGE_WORLD_SCRIPTS,
            "evaluator": EVALUATOR,
            "rules": private_loads::rules(),
        });
        let (view, signals) = super::start_view(&self.desktop, &settings);
        let open = Arc::downgrade(
            self.open.insert(Arc::new(Mutex::new(Open { tab: Tab::new(news, filter), view }))),
        );
        std::thread::spawn(move || {
            for (signal, open) in signals.map_while(|signal| Some((signal, open.upgrade()?))) {
                open.lock().unwrap().change(|tab| tab.hear(signal));
            }
        });
        Ok(())
    }

    fn order(&mut self, order: Order) {
        if let Some(open) = &self.open {
            open.lock().unwrap().change(|tab| tab.obey(order));
        }
    }

    fn close(&mut self) {
        self.open = None;
    }
}
