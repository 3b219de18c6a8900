//! Finds what would put back a gesture's changes, from the looks before and after it.

use crate::action::{Gesture, Performed};
use crate::keys::{Key, Modifiers, Shortcut};
use crate::screen::diff::Change;
use crate::screen::document::Document;
use crate::screen::menu::same_title;
use crate::screen::readback::ReadBack;
use crate::screen::target::find_again;
use crate::screen::{Element, Excerpt, Flags, MenuCommand, Observation, Role};
use crate::text;
use crate::text::Text;
use crate::tools::inverse::{Patch, exact, is_formatted, no_inverse, not_kept};
use crate::tools::{Done, Effect, Inverse, MAX_TYPED_CHARS, Reversal};

const FEW_COMMANDS: usize = 200;

pub fn inverse(done: &Done) -> Inverse {
    let (Some(gesture), Some(before)) = (done.action.gesture(), done.progress.before.as_deref()) else {
        return Ok(Vec::new());
    };
    if done.effect == Effect::None {
        return Ok(Vec::new());
    }
    if let Some(inverse) = super::former_cells::inverse(gesture, before, done) {
        return inverse;
    }
    let Some(after) = done.after else { return unseen(gesture, done.progress.performed.as_ref()) };
    let looks = Looks { before, after };
    if matches!(done.read_back, Some(ReadBack::Sent)) {
        return Err(text!("The message was sent.", "A mensagem foi enviada."));
    }
    let is_in_place = Document::of(before).is_in_window_of(after);
    let found = match gesture {
        _ if !is_in_place => None,
        // A page takes only keys, so its text goes back whole. That loses no style that this typing didn't.
        Gesture::Type { target: Some(target), replace, .. }
            if target.is(Flags::IN_PAGE)
                && target.role == Role::Textarea
                && (*replace || target.text().is_empty()) =>
        {
            let former = exact(target).ok_or_else(not_kept)?.to_owned();
            looks.later(target).map(|left| Reversal::Value { target: Box::new(left.clone()), former })
        }
        Gesture::Type { text, target: Some(target), replace } => {
            return Ok(Vec::from_iter(looks.content(target, (!replace).then_some(text.as_str()))?));
        }
        Gesture::SetValue { target, .. } => return Ok(Vec::from_iter(looks.content(target, None)?)),
        _ => looks.pressed(gesture)?,
    };
    match found {
        Some(reversal) => Ok(vec![reversal]),
        None if after.saved.is_some() => Err(text!(
            "The file keeps what was saved, until you save again.",
            "O ficheiro mantém o que foi guardado, até voltares a guardar."
        )),
        None if only_leads_on(gesture, done, after) => Ok(Vec::new()),
        None => Err(no_inverse()),
    }
}

/// One passage for them all where both looks have the whole of a plain text, and else one for each.
pub fn replaced(done: &Done) -> Inverse {
    let (Some(Gesture::ReplaceText { target, replacements }), Some(before)) =
        (done.action.gesture(), done.progress.before.as_deref())
    else {
        return Ok(Vec::new());
    };
    if done.effect == Effect::None {
        return Ok(Vec::new());
    }
    let left = done.after.and_then(|after| Looks { before, after }.later(target));
    let is_plain = |it: &&Element| !is_formatted(it) && done.progress.performed == Some(Performed::Sent);
    let as_one = left.filter(is_plain).and_then(|left| Patch::between(target, left, None).ok().flatten());
    let fits = |it: &Patch| it.left().len().max(it.former().len()) <= MAX_TYPED_CHARS;
    let patches = match as_one.filter(fits) {
        Some(patch) => vec![patch],
        None => replacements.iter().map(Patch::of).collect::<Result<_, _>>()?,
    };
    let target = Box::new(left.unwrap_or(target).clone());
    Ok(patches.into_iter().map(|patch| Reversal::Text { target: target.clone(), patch }).collect())
}

/// The command that a gesture gives, if it may be a checkable one. Qt 5 doesn't say so of one that is off, so where the
/// menus are quick to read again, any may be.
pub fn may_toggle<'a>(gesture: &Gesture, screen: &'a Observation) -> Option<&'a MenuCommand> {
    let ends_in = |command: &MenuCommand, path: &[String]| {
        path.len() <= command.path.len()
            && command.path.iter().rev().zip(path.iter().rev()).all(|(own, given)| same_title(own, given))
    };
    let is_given = |command: &&MenuCommand| match gesture {
        Gesture::Menu(path) => ends_in(command, path),
        Gesture::Keys(keys) => command.shortcut == Some(*keys),
        Gesture::Click { target, .. } => {
            target.role == Role::MenuItem && ends_in(command, std::slice::from_ref(&target.label))
        }
        _ => false,
    };
    only(screen.menus.iter().filter(is_given)).filter(|it| it.checkable || screen.menus.len() <= FEW_COMMANDS)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

