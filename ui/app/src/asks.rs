//! What the page may ask for. Each ask has an `id`, and gets a `result` or an `error` with it.

use std::path::PathBuf;
use std::sync::Arc;

use ploy_actors::relay::{Command, Preview, data_url};
use ploy_actors::rerun::Rerun;
use ploy_actors::settings::{Change, SettingsFile, server_key};
use ploy_actors::task::{Start, TaskSpec, check_resumable};
use ploy_actors::undo::Undo;
use ploy_ports::BarWords;
use ploy_runtime::card::{Answer, MAX_MESSAGE_CHARS};
use ploy_runtime::event::{Driver, Event, Submission};
use ploy_runtime::fault;
use ploy_runtime::files::Scope;
use ploy_runtime::ids::{CallId, TaskId, Ticket};
use ploy_runtime::machine::State;
use ploy_runtime::route::{Mode, route_in};
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::{clip, one_line};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::attachments::{Attached, check_room};
use crate::conversations::MAX_TITLE_CHARS;
use crate::host::Exit;
use crate::jobs::Job;
use crate::outbox::{Sent, Stage, lasting};
use crate::plain::plain;
use crate::settings::{language_tag, with_scheme};
use crate::{export, folders, markdown, moment, transcript};

/// Of a longer draft, only the start outlives the window.
const MAX_DRAFT_CHARS: usize = 10 * MAX_MESSAGE_CHARS;

