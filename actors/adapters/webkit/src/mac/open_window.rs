//! The app's window and its web view, on the main thread.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use ploy_ports::{BarWords, WINDOW_CLASS, WindowNews};
use ploy_runtime::text::Fault;
use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::window::{WindowBuilder, WindowId};
use wry::{NewWindowResponse, PermissionResponse, WebView, WebViewBuilder, WebViewBuilderExtDarwin};

use super::bar::Bar;
use super::faults::not_opened;
use crate::bridge;

const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 400.0);

pub struct Shown {
    // The view goes before its window.
    view: WebView,
    window: tao::window::Window,
    hear: Rc<dyn Fn(WindowNews)>,
    bar: OnceCell<Retained<Bar>>,
}

impl Shown {
    pub fn open<T>(
        target: &EventLoopWindowTarget<T>,
        html: String,
        [width, height]: [u32; 2],
        hear: Rc<dyn Fn(WindowNews)>,
    ) -> Result<Self, Fault> {
        let size = LogicalSize::new(f64::from(width), f64::from(height));
        let window = WindowBuilder::new().with_title(WINDOW_CLASS).with_inner_size(size);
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
        Ok(Self { view, window, hear, bar: OnceCell::new() })
    }

    pub fn run(&self, script: &str) {
        if let Err(error) = self.view.evaluate_script(script) {
            tracing::warn!("the window took no script: {error}");
        }
    }

    pub fn bring_forward(&self) {
        self.window.set_minimized(false);
        self.window.set_focus();
    }

    pub fn open_bar(&self, main: MainThreadMarker, words: &BarWords) {
        self.bar.get_or_init(|| Bar::new(main, Rc::clone(&self.hear))).show(words);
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

impl Drop for Shown {
    fn drop(&mut self) {
        self.bar.get().into_iter().for_each(|bar| bar.hide());
    }
}