/// Typing that was stopped, of which the executor has counted what went.
fn unseen(gesture: &Gesture, performed: Option<&Performed>) -> Inverse {
    let unknown = || {
        text!(
            "The task ended before Ploy saw what it did.",
            "A tarefa terminou antes de o Ploy ver o efeito."
        )
    };
    let Gesture::Type { text, target: Some(target), replace } = gesture else { return Err(unknown()) };
    let typed: String = match performed {
        Some(Performed::Sent) => text.clone(),
        Some(Performed::Stopped { typed }) => text.chars().take(*typed as usize).collect(),
        _ => return Err(unknown()),
    };
    if typed.is_empty() && !text.is_empty() {
        return Ok(Vec::new());
    }
    if !matches!(target.role, Role::Field | Role::Textarea) || (target.selected > 0 && !replace) {
        return Err(unknown());
    }
    if *replace || exact(target) == Some("") {
        let left = Element {
            value: Some(Excerpt::whole(typed)),
            flags: target.flags - Flags::PARTIAL,
            ..target.clone()
        };
        return Ok(Vec::from_iter(content(target, &left, None)?));
    }
    Ok(vec![Reversal::Text { patch: Patch::unseen(target, &typed)?, target: Box::new(target.clone()) }])
}

/// It opened or left a menu, a dialog or a tab, or chose a row, which changes nothing that the person keeps.
fn only_leads_on(gesture: &Gesture, done: &Done, after: &Observation) -> bool {
    let has_popup = after.elements.iter().any(|it| it.is(Flags::IN_POPUP));
    let opens_dialog = matches!(done.changes.first(), Some(Change::Window { dialog: true, .. }))
        && !done.progress.before.iter().flat_map(|it| &it.elements).any(|it| it.is(Flags::IN_DIALOG));
    done.progress.concern.is_none()
        && match gesture {
            Gesture::Click { target, .. } => {
                let selects =
                    matches!(target.role, Role::Item | Role::Cell) && done.effect == Effect::Invisible;
                has_popup || selects || target.role == Role::Tab
            }
            Gesture::Keys(keys) => keys.key == Key::Escape || opens_dialog || moves_in_document(*keys, after),
            Gesture::Menu(_) => has_popup || opens_dialog,
            _ => false,
        }
}

/// The view may scroll with it, which changes what a look has of a document.
fn moves_in_document(Shortcut { modifiers, key }: Shortcut, screen: &Observation) -> bool {
    use Key::*;
    matches!(key, Left | Right | Up | Down | Home | End | PageUp | PageDown)
        && !modifiers.contains(Modifiers::ALT)
        && screen.focused().is_some_and(|it| it.role == Role::Textarea || it.is(Flags::IN_GRID))
}

/// What changed in one element's value.
fn content(before: &Element, after: &Element, typed: Option<&str>) -> Result<Option<Reversal>, Text> {
    let target = Box::new(after.clone());
    match (before.role, exact(before), exact(after)) {
        _ if before.is(Flags::IN_GRID) => Err(not_kept()),
        (Role::Field | Role::Select | Role::Slider, Some(former), Some(left)) if former == left => Ok(None),
        (Role::Select | Role::Slider, Some(""), _) => {
            Err(text!("It had no value to go back to.", "Não tinha nenhum valor a que voltar."))
        }
        (Role::Field | Role::Select | Role::Slider, Some(former), Some(_)) => {
            Ok(Some(Reversal::Value { target, former: former.to_owned() }))
        }
        (Role::Field | Role::Textarea, ..) => {
            Ok(Patch::between(before, after, typed)?.map(|patch| Reversal::Text { target, patch }))
        }
        _ => Err(no_inverse()),
    }
}

struct Looks<'a> {
    before: &'a Observation,
    after: &'a Observation,
}

