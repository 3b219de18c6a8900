//! How the pretend Mac answers.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::Duration;

use ploy_ports::Stop;
use ploy_ports::platform::Changes;
use ploy_runtime::keys::{Key, Modifiers};
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;

use super::{Id, Mac, World};
use crate::keys::fixed_key;
use crate::system::*;

const UNSUPPORTED: AxError = AxError(-25205);

impl Mac {
    fn reach(&self, part: Id) -> Result<MutexGuard<'_, World>, AxError> {
        let world = self.world();
        let is_suspended = world.suspended.contains(&world.parts[part].pid);
        let refusal = (!world.granted.0).then_some(AxError::API_DISABLED);
        let error = refusal.or(is_suspended.then_some(AxError::CANNOT_COMPLETE)).or(world.parts[part].error);
        error.map_or(Ok(world), Err)
    }
}

impl World {
    fn bring_forward(&mut self, pid: u32) {
        if !self.refuses_activation {
            self.front = pid;
            self.surfaces.sort_by_key(|surface| (-surface.layer, surface.pid != pid));
        }
    }

    fn close_menus(&mut self) {
        for part in &mut self.parts {
            match part.values["AXRole"].text() {
                "AXMenu" => part.values.remove("AXSize"),
                "AXMenuBarItem" | "AXMenuItem" => part.values.remove("AXSelected"),
                _ => None,
            };
        }
    }

    fn key_down(&mut self, code: u16, held: Modifiers, text: Option<&str>) {
        let bits =
            u32::from(held.contains(Modifiers::SUPER)) | u32::from(held.contains(Modifiers::SHIFT)) << 1;
        let character = self.keyboard.translate(code, bits).map(String::from);
        if held.contains(Modifiers::SUPER) {
            let wanted = character.map(|character| Value::Text(character.to_uppercase()));
            let is_bound = |&part: &Id| {
                self.parts[part].pid == self.front && Some(self.get(part, "AXMenuItemCmdChar")) == wanted
            };
            let command =
                (0..self.parts.len()).find(is_bound).and_then(|item| self.parts[item].on_press.clone());
            return command.into_iter().for_each(|command| command(self).unwrap());
        }
        let typed = match (text, fixed_key(code)) {
            (Some(text), _) if text.starts_with(['\n', '\r']) => return,
            (Some(text), _) => String::from_utf16_lossy(&text.encode_utf16().take(20).collect::<Vec<_>>()),
            (None, Some(Key::Return)) => "\n".into(),
            (None, Some(Key::Tab)) => "\t".into(),
            (None, Some(Key::Backspace)) => String::new(),
            (None, _) => match character {
                Some(character) => character,
                None => return,
            },
        };
        if let Some(focus) = self.focused() {
            let mut value = if std::mem::take(&mut self.parts[focus].all_selected) {
                String::new()
            } else {
                self.value(focus)
            };
            if typed.is_empty() {
                value.pop();
            }
            self.text(focus, "AXValue", &(value + &typed));
        }
        self.on_key.clone().into_iter().for_each(|react| react(self).unwrap());
    }
}

impl Trees for Mac {
    type Element = Id;

    fn is_trusted(&self) -> bool {
        self.world().granted.1
    }

    fn ask_for_trust(&self) {
        self.world().log.push("prompt".into());
    }

    fn application(&self, pid: u32) -> Result<Id, AxError> {
        self.world().apps.get(&pid).copied().ok_or(AxError::INVALID_ELEMENT)
    }

    fn attributes(&self, &of: &Id, names: &[&str]) -> Result<Vec<Value<Id>>, AxError> {
        let mut world = self.reach(of)?;
        world.asked.extend(names.iter().map(|name| (of, name.to_string())));
        let units = || world.value(of).encode_utf16().count() as f64;
        let value = |name: &&str| match (*name, world.get(of, name)) {
            ("AXNumberOfCharacters", _) => Value::Number(units()),
            ("AXSelectedTextRange", Value::Missing) => Value::Pair(units(), 0.0),
            (_, value) => value,
        };
        Ok(names.iter().map(value).collect())
    }

    fn count(&self, &of: &Id, name: &str) -> Result<usize, AxError> {
        Ok(self.reach(of)?.parts[of].lists.get(name).map_or(0, Vec::len))
    }

    fn part(&self, &of: &Id, name: &str, places: Range<usize>) -> Result<Vec<Id>, AxError> {
        Ok(self.reach(of)?.parts[of].lists.get(name).ok_or(UNSUPPORTED)?[places].to_vec())
    }

    fn text_between(&self, &of: &Id, start: usize, end: usize) -> Result<String, AxError> {
        let units: Vec<u16> = self.reach(of)?.value(of).encode_utf16().collect();
        units.get(start..end).map(String::from_utf16_lossy).ok_or(AxError::FAILURE)
    }

