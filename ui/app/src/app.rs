//! The app's one loop, and the view that it keeps the page told of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use ploy_actors::history::expire;
use ploy_actors::relay::{AppListener, Command, Preview, Report, TaskConnection};
use ploy_ports::{Window, WindowNews, Windows};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::fault;
use ploy_runtime::text::{Fault, Lang};
use serde_json::{Value, json};

use crate::conversations::Conversations;
use crate::host::{Exit, Host};
use crate::live::LiveTask;
use crate::message::Message;
use crate::page;
use crate::settings::SettingsPane;

/// A flood of news reaches the page no more often than a screen is drawn.
const FRAME: Duration = Duration::from_millis(30);

pub struct App {
    pub home: PathBuf,
    pub host: Arc<dyn Host>,
    pub sender: Sender<Message>,
    pub lang: Lang,
    pub conversations: Conversations,
    /// The tasks that are queued or running, in any process, in the order that they came.
    pub live: BTreeMap<u64, LiveTask>,
    pub settings: SettingsPane,
    /// The installed apps, once a request's mode has been previewed.
    pub catalogue: Option<Catalogue>,
    /// What the side panel is looking at.
    preview: Option<Preview>,
    /// The latest picture of each kind, with its conversation's key. They are never stored.
    pub shots: BTreeMap<Preview, (String, String)>,
    /// How many tasks the app has started, and how many of them are over.
    pub started: u32,
    finished: u32,
    window: Option<Box<dyn Window>>,
    windows_opened: u32,
    wants_window: bool,
    /// Set to leave at once, whatever is under way.
    pub exit: Option<Exit>,
    /// Each part of the view as the page has it, or `None` until the page is listening.
    pub sent: Option<BTreeMap<String, Value>>,
}

/// Shows the app until its window is closed and its own tasks are over, or it is told to quit. If it is open
/// already in another process, that one comes forward instead.
pub fn run(home: &Path, host: Arc<dyn Host>, windows: &dyn Windows) -> Result<Exit, Fault> {
    let (sender, messages) = mpsc::channel();
    let to_app = sender.clone();
    let hear = move |connection: &TaskConnection, report| {
        drop(to_app.send(Message::Task(connection.clone(), report)))
    };
    let Some(_listener) = AppListener::open(home, hear)? else { return Ok(Exit::Quit) };
    let (to_app, quitter) = (sender.clone(), Arc::clone(&host));
    thread::spawn(move || {
        quitter.await_quit();
        to_app.send(Message::Quit).ok();
    });
    let mut app = App {
        home: home.to_owned(),
        lang: host.lang().unwrap_or_default(),
        host,
        sender,
        conversations: Conversations::new(home),
        live: BTreeMap::new(),
        settings: SettingsPane::default(),
        catalogue: None,
        preview: None,
        shots: BTreeMap::new(),
        started: 0,
        finished: 0,
        window: None,
        windows_opened: 0,
        wants_window: false,
        exit: None,
        sent: None,
    };
    app.show(windows)?;
    expire(home).unwrap_or_else(|fault| tracing::warn!("old conversations stay: {fault}"));
    let mut next_frame = Instant::now();
    while app.exit.is_none() && (app.window.is_some() || app.finished < app.started) {
        let Ok(first) = messages.recv() else { break };
        app.take(first)?;
        while let Some(left) = next_frame.checked_duration_since(Instant::now())
            && let Ok(next) = messages.recv_timeout(left)
        {
            app.take(next)?;
        }
        if std::mem::take(&mut app.wants_window) {
            app.show(windows).unwrap_or_else(|fault| tracing::warn!("no window: {fault}"));
        }
        app.publish();
        next_frame = Instant::now() + FRAME;
    }
    Ok(app.exit.unwrap_or(Exit::Quit))
}

impl App {
    fn show(&mut self, windows: &dyn Windows) -> Result<(), Fault> {
        if let Some(window) = &self.window {
            window.bring_forward();
            return Ok(());
        }
        self.windows_opened += 1;
        let (sender, number) = (self.sender.clone(), self.windows_opened);
        let hear = move |news| drop(sender.send(Message::Window(number, news)));
        self.window = Some(windows.open(&page::html(), Box::new(hear))?);
        Ok(())
    }

    fn take(&mut self, message: Message) -> Result<(), Fault> {
        match message {
            Message::Window(number, _) if number != self.windows_opened || self.window.is_none() => {}
            Message::Window(_, WindowNews::Message(message)) => self.answer_page(&message),
            Message::Window(_, WindowNews::Closed) if self.sent.is_none() && self.started == 0 => {
                return Err(fault!(
                    "Ploy's window closed as it opened. Start Ploy inside a desktop session, or use `ploy run REQUEST` in a terminal.",
                    "A janela do Ploy fechou-se ao abrir. Inicia o Ploy dentro de uma sessão gráfica, ou usa `ploy run PEDIDO` num terminal."
                ));
            }
            Message::Quit => self.exit = Some(Exit::Quit),
            Message::Window(_, WindowNews::Closed) => {
                (self.window, self.sent) = (None, None);
                self.watch(None);
            }
            Message::Task(_, Some(Report::ShowYourself)) => self.wants_window = true,
            Message::Task(connection, Some(report)) => self.follow(connection, report),
            Message::Task(connection, None) => self.lose(connection.number),
            Message::Finished { tag, request, result } => {
                self.finished += 1;
                if result != Ok(true) {
                    self.conversations.open.take_if(|open| *open == tag);
                    self.post(&json!({ "unsent": request }));
                }
                result.err().iter().for_each(|fault| self.warn(fault));
            }
            Message::Downloading(progress) => self.settings.note(progress),
            Message::Downloaded(result) => {
                self.settings.end_download();
                result.unwrap_or_else(|fault| self.warn(&fault));
                self.refresh();
            }
        }
        Ok(())
    }

