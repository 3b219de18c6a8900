//! Lets the desktop app follow a task of any process, answer its cards and stop it.
//!
//! The app listens on a socket beside the queue. A task connects to it from a thread of its own, so it
//! never waits for the app, and says everything from its beginning. Each message is a line of JSON.

use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use ploy_ports::Progress;
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Step, StopCause};
use ploy_runtime::ids::{TaskId, Ticket};
use ploy_runtime::text::{Fault, Text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::line::Line;
use super::{Eye, Sources};
use crate::Stopper;
use crate::task::{News, Opening, Running};

/// How soon an app that opens in mid-task finds the task.
const LOOK_FOR_APP_EVERY: Duration = Duration::from_millis(300);

/// A task that has joined the queue.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrival {
    /// Empty for a task that is resumed.
    pub request: String,
    /// The task that it follows or resumes.
    pub after: Option<TaskId>,
    pub resumes: bool,
    /// The app's own name for a task that it started.
    pub tag: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Report {
    Arrived(Arrival),
    Step(Step),
    Words(String),
    Working {
        what: Text,
        done: u64,
        total: u64,
    },
    Warning(Text),
    /// A picture, as a data URL.
    Shot(Eye, String),
    /// Not from a task: the person started Ploy again, and wants to see its window.
    ShowYourself,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    Answer(Ticket, Answer),
    Stop,
    /// What the side panel is looking at.
    Watch(Option<Eye>),
}

/// A task's side. The app takes the task to be over when the last clone is dropped.
#[derive(Clone)]
pub struct Relay {
    reports: Arc<Sender<Report>>,
    ends: Arc<Ends>,
}

struct Ends {
    home: PathBuf,
    stopper: Stopper,
    answer: OnceLock<Box<dyn Fn(Ticket, Answer) + Send + Sync>>,
    is_followed: AtomicBool,
    sources: Sources,
    eye: Mutex<Option<Eye>>,
    /// Weak, since the task is over when its own senders are gone.
    reports: Weak<Sender<Report>>,
}

impl Relay {
    pub fn open(
        home: &Path,
        opening: &Opening,
        tag: Option<String>,
        stopper: Stopper,
        sources: Sources,
    ) -> Self {
        let arrival = match opening {
            Opening::New { request, after, .. } => {
                Arrival { request: request.clone(), after: *after, resumes: false, tag }
            }
            Opening::Resume(task) => Arrival { after: Some(*task), resumes: true, tag, ..Arrival::default() },
        };
        let (reports, to_send) = mpsc::channel();
        let (reports, (answer, is_followed, eye)) = (Arc::new(reports), Default::default());
        let (home, weak) = (home.to_owned(), Arc::downgrade(&reports));
        let ends = Arc::new(Ends { home, stopper, answer, is_followed, sources, eye, reports: weak });
        let for_thread = Arc::clone(&ends);
        thread::spawn(move || for_thread.report(Report::Arrived(arrival), &to_send));
        Self { reports, ends }
    }

    /// From now on the app can answer this task's cards.
    pub fn attach(&self, task: &Running) {
        self.ends.answer.get_or_init(|| Box::new(task.answerer()));
    }

    pub fn tell(&self, news: &News) {
        let report = match news {
            News::Step(step) => Report::Step(step.clone()),
            News::Progress(Progress::Words(words)) => Report::Words(words.clone()),
            News::Progress(Progress::Working { what, done, total, .. }) => {
                Report::Working { what: what.clone(), done: *done, total: *total }
            }
            News::Warning(text) | News::Over(Err(Fault(text))) => Report::Warning(text.clone()),
            News::Over(Ok(_)) => return,
        };
        self.reports.send(report).ok();
    }
}

impl Ends {
    fn eye(&self) -> MutexGuard<'_, Option<Eye>> {
        self.eye.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(self: Arc<Self>, arrival: Report, reports: &Receiver<Report>) {
        let mut story = vec![arrival];
        let mut app = None;
        loop {
            if !self.is_followed.load(Ordering::SeqCst) {
                app = self.connect(&story).ok();
            }
            match reports.recv_timeout(LOOK_FOR_APP_EVERY) {
                Ok(report) => {
                    // If the app has gone, the thread that reads its commands finds out.
                    app.iter().for_each(|app| drop(write(app, &report)));
                    if matches!(report, Report::Step(_)) {
                        story.push(report);
                        let is_watched = *self.eye() == Some(Eye::Screen);
                        let shot = is_watched.then(|| self.sources.screen(&story)).flatten();
                        app.iter().zip(shot).for_each(|(app, shot)| drop(write(app, &shot)));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        app.iter().for_each(|app| drop(app.shutdown(Shutdown::Both)));
    }

    fn connect(self: &Arc<Self>, story: &[Report]) -> io::Result<UnixStream> {
        let app = Line::call_app(&self.home)?;
        story.iter().try_for_each(|report| write(&app, report))?;
        let (commands, ends) = (app.try_clone()?, Arc::clone(self));
        self.is_followed.store(true, Ordering::SeqCst);
        thread::spawn(move || {
            read(commands).for_each(|command| ends.obey(command));
            ends.obey(Command::Watch(None));
            ends.is_followed.store(false, Ordering::SeqCst);
        });
        Ok(app)
    }

    fn obey(&self, command: Command) {
        match command {
            Command::Answer(card, answer) => {
                self.answer.get().into_iter().for_each(|it| it(card, answer.clone()))
            }
            Command::Stop => self.stopper.stop(StopCause::Command),
            Command::Watch(eye) if std::mem::replace(&mut *self.eye(), eye) == eye => {}
            Command::Watch(eye) => {
                let reports = self.reports.clone();
                let show = move |shot| drop(reports.upgrade().map(|reports| reports.send(shot)));
                self.sources.film((eye == Some(Eye::Browser)).then_some(show));
            }
        }
    }
}

pub(super) fn write(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

/// A message from another version of Ploy that this one can't read is skipped.
pub(super) fn read<T: DeserializeOwned>(stream: UnixStream) -> impl Iterator<Item = T> {
    let lines = BufReader::with_capacity(1 << 16, stream).lines().map_while(Result::ok);
    lines.filter_map(|line| serde_json::from_str(&line).ok())
}
