//! `ploy mcp`, through the official Python client.

use std::time::Duration;

use ploy_testkit::*;

const AUTONOMOUS: &[&str] = &["--approvals", "autonomous"];

struct Client {
    relay: Run,
    ploy: Ploy,
    version: Value,
    tools: Value,
}

impl Client {
    /// `mode` is `legacy` for the handshake of 2025, or `auto` for the newest protocol.
    fn connect(ploy: &Ploy, mode: &str, takes_forms: bool, options: &[&str]) -> Self {
        let mut command = ploy.other_command(python());
        command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/mcp_client.py"), mode]);
        command.arg(takes_forms.to_string()).arg(Ploy::program()).arg("mcp").args(options);
        let mut relay = Run::start(ploy.clone(), command);
        let version = relay.until("connected")["version"].take();
        Self { tools: relay.until("tools")["tools"].take(), version, relay, ploy: ploy.clone() }
    }

    fn begin(&mut self, tool: &str, arguments: Value) {
        self.relay.send(json!({ "tool": tool, "arguments": arguments }));
    }

    /// The next result's text, as an error if it is marked as one.
    fn result(&mut self) -> Result<String, String> {
        let result = self.relay.until("result");
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        self.begin(tool, arguments);
        self.result()
    }

    /// Makes a call, and fills in the form that it brings.
    fn call_with(&mut self, tool: &str, arguments: Value, filled: Value) -> (Value, Result<String, String>) {
        self.begin(tool, arguments);
        let form = self.relay.until("form");
        self.relay.send(filled);
        (form, self.result())
    }

    fn await_start_of(&self, tool: &str) {
        wait_until(&format!("{tool} to start"), || {
            let events = self.ploy.output(&["journal", "show", "last", "--json"]).json_lines();
            events.last().is_some_and(|event| event["type"] == "action_started" && event["tool"] == tool)
        });
    }

    /// Leaves, and gives the status of each task, all of which must replay.
    fn leave(mut self) -> Vec<String> {
        self.relay.close_input();
        assert_eq!(self.relay.wait_without_replay().code, Some(0));
        let mut statuses = Vec::new();
        for task in self.ploy.output(&["journal", "list", "--json"]).json_lines() {
            self.ploy.assert_replays(task["task"].as_str().unwrap());
            statuses.push(task["status"].as_str().unwrap().to_owned());
        }
        statuses.sort();
        statuses
    }
}

fn choose(option: &str) -> Value {
    json!({ "action": "accept", "content": { "option": option } })
}

#[test]
fn an_agent_writes_and_saves_a_file_in_one_recorded_task() {
    let desktop = Desktop::start();
    let file = desktop.write("note.txt", "");
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    desktop.await_window("note.txt");
    let mut client = Client::connect(&Ploy::on(&desktop), "auto", false, AUTONOMOUS);
    assert_eq!(client.tools.as_array().unwrap().len(), 43);
    assert_eq!(client.tools[0]["inputSchema"]["required"], json!(["name"]));
    let hints = |name: &str| {
        let tool = client.tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        ["readOnlyHint", "destructiveHint", "openWorldHint"]
            .map(|hint| tool["annotations"][hint].as_bool().unwrap())
    };
    assert_eq!(
        ["calculate", "observe", "open_app", "click"].map(hints),
        [[true, false, false], [true, false, true], [false, false, true], [false, true, true]]
    );

    client.begin("observe", json!({ "app": "Mousepad" }));
    let seen = client.relay.until("result")["content"].take();
    assert_eq!(seen[1]["mimeType"], "image/png");
    let editor = element_in(seen[0]["text"].as_str().unwrap(), "textarea", "*").unwrap();
    assert!(client.call("click", json!({ "element": "the text" })).unwrap_err().contains("number"));
    // Calls that are made together run in turn.
    client.begin("type_text", json!({ "element": editor, "text": "olá" }));
    client.begin("wait", json!({ "seconds": 0 }));
    assert!(client.result().is_ok() && client.result().is_ok());
    client.call("press_keys", json!({ "keys": "ctrl+s" })).unwrap();

    wait_until("the file to be saved", || std::fs::read_to_string(&file).unwrap() == "olá");
    assert_eq!(client.leave(), ["unverified"]);
}

