//! Describing an app as it is now.

use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::{
    Answer, Apps, Content, DesktopError, DesktopPorts, ProcessState, REACTION_LIMIT, TopLevel, Tree,
    WindowClass,
};
use ploy_runtime::apps::App;
use ploy_runtime::screen::tree::{self, Kind, visible, window_kind};
use ploy_runtime::screen::{
    Element, Flags, Look, MAX_VALUE_CHARS, Observation, Role, RunningApp, Subject, Visibility, WhichWindow,
    Window, WindowId, WindowKind,
};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::words::clip;

use crate::session::Session;
use crate::{subject, window_buttons};

/// How long after its launch an app may still be building its tree.
const STARTING: Duration = Duration::from_secs(30);
/// Chromium starts on its tree 2 s after it is asked.
const PAGES_LIMIT: Duration = Duration::from_secs(4);
/// The selects whose options are read with a look, and the most that one of them may have.
const MAX_SELECTS: usize = 8;
const MAX_OPTIONS: usize = 40;

/// What was seen, and in which window. `launched` is when Ploy last started an app.
pub fn look_at(
    ports: &DesktopPorts,
    lang: Lang,
    look: &Look,
    worked_in: Option<[WindowId; 2]>,
    launched: &mut Option<Instant>,
    stop: &Stop,
) -> Result<(Observation, Option<TopLevel>), Fault> {
    // Each gesture tries again, and reports why it can't.
    ports.input.tidy_up(stop).ok();
    ports.accessibility.changes().clear();
    match look_once(ports, lang, look, worked_in, launched, stop)? {
        // A window that closes while it is read leaves a tree that is empty, or cut off.
        (seen, Some(window))
            if seen.visibility != Visibility::NotResponding && ports.windows.has_closed(window.id)? =>
        {
            look_once(ports, lang, look, worked_in, launched, stop)
        }
        seen => Ok(seen),
    }
}

fn look_once(
    ports: &DesktopPorts,
    lang: Lang,
    look: &Look,
    worked_in: Option<[WindowId; 2]>,
    launched: &mut Option<Instant>,
    stop: &Stop,
) -> Result<(Observation, Option<TopLevel>), Fault> {
    let (windows, apps) = (subject::other_windows(ports)?, &*ports.apps);
    let (found, front) = (subject::find(&look.subject, &windows, apps), ports.windows.front(&windows, stop)?);
    let is_another = |window: &&TopLevel| found.as_ref().is_none_or(|(_, one)| !window.has_app_of(one));
    let in_front = windows.iter().find(|window| Some(window.id) == front).filter(is_another);
    let in_front = in_front.map(|window| subject::owner(window, &windows, apps));
    let Some((app, found_by)) = found else {
        let (app, visibility) = without_window(ports, &look.subject, stop)?;
        return Ok((Observation { app, visibility, in_front, ..Observation::default() }, None));
    };

    let mut seen = Observation { app: app.clone(), in_front, ..Observation::default() };
    let own = match ports.windows.of_app(found_by, &windows, stop) {
        Ok(own) if !own.is_empty() => own,
        none => {
            let visibility = none.map_or_else(visibility_after, |_| Ok(Visibility::NoWindow))?;
            // An app that is quitting loses its windows, and then its voice.
            let has_ended = apps.process_state(&app) == ProcessState::Ended;
            return Ok((
                Observation {
                    visibility: if has_ended { Visibility::NotRunning } else { visibility },
                    ..seen
                },
                None,
            ));
        }
    };
    // A window that is worked in from behind stays the one meant, until another of its app comes forward.
    let is_still_meant = |&[_, topmost]: &[WindowId; 2]| {
        look.window == WhichWindow::Topmost
            && matches!(look.subject, Subject::Running(_))
            && topmost == own[0].id
    };
    let which =
        worked_in.filter(is_still_meant).map_or_else(|| look.window.clone(), |[it, _]| WhichWindow::Same(it));
    let stack = subject::stack(&own, subject::choose(&which, &own, found_by.id)?);
    let top = stack.first().ok_or(DesktopError::Gone)?;
    seen.window = Some(Window { id: top.id, title: visible(&top.title), kind: top.kind, bounds: top.frame });
    seen.other_windows = own.iter().filter(|it| it.id != top.id).map(|it| visible(&it.title)).collect();
    if top.out_of_reach {
        seen.visibility = Visibility::OutOfReach;
    } else {
        let just_opened = matches!(look.subject, Subject::Opened(_))
            && launched.take().is_some_and(|at| at.elapsed() < STARTING);
        if let Err(error) =
            Session::new(ports, lang, &app, &stack, stop).describe(apps, look, just_opened, &mut seen)
        {
            seen.visibility = visibility_after(error)?;
        }
    }
    Ok((seen, Some(top.clone())))
}

fn visibility_after(error: DesktopError) -> Answer<Visibility> {
    match error {
        DesktopError::NotResponding => Ok(Visibility::NotResponding),
        DesktopError::AppClosed => Ok(Visibility::NotRunning),
        error => Err(error),
    }
}

