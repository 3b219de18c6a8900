//! Operating apps in a private desktop, with a scripted model and each effect checked from outside.

mod acting;
mod browser;
mod catalogue;
mod documents;
mod failing_apps;
mod input;
mod leaks;
mod looks;
mod losses;
mod observing;
mod opening;
mod pointer;
mod real_apps;
mod sandboxed;
mod sharing;
mod sheets;
mod stopping;
mod traps;
mod undo;
mod vision;
mod wayland;

use std::sync::Arc;

use ploy_testkit::*;

const AUTONOMOUS: &[&str] = &["--mode", "computer", "--approvals", "autonomous"];

/// Starts a computer task that takes these steps and ends. Only sensitive actions ask.
fn start(ploy: &Ploy, steps: impl IntoIterator<Item = Step>) -> (Model, Run) {
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    let run = ploy.run(&model, "do the job", AUTONOMOUS);
    (model, run)
}

/// Runs such a task to its end, allowing whatever asks.
fn task(desktop: &Desktop, steps: impl IntoIterator<Item = Step>) -> Ended {
    let (_model, run) = start(&Ploy::on(desktop), steps);
    run.finish_answering("allow")
}

#[track_caller]
fn assert_all_done(ended: &Ended) {
    assert!(ended.outcomes().iter().all(|outcome| *outcome == "done"), "{:?}", ended.outcomes());
    assert_eq!(ended.status(), "unverified");
}

#[track_caller]
fn assert_holds(told: &str, words: &str) {
    assert!(told.contains(words), "no {words:?} in:\n{told}");
}

fn observe_with(arguments: Value) -> Step {
    call("observe", arguments)
}

fn type_into(role: &str, label: &str, text: &str) -> Step {
    call_on("type_text", role, label, json!({ "text": text }))
}

fn replace_in(role: &str, label: &str, text: &str) -> Step {
    call_on("type_text", role, label, json!({ "text": text, "replace": true }))
}

fn set_value(role: &str, label: &str, value: &str) -> Step {
    call_on("set_value", role, label, json!({ "value": value }))
}

/// Waits for words to show, as an app on a busy machine may take longer than an action's own wait.
fn await_text(words: &str) -> Step {
    call("wait", json!({ "seconds": 30, "for_text": words }))
}

/// A step that is taken once the test has done something to the desktop.
fn after(desktop: &Arc<Desktop>, change: impl FnOnce(&Desktop) + Send + 'static, step: Step) -> Step {
    let desktop = desktop.clone();
    then(move |_| {
        change(&desktop);
        step
    })
}
