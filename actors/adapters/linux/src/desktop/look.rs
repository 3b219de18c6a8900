//! Describing an app as it is now.

use std::time::Duration;

use futures_util::future::join_all;
use ploy_desktop::is_secret;
use ploy_ports::Stop;
use ploy_runtime::apps::App;
use ploy_runtime::screen::tree::{self, Kind, visible, window_kind};
use ploy_runtime::screen::{
    Look, MenuCommand, Observation, Role, RunningApp, Subject, Visibility, Window, WindowKind,
};
use ploy_runtime::text::Fault;

use super::survey::Survey;
use super::{Session, subject, window_buttons};
use crate::apps::Process;
use crate::atspi::{self, Object, Pages, Peer, Search, Silence, Toolkit};
use crate::x11::{TopLevel, WindowClass};

/// How long after its launch an app may still be joining the bus.
const STARTING: Duration = Duration::from_secs(30);
/// How long a tree that should be there is waited for.
const TREE_LIMIT: Duration = Duration::from_secs(3);

impl Session {
    pub(super) fn look(&mut self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        // Each gesture tries again, and reports why it can't.
        self.display.tidy_up().ok();
        self.changes.clear();
        if let Some(words) = &look.find {
            self.search = Search::of(words);
        }
        let mut observation = self.look_once(look, stop)?;
        // A window that closes while it is read leaves a tree that is empty, or cut off.
        if let Some(window) =
            observation.window.as_ref().filter(|_| observation.visibility != Visibility::NotResponding)
            && !self.other_windows()?.iter().any(|other| other.id == window.id)
        {
            observation = self.look_once(look, stop)?;
        }
        for element in &observation.elements {
            if let Some(known) = self.handles.get_mut(element.handle) {
                known.secret = is_secret(element);
            }
        }
        self.looked_at = observation.window.as_ref().map(|window| window.id);
        self.reported_focus = observation.focused().cloned();
        Ok(observation)
    }

    /// Every window but Ploy's own, the topmost first.
    pub(super) fn other_windows(&self) -> Result<Vec<TopLevel>, Fault> {
        Ok(self.display.windows()?.into_iter().filter(|window| !window.own).collect())
    }

    fn look_once(&mut self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        let (windows, active) = (self.other_windows()?, self.display.active()?);
        let found = subject::find(&look.subject, &windows, &self.installed);
        let own = found.as_ref().map(|(_, window)| subject::siblings(&windows, *window)).unwrap_or_default();
        let in_front = windows.iter().find(|window| Some(window.id) == active && !own.contains(window));
        let in_front = in_front.map(|window| subject::owner(window, &windows, &self.installed));
        let Some((app, found_by)) = found else {
            let (app, visibility) = self.without_window(&look.subject, stop)?;
            return Ok(Observation { app, visibility, in_front, ..Observation::default() });
        };

        let stack = subject::stack(&own, subject::choose(&look.window, &own, found_by)?);
        let top = stack.first().ok_or_else(super::gone)?;
        let kind = if top.is_dialog() { WindowKind::Dialog } else { WindowKind::Main };
        let mut observation = Observation {
            app,
            window: Some(Window { id: top.id, title: visible(&top.title), kind, bounds: top.frame }),
            other_windows: own
                .iter()
                .filter(|window| window.id != top.id)
                .map(|window| visible(&window.title))
                .collect(),
            in_front,
            ..Observation::default()
        };
        if top.out_of_reach {
            return Ok(Observation { visibility: Visibility::OutOfReach, ..observation });
        }
        match self.describe(&stack, look, &mut observation, stop) {
            Ok(()) => {}
            Err(Silence::TimedOut) => observation.visibility = Visibility::NotResponding,
            Err(Silence::Closed) => observation.visibility = Visibility::NotRunning,
            Err(Silence::Stopped) => return Err(Silence::Stopped.into()),
        }
        Ok(observation)
    }

