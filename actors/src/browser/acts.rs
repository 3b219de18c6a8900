//! Clicking, hovering, typing and scrolling: the page script aims, the engine sends real input where it can, and the
//! script then makes up for what didn't arrive.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ploy_ports::{Input, Point};
use ploy_runtime::action::Direction;
use ploy_runtime::screen::{Element, Role};
use ploy_runtime::web::{Navigation, Phrase, Stretch, Visit, has_arrived};
use serde::Deserialize;
use serde_json::{Value, json};

use super::execution::Execution;
use super::faults;
use super::frames::FRAMES_LIMIT;

/// How long a click may take to show an effect, beside the requests and timers that it sets off. Typing,
/// ticking and scrolling are their own effect, so they wait only for what follows at once.
pub(super) const CLICK_EFFECT: Duration = Duration::from_millis(500);
const OTHER_EFFECT: Duration = Duration::from_millis(100);
/// A menu often waits a moment before it opens under the pointer.
const HOVER_EFFECT: Duration = Duration::from_millis(300);
/// A longer line is entered in one piece, as a paste is.
const MAX_KEYS: usize = 100;

/// What a step of the page script says.
#[derive(Deserialize)]
enum Acted {
    Done,
    Gone,
    NoOption(Vec<String>),
    BadFormat(String),
    Unselectable,
    OtherScheme(String),
    /// It set a form off, which was held back.
    Submits(Navigation),
    /// Where a pointer can get at the control, if anywhere.
    Aimed(Option<Point>),
    /// The field has the focus, and its text is selected.
    Focused {
        is_line: bool,
    },
    /// The document has nothing that scrolls that way.
    NoPane,
    Unmoved,
}

