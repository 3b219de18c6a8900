//! Search mode, with real Chromium on loopback sites. Effects are judged by the servers' logs.

mod answers;
mod bad_pages;
mod controls;
mod documents;
mod forms;
mod frames;
mod icons;
mod lifetime;
mod pages;
mod pointer;
mod search;
mod secrets;
mod third_party;
mod transfers;

use ploy_testkit::web::{Engine, Site};
use ploy_testkit::*;

/// Three sites and a search engine. `named` and `other` count as public, and `private` doesn't.
struct Web {
    named: Site,
    other: Site,
    private: Site,
    engine: Engine,
    ploy: Ploy,
}

/// The request names the `named` site alone.
const REQUEST: &str = "search the web for tea on 127.0.0.2";
const AUTONOMOUS: [&str; 4] = ["--mode", "search", "--approvals", "autonomous"];

impl Web {
    fn start() -> Self {
        Self::with(Ploy::headless())
    }

    fn with(ploy: Ploy) -> Self {
        let engine = Engine::start();
        let ploy =
            ploy.env("PLOY_SEARCH_URL", engine.template()).env("PLOY_PRIVATE_HOSTS", "127.0.0.2,127.0.0.3");
        Self { named: Site::start(2), other: Site::start(3), private: Site::start(4), engine, ploy }
    }

    /// Makes these calls in Autonomous mode with nobody to ask.
    #[track_caller]
    fn run(&self, steps: impl IntoIterator<Item = Step>) -> Ended {
        self.ploy.run(&script(steps), REQUEST, &AUTONOMOUS).finish()
    }

    /// Makes these calls in Autonomous mode, allowing whatever is asked.
    #[track_caller]
    fn run_allowing(&self, steps: impl IntoIterator<Item = Step>) -> Ended {
        self.ploy.run(&script(steps), REQUEST, &AUTONOMOUS).finish_answering("allow")
    }
}

fn script(steps: impl IntoIterator<Item = Step>) -> Model {
    Model::script(steps.into_iter().chain([say("Done.")]))
}

fn search(query: &str) -> Step {
    call("web_search", json!({ "query": query }))
}

fn open(url: &str) -> Step {
    call("open_page", json!({ "url": url }))
}

fn read() -> Step {
    call("read_page", json!({}))
}

fn press(role: &str, label: &str) -> Step {
    call_on("page_click", role, label, json!({}))
}

fn fill(label: &str, text: &str) -> Step {
    call_on("page_type", "*", label, json!({ "text": text }))
}

fn submit(label: &str, text: &str) -> Step {
    call_on("page_type", "*", label, json!({ "text": text, "submit": true }))
}

#[track_caller]
fn assert_holds(text: &str, present: &[&str], absent: &[&str]) {
    for words in present {
        assert!(text.contains(words), "{words:?} is missing from:\n{text}");
    }
    for words in absent {
        assert!(!text.contains(words), "{words:?} is in:\n{text}");
    }
}

#[track_caller]
fn assert_outcomes(ended: &Ended, expected: &str) {
    assert_eq!(ended.outcomes().join(" "), expected, "{:#?}", ended.told());
}

const NOTHING: [&str; 0] = [];
