//! The debugger, on an imported task that looks, is allowed to press one Send and is refused another.

use std::io::Write;
use std::process::Stdio;
use std::sync::LazyLock;

use ploy_testkit::web::{Engine, Site};

use super::*;

fn sample() -> Ploy {
    static EXPORT: LazyLock<String> = LazyLock::new(|| {
        let desktop = outbox();
        let ploy = Ploy::on(&desktop);
        let model = Model::script([observe(), send("Ana"), send("Rui"), say("Only Ana has it.")]);
        let mut run = ploy.run(&model, "send the news to Ana and Rui", COMPUTER);
        ["allow_task", "allow", "deny"].iter().for_each(|option| _ = run.answer(option));
        assert_eq!(run.finish().outcomes(), ["done", "done", "refused"]);
        ploy.output(&["journal", "export", "last"]).ok()
    });
    let ploy = Ploy::headless();
    fs::write(ploy.folder().join("task"), &*EXPORT).unwrap();
    ploy.output(&["journal", "import", "task"]).ok();
    ploy
}

fn replay(ploy: &Ploy, options: &[&str]) -> Output {
    ploy.output(&[&["replay", "last"], options].concat())
}

/// The `seq` of the first such event.
fn seq(ploy: &Ploy, kind: &str, field: &str, value: &str) -> String {
    let events = ploy.output(&["journal", "show", "last", "--json"]).json_lines();
    events.iter().find(|event| event["type"] == kind && event[field] == value).unwrap()["seq"].to_string()
}

#[test]
fn the_timeline_gives_the_rule_behind_each_verdict() {
    let timeline = replay(&sample(), &[]).ok();
    let rules: Vec<_> = timeline.lines().filter(|line| line.contains("Verdict on")).collect();
    let expected = [
        "nothing has granted",
        "granted for this task",
        "(rule: control)",
        "approved its card",
        "(rule: control)",
    ];
    assert!(
        rules.len() == 5 && rules.iter().zip(expected).all(|(line, rule)| line.contains(rule)),
        "{timeline}"
    );
    assert!(timeline.contains("replays identically"));
}

#[test]
fn any_event_shows_its_state_observation_diff_and_prompt() {
    let ploy = sample();
    let at = |event: &str, view: &str| replay(&ploy, &["--event", event, "--show", view]).ok();
    let (before, after) =
        (seq(&ploy, "action_started", "tool", "click"), seq(&ploy, "action_finished", "tool", "click"));
    assert!(
        at(&before, "observation").contains("Nothing sent")
            && at(&after, "observation").contains("Sent to Ana")
    );
    assert!(at(&after, "diff").contains("Sent to Ana") && at(&before, "diff").contains("No visible changes"));
    assert!(!at(&before, "prompt").contains("Sent to Ana") && at(&after, "prompt").contains("Sent to Ana"));
    assert!(at(&before, "prompt").contains("│ send the news to Ana and Rui"));
    assert!(at(&after, "state").contains("Actions: 2,") && at("1", "state").contains("Actions: 0,"));
    assert!(replay(&ploy, &["--at", "999"]).fails(2).contains("There is no step 999"));
}

#[test]
fn commands_step_forwards_backwards_and_to_the_next_verdict() {
    let ploy = sample();
    let mut command = ploy.command(&["replay", "last", "--step"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"\nN\r\nback\n7\n0\nevent 1\nv\nwhat\ns\nq\n9\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let (shown, complaints) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let steps: Vec<u32> = shown.lines().filter_map(|line| line.get(..4)?.trim().parse().ok()).collect();
    assert_eq!(steps, [1, 2, 3, 2, 7, 1, 4], "{shown}");
    assert!(
        shown.contains("Actions: 1,") && complaints.contains("no step 0") && complaints.contains("Move:")
    );
}

#[test]
fn other_settings_name_the_first_verdict_that_they_change() {
    let ploy = sample();
    for (options, becomes) in
        [(["--approvals", "autonomous"], "allow, because"), (["--apps", "deny"], "deny, because")]
    {
        let change = &replay(&ploy, &[&options[..], &["--json"]].concat()).json()["change"];
        assert_eq!(change["step"], 4);
        assert!(
            text(&change["expected"]).contains("ask, because") && text(&change["actual"]).contains(becomes)
        );
    }
    assert!(replay(&ploy, &["--web", "deny"]).ok().contains("change no verdict"));
    ploy.output(&["settings", "set", "grants.apps", "true"]).ok();
    assert!(replay(&ploy, &["--current-settings"]).ok().contains("granted always"));
}

#[test]
fn an_altered_decision_or_observation_is_the_first_difference_but_wording_is_none() {
    let ploy = sample();
    altered(&ploy, "last", |steps| steps.replace("Do not repeat it", "Never again")).assert_replays("last");

    let verdict = altered(&ploy, "last", |steps| steps.replace(r#"{"Ask":null}"#, r#"{"Allow":"Custom"}"#));
    let report = replay(&verdict, &["--json"]);
    assert_eq!((report.code, &report.json()["identical"]), (Some(1), &json!(false)));
    let field =
        json!({ "path": "/Judged/verdict", "expected": { "Allow": "Custom" }, "actual": { "Ask": null } });
    assert_eq!(report.json()["difference"]["field"], field);
    assert_eq!(report.json()["difference"]["rules"]["changed"], false);
    let told = replay(&verdict, &[]).stdout;
    assert!(told.contains("differs at step 4") && told.contains("rules have not changed"), "{told}");

    let screen =
        altered(&ploy, "last", |steps| steps.replace(r#""label":"Sent to Ana"#, r#""label":"Sent to Eva"#));
    let field = &replay(&screen, &["--json"]).json()["difference"]["field"];
    assert!(
        text(&field["path"]).starts_with("/ActionFinished/changes/0")
            && field["actual"].to_string().contains("Eva")
    );
}

#[test]
fn a_web_task_shows_its_pages_and_what_a_click_changed() {
    let (engine, site) = (Engine::start(), Site::start(2));
    let ploy =
        Ploy::headless().env("PLOY_SEARCH_URL", engine.template()).env("PLOY_PRIVATE_HOSTS", "127.0.0.2");
    let page = site.page(
        "/",
        r#"<title>Buns</title><main>Fresh <button onclick="this.after('Warm')">More</button></main>"#,
    );
    let model = Model::script([
        call("web_search", json!({ "query": "buns" })),
        // Results are read from memory, so both of these start in one step.
        calls([("read_page", json!({})), ("open_page", json!({ "url": page }))]),
        call_on("page_click", "button", "More", json!({})),
        say("Done."),
    ]);
    let run = ploy.run(&model, &format!("read {page}"), AUTONOMOUS);
    assert_eq!(run.finish().outcomes(), ["done"; 4]);
    let clicked = seq(&ploy, "action_finished", "tool", "page_click");
    let at_the_click = |view: &str| replay(&ploy, &["--event", &clicked, "--show", view]).ok();
    assert!(at_the_click("observation").contains(r#"Page "Buns""#) && at_the_click("diff").contains("Warm"));
    assert!(replay(&ploy, &[]).ok().contains(&format!(r#"elements at "{page}" (HTTP 200)"#)));
    assert!(replay(&ploy, &["--web", "ask"]).ok().contains("first change step 3"));
}