#[test]
fn cards_go_to_the_clients_user_in_the_old_protocol_and_the_new() {
    for (mode, year) in [("legacy", "2025"), ("auto", "2026")] {
        let desktop = Desktop::start();
        let ploy = Ploy::on(&desktop);
        let mut client = Client::connect(&ploy, mode, true, &[]);
        assert!(client.version.as_str().unwrap().starts_with(year));
        let mousepad = || json!({ "name": "Mousepad" });

        let declined = json!({ "action": "decline", "content": { "option": "allow" } });
        for refusal in [declined, json!({ "action": "accept" }), choose("allow_always")] {
            assert!(client.call_with("open_app", mousepad(), refusal).1.unwrap_err().contains("said no"));
        }
        assert!(desktop.windows().is_empty() && !ploy.home().join("settings.toml").exists());

        let (form, result) = client.call_with("open_app", mousepad(), choose("allow_task"));
        assert!(form["message"].as_str().unwrap().contains("Mousepad") && result.is_ok());
        assert_eq!(
            form["requestedSchema"]["properties"]["option"]["enum"],
            json!(["deny", "allow", "allow_task"])
        );
        let words = json!({ "action": "accept", "content": { "text": "amanhã" } });
        assert!(
            client
                .call_with("ask_person", json!({ "question": "When?" }), words)
                .1
                .unwrap()
                .contains("amanhã")
        );
        let (form, result) = client.call_with("press_keys", json!({ "keys": "ctrl+q" }), choose("deny"));
        assert!(form["message"].as_str().unwrap().starts_with("Sensitive") && result.is_err());
        assert_eq!(desktop.windows().len(), 1);

        // It leaves with a card open.
        client.begin("press_keys", json!({ "keys": "ctrl+q" }));
        client.relay.until("form");
        assert_eq!(client.leave(), ["stopped"]);
        assert_eq!(desktop.windows().len(), 1);
    }
}

#[test]
fn a_client_with_no_forms_gets_ploys_window_and_a_slow_card_outlasts_its_call() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let mut client = Client::connect(&ploy, "legacy", false, AUTONOMOUS);
    client.relay = client.relay.patient(Duration::from_secs(180));
    client.call("open_app", json!({ "name": "Mousepad" })).unwrap();
    let quit = || json!({ "keys": "ctrl+q" });
    client.begin("press_keys", quit());
    // The protocol wants each figure to be greater than the last.
    let [first, second] = [(); 2].map(|()| client.relay.until("progress")["progress"].as_f64().unwrap());
    assert!(first < second);
    assert!(client.result().unwrap_err().starts_with("Still waiting"));

    // Even in Autonomous mode, closing the window is a refusal.
    client.begin("press_keys", quit());
    desktop.output("wmctrl", &["-ic", &desktop.await_window("Ploy").to_string()]);
    assert!(client.result().unwrap_err().contains("Nobody"));
    assert_eq!(client.leave(), ["unverified"]);
    let events = ploy.output(&["journal", "show", "last", "--json"]).json_lines();
    assert_eq!(events.iter().filter(|event| event["type"] == "action_finished").count(), 2);
    wait_until("only the editor to be left", || desktop.windows().len() == 1);
    desktop.await_window("Mousepad");
}

#[test]
fn with_no_forms_and_no_display_a_card_is_refused() {
    let mut client = Client::connect(&Ploy::headless(), "legacy", false, &[]);
    assert!(client.call("web_search", json!({ "query": "weather" })).unwrap_err().contains("Nobody"));
    client.leave();
}

