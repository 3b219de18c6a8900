//! Describing an app as it is now.

use std::time::Duration;

use ploy_desktop::is_secret;
use ploy_ports::Stop;
use ploy_ports::faults;
use ploy_runtime::apps::App;
use ploy_runtime::apps::AppKind;
use ploy_runtime::screen::tree::{self, Described, Kind, Node, language_tag, window_kind};
use ploy_runtime::screen::{Flags, Look, Observation, Role, RunningApp, Subject, Visibility, WindowKind};
use ploy_runtime::text::Fault;

use super::subject::Apps;
use super::windows::Frame;
use super::{MacDesktop, Visit};
use crate::apps::Engine;
use crate::ax::{NOTIFICATIONS, Search, Silence, Walk, menus};
use crate::system::System;

/// Chromium starts on its tree 2 s after it is asked.
const TREE_LIMIT: Duration = Duration::from_secs(4);

/// How far an app with a web engine has come in describing its pages.
#[derive(Default)]
pub(super) struct Pages {
    /// The attribute that Ploy switched on. It slows the app, and upsets tools that move windows.
    switched: Option<&'static str>,
    shown: bool,
}

impl Pages {
    pub fn restore(&self, system: &impl System, pid: u32) {
        if let Some(attribute) = self.switched {
            // The app may have quit, and its answer is an error even when it complies.
            let _ = system.application(pid).and_then(|app| system.set_flag(&app, attribute, false));
        }
    }
}

impl<S: System> MacDesktop<S> {
    pub(super) fn observe(&self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        let apps = Apps::read(&*self.system)?;
        let Some(app) = apps.find(&look.subject, &self.installed) else {
            let (app, visibility) = self.absent(&look.subject)?;
            let in_front = apps.in_front_of(0, &self.installed);
            return Ok(Observation { app, visibility, in_front, ..Observation::default() });
        };
        let (pid, in_front) = (app.pid, apps.in_front_of(app.pid, &self.installed));
        let mut observation = Observation { app, in_front, ..Observation::default() };
        self.visit(&apps, pid, stop, |visit| {
            visit.end_stray_drag()?;
            match visit.describe(look, &mut observation) {
                Err(fault) if fault == faults::not_responding() => {
                    observation.visibility = Visibility::NotResponding
                }
                other => other?,
            }
            // An app that is quitting loses its windows, and then its voice.
            if matches!(observation.visibility, Visibility::NotResponding | Visibility::NoWindow)
                && Apps::read(visit.system)?.other(pid).is_none()
            {
                observation.visibility = Visibility::NotRunning;
            }
            visit.memory.looked_at = Some(pid);
            visit.memory.reported_focus = observation.focused().cloned();
            Ok(())
        })?;
        Ok(observation)
    }

    fn absent(&self, subject: &Subject) -> Result<(RunningApp, Visibility), Fault> {
        let unstarted = |app: &App| (RunningApp { app: app.clone(), pid: 0 }, Visibility::NotRunning);
        Ok(match subject {
            Subject::Front => (RunningApp::default(), Visibility::NoWindow),
            Subject::Running(app) => (app.clone(), Visibility::NotRunning),
            Subject::Opened(app) => {
                self.installed.launch_failure(app).map_or_else(|| Ok(unstarted(app)), Err)?
            }
            Subject::Named { installed: Some(app), .. } => unstarted(app),
            Subject::Named { name, .. } => {
                unstarted(&App { id: name.clone(), name: name.clone(), ..App::default() })
            }
        })
    }
}

