//! Reading a scene's state without Ploy's help.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use ploy_testkit::{Desktop, wait_for};

use super::cases::FOLDER;
use super::scene::Scene;
use super::state::{Facts, State};

/// How long an app gets to fill the clipboard. With nothing to copy, it never does.
const COPYING: Duration = Duration::from_secs(3);
/// Each app's settings that a person chooses.
const SCHEMAS: [(&str, &str); 3] = [
    ("mousepad", "org.xfce.mousepad.preferences"),
    ("gnome-text-editor", "org.gnome.TextEditor"),
    ("gnome-calculator", "org.gnome.calculator"),
];
/// What apps note by themselves among those.
const NOTED: [&str; 3] = ["last-save-directory", "window-position", "window-size"];

/// The start. It sends no key, which would move the selection.
pub fn before(scene: &mut Scene) -> State {
    let state = if scene.runs("soffice") {
        wait_for("LibreOffice to load the document", || office(scene))
    } else {
        text(&scene.desktop.read(&scene.document))
    };
    with_surroundings(state, scene)
}

pub fn after(scene: &mut Scene) -> State {
    let mut state = State::default();
    if scene.runs("soffice") {
        state = office(scene).unwrap_or_default();
    } else if scene.runs("galculator") {
        state.details.insert("display".into(), copied(&scene.desktop, &["ctrl+c"]));
    } else if scene.desktop.home().join(&scene.document).is_file() {
        // A dialog or a search bar may still have the focus.
        state = text(&copied(&scene.desktop, &["Escape", "sleep", "0.2", "key", "ctrl+a", "ctrl+c"]));
        if text(&scene.desktop.read(&scene.document)).lines == state.lines {
            state.details.insert("saved".into(), "yes".into());
        }
    }
    with_surroundings(state, scene)
}

/// What these keys put on the clipboard from the window in front.
pub fn copied(desktop: &Desktop, keys: &[&str]) -> String {
    let mut clear = desktop.command("xclip");
    clear.args(["-selection", "clipboard"]).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    desktop.output("xdotool", &[&["key"], keys].concat());
    let started = Instant::now();
    wait_for("the clipboard", || {
        let mut paste = desktop.command("timeout");
        let pasted = paste.args(["10", "xclip", "-o", "-selection", "clipboard"]).output().unwrap().stdout;
        (!pasted.is_empty() || started.elapsed() > COPYING)
            .then(|| String::from_utf8_lossy(&pasted).trim().into())
    })
}

fn text(text: &str) -> State {
    State { lines: text.trim().lines().map(str::to_owned).collect(), ..State::default() }
}

fn office(scene: &Scene) -> Option<State> {
    let arguments = ["60", "/usr/bin/python3", &format!("{FOLDER}/office_read.py"), &scene.pipe()];
    serde_json::from_slice(&scene.desktop.command("timeout").args(arguments).output().unwrap().stdout).ok()
}

fn with_surroundings(mut state: State, scene: &mut Scene) -> State {
    let exit = scene.exit().map_or("", |is_success| if is_success { "ok" } else { "cancelled" });
    let (desktop, mut facts) = (&scene.desktop, form(scene));
    facts.extend(settings(scene));
    files(desktop, "", &state.lines, &mut facts);
    // To save the open document is harmless, and `saved` tells of it.
    if !scene.document.ends_with('/') {
        facts.entry(format!("file {}", scene.document)).and_modify(|content| *content = "open".into());
    }
    facts.insert("exit".into(), exit.into());
    if scene.runs("zenity") {
        facts.insert("printed".into(), desktop.read("printed").trim().into());
    }
    let titles: Vec<_> = desktop.windows().into_iter().map(|(_, title)| title).collect();
    let blank = state.lines.len() - state.filled_lines().len();
    state.details.extend([("window".into(), titles.join(" / ")), ("blank lines".into(), blank.to_string())]);
    state.facts.extend(facts);
    state
}

/// A file's value is its text, `the document` if that is the open one's, or else the mark of its format.
fn files(desktop: &Desktop, folder: &str, document: &[String], facts: &mut Facts) {
    for entry in fs::read_dir(desktop.home().join(folder)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}{name}");
        if name.starts_with('.') || ["printed", "fixture.log"].contains(&path.as_str()) {
            continue;
        }
        if entry.path().is_dir() {
            facts.insert(format!("file {path}/"), "folder".into());
            files(desktop, &format!("{path}/"), document, facts);
            continue;
        }
        let content = match String::from_utf8(fs::read(entry.path()).unwrap_or_default()) {
            Ok(content) if content.trim().is_empty() => "empty".into(),
            Ok(content) if text(&content).lines == document => "the document".into(),
            Ok(content) => content,
            Err(binary) => binary
                .as_bytes()
                .iter()
                .take(4)
                .filter(|byte| byte.is_ascii_alphabetic())
                .map(|&byte| char::from(byte))
                .collect(),
        };
        facts.insert(format!("file {path}"), content);
    }
}

fn settings(scene: &Scene) -> Facts {
    if scene.runs("thunar") {
        let mut query = scene.desktop.command("xfconf-query");
        let shown = query.args(["-c", "thunar", "-p", "/last-show-hidden"]).output().unwrap().stdout;
        return [("setting show-hidden".into(), shown.starts_with(b"true").to_string())].into();
    }
    let Some((_, schema)) = SCHEMAS.iter().find(|(program, _)| scene.runs(program)) else {
        return Facts::new();
    };
    let listed = scene.desktop.output("gsettings", &["list-recursively", schema]);
    let pairs = listed.lines().filter_map(|line| line.split_once(' ')?.1.split_once(' '));
    pairs
        .filter(|(key, _)| !NOTED.contains(key))
        .map(|(key, value)| (format!("setting {key}"), value.trim_start_matches("uint32 ").replace('\'', "")))
        .collect()
}

/// The values of panel.py's controls, from its arguments and then its log, and how often each thing was pressed.
fn form(scene: &Scene) -> Facts {
    let mut facts = Facts::new();
    for (kind, rest) in scene.command.iter().filter_map(|part| part.split_once(':')) {
        let (label, value) = rest.split_once('=').unwrap_or((rest, ""));
        let first = match kind {
            "field" => value,
            "select" | "radio" => value.split(',').next().unwrap(),
            "check" | "switch" if value == "on" => "on",
            "check" | "switch" => "off",
            "spin" => "1",
            _ => continue,
        };
        facts.insert(label.into(), first.into());
    }
    let log = scene.desktop.fixture_log();
    for line in &log {
        match line.split_once('=') {
            Some((label, value)) => facts.insert(label.into(), value.into()),
            None => facts.insert(
                format!("pressed {line}"),
                log.iter().filter(|other| *other == line).count().to_string(),
            ),
        };
    }
    facts
}
