//! `ploy run` as programs and people meet it: events, cards, exit status and stops.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use ploy_testkit::*;

const SEARCH: &[&str] = &["--mode", "search"];

fn ask(question: &str, options: &[&str]) -> Step {
    call("ask_person", json!({ "question": question, "options": options }))
}

fn option_ids(card: &Value) -> Vec<&str> {
    card["options"].as_array().unwrap().iter().map(|option| option["id"].as_str().unwrap()).collect()
}

/// Runs without `--json`, with these lines typed, and gives all that the person sees.
fn typing(ploy: &Ploy, model: &Model, arguments: &[&str], typed: &str) -> String {
    let mut command = ploy.command(&[&["run", "--model", &model.url()], arguments].concat());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let seen = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(output.status.success(), "{seen}");
    ploy.assert_replays("last");
    seen
}

#[test]
fn events_have_their_published_fields_and_the_journal_shows_the_same() {
    let desktop = Desktop::start();
    let (ploy, model) =
        (Ploy::on(&desktop), Model::script([open_app("Mousepad"), type_text("pão"), say("Done.")]));
    let mut run = ploy.run(&model, "open Mousepad and write pão", &[]);
    let card = run.answer("allow_task");
    let ended = run.finish();

    assert_eq!((ended.code, ended.status(), ended.answer()), (Some(0), "unverified", "Done."));
    assert_eq!(ended.field("task_started", "request"), ["open Mousepad and write pão"]);
    assert_eq!(ended.field("task_started", "mode"), ["computer"]);
    assert_eq!(
        (&card["kind"], &card["sensitive"], &card["tool"]),
        (&json!("approval"), &json!(false), &json!("open_app"))
    );
    assert_eq!(card["args"], json!({ "name": "Mousepad" }));
    assert!(
        ["title", "target", "reason"]
            .iter()
            .all(|field| card[field].as_str().is_some_and(|text| !text.is_empty()))
    );
    assert_eq!(option_ids(&card), ["deny", "allow", "allow_task", "allow_always"]);
    assert_eq!(ended.all("card_answered")[0]["card"], card["card"]);
    assert_eq!(ended.field("card_answered", "option"), ["allow_task"]);
    assert_eq!(ended.all("action_started")[1]["args"], json!({ "text": "pão" }));
    assert_eq!(ended.all("action_started")[1]["call"], ended.all("action_finished")[1]["call"]);
    assert_eq!(ended.outcomes(), ["done", "done"]);
    assert_eq!(ended.told()[1], model.last_request().last_result());
    assert!(ended.notes().contains("Check the screen") && ended.notes().contains("pão"));
    for (event, seq) in ended.events.iter().zip(1..) {
        let shape = event["at"].as_str().unwrap().replace(|digit: char| digit.is_ascii_digit(), "0");
        assert_eq!(shape, "0000-00-00T00:00:00.000000Z");
        assert_eq!((&event["task"], &event["seq"]), (&json!(ended.task()), &json!(seq)));
    }
    assert_eq!(ploy.output(&["journal", "show", "last", "--json"]).json_lines(), ended.events);
}

#[test]
fn always_is_a_standing_grant_until_it_is_revoked() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let cards = |option| {
        let model = Model::script([open_app("Mousepad"), say("Done.")]);
        ploy.run(&model, "open Mousepad", &[]).finish_answering(option).cards().len()
    };
    assert_eq!([cards("allow_always"), cards("deny")], [1, 0]);
    assert_eq!(ploy.output(&["settings", "get", "grants.apps"]).ok(), "true\n");
    ploy.output(&["settings", "set", "grants.apps", "false"]).ok();
    assert_eq!(cards("deny"), 1);
}

#[test]
fn a_bad_answer_is_reported_and_changes_nothing() {
    let desktop = Desktop::start();
    let model = Model::script([open_app("Mousepad"), open_app("Galculator"), say("I was not allowed.")]);
    let mut run = Ploy::on(&desktop).run(&model, "open Mousepad", &[]);
    let first = run.answer("deny")["card"].clone();
    let card = run.until("card_opened")["card"].clone();
    let bad = [
        "allow".to_owned(),
        json!({ "option": "allow" }).to_string(),
        json!({ "card": first, "option": "allow" }).to_string(),
        json!({ "card": card, "option": "yes" }).to_string(),
        json!({ "card": card, "text": "allow" }).to_string(),
        "[".repeat(3_000_000),
    ];
    for line in bad {
        let reported = run.stderr().len();
        run.send(&line);
        wait_until(&format!("a complaint about {line:.40}"), || run.stderr().len() > reported);
    }
    run.send(format!("\u{feff} {}\r", json!({ "card": card, "option": "deny" })));
    let ended = run.wait();

    assert_eq!(ended.field("card_answered", "option"), ["deny", "deny"]);
    assert_eq!(ended.outcomes(), ["refused", "refused"]);
    assert!(ended.field("action_finished", "summary")[0].ends_with("You said no."));
    assert!(ended.told()[0].contains("The person said no."));
    assert!(ended.all("action_started").is_empty() && desktop.windows().is_empty());
}

