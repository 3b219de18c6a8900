use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use ploy_testkit::web::Engine;
use ploy_testkit::*;

/// Each part's status and message, from a report with this exit status.
#[track_caller]
fn examine(ploy: &Ploy, options: &[&str], code: i32) -> BTreeMap<String, String> {
    let output = ploy.output(&[&["doctor", "--json"], options].concat());
    let report = output.json();
    assert_eq!((output.code, &report["ok"]), (Some(code), &json!(code == 0)), "{report}");
    let text = |check: &Value, field: &str| check[field].as_str().unwrap().to_owned();
    let checks = report["checks"].as_array().unwrap().iter();
    checks
        .map(|check| (text(check, "part"), format!("{}: {}", text(check, "status"), text(check, "message"))))
        .collect()
}

#[test]
fn a_sound_set_up_passes_and_searches_only_when_asked() {
    let (desktop, engine, model) = (Desktop::start(), Engine::start(), Model::script([]));
    engine.index("The weather in Lisbon", "https://example.org/", "Sun");
    let ploy = Ploy::on(&desktop).env("PLOY_SEARCH_URL", engine.template());
    ploy.output(&["settings", "set", "model", &model.url()]).ok();

    let parts = examine(&ploy, &[], 0);
    let names =
        "apps browser desktop escape folder journal machine model sandbox screenshots settings system";
    assert!(parts.keys().eq(names.split(' ')), "{parts:?}");
    assert!(parts.values().all(|finding| finding.starts_with("ok")), "{parts:?}");
    assert!(engine.site.hits().is_empty());
    assert_eq!(examine(&ploy, &["--web"], 0)["search"], "ok: Results: 1");
}

#[test]
fn what_a_first_task_would_see_to_is_only_a_warning() {
    let desktop = Desktop::start_with(&[("DESKTOP_A11Y", "false")]);
    let parts = examine(&Ploy::on(&desktop), &[], 0);
    assert!(parts["desktop"].starts_with("warning: Accessibility is off"));
    assert!(parts["model"].starts_with("warning") && parts["model"].contains("ploy models pull"));
}

#[test]
fn each_fault_comes_with_its_fix_and_hides_no_other() {
    let ploy = Ploy::headless().env("PLOY_BROWSER", "/nowhere/chromium");
    ploy.output(&["settings", "set", "model", &ploy.dead_url("/v1")]).ok();
    let parts = examine(&ploy, &[], 1);
    for (part, fix) in [("desktop", "DISPLAY"), ("model", "Start the server"), ("browser", "PLOY_BROWSER")] {
        assert!(parts[part].starts_with("fault") && parts[part].contains(fix), "{parts:?}");
    }

    fs::write(ploy.home().join("settings.toml"), "approvals = always").unwrap();
    let parts = examine(&ploy.clone().env("PLOY_BROWSER", ""), &["--web"], 1);
    assert!(parts["settings"].contains("line 1") && parts["search"].starts_with("fault"), "{parts:?}");
    assert!(ploy.env("PLOY_LANG", "pt").output(&["doctor"]).stdout.contains("✗ Definições"));
}

fn with_browser(ploy: Ploy, name: &str, script: &str) -> Ploy {
    let program = ploy.folder().join(name);
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    ploy.env("PLOY_BROWSER", program)
}

#[test]
fn a_browser_that_is_there_but_does_not_start_is_a_fault_in_its_own_words() {
    let ploy = with_browser(Ploy::headless(), "chromium", "echo 'libnss3.so is missing' >&2; exit 127");
    let browser = &examine(&ploy, &[], 1)["browser"];
    assert!(browser.starts_with("fault") && browser.contains("libnss3.so is missing"), "{browser}");
    assert!(ploy.output(&[]).fails(1).contains("libnss3.so is missing"));
}

