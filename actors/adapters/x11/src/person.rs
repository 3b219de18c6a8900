//! Hearing the person, and keeping their keys out of the windows that Ploy brings forward.
//!
//! While a window is kept for them, every other has a grab on all keys, which is lifted only for Ploy's own. A key that
//! trips it is held by the server until their window has the focus again, and is then replayed.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::{Person, lock};
use ploy_runtime::screen::{Point, WindowId};
use ploy_runtime::text::Fault;
use x11rb::CURRENT_TIME;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, Device, DeviceType, XIEventMask};
use x11rb::protocol::xproto::{
    Allow, BUTTON_PRESS_EVENT, ConnectionExt as _, EventMask, Grab, GrabMode, InputFocus, KEY_PRESS_EVENT,
    Keysym, MOTION_NOTIFY_EVENT, ModMask, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::display::X11;
use super::link::{Link, failed, reply, x_window};

/// A gesture's use of the connection may take in an event, which then wakes nobody.
const EVENT_CHECK: Duration = Duration::from_millis(10);
/// How long keys are kept for a window after Ploy's last word of it, as when an MCP client has gone quiet.
const KEEPING_LIMIT: Duration = Duration::from_secs(30);
/// How long a key is held for a window that must first be shown.
const RETURN_LIMIT: Duration = Duration::from_millis(500);
const RETURN_CHECK: Duration = Duration::from_millis(2);
/// Control, Meta, Alt and Super, which start the shortcuts that switch windows or suspend Ploy.
const CHOOSING_KEYS: [Keysym; 8] = [0xffe3, 0xffe4, 0xffe7, 0xffe8, 0xffe9, 0xffea, 0xffeb, 0xffec];

pub(super) struct Listener {
    link: Link,
    /// Trips when its thread has ended.
    ended: Stop,
    heard: Mutex<Heard>,
    keeping: Mutex<Keeping>,
}

#[derive(Clone, Copy, Default)]
struct Heard {
    input: Option<Instant>,
    choice: Option<Instant>,
}

#[derive(Default)]
struct Keeping {
    /// It outlasts the grabs, since one may have caught a key as they ended.
    home: Window,
    since: Option<Instant>,
    grabbed: Vec<Window>,
}

impl Listener {
    pub fn start(shared: &Link, until: Stop) -> Result<Arc<Self>, Fault> {
        let link = shared.listening(EventMask::PROPERTY_CHANGE)?;
        let mut simulated = link.simulated_keyboards()?;
        simulated.extend(link.devices(DeviceType::SLAVE_POINTER, true)?);
        let simulated: Vec<_> = simulated.iter().map(|device| device.deviceid).collect();
        let mask = vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_MOTION];
        let raw = xinput::EventMask { deviceid: Device::ALL_MASTER.into(), mask };
        link.x.xinput_xi_select_events(link.root, &[raw]).map_err(failed)?;
        // So that it is served while a gesture has grabbed the server.
        link.x.xtest_grab_control(true).map_err(failed)?.check().map_err(failed)?;
        let (ended, heard, keeping) = Default::default();
        let listener = Arc::new(Self { link, ended, heard, keeping });
        let for_thread = listener.clone();
        let listen = move || {
            let _ending = for_thread.ended.clone().drop_guard();
            for_thread
                .listen(&simulated, &until)
                .inspect_err(|it| tracing::debug!("the person is unheard: {it}"))
        };
        std::thread::Builder::new().name("x11-person".into()).spawn(listen).map_err(failed)?;
        Ok(listener)
    }

    pub fn is_alive(&self) -> bool {
        !self.ended.is_cancelled()
    }

    fn listen(&self, simulated: &[u16], until: &Stop) -> Result<(), Fault> {
        let link = &self.link;
        let is_own = |source, kind, detail| simulated.contains(&source) && link.sent.claim(kind, detail);
        while !until.is_cancelled() {
            match link.next_event(EVENT_CHECK)? {
                Some(Event::XinputRawMotion(it)) if !is_own(it.sourceid, MOTION_NOTIFY_EVENT, 0) => {
                    self.hear(false)?
                }
                Some(Event::XinputRawButtonPress(it))
                    if !is_own(it.sourceid, BUTTON_PRESS_EVENT, it.detail) =>
                {
                    // The wheel's turns are buttons too.
                    self.hear(it.detail <= 3)?
                }
                Some(Event::XinputRawKeyPress(it)) if !is_own(it.sourceid, KEY_PRESS_EVENT, it.detail) => {
                    self.hear(false)?;
                    let symbols =
                        reply(link.x.get_keyboard_mapping(it.detail.try_into().map_err(failed)?, 1))?.keysyms;
                    self.hear(symbols.first().is_some_and(|it| CHOOSING_KEYS.contains(it)))?;
                }
                Some(Event::KeyPress(_)) => self.send_home()?,
                Some(Event::PropertyNotify(it)) if it.atom == link.atoms._NET_CLIENT_LIST_STACKING => {
                    self.grab_others(&mut lock(&self.keeping))?
                }
                _ => {}
            }
            if lock(&self.keeping).since.is_some_and(|since| since.elapsed() > KEEPING_LIMIT) {
                self.keep(None)?;
            }
        }
        self.keep(None)
    }

    fn hear(&self, may_choose: bool) -> Result<(), Fault> {
        let now = Some(Instant::now());
        lock(&self.heard).input = now;
        if may_choose {
            lock(&self.heard).choice = now;
            self.keep(None)?;
        }
        Ok(())
    }

    /// Lets a key that was caught go on, to the person's own window.
    fn send_home(&self) -> Result<(), Fault> {
        self.hear(false)?;
        let (link, home) = (&self.link, lock(&self.keeping).home);
        link.ask_to_raise(home)?;
        // The window manager may be slow, so the focus is also set without it.
        let focus = || link.x.set_input_focus(InputFocus::POINTER_ROOT, home, CURRENT_TIME);
        let deadline = Instant::now() + RETURN_LIMIT;
        while focus().map_err(failed)?.check().is_err() && Instant::now() < deadline {
            std::thread::sleep(RETURN_CHECK);
        }
        link.x.allow_events(Allow::REPLAY_KEYBOARD, CURRENT_TIME).map_err(failed)?;
        link.sync()
    }

    fn keep(&self, home: Option<Window>) -> Result<(), Fault> {
        let mut keeping = lock(&self.keeping);
        if home != Some(keeping.home) {
            std::mem::take(&mut keeping.grabbed).into_iter().try_for_each(|it| self.ungrab(it))?;
        }
        (keeping.home, keeping.since) = (home.unwrap_or(keeping.home), home.map(|_| Instant::now()));
        self.grab_others(&mut keeping)?;
        self.link.sync()
    }

    fn grab_others(&self, keeping: &mut Keeping) -> Result<(), Fault> {
        if keeping.since.is_none() {
            return Ok(());
        }
        let clients = self.link.property(self.link.root, self.link.atoms._NET_CLIENT_LIST_STACKING)?;
        // With their window closed, their keys go wherever the focus does.
        if !clients.has(keeping.home) {
            keeping.since = None;
            return std::mem::take(&mut keeping.grabbed).into_iter().try_for_each(|it| self.ungrab(it));
        }
        let others: Vec<_> = clients.numbers().filter(|&it| it != keeping.home).collect();
        others.iter().filter(|it| !keeping.grabbed.contains(it)).try_for_each(|&it| self.grab(it))?;
        keeping.grabbed = others;
        Ok(())
    }

    fn grab(&self, window: Window) -> Result<(), Fault> {
        let grab =
            self.link.x.grab_key(false, window, ModMask::ANY, Grab::ANY, GrabMode::ASYNC, GrabMode::SYNC);
        grab.map(|it| it.ignore_error()).map_err(failed)
    }

    fn ungrab(&self, window: Window) -> Result<(), Fault> {
        self.link.x.ungrab_key(Grab::ANY, window, ModMask::ANY).map(|it| it.ignore_error()).map_err(failed)
    }

    /// Lets Ploy's own keys through to a window. It gives nothing, and doesn't call `send`, if a key of the person's is
    /// down: it may have been caught, and Ploy's would then follow it to their window.
    pub fn letting_through<T>(&self, window: Window, send: impl FnOnce() -> T) -> Result<Option<T>, Fault> {
        let keeping = lock(&self.keeping);
        if !keeping.grabbed.contains(&window) {
            drop(keeping);
            return Ok(Some(send()));
        }
        self.ungrab(window)?;
        let sent = (reply(self.link.x.query_keymap())?.keys == [0; 32]).then(send);
        self.grab(window)?;
        self.link.sync()?;
        if sent.is_none() {
            self.hear(false)?;
        }
        Ok(sent)
    }
}

impl Person for X11 {
    fn last_input(&self) -> Option<Instant> {
        lock(&self.listener().ok()?.heard).input
    }

    fn last_choice(&self) -> Option<Instant> {
        lock(&self.listener().ok()?.heard).choice
    }

    fn pointer(&self) -> Option<Point> {
        let link = self.link().ok()?;
        let pointer = reply(link.x.query_pointer(link.root)).ok()?;
        Some(Point { x: pointer.root_x.into(), y: pointer.root_y.into() })
    }

    fn put_pointer(&self, at: Point) {
        self.link().and_then(|link| link.move_pointer(at).and_then(|()| link.sync())).ok();
    }

    fn keep_keys_for(&self, window: Option<WindowId>) {
        self.listener().and_then(|it| it.keep(window.map(x_window))).ok();
    }
}
