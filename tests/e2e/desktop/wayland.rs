//! Under Wayland: on sway, on mutter, on GNOME Shell with Ploy's extension, and on KWin, with their own portals.

use std::time::Duration;

use super::sharing::*;
use super::*;
use crate::doctor::self_test;

const KINDS: [&str; 2] = ["sway", "mutter"];
/// Those in which a script of Ploy's tells of the windows.
const SCRIPTED: [&str; 2] = ["gnome-shell", "kwin_wayland"];
const EDITORS: [&str; 3] = ["org.xfce.mousepad", "featherpad", "org.gnome.TextEditor"];

fn keeps_the_contract(kind: &str, untried: &[&str]) {
    for editor in EDITORS {
        let desktop = Desktop::of_kind(kind);
        desktop.write(
            ".config/mimeapps.list",
            &format!("[Default Applications]\ntext/plain={editor}.desktop\n"),
        );
        let (code, report) = self_test(&Ploy::on(&desktop), "y\n");
        let is_excused = |line: &str| {
            let is_named = |part: &&str| line.starts_with(&format!("! desktop.{part}"));
            untried.iter().any(is_named) || editor.contains("gnome") && is_named(&"menus")
        };
        let clauses: Vec<_> = report.lines().filter(|line| line.contains(" desktop.")).collect();
        let are_kept = clauses.iter().all(|line| line.starts_with('✓') || is_excused(line));
        assert!(code == Some(0) && are_kept && clauses.len() > 10, "{editor}: {report}");
    }
}

#[test]
fn sway_keeps_the_desktops_contract() {
    keeps_the_contract("sway", &["escape"]);
}

#[test]
fn mutter_keeps_the_desktops_contract() {
    keeps_the_contract("mutter", &["escape", "pointer", "picture"]);
}

#[test]
fn gnome_shell_keeps_the_desktops_contract() {
    keeps_the_contract("gnome-shell", &["escape"]);
}

#[test]
fn kwin_keeps_the_desktops_contract() {
    keeps_the_contract("kwin_wayland", &["escape", "picture"]);
}

#[test]
fn a_form_and_a_document_are_worked_from_behind_while_the_person_types() {
    KINDS.into_iter().for_each(|kind| work_behind_a_typist(&Desktop::of_kind(kind)));
}

#[test]
fn keys_wait_for_the_person_who_gets_the_focus_back() {
    KINDS.into_iter().chain(SCRIPTED).for_each(|kind| wait_for_a_typist(&Desktop::of_kind(kind)));
}

#[test]
fn the_persons_keys_reach_their_own_window_while_ploy_has_the_front() {
    for kind in KINDS.into_iter().chain(SCRIPTED) {
        let desktop = Desktop::of_kind(kind);
        let ploys = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(20));
        let theirs = Witness::open(&desktop, "Diary");
        // Through a portal the two share one Shift, so a key of either may get the other's capital.
        let cased = |text: &str| if kind == "sway" { text.to_owned() } else { text.to_lowercase() };
        // Tabs go only as keys. The person presses none of these, since mutter makes one of two presses of a key at once.
        let text = cased("x\tZ\t").repeat(30);
        let (_model, run) =
            start(&Ploy::on(&desktop), [look_at("Ledger"), type_into("textarea", "Page", &text)]);
        for burst in ["Dear diary, ", "all is well"] {
            ploys.await_count("key", ploys.seen("key").len() + 8);
            desktop.start_typing(&cased(burst), PER_KEY * 3).wait().unwrap();
        }
        assert_eq!(run.finish_answering("allow").outcomes(), ["done"; 2], "{kind}");
        let sentence = cased("Dear diary, all is well");
        assert_eq!((theirs.await_text(&sentence), ploys.await_text(&text)), (sentence, text), "{kind}");
        desktop.await_front("Diary");
    }
}

