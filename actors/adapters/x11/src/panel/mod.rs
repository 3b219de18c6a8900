//! The floating panel: a small window that bypasses the window manager, so it lies over every app on every
//! desktop and can't be given the focus. A thread of its own draws it, and no task waits for that.

mod place;

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use ploy_display::panel::{Face, Look};
use ploy_ports::platform::lock;
use ploy_ports::{OnPress, Panel, PanelWords, Pixels, WINDOW_CLASS};
use ploy_runtime::screen::{Point, Rect};
use ploy_runtime::text::Fault;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ClipOrdering, ConfigureWindowAux,
    ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, ImageFormat, PropMode, Rectangle, StackMode,
    Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use self::place::Places;
use super::link::{Link, failed};

/// How long the app under the panel gets to draw what the panel covered. Nothing says when it has.
const REDRAW_LIMIT: Duration = Duration::from_millis(200);
const REDRAW_CHECK: Duration = Duration::from_millis(8);

struct Floating {
    link: Link,
    window: Window,
    /// Held while the window is shown or moved, so that it never lands where Ploy is about to click.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    face: Face,
    /// Where Ploy last used the pointer.
    kept_clear: Vec<Rect>,
    /// Where it may be and where it is, once it is on the screen.
    shown: Option<(Places, Rect)>,
}

struct Handle(Arc<Floating>);

/// A display's panel, while it has one.
#[derive(Default)]
pub struct PanelSlot(Mutex<Weak<Floating>>);

impl PanelSlot {
    pub fn open(&self, link: &Link, words: PanelWords, on_press: OnPress) -> Result<Box<dyn Panel>, Fault> {
        let link = link.listening(EventMask::NO_EVENT)?;
        let window = link.x.generate_id().map_err(failed)?;
        let events = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::STRUCTURE_NOTIFY;
        let attributes = CreateWindowAux::new().override_redirect(1).event_mask(events);
        let kind = WindowClass::INPUT_OUTPUT;
        link.x.create_window(0, window, link.root, 0, 0, 1, 1, 0, kind, 0, &attributes).map_err(failed)?;
        let floating = Arc::new(Floating { link, window, state: Mutex::default() });
        *lock(&self.0) = Arc::downgrade(&floating);
        let for_thread = Arc::clone(&floating);
        let serve =
            move || for_thread.serve(words, &on_press).inspect_err(|it| tracing::info!("no panel: {it}"));
        thread::Builder::new().name("panel".into()).spawn(serve).map_err(failed)?;
        Ok(Box::new(Handle(floating)))
    }

    /// Moves the panel, if there is one, off these points.
    pub(super) fn clear_the_way(&self, points: &[Point]) {
        let Some(panel) = lock(&self.0).upgrade() else { return };
        let mut state = lock(&panel.state);
        state.kept_clear = points.iter().map(|&Point { x, y }| Rect { x, y, width: 1, height: 1 }).collect();
        if let State { kept_clear, shown: Some((places, at)), .. } = &mut *state
            && kept_clear.iter().any(|&point| point.overlap(*at).is_some())
        {
            *at = places.clear_of(kept_clear).unwrap_or(*at);
            panel.put_at(*at).and_then(|()| panel.link.sync()).ok();
        }
    }