impl<S: System> Visit<'_, S> {
    fn describe(&mut self, look: &Look, observation: &mut Observation) -> Result<(), Fault> {
        let windows = self.windows()?;
        // An app that is still starting refuses, and is asked again at the next look.
        if self.memory.watched != Some(self.pid) {
            self.memory.watched = self.system.watch(self.pid, NOTIFICATIONS).ok().map(|()| self.pid);
        }
        let stack = self.stack(&windows, &look.window)?;
        let Some(top) = stack.first() else {
            observation.visibility = Visibility::NoWindow;
            return Ok(());
        };
        let others = windows.iter().filter(|other| other.element != top.element);
        observation.other_windows = others.map(|other| other.window.title.clone()).collect();
        let window = observation.window.insert(top.window.clone());
        if top.out_of_reach {
            observation.visibility = Visibility::OutOfReach;
            return Ok(());
        }

        if let Some(words) = &look.find {
            self.memory.search = Search::of(words);
        }
        let read = self.with_pages(&stack);
        self.memory.search.finish();
        let (described, hides_pages) = read?;
        if window.kind == WindowKind::Dialog {
            window.kind = window_kind(&window.title, &described.elements, false);
        }
        // Every window has its title and its own buttons, and every app its menu bar.
        let is_described = described.elements.iter().any(|element| match element.role {
            Role::Image | Role::Menu => false,
            Role::Text => element.label != window.title,
            _ => !element.is(Flags::WINDOW_BUTTON),
        });
        observation.visibility = match (hides_pages && window.kind == WindowKind::Main, is_described) {
            (true, _) => Visibility::PagesHidden,
            (false, true) => Visibility::Described,
            (false, false) => Visibility::Undescribed,
        };
        let own_language = language_tag(self.reader.one(&self.reader.app, "AXPreferredLanguage")?.text());
        observation.language = described.language.or(own_language).unwrap_or_default();
        (observation.elements, observation.truncated) = (described.elements, described.truncated);
        // A terminal holds secure input only while it is in front, and the app's own password field is no other app.
        let is_in_ploy = self.apps.frontmost.is_some_and(|front| self.apps.own.contains(&front));
        let on_password = observation.focused().is_some_and(|focus| focus.role == Role::Password);
        observation.secure_input = self.system.secure_input() && !is_in_ploy && !on_password;
        if look.menus {
            observation.menus = menus::commands(&self.reader)?;
        }
        Ok(())
    }

    /// The elements, after switching a web engine's tree on, and whether its pages are still hidden.
    fn with_pages(&mut self, stack: &[Frame<S::Element>]) -> Result<(Described, bool), Fault> {
        let has_page =
            |described: &Described| described.elements.iter().any(|element| element.role == Role::Page);
        let mut described = self.survey(stack)?;
        let Some(engine) = self.apps.other(self.pid).and_then(|process| Engine::of(process.bundle.as_ref()?))
        else {
            return Ok((described, false));
        };
        // Once only, since each request restarts the engine's delay.
        if !self.memory.pages.contains_key(&self.pid) && !has_page(&described) {
            let attribute = match engine {
                Engine::Electron => "AXManualAccessibility",
                Engine::Chromium => "AXEnhancedUserInterface",
            };
            let switched = (!self.reader.one(&self.reader.app, attribute)?.is_on()).then_some(attribute);
            self.memory.pages.insert(self.pid, Pages { switched, shown: false });
            if switched.is_some() {
                self.reader.ask(|system| system.set_flag(&self.reader.app, attribute, true))?;
            }
            let filled =
                self.wait_for(TREE_LIMIT, |visit| Ok(Some(visit.survey(stack)?).filter(has_page)))?;
            described = filled.unwrap_or(described);
        }
        // One that has shown a page is only between two of them.
        let pages = self.memory.pages.entry(self.pid).or_default();
        pages.shown |= has_page(&described);
        Ok((described, !pages.shown))
    }

    /// The elements of a stack of windows, with the menus that are open and the menu bar's titles.
    pub(super) fn survey(&mut self, stack: &[Frame<S::Element>]) -> Result<Described, Silence> {
        let reader = &self.reader;
        let app = self.apps.other(self.pid).map(|process| self.desktop.installed.identify(process));
        let in_terminal = app.is_some_and(|app| AppKind::of(&app) == AppKind::Terminal);
        let mut walk =
            Walk::new(reader, &mut self.memory.handles, &mut self.memory.search, self.pid, in_terminal)?;
        let mut roots: Vec<Node> = Vec::new();
        for menu in reader.children_as(&reader.app, "AXMenu")? {
            roots.extend(walk.root(&menu)?);
        }
        // Read early, so that a window too large to finish can't crowd it out.
        let bar = menus::bar(reader)?.map(|bar| walk.root(&bar)).transpose()?.flatten();
        for (depth, frame) in stack.iter().enumerate() {
            let Some(mut root) = walk.root(&frame.element)? else { continue };
            root.kind =
                if depth == 0 && frame.window.kind != WindowKind::Main { Kind::Dialog } else { Kind::Group };
            if depth > 0 {
                // The window's own buttons would act on a window that is blocked.
                root.children.retain(|child| !matches!(child.kind, Kind::WindowButton(_)));
            }
            roots.push(root);
        }
        let windows: Vec<_> = stack.iter().map(|frame| &frame.element).collect();
        roots.extend(walk.missed_focus(&windows)?.into_iter().chain(bar));

        let truncated = walk.truncated;
        let mut described = tree::describe(&roots, self.desktop.lang);
        described.truncated |= truncated;
        for element in &described.elements {
            if let Some(known) = self.memory.handles.get_mut(element.handle) {
                known.secret = is_secret(element);
            }
        }
        Ok(described)
    }
}
