//! A task's side of the relay.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use ploy_ports::Progress;
use ploy_runtime::event::StopCause;
use ploy_runtime::text::Fault;

use super::messages::{Command, Preview, QueuedTask, Report, read, write};
use super::previews::PreviewSources;
use crate::control::Sockets;
use crate::protocol::ToSupervisor;
use crate::stopper::Stopper;
use crate::task::{Notification, Start, TaskHandle};

/// How soon an app that opens in mid-task finds the task.
const LOOK_FOR_APP_EVERY: Duration = Duration::from_millis(300);

/// The app takes the task to be over when the last clone is dropped.
#[derive(Clone)]
pub struct Relay {
    reports: Arc<Sender<Report>>,
    inner: Arc<Inner>,
}

struct Inner {
    home: PathBuf,
    stopper: Stopper,
    supervisor: OnceLock<Box<dyn Fn(ToSupervisor) + Send + Sync>>,
    is_followed: AtomicBool,
    sources: PreviewSources,
    preview: Mutex<Option<Preview>>,
    /// Weak, since the task is over when its own senders are gone.
    reports: Weak<Sender<Report>>,
}

impl Relay {
    pub fn open(
        home: &Path,
        start: &Start,
        tag: Option<String>,
        stopper: Stopper,
        sources: PreviewSources,
    ) -> Self {
        let queued = match start {
            Start::New { request, after, .. } => {
                QueuedTask { request: request.clone(), after: *after, resumes: false, tag }
            }
            Start::Resume(task) => {
                QueuedTask { after: Some(*task), resumes: true, tag, ..QueuedTask::default() }
            }
        };
        let (reports, to_send) = mpsc::channel();
        let (reports, (supervisor, is_followed, preview)) = (Arc::new(reports), Default::default());
        let (home, weak) = (home.to_owned(), Arc::downgrade(&reports));
        let inner =
            Arc::new(Inner { home, stopper, supervisor, is_followed, sources, preview, reports: weak });
        let for_thread = Arc::clone(&inner);
        thread::spawn(move || for_thread.report(Report::Arrived(queued), &to_send));
        Self { reports, inner }
    }

    /// From now on the app can answer this task's cards, and steer it.
    pub fn attach(&self, task: &TaskHandle) {
        self.inner.supervisor.get_or_init(|| Box::new(task.messenger()));
    }

    pub fn tell(&self, news: &Notification) {
        let report = match news {
            Notification::Step(step) => Report::Step(step.clone()),
            Notification::Progress(Progress::Words(words)) => Report::Words(words.clone()),
            Notification::Progress(Progress::Output(output)) => Report::Output(output.clone()),
            Notification::Progress(Progress::Working { what, done, total, bytes }) => {
                Report::Working { what: what.clone(), done: *done, total: *total, bytes: *bytes }
            }
            Notification::Warning(text) | Notification::Over(Err(Fault(text))) => {
                Report::Warning(text.clone())
            }
            Notification::Over(Ok(_)) => return,
        };
        self.reports.send(report).ok();
    }
}

impl Inner {
    fn preview(&self) -> MutexGuard<'_, Option<Preview>> {
        self.preview.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(self: Arc<Self>, queued: Report, reports: &Receiver<Report>) {
        let mut history = vec![queued];
        let mut app = None;
        loop {
            if !self.is_followed.load(Ordering::SeqCst) {
                app = self.connect(&history).ok();
            }
            match reports.recv_timeout(LOOK_FOR_APP_EVERY) {
                Ok(report) => {
                    // If the app has gone, the thread that reads its commands finds out.
                    app.iter().for_each(|app| drop(write(app, &report)));
                    if matches!(report, Report::Step(_)) {
                        history.push(report);
                        let is_watched = *self.preview() == Some(Preview::Screen);
                        let shot = is_watched.then(|| self.sources.screen(&history)).flatten();
                        app.iter().zip(shot).for_each(|(app, shot)| drop(write(app, &shot)));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        app.iter().for_each(|app| drop(app.shutdown(Shutdown::Both)));
    }

    fn connect(self: &Arc<Self>, history: &[Report]) -> io::Result<UnixStream> {
        let app = Sockets::connect_to_app(&self.home)?;
        history.iter().try_for_each(|report| write(&app, report))?;
        let (commands, inner) = (app.try_clone()?, Arc::clone(self));
        self.is_followed.store(true, Ordering::SeqCst);
        thread::spawn(move || {
            read(commands).for_each(|command| inner.obey(command));
            inner.obey(Command::SendPreviews(None));
            inner.is_followed.store(false, Ordering::SeqCst);
        });
        Ok(app)
    }

    fn tell_supervisor(&self, message: ToSupervisor) {
        if let Some(tell) = self.supervisor.get() {
            tell(message);
        }
    }

    fn obey(&self, command: Command) {
        match command {
            Command::Answer(card, answer) => self.tell_supervisor(ToSupervisor::Answer(card, answer)),
            Command::Steer(steering) => self.tell_supervisor(ToSupervisor::Steer(steering)),
            Command::Pause(is_paused) => self.tell_supervisor(ToSupervisor::Pause(Some(is_paused))),
            Command::Stop => self.stopper.stop(StopCause::Command),
            Command::SendPreviews(preview) if std::mem::replace(&mut *self.preview(), preview) == preview => {
            }
            Command::SendPreviews(preview) => {
                let reports = self.reports.clone();
                let show = move |shot| drop(reports.upgrade().map(|reports| reports.send(shot)));
                self.sources.film((preview == Some(Preview::Browser)).then_some(show));
            }
        }
    }
}