    /// Whether an app that shows no window is running at all.
    fn without_window(&mut self, subject: &Subject, stop: &Stop) -> Result<(RunningApp, Visibility), Fault> {
        let absent = |app: &App| (RunningApp { app: app.clone(), pid: 0 }, Visibility::NotRunning);
        Ok(match subject {
            Subject::Front => (RunningApp::default(), Visibility::NoWindow),
            Subject::Running(app) if subject::is_running(app.pid) => (app.clone(), Visibility::NoWindow),
            Subject::Running(app) => (app.clone(), Visibility::NotRunning),
            Subject::Opened(app) => {
                self.installed.launch_failure(app).map_or_else(|| Ok(absent(app)), Err)?
            }
            Subject::Named { installed: Some(app), .. } => {
                let windows = self.display.windows()?;
                let hosts_ploy = |pid: &u32| windows.iter().any(|window| window.own && window.pid == *pid);
                let mut pids =
                    self.bus.apps(stop)?.into_iter().map(|(_, pid)| pid).filter(|pid| !hosts_ploy(pid));
                let running = pids.find(|&pid| self.installed.is_app(app, pid, &WindowClass::default()));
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

    fn describe(
        &mut self,
        stack: &[TopLevel],
        look: &Look,
        observation: &mut Observation,
        stop: &Stop,
    ) -> Result<(), Silence> {
        let top = &stack[0];
        let mut survey = self.survey(stack, stop)?;
        observation.visibility = self.visibility(&survey, top);
        let just_opened = matches!(look.subject, Subject::Opened(_))
            && self.launched.take().is_some_and(|at| at.elapsed() < STARTING);
        if observation.visibility != Visibility::Described
            && (self.ask_for_pages(&survey, stop)? || just_opened)
        {
            let filled = self.wait_for(TREE_LIMIT, stop, |session| {
                let survey = session.survey(stack, stop)?;
                session.ask_for_pages(&survey, stop)?;
                Ok((session.visibility(&survey, top) == Visibility::Described).then_some(survey))
            });
            survey = filled.ok().flatten().map_or_else(|| self.survey(stack, stop), Ok)?;
            observation.visibility = self.visibility(&survey, top);
        }
        if look.menus {
            observation.menus = self.closed_menus(&survey, stop)?;
        }

        let Survey { reading: mut read, .. } = survey;
        let is_dialog = top.is_dialog() || read.roots.iter().any(|root| root.kind == Kind::Dialog);
        window_buttons::complete(&mut read.roots, top, is_dialog);
        let described = tree::describe(&read.roots, self.lang);
        if let Some(window) = observation.window.as_mut().filter(|_| is_dialog) {
            window.kind = window_kind(&window.title, &described.elements, read.chooser);
        }
        observation.language =
            described.language.or_else(|| Process::language_of(top.pid)).unwrap_or_default();
        (observation.elements, observation.truncated) =
            (described.elements, described.truncated || read.truncated);
        Ok(())
    }

    fn peer(&self, survey: &Survey) -> Option<&Peer> {
        self.bus.peer(survey.peer.as_ref()?)
    }

    fn visibility(&self, survey: &Survey, top: &TopLevel) -> Visibility {
        let has = |wanted: fn(Role) -> bool| {
            survey.nodes().any(|node| matches!(node.kind, Kind::Control(role) if wanted(role)))
        };
        let hides_pages = match self.peer(survey) {
            None => self.installed.is_chromium(top.pid),
            Some(peer) if has(|role| role == Role::Page) => {
                peer.pages.set(Pages::Shown);
                false
            }
            // One that has shown a page is only between two of them.
            Some(peer) => {
                peer.toolkit == Toolkit::Chromium && peer.pages.get() != Pages::Shown && !top.is_dialog()
            }
        };
        match (hides_pages, has(|role| role != Role::Image)) {
            (false, true) => Visibility::Described,
            _ if subject::is_suspended(top.pid) => Visibility::NotResponding,
            (true, _) => Visibility::PagesHidden,
            (false, false) => Visibility::Undescribed,
        }
    }

    /// Chromium builds its tree once someone asks for what only a screen reader would. True the first time.
    fn ask_for_pages(&self, survey: &Survey, stop: &Stop) -> Result<bool, Silence> {
        let is_unasked =
            |peer: &&Peer| peer.toolkit == Toolkit::Chromium && peer.pages.get() == Pages::NotAskedFor;
        let Some(peer) = self.peer(survey).filter(is_unasked) else { return Ok(false) };
        peer.pages.set(Pages::AskedFor);
        let root = Object::root(&peer.name);
        self.bus.ask(&root, stop, async |calls| {
            let windows = calls.children(&root).await;
            join_all(windows.iter().chain([&root]).map(|node| calls.attributes(node))).await;
            true
        })
    }

    fn closed_menus(&self, survey: &Survey, stop: &Stop) -> Result<Vec<MenuCommand>, Silence> {
        let Some((peer, bar)) = self.peer(survey).zip(survey.reading.menu_bars.first()) else {
            return Ok(Vec::new());
        };
        self.bus.ask(bar, stop, async |calls| atspi::closed_menus(calls, bar, peer.toolkit).await)
    }
}
