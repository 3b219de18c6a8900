//! What puts back a thing that a call changed, and whether that thing is still as the call left it.

mod cells;
mod patch;
mod reasons;

use serde_json::json;

pub use self::cells::{WrittenCell, WrittenCells, cell_in, former};
pub use self::patch::{Patch, exact};
pub use self::reasons::{changed_since, no_inverse, not_kept};
use super::json::RawCall;
use super::naming::{named, plain_element, renumber};
use crate::ids::CallId;
use crate::screen::naming::Named;
use crate::screen::{Element, Flags, MenuCommand, Observation, Role};
use crate::text;
use crate::text::Text;

/// What a call changed, which may be nothing, or why that can't be put back.
pub type Inverse = Result<Vec<Reversal>, Text>;

/// Its elements and commands are as the call left them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reversal {
    /// `press` is the target itself, or the option that this replaced.
    Switch {
        target: Box<Element>,
        press: Box<Element>,
    },
    Command {
        target: MenuCommand,
        press: MenuCommand,
    },
    /// Of a select, a slider, a one-line field or a page's text area.
    Value {
        target: Box<Element>,
        former: String,
    },
    Text {
        target: Box<Element>,
        patch: Patch,
    },
    Cells(WrittenCells),
    /// All that this call changed on the disk, of which copies were kept.
    Files(CallId),
}

impl Reversal {
    pub fn element(&self) -> Option<&Element> {
        match self {
            Self::Switch { target, .. } | Self::Value { target, .. } | Self::Text { target, .. } => {
                Some(target)
            }
            Self::Command { .. } | Self::Cells(_) | Self::Files(_) => None,
        }
    }

    pub fn describe(&self) -> Text {
        match self {
            Self::Cells(cells) => cells.describe(),
            Self::Files(_) => text!("files", "ficheiros"),
            Self::Command { target, .. } => {
                text!("the command {it}", "o comando {it}", it = named(&target.path.join(" › ")))
            }
            Self::Switch { target, .. } | Self::Value { target, .. } | Self::Text { target, .. } => {
                Named::of(target).the()
            }
        }
    }

    /// An app may tell its selection only while it is in front.
    pub fn needs_front(&self, left: &Observation) -> bool {
        matches!(self, Self::Switch { .. } | Self::Command { .. } | Self::Value { .. })
            && selection(left).is_some()
    }

    /// Whether it puts back words whose style the record lacks.
    pub fn may_lose_style(&self) -> bool {
        matches!(self, Self::Text { target, patch } if is_formatted(target) && !patch.removed.is_empty())
    }

    /// Names for what it touches, by which two changes of one thing are known.
    pub fn things(&self) -> Vec<String> {
        let name = |it: &Element| format!("{} {}", plain_element(it), it.group);
        match self {
            Self::Cells(_) | Self::Files(_) => Vec::new(),
            Self::Switch { target, press } => vec![name(target), name(press)],
            Self::Command { target, press } => vec![target.path.join("›"), press.path.join("›")],
            Self::Value { target, .. } | Self::Text { target, .. } => vec![plain_element(target)],
        }
    }

    /// The call that puts it back, if it is `now` as it was `left`. For cells, it is first the one that reads them.
    pub fn call(&self, left: &Observation, now: &Observation) -> Result<RawCall, Text> {
        let find = |it| find(it, left, now);
        let still = |holds: bool| holds.then_some(()).ok_or_else(changed_since);
        Ok(match self {
            Self::Cells(cells) => cells.call(),
            Self::Files(call) => RawCall::new("restore_files", json!({ "call": call.0 })),
            Self::Switch { target, press } => {
                still(find(target).map(|(_, it)| state(it.flags))? == state(target.flags))?;
                if target.role == Role::Button {
                    same_selection(left, now)?;
                }
                RawCall::new("click", json!({ "element": find(press)?.0 }))
            }
            Self::Command { target, press } => {
                still(command(target, now).map(|it| state(it.flags)) == Some(state(target.flags)))?;
                same_selection(left, now)?;
                RawCall::new("choose_menu", json!({ "path": press.path }))
            }
            Self::Value { target, former } => {
                let (element, found) = find(target)?;
                still(found.value == target.value || same_value(found, target.text()))?;
                same_selection(left, now)?;
                match target.role {
                    Role::Field | Role::Textarea => RawCall::new(
                        "type_text",
                        json!({ "element": element, "text": former, "replace": true }),
                    ),
                    _ => RawCall::new("set_value", json!({ "element": element, "value": former })),
                }
            }
            Self::Text { target, patch } => {
                let (element, found) = find(target)?;
                still(patch.is_as_left(found))?;
                let patch = patch.narrowed(found);
                match patch.left() {
                    old if old.is_empty() => {
                        RawCall::new("type_text", json!({ "element": element, "text": patch.former() }))
                    }
                    old => RawCall::new(
                        "replace_text",
                        json!({ "element": element, "old": old, "new": patch.former() }),
                    ),
                }
            }
        })
    }

