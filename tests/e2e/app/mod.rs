//! The desktop app, in real Chromium on a private desktop.

mod away;
mod cards;
mod conversations;
mod elsewhere;
mod files;
mod inert;
mod keys;
mod models;
mod panel;
mod results;
mod screens;
mod settings;
mod steering;
mod talking;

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

/// What the desktop's clipboard holds as text.
fn clipboard(desktop: &Desktop) -> String {
    let read = desktop.command("xclip").args(["-selection", "clipboard", "-out"]).output().unwrap();
    String::from_utf8(read.stdout).unwrap()
}

/// Stands in for the program that opens links and folders, and gives the file in which it names them.
fn with_opener(ploy: Ploy, desktop: &Desktop) -> (Ploy, std::path::PathBuf) {
    let opened = desktop.write("opened", "");
    let opener = desktop.write("bin/xdg-open", &format!("#!/bin/sh\necho \"$@\" >{}\n", opened.display()));
    desktop.output("chmod", &["+x", opener.to_str().unwrap()]);
    (ploy.env("PATH", format!("{}:{}", opener.parent().unwrap().display(), desktop.env()["PATH"])), opened)
}

/// The export that the app says it has saved. With no Downloads folder, it is in the home folder.
fn saved_file(app: &App, desktop: &Desktop) -> std::path::PathBuf {
    desktop.home().join(app.see(".toast p").split(['“', '”']).nth(1).unwrap())
}

fn port_of(address: &str) -> &str {
    address.rsplit(':').next().unwrap().split('/').next().unwrap()
}
