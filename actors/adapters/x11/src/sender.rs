//! What keys and the pointer share: sending only to the window in front, at the app's own pace.

use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::faults;
use ploy_ports::platform::Halt;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{ConnectionExt as _, GetStateReply, Group};
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt as _, EventMask, GrabMode, GrabStatus, ModMask, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::link::{Link, failed, reply, reply_if_there};
use super::manage::STOP_CHECK;
use super::modifiers::CORE_KEYBOARD;
use super::person::Listener;

/// How long an app may take over one key.
const ANSWER_LIMIT: Duration = Duration::from_secs(8);
/// How long the person may go on holding a modifier, as they might after answering a card.
const RELEASE_LIMIT: Duration = Duration::from_secs(2);
/// The pause after input for an app that has no way to say when it has read it.
const BLIND_PAUSE: Duration = Duration::from_millis(6);

/// One gesture's way to one window.
pub(super) struct Sender<'a> {
    pub link: Link,
    listener: &'a Listener,
    pub window: Window,
    pub stop: &'a Stop,
    /// The characters that have gone out.
    pub typed: u32,
    pub answers_pings: bool,
    pings: u32,
    pub sent_any: bool,
    /// A popup may have appeared since the keyboard was last known to be free.
    popup_came: bool,
}

impl<'a> Sender<'a> {
    pub fn open(
        shared: &Link,
        listener: &'a Listener,
        window: Window,
        stop: &'a Stop,
    ) -> Result<Self, Fault> {
        // An app answers a ping to the root window: GTK to those who watch its children, Qt to those who watch it.
        let answers = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY;
        let link = shared.listening(EventMask::PROPERTY_CHANGE | answers)?;
        reply(link.x.xkb_use_extension(1, 0))?;
        link.tidy_up()?;
        if !stop.is_cancelled() {
            link.activate(window, stop)?;
        }
        let answers_pings = link.property(window, link.atoms.WM_PROTOCOLS)?.has(link.atoms._NET_WM_PING);
        link.note_gesture(window, None)?;
        Ok(Self {
            link,
            listener,
            window,
            stop,
            typed: 0,
            answers_pings,
            pings: 0,
            sent_any: false,
            popup_came: true,
        })
    }

    /// Runs a gesture with no modifier locked but those `kept`, and locks the others again. It gets the layout's group.
    pub fn without_locks(
        &mut self,
        kept: ModMask,
        gesture: impl FnOnce(&mut Self, Group) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let state = reply(self.link.x.xkb_get_state(CORE_KEYBOARD))?;
        let locks = state.locked_mods.remove(kept);
        self.link.unlock(locks)?;
        let result = gesture(self, state.group);
        self.link.lock(locks, locks)?;
        self.link.sync()?;
        result
    }

    /// Sends the events that `choose` gives, each a kind and a key or button, if the window is in front
    /// and the person holds no modifier. They go out together, so a stop never leaves a key down.
    pub fn send(
        &mut self,
        choose: impl Fn(&Link, &GetStateReply) -> Result<Vec<(u8, u8)>, Fault>,
    ) -> Result<(), Halt> {
        let deadline = Instant::now() + RELEASE_LIMIT;
        loop {
            // While the server is grabbed, no other window can come forward between the check and the keys.
            self.link.x.grab_server().map_err(failed)?;
            let sent = self.send_if_ready(&choose);
            self.link.x.ungrab_server().map_err(failed)?;
            self.link.x.flush().map_err(failed)?;
            if sent? {
                return Ok(());
            }
            if Instant::now() > deadline {
                return Err(faults::modifier_held().into());
            }
            self.next_event(STOP_CHECK)?;
        }
    }

    /// The same for events that `send` sends by itself.
    pub fn send_by(&mut self, send: impl Fn(&Link, &GetStateReply) -> Result<(), Fault>) -> Result<(), Halt> {
        self.send(|link, state| send(link, state).map(|()| Vec::new()))?;
        self.sent_any = true;
        Ok(())
    }

    /// Fails unless keys could go to the window now.
    pub fn check_front(&mut self) -> Result<(), Halt> {
        self.send(|_, _| Ok(Vec::new()))
    }

