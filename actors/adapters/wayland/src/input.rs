//! The input port.

use std::thread::sleep;
use std::time::Duration;

use ploy_display::keysyms::key_symbol;
use ploy_ports::Stop;
use ploy_ports::faults::{no_such_key, places_unknown};
use ploy_ports::platform::{Answer, Guard, Halt, Input, Typist, Windows, lock};
use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::{Point, WindowId};

use crate::display::Wayland;
use crate::pointer::Motion;
use crate::sender::Sender;

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(520);
const SCROLL_NOTCHES: usize = 5;

impl Input for Wayland {
    fn get_consent(&self, stop: &Stop) -> Answer<bool> {
        self.check_unlocked()?;
        let link = self.link()?;
        Ok(link.keyboards.is_some() || self.portal.get_consent(&*self.bus()?, link.has_places, stop)?)
    }

    fn awaits_consent(&self) -> Answer<bool> {
        Ok(self.portal.is_asking()?)
    }

    fn can_point(&self) -> bool {
        self.link().is_ok_and(|link| link.has_places)
    }

    fn type_text(&self, window: WindowId, text: &str, stop: &Stop, typist: &mut dyn Typist) -> Performed {
        self.send(window, stop, |sender| sender.type_text(text, typist))
    }

    fn press(&self, window: WindowId, shortcut: Shortcut, _: Guard, stop: &Stop) -> Performed {
        self.send(window, stop, |sender| {
            if let Key::Char(key) = shortcut.key {
                (key.is_ascii_graphic() || key.is_alphabetic()).then_some(()).ok_or_else(no_such_key)?;
                sender.check_typable(key.encode_utf8(&mut [0; 4]))?;
            }
            sender.link.prepare([key_symbol(shortcut.key)].into_iter())?;
            sender.strike(key_symbol(shortcut.key), shortcut.modifiers)
        })
    }

    fn click_holding(
        &self,
        window: WindowId,
        point: Point,
        button: MouseButton,
        count: u8,
        held: Modifiers,
        stop: &Stop,
    ) -> Performed {
        self.point(window, stop, |sender| {
            let last = lock(&sender.link.devices).last_press.filter(|last| last.1 == point);
            last.into_iter().for_each(|(at, _)| sleep(DOUBLE_CLICK_TIME.saturating_sub(at.elapsed())));
            sender.click(point, button, count, held)
        })
    }

    fn click_button(&self, window: WindowId, point: Point, stop: &Stop) -> Performed {
        self.point(window, stop, |sender| sender.click(point, MouseButton::Left, 1, Modifiers::empty()))
    }

    fn hover(&self, window: WindowId, point: Point, stop: &Stop) -> Performed {
        self.point(window, stop, |sender| sender.go_to(point))
    }

    fn scroll(&self, window: WindowId, point: Point, direction: Direction, stop: &Stop) -> Performed {
        self.point(window, stop, |sender| {
            sender.go_to(point)?;
            sender.use_pointer(&[Motion::Notch(direction); SCROLL_NOTCHES], Modifiers::empty())
        })
    }

    fn drag(&self, window: WindowId, from: Point, to: Point, stop: &Stop) -> Performed {
        self.point(window, stop, |sender| sender.drag(from, to))
    }

    /// The compositor lets go of what a device held when its program ends.
    fn tidy_up(&self, _: &Stop) -> Answer<()> {
        Ok(())
    }

    fn hears_keys(&self) -> bool {
        false
    }

    fn watch_escape(&self, _: Box<dyn Fn() + Send>, _: Stop) -> Answer<()> {
        Err(fault!(
            "Under Wayland no program hears the keys that go to another. For a key that stops Ploy, give the command \
             `ploy stop` a shortcut: on GNOME and KDE in Settings › Keyboard, and on sway with `bindsym Ctrl+Alt+Escape \
             exec ploy stop`.",
            "No Wayland nenhum programa ouve as teclas que vão para outro. Para teres uma tecla que pare o Ploy, dá um \
             atalho ao comando `ploy stop`: no GNOME e no KDE em Definições › Teclado, e no sway com `bindsym \
             Ctrl+Alt+Escape exec ploy stop`."
        )
        .into())
    }
}

impl Wayland {
    /// Brings a window forward, and gives a gesture its way there.
    fn send(
        &self,
        window: WindowId,
        stop: &Stop,
        gesture: impl FnOnce(&mut Sender) -> Result<(), Halt>,
    ) -> Performed {
        match self.get_consent(stop) {
            Ok(true) => {}
            Ok(false) => return Performed::Deferred,
            Err(error) => return Performed::NotSent(error.into()),
        }
        let open = || {
            self.raise(window, stop)?;
            Answer::Ok((self.link()?, self.view(None, stop)?.get(window)?.window.pid))
        };
        let (link, pid) = match open() {
            Ok(opened) => opened,
            Err(_) if stop.is_cancelled() => return Performed::Stopped { typed: 0 },
            Err(error) => return Performed::NotSent(error.into()),
        };
        let mut sender = Sender { wayland: self, link: &link, window, pid, stop, typed: 0, sent_any: false };
        match gesture(&mut sender) {
            Ok(()) => Performed::Sent,
            Err(Halt::Failed(_)) if stop.is_cancelled() => Performed::Stopped { typed: sender.typed },
            Err(halt) => halt.outcome(sender.sent_any, sender.typed),
        }
    }

    fn point(
        &self,
        window: WindowId,
        stop: &Stop,
        gesture: impl FnOnce(&mut Sender) -> Result<(), Halt>,
    ) -> Performed {
        if !self.can_point() {
            return Performed::NotSent(places_unknown());
        }
        self.panel.letting_through(|| {
            self.find_pointer().inspect_err(|it| tracing::info!("the pointer was not found: {it}")).ok();
            self.send(window, stop, gesture)
        })
    }
}
