//! Settings and the first run.

use ploy_testkit::*;

use super::set;

#[test]
fn each_setting_is_saved_at_once_and_a_bad_value_is_explained() {
    let desktop = Desktop::start_with(&[("DESKTOP_A11Y", "false")]);
    let ploy = Ploy::on(&desktop).without("PLOY_LANG");
    set(&ploy, "grants.web", "true");
    set(&ploy, "remembered.notepad", "org.xfce.mousepad");
    let app = App::open(&ploy);
    let saved = |key: &str, value: &str| {
        wait_until(&format!("{key} to be {value}"), || {
            ploy.output(&["settings", "get", key]).ok().trim() == value
        });
    };
    app.press("Ctrl+,");
    app.fill("#setting-private_hosts", "nas.local");
    app.press("Tab");
    saved("private_hosts", "nas.local");
    app.fill("#setting-search_url", "not an address");
    app.press("Enter");
    app.see("[role=alert]");
    assert_eq!(app.eval("document.querySelector('[aria-invalid]').value"), "not an address");

    app.focus("#section-general");
    app.press("ArrowDown");
    app.click("#approvals-custom");
    app.choose("[id='setting-custom.apps']", "deny");
    saved("approvals", "custom");
    saved("custom.apps", "deny");
    for (permission, stance) in [("files", "allow"), ("commands", "deny")] {
        app.choose(&format!("[id='setting-custom.{permission}']"), stance);
        saved(&format!("custom.{permission}"), stance);
    }
    app.click("#revoke-web");
    saved("grants.web", "false");
    app.click("#grant-access");
    app.see_no("#grant-access");
    assert_eq!(app.texts("#section .status.good"), ["Granted", "Granted"]);

    app.click("#section-models");
    app.see("#section small :: Automatic chose");
    app.click("#section-privacy");
    app.see(".setting :: “notepad”Mousepad");
    app.click(".forget");
    saved("remembered.notepad", "");
    app.click("#setting-learning");
    saved("learning", "false");
    app.click("#setting-keep_screenshots");
    saved("keep_screenshots", "true");
    app.choose("#setting-retention_days", "30");
    saved("retention_days", "30");

    app.click("#section-general");
    app.choose("#setting-language", "pt");
    app.see("#section-permissions :: Execução e permissões");
    app.press("Escape");
    app.see_no("dialog");
    app.see("#open-settings :: Definições");
    app.finish();
}

#[test]
fn news_that_redraws_the_settings_loses_no_typing_and_no_click() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let app = App::open(&ploy);
    let redraw = |mark: u8| app.eval(&format!("settings.system = 'news {mark}'; drawSettings()"));
    app.press("Ctrl+,");
    app.fill("#setting-private_hosts", "nas.local");
    redraw(1);
    assert_eq!(app.eval("document.activeElement.value"), "nas.local");

    app.click("#section-privacy");
    let point = app.point_at("#setting-learning");
    for kind in ["mousePressed", "mouseReleased"] {
        let event =
            json!({ "type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1 });
        app.call("Input.dispatchMouseEvent", event);
        redraw(2);
    }
    wait_until("the switch to be saved", || ploy.output(&["settings", "get", "learning"]).ok() == "false\n");
    app.finish();
}

#[test]
fn reopening_waits_for_no_task_to_be_under_way() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Hang]);
    let mut app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("hello");
    app.see(".aside :: Thinking");
    app.press("Ctrl+,");
    app.click("#section-permissions");
    app.see(".status.good");
    // X11 lets anyone capture the screen, so the page is told what macOS would say.
    app.eval("checkSystemPermissions = async () => {}; ask('refresh').then(() => { settings.system = { access: true, capture: false }; drawSettings() })");
    app.see("#grant-capture");
    app.see("#reopen:disabled");
    app.ploy.output(&["stop"]).ok();
    app.point_at("#reopen");
    // The window may close before a real click is acknowledged.
    app.eval("void setTimeout(() => document.getElementById('reopen').click())");
    assert_eq!(app.await_exit(), Some(0));
    app.await_new_window();
    app.see(".opener :: hello");
    assert_eq!(app.finish(), ["stopped"]);
}

#[test]
fn the_first_run_says_what_ploy_does_and_offers_examples() {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    app.see(".about :: uses your apps");
    app.see(".promises :: It stays on this computer");
    for (example, mode) in [("text editor", "Computer"), ("weather", "Search"), ("calculator", "Computer")] {
        app.click(&format!(".examples button :: {example}"));
        app.see(&format!("#mode :: {mode} (auto)"));
    }
    app.finish();
}

#[test]
fn a_refusal_has_no_words_of_a_terminal() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Raw(401, String::new())]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("hello");
    assert!(app.see(".notes .plain").ends_with("Give its key in Settings."));
    assert!(app.ploy.output(&["journal", "show", "last"]).ok().contains("PLOY_API_KEY"));
    app.press("Ctrl+,");
    app.fill("#setting-search_url", "no address");
    app.press("Enter");
    assert!(app.see(".problem").starts_with("That must be"));
    app.finish();
}
