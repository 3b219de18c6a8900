//! The app's window.

use std::cell::Cell;
use std::process::{Command, Stdio};
use std::rc::Rc;

use ploy_ports::{WINDOW_CLASS, Window, WindowNews, Windows};
use ploy_runtime::text::{Fault, Lang};
use tao::dpi::LogicalSize;
use tao::window::{WindowBuilder, WindowId};
use wry::{NewWindowResponse, PermissionResponse, WebView, WebViewBuilder, WebViewBuilderExtDarwin};

use super::event_loop::{Target, not_opened, require_recent_macos};
use super::{Stage, ask_main, menu_bar, new_id, on_main};
use crate::bridge;

const SIZE: LogicalSize<f64> = LogicalSize::new(1120.0, 740.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 400.0);

pub struct AppWindows {
    /// The menu bar's language.
    pub lang: Lang,
}

impl Windows for AppWindows {
    fn open(&self, html: &str, hear: Box<dyn Fn(WindowNews) + Send>) -> Result<Box<dyn Window>, Fault> {
        require_recent_macos()?;
        let (handle, html, lang) = (Handle(new_id()), html.to_owned(), self.lang);
        let id = handle.0;
        ask_main(move |stage, target| {
            menu_bar::install(stage.main, lang);
            Shown::open(target, html, Rc::<dyn Fn(WindowNews) + Send>::from(hear))
                .map(|shown| drop(stage.windows.insert(id, shown)))
        })??;
        Ok(Box::new(handle))
    }
}

pub struct Shown {
    // The view goes before its window.
    view: WebView,
    window: tao::window::Window,
    hear: Rc<dyn Fn(WindowNews)>,
}

impl Shown {
    fn open(target: &Target, html: String, hear: Rc<dyn Fn(WindowNews)>) -> Result<Self, Fault> {
        let window = WindowBuilder::new().with_title(WINDOW_CLASS).with_inner_size(SIZE);
        let window = window.with_min_inner_size(LEAST_SIZE).build(target).map_err(not_opened)?;
        let (on_message, on_crash, is_first) = (Rc::clone(&hear), Rc::clone(&hear), Cell::new(true));
        let view = WebViewBuilder::new()
            .with_incognito(true)
            .with_initialization_script(bridge::opening())
            .with_ipc_handler(move |message| on_message(WindowNews::Message(message.into_body())))
            // The one navigation that is let is that to the document itself.
            .with_navigation_handler(move |url| is_first.replace(false) && url == "about:blank")
            .with_new_window_req_handler(|_, _| NewWindowResponse::Deny)
            .with_download_started_handler(|_, _| false)
            .with_permission_handler(|_| PermissionResponse::Deny)
            .with_on_web_content_process_terminate_handler(move || on_crash(WindowNews::Closed))
            .with_allow_link_preview(false)
            // Stop and a card's buttons work at the first click while another app is in front.
            .with_accept_first_mouse(true)
            .with_html(html)
            .build(&window)
            .map_err(not_opened)?;
        Ok(Self { view, window, hear })
    }

    pub fn run(&self, script: &str) {
        if let Err(error) = self.view.evaluate_script(script) {
            tracing::warn!("the window took no script: {error}");
        }
    }

    fn bring_forward(&self) {
        self.window.set_minimized(false);
        self.window.set_focus();
    }

    /// Whether it stays when the person closes that window. If not, its owner is told.
    pub fn outlasts(&self, closed: WindowId) -> bool {
        let is_closed = self.window.id() == closed;
        if is_closed {
            (self.hear)(WindowNews::Closed);
        }
        !is_closed
    }
}

/// The Finder and the Dock start no second Ploy, and tell the running one instead. With no window here,
/// this starts that second one, which shows the app or has its running copy do so.
pub fn reopen(stage: &Stage) {
    if let Some(shown) = stage.windows.values().next() {
        return shown.bring_forward();
    }
    std::thread::spawn(|| {
        let start = |program| Command::new(program).stdin(Stdio::null()).stdout(Stdio::null()).status();
        if let Err(error) = std::env::current_exe().and_then(start) {
            tracing::warn!("the app did not start: {error}");
        }
    });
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
}

impl Drop for Handle {
    fn drop(&mut self) {
        let id = self.0;
        on_main(move |stage, _| drop(stage.windows.remove(&id)));
    }
}
