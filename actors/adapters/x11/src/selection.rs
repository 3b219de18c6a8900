//! The primary selection, by which data passes to and from an app without touching the clipboard.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::Offer;
use ploy_runtime::text::Fault;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::link::{Link, failed, reply};
use super::manage::STOP_CHECK;
use super::watch::watch;

/// How long an app may take to offer a new selection, and then to hand it over.
const OFFER_LIMIT: Duration = Duration::from_secs(2);
const TRANSFER_LIMIT: Duration = Duration::from_secs(15);
/// How long an app that has lost the selection may take to ask what its new owner offers. Not every toolkit asks.
const NOTICE_LIMIT: Duration = Duration::from_secs(2);
const OFFER_CHECK: Duration = Duration::from_millis(3);
const MAX_BYTES: usize = 32 << 20;

impl Link {
    /// What another app has selected is never asked for.
    pub fn selected_text(&self, window: Window, stop: &Stop) -> Result<Option<String>, Fault> {
        let link = self.listening(EventMask::NO_EVENT)?;
        let (x, inbox, primary) = (&link.x, link.unseen_window()?, Atom::from(AtomEnum::PRIMARY));
        let deadline = Instant::now() + OFFER_LIMIT;
        while Instant::now() < deadline && !stop.is_cancelled() {
            if link.are_of_one_app(reply(x.get_selection_owner(primary))?.owner, window) {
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

    /// Makes the data what a middle click pastes in that window's app, and in no other. It returns once it is so.
    pub fn offer_selection(&self, window: Window, Offer { format, data, until }: Offer) -> Result<(), Fault> {
        let link = self.listening(EventMask::NO_EVENT)?;
        let (owner, primary) = (link.unseen_window()?, Atom::from(AtomEnum::PRIMARY));
        let format = reply(link.x.intern_atom(false, format.as_bytes()))?.atom;
        if data.len() > link.x.maximum_request_bytes() / 2 {
            return Err(failed("there is too much to paste"));
        }
        let was_the_apps = link.are_of_one_app(reply(link.x.get_selection_owner(primary))?.owner, window);
        link.x.set_selection_owner(owner, primary, CURRENT_TIME).map_err(failed)?;
        // A click would paste what its owner has.
        if reply(link.x.get_selection_owner(primary))?.owner != owner {
            return Err(failed("another app has the selection"));
        }
        let (answered, answers) = mpsc::channel();
        watch("selection", link, until, move |link, event| {
            let Event::SelectionRequest(asked) = event else { return Ok(()) };
            let (x, to, place, targets) = (&link.x, asked.requestor, asked.property, link.atoms.TARGETS);
            let is_given = link.are_of_one_app(to, window) && [targets, format].contains(&asked.target);
            if is_given && asked.target == targets {
                x.change_property32(PropMode::REPLACE, to, place, AtomEnum::ATOM, &[targets, format])
                    .map_err(failed)?;
            } else if is_given {
                x.change_property8(PropMode::REPLACE, to, place, format, &data).map_err(failed)?;
            }
            let answer = SelectionNotifyEvent {
                response_type: SELECTION_NOTIFY_EVENT,
                sequence: 0,
                time: asked.time,
                requestor: to,
                selection: asked.selection,
                target: asked.target,
                property: if is_given { place } else { NONE },
            };
            x.send_event(false, to, EventMask::NO_EVENT, answer).map_err(failed)?;
            link.sync()?;
            if is_given {
                answered.send(()).ok();
            }
            Ok(())
        })?;
        // LibreOffice takes the selection for its own until it has that answer, and a click before then would paste
        // the cells that it last had selected.
        if was_the_apps {
            answers.recv_timeout(NOTICE_LIMIT).ok();
        }
        Ok(())
    }

    fn unseen_window(&self) -> Result<Window, Fault> {
        let (window, events) = (
            self.x.generate_id().map_err(failed)?,
            CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE),
        );
        self.x
            .create_window(0, window, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)
            .map_err(failed)?;
        Ok(window)
    }

    fn are_of_one_app(&self, one: Window, other: Window) -> bool {
        (one ^ other) & !self.x.setup().resource_id_mask == 0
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