#[derive(Deserialize)]
struct Envelope {
    id: u64,
    #[serde(flatten)]
    errand: Errand,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Errand {
    Quick(Ask),
    Slow(Job),
}

#[derive(Deserialize)]
struct Typed {
    request: String,
    mode: Option<Mode>,
    /// It was typed when the person had called Ploy from another app.
    #[serde(default)]
    called: bool,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Ask {
    /// The page has loaded, and has nothing yet. It gets the drafts.
    Hello,
    Focus {
        focused: bool,
    },
    Resized {
        size: [u32; 2],
    },
    Draft {
        key: String,
        words: String,
    },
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
    Route(Typed),
    /// What is in the request box.
    Submit(Typed),
    /// The request bar's words, or a button's. They take no files, and steer no task.
    SubmitAlone(Typed),
    /// Before files are read, whether they would fit in the request box.
    RoomFor {
        count: usize,
        bytes: u64,
    },
    Attach {
        name: String,
        base64: String,
    },
    Detach {
        place: usize,
    },
    /// A request that waits behind its conversation's task.
    TakeBack {
        tag: String,
    },
    Retry {
        task: String,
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
    ExportRecord {
        task: String,
    },
    /// Of the open conversation.
    ExportPage,
    ShowExports,
    Answer {
        task: String,
        card: Ticket,
        answer: Answer,
    },
    /// The open conversation's tasks.
    Pause {
        paused: bool,
    },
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
    /// For the person's own server.
    SetKey {
        key: String,
    },
    Permissions,
    /// Each installed app's, by its id.
    AppNames,
    OpenBar(BarWords),
    /// The page could not show the request bar.
    ComeForward,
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

impl App {
    pub fn answer_page(&mut self, message: &str) {
        let Ok(Envelope { id, errand }) = serde_json::from_str(message) else {
            return tracing::warn!("the page sent something that is no ask");
        };
        match errand {
            Errand::Slow(job) => self.start_job(id, job),
            Errand::Quick(ask) => {
                let result = self.carry_out(ask);
                self.hand_over();
                self.reply(id, result);
            }
        }
    }

    pub fn reply(&mut self, id: u64, result: Result<Value, Fault>) {
        // The page has seen the effect by the time that it has the reply.
        self.publish();
        self.post(&match result {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(fault) => json!({ "id": id, "error": plain(&fault.0, self.lang) }),
        });
    }

    fn carry_out(&mut self, ask: Ask) -> Result<Value, Fault> {
        match ask {
            Ask::Hello => {
                self.sent = Some(Default::default());
                self.watch(None);
                self.conversations.search.clear();
                self.conversations.open = self.live.values().next().map(|live| live.key.clone());
                self.refresh();
                if std::mem::take(&mut self.wants_request) {
                    self.offer_request(false);
                }
                return Ok(json!(self.memory.drafts));
            }
            Ask::Focus { focused } => self.is_focused = focused,
            Ask::Resized { size } => self.memory.size = Some(size),
            Ask::Draft { key, words } if words.is_empty() => drop(self.memory.drafts.remove(lasting(&key))),
            Ask::Draft { key, words } => {
                self.memory.drafts.insert(lasting(&key).to_owned(), clip(&words, MAX_DRAFT_CHARS));
            }
            Ask::Refresh => self.refresh(),
            Ask::Open { key } => {
                (self.conversations.open, self.catalogue) = (key, None);
                self.refresh();
            }
            Ask::Search { words } => self.conversations.search_for(words),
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
            Ask::Route(typed) => return Ok(self.preview(self.sent(typed))),
            Ask::Folders { path } => return Ok(folders::within(&path)),
            Ask::Submit(typed) => self.submit_draft(self.sent(typed))?,
            Ask::SubmitAlone(typed) => self.submit(self.sent(typed), false)?,
            Ask::RoomFor { count, bytes } => {
                check_room(self.memory.attached_to(self.draft_key()), count, bytes)?
            }
            Ask::Attach { name, base64 } => {
                let key = self.draft_key().to_owned();
                let file = Attached::keep(&self.home, name, &base64, self.memory.attached_to(&key))?;
                self.memory.attached.entry(key).or_default().push(file);
            }
            Ask::Detach { place } => {
                let key = self.draft_key().to_owned();
                if let Some(files) = self.memory.attached.get_mut(&key).filter(|files| place < files.len()) {
                    files.remove(place);
                }
            }
            Ask::TakeBack { tag } => self.give_back(|request| request.tag == tag && request.is_waiting()),
            Ask::Retry { task } => self.retry(id(&task)?)?,
            Ask::Resume { task } => self.resume(id(&task)?)?,
            Ask::Rerun { task } => {
                let spec = Rerun::load(&self.home, id(&task)?)?.spec(None, self.lang);
                self.conversations.open = Some(self.start_unasked(spec));
            }
            Ask::Undo { task } => {
                self.start_unasked(Undo::load(&self.home, id(&task)?)?.spec(None, self.lang));
            }
            Ask::ExportPage => return Ok(self.export_page()?.to_string_lossy().into()),
            Ask::ShowExports => self.host.open(export::folder().as_os_str())?,
            Ask::ExportRecord { task } => {
                return Ok(export::record(&self.conversations.journal, id(&task)?)?.to_string_lossy().into());
            }
            Ask::Answer { task, card, answer } => {
                let live = self.live.values().find(|live| live.id() == task).ok_or_else(gone)?;
                if !live.card().is_some_and(|(open, asked)| open == card && asked.accepts(&answer)) {
                    return Err(fault!(
                        "That answer came too late, or is too long.",
                        "Essa resposta chegou tarde, ou é comprida demais."
                    ));
                }
                live.connection.send(&Command::Answer(card, answer));
            }
            Ask::Pause { paused } => {
                let here =
                    self.live.values().filter(|live| Some(&live.key) == self.conversations.open.as_ref());
                here.for_each(|live| live.connection.send(&Command::Pause(paused)));
            }
            Ask::Stop => {
                // The task may yet end well, before it hears of the stop.
                let open = self.conversations.open.clone();
                self.give_back(|request| {
                    Some(&request.key) == open.as_ref() && request.stage != Stage::HandedOver
                });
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
            Ask::Set { key, value } => self.set(&key, value)?,
            Ask::SetKey { key } => {
                server_key::save(&self.home, &self.memory.other_model, &key)?;
                self.refresh();
            }
            Ask::Permissions => {
                let desktop = self.host.desktop();
                // Where the places of windows are unknown, no permission would give a picture.
                let capture = desktop.can_point().then(|| desktop.can_capture());
                return Ok(json!({ "access": desktop.has_access()?, "capture": capture }));
            }
            Ask::AppNames => {
                let apps = self.host.desktop().catalogue().list(self.lang);
                return Ok(apps.into_iter().map(|app| (app.id, app.name)).collect());
            }
            Ask::OpenBar(words) => {
                return Ok(self.window.as_ref().is_some_and(|it| it.open_bar(words)).into());
            }
            Ask::ComeForward => self.wants_window = true,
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
                self.host.open(url.as_str().as_ref())?;
            }
        }
        Ok(Value::Null)
    }

    fn sent(&self, Typed { request, mode, called }: Typed) -> Sent {
        Sent {
            words: request,
            mode,
            files: Vec::new(),
            called_from: self.called_from.clone().filter(|_| called),
        }
    }

    /// The mode that a request would get in the open conversation.
    fn preview(&mut self, Sent { words, called_from, .. }: Sent) -> Value {
        let request = clip(&words, MAX_MESSAGE_CHARS);
        let attached = self.memory.attached_to(self.draft_key()).iter().map(|it| it.name.clone()).collect();
        let scope = Scope { attached, called_from, ..Scope::default() };
        let catalogue = self.catalogue.get_or_insert_with(|| self.host.desktop().catalogue());
        let steps = self.conversations.records().last().into_iter().flat_map(|record| &record.steps);
        let last = steps.flat_map(|step| &step.events).rev().find_map(|event| match event {
            Event::TaskStarted(route) | Event::ModeChanged(route) => Some(route.mode),
            _ => None,
        });
        let route = route_in(&request, &catalogue.named_in(&request, self.lang), last, &scope);
        json!({ "mode": route.mode.name(), "why": route.describe().get(self.lang) })
    }

    /// Sends an earlier request of the open conversation again, with its mode and its attachments.
    fn retry(&mut self, task: TaskId) -> Result<(), Fault> {
        let record = self.conversations.records().iter().find(|record| record.id == task && !record.imported);
        // Only the person's own words may be sent as theirs.
        let own =
            record.and_then(|it| it.submission()).filter(|it| matches!(it.driver, Driver::Model { .. }));
        let Submission { request, mode, scope, .. } = own.cloned().ok_or_else(gone)?;
        let files = scope.attached.iter().map(|path| Attached::at(path)).collect();
        self.submit(Sent { words: request, mode, files, called_from: scope.called_from }, false)
    }

    fn resume(&mut self, task: TaskId) -> Result<(), Fault> {
        let conversation = self.conversations.journal.conversation(task)?;
        check_resumable(task, &conversation)?;
        let state = State::fold(conversation.iter().flat_map(|record| &record.steps));
        let (driver, submission) = state.driver().cloned().zip(state.submission()).ok_or_else(gone)?;
        let spec = TaskSpec { start: Start::Resume(task), driver, approvals: None, lang: submission.lang };
        self.start_unasked(spec);
        Ok(())
    }

    /// A task that no typed request is behind. It gives the task's tag.
    fn start_unasked(&mut self, spec: TaskSpec) -> String {
        let tag = self.next_tag();
        self.start(spec, tag.clone());
        tag
    }

    fn export_page(&self) -> Result<PathBuf, Fault> {
        let title = self.conversations.title().ok_or_else(gone)?;
        let turns = self.conversations.turns().iter().map(|(_, turn)| turn);
        export::page(&title, &transcript::html(&title, language_tag(self.lang), turns))
    }

    fn set(&mut self, key: &str, value: String) -> Result<(), Fault> {
        let value = if key == "model" { with_scheme(&value) } else { value };
        // The window calls a setting by its label, which stands beside the refusal.
        let change = Change::new(key, &value).map_err(|Fault(Text { en, pt })| {
            let unnamed = |words: String, it| {
                words.strip_prefix(key).map_or(words.clone(), |rest| format!("{it}{rest}"))
            };
            Fault(Text { en: unnamed(en, "That"), pt: unnamed(pt, "Isso") })
        })?;
        SettingsFile::apply(&self.home, &change)?;
        if key == "model" && value.is_empty() {
            self.memory.other_model.clear();
        }
        self.refresh();
        Ok(())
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
