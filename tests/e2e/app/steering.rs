//! A message that changes the task under way.

use ploy_testkit::*;

use super::{ask_computer, autonomous, clipboard, effects, held, open_parcel, set};

#[test]
fn a_message_takes_the_place_of_the_next_action_and_its_secret_reaches_only_the_app() {
    let desktop = Desktop::start();
    desktop.start_app("Mousepad", "mousepad", &[]);
    let (hold, milk) = held(type_text("milk"));
    let obey = then(|request| type_text(request.texts("user")[1].trim_start_matches("no, write ")));
    let copy = calls(["ctrl+a", "ctrl+c"].map(|keys| ("press_keys", json!({ "keys": keys }))));
    let model = Model::script([open_app("Mousepad"), milk, obey, copy, say("Written.")]);
    let ploy = autonomous(&desktop);
    let app = App::with_model(&ploy, &model);
    ask_computer(&app, "write milk in Mousepad");
    model.await_requests(2);
    app.until("request.placeholder.includes('correct Ploy')");
    let secret = format!("AKIA{}", "A1B2C3D4".repeat(2));
    app.say(&format!("no, write {secret}"));
    app.see(".steering :: before its next step");
    let recorded = || ploy.output(&["journal", "export", "last"]).ok();
    wait_until("the message to be recorded", || recorded().contains("Steered"));
    drop(hold);
    app.see(".answer :: Written.");

    assert_eq!(clipboard(&desktop), secret);
    assert!(!recorded().contains(&secret) && !model.last_request().text().contains(&secret));
    assert!(app.see(".lines .added").starts_with("no, write [secret:"));
    assert_eq!((app.texts(".turn").len(), app.texts(".doubt").len()), (1, 0));
    assert!(ploy.output(&["journal", "show", "last", "--json"]).ok().contains("task_steered"));
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn a_message_takes_a_card_away_and_one_that_meets_the_answer_is_the_next_request() {
    let desktop = Desktop::start();
    open_parcel(&desktop, &[]);
    let (hold, answer) = held(say("Not sent."));
    let model = Model::script([observe(), click("button", "Send"), answer, say("You're welcome.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_computer(&app, "post the parcel");
    app.see(".card.sensitive");
    app.say("hold on");
    app.see_no(".card");
    model.await_requests(3);
    app.say("thank you");
    app.see(".steering");
    drop(hold);
    app.see(".answer :: You're welcome.");
    assert_eq!(model.last_request().texts("user"), ["post the parcel", "hold on", "thank you"]);
    assert_eq!(effects(&desktop), "");
    app.fill("#search", "never said");
    app.see_no(".opener");
    app.fill("#search", "hold on");
    app.see(".opener");
    assert_eq!(app.finish(), ["unverified"; 2]);
}

#[test]
fn a_message_with_a_file_waits_and_a_stop_gives_back_what_the_model_never_got() {
    let desktop = Desktop::start();
    let model = Model::script([Step::Hang]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_computer(&app, "look around");
    model.await_requests(1);
    app.say("quickly");
    app.see(".steering");
    app.drop_files(&[&desktop.write("notes.txt", "tea")]);
    app.see(".composer .attachments :: notes.txt");
    app.say("read this");
    app.see(".take-back");
    app.say("twice");
    app.see(".request :: twice");
    assert_eq!((app.texts(".steering").len(), app.texts(".take-back").len()), (1, 2));
    app.ploy.output(&["stop"]).ok();
    app.see_typed("quickly\nread this\ntwice");
    assert_eq!(app.finish(), ["stopped"]);
}

#[test]
fn with_starter_a_message_waits_and_the_app_says_why() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop).with_models();
    set(&ploy, "model", "starter");
    let app = App::open(&ploy);
    app.ask("open Mousepad");
    app.see(".card");
    app.say("no, the calculator");
    app.see(".verdict :: can’t change course");
    app.click(".take-back");
    app.see_typed("no, the calculator");
    app.answer("deny");
    app.see(".badge.unverified");
    assert_eq!(app.finish(), ["unverified"]);
}