#[test]
fn once_input_ends_cards_are_refused_and_the_task_goes_on() {
    let desktop = Desktop::start();
    let model = Model::script([open_app("Mousepad"), ask("Shall I?", &[]), say("Nobody was there.")]);
    let mut run = Ploy::on(&desktop).run(&model, "open Mousepad", &[]);
    run.until("card_opened");
    let ended = run.finish();
    assert_eq!((ended.code, ended.outcomes()), (Some(0), vec!["refused", "refused"]));
    assert!(model.last_request().texts("tool").iter().all(|told| told.contains("Nobody")));
    assert!(desktop.windows().is_empty());
}

#[test]
fn a_question_takes_an_option_or_words() {
    let model = Model::script([ask("Which city?", &["Porto", "Faro"]), ask("When?", &[]), say("Noted.")]);
    let mut run = Ploy::headless().run(&model, "find hotels", SEARCH);
    let card = run.answer("Faro");
    assert_eq!((&card["kind"], &card["title"]), (&json!("question"), &json!("Which city?")));
    let card = run.until("card_opened");
    run.send(json!({ "card": card["card"], "text": "na Páscoa" }));
    assert_eq!(run.finish().outcomes(), ["done", "done"]);
    let told = model.last_request().texts("tool");
    assert!(told[0].contains("Faro") && told[1].contains("na Páscoa"));
}

#[test]
fn each_signal_stops_the_model_in_mid_reply() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let model = Model::script([Step::Hang]);
        let run = Ploy::headless().run(&model, "hello", &[]);
        model.await_requests(1);
        run.signal(signal);
        let ended = run.wait();
        assert_eq!((ended.code, ended.status()), (Some(3), "stopped"));
    }
}

#[test]
fn a_stop_at_a_card_finishes_every_call_of_the_reply() {
    let question = json!({ "question": "Which?" });
    let model = Model::script([calls([("ask_person", &question), ("ask_person", &question)])]);
    let mut run = Ploy::headless().run(&model, "find hotels", SEARCH);
    run.until("card_opened");
    run.signal(Signal::INT);
    let ended = run.wait();
    assert_eq!((ended.code, ended.outcomes()), (Some(3), vec!["stopped", "stopped"]));
}

#[test]
fn an_output_that_nobody_reads_stops_the_task_even_while_nothing_is_printed() {
    let (ploy, model) = (Ploy::headless(), Model::script([Step::Hang]));
    let mut command = ploy.command(&["run", "hello", "--json", "--model", &model.url()]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut events = BufReader::new(child.stdout.take().unwrap()).lines();
    events.find(|line| line.as_ref().unwrap().contains("model_ready")).unwrap().unwrap();
    model.await_requests(1);
    drop(events);

    assert_eq!(wait_for("ploy to exit", || child.try_wait().unwrap()).code(), Some(3));
    assert_eq!(ploy.output(&["journal", "list", "--json"]).json()["status"], "stopped");
    ploy.assert_replays("last");
}

#[test]
fn a_person_answers_at_a_prompt_in_either_language() {
    let desktop = Desktop::start();
    for (lang, words) in [
        ("en", ["Mode: Computer", "For this task (apps)", "Unverified"]),
        ("pt", ["Modo: Computador", "Nesta tarefa (aplicações)", "Por verificar"]),
    ] {
        let model = Model::script([open_app("Mousepad"), say("Aberto.")]);
        let seen = typing(&Ploy::on(&desktop).env("PLOY_LANG", lang), &model, &["open Mousepad"], "2\n");
        assert!(words.iter().all(|word| seen.contains(word)) && seen.contains("Aberto."), "{seen}");
        desktop.await_window("Mousepad");
    }
}

#[test]
fn enter_alone_approves_nothing() {
    let desktop = Desktop::start();
    let model = Model::script([open_app("Mousepad"), say("Not opened.")]);
    let seen = typing(&Ploy::on(&desktop), &model, &["open Mousepad"], "\n\n");
    assert!(seen.contains("Refused") && desktop.windows().is_empty(), "{seen}");
}

#[test]
fn with_no_language_chosen_the_result_is_in_the_language_of_the_request() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop).without("PLOY_LANG");
    let seen = |request| typing(&ploy, &Model::script([say("…")]), &[request], "");
    assert!(seen("abre o Editor de Texto e escreve a lista das compras").contains("Por verificar"));
    assert!(seen("open the Text Editor and write the shopping list").contains("Unverified"));
}

#[test]
fn the_words_of_a_model_never_drive_the_terminal() {
    let escape = "\u{1b}[2J\u{1b}]0;title\u{7}\u{9b}31m\r";
    let model = Model::script([ask(escape, &[escape]), call(escape, "{}"), say(&format!("Done{escape}."))]);
    let seen = typing(&Ploy::headless(), &model, &["find hotels", "--mode", "search"], "1\n");
    assert!(seen.contains("Done") && !seen.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r']), "{seen:?}");
}

#[test]
fn a_server_that_is_loading_is_waited_for_with_no_made_up_share() {
    let loading = r#"{"error":{"message":"Loading model","type":"unavailable_error","code":503}}"#;
    let model = Model::script([Step::Raw(503, loading.into()), say("Hello.")]);
    let output = Ploy::headless().output(&["run", "hello", "--mode", "chat", "--model", &model.url()]);
    assert!(output.stderr.contains("The server is loading its model…\n"), "{}", output.stderr);
    assert!(output.ok().contains("Hello."));
}