    fn follow(&mut self, connection: TaskConnection, report: Report) {
        let number = connection.number;
        match report {
            Report::Arrived(queued) => {
                connection.send(&Command::SendPreviews(self.preview));
                let live = LiveTask::new(connection, queued, &self.conversations);
                self.shots.retain(|_, (key, _)| *key != live.key);
                self.live.insert(number, live);
            }
            Report::Shot(preview, picture) => {
                self.shots.extend(self.live.get(&number).map(|live| (preview, (live.key.clone(), picture))));
            }
            Report::Warning(warning) => self.warn(&Fault(warning)),
            report => {
                let Some(live) = self.live.get_mut(&number) else { return };
                let (key, card) = (live.key.clone(), live.card().map(|(ticket, _)| ticket));
                live.take(report, &self.conversations);
                if self.conversations.open.as_ref() == Some(&key) {
                    self.conversations.open = Some(live.key.clone());
                }
                // The app that the task uses is probably covering the window.
                if live.asks_only_here() && live.card().is_some_and(|(ticket, _)| Some(ticket) != card) {
                    self.wants_window = true;
                }
            }
        }
    }

    pub fn watch(&mut self, preview: Option<Preview>) {
        // The screen's picture would go out of date beside its list.
        self.shots
            .retain(|&kind, _| kind == Preview::Browser || Some(kind) == preview || self.live.is_empty());
        self.preview = preview;
        self.live.values().for_each(|live| live.connection.send(&Command::SendPreviews(preview)));
    }

    fn lose(&mut self, number: u64) {
        if self.live.remove(&number).is_some() {
            self.refresh();
        }
    }

    /// Reads again all that another process may have changed.
    pub fn refresh(&mut self) {
        self.lang = self.host.lang().unwrap_or_default();
        self.settings.reload(&self.home, &*self.host);
        self.conversations.reload(self.lang).unwrap_or_else(|fault| self.warn(&fault));
        let is_known =
            |key: &String| self.conversations.has(key) || self.live.values().any(|live| live.key == *key);
        if self.finished == self.started && !self.conversations.open.iter().all(is_known) {
            self.conversations.open = None;
        }
    }

    /// Whether a task of any process is queued or running, or one of the app's is about to be.
    pub fn is_busy(&self) -> bool {
        self.finished < self.started || !self.live.is_empty()
    }

    pub fn post(&self, message: &Value) {
        self.window.iter().filter(|_| self.sent.is_some()).for_each(|window| window.post(message));
    }

    fn warn(&self, fault: &Fault) {
        self.post(&json!({ "warning": fault.0.get(self.lang) }));
    }

    /// Sends the parts of the view that differ from what the page has.
    pub fn publish(&mut self) {
        let Some(sent) = &self.sent else { return };
        let view = self.view();
        let changed: BTreeMap<_, _> =
            view.iter().filter(|(name, part)| sent.get(*name) != Some(part)).collect();
        if !changed.is_empty() {
            self.post(&json!({ "parts": changed }));
        }
        self.sent = Some(view);
    }

    fn view(&self) -> BTreeMap<String, Value> {
        let open = &self.conversations.open;
        let here: Vec<_> = self.live.values().filter(|live| Some(&live.key) == open.as_ref()).collect();
        let is_live = |id: &String| here.iter().any(|live| live.id() == *id);
        let mut turns: Vec<_> =
            self.conversations.turns().iter().filter(|(id, _)| !is_live(id)).cloned().collect();
        turns.extend(here.iter().map(|live| (live.id(), live.turn(self.lang))));
        let order: Vec<_> = turns.iter().map(|(id, _)| id).collect();
        let shot = self
            .preview
            .and_then(|preview| self.shots.get(&preview))
            .filter(|(key, _)| Some(key) == open.as_ref());
        let mut view = BTreeMap::from([
            ("shot".to_owned(), shot.map(|(_, picture)| picture.as_str()).into()),
            ("setup".to_owned(), self.settings.view(self.lang)),
            (
                "rows".to_owned(),
                self.conversations
                    .rows(self.live.values().map(|live| (&*live.key, live.request(), live.state()))),
            ),
            ("thread".to_owned(), json!({ "key": open, "turns": order })),
        ]);
        view.extend(turns.into_iter().map(|(id, turn)| (format!("turn {id}"), turn)));
        view
    }
}
