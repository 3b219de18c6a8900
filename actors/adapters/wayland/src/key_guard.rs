//! Keeping the person's keys out of the windows that Ploy brings forward.
//!
//! Most apps ask the accessibility service before they act on a key. So a key of theirs is withheld there, and is pressed
//! again once their own window has the focus. GTK 4 tells only what a key did to a text, which is then undone. On wlroots
//! an input method's grab would cover every app, but taking one can crash the compositor: sway 1.7 does if the keyboard
//! that was last used has gone.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::{Duration, Instant};

use ploy_display::keysyms::{Keysym, SHIFT, key_symbol};
use ploy_ports::Stop;
use ploy_ports::platform::{Answer, DesktopError, Keystroke, Person, Typed, Windows, lock};
use ploy_runtime::keys::{Key, Modifiers};
use ploy_runtime::screen::WindowId;

use crate::display::Wayland;
use crate::own_keys::OwnKeys;

/// How long apps go on asking after Ploy's last use of them, and so how long keys are kept for a window.
const SCREENING_LIMIT: Duration = Duration::from_secs(30);
/// How long after the focus has gone back a slow app may still report a key that it got before.
const LATE_REPORT: Duration = Duration::from_millis(300);
/// How far apart the compositor and an app may tell of one key.
const SAME_INPUT: Duration = Duration::from_millis(80);
const INPUT_CHECK: Duration = Duration::from_millis(10);
const DELIVERY_LIMIT: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(300);
const PAUSE_LIMIT: Duration = Duration::from_secs(3);
const CAPS_LOCK: Keysym = 0xffe5;
const ALT_GR: Keysym = 0xfe03;
const MODIFIER_KEYS: std::ops::RangeInclusive<Keysym> = SHIFT..=0xffee;
/// The symbols of keys that give no character, such as the arrows.
const FUNCTION_KEYS: std::ops::RangeInclusive<Keysym> = 0xff00..=0xffff;

#[derive(Default)]
pub(crate) struct KeyGuard {
    state: Mutex<State>,
    /// Tells of each change to what is withheld.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    own: OwnKeys,
    /// When Ploy last pressed a key.
    struck: Option<Instant>,
    /// When it was last used, while apps are asking.
    used: Option<Instant>,
    /// The person's window, and since when their keys are kept for it.
    kept: Option<(WindowId, Instant)>,
    /// Ploy has brought another window forward.
    is_away: bool,
    /// The person's window, and when it got the focus back.
    returned: Option<(WindowId, Instant)>,
    /// Each stays here until it has been pressed again.
    withheld: VecDeque<(WindowId, Keystroke)>,
    /// When an app last reported a key of the person's.
    reported: Option<Instant>,
    /// Input of theirs that no key accounts for, so far.
    unexplained: Option<Instant>,
}

impl State {
    /// Input that is no typing may be a click or a shortcut that chooses another window, which ends the keeping.
    fn follow(&mut self, input: Option<Instant>) {
        let Some((_, since)) = self.kept else { return };
        let is_typing = |at: Instant| self.reported.is_some_and(|reported| reported + SAME_INPUT > at);
        self.unexplained = self.unexplained.or(input).filter(|at| *at > since && !is_typing(*at));
        if self.unexplained.is_some_and(|at| at.elapsed() > SAME_INPUT) {
            (self.kept, self.is_away) = (None, false);
        }
    }
}

impl Wayland {
    /// Has apps ask about each key, for a while.
    pub(crate) fn screen_keys(&self) {
        if lock(&self.guard.state).used.replace(Instant::now()).is_some() {
            return;
        }
        let (wayland, until) = (self.this.clone(), Stop::new());
        let withholds = move |key| wayland.upgrade().is_some_and(|wayland| wayland.withholds(key));
        let wayland = self.this.clone();
        let takes_back = move |typed| wayland.upgrade().is_some_and(|wayland| wayland.takes_back(typed));
        let screening = self.frames.screen_keys(Box::new(withholds), until.clone());
        if let Err(error) = screening.and(self.frames.screen_typing(Box::new(takes_back), until.clone())) {
            tracing::info!("the person's keys can't be told from Ploy's: {error:?}");
        }
        let (wayland, guard) = (self.this.clone(), self.guard.clone());
        std::thread::spawn(move || {
            let _ending = until.drop_guard();
            keep_watch(&wayland, &guard)
        });
    }

    /// Returns once the person's typing has paused. What they type meanwhile is withheld, and so is safe.
    pub(crate) fn await_pause(&self, stop: &Stop) -> Answer<()> {
        let deadline = Instant::now() + PAUSE_LIMIT;
        while lock(&self.guard.state).reported.is_some_and(|at| at.elapsed() < PAUSE)
            && Instant::now() < deadline
        {
            if stop.is_cancelled() {
                return Err(DesktopError::Stopped);
            }
            std::thread::sleep(INPUT_CHECK);
        }
        Ok(())
    }

    /// Before Ploy presses a key.
    pub(crate) fn expect_key(&self, symbol: Keysym, modifiers: Modifiers) {
        let mut state = lock(&self.guard.state);
        state.struck = Some(Instant::now());
        if (modifiers - Modifiers::SHIFT).is_empty() {
            state.own.expect(symbol);
        }
    }

    /// Before a window is brought forward, and again with `has_come` once it has.
    pub(crate) fn note_raising(&self, window: WindowId, has_come: bool) {
        let mut state = lock(&self.guard.state);
        match state.kept {
            Some((home, _)) if home != window => state.is_away = true,
            Some(_) if has_come => (state.is_away, state.returned) = (false, Some((window, Instant::now()))),
            _ => {}
        }
    }

