//! The accessibility port, and what each toolkit makes of it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use ploy_ports::Stop;
use ploy_ports::platform::{
    Accessibility, Action, Answer, Changes, ControlState, DesktopError, Documents, Guard, InsertionMode,
    Quirks, REACTION_LIMIT, Reply, Sheets, TextInput, Tree, TreeQuery, lock,
};
use ploy_runtime::screen::menu::Title;
use ploy_runtime::screen::{Element, Excerpt, Flags, Handle, MenuCommand, Role, WindowId};
use ploy_runtime::text::Fault;

use crate::bus::{Pages, Switch};
use crate::calls::Object;
use crate::closed_menus::{closed_items, closed_menus, closed_options};
use crate::frames::origin;
use crate::handles::see;
use crate::roles::{AtspiRole, States, Toolkit, is_press};
use crate::selecting::{select_row, way_to_select};
use crate::session::Session;
use crate::strays::Acted;
use crate::text;

/// A burst of events is over after a gap of this length.
const QUIET: Duration = Duration::from_millis(12);
/// How often an action with no reply is checked for having opened a dialog.
const DIALOG_CHECK: Duration = Duration::from_millis(30);

pub struct Atspi {
    /// The window system notes its own changes here too.
    pub changes: Arc<Changes>,
    pub(crate) acted: Acted,
    switch: Mutex<Option<Switch>>,
    session: Mutex<Option<Session>>,
}

impl Default for Atspi {
    fn default() -> Self {
        let (acted, switch, session) = Default::default();
        Self { changes: Arc::new(Changes::new(QUIET)), acted, switch, session }
    }
}

impl Atspi {
    fn with_switch<T>(&self, work: impl FnOnce(&Switch) -> Result<T, Fault>) -> Answer<T> {
        let mut slot = lock(&self.switch);
        let switch = slot.take().map_or_else(Switch::connect, Ok)?;
        // After a failure the connection is dropped, and the next use makes a new one.
        let result = work(&switch)?;
        *slot = Some(switch);
        Ok(result)
    }

    pub(crate) fn with<T>(&self, stop: &Stop, work: impl FnOnce(&mut Session) -> Answer<T>) -> Answer<T> {
        let mut slot = lock(&self.session);
        let session = match slot.take() {
            Some(session) if !session.bus.is_closed() => session,
            _ => Session::connect(self.with_switch(Switch::bus_address)?, self.changes.clone(), stop)?,
        };
        work(slot.insert(session))
    }

    /// The same for work that changes something in an app.
    pub(crate) fn changing<T>(&self, stop: &Stop, work: impl FnOnce(&mut Session) -> Answer<T>) -> Answer<T> {
        self.acted.by(|| self.with(stop, work))
    }
}

impl Accessibility for Atspi {
    fn has_access(&self) -> Answer<bool> {
        let is_on = self.with_switch(Switch::is_on)?;
        // Connecting now spares the first look the wait.
        if is_on && self.session.try_lock().is_ok_and(|session| session.is_none()) {
            self.with(&Stop::new(), |_| Ok(())).ok();
        }
        Ok(is_on)
    }

    fn request_access(&self) -> Answer<()> {
        self.with_switch(Switch::turn_on)
    }

    fn sheets(&self) -> Option<&dyn Sheets> {
        Some(self)
    }

    fn changes(&self) -> &Changes {
        &self.changes
    }

    fn processes(&self, stop: &Stop) -> Answer<Vec<u32>> {
        self.with(stop, |it| Ok(it.bus.apps(stop)?.into_iter().map(|(_, pid)| pid).collect()))
    }

    fn read(&self, query: &TreeQuery, stop: &Stop) -> Answer<Tree> {
        self.with(stop, |it| it.read(query, stop))
    }

