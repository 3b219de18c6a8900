//! The app's one loop, and the view that it keeps the page told of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ploy_actors::history::expire;
use ploy_actors::relay::{AppListener, Command, Preview, Report, TaskConnection};
use ploy_actors::task::TaskSpec;
use ploy_ports::{Window, WindowNews, Windows};
use ploy_runtime::apps::{App as InstalledApp, Catalogue};
use ploy_runtime::event::{Event, Status};
use ploy_runtime::fault;
use ploy_runtime::text::{Fault, Lang};
use serde_json::{Value, json};

use crate::conversations::Conversations;
use crate::host::{Exit, Host, Opening};
use crate::live::LiveTask;
use crate::memory::{Memory, MemoryFile};
use crate::message::Message;
use crate::outbox::{Request, Stage, lasting};
use crate::plain::plain;
use crate::settings::SettingsPane;
use crate::{notify, page};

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
    pub outbox: Vec<Request>,
    pub memory: Memory,
    memory_file: MemoryFile,
    pub settings: SettingsPane,
    /// The installed apps, once a request's mode has been previewed.
    pub catalogue: Option<Catalogue>,
    /// The app that was in front when the person last called Ploy.
    pub called_from: Option<InstalledApp>,
    /// What the side panel is looking at.
    preview: Option<Preview>,
    /// The latest picture of each kind, with its conversation's key. They are never stored.
    pub shots: BTreeMap<Preview, (String, String)>,
    last_tag: u32,
    /// How many tasks the app has started that are not over.
    unfinished: u32,
    pub window: Option<Box<dyn Window>>,
    windows_opened: u32,
    pub wants_window: bool,
    /// The person asked for a new request, and the page has yet to hear of it.
    pub wants_request: bool,
    pub is_focused: bool,
    /// The latest notification, which leaving must not cut short.
    pub notifying: Option<JoinHandle<()>>,
    /// Set to leave at once, whatever is under way.
    pub exit: Option<Exit>,
    /// Each part of the view as the page has it, or `None` until the page is listening.
    pub sent: Option<BTreeMap<String, Value>>,
}