    pub(crate) fn keep_keys(&self, home: Option<WindowId>) {
        if home.is_some() {
            self.screen_keys();
        }
        let state = lock(&self.guard.state);
        let delivered =
            self.guard.changed.wait_timeout_while(state, DELIVERY_LIMIT, |it| !it.withheld.is_empty());
        let (mut state, _) = delivered.unwrap_or_else(|it| it.into_inner());
        state.is_away &= state.kept.map(|kept| kept.0) == home;
        (state.kept, state.unexplained) = (home.map(|home| (home, Instant::now())), None);
    }

    /// An app waits for this, so it asks none.
    fn withholds(&self, key: Keystroke) -> bool {
        let Ok(link) = self.link() else { return false };
        let mut state = lock(&self.guard.state);
        let is_for_typing = [SHIFT, SHIFT + 1, CAPS_LOCK, ALT_GR].contains(&key.symbol);
        if is_for_typing || MODIFIER_KEYS.contains(&key.symbol) {
            state.reported = is_for_typing.then(Instant::now).or(state.reported);
            return false;
        } else if state.own.claim(key) {
            return false;
        }
        state.reported = Some(Instant::now());
        if !key.is_down {
            return false;
        }
        link.activity.note_key();
        let front = || match &link.shell {
            Some(shell) => shell.layout(&link.compositor).ok()?.active(),
            None => self.frames.active(),
        };
        let is_elsewhere = |home: &WindowId| state.is_away || front().is_some_and(|front| front != home.0);
        let late = state.returned.filter(|(_, at)| at.elapsed() < LATE_REPORT);
        // A key never overtakes one that is withheld.
        let home = state.withheld.back().map(|last| last.0).or(late.map(|late| late.0));
        let home = home.or_else(|| state.kept.map(|kept| kept.0).filter(is_elsewhere));
        home.is_some_and(|home| self.withhold(&mut state, home, key))
    }

    /// Whether an edit is by a key of theirs that was meant for another app. The app or Ploy's own key may have made it,
    /// so the compositor must have just heard them too.
    fn takes_back(&self, Typed { pid, character }: Typed) -> bool {
        let symbol = key_symbol(character.map_or(Key::Backspace, Key::Char));
        let (input, is_recent) = (self.last_input(), |at: Instant| at.elapsed() < LATE_REPORT);
        let mut state = lock(&self.guard.state);
        // Ploy's key may have been a shortcut, or given another sign, as * gives × in a calculator.
        let may_be_ploys =
            state.struck.is_some_and(is_recent) && !character.is_some_and(char::is_alphanumeric);
        if state.own.claim_typed(symbol) || may_be_ploys || !input.is_some_and(is_recent) {
            return false;
        }
        let late = state.returned.filter(|late| is_recent(late.1));
        let Some((home, _)) = state.kept.or(late) else { return false };
        state.reported = Some(Instant::now());
        drop(state);
        let is_elsewhere = self
            .view(Some(pid), &Stop::new())
            .is_ok_and(|it| it.get(home).is_ok_and(|it| it.window.pid != pid));
        is_elsewhere
            && self.withhold(
                &mut lock(&self.guard.state),
                home,
                Keystroke { symbol, is_down: true, has_shift: false, time: 0 },
            )
    }

    /// Fails if Ploy has no keys to press it again with.
    fn withhold(&self, state: &mut State, home: WindowId, key: Keystroke) -> bool {
        let has_keys = self.link().is_ok_and(|link| link.keyboards.is_some()) || self.portal.is_given();
        state.withheld.extend(has_keys.then_some((home, key)));
        self.guard.changed.notify_all();
        has_keys
    }

    fn deliver(&self, home: WindowId, key: Keystroke) -> Answer<()> {
        // With their window closed, a key goes wherever the focus does.
        self.raise(home, &Stop::new()).inspect_err(|it| tracing::info!("a key didn't go home: {it:?}")).ok();
        let _turn = lock(&self.turn);
        self.link()?.prepare([key.symbol].into_iter())?;
        let has_shift = key.has_shift && FUNCTION_KEYS.contains(&key.symbol);
        Ok(self.strike(key.symbol, if has_shift { Modifiers::SHIFT } else { Modifiers::empty() })?)
    }
}

/// Delivers what is withheld, until the guard has gone unused.
fn keep_watch(wayland: &Weak<Wayland>, guard: &Arc<KeyGuard>) -> Option<()> {
    loop {
        let waited =
            guard.changed.wait_timeout_while(lock(&guard.state), INPUT_CHECK, |it| it.withheld.is_empty());
        let (mut state, wayland) = (waited.ok()?.0, wayland.upgrade()?);
        if let Some(&(home, key)) = state.withheld.front() {
            drop(state);
            wayland.deliver(home, key).inspect_err(|it| tracing::warn!("a key was lost: {it:?}")).ok();
            lock(&guard.state).withheld.pop_front();
            guard.changed.notify_all();
        } else if state.used?.elapsed() > SCREENING_LIMIT {
            *state = State::default();
            return None;
        } else if state.kept.is_some() {
            drop(state);
            let input = wayland.last_input();
            lock(&guard.state).follow(input);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_that_no_key_accounts_for_ends_the_keeping() {
        let ago = |millis| Instant::now().checked_sub(Duration::from_millis(millis));
        let keeps = |input, reported| {
            let mut state =
                State { kept: ago(5_000).map(|since| (WindowId(1), since)), reported, ..State::default() };
            state.follow(input);
            state.kept.is_some()
        };
        assert!(keeps(None, None) && keeps(ago(9_000), None) && keeps(ago(1_000), ago(1_010)));
        assert!(!keeps(ago(1_000), None) && !keeps(ago(1_000), ago(3_000)));
    }
}