    /// Takes the panel out of an area for as long as `take` runs. That gets the part of the screen that
    /// still shows the panel, if the app was too slow to draw over it.
    pub(super) fn without_panel<T>(
        &self,
        area: Rect,
        capture: impl Fn(Rect) -> Result<Pixels, Fault>,
        take: impl FnOnce(Option<Rect>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(panel) = lock(&self.0).upgrade() else { return take(None) };
        let mut state = lock(&panel.state);
        let State { kept_clear, shown: Some((places, at)), .. } = &mut *state else { return take(None) };
        let Some(covered) = area.overlap(*at) else { return take(None) };
        let with_panel = capture(covered)?;
        // Where the panel can stay out of the window, it is only ever moved once.
        match places.clear_of(&[&kept_clear[..], &[area]].concat()) {
            Some(clear) => *at = panel.put_at(clear).map(|()| clear)?,
            None => drop(panel.link.x.unmap_window(panel.window)),
        }
        panel.link.sync()?;
        let (deadline, mut last) = (Instant::now() + REDRAW_LIMIT, with_panel.clone());
        while let Ok(now) = capture(covered)
            && (std::mem::replace(&mut last, now) != last || last == with_panel)
            && Instant::now() < deadline
        {
            thread::sleep(REDRAW_CHECK);
        }
        let taken = take((last == with_panel).then_some(covered));
        panel.put_at(*at)?;
        taken
    }
}

impl Floating {
    /// Draws the panel and hears its buttons, until the window is destroyed.
    fn serve(&self, words: PanelWords, on_press: &OnPress) -> Result<(), Fault> {
        let (x, window) = (&self.link.x, self.window);
        let look = Look::new(words, place::scale(&self.link)?)?;
        let places = Places::on(&self.link, look.width, look.height)?;
        self.dress(&look)?;
        self.draw(&look)?;
        {
            let mut state = lock(&self.state);
            let at = places.clear_of(&state.kept_clear).unwrap_or(places.usual());
            self.put_at(at)?;
            self.link.sync()?;
            state.shown = Some((places, at));
        }
        loop {
            let button_at = |x: i16, y: i16| look.button_at(Point { x: x.into(), y: y.into() });
            match x.wait_for_event().map_err(failed)? {
                Event::ButtonPress(it) if it.detail == 1 => {
                    lock(&self.state).face.held = button_at(it.event_x, it.event_y)
                }
                Event::ButtonRelease(it) if it.detail == 1 => {
                    let held = lock(&self.state).face.held.take();
                    held.filter(|_| held == button_at(it.event_x, it.event_y)).map(on_press);
                }
                // The action has changed, and a window may have opened over the panel.
                Event::ClientMessage(_) => {
                    x.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))
                        .map_err(failed)?;
                }
                Event::DestroyNotify(_) => return Ok(()),
                _ => continue,
            }
            self.draw(&look)?;
        }
    }

    fn dress(&self, look: &Look) -> Result<(), Fault> {
        let (Link { x, atoms, .. }, window) = (&self.link, self.window);
        if self.link.screen().root_depth != 24 {
            return Err(failed("the screen doesn't have 24-bit colour"));
        }
        let class = format!("panel\0{WINDOW_CLASS}\0");
        let (text, replace) = (AtomEnum::STRING, PropMode::REPLACE);
        x.change_property8(replace, window, AtomEnum::WM_CLASS, text, class.as_bytes()).map_err(failed)?;
        let pid = [std::process::id()];
        x.change_property32(replace, window, atoms._NET_WM_PID, AtomEnum::CARDINAL, &pid).map_err(failed)?;
        let kind = [atoms._NET_WM_WINDOW_TYPE_NOTIFICATION];
        x.change_property32(replace, window, atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &kind)
            .map_err(failed)?;
        let size = ConfigureWindowAux::new().width(u32::from(look.width)).height(u32::from(look.height));
        x.configure_window(window, &size).map_err(failed)?;
        let row = |(y, inset): (i16, u16)| Rectangle {
            x: inset.cast_signed(),
            y,
            width: look.width - 2 * inset,
            height: 1,
        };
        let outline: Vec<_> = (0..).zip(look.insets()).map(row).collect();
        // A server with no shapes shows square corners.
        x.shape_rectangles(SO::SET, SK::BOUNDING, ClipOrdering::YX_BANDED, window, 0, 0, &outline).ok();
        Ok(())
    }

    /// As the window's background, which the server redraws by itself.
    fn draw(&self, look: &Look) -> Result<(), Fault> {
        let (Link { x, atoms, .. }, window) = (&self.link, self.window);
        let face = lock(&self.state).face.clone();
        let pixels = look.draw(&face);
        let (picture, brush) = (x.generate_id().map_err(failed)?, x.generate_id().map_err(failed)?);
        let send = || {
            x.create_pixmap(24, picture, window, look.width, look.height)?;
            x.create_gc(brush, picture, &CreateGCAux::new())?;
            x.put_image(
                ImageFormat::Z_PIXMAP,
                picture,
                brush,
                look.width,
                look.height,
                0,
                0,
                0,
                24,
                &pixels,
            )?;
            x.change_window_attributes(window, &ChangeWindowAttributesAux::new().background_pixmap(picture))?;
            x.free_gc(brush)?;
            x.free_pixmap(picture)?;
            x.clear_area(false, window, 0, 0, 0, 0)?;
            let title = format!("{}: {}", look.words.heading, face.action);
            for name in [atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()] {
                x.change_property8(PropMode::REPLACE, window, name, atoms.UTF8_STRING, title.as_bytes())?;
            }
            x.flush()
        };
        send().map_err(failed)
    }

    fn put_at(&self, at: Rect) -> Result<(), Fault> {
        let place = ConfigureWindowAux::new().x(at.x).y(at.y).stack_mode(StackMode::ABOVE);
        self.link.x.configure_window(self.window, &place).map_err(failed)?;
        self.link.x.map_window(self.window).map_err(failed)?;
        self.link.x.flush().map_err(failed)
    }
}

impl Panel for Handle {
    fn show(&self, action: &str) {
        self.change(|face| action.clone_into(&mut face.action));
    }

    fn show_paused(&self, is_paused: bool) {
        self.change(|face| face.is_paused = is_paused);
    }
}

impl Handle {
    fn change(&self, change: impl FnOnce(&mut Face)) {
        let Floating { link, window, state } = &*self.0;
        change(&mut lock(state).face);
        let nudge = ClientMessageEvent::new(32, *window, AtomEnum::WM_NAME, [0; 5]);
        link.x.send_event(false, *window, EventMask::NO_EVENT, nudge).and_then(|_| link.x.flush()).ok();
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let Floating { link, window, .. } = &*self.0;
        link.x.destroy_window(*window).and_then(|_| link.x.flush()).ok();
    }
}