impl Execution<'_> {
    /// Makes the element's frame the one that is acted in, and gives its handle there.
    fn enter(&mut self, target: &Element) -> Result<u32, Visit> {
        let (frame, handle) =
            self.tab.frames.locate(target.handle).ok_or(Visit::Failed(faults::changed()))?;
        self.tab.frames.acted_in = frame;
        Ok(handle)
    }

    /// It gives nothing if the document left meanwhile.
    fn step(&mut self, name: &str, arguments: Value) -> Result<Option<Acted>, Visit> {
        let from = self.tab.document.as_ref().map(|document| document.url.clone());
        if from.is_none() && !self.has_acted {
            return Err(Visit::Failed(faults::changed()));
        }
        self.has_acted = true;
        match self.call(&self.tab.frames.acted_in.clone(), name, arguments)? {
            Some(Acted::Gone) => Err(Visit::Failed(faults::changed())),
            Some(Acted::NoOption(options)) => Err(Visit::NoOption(options)),
            Some(Acted::BadFormat(format)) => Err(Visit::Failed(faults::bad_format(&format))),
            Some(Acted::Unselectable) => Err(Visit::Failed(faults::unselectable())),
            Some(Acted::OtherScheme(url)) => Err(Visit::Failed(faults::other_scheme(&url))),
            Some(Acted::Submits(navigation)) => {
                self.tab.held_form = Some(navigation.clone());
                Err(Visit::Held { navigation, from })
            }
            other => Ok(other),
        }
    }

    /// Waits for the document that was acted in to change.
    pub fn await_effect(&mut self, limit: Duration) -> Result<(), Visit> {
        let (frame, arguments) = (self.tab.frames.acted_in.clone(), json!([limit.as_millis()]));
        match frame[..] {
            [] => self.call::<bool>(&frame, "change", arguments).map(drop),
            _ => self.peek::<bool>(&frame, "change", arguments, Instant::now() + FRAMES_LIMIT).map(drop),
        }
    }

    /// Where the pointer can get at the element, in its own document.
    fn aim(&mut self, target: &Element, may_submit: bool, clicks: bool) -> Result<Option<Point>, Visit> {
        let handle = self.enter(target)?;
        match self.step("aim", json!([handle, target.url, may_submit, clicks]))? {
            Some(Acted::Aimed(point)) => Ok(point),
            _ => Err(Visit::Failed(faults::changed())),
        }
    }

    pub fn click(&mut self, target: &Element, may_submit: bool) -> Result<(), Visit> {
        // The engine routes a click by what it last drew, so one for a frame could land where no guard is.
        let was_real = match self.aim(target, may_submit, true)? {
            Some(point) if self.tab.frames.acted_in.is_empty() => {
                self.send(Vec::new(), Input::Click(point))?
            }
            _ => false,
        };
        self.step("endClick", json!([was_real]))?;
        let is_tick = matches!(target.role, Role::Checkbox | Role::Radio);
        self.await_effect(if is_tick { OTHER_EFFECT } else { CLICK_EFFECT })
    }

    pub fn hover(&mut self, target: &Element) -> Result<(), Visit> {
        let mut point = self.aim(target, false, false)?;
        let mut frame = self.tab.frames.acted_in.clone();
        while let (Some(inner), Some(handle)) = (point, frame.pop()) {
            point = self.call(&frame, "through", json!([handle, inner]))?.flatten();
        }
        let was_real = point.map_or(Ok(false), |point| self.send(Vec::new(), Input::Move(point)))?;
        self.step("endHover", json!([was_real]))?;
        self.await_effect(HOVER_EFFECT)
    }

    pub fn select(&mut self, target: &Element, stretch: &Stretch) -> Result<(), Visit> {
        let handle = self.enter(target)?;
        self.step("selectStretch", json!([handle, stretch]))?;
        self.await_effect(OTHER_EFFECT)
    }

    /// Replaces a field's text, or only what differs of a phrase in it.
    pub fn type_over(
        &mut self,
        target: &Element,
        old: Option<&Phrase>,
        text: &str,
        may_submit: bool,
    ) -> Result<(), Visit> {
        let Some(old) = old else { return self.fill(target, None, text, may_submit) };
        let changes = old.changes(target, text).map_err(Visit::Failed)?;
        changes.iter().try_for_each(|(stretch, text)| self.fill(target, Some(stretch), text, may_submit))
    }

    fn fill(
        &mut self,
        target: &Element,
        stretch: Option<&Stretch>,
        text: &str,
        may_submit: bool,
    ) -> Result<(), Visit> {
        let handle = self.enter(target)?;
        match self.step("beginTyping", json!([handle, text, may_submit, stretch]))? {
            Some(Acted::Focused { is_line }) => {
                // An editor may draw only a part of its document, and the rest must go too.
                let (mut was_real, all) = (true, (!is_line && stretch.is_none()).then_some(Input::SelectAll));
                for input in all.into_iter().chain(keys(text, is_line)) {
                    was_real = was_real && self.send(self.tab.frames.acted_in.clone(), input)?;
                }
                self.step("endTyping", json!([text, was_real]))?;
            }
            None if !self.is_leaving() => return Err(self.failed(faults::changed())),
            _ => {}
        }
        self.await_effect(OTHER_EFFECT)
    }

    pub fn upload(&mut self, target: &Element, name: &str) -> Result<(), Visit> {
        let (handle, kind) =
            (self.enter(target)?, mime_guess::from_path(name).first_raw().unwrap_or_default());
        self.step("upload", json!([handle, name, kind, STANDARD.encode(&self.tab.upload)]))?;
        self.await_effect(CLICK_EFFECT)
    }

    /// What the field that was filled holds now.
    pub fn typed_text(&mut self) -> Result<Option<String>, Visit> {
        let frame = self.tab.frames.acted_in.clone();
        Ok(self.peek(&frame, "typedText", json!([]), Instant::now() + FRAMES_LIMIT)?.flatten())
    }

    /// Presses Return in the field that was filled, unless it didn't take the text. It gives what that held.
    pub fn submit(
        &mut self,
        target: &Element,
        old: Option<&Phrase>,
        text: &str,
        may_submit: bool,
    ) -> Result<Option<String>, Visit> {
        let typed = self.typed_text()?;
        if typed.as_ref().is_none_or(|shown| has_arrived(target, old, text, shown)) {
            let handle = self.enter(target)?;
            self.step("pressReturn", json!([handle, may_submit]))?;
            self.await_effect(CLICK_EFFECT)?;
        }
        Ok(typed)
    }

    /// Lets the form go that the page script held back.
    pub fn release(&mut self) -> Result<(), Visit> {
        self.step("release", json!([]))?;
        self.await_effect(CLICK_EFFECT)
    }

    /// Says whether anything moved. A frame with nothing to scroll passes that on to the document around it.
    pub fn scroll(&mut self, target: Option<&Element>, direction: Direction) -> Result<bool, Visit> {
        let (right, down) = match direction {
            Direction::Up => (0, -1),
            Direction::Down => (0, 1),
            Direction::Left => (-1, 0),
            Direction::Right => (1, 0),
        };
        let mut handle = target.map(|target| self.enter(target)).transpose()?;
        loop {
            match self.step("scrollPage", json!([handle, right, down]))? {
                Some(Acted::Unmoved) => return Ok(false),
                Some(Acted::NoPane) => handle = self.tab.frames.acted_in.pop(),
                _ => return self.await_effect(OTHER_EFFECT).map(|()| true),
            }
            if handle.is_none() {
                return Ok(false);
            }
        }
    }
}

/// Return is never among them, since in a chat box it would send.
fn keys(text: &str, is_line: bool) -> Vec<Input> {
    match text {
        "" => vec![Input::Backspace],
        _ if is_line && text.chars().count() <= MAX_KEYS && !text.contains(char::is_control) => {
            text.chars().map(Input::Key).collect()
        }
        _ => vec![Input::Text(text.to_owned())],
    }
}
