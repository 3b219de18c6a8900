//! Requests that were sent and have not become tasks yet. Each steers its conversation's task if it can, or
//! else waits for that to end, and goes back to the request box if it never starts.

use ploy_actors::relay::Command;
use ploy_actors::settings::Settings;
use ploy_actors::task::{Attachment, Start, TaskSpec};
use ploy_ports::Folder;
use ploy_runtime::apps::App as InstalledApp;
use ploy_runtime::card::MAX_MESSAGE_CHARS;
use ploy_runtime::event::{Driver, Steering};
use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::language::language;
use ploy_runtime::route::Mode;
use ploy_runtime::text::Fault;
use serde_json::{Value, json};

use crate::app::App;
use crate::attachments::{Attached, check_room};

const MAX_WAITING: usize = 20;

/// What the person sent.
pub struct Sent {
    pub words: String,
    pub mode: Option<Mode>,
    pub files: Vec<Attached>,
    pub called_from: Option<InstalledApp>,
}

pub struct Request {
    /// The app's name for it, and for its task.
    pub tag: String,
    /// Its conversation's key, which is the tag itself if it starts one.
    pub key: String,
    pub sent: Sent,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// It may steer a task that has yet to take it.
    Waiting { may_steer: bool },
    /// The running task has it, and the model will.
    Steering,
    /// Its own task is on its way.
    HandedOver,
}

impl Request {
    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting { .. })
    }

    /// As the page shows it until it is a task's. `is_led` is said of the task that it follows.
    pub fn turn(&self, is_led: bool) -> Value {
        let follows = match self.stage {
            Stage::Steering => "steering",
            Stage::Waiting { may_steer: true } if is_led => "led",
            _ => "waiting",
        };
        json!({
            "id": self.tag, "request": self.sent.words, "state": "queued", "follows": follows,
            "attached": self.sent.files.iter().map(|it| it.name.as_str()).collect::<Value>(),
            "items": [], "answer": [], "notes": [],
        })
    }
}

impl App {
    /// As the open conversation's next message.
    pub fn submit(&mut self, mut sent: Sent, may_steer: bool) -> Result<(), Fault> {
        sent.words = sent.words.trim().to_owned();
        check_room(&sent.files, 0, 0)?;
        if sent.words.chars().count() > MAX_MESSAGE_CHARS {
            return Err(fault!(
                "The request is longer than {MAX_MESSAGE_CHARS} characters. Shorten it, or send it in parts.",
                "O pedido tem mais de {MAX_MESSAGE_CHARS} caracteres. Encurta-o, ou envia-o por partes."
            ));
        }
        if self.outbox.len() >= MAX_WAITING {
            return Err(fault!(
                "{MAX_WAITING} requests are waiting already. Send this one when they have run.",
                "Já há {MAX_WAITING} pedidos à espera. Envia este quando eles terminarem."
            ));
        }
        let tag = self.next_tag();
        let key = self.conversations.open.get_or_insert_with(|| tag.clone()).clone();
        self.outbox.push(Request { tag, key, sent, stage: Stage::Waiting { may_steer } });
        Ok(())
    }

    /// Sends the request box's words, with the files that it shows.
    pub fn submit_draft(&mut self, mut sent: Sent) -> Result<(), Fault> {
        let key = self.draft_key().to_owned();
        sent.files = self.memory.attached_to(&key).to_vec();
        // A task's mode and attachments are settled as it starts.
        let may_steer = sent.mode.is_none() && sent.files.is_empty();
        self.submit(sent, may_steer)?;
        self.memory.attached.remove(&key);
        Ok(())
    }

    /// That of the draft in the request box.
    pub fn draft_key(&self) -> &str {
        self.conversations.open.as_deref().map_or("", lasting)
    }

    /// Starts each request whose turn in its conversation has come.
    pub fn hand_over(&mut self) {
        (0..self.outbox.len()).for_each(|place| self.steer(place));
        while let Some(place) = (0..self.outbox.len()).find(|&place| self.is_due(place)) {
            self.outbox[place].stage = Stage::HandedOver;
            let tag = self.outbox[place].tag.clone();
            match self.spec(&self.outbox[place]) {
                Ok(spec) => self.start(spec, tag),
                Err(fault) => {
                    self.never_started(&tag);
                    self.warn(&fault);
                }
            }
        }
    }

