//! The text of what is selected in an app, which X11 apps offer without touching the clipboard.

use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_runtime::text::Fault;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, Property, Window, WindowClass,
};
use x11rb::{CURRENT_TIME, NONE};

use super::link::{Link, failed, reply};
use super::manage::STOP_CHECK;

/// How long an app may take to offer a new selection, and then to hand it over.
const OFFER_LIMIT: Duration = Duration::from_secs(2);
const TRANSFER_LIMIT: Duration = Duration::from_secs(15);
const OFFER_CHECK: Duration = Duration::from_millis(3);
const MAX_BYTES: usize = 32 << 20;

impl Link {
    /// What another app has selected is never asked for.
    pub fn selected_text(&self, window: Window, stop: &Stop) -> Result<Option<String>, Fault> {
        let link = self.listening(EventMask::NO_EVENT)?;
        let (x, inbox) = (&link.x, link.x.generate_id().map_err(failed)?);
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        x.create_window(0, inbox, link.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)
            .map_err(failed)?;
        let (client, primary) =
            (|id: Window| id & !x.setup().resource_id_mask, Atom::from(AtomEnum::PRIMARY));
        let deadline = Instant::now() + OFFER_LIMIT;
        while Instant::now() < deadline && !stop.is_cancelled() {
            if client(reply(x.get_selection_owner(primary))?.owner) == client(window) {
                x.convert_selection(inbox, primary, link.atoms.UTF8_STRING, primary, CURRENT_TIME)
                    .map_err(failed)?;
                if let Some(bytes) = link.receive(inbox, primary, stop)? {
                    return Ok(Some(String::from_utf8_lossy(&bytes).into_owned()));
                }
            }
            link.next_event(OFFER_CHECK)?;
        }
        Ok(None)
    }

    /// A long text comes in pieces, each once the last has been taken, and ends with an empty one.
    fn receive(&self, inbox: Window, property: Atom, stop: &Stop) -> Result<Option<Vec<u8>>, Fault> {
        let take =
            || reply(self.x.get_property(true, inbox, property, AtomEnum::ANY, 0, MAX_BYTES as u32 / 4));
        let (deadline, mut pieces) = (Instant::now() + TRANSFER_LIMIT, None::<Vec<u8>>);
        while Instant::now() < deadline && !stop.is_cancelled() {
            match (self.next_event(STOP_CHECK)?, &mut pieces) {
                (Some(Event::SelectionNotify(answer)), _) if answer.property == NONE => break,
                (Some(Event::SelectionNotify(_)), _) => match take()? {
                    start if start.type_ == self.atoms.INCR => pieces = Some(Vec::new()),
                    whole => return Ok((whole.bytes_after == 0).then_some(whole.value)),
                },
                (Some(Event::PropertyNotify(news)), Some(bytes)) if news.state == Property::NEW_VALUE => {
                    let piece = take()?.value;
                    if piece.is_empty() {
                        return Ok(Some(std::mem::take(bytes)));
                    }
                    bytes.extend(piece);
                    if bytes.len() > MAX_BYTES {
                        break;
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
