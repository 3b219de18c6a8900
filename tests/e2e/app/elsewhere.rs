//! Tasks from the terminal and from MCP, in the open app.

use ploy_testkit::*;

fn ask(question: &str) -> Step {
    call("ask_person", json!({ "question": question, "options": ["Yes"] }))
}

#[test]
fn a_terminals_task_shows_up_whichever_came_first_and_either_can_answer() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let model = Model::script([ask("One?"), say("First done."), ask("Two?"), Step::Hang]);
    let mut run = ploy.run(&model, "before the app", &["--mode", "computer"]);
    run.until("card_opened");
    let app = App::open(&ploy);
    app.see(".request :: before the app");
    app.answer("Yes");
    assert_eq!(run.finish().answer(), "First done.");
    app.see(".answer :: First done.");

    app.click("#new");
    app.see(".welcome");
    let mut run = ploy.run(&model, "after the app", &["--mode", "computer"]);
    app.see(".card :: Two?");
    run.answer("Yes");
    app.see_no(".card");
    run.kill();
    app.see(".badge :: Interrupted");
    assert_eq!(app.finish(), ["unverified", "interrupted"]);
}

#[test]
fn an_agents_card_goes_to_the_window_and_to_the_client_once_that_closes() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let app = App::open(&ploy);
    let mut command = ploy.other_command(python());
    command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/mcp_client.py"), "legacy", "true"]);
    command.arg(Ploy::program()).arg("mcp");
    let mut client = Run::start(ploy.clone(), command);
    client.until("tools");

    client.send(json!({ "tool": "open_app", "arguments": { "name": "Galculator" } }));
    app.see(".meta :: Another assistant");
    app.see(".card fieldset:enabled");
    app.press("Ctrl+Enter");
    let next = client.next_event().unwrap();
    assert_eq!((&next["type"], &next["isError"]), (&json!("result"), &json!(false)));
    wait_for("the panel", || super::panel::saying(&desktop, "Open"));

    client.send(json!({ "tool": "press_keys", "arguments": { "keys": "ctrl+q" } }));
    app.see(".card.sensitive");
    app.close_window(&desktop);
    assert!(client.until("form")["message"].as_str().unwrap().starts_with("Sensitive"));
    client.close_input();
    client.wait_without_replay();
}
