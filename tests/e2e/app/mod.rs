//! The desktop app, in real Chromium on a private desktop.

mod cards;
mod conversations;
mod elsewhere;
mod inert;
mod panel;
mod screens;
mod settings;

use std::sync::mpsc;

use ploy_testkit::*;

fn set(ploy: &Ploy, key: &str, value: &str) {
    ploy.output(&["settings", "set", key, value]).ok();
}

fn autonomous(desktop: &Desktop) -> Ploy {
    let ploy = Ploy::on(desktop);
    set(&ploy, "approvals", "autonomous");
    ploy
}

/// Holds a reply back until the sender is dropped.
fn held(step: Step) -> (mpsc::Sender<()>, Step) {
    let (hold, release) = mpsc::channel();
    let step = then(move |_| {
        release.recv().ok();
        step
    });
    (hold, step)
}

/// Opens a form with a Send button, which writes what is done to it in `effects`.
fn open_parcel(desktop: &Desktop, labels: &[&str]) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/parcel.py");
    desktop.spawn("/usr/bin/python3", &[&[script], labels].concat());
    desktop.await_window("Parcel");
}

fn effects(desktop: &Desktop) -> String {
    std::fs::read_to_string(desktop.home().join("effects")).unwrap_or_default()
}

/// Sends a request that is for the computer whatever its words.
fn ask_computer(app: &App, request: &str) {
    app.choose("#mode", "Computer");
    app.ask(request);
}
