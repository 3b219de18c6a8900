//! Follow-ups, the queue, and what becomes of a model's mistakes.

use ploy_testkit::*;

const AUTONOMOUS: &[&str] = &["--approvals", "autonomous"];

#[test]
fn a_follow_up_sees_the_earlier_messages_and_a_new_task_does_not() {
    let ploy = Ploy::headless();
    let model = Model::script([say("Olá, Rui."), say("Rui."), say("No idea.")]);
    let first = ploy.run(&model, "chamo-me Rui", &[]).finish();
    assert_eq!((first.code, first.status(), first.answer()), (Some(0), "answered", "Olá, Rui."));

    ploy.run(&model, "como me chamo?", &["--continue", &first.task()[..8]]).finish();
    assert_eq!(model.last_request().texts("user"), ["chamo-me Rui", "como me chamo?"]);
    assert_eq!(model.last_request().texts("assistant"), ["Olá, Rui."]);
    ploy.run(&model, "what is my name?", &[]).finish();
    assert_eq!(model.last_request().texts("user"), ["what is my name?"]);
}

#[test]
fn a_model_may_add_tools_to_a_guessed_mode_until_it_has_read_something() {
    let desktop = Desktop::start();
    let (ploy, file) = (Ploy::on(&desktop), desktop.write("list.txt", "leite"));
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    desktop.await_window("list.txt");
    let model = Model::script([
        call("observe", json!({})),
        call("web_search", json!({ "query": "leite" })),
        say("Sim."),
    ]);
    let ended = ploy.run(&model, "falta alguma coisa?", AUTONOMOUS).finish();
    assert_eq!(
        (ended.field("task_started", "mode"), ended.field("mode_changed", "mode")),
        (vec!["chat"], vec!["computer"])
    );
    assert_eq!(ended.outcomes(), ["done", "failed"]);
    let requests = model.requests();
    assert_eq!(requests[0].tools(), ["open_app", "observe", "web_search", "open_page", "list_files"]);
    let told = requests[0].text();
    assert!(told.contains("Today is 20") && told.contains("Mousepad") && !told.contains("leite"), "{told}");
    assert!(requests[1].tools().contains(&"type_text") && !requests[1].tools().contains(&"web_search"));

    let model = Model::script([say("Olá.")]);
    ploy.run(&model, "falta alguma coisa?", &["--mode", "chat"]).finish();
    assert!(model.last_request().tools().is_empty() && !model.last_request().text().contains("Mousepad"));

    let model = Model::script([say("Sim.")]);
    ploy.run(&model, "click Save", AUTONOMOUS).finish();
    assert!(model.requests()[0].text().contains("leite"), "a first look comes before the model");
}

#[test]
fn a_server_that_takes_no_tools_still_chats() {
    let model = Model::script([Step::Raw(400, "this model does not support tools".into()), say("Olá.")]);
    assert_eq!(Ploy::headless().run(&model, "olá", &[]).finish().answer(), "Olá.");
    assert!(model.last_request().tools().is_empty());
}

#[test]
fn a_follow_up_goes_on_in_the_same_window() {
    let desktop = Desktop::start();
    let (ploy, file) = (Ploy::on(&desktop), desktop.write("list.txt", ""));
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    desktop.await_window("list.txt");
    let model = Model::script([
        open_app("Mousepad"),
        type_text("leite"),
        say("Feito."),
        press_keys("ctrl+s"),
        say("Guardado."),
    ]);
    ploy.run(&model, "abre o Mousepad e escreve leite", AUTONOMOUS).finish();
    desktop.spawn("galculator", &[]);
    desktop.await_window("galculator");

    let ended = ploy.run(&model, "sim, isso", &[AUTONOMOUS, &["--continue", "last"]].concat()).finish();
    assert_eq!((ended.field("task_started", "mode"), ended.outcomes()), (vec!["computer"], vec!["done"]));
    wait_until("the file to be saved", || std::fs::read_to_string(&file).unwrap() == "leite");
}

