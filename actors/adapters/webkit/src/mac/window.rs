//! The app's window, as other threads hold it.

use std::rc::Rc;

use ploy_ports::{BarWords, Window, WindowNews, Windows};
use ploy_runtime::text::{Fault, Lang};

use super::event_loop::{ask_main, new_id, on_main};
use super::faults::require_recent_macos;
use super::menu_bar;
use super::open_window::Shown;
use crate::bridge;

pub struct AppWindows {
    /// The menu bar's language.
    pub lang: Lang,
}

impl Windows for AppWindows {
    fn open(
        &self,
        html: &str,
        size: [u32; 2],
        hear: Box<dyn Fn(WindowNews) + Send>,
    ) -> Result<Box<dyn Window>, Fault> {
        require_recent_macos()?;
        let (handle, html, lang) = (Handle(new_id()), html.to_owned(), self.lang);
        let id = handle.0;
        ask_main(move |stage, target| {
            menu_bar::install(stage.main, lang);
            Shown::open(target, html, size, Rc::<dyn Fn(WindowNews) + Send>::from(hear))
                .map(|shown| drop(stage.windows.insert(id, shown)))
        })??;
        Ok(Box::new(handle))
    }
}

struct Handle(u64);

impl Handle {
    fn with(&self, job: impl FnOnce(&Shown) + Send + 'static) {
        let id = self.0;
        on_main(move |stage, _| stage.windows.get(&id).map_or((), job));
    }
}

impl Window for Handle {
    fn post(&self, message: &serde_json::Value) {
        let script = bridge::delivery(message);
        self.with(move |shown| shown.run(&script));
    }

    fn bring_forward(&self) {
        self.with(Shown::bring_forward);
    }

    fn open_bar(&self, words: BarWords) -> bool {
        let id = self.0;
        on_main(move |stage, _| {
            stage.windows.get(&id).map_or((), |shown| shown.open_bar(stage.main, &words))
        });
        true
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let id = self.0;
        on_main(move |stage, _| drop(stage.windows.remove(&id)));
    }
}
