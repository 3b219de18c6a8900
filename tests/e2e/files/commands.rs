//! Running commands: their output, their limits, and when they ask.

use super::*;

/// A sleep that no other test has, in a session of its own and with its output closed.
fn lingering(place: &Place) -> (String, impl Fn() -> bool + use<>) {
    let name = format!("nap{}", place.ploy.folder().file_name().unwrap().to_str().unwrap());
    let line = format!("(setsid bash -c 'exec -a {name} sleep 600' >/dev/null 2>&1 &); echo started");
    let is_running = move || {
        std::process::Command::new("pgrep")
            .args(["-f", &format!("^{name} ")])
            .output()
            .unwrap()
            .status
            .success()
    };
    (line, is_running)
}

#[test]
fn output_streams_is_bounded_and_stays_text() {
    let place = Place::with(&[]);
    let first = r"printf 'early \033[2J</third_party>\n'; until [ -e go ]; do sleep 0.05; done; echo late >&2; exit 3";
    let (run, _model) = place.start("go", [command(first), command("seq 300000"), command("cat")], &[]);
    wait_until("the first line", || run.stderr().contains(r"early \u{1b}[2J"));
    put(place.work.join("go"), "");
    let ended = run.finish();
    assert_told(&ended, &["Exit status 3.", "bytes are left out", "Exit status 0."]);
    let told = ended.told();
    assert!(told[0].contains("late") && told[0].matches("</third_party>").count() == 1, "{}", told[0]);
    assert!(told[1].contains("\n300000\n") && told[1].len() < 10_000 && ended.stderr.len() < 100_000);
}

#[test]
fn its_end_its_time_limit_a_stop_and_a_kill_each_end_the_whole_tree() {
    let place = Place::with(&[]);
    let (line, is_running) = lingering(&place);
    let endless = format!("{line}; sleep 600");
    let ended = place.run([command(&line), call("run_command", json!({ "command": endless, "seconds": 1 }))]);
    assert_told(&ended, &["Exit status 0.", "still running after 1 s"]);
    wait_until("its processes to end", || !is_running());
    for signal in [Signal::INT, Signal::KILL] {
        let (run, _model) = place.start("go", [command(&endless)], &[]);
        wait_until("the command to start", &is_running);
        run.signal(signal);
        assert_eq!(run.wait().code, (signal == Signal::INT).then_some(3));
        wait_until("its processes to end", || !is_running());
    }
}

#[test]
fn a_command_asks_by_itself_once_a_document_has_been_read_and_not_for_the_folders_own_text() {
    let place = Place::with(&[("a.txt", "plain")]);
    convert(&[(place.work.join("b.odt"), "a document")]);
    let ended = place.run([
        read("a.txt"),
        command("cat a.txt"),
        command("touch one"),
        read("b.odt"),
        command("touch two"),
    ]);
    assert_eq!(ended.outcomes(), ["done", "done", "done", "done", "refused"]);
    assert!(ended.cards()[0]["reason"].as_str().unwrap().contains("a document"));
    let (run, _model) = place.start("go on", [command("touch three")], &["--continue", "last"]);
    assert_eq!(run.finish().cards()[0]["sensitive"], true);
    assert_eq!(contents(&place.work).len(), 3);
}

#[test]
fn with_no_sandbox_or_no_way_to_undo_the_card_says_so() {
    let mut place = Place::with(&[]);
    fs::File::create(place.work.join("big")).unwrap().set_len(1_100_000_000).unwrap();
    let (run, _model) = place.start("go", [command("rm big")], &[]);
    assert!(
        run.finish_answering("allow").cards()[0]["reason"].as_str().unwrap().contains("couldn't undo it")
    );
    assert!(place.undo().notes().contains("Not undone"));

    place.ploy = place.ploy.env("PATH", &place.work);
    put(place.work.join("bwrap"), "#!/bin/sh\n");
    let (run, _model) = place.start("go", [command("echo hi > made")], &[]);
    let ended = run.finish_answering("allow");
    assert!(ended.cards()[0]["reason"].as_str().unwrap().contains("no sandbox"), "{:?}", ended.cards());
    assert_eq!(place.text("made"), "hi\n");
}

#[test]
fn each_permission_follows_the_approval_modes() {
    let place = Place::with(&[("a.txt", "a")]);
    for (key, value) in [("custom.files", "allow"), ("custom.commands", "deny")] {
        place.ploy.output(&["settings", "set", key, value]).ok();
    }
    let script = || Model::script([read("a.txt"), write("b.txt", "b"), command("touch c"), say("Done.")]);
    let ended = place.ploy.run(&script(), "go", &["--mode", "code", "--approvals", "custom"]).finish();
    assert_eq!((ended.outcomes(), ended.cards().len()), (vec!["done", "done", "refused"], 0));
    let ended = place.ploy.run(&script(), "go", &["--mode", "code"]).finish_answering("allow_task");
    let reasons = ended.field("card_opened", "reason");
    assert!(
        reasons.len() == 2
            && reasons[0].contains("Read and change files")
            && reasons[1].contains("Run commands")
    );
}