impl<'a> Looks<'a> {
    /// What an element has become.
    fn later(&self, element: &Element) -> Option<&'a Element> {
        let mut same =
            self.after.elements.iter().filter(|it| (it.handle, it.role) == (element.handle, element.role));
        same.next().or_else(|| find_again(element, &self.before.elements, &self.after.elements).ok())
    }

    fn content(&self, target: &Element, typed: Option<&str>) -> Result<Option<Reversal>, Text> {
        content(target, self.later(target).ok_or_else(no_inverse)?, typed)
    }

    fn pressed(&self, gesture: &Gesture) -> Result<Option<Reversal>, Text> {
        if let Some(reversal) = may_toggle(gesture, self.before).and_then(|it| self.command(it)) {
            return Ok(Some(reversal));
        }
        let focus = self.before.focused();
        match gesture {
            // An option, chosen from its select's open list.
            Gesture::Click { target, .. } if target.is(Flags::IN_POPUP) && target.role != Role::Checkbox => {
                let selects = self.before.elements.iter().filter(|it| it.role == Role::Select);
                let chosen = |it: &&Element| {
                    self.later(it).is_some_and(|now| now.value != it.value && now.text() == target.label)
                };
                only(selects.filter(chosen))
                    .map_or_else(|| self.switch(target), |select| self.content(select, None))
            }
            Gesture::Click { target, .. } | Gesture::ClickAt { under: Some(target), .. } => {
                self.switch(target)
            }
            Gesture::Keys(_) | Gesture::Menu(_) => match focus {
                Some(focus) if matches!(focus.role, Role::Field | Role::Textarea) => {
                    Ok(self.edit(focus, gesture))
                }
                Some(focus)
                    if matches!(focus.role, Role::Select | Role::Slider)
                        && matches!(gesture, Gesture::Keys(_)) =>
                {
                    self.content(focus, None)
                }
                Some(focus) if matches!(gesture, Gesture::Keys(keys) if keys.key == Key::Space) => {
                    self.switch(focus)
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// A key or a command that edits the text with the focus, such as Backspace or Paste.
    fn edit(&self, focus: &Element, gesture: &Gesture) -> Option<Reversal> {
        let left = self
            .later(focus)
            .filter(|it| it.handle == focus.handle && Document::of(self.before).is_shown(self.after))?;
        let key = if let Gesture::Keys(keys) = gesture { Some(keys.key) } else { None };
        // Any other that empties a box may have sent what it held.
        let erases = matches!(key, Some(Key::Backspace | Key::Delete | Key::Char('x')));
        let may_submit = (left.text().is_empty() && !erases)
            || (focus.role == Role::Field && matches!(key, None | Some(Key::Return)));
        let typed = (key == Some(Key::Return)).then_some("\n");
        content(focus, left, typed).ok().flatten().filter(|_| !may_submit)
    }

    fn switch(&self, target: &Element) -> Result<Option<Reversal>, Text> {
        let flipped =
            |it: &Element| self.later(it).filter(|now| now.is(Flags::CHECKED) != it.is(Flags::CHECKED));
        let opens_popup =
            self.after.elements.iter().any(|it| it.is(Flags::IN_POPUP)) && !target.is(Flags::IN_POPUP);
        let Some(left) = flipped(target).filter(|_| !opens_popup) else { return Ok(None) };
        let alike =
            self.before.elements.iter().filter(|it| it.role == target.role && it.handle != target.handle);
        let others: Vec<_> = alike.filter_map(flipped).collect();
        let press = match others[..] {
            _ if target.is(Flags::MIXED) => return Err(not_kept()),
            [] if target.role != Role::Radio => left,
            [former] if left.is(Flags::CHECKED) && !former.is(Flags::CHECKED) => former,
            _ => return Err(no_inverse()),
        };
        Ok(Some(Reversal::Switch { target: Box::new(left.clone()), press: Box::new(press.clone()) }))
    }

    fn command(&self, command: &MenuCommand) -> Option<Reversal> {
        let is_on = |it: &MenuCommand| it.flags.contains(Flags::CHECKED);
        let flipped = |it: &MenuCommand| {
            self.after.menus.iter().find(|now| now.path == it.path && is_on(now) != is_on(it))
        };
        // A menu doesn't tell when its command holds for only a part of the selection.
        let has_selection = self.before.focused().is_some_and(|it| it.selected > 0);
        let left = flipped(command).filter(|_| !has_selection)?;
        let above = |it: &MenuCommand| it.path.split_last().map(|(_, above)| above.to_vec());
        let beside =
            self.before.menus.iter().filter(|it| is_on(left) && is_on(it) && above(it) == above(command));
        let press = only(beside.filter_map(flipped)).unwrap_or(left);
        Some(Reversal::Command { target: left.clone(), press: press.clone() })
    }
}
