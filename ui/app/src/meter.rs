//! How far a long job has got, and how long it has left.

use std::time::{Duration, Instant};

use ploy_runtime::text::{Lang, Text};
use serde_json::{Value, json};

/// A rate over less time than this says little.
const LEAST_SAMPLE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Meter {
    what: Text,
    done: u64,
    total: u64,
    counts_bytes: bool,
    /// When this part of the job was first heard of, and how far it was then.
    first: Option<(Instant, u64)>,
    seconds_left: Option<u64>,
}

impl Meter {
    pub fn note(&mut self, what: Text, done: u64, total: u64, counts_bytes: bool, now: Instant) {
        if what != self.what || total != self.total || done < self.done {
            self.first = None;
        }
        let (since, done_then) = *self.first.get_or_insert((now, done));
        let (spent, gained) = (now - since, done - done_then);
        self.seconds_left = (spent >= LEAST_SAMPLE && gained > 0)
            .then(|| (total.saturating_sub(done) as f64 * spent.as_secs_f64() / gained as f64) as u64);
        (self.what, self.done, self.total, self.counts_bytes) = (what, done, total, counts_bytes);
    }

    /// It keeps its place, and forgets its rate.
    pub fn paused(self) -> Self {
        Self { first: None, seconds_left: None, ..self }
    }

    /// Rounded, so that the page hears only of steps that it can show.
    pub fn view(&self, lang: Lang) -> Value {
        let megabytes = [self.done, self.total].map(|bytes| bytes / 1_000_000);
        json!({
            "what": self.what.get(lang),
            "share": (self.done as f64 / self.total.max(1) as f64 * 1000.0).floor() / 1000.0,
            "megabytes": (self.counts_bytes && megabytes[1] > 0).then_some(megabytes),
            "minutesLeft": self.seconds_left.map(|seconds| seconds.div_ceil(60)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_rate_since_this_part_began() {
        let (mut meter, start) = (Meter::default(), Instant::now());
        let mut after = |seconds, done: u64, total: u64| {
            let now = start + Duration::from_secs(seconds);
            meter.note(Text::default(), done * 1_000_000, total * 1_000_000, true, now);
            meter.view(Lang::En)["minutesLeft"].as_u64()
        };
        // What was there before a pause is no part of the rate.
        assert_eq!(after(0, 400, 1_000), None);
        assert_eq!(after(60, 500, 1_000), Some(5));
        assert_eq!(after(61, 0, 300), None);
    }
}