#[test]
fn what_the_person_types_in_a_gtk_4_app_that_ploy_opened_is_moved_to_their_own_window() {
    for kind in KINDS.into_iter().chain(SCRIPTED) {
        let desktop = Arc::new(Desktop::of_kind(kind));
        let note = desktop.write("note.txt", "one two");
        desktop.start_app("note.txt", "gnome-text-editor", &[note.to_str().unwrap()]);
        let theirs = Witness::open(&desktop, "Diary");
        let go_on = |desktop: &Desktop| {
            std::thread::sleep(Duration::from_millis(500));
            desktop.start_typing("and so on", PER_KEY * 6).wait().unwrap();
        };
        let steps = [
            open_app("Text Editor"),
            press_keys("ctrl+a"),
            after(&desktop, go_on, press_keys("ctrl+end")),
            type_text("!"),
            press_keys("ctrl+s"),
        ];
        assert_all_done(&task(&desktop, steps));
        assert_eq!(theirs.await_text("and so on"), "and so on", "{kind}");
        wait_until("the note", || desktop.read("note.txt").contains('!'));
        assert_eq!(desktop.read("note.txt").trim_end(), "one two!", "{kind}");
    }
}

#[test]
fn typing_lets_go_when_the_person_types() {
    for kind in KINDS {
        let desktop = Desktop::of_kind(kind);
        let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(20));
        let (_model, run) = start(&Ploy::on(&desktop), [observe(), type_text(&"a\t".repeat(300))]);
        app.await_count("key", 5);
        desktop.start_typing(&"0123456789".repeat(3), PER_KEY * 2).wait().unwrap();
        assert_holds(run.finish_answering("allow").told()[1], "took over");
        assert!(app.seen("text").concat().ends_with("0123456789"), "{kind}");
    }
}

#[test]
fn a_form_in_front_is_filled_in_and_its_dialog_is_saved_from() {
    for kind in KINDS {
        let desktop = Desktop::of_kind(kind);
        desktop.start_fixture("Form", "form.py", &[]);
        assert_all_done(&task(&desktop, fill_in_the_form()));
        assert_filled_in(&desktop);
        let file = desktop.home().join("ação.txt");
        let saving = [
            open_app("Mousepad"),
            type_text("pão €\n日本"),
            press_keys("ctrl+s"),
            replace_in("field", "Name", file.to_str().unwrap()),
            click("button", "Save"),
        ];
        assert_all_done(&task(&desktop, saving));
        assert_eq!(desktop.await_file("ação.txt"), "pão €\n日本", "{kind}");
    }
}