    /// Chromium builds its tree once someone asks for what only a screen reader would.
    fn ask_for_pages(&self, stop: &Stop) -> Answer<bool> {
        self.with(stop, |it| {
            let unasked = it
                .app()
                .filter(|app| app.toolkit == Toolkit::Chromium && app.pages.get() == Pages::NotAskedFor);
            let Some(app) = unasked else { return Ok(false) };
            app.pages.set(Pages::AskedFor);
            let root = Object::root(&app.name);
            it.bus.ask(&root, stop, async |calls| {
                let windows = calls.children(&root).await;
                join_all(windows.iter().chain([&root]).map(|node| calls.attributes(node))).await;
                true
            })
        })
    }

    fn menu_commands(&self, stop: &Stop) -> Answer<Vec<MenuCommand>> {
        self.with(stop, |it| match it.app().zip(it.menu_bar.as_ref()) {
            Some((app, bar)) => {
                it.bus.ask(bar, stop, async |calls| closed_menus(calls, bar, app.toolkit).await)
            }
            None => Ok(Vec::new()),
        })
    }

    fn items(&self, of: Option<Handle>, stop: &Stop) -> Answer<Vec<(Handle, Title)>> {
        self.with(stop, |it| {
            let Some(app) = it.app() else { return Ok(Vec::new()) };
            let known = of.map(|element| it.known(element)).transpose()?.map(|(known, _)| known);
            let is_menu = known.is_none_or(|known| known.is_in_closed_menu);
            let Some(holder) = known.map(|known| &known.object).or(it.menu_bar.as_ref()) else {
                return Ok(Vec::new());
            };
            let items = it.bus.ask(holder, stop, async |calls| match app.toolkit {
                toolkit if is_menu && app.is_safe_to_press() => closed_items(calls, holder, toolkit).await,
                Toolkit::Atk | Toolkit::Chromium if !is_menu => closed_options(calls, holder).await,
                _ => Vec::new(),
            })?;
            let bar = it.handles.of(&(holder.clone(), None)).and_then(|handle| it.handles.get(handle));
            let window = bar.map(|known| known.window).unwrap_or_default();
            let note = |(item, title)| {
                let (handle, known) = see(&mut it.handles, &item, None, window);
                known.is_in_closed_menu = is_menu;
                (handle, title)
            };
            Ok(items.into_iter().map(note).collect())
        })
    }

    fn window_of(&self, element: Handle, stop: &Stop) -> Answer<WindowId> {
        self.with(stop, |it| it.handles.get(element).map(|known| known.window).ok_or(DesktopError::Gone))
    }

    fn quirks(&self, element: &Element) -> Quirks {
        let session = lock(&self.session);
        let Some((known, app)) = session.as_ref().and_then(|it| it.known(element.handle).ok()) else {
            return Quirks::default();
        };
        Quirks {
            opens_menu: known.opens_menu,
            is_opaque_field: app.toolkit == Toolkit::Gtk4 && element.role == Role::Field,
            // Chromium ignores a number for one that is still empty.
            needs_typed_number: element.is(Flags::IN_PAGE) && known.role == Some(AtspiRole::SPIN_BUTTON),
            // A browser's own controls act on its active window.
            takes_actions_behind: app.is_safe_to_press()
                && (app.toolkit != Toolkit::Chromium || element.is(Flags::IN_PAGE)),
            takes_row_actions: app.toolkit == Toolkit::Atk
                && app.is_safe_to_press()
                && known.role == Some(AtspiRole::TABLE_CELL)
                && !element.flags.intersects(Flags::IN_GRID | Flags::IN_PAGE | Flags::IN_POPUP),
            takes_text_behind: !element.is(Flags::IN_PAGE)
                && match app.toolkit {
                    Toolkit::Atk | Toolkit::Gtk4 => app.toolkit_name == "gtk",
                    // A one-line field would not tell its app that it was edited.
                    Toolkit::Qt => element.role == Role::Textarea,
                    Toolkit::Chromium => false,
                },
        }
    }

