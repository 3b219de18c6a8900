//! What the page may ask for. Each ask has an `id`, and gets a `result` or an `error` with it.

use std::sync::Arc;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use ploy_actors::relay::{Command, Preview, data_url};
use ploy_actors::rerun::Rerun;
use ploy_actors::settings::{Change, Settings, SettingsFile};
use ploy_actors::task::{Attachment, Start, TaskSpec, check_resumable};
use ploy_actors::undo::Undo;
use ploy_ports::Folder;
use ploy_runtime::card::{Answer, MAX_MESSAGE_CHARS};
use ploy_runtime::event::{Driver, Event};
use ploy_runtime::fault;
use ploy_runtime::ids::{CallId, TaskId, Ticket};
use ploy_runtime::language::language;
use ploy_runtime::machine::State;
use ploy_runtime::route::{Mode, route};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, one_line};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::conversations::MAX_TITLE_CHARS;
use crate::host::Exit;
use crate::message::Message;
use crate::{export, folders, markdown, moment};

#[derive(Deserialize)]
struct Envelope {
    id: u64,
    #[serde(flatten)]
    ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Ask {
    /// The page has loaded, and has nothing yet.
    Hello,
    Refresh,
    Open {
        key: Option<String>,
    },
    Search {
        words: String,
    },
    Rename {
        key: String,
        title: String,
    },
    Forget {
        key: String,
    },
    Route {
        request: String,
        #[serde(default)]
        attached: bool,
    },
    Submit {
        request: String,
        mode: Option<Mode>,
        #[serde(default)]
        files: Vec<Dropped>,
    },
    Folders {
        path: String,
    },
    Resume {
        task: String,
    },
    Rerun {
        task: String,
    },
    Undo {
        task: String,
    },
    Export {
        task: String,
    },
    Answer {
        task: String,
        card: Ticket,
        answer: Answer,
    },
    /// The open conversation's tasks.
    Stop,
    Moment {
        task: String,
        call: CallId,
        picture: bool,
    },
    Watch {
        preview: Option<Preview>,
    },
    Set {
        key: String,
        value: String,
    },
    Permissions,
    RequestAccess,
    RequestCapture,
    Reopen,
    Download {
        model: String,
    },
    PauseDownload,
    OpenLink {
        url: String,
    },
}

/// A file that was dropped or pasted.
#[derive(Deserialize)]
struct Dropped {
    name: String,
    base64: String,
}

impl App {
    pub fn answer_page(&mut self, message: &str) {
        let Ok(Envelope { id, ask }) = serde_json::from_str(message) else {
            return tracing::warn!("the page sent something that is no ask");
        };
        let reply = match self.carry_out(ask) {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(fault) => json!({ "id": id, "error": fault.0.get(self.lang) }),
        };
        // The page has seen the effect by the time that it has the reply.
        self.publish();
        self.post(&reply);
    }

    fn carry_out(&mut self, ask: Ask) -> Result<Value, Fault> {
        match ask {
            Ask::Hello => {
                self.sent = Some(Default::default());
                self.watch(None);
                self.conversations.search.clear();
                self.conversations.open = self.live.values().next().map(|live| live.key.clone());
                self.refresh();
            }
            Ask::Refresh => self.refresh(),
            Ask::Open { key } => {
                (self.conversations.open, self.catalogue) = (key, None);
                self.refresh();
            }
            Ask::Search { words } => self.conversations.search = words,
            Ask::Rename { key, title } => {
                let title = clip(&one_line(&title), MAX_TITLE_CHARS);
                self.conversations.journal.lock()?.rename(id(&key)?, title.trim())?;
                self.refresh();
            }
            Ask::Forget { key } => {
                self.conversations.journal.lock()?.forget(id(&key)?)?;
                self.shots.retain(|_, (shown, _)| *shown != key);
                self.refresh();
            }
            Ask::Route { request, attached } => return Ok(self.preview(&request, attached)),
            Ask::Folders { path } => return Ok(folders::within(&path)),
            Ask::Submit { request, mode, files } => self.submit(request.trim().to_owned(), mode, files)?,
            Ask::Resume { task } => self.resume(id(&task)?)?,
            Ask::Rerun { task } => {
                let spec = Rerun::load(&self.home, id(&task)?)?.spec(None, self.lang);
                self.conversations.open = Some(self.start(spec, String::new()));
            }
            Ask::Undo { task } => {
                self.start(Undo::load(&self.home, id(&task)?)?.spec(None, self.lang), String::new());
            }
            Ask::Export { task } => {
                return Ok(export::save(&self.conversations.journal, id(&task)?)?.to_string_lossy().into());
            }
            Ask::Answer { task, card, answer } => {
                let live = self.live.values().find(|live| live.id() == task).ok_or_else(gone)?;
                live.connection.send(&Command::Answer(card, answer));
            }
            Ask::Stop => {
                // The last in the queue first, so that none gets its turn meanwhile.
                let here = self
                    .live
                    .values()
                    .rev()
                    .filter(|live| Some(&live.key) == self.conversations.open.as_ref());
                here.for_each(|live| live.connection.send(&Command::Stop));
            }
            Ask::Moment { task, call, picture } => return self.moment(id(&task)?, call, picture),
            Ask::Watch { preview } => self.watch(preview),
            Ask::Set { key, value } => {
                SettingsFile::apply(&self.home, &Change::new(&key, &value)?)?;
                self.refresh();
            }
            Ask::Permissions => {
                let desktop = self.host.desktop();
                return Ok(json!({ "access": desktop.has_access()?, "capture": desktop.can_capture() }));
            }
            Ask::RequestAccess => self.host.desktop().request_access()?,
            Ask::RequestCapture => self.host.desktop().request_capture()?,
            Ask::Reopen if self.is_busy() => {
                return Err(fault!(
                    "A task is under way. Reopen Ploy once it has ended.",
                    "Há uma tarefa em curso. Reabre o Ploy quando ela terminar."
                ));
            }
            Ask::Reopen => self.exit = Some(Exit::Relaunch),
            Ask::Download { model } => {
                self.settings.start_download(model, Arc::clone(&self.host), self.sender.clone())
            }
            Ask::PauseDownload => self.settings.pause_download(),
            Ask::OpenLink { url } => {
                let url = markdown::web_address(&url)
                    .ok_or_else(|| fault!("That is not a web address.", "Isso não é um endereço da web."))?;
                self.host.open_link(url.as_str())?;
            }
        }
        Ok(Value::Null)
    }