    fn runs_between(&self, &of: &Id, start: usize, end: usize) -> Result<Vec<TextRun>, AxError> {
        let (mut runs, mut at) = (self.reach(of)?.parts[of].runs.clone(), 0);
        for run in &mut runs {
            let from = at.max(start);
            at += run.length;
            run.length = at.min(end).saturating_sub(from);
        }
        Ok(runs.into_iter().filter(|run| run.length > 0).collect())
    }

    fn is_settable(&self, &of: &Id, name: &str) -> Result<bool, AxError> {
        if name == "AXSelectedText" {
            return Ok(self.reach(of)?.parts[of].values.contains_key(name));
        }
        if name == "AXSelectedCells" {
            return Ok(self.reach(of)?.parts[of].on_set.is_some());
        }
        let role = self.reach(of)?.get(of, "AXRole");
        Ok(matches!(
            (name, role.text()),
            ("AXValue", "AXSlider") | ("AXFocused", "AXTextField" | "AXTextArea")
        ))
    }

    fn set_flag(&self, &of: &Id, name: &str, on: bool) -> Result<(), AxError> {
        let mut world = self.reach(of)?;
        match name {
            "AXFocused" => _ = world.focus(of),
            "AXFrontmost" => {}
            "AXMain" => world.make_key(of),
            // A web engine complies, and answers with an error.
            _ => {
                world.log.push(format!("{name}={on}"));
                world.parts[of]
                    .on_press
                    .clone()
                    .filter(|_| on)
                    .into_iter()
                    .for_each(|react| react(&mut world).unwrap());
                return Err(UNSUPPORTED);
            }
        }
        Ok(())
    }

    fn set_number(&self, &of: &Id, _: &str, number: f64) -> Result<(), AxError> {
        let mut world = self.reach(of)?;
        world.number(of, "AXValue", number);
        world.parts[of].on_set.clone().map_or(Ok(()), |react| react(&mut world))
    }

    /// A text area whose selected text is "ignored" says yes and takes nothing.
    fn set_text(&self, &of: &Id, name: &str, text: &str) -> Result<(), AxError> {
        let mut world = self.reach(of)?;
        if world.get(of, name).text() != "ignored" {
            let mut units: Vec<u16> = world.value(of).encode_utf16().collect();
            let selected = world.parts[of].values.remove("AXSelectedTextRange").and_then(|it| it.pair());
            let (start, length) = selected.unwrap_or((units.len() as f64, 0.0));
            units.splice(start as usize..(start + length) as usize, text.encode_utf16());
            let value = String::from_utf16_lossy(&units);
            world.text(of, "AXValue", &value);
        }
        Ok(())
    }

    fn set_range(&self, &of: &Id, _: &str, start: usize, end: usize) -> Result<(), AxError> {
        self.reach(of)?.set(of, "AXSelectedTextRange", Value::Pair(start as f64, (end - start) as f64));
        Ok(())
    }

    fn set_list(&self, &of: &Id, _: &str, list: &[Id]) -> Result<(), AxError> {
        let mut world = self.reach(of)?;
        *world.list(of, "AXSelectedCells") = list.to_vec();
        world.parts[of].on_set.clone().ok_or(UNSUPPORTED)?(&mut world)
    }

    fn actions(&self, &of: &Id) -> Result<Vec<String>, AxError> {
        Ok(self.reach(of)?.parts[of].on_press.iter().map(|_| "AXPress".to_owned()).collect())
    }

    fn perform(&self, &on: &Id, action: &str) -> Result<(), AxError> {
        let mut world = self.reach(on)?;
        if action != "AXRaise" {
            let title = world.get(on, "AXTitle");
            world.log.push(format!("{action} {}", title.text()).trim().to_owned());
        }
        self.changes.note();
        let is_command =
            world.get(on, "AXRole").text() == "AXMenuItem" && world.list(on, "AXChildren").is_empty();
        if action == "AXCancel" || is_command {
            world.close_menus();
        }
        match action {
            "AXPress" => world.parts[on].on_press.clone().ok_or(UNSUPPORTED)?(&mut world),
            "AXScrollToVisible" => Err(UNSUPPORTED),
            _ => Ok(()),
        }
    }

    fn window_number(&self, &of: &Id) -> Result<u32, AxError> {
        self.reach(of).map(|_| of as u32)
    }

    fn process_at(&self, _: Point) -> Result<u32, AxError> {
        let world = self.world();
        Ok(world.click_thief.unwrap_or(world.front))
    }

    fn keyboard_owner(&self) -> Result<u32, AxError> {
        self.world().key_thief.ok_or(AxError::CANNOT_COMPLETE)
    }