#[test]
fn a_snap_and_a_flatpak_get_the_session_bus_and_a_profile_that_they_can_reach() {
    let (desktop, engine) = (Desktop::start(), Engine::start());
    engine.index("The weather in Lisbon", "https://example.org/", "Sun");
    for (name, reach) in [
        ("snap/bin/chromium", "snap/chromium/common"),
        ("flatpak/exports/bin/org.chromium.Chromium", ".var/app/org.chromium.Chromium"),
    ] {
        let confined = format!(
            r#"dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId || exit 1
            case "$*" in *"--user-data-dir=$HOME/{reach}/"*) exec chromium "$@" ;; esac; exit 1"#
        );
        let ploy =
            with_browser(Ploy::on(&desktop).env("PLOY_SEARCH_URL", engine.template()), name, &confined);
        let parts = examine(&ploy, &["--web"], 0);
        assert!(parts["browser"].contains("Chrome/") && parts["search"] == "ok: Results: 1", "{parts:?}");
    }
}

/// The exit status and the report of a self-test that is given this answer.
pub fn self_test(ploy: &Ploy, answer: &str) -> (Option<i32>, String) {
    let mut doctor = ploy.command(&["doctor", "--self-test"]);
    let mut doctor =
        doctor.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    doctor.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
    let output = doctor.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_ports_keep_their_contracts_and_an_open_document_is_left_alone() {
    let desktop = Desktop::start();
    desktop.write(".config/mimeapps.list", "[Default Applications]\ntext/plain=org.xfce.mousepad.desktop\n");
    let diary = desktop.write("diary.txt", "Private");
    desktop.spawn("mousepad", &[diary.to_str().unwrap()]);
    desktop.await_window("diary.txt");
    let (code, report) = self_test(&Ploy::on(&desktop), "y\n");
    let clauses: Vec<_> =
        report.lines().filter(|line| line.contains(" desktop.") || line.contains(" browser.")).collect();
    assert!(
        code == Some(0) && clauses.len() == 28 && clauses.iter().all(|line| line.starts_with('✓')),
        "{report}"
    );
    assert_eq!(report.matches("✓ files.").count() + report.matches("✓ commands.").count(), 7, "{report}");
    assert!(!report.contains("diary") && !report.contains(desktop.home().to_str().unwrap()), "{report}");
    // An edited document's title starts with a star.
    assert!(
        desktop.windows().iter().any(|(_, title)| title.contains("diary.txt") && !title.starts_with('*'))
    );
    assert_eq!(fs::read_to_string(diary).unwrap(), "Private");
}

#[test]
fn the_self_test_passes_with_an_editor_of_another_toolkit() {
    for editor in ["featherpad", "org.gnome.TextEditor"] {
        let desktop = Desktop::start();
        desktop.write(
            ".config/mimeapps.list",
            &format!("[Default Applications]\ntext/plain={editor}.desktop\n"),
        );
        let (code, report) = self_test(&Ploy::on(&desktop), "y\n");
        assert!(
            code == Some(0) && report.contains(editor) && report.contains("✓ desktop.dialog"),
            "{report}"
        );
    }
}

#[test]
fn the_self_test_opens_nothing_without_a_yes() {
    let desktop = Desktop::start();
    for answer in ["", "\n", "no\n"] {
        assert_eq!(self_test(&Ploy::on(&desktop), answer), (Some(1), String::new()));
    }
    assert_eq!(desktop.windows(), []);
}

#[test]
fn a_broken_clause_is_named_and_those_that_need_it_are_not_tried() {
    let (code, report) = self_test(&Ploy::headless().env("PLOY_BROWSER", "/nowhere/chromium"), "Sim\r\n");
    let line = |name| report.lines().find(|line| line.contains(name)).unwrap();
    assert!(code == Some(1) && line("✗ desktop.access").contains("DISPLAY"), "{report}");
    assert!(line("! desktop.typing").ends_with("It depends on desktop.access."));
    assert!(
        line("✗ browser.start").contains("PLOY_BROWSER") && line("! browser.reading").contains("Not tried")
    );
}
