//! The accessibility port.

use ploy_ports::platform::{
    Accessibility, Action, Answer, Changes, ControlState, DesktopError, Documents, InsertionMode, Quirks,
    Reply, Sheets, TextInput, Tree, TreeQuery,
};
use ploy_ports::{SignedAccess, Stop};
use ploy_runtime::fault;
use ploy_runtime::screen::menu::Title;
use ploy_runtime::screen::{Element, Excerpt, Flags, Handle, MenuCommand, Role, WindowId};

use super::state::{MacDesktop, Visit};
use crate::ax::{menus, see, text};
use crate::permission;
use crate::system::{AxError, System};

impl<S: System> Accessibility for MacDesktop<S> {
    fn has_access(&self) -> Answer<bool> {
        Ok(permission::has_access(&*self.system))
    }

    fn request_access(&self) -> Answer<()> {
        Ok(permission::request_access(&*self.system)?)
    }

    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        permission::own_bundle(&self.system.identity()).map(|_| self as &dyn SignedAccess)
    }

    fn sheets(&self) -> Option<&dyn Sheets> {
        Some(self)
    }

    fn changes(&self) -> &Changes {
        self.system.changes()
    }

    fn read(&self, query: &TreeQuery, stop: &Stop) -> Answer<Tree> {
        self.visit(stop, |visit| visit.read(query))
    }

    fn ask_for_pages(&self, stop: &Stop) -> Answer<bool> {
        self.visit(stop, |visit| visit.ask_for_pages())
    }

    fn menu_commands(&self, stop: &Stop) -> Answer<Vec<MenuCommand>> {
        self.visit(stop, |visit| menus::commands(&visit.reader))
    }

    fn items(&self, of: Option<Handle>, stop: &Stop) -> Answer<Vec<(Handle, Title)>> {
        self.visit(stop, |visit| {
            let menu = match of {
                Some(item) => menus::under(&visit.reader, &visit.live(item)?)?,
                None => menus::bar(&visit.reader)?,
            };
            let items =
                menu.map(|menu| menus::items(&visit.reader, &menu)).transpose()?.into_iter().flatten();
            Ok(items.map(|item| (see(&mut visit.memory.handles, &item.element), item.title)).collect())
        })
    }

    fn window_of(&self, element: Handle, stop: &Stop) -> Answer<WindowId> {
        self.visit(stop, |visit| {
            let is_there = !visit.reader.one(&visit.live(element)?, "AXRole")?.text().is_empty();
            visit
                .memory
                .handles
                .get(element)
                .filter(|_| is_there)
                .map(|known| known.window)
                .ok_or(DesktopError::Gone)
        })
    }

    /// A one-line field may tell its app of a text only when keys have edited it, and a menu's commands go to the app's
    /// key window, which it lacks while it is behind.
    fn quirks(&self, element: &Element) -> Quirks {
        Quirks {
            takes_actions_behind: !matches!(element.role, Role::Select | Role::Tab),
            takes_text_behind: element.role == Role::Textarea && !element.is(Flags::IN_PAGE),
            ..Quirks::default()
        }
    }

    /// An app that is behind keeps a focus of its own, which can be moved.
    fn presume_focus(&self, field: Option<Handle>) {
        field.map(|field| self.act(field, Action::Focus, &|| false, &Stop::new()));
    }

    fn control_state(&self, element: Handle, stop: &Stop) -> Answer<ControlState> {
        self.ask(element, stop, |reader, element| {
            let actions = reader.ask(|system| system.actions(element))?.unwrap_or_default();
            let enabled = !reader.one(element, "AXEnabled")?.is_off();
            Ok(ControlState {
                enabled,
                takes_press: actions.iter().any(|it| it == "AXPress"),
                ..ControlState::default()
            })
        })
    }

    fn tooltip(&self, element: Handle, stop: &Stop) -> Answer<String> {
        Ok(self.ask(element, stop, |reader, element| reader.one(element, "AXHelp"))?.text().to_string())
    }

    fn range(&self, element: Handle, stop: &Stop) -> Answer<Option<(f64, f64)>> {
        let [least, most] =
            self.ask(element, stop, |reader, element| reader.get(element, ["AXMinValue", "AXMaxValue"]))?;
        Ok(least.number().zip(most.number()))
    }

    fn act(&self, on: Handle, action: Action, _: &dyn Fn() -> bool, stop: &Stop) -> Answer<Reply> {
        self.visit(stop, |visit| visit.act(&visit.live(on)?, action))
    }

    fn text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Answer<Excerpt> {
        let read = self
            .ask(element, stop, |reader, element| text::from(reader, element, from as usize, limit as usize));
        read?.ok_or(DesktopError::Gone)
    }

    fn documents(&self) -> &dyn Documents {
        self
    }

    fn length(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>> {
        let length =
            self.ask(element, stop, |reader, element| reader.one(element, "AXNumberOfCharacters"))?;
        Ok(length.number().map(|units| units as i32))
    }

    fn caret(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>> {
        let selection =
            self.ask(element, stop, |reader, element| reader.one(element, "AXSelectedTextRange"))?;
        Ok(selection.pair().filter(|&(_, length)| length == 0.0).map(|(start, _)| start as i32))
    }

    fn ends_with(&self, element: Handle, offset: i32, text: &str, stop: &Stop) -> Answer<bool> {
        let end = usize::try_from(offset).unwrap_or_default();
        let start = end.saturating_sub(text.encode_utf16().count());
        let shown = self
            .ask(element, stop, |reader, area| reader.ask(|system| system.text_between(area, start, end)));
        Ok(shown?.as_deref() == Some(text))
    }

    fn text_input(&self, field: &Element, stop: &Stop) -> Answer<TextInput> {
        let is_settable =
            self.ask(field.handle, stop, |reader, area| reader.is_settable(area, "AXSelectedText"))?;
        Ok(TextInput {
            insertion: is_settable.then_some(InsertionMode::InsteadOfKeys),
            ..TextInput::default()
        })
    }

    fn is_focused(&self, element: Handle, stop: &Stop) -> Answer<bool> {
        self.ask(element, stop, |reader, element| Ok(reader.focus()?.as_ref() == Some(element)))
    }

    fn focus_moved(&self, stop: &Stop) -> Answer<bool> {
        self.visit(stop, |visit| {
            Ok(std::mem::replace(&mut visit.memory.focus, visit.reader.focus()?) != visit.memory.focus)
        })
    }

    fn moved_to_password(&self, stop: &Stop) -> Answer<bool> {
        self.visit(stop, |visit| {
            let Some(focus) = &visit.memory.focus else { return Ok(false) };
            Ok(visit.reader.one(focus, "AXSubrole")?.text() == "AXSecureTextField")
        })
    }
}

impl<S: System> Visit<'_, S> {
    fn act(&self, element: &S::Element, action: Action) -> Answer<Reply> {
        let reader = &self.reader;
        let done = match action {
            Action::Press => return self.cause(|system| system.perform(element, "AXPress")),
            Action::Choose { item, .. } => return self.act(&self.live(item)?, Action::Press),
            Action::SetNumber(number) if reader.is_settable(element, "AXValue")? => {
                return self.cause(|system| system.set_number(element, "AXValue", number));
            }
            Action::SetNumber(_) => {
                return Err(DesktopError::System(fault!(
                    "That control can't be set to a number. Type in the field beside it, or click its arrows.",
                    "Esse controlo não se deixa definir com um número. Escreve no campo ao lado, ou clica nas setas."
                )));
            }
            Action::Focus if reader.is_settable(element, "AXFocused")? => {
                reader.ask(|system| system.set_flag(element, "AXFocused", true))?
            }
            Action::Focus | Action::Select | Action::SelectRow | Action::AddRow | Action::OpenRow => None,
            // Pages have this action, but AppKit's lists mostly lack it.
            Action::ScrollIntoView => {
                match reader.ask(|system| system.perform(element, "AXScrollToVisible"))? {
                    None => self.centre_by_scroll_bar(element)?,
                    done => done,
                }
            }
            Action::InsertText { text, .. } => {
                reader.ask(|system| system.set_text(element, "AXSelectedText", text))?
            }
            Action::ClearText => reader.ask(|system| system.set_text(element, "AXValue", ""))?,
            Action::Dismiss => reader.ask(|system| system.perform(element, "AXCancel"))?,
        };
        Ok(done.map_or(Reply::Declined, |()| Reply::Done))
    }

    /// Asks the app to do something, once. An error can follow an action that was done.
    fn cause(&self, call: impl FnOnce(&S) -> Result<(), AxError>) -> Answer<Reply> {
        let before = self.system.surfaces()?;
        if self.reader.stop.is_cancelled() {
            return Err(DesktopError::Stopped);
        }
        let opened_something = || {
            let now = self.system.surfaces().unwrap_or_default();
            now.iter().any(|new| new.pid == self.pid && before.iter().all(|old| old.number != new.number))
        };
        match call(self.system) {
            Ok(()) => Ok(Reply::Done),
            Err(AxError::API_DISABLED) => Err(AxError::API_DISABLED.into()),
            // An app replies only once a menu or a modal dialog that the press opened has closed.
            Err(AxError::CANNOT_COMPLETE) if opened_something() => Ok(Reply::Done),
            Err(error) => Ok(Reply::Unknown(error.into())),
        }
    }
}