    fn watch(&self, pid: u32, _: &[&str]) -> Result<(), AxError> {
        self.reach(self.application(pid)?).map(drop)
    }

    fn changes(&self) -> &Changes {
        &self.changes
    }
}

impl Workspace for Mac {
    fn version(&self) -> (u32, u32) {
        self.world().version
    }

    fn gauges(&self) -> Gauges {
        self.world().gauges
    }

    fn identity(&self) -> Identity {
        self.world().identity.clone()
    }

    fn processes(&self) -> Vec<Process> {
        self.world().processes.clone()
    }

    fn frontmost(&self) -> Option<u32> {
        Some(self.world().front)
    }

    fn surfaces(&self) -> Result<Vec<Surface>, Fault> {
        Ok(self.world().surfaces.clone())
    }

    fn activate(&self, pid: u32) {
        self.world().bring_forward(pid);
    }

    fn open_app(&self, bundle: &Path, arguments: &[&str], on_failure: Box<dyn Fn(String) + Send + Sync>) {
        let (mut world, name) = (self.world(), bundle.file_name().unwrap().to_str().unwrap());
        world.log.push([&["open", name], arguments].concat().join(" "));
        match world.launches.get(name).cloned() {
            Some(launch) => launch(&mut world).unwrap(),
            None => on_failure("It is damaged.".into()),
        }
    }

    fn open_url(&self, url: &str) -> bool {
        self.world().log.push(url.to_owned());
        true
    }

    fn app_for_url(&self, url: &str) -> Option<PathBuf> {
        self.world().handlers.get(url.split(':').next()?).cloned()
    }

    fn app_for_type(&self, type_identifier: &str) -> Option<PathBuf> {
        self.world().handlers.get(type_identifier).cloned()
    }

    fn copies_of(&self, _: &str) -> Vec<PathBuf> {
        self.world().copies.clone()
    }

    fn run(&self, program: &str, arguments: &[&str], _: Duration) -> Result<String, String> {
        self.world().program.clone().ok_or("it is switched off")?(program, arguments)
    }
}

impl Input for Mac {
    fn layouts(&self) -> Result<Vec<Layout>, Fault> {
        Ok(self.world().keyboard.layouts())
    }

    fn post(&self, events: &[Event]) -> Result<(), Fault> {
        let mut world = self.world();
        for event in events {
            world.events.push(event.clone());
            match (event, world.focused()) {
                (Event::Key { code, down: true, held, text }, _) => {
                    world
                        .key_watcher
                        .iter()
                        .for_each(|hear| hear(KeyPress { code: *code, repeated: false, ours: true }));
                    world.key_down(*code, *held, text.as_deref());
                }
                (Event::Button { down: false, .. }, _) => world.stuck_button = None,
                (Event::Button { .. }, Some(focus)) => world.parts[focus].all_selected = false,
                _ => {}
            }
        }
        self.changes.note();
        Ok(())
    }

    fn held_modifiers(&self) -> Modifiers {
        self.world().held
    }

    fn stuck_button(&self) -> Option<Point> {
        self.world().stuck_button
    }

    fn secure_input(&self) -> bool {
        self.world().secure_input
    }

    fn watch_keys(&self, on_press: Box<dyn Fn(KeyPress) + Send>, _: Stop) -> Result<(), Fault> {
        let mut world = self.world();
        world.key_watcher = world.granted.0.then_some(on_press);
        Ok(())
    }

    fn divert_keys(&self, route: Box<dyn Fn(TheirKey) -> Option<u32> + Send>, _: Stop) -> Result<(), Fault> {
        self.world().key_router = Some(route);
        Ok(())
    }

    fn watch_person(&self, on_input: Box<dyn Fn(bool) + Send>, _: Stop) -> Result<(), Fault> {
        self.world().person_watcher = Some(on_input);
        Ok(())
    }

    fn pointer(&self) -> Option<Point> {
        self.world().pointer_at
    }
}

impl Screen for Mac {
    fn can_capture(&self) -> bool {
        self.world().may_capture
    }

    fn ask_to_capture(&self) {
        self.world().log.push("prompt".into());
    }

    fn displays(&self) -> Result<Vec<Display>, Fault> {
        Ok(self.world().displays.clone())
    }

    /// The red of each pixel is its display's id, and the green is its place.
    fn capture(&self, shot: &Shot, shown: &[u32]) -> Result<Vec<u8>, Fault> {
        self.world().log.push(format!("capture {shown:?}"));
        Ok((0..shot.size.width * shot.size.height)
            .flat_map(|place| [shot.display as u8, place as u8, 0, 255])
            .collect())
    }
}
