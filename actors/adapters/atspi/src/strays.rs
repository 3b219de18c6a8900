//! Taking a key's character out of a GTK 4 app, which acts on a key before it tells of it, and then tells only the edit.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::{Typed, lock};

use crate::bus::Bus;
use crate::calls::{EDITABLE_TEXT, Object};
use crate::events::TextChange;
use crate::roles::Toolkit;

/// How long after one of Ploy's actions an edit may be its effect. GTK 4 clicks a button 250 ms after it is pressed.
const EFFECT_LIMIT: Duration = Duration::from_millis(400);
/// A key that replaces a selection is told as a deletion, and within this time an insertion.
const SAME_EDIT: Duration = Duration::from_millis(20);
/// How far apart the keys of one run of typing may be.
const SAME_RUN: Duration = Duration::from_secs(1);
const STOP_CHECK: Duration = Duration::from_millis(100);

/// When Ploy last changed something through the tree.
#[derive(Clone, Default)]
pub struct Acted(Arc<Mutex<Option<Instant>>>);

impl Acted {
    pub fn by<T>(&self, action: impl FnOnce() -> T) -> T {
        *lock(&self.0) = Some(Instant::now());
        let outcome = action();
        *lock(&self.0) = Some(Instant::now());
        outcome
    }

    fn may_explain(&self, change: &TextChange) -> bool {
        lock(&self.0).is_some_and(|at| change.heard < at + EFFECT_LIMIT)
    }
}

/// What one key would have done.
struct Edit {
    object: Object,
    at: i32,
    removed: String,
    inserted: Option<char>,
}

pub struct Strays {
    bus: Bus,
    changes: Receiver<TextChange>,
    acted: Acted,
    /// One that was heard while looking for the rest of an edit.
    ahead: Option<TextChange>,
    /// The changes that undoing makes, until the app has told of them: whether each inserts, and its text.
    echoes: VecDeque<(bool, String)>,
    /// Where and when a character was last taken out. Those after it have moved up to that place.
    latest: Option<(Object, i32, Instant)>,
    until: Stop,
}

impl Strays {
    pub fn new(bus: Bus, changes: Receiver<TextChange>, acted: Acted, until: Stop) -> Self {
        Self { bus, changes, acted, ahead: None, echoes: VecDeque::new(), latest: None, until }
    }

    pub fn screen(mut self, withholds: &dyn Fn(Typed) -> bool) {
        while !self.until.is_cancelled() {
            let change = match self.next(STOP_CHECK) {
                Ok(change) => change,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            if let Some(edit) = self.edit_from(change)
                && let Some(pid) = self.silent_app(&edit.object)
                && withholds(Typed { pid, character: edit.inserted })
                && self.undo(edit).is_none()
            {
                tracing::warn!("a key of the person's was not taken out of the app");
            }
        }
    }

    fn next(&mut self, limit: Duration) -> Result<TextChange, RecvTimeoutError> {
        loop {
            let change = self.ahead.take().map_or_else(|| self.changes.recv_timeout(limit), Ok)?;
            let is_echo = |echo: &mut (bool, String)| echo.0 == change.is_insertion && echo.1 == change.text;
            if self.echoes.pop_front_if(is_echo).is_none() {
                return Ok(change);
            }
        }
    }

    fn edit_from(&mut self, first: TextChange) -> Option<Edit> {
        if self.acted.may_explain(&first) {
            return None;
        }
        let TextChange { object, at, is_insertion, text, .. } = first;
        let (removed, inserted) = if is_insertion {
            (String::new(), Some(text))
        } else {
            self.ahead = self.next(SAME_EDIT).ok();
            let rest = self.ahead.take_if(|it| it.is_insertion && it.object == object);
            (text, rest.map(|it| it.text))
        };
        let inserted = inserted.map(|text| text.parse()).transpose().ok()?;
        (inserted.is_some() || !removed.is_empty()).then_some(Edit { object, at, removed, inserted })
    }

    /// The process of an object's app, if that asks about no key.
    fn silent_app(&mut self, object: &Object) -> Option<u32> {
        let (name, pid) = self.bus.apps(&self.until).ok()?.into_iter().find(|app| app.0 == object.owner)?;
        self.bus.meet(&name, pid, &self.until).ok()?;
        (self.bus.peer(&name)?.toolkit == Toolkit::Gtk4).then_some(pid)
    }

    fn undo(&mut self, Edit { object, at, removed, inserted }: Edit) -> Option<()> {
        let run = self.latest.take().filter(|(place, _, when)| *place == object && when.elapsed() < SAME_RUN);
        let start = run.map(|(_, start, _)| start);
        let undo = self.bus.ask(&object, &self.until, async |calls| {
            let mut place = start.map_or(at, |start| at.min(start));
            if let Some(character) = inserted.map(String::from) {
                // GTK 4.8 tells of an insertion in a text area as one place too early.
                let mut places = start.into_iter().chain([at, at + 1]).filter(|it| *it >= 0);
                place = loop {
                    let place = places.next()?;
                    if calls.text(&object, place, place + 1).await? == character {
                        break place;
                    }
                };
                calls.call::<bool>(&object, EDITABLE_TEXT, "DeleteText", &(place, place + 1)).await?;
                self.echoes.push_back((false, character));
            }
            if !removed.is_empty() {
                calls.insert_text(&object, place, &removed, removed.len() as i32).await?;
                self.echoes.push_back((true, removed.clone()));
            }
            Some(place + removed.chars().count() as i32)
        });
        self.latest = Some((object, undo.ok()??, Instant::now()));
        Some(())
    }
}