#[test]
fn a_second_ploy_waits_its_turn_and_says_so() {
    let ploy = Ploy::headless();
    let (slow, quick) = (Model::script([Step::Hang]), Model::script([say("Second.")]));
    let first = ploy.run(&slow, "first", &[]);
    slow.await_requests(1);
    let (second, third) = (ploy.run(&quick, "second", &[]), ploy.run(&slow, "third", &[]));
    wait_until("both to say that they wait", || [&second, &third].iter().all(|run| !run.stderr().is_empty()));
    assert!(quick.requests().is_empty());

    third.signal(Signal::INT);
    assert_eq!(third.wait().code, Some(3));
    first.signal(Signal::INT);
    assert_eq!((first.wait().status(), second.finish().answer()), ("stopped", "Second."));
    assert_eq!(slow.requests().len(), 1);
}

#[test]
fn a_malformed_or_cut_off_call_never_runs_and_the_model_is_told_why() {
    let desktop = Desktop::start();
    let whole = vec![("open_app".to_owned(), json!({ "name": "Galculator" }).to_string())];
    let model = Model::script([
        call("open_app", r#"{"name": "Galcul"#),
        call("launch", json!({ "name": "Galculator" })),
        call("open_page", json!({ "url": "nowhere" })),
        Step::Reply { text: String::new(), calls: whole, finish_reason: "length" },
        say("```json\n{\"name\": \"open_app\", \"arguments\": {\"name\": \"Mousepad\"}}\n```"),
        say("Done."),
    ]);
    let ended = Ploy::on(&desktop).run(&model, "open Mousepad", AUTONOMOUS).finish();

    assert_eq!(ended.outcomes(), ["failed", "failed", "failed", "failed", "done"]);
    assert_eq!(ended.all("action_started").len(), 1);
    for (told, why) in
        model.last_request().texts("tool").iter().zip(["cut off", "no tool", "no tool", "cut off"])
    {
        assert!(told.contains(why), "{told}");
    }
    assert!(desktop.windows().iter().all(|(_, title)| title.contains("Mousepad")));
}

#[test]
fn a_model_that_repeats_or_alternates_is_warned_and_then_ended() {
    let desktop = Desktop::start();
    desktop.spawn("galculator", &[]);
    desktop.await_window("galculator");
    for period in [1, 2] {
        let model = Model::answering(move |request| {
            call("observe", json!({ "find": (request.texts("tool").len() % period).to_string() }))
        });
        let ended = Ploy::on(&desktop).run(&model, "click 7 in Galculator", AUTONOMOUS).finish();
        assert_eq!((ended.code, ended.status()), (Some(1), "failed"));
        assert!(ended.notes().contains("repeating") && ended.outcomes().len() < 10);
        assert!(model.last_request().last_result().contains("already made this call"));
    }
}

#[test]
fn a_task_ends_at_its_limit_of_actions() {
    let model = Model::answering(|request| call(&format!("tool_{}", request.texts("tool").len()), "{}"));
    let ended = Ploy::headless().run(&model, "find hotels", &["--mode", "search"]).finish();
    assert_eq!((ended.code, ended.outcomes().len()), (Some(1), 120));
    assert!(ended.notes().contains("120 actions"));
}

#[test]
fn the_server_gets_the_key_and_the_named_model_and_the_journal_never_gets_the_key() {
    let key = "key-of-this-test";
    let ploy = Ploy::headless().env("PLOY_API_KEY", key);
    let model = Model::script([Step::Raw(500, format!("{key} is over its quota"))]);
    ploy.output(&["settings", "set", "model", &model.url()]).ok();
    let ended = ploy.start(&["run", "hello", "--model-name", "other"]).finish();

    assert!(model.hits().iter().all(|hit| hit.header("Authorization") == Some(&format!("Bearer {key}"))));
    assert_eq!(model.last_request().0["model"], "other");
    assert!(ended.code == Some(1) && ended.notes().contains("over its quota"));
    assert!(!ploy.output(&["journal", "show", "last", "--json"]).ok().contains(key));
}

#[test]
fn a_server_with_vision_gets_the_marked_screenshot() {
    let desktop = Desktop::start();
    let model = Model::script([open_app("Galculator"), say("Seen.")]);
    Ploy::on(&desktop).run(&model, "open Galculator", &[AUTONOMOUS, &["--vision"]].concat()).finish();
    let request = model.last_request();
    let picture = &request.messages().last().unwrap()["content"][1]["image_url"]["url"];
    assert!(picture.as_str().unwrap().starts_with("data:image/png;base64,iVBORw0KGgo"));
}
