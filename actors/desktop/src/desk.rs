//! Sharing the keyboard and the pointer with the person, who comes first: waiting for them, letting go when they come
//! back, and returning what was borrowed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use ploy_ports::platform::{Answer, DesktopError, DesktopPorts, Person, TopLevel, Windows, lock};
use ploy_ports::{Stop, faults};
use ploy_runtime::screen::{Element, Flags, Observation, Point, Role, WindowId};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::{fault, text};

use crate::notice::Notice;

/// How long the person must have left the keyboard and the pointer alone. A typist's pauses are shorter.
const IDLE: Duration = Duration::from_millis(1500);
/// How long Ploy must have listened before it takes the focus from a window.
const FIRST_LISTEN: Duration = Duration::from_millis(400);
const WAIT_LIMIT: Duration = Duration::from_secs(15 * 60);
const HOLD_LIMIT: Duration = Duration::from_secs(30);
const WAIT_CHECK: Duration = Duration::from_millis(10);
const INPUT_CHECK: Duration = Duration::from_millis(4);

pub struct Desk {
    person: Arc<dyn Person>,
    windows: Arc<dyn Windows>,
    lang: Lang,
    pub notice: Notice,
    listening_since: OnceLock<Instant>,
    is_paused: AtomicBool,
    /// What ends Ploy's input, and since when the person's own counts against it.
    hands: Mutex<(Stop, Instant)>,
    loan: Mutex<Option<Loan>>,
}

/// How things stood before Ploy acted.
struct Loan {
    since: Instant,
    /// The person's window, if it was not the one that is worked in.
    home: Option<WindowId>,
    /// The app that is worked in. One that was opened to be seen stays in front.
    pid: Option<u32>,
    pointer: Option<Point>,
    /// What shows under the pointer is what the act was for.
    is_hovering: bool,
}

/// Whether a menu is open, or a field is being edited that forgets or commits its text when it loses the focus.
pub fn is_in_the_middle(seen: &Observation) -> bool {
    let is_edited = |it: &Element| {
        matches!(it.role, Role::Field | Role::Textarea | Role::Select | Role::Slider)
            && (it.role == Role::Slider || it.flags.intersects(Flags::IN_TOOLBAR | Flags::IN_GRID))
    };
    seen.elements.iter().any(|it| it.is(Flags::IN_POPUP)) || seen.focused().is_some_and(is_edited)
}

impl Desk {
    pub fn new(ports: &DesktopPorts, lang: Lang) -> Self {
        let (notice, listening_since, is_paused, loan) = Default::default();
        let (person, windows) = (ports.person.clone(), ports.windows.clone());
        let hands = Mutex::new((Stop::new(), Instant::now()));
        Self { person, windows, lang, notice, listening_since, is_paused, hands, loan }
    }

