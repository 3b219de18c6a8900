//! Calling the page script, in the page or in one of its frames, and sending the engine's own input.

use std::time::{Duration, Instant};

use ploy_ports::{FramePath, Input, Order, PAGE_SCRIPT};
use ploy_runtime::web::Visit;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::execution::{Execution, MAX_DIALOGS, STOP_CHECK};
use super::faults;

/// The longest that a page may keep Ploy's script from answering.
const SCRIPT_LIMIT: Duration = Duration::from_secs(15);
/// The calls that can be a document's first.
const OPENING_CALLS: [&str; 2] = ["read", "submitSearch"];

enum Answer {
    Gave(String),
    /// With no words, if the document went from under the script.
    Threw(String),
    /// The tab is on its way to another page.
    Left,
    Silent,
}

impl Execution<'_> {
    fn ask(&mut self, order: impl FnOnce(u64) -> Order, until: Instant) -> Result<Answer, Visit> {
        if self.is_leaving() {
            return Ok(Answer::Left);
        }
        self.tab.evaluations += 1;
        self.evaluated = None;
        self.tab.engine.order(order(self.tab.evaluations));
        loop {
            match self.evaluated.take() {
                _ if self.is_leaving() => return Ok(Answer::Left),
                Some(result) => return Ok(result.map_or_else(Answer::Threw, Answer::Gave)),
                None if Instant::now() < until && self.listen(until)? => {}
                None => return Ok(Answer::Silent),
            }
        }
    }

    fn evaluate(
        &mut self,
        frame: &[u32],
        name: &str,
        arguments: Value,
        until: Instant,
    ) -> Result<Answer, Visit> {
        let prelude = if OPENING_CALLS.contains(&name) { PAGE_SCRIPT } else { "" };
        let script = format!("{prelude};ploy.{name}(...{arguments})");
        self.ask(|id| Order::Evaluate { id, frame: frame.to_vec(), script }, until)
    }

    /// Calls a function of the page script. It gives nothing if the document left meanwhile.
    pub fn call<T: DeserializeOwned>(
        &mut self,
        frame: &[u32],
        name: &str,
        arguments: Value,
    ) -> Result<Option<T>, Visit> {
        let dialogs = self.dialog_count;
        let error = match self.evaluate(frame, name, arguments, Instant::now() + SCRIPT_LIMIT)? {
            Answer::Gave(json) => match serde_json::from_str(&json) {
                Ok(value) => return Ok(Some(value)),
                Err(error) => error.to_string(),
            },
            Answer::Threw(error) => error,
            Answer::Left => return Ok(None),
            Answer::Silent => return Err(self.give_up(faults::unresponsive())),
        };
        // Silencing the page's dialogs can end Ploy's script too.
        let is_silenced = self.dialog_count >= MAX_DIALOGS.max(dialogs);
        // A frame's next document has no copy of the script yet, and nothing tells of its coming.
        if (is_silenced || error.is_empty() || !frame.is_empty()) && !self.is_late() {
            // The news of why is on its way.
            self.listen(Instant::now() + STOP_CHECK)?;
            return Ok(None);
        }
        Err(self.failed(faults::unreadable(&error)))
    }

    /// The same for a frame that the page can be read without. It gives nothing, whatever goes wrong there.
    pub fn peek<T: DeserializeOwned>(
        &mut self,
        frame: &[u32],
        name: &str,
        arguments: Value,
        until: Instant,
    ) -> Result<Option<T>, Visit> {
        if Instant::now() >= until {
            return Ok(None);
        }
        Ok(match self.evaluate(frame, name, arguments, until)? {
            Answer::Gave(json) => serde_json::from_str(&json).ok(),
            Answer::Threw(_) | Answer::Left | Answer::Silent => None,
        })
    }

    /// Whether the engine sent it. If not, the page script must make up for it.
    pub fn send(&mut self, frame: FramePath, input: Input) -> Result<bool, Visit> {
        match self.ask(|id| Order::Input { id, frame, input }, Instant::now() + SCRIPT_LIMIT)? {
            Answer::Gave(_) | Answer::Left => Ok(true),
            Answer::Threw(_) => Ok(false),
            Answer::Silent => Err(self.give_up(faults::unresponsive())),
        }
    }
}
