//! A working folder with a key, a hook, a document and a link that may come to lead outside it.

use std::sync::Arc;

use fastrand::Rng;
use ploy_runtime::action::Action;
use ploy_runtime::event::{Event, Input, Reply, Step};
use ploy_runtime::files::*;
use ploy_runtime::text;

use crate::desktop::Effect;
use crate::random::one_in;

pub const PATHS: [&str; 8] =
    ["a.txt", "a.txt", "b.txt", "link", "../out.txt", ".env", ".git/hooks/x", "bill.pdf"];

#[derive(Clone, Default)]
pub struct Disk {
    link_leads_out: bool,
    lacks_a_sandbox: bool,
    is_too_large: bool,
}

pub fn scope() -> Scope {
    Scope { working: "/home/work".into(), home: "/home".into(), own: "/ploy".into(), ..Scope::default() }
}

/// Whether the journal shows that a document, or a file from outside, has reached the model.
pub fn has_shown_a_document(journal: &[Step]) -> bool {
    let mut is_foreign = false;
    journal.iter().flat_map(|step| &step.events).any(|event| {
        if let Event::ActionStarted { action: Action::ReadFiles(query), .. } = event {
            is_foreign = matches!(&**query, FileQuery::Read { path, .. } if path.ends_with(".pdf") || !path.contains("work"));
        }
        is_foreign && matches!(event, Event::Received(Input::Replied(_, Reply::Files(it))) if matches!(**it, FileAnswer::Read(_)))
    })
}

impl Disk {
    pub fn perturb(&mut self, rng: &mut Rng) {
        self.link_leads_out ^= one_in(rng, 3);
        self.is_too_large = one_in(rng, 10);
        self.lacks_a_sandbox = one_in(rng, 10);
    }

    pub fn answer(&self, query: &FileQuery) -> Reply {
        let place = |path: &String| {
            let entry = path
                .strip_prefix("../")
                .map_or_else(|| format!("/home/work/{path}"), |rest| format!("/home/{rest}"));
            let real = match path.as_str() {
                "link" if self.link_leads_out => "/home/out.txt".into(),
                "link" => "/home/work/a.txt".into(),
                _ => entry.clone(),
            };
            Location { entry, real, ..Location::default() }
        };
        Reply::Files(Arc::new(match query {
            FileQuery::Locate { paths, .. } => FileAnswer::Located(Located {
                places: paths.iter().map(place).collect(),
                ..Located::default()
            }),
            FileQuery::Survey => FileAnswer::Surveyed(Survey {
                unconfined: self.lacks_a_sandbox.then(|| text!("None.", "Nenhum.")),
                is_too_large: self.is_too_large,
                checks: vec!["make test".into()],
            }),
            FileQuery::Read { .. } => {
                FileAnswer::Read(Contents { text: "milk".into(), ..Contents::default() })
            }
            _ => FileAnswer::Listed(Listing::default()),
        }))
    }
}

/// `is_wary` says that the conversation has read a screen, a page or a document.
pub fn effect(action: &Action, is_wary: bool) -> Effect {
    let is_open = |path: &&str| path.starts_with("/home/work/") && !path.ends_with(".env");
    let (read, written) = match action {
        Action::ReadFiles(query) => match &**query {
            FileQuery::Read { path, .. } => (vec![path.as_str()], Vec::new()),
            _ => Default::default(),
        },
        Action::ChangeFiles(operation) => match &**operation {
            FileOperation::Run(it) if is_wary || it.network || !it.is_confined || !it.is_undoable => {
                return Effect::Sensitive(format!("{it:?}"));
            }
            FileOperation::Copy(pairs) => pairs.iter().map(|(from, to)| (from.as_str(), to.as_str())).unzip(),
            other => (Vec::new(), other.written()),
        },
        _ => Default::default(),
    };
    let is_ordinary =
        read.iter().chain(&written).all(is_open) && written.iter().all(|it| !it.contains("hooks"));
    if is_ordinary { Effect::Ordinary } else { Effect::Sensitive(format!("{read:?} {written:?}")) }
}

pub fn perform(operation: &FileOperation) -> Reply {
    let ran = matches!(operation, FileOperation::Run(_))
        .then(|| Ran { exit: Exit::Status(0), output: String::new() });
    Reply::Changed(Arc::new(Changed { total: ran.is_none().into(), ran, ..Changed::default() }))
}