#[test]
fn menus_that_exist_only_once_they_open_are_chosen_from_and_a_wrong_path_leaves_none_open() {
    for kind in KINDS {
        let desktop = Desktop::of_kind(kind);
        let file = desktop.write("papers/a.txt", "");
        desktop.start_app("papers", "thunar", &[file.parent().unwrap().to_str().unwrap()]);
        let steps = [
            observe(),
            choose_menu(&["File", "No such thing"]),
            choose_menu(&["File", "Create Folder"]),
            call("type_text", json!({ "text": "Relatórios", "replace": true })),
            press_keys("return"),
        ];
        assert_eq!(task(&desktop, steps).outcomes(), ["done", "failed", "done", "done", "done"], "{kind}");
        wait_until("the folder", || file.with_file_name("Relatórios").is_dir());

        desktop.start_app("Calculator", "gnome-calculator", &[]);
        let ended = task(&desktop, [observe(), choose_menu(&["Basic", "Advanced"])]);
        assert_all_done(&ended);
        assert_holds(ended.told()[1], r#"button "sin"#);
    }
}

#[test]
fn a_sheet_is_read_selected_in_and_given_numbers_from_behind() {
    KINDS.into_iter().for_each(|kind| work_on_a_sheet_from_behind(&Desktop::of_kind(kind)));
}

#[test]
fn libreoffice_is_written_in_formatted_and_saved() {
    for kind in KINDS {
        let desktop = Desktop::of_kind(kind);
        let sheet = desktop.write("sheet.csv", "item,cost\n");
        desktop.start_calc(&["--infilter=CSV:44,34,76", sheet.to_str().unwrap()]);
        let rows = json!([["pão", 2], ["chá", 3], ["total", "=SUM(B2:B3)"]]);
        let steps =
            [observe(), call("write_cells", json!({ "at": "A2", "rows": rows })), press_keys("ctrl+s")];
        assert_all_done(&task(&desktop, steps));
        wait_until("the sheet", || desktop.read("sheet.csv") == "item,cost\npão,2\nchá,3\ntotal,5\n");

        let letter = desktop.write("letter.txt", "Dear all");
        desktop.start_office("Writer", &[letter.to_str().unwrap()]);
        let bold = [call("select_text", json!({ "text": "all" })), press_keys("ctrl+b")];
        let ended = task(
            &desktop,
            [observe(), type_text("Atenção! ")]
                .into_iter()
                .chain(bold)
                .chain([choose_menu(&["File", "Save"])]),
        );
        assert_all_done(&ended);
        assert_holds(ended.told()[3], "bold");
        wait_until("the letter", || desktop.read("letter.txt").contains("Atenção! Dear all"));
    }
}

fn drag_the_card() -> Step {
    then(|seen| {
        call(
            "drag",
            json!({ "element": seen.element("button", "Card"), "onto": seen.element("button", "Tray") }),
        )
    })
}

#[test]
fn on_sway_keys_give_any_character_to_native_and_x11_apps_and_the_pointer_lands() {
    for backend in ["wayland", "x11"] {
        let desktop = Desktop::of_kind("sway");
        let log = desktop.write("Ledger.log", "");
        let witness = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/witness.py");
        let backend = format!("GDK_BACKEND={backend}");
        desktop.start_app(
            "Ledger",
            "env",
            &[&backend, "/usr/bin/python3", witness, "Ledger", log.to_str().unwrap(), "0"],
        );
        // A tab sends it as keys, and it has more rare characters than a layout has room for.
        let text: String =
            "Ação €🙂\t".chars().chain('а'..='я').chain('α'..='ω').flat_map(|it| [it, '\t']).collect();
        let scroll = call_on("scroll", "textarea", "Lines", json!({ "direction": "down" }));
        let ended = task(
            &desktop,
            [
                observe(),
                type_text(&text),
                press_keys("ctrl+shift+f5"),
                click("button", "Corner"),
                scroll,
                drag_the_card(),
            ],
        );
        assert_all_done(&ended);
        let app = Witness::logging_to(log);
        assert_eq!(app.await_text(&text), text, "{backend}");
        assert_eq!(
            [app.seen("shortcut"), app.seen("click"), app.seen("drop")].concat(),
            ["ctrl+shift+F5", "Corner", "Card"],
            "{backend}"
        );
        assert!(!app.seen("scroll").is_empty(), "{backend}");
    }
}

#[test]
fn the_portals_pointer_lands_in_a_window_that_was_behind() {
    for kind in SCRIPTED {
        let desktop = Desktop::of_kind(kind);
        let (app, _theirs) = (Witness::open(&desktop, "Ledger"), Witness::open(&desktop, "Diary"));
        let right_click = call_on("click", "button", "Corner", json!({ "button": "right" }));
        let scroll = call_on("scroll", "textarea", "Lines", json!({ "direction": "down" }));
        assert_all_done(&task(&desktop, [look_at("Ledger"), right_click, scroll, drag_the_card()]));
        assert_eq!([app.seen("press"), app.await_count("drop", 1)].concat(), ["3", "1", "Card"], "{kind}");
        assert!(!app.seen("scroll").is_empty(), "{kind}");
        desktop.await_front("Diary");
    }
}

#[test]
fn the_compositor_is_found_through_xwayland_when_the_variables_are_stripped() {
    let desktop = Desktop::of_kind("sway");
    let app = Witness::open(&desktop, "Ledger");
    let ploy = ["WAYLAND_DISPLAY", "SWAYSOCK", "XDG_SESSION_TYPE"]
        .into_iter()
        .fold(Ploy::on(&desktop), Ploy::without);
    assert_all_done(&start(&ploy, [observe(), press_keys("x")]).1.finish_answering("allow"));
    assert_eq!(app.await_text("x"), "x");
}

#[test]
fn other_wlroots_desktops_are_worked_through_their_list_of_windows() {
    let desktop = Desktop::of_kind("sway");
    std::fs::remove_file(&desktop.env()["SWAYSOCK"]).unwrap();
    wait_for_a_typist(&desktop);
}

#[test]
fn gnome_shell_is_worked_without_the_extension_too() {
    let desktop = Desktop::start_with(&[("DESKTOP_KIND", "gnome-shell")]);
    desktop.spawn_fixture("consent.py", &["Share"]);
    wait_for_a_typist(&desktop);
}

#[test]
fn ploy_never_sees_its_own_window() {
    for kind in KINDS {
        let desktop = Desktop::of_kind(kind);
        Witness::open(&desktop, "Ledger");
        let ploy = Ploy::on(&desktop);
        let mut app = ploy.command(&[]).spawn().unwrap();
        wait_until("the app's window to take the front", || !desktop.front().contains("Ledger"));
        let ended = start(&ploy, [observe(), look_at("Ploy")]).1.finish();
        signal_app(app.id(), Signal::TERM);
        app.wait().unwrap();
        assert_holds(ended.told()[0], r#"Window: "Ledger""#);
        assert!(!ended.told()[1].contains("Window:"), "{kind}: {}", ended.told()[1]);
    }
}

#[test]
fn a_refused_consent_is_named_and_no_key_is_sent() {
    let desktop = Desktop::start_with(&[("DESKTOP_KIND", "mutter")]);
    let app = Witness::open(&desktop, "Ledger");
    let (_model, mut run) = start(&Ploy::on(&desktop), [observe(), press_keys("x")]);
    desktop.await_window("Remote desktop");
    wait_until("the card", || {
        run.next_event().unwrap().to_string().contains("permission to use the keyboard")
    });
    desktop.spawn_fixture("consent.py", &["Cancel"]);
    assert_holds(run.finish().told()[1], "not allowed to use the keyboard");
    assert_eq!(app.seen("key"), [""; 0]);
}

#[test]
fn a_character_that_the_portal_would_drop_fails_before_any_key() {
    let desktop = Desktop::of_kind("mutter");
    let app = Witness::open(&desktop, "Ledger");
    assert_holds(task(&desktop, [observe(), type_text("a\tção")]).told()[1], "no key for “ç”");
    assert_eq!(app.seen("key"), [""; 0]);
}

#[test]
fn with_no_way_to_press_keys_that_is_said_and_buttons_still_work() {
    let desktop = Desktop::start_with(&[("DESKTOP_KIND", "mutter"), ("XDG_DESKTOP_PORTAL_DIR", "/nowhere")]);
    let app = Witness::open(&desktop, "Ledger");
    let ended = task(&desktop, [observe(), press_keys("x"), click("button", "Corner")]);
    assert_holds(ended.told()[1], "no way to press keys");
    assert_eq!((app.seen("key"), app.await_count("click", 1)), (vec![], vec!["Corner".to_owned()]));
}

/// A mutter whose portal, notifications and lock are `services.py`.
fn with_stand_ins() -> Arc<Desktop> {
    let desktop = Desktop::start_with(&[("DESKTOP_KIND", "mutter")]);
    desktop.spawn_fixture("services.py", &[]);
    wait_until("the services", || calls_of(&desktop, "owns").len() == 3);
    Witness::open(&desktop, "Ledger");
    Arc::new(desktop)
}

fn calls_of(desktop: &Desktop, method: &str) -> Vec<String> {
    desktop.fixture_log().into_iter().filter(|line| line.starts_with(method)).collect()
}

fn cue(desktop: &Desktop, word: &str) {
    let file = desktop.write("cue", word);
    wait_until("the cue to be taken", || !file.exists());
}

#[test]
fn a_consent_is_remembered_and_once_it_is_revoked_or_the_screen_is_locked_no_key_is_sent() {
    let desktop = with_stand_ins();
    let (ploy, x_keys) = (Ploy::on(&desktop), || {
        calls_of(&desktop, "NotifyKeyboardKeysym").concat().matches(", 120, 1)").count()
    });
    start(&ploy, [observe(), press_keys("x")]).1.finish();
    let revoked = after(&desktop, |it| cue(it, "revoke"), press_keys("x"));
    let ended = start(&ploy, [observe(), press_keys("x"), revoked]).1.finish();
    let asked = calls_of(&desktop, "SelectDevices");
    assert!(
        !asked[0].contains("restore_token") && asked[1].contains("'restore_token': 'remembered'"),
        "{asked:?}"
    );
    assert_eq!(ended.cards().len(), 0);
    assert_holds(ended.told()[2], "withdrawn");
    desktop.write("locked", "");
    assert_holds(start(&ploy, [observe(), press_keys("x")]).1.finish().told()[1], "screen is locked");
    assert_eq!(x_keys(), 2);
}

#[test]
fn with_no_panel_a_notification_and_the_portals_shortcut_stop_a_task() {
    let desktop = with_stand_ins();
    for (round, word) in ["stop", "shortcut"].into_iter().enumerate() {
        let model = Model::script([observe(), Step::Hang]);
        let run = Ploy::on(&desktop).run(&model, "do the job", AUTONOMOUS);
        model.await_requests(2);
        wait_until("the shortcut", || calls_of(&desktop, "BindShortcuts").len() > round);
        wait_until("the notification", || calls_of(&desktop, "Notify ").concat().contains("'stop', 'Stop'"));
        cue(&desktop, word);
        assert_eq!(run.wait().status(), "stopped");
        assert_eq!(calls_of(&desktop, "CloseNotification").len(), calls_of(&desktop, "Notify ").len());
    }
}

#[test]
fn gnomes_own_notification_stops_a_task() {
    let desktop = Desktop::of_kind("gnome-shell");
    Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), call("wait", json!({ "seconds": 3 })), Step::Hang]);
    let run = Ploy::on(&desktop).run(&model, "do the job", AUTONOMOUS);
    model.await_requests(3);
    desktop.spawn_fixture("shell_button.py", &["Stop"]);
    assert_eq!(run.wait().status(), "stopped");
}