    /// Whether it is `now` as it was before the call. None where only the tool that put it back could tell.
    pub fn is_reversed(&self, left: &Observation, now: &Observation) -> Option<bool> {
        let find = |it| find(it, left, now).ok().map(|(_, found)| found);
        let has_flipped =
            |then: Flags, now: Option<Flags>| now.is_some_and(|it| state(it) == state(then) ^ Flags::CHECKED);
        Some(match self {
            Self::Cells(_) | Self::Files(_) => return None,
            Self::Switch { target, press } => {
                [target, press].iter().all(|it| has_flipped(it.flags, find(it).map(|it| it.flags)))
            }
            Self::Command { target, press } => {
                [target, press].iter().all(|it| has_flipped(it.flags, command(it, now).map(|it| it.flags)))
            }
            Self::Value { target, former } => find(target).is_some_and(|it| same_value(it, former)),
            Self::Text { target, patch } => {
                return find(target).map_or(Some(false), |it| patch.is_reversed(it));
            }
        })
    }
}

fn find<'a>(element: &Element, left: &Observation, now: &'a Observation) -> Result<(u32, &'a Element), Text> {
    let number = renumber(element, &left.elements, &now.elements).ok();
    number.and_then(|it| Some((it, now.numbered(it)?))).ok_or_else(|| {
        text!(
            "It no longer shows, or can't be told from another.",
            "Já não aparece, ou não se distingue de outro elemento."
        )
    })
}

fn command<'a>(command: &MenuCommand, now: &'a Observation) -> Option<&'a MenuCommand> {
    now.menus.iter().find(|it| it.path == command.path)
}

fn state(flags: Flags) -> Flags {
    flags & (Flags::CHECKED | Flags::MIXED)
}

/// A stepper shows its number in another form while it has the focus.
fn same_value(element: &Element, value: &str) -> bool {
    let number = |text: &str| {
        text.trim().replace(',', ".").parse::<f64>().ok().filter(|_| element.role == Role::Slider)
    };
    exact(element) == Some(value) || number(value).is_some_and(|it| number(element.text()) == Some(it))
}

/// What a command would act on. In a word processor or a sheet, that is something even with nothing selected.
fn selection(screen: &Observation) -> Option<impl PartialEq + '_> {
    let focus = screen.focused().filter(|it| {
        it.is(Flags::IN_GRID) || is_formatted(it) || (it.role == Role::Textarea && it.selected > 0)
    })?;
    Some((focus.cell, focus.selected, focus.caret.as_ref().map(|caret| (&caret.before, &caret.selected))))
}

/// Whether a text has styles, which only a look at it with the focus tells.
pub fn is_formatted(element: &Element) -> bool {
    element.caret.as_ref().is_some_and(|caret| caret.style.is_some())
}

/// A toggle such as Bold acts on whatever is selected, and shows the state of that.
fn same_selection(left: &Observation, now: &Observation) -> Result<(), Text> {
    let has_moved = selection(left) != selection(now);
    (!has_moved).then_some(()).ok_or_else(|| {
        text!(
            "The selection is no longer the one that it acted on, so it was left alone.",
            "A seleção já não é aquela em que atuou, por isso ficou como está."
        )
    })
}