    fn send_if_ready(
        &mut self,
        choose: impl Fn(&Link, &GetStateReply) -> Result<Vec<(u8, u8)>, Fault>,
    ) -> Result<bool, Halt> {
        let state = self.link.x.xkb_get_state(CORE_KEYBOARD);
        let in_front = self.link.is_in_front(self.window)?;
        let state = reply(state)?;
        if self.stop.is_cancelled() {
            return Err(Halt::Stopped);
        }
        if !in_front {
            return Err(Halt::FrontChanged);
        }
        while self.next_event(Duration::ZERO)?.is_some() {}
        if std::mem::take(&mut self.popup_came) && self.keyboard_is_taken()? {
            return Err(if self.sent_any {
                Halt::FrontChanged
            } else {
                Halt::Failed(fault!(
                    "Another app's menu or a lock screen has taken the keyboard. It must be closed by hand.",
                    "Um menu de outra aplicação ou o bloqueio do ecrã tomou o teclado. Fecha-o primeiro."
                ))
            });
        }
        if u16::from(state.base_mods) != 0 {
            return Ok(false);
        }
        if u16::from(state.latched_mods) != 0 {
            self.link.unlatch(state.latched_mods)?;
        }
        let (link, sent_any) = (&self.link, &mut self.sent_any);
        let send = || {
            for (kind, detail) in choose(link, &state)? {
                *sent_any = true;
                link.simulate(kind, detail)?;
            }
            link.sync()
        };
        Ok(self.listener.letting_through(self.window, send)?.transpose()?.is_some())
    }

    /// Whether another app's menu, a launcher or a lock screen gets every key, though the focus hasn't moved.
    fn keyboard_is_taken(&self) -> Result<bool, Fault> {
        let (link, popups) = (&self.link, self.link.popups()?);
        let pid = link.pid(self.window)?;
        if popups.first().is_none_or(|top| top.pid == pid) {
            return Ok(false);
        }
        // Trying to take the keyboard is the only way to ask. Apps notice it, hence only with cause.
        let grab = link.x.grab_keyboard(true, self.window, CURRENT_TIME, GrabMode::ASYNC, GrabMode::ASYNC);
        let taken = reply(grab)?.status == GrabStatus::ALREADY_GRABBED;
        link.x.ungrab_keyboard(CURRENT_TIME).map_err(failed)?;
        Ok(taken)
    }

    fn next_event(&mut self, limit: Duration) -> Result<Option<Event>, Fault> {
        let event = self.link.next_event(limit)?;
        self.popup_came |= matches!(event, Some(Event::MapNotify(_)));
        Ok(event)
    }

    /// Waits until the app has read everything sent so far, so that a stop leaves nothing in its queue.
    pub fn catch_up(&mut self) -> Result<(), Halt> {
        let stop = self.stop;
        if self.await_app(ANSWER_LIMIT, || stop.is_cancelled())? {
            return Ok(());
        }
        Err(if stop.is_cancelled() { Halt::Stopped } else { Halt::Failed(faults::not_responding()) })
    }

    /// Whether the app read its input, or closed the window, before the limit passed.
    pub fn await_app(&mut self, limit: Duration, give_up: impl Fn() -> bool) -> Result<bool, Fault> {
        if !self.answers_pings {
            self.pause(BLIND_PAUSE)?;
            return Ok(true);
        }
        self.pings += 1;
        let (link, ping) = (&self.link, [self.link.atoms._NET_WM_PING, self.pings, self.window, 0, 0]);
        let message = ClientMessageEvent::new(32, self.window, link.atoms.WM_PROTOCOLS, ping);
        link.x.send_event(false, self.window, EventMask::NO_EVENT, message).map_err(failed)?.ignore_error();
        let deadline = Instant::now() + limit;
        while !give_up() && Instant::now() < deadline {
            match self.next_event(STOP_CHECK)? {
                Some(Event::ClientMessage(answer)) if answer.data.as_data32()[..3] == ping[..3] => {
                    return Ok(true);
                }
                None if reply_if_there(self.link.x.get_window_attributes(self.window))?.is_none() => {
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Lets time pass where the app gives no sign to wait for.
    pub fn pause(&mut self, length: Duration) -> Result<(), Fault> {
        self.link.sync()?;
        let deadline = Instant::now() + length;
        while !self.stop.is_cancelled()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            self.next_event(left.min(STOP_CHECK))?;
        }
        Ok(())
    }
}

impl Link {
    pub fn simulate(&self, kind: u8, detail: u8) -> Result<(), Fault> {
        self.sent.note(kind, detail);
        self.x.xtest_fake_input(kind, detail, CURRENT_TIME, x11rb::NONE, 0, 0, 0).map(drop).map_err(failed)
    }
}
