//! A journal, its exports and a settings file as each release wrote them, which every later one must open.
//! `PLOY_WRITE_SAMPLES=NAME` records today's in `tests/stored/NAME`.

use ploy_journal::{Journal, TaskRecord};
use ploy_runtime::event::Input;
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::{State, decide};
use ploy_runtime::stored::RULES_VERSION;
use ploy_testkit::web::{Engine, Site};

use super::*;

const TASKS: [&str; 5] = [
    "send the news to Ana and Rui: unverified",
    "write a list in Notepad: unverified",
    "search the web for the bakery and order buns: unverified",
    "olá: answered",
    "e depois?: interrupted",
];

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

fn copy(from: &Path, to: &Path) {
    for file in files(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}

fn record(folder: &Path) {
    fs::remove_dir_all(folder.join("home")).ok();
    fs::create_dir_all(folder).unwrap();
    let (desktop, engine, site) = (outbox(), Engine::start(), Site::start(2));
    let ploy = Ploy::on(&desktop).env("PLOY_SEARCH_URL", engine.template());
    ploy.output(&["settings", "set", "keep_screenshots", "true"]).ok();
    ploy.output(&["settings", "set", "private_hosts", "127.0.0.2"]).ok();
    let export = |name: &str| {
        fs::write(folder.join(name), ploy.output(&["journal", "export", "last"]).ok()).unwrap();
    };

    let model = Model::script([observe(), send("Ana"), send("Rui"), say("Only Ana has it.")]);
    let mut run = ploy.run(&model, "send the news to Ana and Rui", &["--mode", "computer", "--vision"]);
    ["allow_task", "allow", "deny"].iter().for_each(|option| _ = run.answer(option));
    assert_eq!(run.finish().outcomes(), ["done", "done", "refused"]);
    export("cards.jsonl");

    let question = call("ask_person", json!({ "question": "More?", "options": ["No"] }));
    let model =
        Model::script([open_app("Notepad"), type_text("pão"), press_keys("ctrl+a"), question, say("Done.")]);
    let mut run = ploy.run(&model, "write a list in Notepad", &["--mode", "computer"]);
    ["org.xfce.mousepad", "allow_always", "No"].iter().for_each(|option| _ = run.answer(option));
    assert_eq!(run.finish().outcomes(), ["done"; 4]);
    export("typing.jsonl");

    let form = r#"<form method="post" action="/sent"><input aria-label="Buns"><button>Order</button></form>"#;
    engine.index("Bakery", &site.page("/", form), "Order buns");
    site.page("/sent", "That is 3 €.");
    let model = Model::script([
        call("web_search", json!({ "query": "bakery" })),
        call_on("page_click", "link", "Bakery", json!({})),
        call_on("page_type", "field", "Buns", json!({ "text": "6", "submit": true })),
        say("They cost 3 €."),
    ]);
    let run = ploy.run(&model, "search the web for the bakery and order buns", &["--mode", "search"]);
    assert_eq!(run.finish_answering("allow").outcomes(), ["done"; 3]);
    export("web.jsonl");

    // A killed task stays in its write-ahead log, so that format has a sample too.
    chat(&ploy, "olá", "Olá!", &[]);
    let model = Model::script([Step::Hang]);
    let run = ploy.run(&model, "e depois?", &["--continue", "last"]);
    model.await_requests(1);
    run.kill();
    export("chat.jsonl");
    copy(&ploy.home().join("journal"), &folder.join("home/journal"));
    fs::copy(ploy.home().join("settings.toml"), folder.join("home/settings.toml")).unwrap();
}

fn check(folder: &Path) {
    let (ploy, importer) = (Ploy::headless(), Ploy::headless());
    copy(&folder.join("home"), ploy.home());
    assert_eq!(listed(&ploy), TASKS);
    ploy.output(&["journal", "verify"]).ok();
    assert_eq!(ploy.output(&["settings", "get", "grants.apps"]).ok(), "true\n");
    for name in ["cards", "typing", "web", "chat"] {
        importer
            .output(&["journal", "import", folder.join(name).with_extension("jsonl").to_str().unwrap()])
            .ok();
    }

    let journal = Journal::new(ploy.home());
    let tasks = ploy.output(&["journal", "list", "--json"]).json_lines();
    let tasks: Vec<_> = tasks.iter().map(|task| text(&task["task"])).collect();
    let export = |ploy: &Ploy, task| ploy.output(&["journal", "export", task]).ok();
    assert_eq!(ploy.output(&["journal", "search", "they cost 3", "--json"]).json()["task"], tasks[2]);
    assert!(ploy.output(&["journal", "show", tasks[0]]).ok().contains("Only Ana has it."));
    for &task in &tasks {
        assert_has_verdict(&ploy, task);
        assert!(export(&ploy, task) == export(&importer, task));
        let records = journal.conversation(TaskId::parse(task).unwrap()).unwrap();
        assert_goes_on_from_every_step(&records);
    }

    // From here on the journal holds both formats, and so does the resumed task.
    let model = Model::script([say("Nada.")]);
    assert_eq!(ploy.start(&["resume", "--model", &model.url()]).wait_without_replay().answer(), "Nada.");
    assert!(model.last_request().text().contains("Olá!"));
    let id = TaskId::parse(tasks[4]).unwrap();
    let (before, after) =
        (Journal::new(importer.home()).conversation(id).unwrap(), journal.conversation(id).unwrap());
    let (old, new) = after[1].rules.split_at(before[1].steps.len());
    assert!(old == before[1].rules && !new.is_empty() && new.iter().all(|&rules| rules == RULES_VERSION));
    assert_goes_on_from_every_step(&after);
    chat(&ploy, "e agora?", "Fim.", &["--continue", tasks[4]]);
    ploy.output(&["journal", "forget", tasks[1]]).ok();
    assert_eq!(ploy.output(&["journal", "verify", "--json"]).json()["tasks"], 5);
    assert!(export(&ploy, tasks[0]) == export(&importer, tasks[0]));
}

/// The task is identical, or else its first difference is put down to the rules.
fn assert_has_verdict(ploy: &Ploy, task: &str) {
    let output = ploy.output(&["replay", task, "--json"]);
    let report = output.json();
    let is_identical = output.code == Some(0) && report["identical"] == true;
    let rules_changed = output.code == Some(1) && report["difference"]["rules"]["changed"] == true;
    assert!(
        is_identical || rules_changed,
        "The rules have changed; docs/journal.md says what to do: {report}"
    );
}

/// A step that today's rules decided is decided the same again, and a resume after any step finds work to do.
fn assert_goes_on_from_every_step(conversation: &[TaskRecord]) {
    let mut state = State::default();
    for record in conversation {
        let submission = record.submission().unwrap();
        for (step, rules) in record.steps_with_rules() {
            let again = decide(&state, step.at, step.input().unwrap().clone());
            assert!(rules != RULES_VERSION || again.as_ref() == Some(step));
            state.apply(step);
            if state.end().is_none() {
                let resume =
                    Input::Resumed { driver: submission.driver.clone(), rules: submission.rules.clone() };
                let mut resumed = state.clone();
                resumed.apply(&decide(&state, step.at, resume).unwrap());
                assert!(resumed.need().is_some() || resumed.end().is_some());
            }
        }
    }
}

#[test]
fn stored_samples_of_every_release_open_resume_and_replay_to_a_verdict() {
    if let Ok(name) = std::env::var("PLOY_WRITE_SAMPLES") {
        assert_ne!(name, "v1", "A released sample is never recorded again");
        record(&samples().join(name));
    }
    fs::read_dir(samples()).unwrap().for_each(|folder| check(&folder.unwrap().path()));
}

#[test]
fn a_difference_in_a_task_of_older_rules_is_put_down_to_them_also_after_an_export() {
    let ploy = Ploy::headless();
    ploy.output(&["journal", "import", samples().join("v1/cards.jsonl").to_str().unwrap()]).ok();
    let other = altered(&ploy, "last", |steps| steps.replace(r#"{"Ask":null}"#, r#""Deny""#));
    let (told, report) = (other.output(&["replay", "last"]), other.output(&["replay", "last", "--json"]));
    assert!(told.code == Some(1) && told.stdout.contains("was decided by version 1"), "{told:?}");
    let rules = json!({ "recorded": 1, "current": RULES_VERSION, "changed": true });
    assert_eq!(report.json()["difference"]["rules"], rules);
}

/// Changes one value somewhere in a step, keeping its type.
fn mutate(value: &mut Value, seed: &mut u64) {
    let mut below = |count: usize| draw(seed, count as u64) as usize;
    let inner = match value {
        Value::Array(items) if !items.is_empty() && below(6) > 0 => below(items.len()),
        Value::Object(fields) if !fields.is_empty() => below(fields.len()),
        Value::Array(items) => return if below(2) == 0 { items.clear() } else { items.reverse() },
        Value::Bool(flag) => return *flag = !*flag,
        Value::String(words) => return *words = ["", "é🙂\n", "{", "http://[", "\u{202e}"][below(5)].into(),
        _ => {
            return *value =
                [0, 1, -1, i32::MAX.into(), i32::MIN.into(), u32::MAX.into(), i64::MAX, i64::MIN][below(8)]
                    .into();
        }
    };
    match value {
        Value::Object(fields) => mutate(fields.values_mut().nth(inner).unwrap(), seed),
        items => mutate(&mut items[inner], seed),
    }
}

/// An import is anyone's file, and its checksums prove nothing about its sense.
#[test]
fn steps_that_make_no_sense_are_still_replayed_and_shown() {
    let ploy = Ploy::headless();
    let imported = ["cards", "typing", "web"].map(|name| {
        let file = samples().join("v1").join(name).with_extension("jsonl");
        ploy.output(&["journal", "import", file.to_str().unwrap()]).ok();
        let journal = Journal::new(ploy.home());
        journal.conversation(journal.resolve("last").unwrap()).unwrap().remove(0)
    });
    let (mut seed, mut differing) = (1, 0);
    let cases = 300 * std::env::var("PLOY_FUZZ").map_or(1, |times| times.parse().unwrap());
    for mut record in imported.into_iter().cycle().take(cases) {
        let count = record.steps.len() as u64;
        for _ in 0..=draw(&mut seed, 12) {
            let (one, other) = (draw(&mut seed, count) as usize, draw(&mut seed, count) as usize);
            let mut step = json!(record.steps[one]);
            mutate(&mut step, &mut seed);
            match serde_json::from_value(step) {
                _ if draw(&mut seed, 16) == 0 => record.steps.swap(one, other),
                Ok(step) => record.steps[one] = step,
                Err(_) => {}
            }
        }
        let task = record.id;
        let replay = ploy_replay::Replay::new(vec![record], task).unwrap();
        differing += usize::from(replay.first_difference().inspect(|it| drop(it.field())).is_some());
        replay.timeline().iter().for_each(|entry| drop(entry.lines()));
        let snapshot = replay.snapshot(1 + draw(&mut seed, count) as usize).unwrap();
        drop((
            snapshot.state(),
            snapshot.observation(),
            snapshot.diff(),
            snapshot.prompt(),
            replay.steps_of_events(),
        ));
    }
    assert!(differing > cases / 2);
}
