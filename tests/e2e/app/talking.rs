//! What is typed while a task works, and that nothing typed is lost.

use std::fs;

use ploy_testkit::*;

use super::{autonomous, held};

#[test]
fn messages_typed_during_a_task_follow_it_in_order_unless_taken_back() {
    let desktop = Desktop::start();
    let (hold, first) = held(say("One."));
    let model = Model::script([first, say("Two."), say("Three.")]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("first");
    app.see("#stop");
    for words in ["never mind", "second", "third"] {
        app.say(words);
        app.see(&format!(".request :: {words}"));
    }
    app.click(".take-back");
    app.see_typed("never mind");
    drop(hold);
    app.see(".answer :: Three.");
    assert_eq!(model.last_request().texts("user"), ["first", "second", "third"]);
    app.see_typed("never mind");
    app.see_no("#stop");
    assert_eq!(app.texts(".opener").len(), 1);
    assert_eq!(app.finish(), ["answered"; 3]);
}

#[test]
fn what_was_to_follow_a_stopped_or_failed_task_comes_back_with_its_files() {
    let desktop = Desktop::start();
    let (hold, failure) = held(Step::Raw(500, "no".into()));
    let model = Model::script([Step::Hang, failure]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("first");
    model.await_requests(1);
    app.say("second");
    app.say("third");
    app.see(".request :: third");
    app.ploy.output(&["stop"]).ok();
    app.see_typed("second\nthird");

    app.see_no("#stop");
    app.press("Enter");
    model.await_requests(2);
    app.drop_files(&[&desktop.write("notes.txt", "tea")]);
    app.see(".composer .attachments :: notes.txt");
    app.say("fourth");
    app.see(".request :: fourth");
    app.see_no(".composer .attachments li");
    drop(hold);
    app.see_typed("fourth");
    app.see(".composer .attachments :: notes.txt");
    assert_eq!(app.finish(), ["stopped", "failed"]);
}

#[test]
fn a_crash_loses_no_draft_and_no_waiting_request_and_stores_no_secret() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Hang]);
    let ploy = Ploy::on(&desktop);
    let mut app = App::with_model(&ploy, &model);
    app.ask("first");
    app.see(".aside :: Thinking");
    app.say("waiting");
    app.fill("#request", "half typed");
    app.click("#new");
    app.see(".welcome");
    let secret = format!("AKIA{}", "A1B2C3D4".repeat(2));
    app.fill("#request", &format!("use {secret} olá"));
    let saved = || fs::read_to_string(ploy.home().join("app.json")).unwrap_or_default();
    wait_until("the draft to be saved", || saved().contains("olá"));
    assert!(!saved().contains(&secret));
    app.signal(Signal::KILL);
    app.await_exit();

    let app = App::open(&ploy);
    app.until("/^use .* olá$/.test(request.value)");
    app.click(".opener :: first");
    app.see_typed("waiting\nhalf typed");
    assert_eq!(app.finish(), ["interrupted"]);
}

#[test]
fn attachments_stay_with_their_draft_through_a_crash_and_leave_the_disk_with_it() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Hang]);
    let ploy = autonomous(&desktop);
    let mut app = App::with_model(&ploy, &model);
    app.ask("first");
    app.see(".aside :: Thinking");
    app.drop_files(&[&desktop.write("waiting.txt", "")]);
    app.say("waiting");
    app.see(".turn .attachments :: waiting.txt");
    app.click("#new");
    app.see(".welcome");
    let tea = desktop.write("chá.txt", "tea at five");
    app.drop_files(&[&tea]);
    wait_until("the draft to be saved", || {
        fs::read_to_string(ploy.home().join("app.json")).unwrap_or_default().contains("chá.txt")
    });
    app.signal(Signal::KILL);
    app.await_exit();
    fs::remove_file(tea).unwrap();

    let model = Model::script([say("At five.")]);
    let app = App::with_model(&ploy, &model);
    app.see(".composer .attachments :: chá.txt");
    app.ask("when is tea?");
    app.see(".answer :: At five.");
    assert!(model.last_request().text().contains("tea at five"));
    app.see_no(".composer .attachments li");
    app.click(".opener :: first");
    app.click(".composer [aria-label='Remove waiting.txt']");
    wait_until("the copies to go", || fs::read_dir(ploy.home().join("attached")).unwrap().next().is_none());
    app.finish();
}

#[test]
fn a_request_is_tried_again_edited_and_recalled() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Raw(500, "no".into()), say("One."), say("Two.")]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("hello");
    app.click(".retry :: Try again");
    app.see(".answer :: One.");
    app.click(".turn:last-child .edit");
    app.see_typed("hello");
    app.call("Input.insertText", json!({ "text": " there" }));
    app.press("Enter");
    app.see(".answer :: Two.");
    assert_eq!(app.texts(".request"), ["hello", "hello", "hello there"]);

    for (key, words) in [("ArrowUp", "hello there"), ("ArrowUp", "hello"), ("ArrowDown", "hello there")] {
        app.press(key);
        app.see_typed(words);
    }
    app.fill("#request", "my own");
    app.press("ArrowUp");
    assert_eq!(app.eval("request.value"), "my own");
    assert_eq!(app.finish(), ["failed", "answered", "answered"]);
}