/// Whether an app that shows no window is running at all.
fn without_window(
    ports: &DesktopPorts,
    subject: &Subject,
    stop: &Stop,
) -> Result<(RunningApp, Visibility), Fault> {
    let absent = |app: &App| (RunningApp { app: app.clone(), pid: 0 }, Visibility::NotRunning);
    Ok(match subject {
        Subject::Front => (RunningApp::default(), Visibility::NoWindow),
        Subject::Running(app) => match ports.apps.process_state(app) {
            ProcessState::Running | ProcessState::Suspended => (app.clone(), Visibility::NoWindow),
            ProcessState::Ended | ProcessState::Replaced => (app.clone(), Visibility::NotRunning),
        },
        Subject::Opened(app) => ports.apps.launch_failure(app).map_or_else(|| Ok(absent(app)), Err)?,
        Subject::Named { installed: Some(app), .. } => {
            let windows = ports.windows.list()?;
            let hosts_ploy = |pid: &u32| windows.iter().any(|window| window.own && window.pid == *pid);
            let mut pids = ports.accessibility.processes(stop)?.into_iter().filter(|pid| !hosts_ploy(pid));
            let running = pids.find(|&pid| ports.apps.is_app(app, pid, &WindowClass::default()));
            running.map_or_else(
                || absent(app),
                |pid| (RunningApp { app: app.clone(), pid }, Visibility::NoWindow),
            )
        }
        Subject::Named { name, .. } => {
            absent(&App { id: name.clone(), name: name.clone(), ..App::default() })
        }
    })
}

impl Session<'_> {
    fn describe(
        &self,
        apps: &dyn Apps,
        look: &Look,
        just_opened: bool,
        seen: &mut Observation,
    ) -> Answer<()> {
        let (top, mut tree) = (self.top(), self.full_tree(look, just_opened)?);
        seen.visibility = match tree.content {
            Content::Described => Visibility::Described,
            _ if apps.process_state(self.app) == ProcessState::Suspended => Visibility::NotResponding,
            Content::PagesHidden => Visibility::PagesHidden,
            Content::Absent if apps.is_chromium(top.pid) => Visibility::PagesHidden,
            Content::Absent | Content::Empty => Visibility::Undescribed,
        };
        if look.menus {
            seen.menus = self.accessibility.menu_commands(self.stop)?;
        }
        let is_dialog = top.is_dialog() || tree.roots.iter().any(|root| root.kind == Kind::Dialog);
        if self.conventions.manager_has_buttons {
            window_buttons::complete(&mut tree.roots, top, is_dialog);
        }
        let described = tree::describe(&tree.roots, self.lang);
        let is_unnamed = is_dialog && matches!(top.kind, WindowKind::Main | WindowKind::Dialog);
        if let Some(window) = seen.window.as_mut().filter(|_| is_unnamed) {
            window.kind = window_kind(&window.title, &described.elements, tree.chooser);
        }
        seen.language = described.language.or_else(|| apps.language(top.pid, self.stop)).unwrap_or_default();
        (seen.elements, seen.truncated) = (described.elements, described.truncated || tree.truncated);
        if look.menus {
            let is_select = |it: &&mut Element| it.role == Role::Select && !it.is(Flags::IN_TOOLBAR);
            for select in seen.elements.iter_mut().filter(is_select).take(MAX_SELECTS) {
                let items = self.accessibility.items(Some(select.handle), self.stop).unwrap_or_default();
                if items.len() <= MAX_OPTIONS {
                    select.options = items.iter().map(|(_, title)| visible(&title.text)).collect();
                }
            }
        }
        // An element that has gone from under the pointer has none.
        if let Some(tooltip) = look.hovered.and_then(|it| self.accessibility.tooltip(it, self.stop).ok())
            && let label = clip(visible(&tooltip).trim(), MAX_VALUE_CHARS)
            && !label.is_empty()
        {
            seen.elements.push(Element { label, flags: Flags::IN_POPUP, ..Element::default() });
        }
        seen.modal = top.modal && seen.elements.iter().any(|it| it.is(Flags::IN_DIALOG));
        seen.has_undescribed_part = tree.nodes().any(|node| node.kind == Kind::Undescribed);
        // The app's own password field is no other app.
        seen.secure_input =
            self.input.is_secured() && seen.focused().is_none_or(|it| it.role != Role::Password);
        Ok(())
    }

    /// The tree, after waiting for one that should be there: a web engine's, or a new app's.
    fn full_tree(&self, look: &Look, just_opened: bool) -> Answer<Tree> {
        let tree = self.search(look.find.as_deref())?;
        let limit = match tree.content {
            Content::Described => return Ok(tree),
            _ if self.accessibility.ask_for_pages(self.stop)? => PAGES_LIMIT,
            _ if just_opened => REACTION_LIMIT,
            _ => return Ok(tree),
        };
        let filled = self.wait_for(limit, || {
            let tree = self.tree()?;
            self.accessibility.ask_for_pages(self.stop)?;
            Ok(Some(tree).filter(|tree| tree.content == Content::Described))
        });
        filled.ok().flatten().map_or_else(|| self.tree(), Ok)
    }
}