#[test]
fn on_sway_the_panel_stops_a_task() {
    let desktop = Desktop::of_kind("sway");
    let app = Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), click("button", "Corner"), Step::Hang]);
    let run = Ploy::on(&desktop).run(&model, "do the job", AUTONOMOUS);
    model.await_requests(3);
    for command in ["set 840 36", "press button1", "release button1"] {
        desktop.output("swaymsg", &[&format!("seat - cursor {command}")]);
    }
    assert_eq!((run.wait().status(), app.seen("focus").len()), ("stopped", 1));
}

#[test]
fn on_sway_the_pointer_goes_back_after_a_click_that_needed_it() {
    let desktop = Desktop::of_kind("sway");
    let app = Witness::open(&desktop, "Ledger");
    let right_click = || call_on("click", "button", "Corner", json!({ "button": "right" }));
    let model = Model::script([observe(), right_click(), right_click(), Step::Hang]);
    // Only a click shows where the pointer is, so it starts over the panel's Stop.
    desktop.output("swaymsg", &["seat - cursor set 840 36"]);
    let run = Ploy::on(&desktop).run(&model, "do the job", AUTONOMOUS);
    model.await_requests(4);
    desktop.output("swaymsg", &["seat - cursor press button1; seat - cursor release button1"]);
    assert_eq!((run.wait().status(), app.seen("press").concat()), ("stopped", "33".into()));
}
