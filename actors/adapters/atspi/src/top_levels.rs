//! Every app's windows and open menus, as the apps themselves describe them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use ploy_ports::Stop;
use ploy_ports::platform::{Answer, Frame, FrameKind, Frames, Keystroke, Typed, lock};
use ploy_runtime::screen::Point;

use crate::Atspi;
use crate::bus::{Bus, Switch, no_service};
use crate::calls::{Object, Origin};
use crate::events::Events;
use crate::frames::MAX_FRAMES;
use crate::keystrokes;
use crate::roles::{AtspiRole, States};
use crate::strays::{Acted, Strays};
use crate::wire::Calls;

/// How long a list waits for an app, and for one that didn't answer the last time.
const BRIEF: Duration = Duration::from_millis(300);
const BRIEFER: Duration = Duration::from_millis(15);
/// A survey takes about this long, so one that is no older is as fresh as the next would be when it ended.
const JUST_NOW: Duration = Duration::from_millis(2);
/// A title bar and the content are among a window's first parts.
const FIRST_PARTS: usize = 3;

/// It has a connection of its own, since windows are listed while an action waits for its reply.
pub struct TopLevels {
    events: Arc<Events>,
    acted: Acted,
    survey: Mutex<Option<Survey>>,
}

struct Survey {
    bus: Bus,
    apps: Vec<(Arc<str>, u32)>,
    known: HashMap<Arc<str>, App>,
    /// Ends the thread that hears events.
    listening: Stop,
    latest: Option<Latest>,
}

/// When the latest survey ended, whom it asked, and which window the events then had for active.
struct Latest {
    at: Instant,
    only: Option<u32>,
    active: Option<Object>,
}

impl Survey {
    fn frames(&self) -> Vec<Frame> {
        self.apps.iter().filter_map(|app| self.known.get(&app.0)).flat_map(|app| app.frames.clone()).collect()
    }

    /// A list, the front and an app's menus are asked for one after another.
    fn has_just_asked(&self, only: Option<u32>, active: &Option<Object>) -> bool {
        let has_answered = |pid| {
            self.apps.iter().any(|app| app.1 == pid && self.known.get(&app.0).is_some_and(|it| !it.is_silent))
        };
        self.latest.as_ref().is_some_and(|it| {
            it.at.elapsed() < JUST_NOW
                && it.active == *active
                && (it.only == only || it.only.is_none() && only.is_some_and(has_answered))
        })
    }
}

impl Drop for Survey {
    fn drop(&mut self) {
        self.listening.cancel();
    }
}

#[derive(Clone, Default)]
struct App {
    frames: Vec<Frame>,
    is_silent: bool,
}

impl Frames for TopLevels {
    fn all(&self) -> Answer<Vec<Frame>> {
        self.survey(None, &Stop::new())
    }

    fn with_fresh(&self, pid: u32, stop: &Stop) -> Answer<Vec<Frame>> {
        self.survey(Some(pid), stop)
    }

    fn active(&self) -> Option<u64> {
        self.events.active().map(|window| window.id())
    }

    fn screen_keys(&self, withholds: Box<dyn Fn(Keystroke) -> bool + Send>, until: Stop) -> Answer<()> {
        Ok(keystrokes::screen(Switch::connect()?.bus_address()?, withholds, until)?)
    }

    fn screen_typing(&self, withholds: Box<dyn Fn(Typed) -> bool + Send>, until: Stop) -> Answer<()> {
        let bus = Bus::connect(&Switch::connect()?.bus_address()?, &until)?;
        let strays = Strays::new(bus, self.events.text_changes(), self.acted.clone(), until);
        let screen = move || strays.screen(&withholds);
        std::thread::Builder::new().name("strays".into()).spawn(screen).map_err(|_| no_service())?;
        Ok(())
    }
}

impl TopLevels {
    /// A change of the active window is noted among the changes of `atspi`.
    pub fn beside(atspi: &Atspi) -> Self {
        let (events, acted) = (Arc::new(Events::new(atspi.changes.clone())), atspi.acted.clone());
        Self { events, acted, survey: Mutex::default() }
    }

