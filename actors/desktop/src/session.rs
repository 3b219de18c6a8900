//! What every look and gesture does with one app's windows: read them, wait on them, and ask things of them.

use std::time::Duration;

use ploy_ports::Stop;
use ploy_ports::faults::{gone, in_the_way};
use ploy_ports::platform::{
    Accessibility, Action, Answer, Conventions, DesktopError, DesktopPorts, Input, Reply, TopLevel, Tree,
    TreeQuery, Windows,
};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::screen::{Element, Handle, RunningApp, WindowId, tree};
use ploy_runtime::text::{Fault, Lang};

use crate::desk::Desk;

/// One look or one gesture. Where a gesture gives an `Err`, nothing was sent.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub accessibility: &'a dyn Accessibility,
    pub windows: &'a dyn Windows,
    pub input: &'a dyn Input,
    pub conventions: Conventions,
    pub lang: Lang,
    pub app: &'a RunningApp,
    /// The window that it is about, and those under it. It is never empty.
    pub stack: &'a [TopLevel],
    pub stop: &'a Stop,
    /// Set while Ploy has the keyboard and the pointer on loan.
    pub desk: Option<&'a Desk>,
}

impl<'a> Session<'a> {
    pub fn new(
        ports: &'a DesktopPorts,
        lang: Lang,
        app: &'a RunningApp,
        stack: &'a [TopLevel],
        stop: &'a Stop,
    ) -> Self {
        let (accessibility, windows, input) = (&*ports.accessibility, &*ports.windows, &*ports.input);
        Self {
            accessibility,
            windows,
            input,
            conventions: ports.conventions,
            lang,
            app,
            stack,
            stop,
            desk: None,
        }
    }

    /// What ends keys, clicks and raising. The person's input does, and leaves the app's answers to be waited for.
    pub fn hands(&self) -> Stop {
        self.desk.map_or_else(|| self.stop.clone(), Desk::hands)
    }

    pub fn raise(&self, window: WindowId) -> Answer<()> {
        let hands = self.hands();
        if hands.is_cancelled() { Err(DesktopError::Stopped) } else { self.windows.raise(window, &hands) }
    }

    /// Whether input ended for the person's sake, and not for a stop.
    pub fn has_let_go(&self) -> bool {
        self.hands().is_cancelled() && !self.stop.is_cancelled()
    }

    /// After letting go, waits for the person and takes the hands again. It tells whether what `state` gives is the
    /// same as when it began to wait.
    pub fn go_on<T: PartialEq>(&self, state: impl Fn() -> Answer<T>) -> Result<bool, Fault> {
        let (Some(desk), before) = (self.desk, state()?) else { return Ok(false) };
        desk.make_way(false, self.stop)?;
        desk.borrow(self.stack, false, self.stop)?;
        desk.take_hands(self.stop);
        Ok(state()? == before)
    }

    pub fn top(&self) -> &TopLevel {
        &self.stack[0]
    }

    pub fn front(&self) -> Answer<Option<WindowId>> {
        self.windows.front(self.stack, self.stop)
    }

    pub fn tree(&self) -> Answer<Tree> {
        self.search(None)
    }

    pub fn search(&self, find: Option<&str>) -> Answer<Tree> {
        // Without these two the tree can still be read, and the next use of the display reports its loss.
        let front = self.front().unwrap_or_default();
        let popups = self.windows.popups(self.top().pid).unwrap_or_default();
        self.accessibility.read(&TreeQuery { stack: self.stack, front, popups: &popups, find }, self.stop)
    }

    /// The elements as a look would list them.
    pub fn elements(&self) -> Answer<Vec<Element>> {
        Ok(tree::describe(&self.tree()?.roots, self.lang).elements)
    }

    /// Asks again at each piece of news from the app, until there is an answer or `limit` has passed.
    pub fn wait_for<T>(
        &self,
        limit: Duration,
        answer: impl FnMut() -> Answer<Option<T>>,
    ) -> Answer<Option<T>> {
        self.accessibility.changes().wait_for(limit, self.stop, answer)
    }

    /// The window that an element is in, unless a modal dialog blocks it.
    pub fn window_of(&self, element: Handle) -> Result<WindowId, Fault> {
        let window = self.accessibility.window_of(element, self.stop)?;
        let depth = self.stack.iter().position(|listed| listed.id == window).ok_or_else(gone)?;
        match self.stack[..depth].iter().find(|over| over.modal) {
            Some(dialog) => Err(in_the_way(&dialog.title)),
            None => Ok(window),
        }
    }

    pub fn raise_for(&self, target: &Element) -> Result<WindowId, Fault> {
        let window = self.window_of(target.handle)?;
        self.raise(window)?;
        Ok(window)
    }

    /// Asks the app to do something to an element, once.
    pub fn cause(&self, element: Handle, action: Action) -> Answer<Performed> {
        Ok(match self.request(element, action)? {
            Reply::Done => Performed::Sent,
            Reply::Declined => Performed::Unknown(fault!(
                "The app answered with an error.",
                "A aplicação respondeu com um erro."
            )),
            Reply::Unknown(error) => Performed::Unknown(error.into()),
        })
    }

    pub fn request(&self, element: Handle, action: Action) -> Answer<Reply> {
        let before = self.windows.list()?;
        let is_new =
            |window: &TopLevel| window.pid == self.top().pid && before.iter().all(|old| old.id != window.id);
        let dialog_opened = || self.windows.list().is_ok_and(|windows| windows.iter().any(is_new));
        self.accessibility.act(element, action, &dialog_opened, self.stop)
    }
}