    fn control_state(&self, element: Handle, stop: &Stop) -> Answer<ControlState> {
        self.with(stop, |it| {
            let (known, app) = it.known(element)?;
            let (states, action, area) = it.ask(element, stop, async |calls, object| {
                let area = calls.extents(object, origin(app.toolkit));
                tokio::join!(calls.states(object), calls.action_name(object), area)
            })?;
            let states = states.filter(|states| !states.has(States::DEFUNCT)).ok_or(DesktopError::Gone)?;
            Ok(ControlState {
                enabled: states.is_enabled(),
                focusable: states.has(States::FOCUSABLE),
                has_moved: known.area != area,
                takes_press: is_press(&action),
                // Only an expander's title takes a click.
                prefers_pointer: app.toolkit == Toolkit::Atk && action != "activate",
            })
        })
    }

    fn tooltip(&self, element: Handle, stop: &Stop) -> Answer<String> {
        self.with(stop, |it| it.ask(element, stop, crate::tooltip::tooltip))
    }

    fn range(&self, element: Handle, stop: &Stop) -> Answer<Option<(f64, f64)>> {
        self.with(stop, |it| {
            it.ask(element, stop, async |calls, object| {
                let (least, most) =
                    tokio::join!(calls.number(object, "MinimumValue"), calls.number(object, "MaximumValue"));
                least.zip(most)
            })
        })
    }

    fn act(
        &self,
        on: Handle,
        action: Action,
        dialog_opened: &dyn Fn() -> bool,
        stop: &Stop,
    ) -> Answer<Reply> {
        self.changing(stop, |it| {
            let (toolkit, object) = (it.known(on)?.1.toolkit, it.object(on, stop)?);
            let (object, action) = match action {
                Action::Choose { item, .. } if toolkit != Toolkit::Atk => {
                    (it.object(item, stop)?, Action::Press)
                }
                Action::Select => {
                    match it.bus.ask(&object, stop, async |calls| way_to_select(calls, &object, on).await)? {
                        Some(way) => way,
                        None => return Ok(Reply::Declined),
                    }
                }
                Action::SelectRow | Action::AddRow => {
                    let is_alone = matches!(action, Action::SelectRow);
                    let is_done = it
                        .bus
                        .ask(&object, stop, async |calls| select_row(calls, &object, is_alone).await)?;
                    return Ok(if is_done == Some(true) { Reply::Done } else { Reply::Declined });
                }
                Action::Dismiss => (it.menu_bar.clone().unwrap_or(object), action),
                _ => (object, action),
            };
            let root = Object::root(&object.owner);
            let windows = |stop| it.bus.ask(&root, stop, async |calls| calls.children(&root).await);
            let may_block = toolkit == Toolkit::Atk
                && matches!(action, Action::Press | Action::OpenRow | Action::Choose { .. });
            let before = may_block.then(|| windows(stop)).transpose()?;
            let started = it.bus.start(&object, action, stop)?;
            let deadline = Instant::now() + REACTION_LIMIT;
            let reply = loop {
                break match started.outcome(DIALOG_CHECK, stop) {
                    // Qt replies only once a dialog that the press opened has closed.
                    Err(DesktopError::NotResponding) if dialog_opened() => Reply::Done,
                    Err(DesktopError::NotResponding) if Instant::now() < deadline => continue,
                    answer => answer.unwrap_or_else(Reply::Unknown),
                };
            };
            // The app answers again once the handler has ended, or is waiting on its dialog.
            let has_opened = |before: Vec<Object>| match windows(stop) {
                Ok(now) => now.iter().any(|window| !before.contains(window)),
                Err(error) => error != DesktopError::AppClosed,
            };
            if before.is_some_and(has_opened) {
                started.keep_connection();
            }
            Ok(reply)
        })
    }

    fn text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Answer<Excerpt> {
        self.with(stop, |it| {
            let read = it
                .ask(element, stop, async |calls, object| text::read_text(calls, object, from, limit).await);
            read?.ok_or(DesktopError::Gone)
        })
    }

    fn documents(&self) -> &dyn Documents {
        self
    }

