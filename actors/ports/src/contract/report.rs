//! Tries promises one after another, and reports what became of each.

use std::time::{Duration, Instant};

use ploy_runtime::fault;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};

use crate::Stop;

/// How long any one effect is waited for. An app's first start on a busy computer can take this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(40);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Kept,
    Broken(Fault),
    /// Why it couldn't be tried.
    Untried(Text),
}

/// One promise, and what became of it.
#[derive(Clone, Debug)]
pub struct Clause {
    /// Such as `desktop.typing`.
    pub name: &'static str,
    pub promise: Text,
    pub outcome: Outcome,
    pub took: Duration,
}

pub(super) struct Report<'a> {
    pub(super) hear: &'a mut dyn FnMut(Clause),
    pub(super) stop: &'a Stop,
    /// The clause that those from here on depend on, if it wasn't kept.
    pub(super) missing: Option<&'static str>,
}

impl Report<'_> {
    /// Whether it was kept.
    pub(super) fn check(
        &mut self,
        name: &'static str,
        promise: Text,
        check: impl FnOnce() -> Result<(), Fault>,
    ) -> bool {
        let began = Instant::now();
        let outcome = match self.missing {
            _ if self.stop.is_cancelled() => {
                Outcome::Untried(text!("The test was stopped.", "O teste foi parado."))
            }
            Some(missing) => Outcome::Untried(text!("It depends on {missing}.", "Depende de {missing}.")),
            None => check().map_or_else(Outcome::Broken, |()| Outcome::Kept),
        };
        let is_kept = outcome == Outcome::Kept;
        (self.hear)(Clause { name, promise, outcome, took: began.elapsed() });
        is_kept
    }

    /// A clause without which the next ones mean nothing, or could do harm.
    pub(super) fn require(
        &mut self,
        name: &'static str,
        promise: Text,
        check: impl FnOnce() -> Result<(), Fault>,
    ) {
        if !self.check(name, promise, check) {
            self.missing.get_or_insert(name);
        }
    }

    pub(super) fn pass_over(&mut self, name: &'static str, promise: Text, why: Text) {
        (self.hear)(Clause { name, promise, outcome: Outcome::Untried(why), took: Duration::ZERO });
    }
}

/// `got` is shown as it is, for whoever reads the bug report.
pub(super) fn unexpected(got: impl std::fmt::Debug) -> Fault {
    fault!("Got {got:?}.", "Obteve-se {got:?}.")
}

pub(super) fn expect<T: PartialEq + std::fmt::Debug>(got: T, wanted: T) -> Result<(), Fault> {
    if got == wanted {
        return Ok(());
    }
    Err(fault!("Expected {wanted:?}, and got {got:?}.", "Esperava-se {wanted:?}, e obteve-se {got:?}."))
}