    /// The mode that a request would get in the open conversation.
    fn preview(&mut self, request: &str, attached: bool) -> Value {
        let request = clip(request, MAX_MESSAGE_CHARS);
        let catalogue = self.catalogue.get_or_insert_with(|| self.host.desktop().catalogue());
        let steps = self.conversations.records().last().into_iter().flat_map(|record| &record.steps);
        let last = steps.flat_map(|step| &step.events).rev().find_map(|event| match event {
            Event::TaskStarted(route) | Event::ModeChanged(route) => Some(route.mode),
            _ => None,
        });
        let route = route(&request, &catalogue.named_in(&request, self.lang), last, attached);
        json!({ "mode": route.mode.name(), "why": route.describe().get(self.lang) })
    }

    fn submit(&mut self, request: String, mode: Option<Mode>, files: Vec<Dropped>) -> Result<(), Fault> {
        if request.chars().count() > MAX_MESSAGE_CHARS {
            return Err(fault!(
                "The request is longer than {MAX_MESSAGE_CHARS} characters. Shorten it, or send it in parts.",
                "O pedido tem mais de {MAX_MESSAGE_CHARS} caracteres. Encurta-o, ou envia-o por partes."
            ));
        }
        let Settings { model, model_name, folder, .. } = Settings::load(&self.home)?;
        let folder = folder.map_or(Folder::Usual, |path| Folder::Chosen(path.into()));
        let decoded = |Dropped { name, base64 }| match BASE64_STANDARD.decode(base64) {
            Ok(bytes) => Ok(Attachment::Bytes { name, bytes: bytes.into() }),
            Err(_) => Err(fault!(
                "An attachment could not be read. Attach it again.",
                "Não foi possível ler um anexo. Volta a anexá-lo."
            )),
        };
        let attachments = files.into_iter().map(decoded).collect::<Result<_, _>>()?;
        let after = self.conversations.open.as_deref().and_then(TaskId::parse);
        let spec = TaskSpec {
            lang: self.host.lang().unwrap_or_else(|| language(&request, self.lang)),
            start: Start::New { request: request.clone(), mode, after, folder, attachments },
            driver: Driver::Model { choice: model, served_name: model_name, vision: false },
            approvals: None,
        };
        let tag = self.start(spec, request);
        if after.is_none() {
            self.conversations.open = Some(tag);
        }
        Ok(())
    }

    fn resume(&mut self, task: TaskId) -> Result<(), Fault> {
        let conversation = self.conversations.journal.conversation(task)?;
        check_resumable(task, &conversation)?;
        let state = State::fold(conversation.iter().flat_map(|record| &record.steps));
        let (driver, submission) = state.driver().cloned().zip(state.submission()).ok_or_else(gone)?;
        let spec = TaskSpec { start: Start::Resume(task), driver, approvals: None, lang: submission.lang };
        self.start(spec, String::new());
        Ok(())
    }

    /// Gives the task's tag. `request` goes back in the request box if the task never starts.
    fn start(&mut self, spec: TaskSpec, request: String) -> String {
        self.started += 1;
        let tag = format!("own-{}", self.started);
        let (host, sender, own_tag) = (Arc::clone(&self.host), self.sender.clone(), tag.clone());
        thread::spawn(move || {
            let result = host.run(spec, own_tag.clone());
            sender.send(Message::Finished { tag: own_tag, request, result }).ok();
        });
        tag
    }

    fn moment(&self, task: TaskId, call: CallId, with_picture: bool) -> Result<Value, Fault> {
        let live = self.live.values().find(|live| live.task() == Some(task)).map(|live| &live.steps);
        let record = self.conversations.records().iter().find(|record| record.id == task);
        let steps = live.or(record.map(|record| &record.steps)).ok_or_else(gone)?;
        let (mut detail, looks) = moment::detail(steps, call, self.lang);
        if with_picture && !looks.is_empty() {
            let pictures = self.conversations.journal.lock()?.pictures(task)?;
            let picture = pictures.iter().rfind(|picture| looks.contains(&picture.ticket));
            detail["picture"] = picture.map(|picture| data_url("image/png", &picture.png)).into();
        }
        Ok(detail)
    }
}

fn id(written: &str) -> Result<TaskId, Fault> {
    TaskId::parse(written).ok_or_else(gone)
}

fn gone() -> Fault {
    fault!("That task is no longer here.", "Essa tarefa já não está aqui.")
}