    fn length(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>> {
        self.with(stop, |it| it.ask(element, stop, async |calls, object| calls.character_count(object).await))
    }

    fn caret(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>> {
        self.with(stop, |it| it.ask(element, stop, async |calls, object| calls.caret(object).await))
    }

    fn ends_with(&self, element: Handle, offset: i32, text: &str, stop: &Stop) -> Answer<bool> {
        let start = offset.saturating_sub(text.chars().count() as i32).max(0);
        let shown = self.with(stop, |it| {
            it.ask(element, stop, async |calls, object| calls.text(object, start, offset).await)
        });
        Ok(shown?.as_deref() == Some(text))
    }

    fn text_input(&self, field: &Element, stop: &Stop) -> Answer<TextInput> {
        self.with(stop, |it| {
            let mut input = TextInput::default();
            let Ok((_, app)) = it.known(field.handle) else { return Ok(input) };
            let (role, wrapping) = match field.role {
                Role::Textarea if !field.is(Flags::IN_PAGE) => {
                    it.ask(field.handle, stop, async |calls, area| {
                        let wrapping = async {
                            if app.toolkit_name == "gtk" {
                                calls.text_attribute(area, "pixels-inside-wrap").await
                            } else {
                                None
                            }
                        };
                        tokio::join!(calls.role(area), wrapping)
                    })?
                }
                _ => (None, None),
            };
            match app.toolkit_name.as_str() {
                "gtk" if !field.is(Flags::IN_PAGE) => {
                    input.space = Guard::Shield;
                    // An editor that draws its own text, as a word processor does, may drop a shielded Return.
                    if wrapping.is_some() || field.role == Role::Terminal || field.is(Flags::IN_GRID) {
                        input.line_break = Guard::Shield;
                    }
                }
                "chromium" | "gecko" | "qt" => input.space = Guard::NoRelease,
                _ => {}
            }
            // A word processor has another role, and acts on keys in ways of its own.
            if role == Some(AtspiRole::TEXT) && app.toolkit != Toolkit::Chromium {
                // Qt counts a run's length in other units than GTK, and the two agree only on ASCII.
                input.insertion =
                    Some(InsertionMode::AfterEachKey { ascii_only: app.toolkit == Toolkit::Qt });
            }
            Ok(input)
        })
    }

    fn hides_text(&self, field: Handle, stop: &Stop) -> Answer<bool> {
        self.with(stop, |it| {
            let hides = it.ask(field, stop, text::is_hidden)?;
            if let Some(known) = it.handles.get_mut(field) {
                known.hid_text |= hides;
            }
            Ok(hides)
        })
    }

    fn is_focused(&self, element: Handle, stop: &Stop) -> Answer<bool> {
        let states =
            self.with(stop, |it| it.ask(element, stop, async |calls, object| calls.states(object).await));
        Ok(states?.is_some_and(|states| states.has(States::FOCUSED)))
    }

    fn presume_focus(&self, field: Option<Handle>) {
        lock(&self.session).iter_mut().for_each(|session| session.presume_focus(field));
    }

    fn focus_moved(&self, stop: &Stop) -> Answer<bool> {
        self.with(stop, |it| {
            let now = it.app().and_then(|app| it.events.focus(&app.name));
            Ok(std::mem::replace(&mut it.announced, now.clone()) != now && now.is_some())
        })
    }

    fn moved_to_password(&self, stop: &Stop) -> Answer<bool> {
        self.with(stop, |it| {
            let Some(focus) = &it.announced else { return Ok(false) };
            it.bus.ask(focus, stop, async |calls| calls.role(focus).await == Some(AtspiRole::PASSWORD_TEXT))
        })
    }

    fn modal_opened(&self, stop: &Stop) -> Answer<bool> {
        self.with(stop, |it| {
            let Some(root) = it.app().map(|app| Object::root(&app.name)) else { return Ok(false) };
            it.bus.ask(&root, stop, async |calls| {
                let old = std::mem::replace(&mut it.frames, calls.children(&root).await);
                let new = it.frames.iter().filter(|frame| !old.contains(frame));
                let states = join_all(new.map(|frame| calls.states(frame))).await;
                states.iter().flatten().any(|states| states.has(States::MODAL))
            })
        })
    }
}
