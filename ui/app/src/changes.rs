//! What a task changed in apps' fields, cells and switches, as they were before it and after.

use ploy_runtime::screen::naming::Named;
use ploy_runtime::screen::{Element, Flags, Handle, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::words::clip;
use serde_json::{Value, json};

const MAX_CHANGES: usize = 12;
const MAX_CHARS: usize = 300;
/// How much of a long text shows before the first difference.
const LEAD_CHARS: usize = 40;

/// Each element as it first was, and as it last was.
#[derive(Default)]
pub struct Changes<'a>(Vec<(&'a Element, &'a Element)>);

impl<'a> Changes<'a> {
    /// From the looks on either side of one action.
    pub fn add(&mut self, before: &'a Observation, after: &'a Observation) {
        if before.window.as_ref().map(|it| it.id) != after.window.as_ref().map(|it| it.id) {
            return;
        }
        for new in after.elements.iter().filter(|it| is_set_by_people(it)) {
            let Some(old) = before.elements.iter().find(|old| identity(old) == identity(new)) else {
                continue;
            };
            match self.0.iter_mut().find(|(first, _)| identity(first) == identity(new)) {
                Some((_, last)) => *last = new,
                None if differ(old, new) => self.0.push((old, new)),
                None => {}
            }
        }
    }

    pub fn view(&self, lang: Lang) -> Value {
        let view = |(old, new): &(&Element, &Element)| {
            let [before, after] = match is_switch(new) {
                true => [old, new].map(|it| state(it).get(lang).to_owned()),
                false => from_difference(old.text(), new.text()),
            };
            json!({ "what": Named::of(new).subject().get(lang), "before": before, "after": after })
        };
        self.0.iter().filter(|(old, new)| differ(old, new)).take(MAX_CHANGES).map(view).collect()
    }
}

fn identity(element: &Element) -> (Handle, Role, &str) {
    (element.handle, element.role, &element.label)
}

fn is_switch(element: &Element) -> bool {
    matches!(element.role, Role::Checkbox | Role::Radio)
}

fn is_set_by_people(element: &Element) -> bool {
    let holds_a_value =
        matches!(element.role, Role::Field | Role::Textarea | Role::Select | Role::Slider | Role::Cell);
    (holds_a_value || is_switch(element)) && !element.is(Flags::READ_ONLY)
}

/// Of a long text, a look holds only a part. Two different parts of it prove no change.
fn differ(old: &Element, new: &Element) -> bool {
    let [(old_start, old_total), (new_start, new_total)] =
        [old, new].map(|it| it.value.as_ref().map_or((0, 0), |value| (value.start, value.total)));
    let texts_differ =
        old_total != new_total || old.text().chars().zip(new.text().chars()).any(|(a, b)| a != b);
    (old_start == new_start && texts_differ) || old.is(Flags::CHECKED) != new.is(Flags::CHECKED)
}

fn state(switch: &Element) -> Text {
    if switch.is(Flags::CHECKED) { text!("On", "Ligado") } else { text!("Off", "Desligado") }
}

fn from_difference(old: &str, new: &str) -> [String; 2] {
    let common = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let skipped = common.saturating_sub(LEAD_CHARS);
    let lead = if skipped > 0 { "…" } else { "" };
    [old, new]
        .map(|text| format!("{lead}{}", clip(&String::from_iter(text.chars().skip(skipped)), MAX_CHARS)))
}