    pub fn listen(&self) -> Instant {
        *self.listening_since.get_or_init(|| {
            self.person.last_input();
            Instant::now()
        })
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.store(is_paused, Ordering::SeqCst);
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::SeqCst)
    }

    fn is_in_use(&self) -> bool {
        self.is_paused() || self.person.last_input().is_some_and(|at| at.elapsed() < IDLE)
    }

    /// Returns once the person is idle, and tells whether they weren't. `takes_focus` is from a window of theirs.
    pub fn make_way(&self, takes_focus: bool, stop: &Stop) -> Result<bool, Fault> {
        let since = self.listen();
        while takes_focus && since.elapsed() < FIRST_LISTEN && !stop.is_cancelled() {
            thread::sleep(WAIT_CHECK);
        }
        if !self.is_in_use() {
            return Ok(false);
        }
        self.give_back(true);
        let waiting = text!("Waiting for you to finish", "À espera de que termines");
        self.notice.show(Some(waiting.get(self.lang)));
        let mut deadline = Instant::now() + WAIT_LIMIT;
        while self.is_in_use() && !stop.is_cancelled() && Instant::now() < deadline {
            if self.is_paused() {
                deadline = Instant::now() + WAIT_LIMIT;
            }
            thread::sleep(WAIT_CHECK);
        }
        self.notice.show(None);
        match () {
            () if stop.is_cancelled() => Err(faults::stopped()),
            () if self.is_in_use() => Err(fault!(
                "This needs the keyboard or the pointer, which were in use for all of 15 minutes.",
                "Isto precisa do teclado ou do ponteiro, que estiveram em uso durante 15 minutos seguidos."
            )),
            () => Ok(true),
        }
    }

    /// Notes how things stand before an act in an app, given the windows that it is for. There are none for opening one.
    pub fn borrow(&self, stack: &[TopLevel], is_hovering: bool, stop: &Stop) -> Answer<()> {
        let pid = stack.first().map(|top| top.pid);
        let windows = self.windows.list()?;
        let front = self.windows.front(&windows, stop)?;
        let mut slot = lock(&self.loan);
        // What is in front may be Ploy's own doing.
        let open = slot.take().filter(|loan| !self.has_chosen_since(loan.since));
        let is_theirs =
            |id: &WindowId| windows.iter().any(|it| it.id == *id) && stack.iter().all(|it| it.id != *id);
        let home = open.as_ref().and_then(|loan| loan.home).filter(is_theirs).or(front.filter(is_theirs));
        // An app that was opened, and is still in front, stays there.
        let stays =
            open.as_ref().is_some_and(|loan| loan.pid.is_none()) && !front.as_ref().is_some_and(is_theirs);
        let pointer = open.filter(|loan| !self.has_input_since(loan.since)).and_then(|loan| loan.pointer);
        let (since, pointer) = (Instant::now(), pointer.or_else(|| self.person.pointer()));
        self.person.keep_keys_for(home);
        *slot = Some(Loan { since, home, pid: pid.filter(|_| !stays), pointer, is_hovering });
        Ok(())
    }

    /// Gives back after an act, unless the app is `in_the_middle` of something that would be lost with the focus. Then
    /// that waits for the next act, or for the person.
    pub fn give_back_after_act(self: &Arc<Self>, in_the_middle: bool) {
        let held =
            lock(&self.loan).as_ref().filter(|loan| in_the_middle || loan.is_hovering).map(|loan| loan.since);
        let Some(since) = held else { return self.give_back(false) };
        let desk = Arc::downgrade(self);
        let is_still_held =
            move |desk: &Arc<Self>| lock(&desk.loan).as_ref().is_some_and(|loan| loan.since == since);
        thread::spawn(move || {
            while let Some(desk) = desk.upgrade().filter(is_still_held) {
                if desk.has_input_since(since) || since.elapsed() > HOLD_LIMIT {
                    return desk.give_back(false);
                }
                thread::sleep(WAIT_CHECK);
            }
        });
    }

    /// Returns the pointer and the focus. Keys are kept from an app that was opened until Ploy `is_leaving`.
    pub fn give_back(&self, is_leaving: bool) {
        let mut slot = lock(&self.loan);
        let Some(loan) = slot.as_ref() else { return };
        match loan.pointer {
            Some(at) if self.has_input_since(loan.since) || self.person.pointer() == Some(at) => {}
            Some(at) => self.person.put_pointer(at),
            None => self.person.return_pointer(),
        }
        if let Some((home, pid)) = loan.home.zip(loan.pid).filter(|_| !self.has_chosen_since(loan.since))
            && let Err(error) = self.return_focus(home, pid)
        {
            tracing::info!("the focus was not given back: {error:?}");
        }
        if is_leaving || loan.pid.is_some() {
            self.person.keep_keys_for(None);
            *slot = None;
        }
    }

    fn return_focus(&self, home: WindowId, pid: u32) -> Answer<()> {
        let (windows, stop) = (self.windows.list()?, &Stop::new());
        let front = self.windows.front(&windows, stop)?;
        let is_ploys_doing = windows.iter().any(|it| Some(it.id) == front && it.pid == pid && it.id != home);
        let home = windows.iter().find(|it| it.id == home).ok_or(DesktopError::Gone)?;
        if is_ploys_doing { self.windows.raise(home.id, stop) } else { Ok(()) }
    }

    fn has_input_since(&self, since: Instant) -> bool {
        self.person.last_input().is_some_and(|at| at > since)
    }

    fn has_chosen_since(&self, since: Instant) -> bool {
        self.person.last_choice().is_some_and(|at| at > since)
    }

    /// Runs work that may use the [hands](Self::hands), and watches for the person meanwhile.
    pub fn with_hands<T>(&self, stop: &Stop, work: impl FnOnce() -> T) -> T {
        self.take_hands(stop);
        let over = Stop::new();
        thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                while !over.is_cancelled() {
                    self.hands();
                    thread::park_timeout(INPUT_CHECK);
                }
            });
            let ending = over.clone().drop_guard();
            let done = work();
            drop(ending);
            watcher.thread().unpark();
            done
        })
    }

    pub fn take_hands(&self, stop: &Stop) {
        *lock(&self.hands) = (stop.child_token(), Instant::now());
    }

    /// What ends keys, clicks and raising: a stop, a pause, or any input of the person's.
    pub fn hands(&self) -> Stop {
        let (hands, since) = lock(&self.hands).clone();
        if !hands.is_cancelled() && (self.is_paused() || self.has_input_since(since)) {
            hands.cancel();
        }
        hands
    }
}
