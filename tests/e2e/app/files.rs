//! Attachments, the working folder, and what a task does in it.

use std::fs;

use ploy_testkit::*;

use super::autonomous;

const TEST: &str = "import os, time, unittest
from one import one
class T(unittest.TestCase):
    def test(self):
        print('checking one', flush=True)
        while not os.path.exists('go'): time.sleep(0.05)
        os.remove('go')
        self.assertEqual(one(), 1)
";

/// With the system's Python, since one in the real home folder is outside this desktop's sandbox.
pub fn with_python(desktop: &Desktop) -> Ploy {
    Ploy::on(desktop).env("PATH", "/usr/bin:/bin")
}

/// Makes the folder `work`, whose test waits for a file `go` in it, and gives the steps that mend it.
pub fn a_fix(desktop: &Desktop) -> [Step; 2] {
    desktop.write("work/one.py", "def one():\n    return 2\n");
    desktop.write("work/test_one.py", TEST);
    [
        call("edit_file", json!({ "path": "one.py", "old": "return 2", "new": "return 1" })),
        call("run_command", json!({ "command": "python3 -m unittest -q" })),
    ]
}

/// Lets that test go on. The file has gone again before the command ends, so it is no change of the task's.
pub fn release(desktop: &Desktop) {
    desktop.write("work/go", "");
}

#[test]
fn a_fix_in_a_chosen_folder_shows_its_diff_its_output_and_that_it_is_verified() {
    let desktop = Desktop::start();
    let model = Model::script(a_fix(&desktop).into_iter().chain([say("Fixed.")]));
    let app = App::with_model(&with_python(&desktop), &model);
    app.click("#folder");
    app.click(".folders li button :: work");
    app.see(".folders .subject :: /work");
    app.click(".folders .primary");
    app.see("#folder :: work");
    app.choose("#mode", "Code");
    app.ask("make the test pass");
    assert!(app.see(".card .added").contains("return 1"));
    app.answer("allow");
    assert!(app.see(".lines .removed").contains("return 2"));
    app.answer("allow");
    app.see(".output :: checking one");
    release(&desktop);
    app.see(".badge :: Verified");
    app.see_no(".output");
    assert_eq!(desktop.read("work/one.py"), "def one():\n    return 1\n");

    app.click("#folder");
    app.click(".folders button :: Use the default");
    app.see("#folder :: Ploy");
    assert_eq!(app.finish(), ["verified"]);
}

#[test]
fn files_are_dropped_pasted_removed_read_and_sent_again_with_a_retry() {
    let desktop = Desktop::start();
    let model = Model::script([say("At five."), say("Still at five.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    let [tea, other] =
        [("chá.txt", "tea at five"), ("other.txt", "private")].map(|(name, text)| desktop.write(name, text));
    app.drop_files(&[&tea, &other]);
    app.click(".attachments [aria-label='Remove other.txt']");

    let picture = desktop.home().join("a.png");
    desktop.output("convert", &["-size", "8x8", "xc:red", picture.to_str().unwrap()]);
    desktop.spawn(
        "xclip",
        &["-quiet", "-selection", "clipboard", "-target", "image/png", picture.to_str().unwrap()],
    );
    wait_until("the picture to be copied", || {
        let targets =
            desktop.command("xclip").args(["-selection", "clipboard", "-out", "-target", "TARGETS"]).output();
        String::from_utf8_lossy(&targets.unwrap().stdout).contains("image/png")
    });
    App::activate(&desktop);
    desktop.output("xdotool", &["key", "ctrl+v"]);
    app.see(".composer .attachments :: image.png");

    app.ask("when is tea?");
    app.see(".answer :: At five.");
    assert_eq!(app.texts(".attachments li"), ["chá.txt", "image.png"]);
    let sent = model.last_request().text();
    assert!(sent.contains("tea at five") && !sent.contains("private"), "{sent}");

    fs::remove_file(tea).unwrap();
    app.click(".retry");
    app.see(".answer :: Still at five.");
    assert_eq!(model.last_request().text().matches("tea at five").count(), 2);
    app.finish();
}

#[test]
fn a_folder_or_too_much_is_refused_and_the_request_stays() {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    app.fill("#request", "read these");
    app.drop_files(&[&desktop.write("big.bin", &"x".repeat(25_000_001))]);
    app.see(".toast :: 25 MB");
    app.drop_files(&[desktop.write("papers/a.txt", "").parent().unwrap()]);
    app.see(".toast :: not folders");
    app.see_no(".attachments li");
    app.see_typed("read these");
    assert!(app.finish().is_empty());
}

#[test]
fn the_paper_clip_attaches_through_the_systems_dialog() {
    let desktop = Desktop::start();
    let file = desktop.write("tea.txt", "at five");
    let app = App::open(&Ploy::on(&desktop));
    app.click("#attach");
    let dialog = desktop.await_window("Open File").to_string();
    desktop.output("xdotool", &["windowactivate", "--sync", &dialog, "type", file.to_str().unwrap()]);
    wait_until("the file to be attached", || {
        desktop.output("xdotool", &["key", "alt+o"]);
        app.texts(".attachments li") == ["tea.txt"]
    });
    app.finish();
}