/// Shows the app until its window is closed and its own tasks are over, or it is told to quit. If it is open
/// already in another process, that one comes forward instead.
pub fn run(home: &Path, host: Arc<dyn Host>, windows: &dyn Windows, opening: Opening) -> Result<Exit, Fault> {
    let (sender, messages) = mpsc::channel();
    let to_app = sender.clone();
    let hear = move |connection: &TaskConnection, report| {
        drop(to_app.send(Message::Task(connection.clone(), report)))
    };
    let wants_request = opening == Opening::Request;
    let greeting = if wants_request { Report::TakeRequest } else { Report::ShowYourself };
    let Some(listener) = AppListener::open(home, &greeting, hear)? else { return Ok(Exit::Quit) };
    let (to_app, quitter) = (sender.clone(), Arc::clone(&host));
    thread::spawn(move || {
        quitter.await_quit();
        to_app.send(Message::Quit).ok();
    });
    let (memory_file, memory) = MemoryFile::open(home);
    let mut app = App {
        home: home.to_owned(),
        lang: host.lang().unwrap_or_default(),
        host,
        conversations: Conversations::new(home, sender.clone()),
        sender,
        live: BTreeMap::new(),
        outbox: Vec::new(),
        memory,
        memory_file,
        settings: SettingsPane::default(),
        catalogue: None,
        called_from: None,
        preview: None,
        shots: BTreeMap::new(),
        last_tag: 0,
        unfinished: 0,
        window: None,
        windows_opened: 0,
        wants_window: false,
        wants_request,
        is_focused: false,
        notifying: None,
        exit: None,
        sent: None,
    };
    app.show(windows)?;
    expire(home).unwrap_or_else(|fault| tracing::warn!("old conversations stay: {fault}"));
    let mut next_frame = Instant::now();
    while app.exit.is_none() && (app.window.is_some() || app.has_own_work()) {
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
        app.hand_over();
        app.publish();
        app.remember();
        next_frame = Instant::now() + FRAME;
    }
    drop(listener);
    if let Some(notifying) = app.notifying.take() {
        notifying.join().ok();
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
        self.window = Some(windows.open(&page::html(), self.memory.window_size(), Box::new(hear))?);
        Ok(())
    }

    fn take(&mut self, message: Message) -> Result<(), Fault> {
        match message {
            Message::Window(number, _) if number != self.windows_opened || self.window.is_none() => {}
            Message::Window(_, WindowNews::Message(message)) => self.answer_page(&message),
            Message::Window(_, WindowNews::BarTyped(words)) => self.post(&json!({ "barTyped": words })),
            Message::Window(_, WindowNews::BarSent) => self.post(&json!({ "barSent": true })),
            Message::Window(_, WindowNews::Closed) if self.sent.is_none() && self.last_tag == 0 => {
                return Err(fault!(
                    "Ploy's window closed as it opened. Start Ploy inside a desktop session, or use `ploy run REQUEST` in a terminal.",
                    "A janela do Ploy fechou-se ao abrir. Inicia o Ploy dentro de uma sessão gráfica, ou usa `ploy run PEDIDO` num terminal."
                ));
            }
            Message::Quit => self.exit = Some(Exit::Quit),
            Message::Window(_, WindowNews::Closed) => {
                (self.window, self.sent, self.is_focused) = (None, None, false);
                self.watch(None);
            }
            Message::Task(_, Some(Report::ShowYourself)) => self.wants_window = true,
            Message::Shortcut | Message::Task(_, Some(Report::TakeRequest)) => match self.sent {
                Some(_) => self.offer_request(!self.is_focused),
                None => (self.wants_window, self.wants_request) = (true, true),
            },
            Message::Task(connection, Some(report)) => self.follow(connection, report),
            Message::Task(connection, None) => self.lose(connection.number),
            Message::Finished { tag, result } => {
                self.unfinished -= 1;
                match result {
                    Ok(true) => self.outbox.retain(|request| request.tag != tag),
                    _ => self.never_started(&tag),
                }
                // A request from the bar leaves the window where the reason would go unseen.
                self.wants_window |= result.is_err() && self.window.is_some();
                result.err().iter().for_each(|fault| self.warn(fault));
            }
            Message::Reply(id, result) => {
                self.refresh();
                self.reply(id, result);
            }
            Message::Answers(answers) => self.conversations.answers.add(answers),
            Message::Downloading(progress) => self.settings.note(progress),
            Message::Downloaded(result) => {
                self.settings.end_download(result);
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
                let is_step = matches!(report, Report::Step(_));
                let heeded = heeded_in(&report);
                live.take(report, &self.conversations);
                if is_step {
                    // The journal has the request now, and those behind it know their conversation.
                    self.outbox.retain(|request| Some(&*request.tag) != live.tag());
                    let behind = self.outbox.iter_mut().filter(|request| request.key == key);
                    behind.for_each(|request| request.key = live.key.clone());
                }
                if self.conversations.open.as_ref() == Some(&key) {
                    // What is in the box stays there as its conversation begins.
                    if lasting(&key) != lasting(&live.key) {
                        let files = self.memory.attached.remove("").unwrap_or_default();
                        self.memory.add_files(&live.key, &files);
                    }
                    self.conversations.open = Some(live.key.clone());
                }
                let asks =
                    live.asks_only_here() && live.card().is_some_and(|(ticket, _)| Some(ticket) != card);
                // The app that the task uses is probably covering the window.
                self.wants_window |= asks;
                let ending =
                    live.status().filter(|_| is_step && live.tag().is_some()).and_then(notify::ending);
                if let Some(title) = asks.then(notify::needs_you).or(ending) {
                    let request = live.request().to_owned();
                    self.notify(&title, &request);
                }
                self.heeded(&key, heeded);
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
        let Some(live) = self.live.remove(&number) else { return };
        let has_ended_well = !matches!(live.status(), None | Some(Status::Stopped | Status::Failed));
        self.task_gone(&live.key, has_ended_well);
        self.refresh();
    }

    /// Has the page take a new request, in a bar over the app in front or else in the window.
    pub fn offer_request(&mut self, in_bar: bool) {
        self.called_from = self.host.desktop().front_app();
        let about = self.called_from.as_ref().map(|app| &app.name);
        self.post(&json!({ "summons": { "about": about, "inBar": in_bar } }));
    }

    pub fn next_tag(&mut self) -> String {
        self.last_tag += 1;
        format!("own-{}", self.last_tag)
    }

    pub fn start(&mut self, spec: TaskSpec, tag: String) {
        self.unfinished += 1;
        let (host, sender) = (Arc::clone(&self.host), self.sender.clone());
        thread::spawn(move || {
            let result = host.run(spec, tag.clone());
            sender.send(Message::Finished { tag, result }).ok();
        });
    }

    /// After a crash, a request that had not started is a draft again.
    fn remember(&mut self) {
        let mut memory = self.memory.clone();
        for Request { key, sent, .. } in self.outbox.iter().rev() {
            memory.add_to_draft(lasting(key), &sent.words, &sent.files);
        }
        self.memory_file.save(memory);
    }

    /// Reads again all that another process may have changed.
    pub fn refresh(&mut self) {
        self.lang = self.host.lang().unwrap_or_default();
        self.settings.reload(&self.home, &*self.host, &mut self.memory.other_model);
        self.settings.follow_shortcut(&*self.host, &self.sender);
        let read = self.conversations.reload(self.lang).inspect_err(|fault| self.warn(fault));
        let is_known =
            |key: &String| self.conversations.has(key) || self.live.values().any(|live| live.key == *key);
        // A draft is forgotten with its conversation.
        let is_kept = |key: &String| key.is_empty() || read.is_err() || is_known(key);
        self.memory.drafts.retain(|key, _| is_kept(key));
        self.memory.attached.retain(|key, _| is_kept(key));
        if self.unfinished == 0 && !self.conversations.open.iter().all(is_known) {
            self.conversations.open = None;
        }
    }

    /// Whether a task of any process is queued or running, or one of the app's is about to be.
    pub fn is_busy(&self) -> bool {
        self.has_own_work() || !self.live.is_empty()
    }

    fn has_own_work(&self) -> bool {
        self.unfinished > 0 || !self.outbox.is_empty() || self.live.values().any(|live| live.tag().is_some())
    }

    pub fn post(&self, message: &Value) {
        self.window.iter().filter(|_| self.sent.is_some()).for_each(|window| window.post(message));
    }

    pub fn warn(&self, fault: &Fault) {
        self.post(&json!({ "warning": plain(&fault.0, self.lang) }));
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
        let waiting =
            self.outbox.iter().filter(|it| Some(&it.key) == open.as_ref() && it.stage != Stage::HandedOver);
        let is_led = here.iter().any(|live| live.folded.is_led() && !live.folded.families().is_empty());
        turns.extend(waiting.map(|request| (request.tag.clone(), request.turn(is_led))));
        let order: Vec<_> = turns.iter().map(|(id, _)| id).collect();
        let shot = self
            .preview
            .and_then(|preview| self.shots.get(&preview))
            .filter(|(key, _)| Some(key) == open.as_ref());
        let attached = self.memory.attached_to(self.draft_key()).iter().map(|it| it.name.as_str());
        let mut view = BTreeMap::from([
            ("attached".to_owned(), attached.collect()),
            ("shot".to_owned(), shot.map(|(_, picture)| picture.as_str()).into()),
            ("setup".to_owned(), self.settings.view(self.lang, &self.memory.other_model)),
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

/// How many of the person's messages the model has just got.
fn heeded_in(report: &Report) -> usize {
    let Report::Step(step) = report else { return 0 };
    step.events.iter().map(|event| if let Event::Heeded(messages) = event { messages.len() } else { 0 }).sum()
}