    fn survey(&self, only: Option<u32>, stop: &Stop) -> Answer<Vec<Frame>> {
        let mut slot = lock(&self.survey);
        let survey = match slot.take() {
            Some(survey) if !survey.bus.is_closed() => survey,
            _ => {
                let (address, listening) = (Switch::connect()?.bus_address()?, Stop::new());
                let bus = Bus::connect(&address, stop)?;
                self.events.listen(address, listening.clone())?;
                Survey { bus, apps: Vec::new(), known: HashMap::new(), listening, latest: None }
            }
        };
        let (survey, active) = (slot.insert(survey), self.events.active());
        if survey.has_just_asked(only, &active) {
            return Ok(survey.frames());
        }
        let Survey { bus, apps, known, .. } = survey;
        if only.is_none_or(|pid| apps.iter().all(|app| app.1 != pid)) {
            *apps = bus.apps(stop)?;
            apps.dedup_by(|one, other| one.0 == other.0);
            known.retain(|name, _| apps.iter().any(|app| app.0 == *name));
        }
        let asked = apps.iter().filter(|app| only.is_none_or(|pid| pid == app.1));
        let (silent, prompt): (Vec<_>, Vec<_>) =
            asked.partition(|app| known.get(&app.0).is_some_and(|it| it.is_silent));
        for (group, patience) in [(prompt, BRIEF), (silent, BRIEFER)] {
            let calls = bus.calls(None, stop);
            let calls = if only.is_some() { calls } else { calls.lenient(patience) };
            let before = |name| known.get(name).map_or(&[][..], |app| &app.frames);
            let answers = calls.run(join_all(
                group.iter().map(|(name, pid)| frames_of(&calls, name, *pid, before(name), &self.events)),
            ))?;
            for ((name, _), frames) in group.into_iter().zip(answers) {
                let app = known.entry(name.clone()).or_default();
                app.is_silent = frames.is_none();
                match frames {
                    Some(frames) => app.frames = frames,
                    // Asked alone, only an app that has gone gives nothing.
                    None if only.is_some() => app.frames.clear(),
                    None => app.frames.iter_mut().for_each(|frame| frame.is_active = false),
                }
            }
        }
        survey.latest = Some(Latest { at: Instant::now(), only, active });
        Ok(survey.frames())
    }
}

/// Nothing if the app falls silent.
async fn frames_of(
    calls: &Calls<'_>,
    app: &str,
    pid: u32,
    before: &[Frame],
    events: &Events,
) -> Option<Vec<Frame>> {
    let root = Object::root(app);
    let (nodes, app_name) = tokio::join!(calls.try_children(&root), calls.name(&root));
    let read = async |node: Object| {
        let (role, states, title, area) = tokio::join!(
            calls.role(&node),
            calls.states(&node),
            calls.name(&node),
            calls.extents(&node, Origin::Screen)
        );
        let (role, states, area) = (role?, states?, area?);
        let is_there =
            [States::SHOWING, States::VISIBLE, States::ICONIFIED].into_iter().any(|it| states.has(it));
        let kind = match role {
            _ if !is_there || area.width <= 1 || area.height <= 1 => return None,
            AtspiRole::TOOL_TIP => return None,
            AtspiRole::WINDOW | AtspiRole::MENU | AtspiRole::POPUP_MENU | AtspiRole::LIST => FrameKind::Popup,
            AtspiRole::FRAME if !states.has(States::MODAL) => FrameKind::Main,
            _ => FrameKind::Dialog,
        };
        let id = node.id();
        let content = match before.iter().find(|old| old.id == id && old.area == area) {
            Some(old) => old.content,
            None => first_part(calls, &node).await.unwrap_or(Point { x: area.x, y: area.y }),
        };
        let [is_modal, is_active, is_minimised] =
            [States::MODAL, States::ACTIVE, States::ICONIFIED].map(|it| states.has(it));
        // GTK 4.8 gives its later windows no role and no states, and tells only by events which is active.
        let is_vague = role == AtspiRole::FILLER;
        let is_active = is_active || is_vague && events.active() == Some(node);
        Some((
            Frame {
                id,
                pid,
                app_name: app_name.clone(),
                title,
                kind,
                area,
                content,
                is_modal,
                is_active,
                is_minimised,
            },
            is_vague,
        ))
    };
    // A node that gives nothing has closed, unless the app as a whole has stopped answering.
    let (frames, still_answers) =
        tokio::join!(join_all(nodes?.into_iter().take(MAX_FRAMES).map(read)), calls.role(&root));
    let frames: Vec<_> = still_answers.map(|_| frames.into_iter().flatten().collect())?;
    // Such a window is no dialog if it is the first, or if its title ends as the first one's does.
    let ending = |frame: &Frame| frame.title.rsplit(' ').next().map(str::to_owned);
    let first = frames.first().and_then(|(first, _)| ending(first));
    let settle = |(frame, is_vague): (Frame, bool)| match is_vague && ending(&frame) == first {
        true => Frame { kind: FrameKind::Main, ..frame },
        false => Frame { is_modal: frame.is_modal || is_vague, ..frame },
    };
    Some(frames.into_iter().map(settle).collect())
}

async fn first_part(calls: &Calls<'_>, frame: &Object) -> Option<Point> {
    let parts = calls.children(frame).await;
    let areas =
        join_all(parts.iter().take(FIRST_PARTS).map(|part| calls.extents(part, Origin::Screen))).await;
    let shown = areas.into_iter().flatten().filter(|area| area.width > 1 && area.x > i32::MIN);
    shown.map(|area| Point { x: area.x, y: area.y }).min_by_key(|corner| (corner.y, corner.x))
}
