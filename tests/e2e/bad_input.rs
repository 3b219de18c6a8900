//! Each thing that can be wrong before a task starts gets its cause and its fix, and loses nothing.

use std::fs;

use ploy_testkit::*;

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn wrong_usage_exits_with_2_and_records_nothing() {
    let (ploy, model) = (Ploy::headless(), Model::script([]));
    let run =
        |arguments: &[&str]| ploy.output(&[&["run", "--model", &model.url()], arguments].concat()).fails(2);
    assert_says(&run(&[""]), &["empty"]);
    assert_says(&run(&[" \t\u{feff}\r\n"]), &["empty"]);
    assert_says(&run(&[&"a".repeat(100_001)]), &["100"]);
    assert_says(&run(&["hello", "--mode", "telepathy"]), &["computer", "chat"]);
    assert_says(&run(&["hello", "--approvals", "never"]), &["confirm", "autonomous"]);
    assert_says(&ploy.output(&["run", "hello", "--model", "http://"]).fails(2), &["127.0.0.1:8080/v1"]);
    assert_says(&ploy.clone().env("PLOY_LANG", "pt").output(&["run", ""]).fails(2), &["vazio"]);
    assert_eq!(ploy.output(&["journal", "list", "--json"]).ok(), "");
    assert!(model.hits().is_empty());
}

#[test]
fn following_up_a_task_that_does_not_exist_starts_nothing() {
    let model = Model::script([]);
    let ended = Ploy::headless().run(&model, "and then?", &["--continue", "abcdef"]).finish();
    assert!(ended.code != Some(0) && ended.events.is_empty() && model.hits().is_empty());
    assert_says(&ended.stderr, &["abcdef", "ploy journal list"]);
}

#[test]
fn with_no_display_a_computer_task_fails_before_the_model_is_asked() {
    let model = Model::script([]);
    let ended = Ploy::headless().run(&model, "open Mousepad", &[]).finish();
    assert_eq!((ended.code, ended.status()), (Some(1), "failed"));
    assert_says(&ended.notes(), &["DISPLAY"]);
    assert!(model.requests().is_empty());
}

#[test]
fn an_unreachable_server_is_named_in_either_language() {
    for (lang, fix) in [("en", "Start the server"), ("pt", "Inicia o servidor")] {
        let ploy = Ploy::headless().env("PLOY_LANG", lang);
        let ended = ploy.start(&["run", "hello", "--model", &ploy.dead_url("/v1")]).finish();
        assert_eq!(ended.code, Some(1));
        assert_says(&ended.notes(), &[&ploy.dead_url("/v1"), fix]);
    }
}

#[test]
fn a_failed_download_fails_the_task_and_is_recorded() {
    let ploy = Ploy::headless();
    let ended = ploy.start(&["run", "hello", "--model", "starter"]).finish();
    assert_eq!((ended.code, ended.status()), (Some(1), "failed"));
    assert_says(&ended.notes().to_lowercase(), &["download"]);
}

#[test]
fn bad_settings_stop_a_task_from_starting_and_are_left_alone() {
    let (ploy, model) = (Ploy::headless(), Model::script([]));
    let (path, source) = (ploy.home().join("settings.toml"), "# mine\napprovals = \"autonomus\"\n");
    fs::create_dir(ploy.home()).unwrap();
    fs::write(&path, source).unwrap();
    let ended = ploy.run(&model, "hello", &[]).finish();
    assert!(ended.code == Some(1) && model.hits().is_empty());
    assert_says(&ended.stderr, &["settings.toml, line 2", "confirm, custom, autonomous"]);
    assert_eq!(fs::read_to_string(path).unwrap(), source);
}

#[test]
fn when_no_file_can_grow_nothing_is_done_and_nothing_is_lost() {
    let (ploy, model) = (Ploy::headless(), Model::script([say("Kept.")]));
    let earlier = ploy.run(&model, "hello", &[]).finish();
    ploy.output(&["settings", "set", "learning", "false"]).ok();
    let with_no_room = |arguments: &[&str]| {
        let mut shell = ploy.other_command("sh");
        shell
            .args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$@""#, "sh"])
            .arg(Ploy::program())
            .args(arguments);
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert_says(&with_no_room(&["run", "again", "--model", &model.url()]), &["journal", "space"]);
    assert_says(&with_no_room(&["settings", "set", "learning", "true"]), &["not changed", "space"]);

    assert_eq!(model.requests().len(), 1);
    assert_eq!(ploy.output(&["settings", "get", "learning"]).ok(), "false\n");
    ploy.output(&["journal", "verify"]).ok();
    ploy.assert_replays(earlier.task());
}