    /// A request keeps its place: none steers ahead of one that waits.
    fn steer(&mut self, place: usize) {
        let Request { key, sent: Sent { words, .. }, stage, .. } = &self.outbox[place];
        let is_next = self.outbox[..place].iter().all(|it| it.key != *key || it.stage == Stage::Steering);
        let task = self.live.values().rfind(|live| live.key == *key).filter(|live| live.takes_steering());
        let Some(task) = task.filter(|_| is_next && *stage == Stage::Waiting { may_steer: true }) else {
            return;
        };
        let catalogue = self.catalogue.get_or_insert_with(|| self.host.desktop().catalogue());
        let steering = Steering { words: words.clone(), named_apps: catalogue.named_in(words, self.lang) };
        task.connection.send(&Command::Steer(steering));
        self.outbox[place].stage = Stage::Steering;
    }

    /// The conversation's task has given the model so many of its messages.
    pub fn heeded(&mut self, key: &str, count: usize) {
        self.outbox
            .extract_if(.., |it| it.key == key && it.stage == Stage::Steering)
            .take(count)
            .for_each(drop);
    }

    /// The conversation's task has gone. What it never heeded is the next request.
    pub fn task_gone(&mut self, key: &str, has_ended_well: bool) {
        let unheeded = self.outbox.iter_mut().filter(|it| it.key == key && it.stage == Stage::Steering);
        unheeded.for_each(|request| request.stage = Stage::Waiting { may_steer: true });
        // What was to follow counted on its success.
        if !has_ended_well {
            self.give_back(|request| request.key == key && request.is_waiting());
        }
    }

    fn is_due(&self, place: usize) -> bool {
        let request @ Request { tag, key, .. } = &self.outbox[place];
        request.is_waiting()
            && (key == tag || TaskId::parse(key).is_some())
            && self.outbox[..place].iter().all(|earlier| earlier.key != *key)
            && self.live.values().all(|live| live.key != *key)
    }

    fn spec(&self, request: &Request) -> Result<TaskSpec, Fault> {
        let Settings { model, model_name, vision, folder, .. } = Settings::load(&self.home)?;
        let Sent { words, mode, files, called_from } = &request.sent;
        let app = called_from.clone().map(|app| Ok(Attachment::App(app)));
        let start = Start::New {
            request: words.clone(),
            mode: *mode,
            after: TaskId::parse(&request.key),
            folder: folder.map_or(Folder::Usual, |path| Folder::Chosen(path.into())),
            attachments: files.iter().map(Attached::for_task).chain(app).collect::<Result<_, _>>()?,
        };
        Ok(TaskSpec {
            lang: self.host.lang().unwrap_or_else(|| language(words, self.lang)),
            start,
            driver: Driver::Model { choice: model, served_name: model_name, vision },
            approvals: None,
        })
    }

    /// The requests behind it were written to follow it, so they come back too.
    pub fn never_started(&mut self, tag: &str) {
        let key = self.outbox.iter().find(|it| it.tag == tag).map(|it| it.key.clone());
        self.give_back(|request| Some(&request.key) == key.as_ref());
        self.conversations.open.take_if(|open| open == tag);
    }

    /// Puts these requests back in their conversations' boxes, in their order.
    pub fn give_back(&mut self, is_wanted: impl Fn(&Request) -> bool) {
        let returned: Vec<_> = self.outbox.extract_if(.., |request| is_wanted(request)).collect();
        for Request { key, sent, .. } in returned.into_iter().rev() {
            let key = lasting(&key);
            self.memory.add_to_draft(key, &sent.words, &sent.files);
            self.post(&json!({ "unsent": { "key": key, "request": sent.words } }));
        }
    }
}

/// The key that a draft is kept under. A conversation that has not begun counts as a new one.
pub fn lasting(key: &str) -> &str {
    if TaskId::parse(key).is_some() { key } else { "" }
}
