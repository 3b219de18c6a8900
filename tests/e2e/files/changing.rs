//! Writing, editing, moving and trashing, and their cards.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use super::*;

#[test]
fn an_edit_keeps_line_ends_and_modes_and_shows_its_diff_on_the_card_and_in_the_result() {
    let place = Place::with(&[("run.bat", "\u{feff}one\r\ntwo\r\nthree\r\n")]);
    fs::set_permissions(place.work.join("run.bat"), fs::Permissions::from_mode(0o750)).unwrap();
    let model = Model::script([
        edit("run.bat", "one\ntwo", "one\n2\n2.5"),
        write("run.bat", "one\n2\n2.5\n3\n"),
        say("Done."),
    ]);
    let mut run = place.ploy.run(&model, "change run.bat", &["--mode", "code"]);
    let card = run.answer("allow");
    assert!(card["text"].as_str().unwrap().ends_with("run.bat\n- one\n- two\n+ one\n+ 2\n+ 2.5"), "{card}");
    assert_eq!((&card["sensitive"], &card["options"][3]["label"]), (&json!(false), &json!("Always (files)")));
    assert!(run.answer("allow_always")["text"].as_str().unwrap().ends_with("- three\n+ 3"));
    let ended = run.finish();
    assert_eq!(ended.field("action_finished", "diff")[0], "run.bat\n@@ 1\n  one\n- two\n+ 2\n+ 2.5\n  three");
    assert_eq!(
        contents(&place.work)[&PathBuf::from("run.bat")],
        (0o100750, "\u{feff}one\r\n2\r\n2.5\r\n3\r\n".into())
    );
    assert!(ended.notes().contains("Changed \"run.bat\""));
    assert_eq!(place.ploy.output(&["settings", "get", "grants.files"]).ok(), "true\n");
}

#[test]
fn a_change_that_cannot_be_made_says_why_and_changes_nothing() {
    let place = Place::with(&[
        ("a.txt", "x x"),
        ("b.txt", "b"),
        ("c.txt", "c"),
        ("to/b.txt", "other"),
        ("locked.txt", "l"),
        ("zero.bin", "a\0"),
    ]);
    fs::set_permissions(place.work.join("locked.txt"), fs::Permissions::from_mode(0o444)).unwrap();
    let theirs = place.work.join("c.txt");
    put(&theirs, "theirs");
    let before = contents(&place.work);
    put(&theirs, "c");
    let ended = place.run([
        read("c.txt"),
        then(move |_| {
            put(theirs, "theirs");
            write("c.txt", "mine")
        }),
        edit("a.txt", "x", "y"),
        edit("a.txt", "z", "y"),
        edit("gone/a.txt", "z", "y"),
        write("locked.txt", "y"),
        write("zero.bin", "y"),
        write("new.docx", "y"),
        transfer("move_files", &["a.txt", "b.txt"], "to"),
        transfer("copy_files", &["a.txt", "gone.txt"], "new/"),
        transfer("move_files", &["to"], "to/inner"),
        trash(&["a.txt", "*.none"]),
    ]);
    let causes = [
        "c",
        "changed since it was read",
        "2 times",
        "is not in",
        "doesn't exist",
        "read-only",
        "binary",
        "only plain text",
        "\"to/b.txt\" already exists",
        "doesn't exist",
        "inside itself",
        "doesn't exist",
    ];
    assert_told(&ended, &causes);
    assert_eq!(contents(&place.work), before);
    assert!(ended.notes().contains("Nothing was changed"));
}

#[test]
fn batches_move_and_copy_and_deleting_means_the_trash() {
    let place = Place::with(&[("a.pdf", "a"), ("B.PDF", "b"), ("c.tmp", "c"), ("keep/d.txt", "d")]);
    let ended = place.run([
        transfer("move_files", &["*.pdf"], "Bills"),
        transfer("copy_files", &["keep"], "spare"),
        trash(&["c.tmp"]),
    ]);
    assert_eq!(ended.outcomes(), ["done"; 3]);
    let names: Vec<_> = contents(&place.work).into_keys().collect();
    assert_eq!(
        names,
        ["Bills", "Bills/B.PDF", "Bills/a.pdf", "keep", "keep/d.txt", "spare", "spare/d.txt"]
            .map(PathBuf::from)
    );
    assert_eq!(place.text("../../data/Trash/files/c.tmp"), "c");
    assert!(place.text("../../data/Trash/info/c.tmp.trashinfo").contains("work/c.tmp"));
}

#[test]
fn a_link_that_is_turned_while_its_card_is_open_is_not_followed() {
    let place = Place::with(&[("real/a.txt", "in"), ("../out/a.txt", "out")]);
    let model = Model::script([write("real/a.txt", "new"), say("Done.")]);
    let mut run = place.ploy.run(&model, "go", &["--mode", "code"]);
    let card = run.until("card_opened");
    fs::rename(place.work.join("real"), place.work.join("was")).unwrap();
    std::os::unix::fs::symlink("../out", place.work.join("real")).unwrap();
    run.send(json!({ "card": card["card"], "option": "allow" }));
    assert_told(&run.finish(), &["The target changed"]);
    assert_eq!([place.text("../out/a.txt"), place.text("was/a.txt")], ["out", "in"]);
}

#[test]
fn a_full_disk_loses_nothing() {
    let place = Place::with(&[]);
    let big = "a long line of text\n".repeat(9_000);
    let model =
        Model::script([write("a.txt", &big), transfer("copy_files", &["b.txt"], "new/"), say("Done.")]);
    // A small disk of the test's own, which lasts as long as its shell.
    let script =
        r#"head -c 40000 /dev/zero > b.txt; echo old > a.txt; "$@" </dev/null; { ls -A; cat a.txt; } >&2"#;
    let mut command = place.ploy.other_command("bwrap");
    command
        .args(["--dev-bind", "/", "/", "--size", "65536", "--tmpfs"])
        .arg(&place.work)
        .args(["sh", "-c", script, "sh"])
        .arg(Ploy::program());
    command.args([
        "run",
        "go",
        "--mode",
        "code",
        "--approvals",
        "autonomous",
        "--json",
        "--model",
        &model.url(),
    ]);
    let ended = Run::start(place.ploy.clone(), command).finish();
    assert_told(&ended, &["no room", "no room"]);
    assert!(ended.stderr.ends_with("a.txt\nb.txt\nold\n"), "{}", ended.stderr);
}

#[test]
fn a_kill_at_any_point_leaves_each_file_whole_and_undo_puts_it_back() {
    let versions: Vec<_> = (0..6).map(|number| format!("version {number}\n").repeat(4_000)).collect();
    for kill in 0..10 {
        let place = Place::with(&[("a.txt", &versions[0]), ("m0.txt", "moved")]);
        let before = contents(&place.work);
        let steps = (1..6).flat_map(|at| {
            [
                write("a.txt", &versions[at]),
                transfer("move_files", &[&format!("m{}.txt", at - 1)], &format!("m{at}.txt")),
            ]
        });
        let (mut run, _model) = place.start("go", steps, &[]);
        (0..=kill % 7).for_each(|_| _ = run.until("action_started"));
        std::thread::sleep(Duration::from_micros(kill * 700));
        run.kill();
        let visible =
            || contents(&place.work).into_iter().filter(|it| !it.0.to_str().unwrap().starts_with(".ploy-"));
        assert!(versions.contains(&place.text("a.txt")));
        assert_eq!(visible().filter(|it| it.1.1 == b"moved").count(), 1);
        place.undo();
        assert!(visible().eq(before), "kill {kill}");
    }
}
