//! A journal, its exports and a settings file as the first release wrote them, which every later one
//! must open. `PLOY_WRITE_SAMPLES=1` records those of the current format version.

use ploy_journal::Journal;
use ploy_runtime::ids::TaskId;
use ploy_runtime::stored::VERSION;
use ploy_testkit::web::{Engine, Site};

use super::*;

const TASKS: [&str; 5] = [
    "send the news to Ana and Rui: unverified",
    "write a list in Notepad: unverified",
    "search the web for the bakery and order buns: unverified",
    "olá: answered",
    "e depois?: interrupted",
];

fn samples(version: u8) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/v{version}"))
}

fn copy(from: &Path, to: &Path) {
    for file in files(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}

fn record(folder: &Path) {
    fs::remove_dir_all(folder).ok();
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
    let mut run = ploy.run(&model, "write a list in Notepad", &[]);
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

    // A killed task stays in its write-ahead file, so that format has a sample too.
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
    for task in ploy.output(&["journal", "list", "--json"]).json_lines() {
        let task = text(&task["task"]);
        ploy.assert_replays(task);
        assert!(
            ploy.output(&["journal", "export", task]).ok()
                == importer.output(&["journal", "export", task]).ok()
        );
        let task = TaskId::parse(task).unwrap();
        let mut records = journal.conversation(task).unwrap();
        while records.iter_mut().find(|record| record.id == task).unwrap().steps.pop().is_some() {
            assert!(ploy_replay::Replay::new(records.clone(), task).unwrap().first_difference().is_none());
        }
    }
    let model = Model::script([say("Nada.")]);
    assert_eq!(ploy.start(&["resume", "--model", &model.url()]).finish().answer(), "Nada.");
    assert!(model.last_request().text().contains("Olá!"));
}

#[test]
fn stored_samples_of_every_version_open_resume_and_replay_from_every_prefix() {
    if std::env::var_os("PLOY_WRITE_SAMPLES").is_some() {
        record(&samples(VERSION));
    }
    (1..=VERSION).for_each(|version| check(&samples(version)));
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
        let file = samples(1).join(name).with_extension("jsonl");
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
        let moment = replay.moment(1 + draw(&mut seed, count) as usize).unwrap();
        drop((
            moment.state(),
            moment.observation(),
            moment.diff(),
            moment.prompt(),
            replay.steps_of_events(),
        ));
    }
    assert!(differing > cases / 2);
}
