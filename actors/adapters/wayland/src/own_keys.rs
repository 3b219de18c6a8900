//! Telling the keys that Ploy sent from the person's, among those that apps report.
//!
//! A key of Ploy's that is taken for theirs would be carried to their window, so in doubt a key is Ploy's.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ploy_display::keysyms::Keysym;
use ploy_ports::platform::Keystroke;

/// How long a key is waited for. Some apps never report one.
const REPORT_LIMIT: Duration = Duration::from_secs(10);
const REMEMBERED: usize = 16;

#[derive(Default)]
pub struct OwnKeys {
    unreported: VecDeque<(Keysym, Instant)>,
    /// The latest that were claimed. An input method has an app report a key twice.
    reported: VecDeque<Keystroke>,
    /// One that isn't yet up, and that the app may repeat.
    held: Option<Keysym>,
}

/// Shift and Caps Lock change a letter's case, and a layout may have another symbol for what is not ASCII.
fn may_arrive_as(sent: Keysym, got: Keystroke) -> bool {
    let ascii =
        |symbol: Keysym| u8::try_from(symbol).ok().filter(u8::is_ascii).map(|it| it.to_ascii_lowercase());
    match (ascii(sent), ascii(got.symbol)) {
        (Some(sent), Some(symbol)) if got.has_shift && !sent.is_ascii_alphabetic() => {
            !symbol.is_ascii_alphabetic()
        }
        (sent, symbol) => sent == symbol,
    }
}

impl OwnKeys {
    pub fn expect(&mut self, symbol: Keysym) {
        self.unreported.retain(|(_, sent)| sent.elapsed() < REPORT_LIMIT);
        self.unreported.push_back((symbol, Instant::now()));
    }

    /// Whether it is Ploy's.
    pub fn claim(&mut self, key: Keystroke) -> bool {
        if !key.is_down {
            return self.held.take_if(|held| may_arrive_as(*held, key)).is_some();
        }
        if !self.take(key) {
            return self.held == Some(key.symbol) || self.reported.contains(&key);
        }
        self.reported.truncate(REMEMBERED);
        self.reported.push_front(key);
        self.held = Some(key.symbol);
        true
    }

    /// The same for a key that is known only by what it typed.
    pub fn claim_typed(&mut self, symbol: Keysym) -> bool {
        self.take(Keystroke { symbol, is_down: true, has_shift: false, time: 0 })
    }

    fn take(&mut self, key: Keystroke) -> bool {
        let fits =
            |(symbol, sent): &(Keysym, Instant)| sent.elapsed() < REPORT_LIMIT && may_arrive_as(*symbol, key);
        // Keys arrive in order, so those before it went to an app that reports none.
        self.unreported.iter().position(fits).map(|place| drop(self.unreported.drain(..=place))).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_ploys_once_for_each_time_that_it_was_sent_in_whatever_form_it_arrives() {
        let mut own = OwnKeys::default();
        let down = |symbol: u32, time| Keystroke { symbol, is_down: true, has_shift: false, time };
        let (a, q, euro, euro_in_a_layout) = (0x61, 0x71, 0x0100_20ac, 0x20ac);
        [a, euro].into_iter().for_each(|symbol| own.expect(symbol));
        assert!(!own.claim(down(q, 1)));
        assert!(own.claim(down(0x41, 2)) && own.claim(down(0x41, 3)), "with Caps Lock, and repeated");
        assert!(own.claim(Keystroke { is_down: false, ..down(0x41, 4) }));
        assert!(own.claim(down(0x41, 2)), "reported again");
        assert!(!own.claim(down(a, 5)));
        assert!(own.claim(down(euro_in_a_layout, 6)) && !own.claim(down(0xff09, 7)));
    }
}
