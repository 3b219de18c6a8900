//! `ploy undo` for files and commands.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

fn varied() -> Place {
    let place = Place::with(&[
        ("a.txt", "one\r\n"),
        ("b.txt", "two"),
        ("dir/c.txt", "three"),
        ("dir/.env", "KEY=1"),
        ("swap", "file"),
        ("tree/d.txt", "four"),
        (".hidden/e", "five"),
    ]);
    put(place.work.join(OsStr::from_bytes(b"odd-\xff.bin")), [0, 159, 146]);
    fs::create_dir(place.work.join("empty")).unwrap();
    std::os::unix::fs::symlink("a.txt", place.work.join("link")).unwrap();
    place
}

#[test]
fn undo_puts_back_every_byte_and_name_of_tools_and_commands() {
    let place = varied();
    let before = contents(&place.home);
    let ended = place.run([
        edit("a.txt", "one", "uno"),
        write("new/deep/f.txt", "six"),
        command("echo ONE > a.txt; rm -r odd-* empty .hidden link swap; mkdir -p swap/in made/ro; echo x > made/ro/g; chmod 555 made/ro; chmod 700 dir/c.txt; mv tree b2; ln -s b2 tree"),
        read("a.txt"),
        edit("a.txt", "ONE", "ein"),
        transfer("move_files", &["a.txt", "b.txt"], "moved/"),
        transfer("copy_files", &["dir"], "spare"),
        command("printf TWO > moved/b.txt"),
        trash(&["moved", "dir"]),
    ]);
    assert_eq!(ended.outcomes(), ["done"; 9]);
    let undone = place.undo();
    assert_eq!((undone.answer(), contents(&place.home)), ("Every change was undone.", before.clone()));
    assert!(contents(&place.home.with_file_name("data")).values().all(|(_, bytes)| bytes.is_empty()));
    assert_eq!((place.undo().answer(), contents(&place.home)), ("There is nothing to undo.", before));
}

#[test]
fn what_the_person_has_changed_since_is_left_and_named() {
    let place = varied();
    place.run([
        command("echo 1 > a.txt; echo 2 > b.txt; mkdir made; echo 3 > made/x"),
        transfer("move_files", &["swap"], "away"),
    ]);
    [("a.txt", "theirs"), ("made/own", "theirs"), ("swap", "theirs")]
        .iter()
        .for_each(|(path, text)| put(place.work.join(path), text));
    let undone = place.undo();
    assert!(
        undone.notes().contains("Not undone: \"a.txt\". It has been changed since")
            && undone.notes().contains("\"swap\" already exists"),
        "{}",
        undone.notes()
    );
    assert_eq!(
        ["a.txt", "b.txt", "made/own", "swap", "away"].map(|it| place.text(it)),
        ["theirs", "two", "theirs", "theirs", "file"]
    );
    assert!(!place.work.join("made/x").exists());
}

#[test]
fn a_command_that_ploy_was_killed_in_is_undone_and_forgetting_removes_the_copies() {
    let place = varied();
    let before = contents(&place.home);
    let (run, _model) =
        place.start("go", [command("rm b.txt; echo x > a.txt; touch started; sleep 600")], &[]);
    wait_until("the command", || place.work.join("started").exists());
    run.kill();
    place.undo();
    assert_eq!(contents(&place.home), before);
    let has_a_copy =
        || contents(place.ploy.home()).values().any(|(_, bytes)| bytes.windows(5).any(|it| it == b"KEY=1"));
    assert!(has_a_copy());
    place.ploy.output(&["journal", "forget", "last"]).ok();
    assert!(!has_a_copy());
    place.run([command("rm b.txt")]);
    assert!(!has_a_copy(), "only what a command changed is kept");
}

#[test]
fn a_task_is_run_again_in_its_own_folder() {
    let place = Place::with(&[("a.txt", "one")]);
    let task = place.run([edit("a.txt", "one", "two"), command("cp a.txt b.txt")]).task().to_owned();
    place.undo();
    let again = place.ploy.clone().inside("/").start(&["rerun", &task, "--approvals", "autonomous"]).finish();
    assert_eq!((again.outcomes(), place.text("b.txt")), (vec!["done"; 2], "two".into()));
}