#[test]
fn a_line_that_is_not_json_is_answered_and_the_session_goes_on() {
    let ploy = Ploy::headless();
    let call = |id: u32, value: &str| {
        format!(
            r#"{{"method":"tools/call","params":{{"name":"wait","arguments":{{"a":{value}}}}},"id":{id}}}"#
        )
    };
    let client = json!({ "name": "raw", "version": "1" });
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let lines = [
        call(1, r#""\ud83d""#),
        call(2, &("[".repeat(5_000) + &"]".repeat(5_000))),
        r#"{"jsonrpc":"2.0","id":"three","method":"tools/call","params":{"na"#.to_owned(),
        r#"{"jsonrpc":"2.0","id":4,"result":{"#.to_owned(),
        json!({ "jsonrpc": "2.0", "id": 5, "method": "initialize", "params": hello }).to_string(),
    ];
    let input = ploy.folder().join("input");
    std::fs::write(&input, lines.join("\n")).unwrap();
    let output = ploy.command(&["mcp"]).stdin(std::fs::File::open(input).unwrap()).output().unwrap();
    let replies =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    assert_eq!(
        replies.map(|reply| json!([reply["id"], reply["error"]["code"]])).collect::<Value>(),
        json!([[1, -32700], [2, -32700], ["three", -32700], [null, -32700], [5, null]])
    );
}

#[test]
fn the_agent_hears_of_each_stop_and_can_give_a_call_up() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let mut client = Client::connect(&ploy, "auto", false, AUTONOMOUS);
    let long_wait = || json!({ "seconds": 60, "for_text": "never shown" });
    client.call("open_app", json!({ "name": "Galculator" })).unwrap();

    client.begin("wait", long_wait());
    client.await_start_of("wait");
    ploy.output(&["stop"]).ok();
    assert!(client.result().unwrap_err().contains("The person stopped Ploy"));

    client.call("observe", json!({})).unwrap();
    ploy.output(&["stop"]).ok();
    assert!(
        client
            .call("open_app", json!({ "name": "Mousepad" }))
            .unwrap_err()
            .contains("The person stopped Ploy")
    );

    client.begin("wait", long_wait());
    client.await_start_of("wait");
    client.relay.send(json!({ "cancel": true }));
    assert!(client.call("observe", json!({})).unwrap().contains("button"));
    assert_eq!(client.leave(), ["stopped", "stopped", "stopped", "unverified"]);
    assert_eq!(desktop.windows().len(), 1);
}

#[test]
fn a_client_that_makes_no_call_starts_no_task() {
    let ploy = Ploy::headless();
    assert!(Client::connect(&ploy, "auto", false, &[]).leave().is_empty());
    assert_eq!(ploy.output(&["mcp"]).ok(), "");
    assert!(ploy.output(&["mcp", "--site", "two words"]).fails(2).contains("not a site"));
}

#[test]
fn only_the_command_line_names_a_site_and_a_rerun_trusts_the_agent_no_more() {
    let [named, other] = [2, 3].map(web::Site::start);
    let ploy = Ploy::headless().env("PLOY_PRIVATE_HOSTS", "127.0.0.2,127.0.0.3");
    let mut client = Client::connect(&ploy, "auto", true, &[AUTONOMOUS, &["--site", "127.0.0.2"]].concat());
    let [named_page, other_page] = [&named, &other].map(|site| json!({ "url": site.page("/", "Hello") }));
    let words = json!({ "action": "accept", "content": { "text": format!("Open {}", other.url("/")) } });
    client.call_with("ask_person", json!({ "question": "Where?" }), words).1.unwrap();
    let (form, result) = client.call_with("open_page", other_page, choose("deny"));
    assert!(form["message"].as_str().unwrap().starts_with("Sensitive") && result.is_err());
    assert!(client.call("open_page", named_page).unwrap().contains("Hello"));
    assert_eq!(client.leave(), ["unverified"]);

    assert_eq!(ploy.start(&[&["rerun", "last"], AUTONOMOUS].concat()).finish().outcomes(), ["refused"]);
    assert_eq!((named.requests().len(), other.requests().len()), (1, 0));
}
