//! The key that calls Ploy from any app.

use ploy_ports::Stop;
use ploy_runtime::text::Fault;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, GrabMode, Keysym, ModMask};

use super::display::session_display;
use super::link::{Link, failed, reply};
use super::watch::watch;

const SPACE: Keysym = 0x20;

/// Takes Ctrl+Alt+Space on the session's display, and calls back at each press until `until` trips. It fails if
/// another program has that key.
pub fn watch_shortcut(on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
    let link = Link::open(&session_display()?)?;
    // It would be heard only while another X11 app has the focus.
    if link.is_xwayland()? {
        return Err(failed("it is Xwayland"));
    }
    let (first, last) = (link.x.setup().min_keycode, link.x.setup().max_keycode);
    let keys = reply(link.x.get_keyboard_mapping(first, last - first + 1))?;
    let mut codes = (first..=last).zip(keys.keysyms.chunks(keys.keysyms_per_keycode.max(1).into()));
    let (code, _) = codes.find(|(_, symbols)| symbols[0] == SPACE).ok_or_else(|| failed("no Space key"))?;
    // To X, Caps Lock and Num Lock make it another combination.
    for locks in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
        let held = ModMask::CONTROL | ModMask::M1 | locks;
        let grab = link.x.grab_key(false, link.root, held, code, GrabMode::ASYNC, GrabMode::ASYNC);
        grab.map_err(failed)?.check().map_err(failed)?;
    }
    watch("shortcut", link, until, move |_, event| {
        if let Event::KeyPress(_) = event {
            on_press();
        }
        Ok(())
    })
}
