//! The conversations in the journal, and the one that is open.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::Sender;

use ploy_actors::task::check_resumable;
use ploy_actors::undo::can_undo;
use ploy_journal::{Journal, RunState, Summary, TaskRecord};
use ploy_runtime::event::{Driver, Step};
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::words::{clip, fold, one_line};
use serde_json::{Value, json};

use crate::answers::Answers;
use crate::message::Message;
use crate::plain::plain;
use crate::turn;

pub const MAX_TITLE_CHARS: usize = 120;

/// The sidebar lists this many conversations, and as many again that a search finds among the older ones.
const MAX_ROWS: usize = 300;

pub struct Conversations {
    pub journal: Journal,
    /// The open conversation's key, which a live task has too. `None` is a new conversation.
    pub open: Option<String>,
    /// The sidebar shows only the conversations that hold these words.
    pub search: String,
    pub answers: Answers,
    summaries: Vec<Summary>,
    titles: BTreeMap<TaskId, String>,
    records: Vec<TaskRecord>,
    turns: Vec<(String, Value)>,
}

struct Row<'a> {
    requests: Vec<&'a str>,
    answers: Vec<&'a str>,
    updated: Timestamp,
    state: &'static str,
}

impl Conversations {
    pub fn new(home: &Path, sender: Sender<Message>) -> Self {
        let (open, search, summaries, titles, records, turns) = Default::default();
        let answers = Answers::new(home, sender);
        Self { journal: Journal::new(home), open, search, answers, summaries, titles, records, turns }
    }

    pub fn reload(&mut self, lang: Lang) -> Result<(), Fault> {
        (self.records, self.turns) = Default::default();
        let locked = self.journal.lock()?;
        (self.summaries, self.titles) = (locked.list()?, locked.titles()?);
        let open = self.open.as_deref().filter(|key| self.has(key)).and_then(TaskId::parse);
        self.records = open.map(|task| locked.conversation(task)).transpose()?.unwrap_or_default();
        drop(locked);
        // A task may have ended since the search was typed.
        self.fetch_answers();
        self.turns =
            self.records.iter().map(|record| (record.id.to_string(), self.turn(record, lang))).collect();
        Ok(())
    }

    fn turn(&self, record: &TaskRecord, lang: Lang) -> Value {
        let state = if record.state == RunState::Running { "running" } else { "interrupted" };
        let mut turn = turn::view(&record.steps, state, lang);
        let is_an_agents = record.submission().is_none_or(|it| matches!(it.driver, Driver::Agent { .. }));
        let is_resumable =
            record.state == RunState::Interrupted && check_resumable(record.id, &self.records).is_ok();
        turn["id"] = record.id.to_string().into();
        turn["resumable"] = (!is_an_agents && is_resumable).into();
        turn["undoable"] = can_undo(record).into();
        turn["imported"] = record.imported.into();
        turn["damage"] = record.damage.as_ref().map(|damage| plain(&damage.0, lang)).into();
        turn
    }

    /// The open conversation's tasks as the page shows them, each with its id.
    pub fn turns(&self) -> &[(String, Value)] {
        let is_open = self.records.first().is_some_and(|first| Some(first.id.to_string()) == self.open);
        if is_open { &self.turns } else { &[] }
    }

    pub fn records(&self) -> &[TaskRecord] {
        if self.turns().is_empty() { &[] } else { &self.records }
    }

    pub fn search_for(&mut self, words: String) {
        self.search = words;
        self.fetch_answers();
    }

    fn fetch_answers(&mut self) {
        if !self.search.trim().is_empty() {
            self.answers.fetch(&self.summaries);
        }
    }

    /// The open conversation's.
    pub fn title(&self) -> Option<String> {
        let first = self.records().first()?;
        let title = self.titles.get(&first.id).or(first.submission().map(|it| &it.request))?;
        Some(clip(&one_line(title), MAX_TITLE_CHARS))
    }

    pub fn has(&self, key: &str) -> bool {
        TaskId::parse(key).is_some_and(|id| self.summaries.iter().any(|task| task.conversation == id))
    }

    pub fn conversation_of(&self, task: TaskId) -> Option<TaskId> {
        self.journal.lock().and_then(|locked| locked.summary(task)).map(|summary| summary.conversation).ok()
    }

    /// What the journal holds of a task just now.
    pub fn steps(&self, task: TaskId) -> Vec<Step> {
        let record = self.journal.lock().and_then(|locked| locked.record(&locked.summary(task)?));
        record.map(|record| record.steps).unwrap_or_default()
    }

    /// The sidebar's rows, the latest first. `live` gives each live task's key, request and state.
    pub fn rows<'a>(&'a self, live: impl Iterator<Item = (&'a str, &'a str, &'static str)>) -> Value {
        let mut rows = BTreeMap::<String, Row>::new();
        let mut add = |key, request, answer, updated, state| {
            let row =
                rows.entry(key).or_insert(Row { requests: Vec::new(), answers: Vec::new(), updated, state });
            row.requests.push(request);
            row.answers.push(answer);
            (row.updated, row.state) = (updated, state);
        };
        for task in &self.summaries {
            let state =
                if task.state == RunState::Interrupted && !task.imported { "interrupted" } else { "" };
            add(
                task.conversation.to_string(),
                task.request.as_str(),
                self.answers.of(task.id),
                task.updated,
                state,
            );
        }
        live.for_each(|(key, request, state)| add(key.to_owned(), request, "", Timestamp(i64::MAX), state));
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|(_, row)| std::cmp::Reverse(row.updated));
        let wanted = fold(&self.search);
        let mut older_found = 0;
        let view = |(place, (key, row)): (usize, (String, Row))| {
            let is_listed = place < MAX_ROWS || self.open.as_ref() == Some(&key);
            if !is_listed && (wanted.is_empty() || older_found == MAX_ROWS) {
                return None;
            }
            let given = TaskId::parse(&key).and_then(|id| self.titles.get(&id)).map(String::as_str);
            let title = clip(&one_line(given.unwrap_or(row.requests[0])), MAX_TITLE_CHARS);
            let matches = wanted.is_empty() || {
                let said = fold(&format!("{title} {}", row.requests.join(" ")));
                wanted
                    .split_whitespace()
                    .all(|word| said.contains(word) || row.answers.iter().any(|it| it.contains(word)))
            };
            let updated = Some(row.updated.0).filter(|&at| at < i64::MAX).map(|at| at / 1000);
            older_found += usize::from(!is_listed && matches);
            let row = json!({ "key": key, "title": title, "updated": updated, "state": row.state, "matches": matches });
            (is_listed || matches).then_some(row)
        };
        rows.into_iter().enumerate().filter_map(view).collect()
    }
}
