//! Expected against actual.

use ploy_runtime::event::{Event, Step};
use ploy_runtime::stored::RULES_VERSION;
use serde_json::{Value, json};

/// Where a step's events part ways. A side has no event if its step ended sooner, or was never made.
#[derive(Clone, Debug)]
pub struct Difference {
    pub step: usize,
    /// The version of the rules that decided the recorded step.
    pub rules: u32,
    /// As it was recorded.
    pub expected: Option<Event>,
    /// As it is decided now.
    pub actual: Option<Event>,
}

/// The innermost part in which two events differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// A JSON pointer into the event, as an export writes it.
    pub path: String,
    pub expected: Value,
    pub actual: Value,
}

impl Difference {
    pub(crate) fn between(
        step: usize,
        (recorded, rules): (&Step, u32),
        again: Option<&Step>,
        same: impl Fn(&Event, &Event) -> bool,
    ) -> Option<Self> {
        let (recorded, again) = (&recorded.events, again.map_or(&[][..], |step| &step.events));
        let agree =
            |index: &usize| recorded.get(*index).zip(again.get(*index)).is_some_and(|(a, b)| same(a, b));
        let index = (0..recorded.len().max(again.len())).find(|index| !agree(index))?;
        Some(Self { step, rules, expected: recorded.get(index).cloned(), actual: again.get(index).cloned() })
    }

    /// Otherwise the same rules decided in two ways, so the record was altered or Ploy has a fault.
    pub fn rules_changed(&self) -> bool {
        self.rules != RULES_VERSION
    }

    /// There is none unless both sides have an event of one kind.
    pub fn field(&self) -> Option<Field> {
        let event = self.expected.as_ref()?;
        let (expected, actual) = (json!(event), json!(self.actual.as_ref()?));
        // JSON doesn't say which parts are only wording. So each part is tried in the recorded event,
        // and counts if it makes that another event.
        let matters = |path: &String| {
            let mut tried = expected.clone();
            let Some((part, other)) = tried.pointer_mut(path).zip(actual.pointer(path)) else { return false };
            part.clone_from(other);
            tried != expected && serde_json::from_value::<Event>(tried).map_or(true, |tried| tried != *event)
        };
        let mut path = String::new();
        loop {
            let parts: Vec<_> = match (expected.pointer(&path)?, actual.pointer(&path)?) {
                (Value::Object(fields), _) => fields.keys().cloned().collect(),
                (Value::Array(a), Value::Array(b)) => {
                    (0..a.len().min(b.len())).filter(|&at| a[at] != b[at]).map(|at| at.to_string()).collect()
                }
                _ => Vec::new(),
            };
            match parts.iter().map(|part| format!("{path}/{part}")).find(matters) {
                Some(inner) => path = inner,
                None if path.is_empty() => return None,
                None => break,
            }
        }
        Some(Field {
            expected: expected.pointer(&path)?.clone(),
            actual: actual.pointer(&path)?.clone(),
            path,
        })
    }
}
