use ploy_journal::{Durability, Journal};
use ploy_runtime::event::{Event, Input};
use ploy_runtime::ids::{TaskId, Ticket};
use ploy_testkit::web::Site;

use super::*;

fn on_disk(ploy: &Ploy, words: &str) -> bool {
    files(ploy.home()).iter().any(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(words))
}

#[test]
fn every_command_works_while_a_task_runs() {
    let ploy = Ploy::headless();
    let first = chat(&ploy, "plan the surprise party", "Bake a pão de ló.", &[]);
    let second = chat(&ploy, "and then?", "Hide.", &["--continue", first.task()]);
    let other = chat(&ploy, "hello", "Hi.", &[]);
    let (run, _model) = hanging(&ploy, "think hard");
    let all = [
        "plan the surprise party: answered",
        "and then?: answered",
        "hello: answered",
        "think hard: running",
    ];
    assert_eq!(listed(&ploy), all);
    assert_eq!(ploy.output(&["journal", "show", &first.task()[..8], "--json"]).json_lines(), first.events);
    assert!(ploy.output(&["journal", "show", first.task()]).ok().contains("│ Bake a pão de ló."));
    assert_eq!(ploy.output(&["journal", "search", "PAO  de lo", "--json"]).json()["task"], first.task());
    assert_eq!(ploy.output(&["journal", "search", "submitted", "--json"]).ok(), "");
    assert_eq!(ploy.output(&["journal", "verify", "--json"]).json()["tasks"], 4);
    ploy.assert_replays("last");
    assert!(ploy.output(&["journal", "forget", "last"]).fails(1).contains("is running"));

    fs::write(ploy.folder().join("party"), ploy.output(&["journal", "export", second.task()]).ok()).unwrap();
    assert!(on_disk(&ploy, "surprise party"));
    let forgotten = ploy.output(&["journal", "forget", second.task(), "--json"]).json_lines();
    assert_eq!(
        forgotten.iter().map(|it| text(&it["task"])).collect::<Vec<_>>(),
        [first.task(), second.task()]
    );
    assert!(!on_disk(&ploy, "surprise party"));
    assert_eq!(listed(&ploy), all[2..]);
    ploy.assert_replays(other.task());

    ploy.output(&["journal", "import", "party"]).ok();
    assert_eq!(ploy.output(&["journal", "show", second.task(), "--json"]).json_lines(), second.events);
    ploy.assert_replays(second.task());
    run.signal(Signal::INT);
    assert_eq!(run.finish().status(), "stopped");
    assert_eq!(listed(&ploy)[1], "think hard: stopped");
}

#[test]
fn an_imported_task_never_resumes_or_goes_on() {
    let ploy = Ploy::headless();
    let task = hanging(&ploy, "think hard").0.kill().task().to_owned();
    let other = altered(&ploy, &task, |steps| steps);
    assert_eq!(listed(&other), ["think hard: interrupted"]);
    let model = Model::script([say("No.")]);
    for command in [&["resume", &task][..], &["run", "go on", "--continue", &task]] {
        assert!(other.output(&[command, &["--model", &model.url()]].concat()).fails(1).contains("imported"));
    }
    assert!(model.requests().is_empty());
}

#[test]
fn wrong_names_and_files_are_explained() {
    let ploy = Ploy::headless();
    assert!(ploy.output(&["journal", "list"]).ok().contains("no tasks yet"));
    assert!(ploy.output(&["replay", "last"]).fails(1).contains("no tasks yet"));
    assert!(ploy.output(&["journal", "show", "nope"]).fails(1).contains("ploy journal list"));
    assert!(ploy.output(&["journal", "search", " "]).fails(2).contains("nothing to search"));
    assert!(ploy.output(&["journal", "import", "missing"]).fails(1).contains("Can't open missing"));
    let portuguese = ploy.env("PLOY_LANG", "pt");
    assert!(portuguese.output(&["journal", "import", "-"]).fails(1).contains("linha 1"));
}

#[test]
fn damage_is_reported_with_its_place_and_other_tasks_stay_readable() {
    let ploy = Ploy::headless();
    let whole = chat(&ploy, "hello", "Hi.", &[]);
    let broken = hanging(&ploy, "think hard").0.kill();
    let file = ploy.home().join("journal/ahead").join(broken.task());
    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(file, bytes).unwrap();

    let place = format!("Task {} can't be read from record 2 on", broken.task());
    let (verify, replay) = (ploy.output(&["journal", "verify"]), ploy.output(&["replay", "last", "--json"]));
    assert!(verify.code == Some(1) && verify.stdout.contains(&place), "{verify:?}");
    assert!(replay.code == Some(1) && replay.json()["identical"] == false && replay.stdout.contains(&place));
    for command in [&["journal", "show", "last"][..], &["journal", "export", "last"], &["resume", "last"]] {
        assert!(ploy.output(command).fails(1).contains(&place), "{command:?}");
    }
    ploy.assert_replays(whole.task());
}

#[test]
fn a_bad_export_is_refused_with_its_line_in_little_memory_and_changes_nothing() {
    let ploy = Ploy::headless();
    chat(&ploy, "hello", "Hi.", &[]);
    let export = ploy.output(&["journal", "export", "last"]).ok();
    let header = export.lines().next().unwrap();
    let importer = Ploy::headless();
    for (file, place) in [
        (export.replacen("hello", "jello", 1), "line 2: its checksum"),
        (export[..export.len() - 60].to_owned(), "line 4: it is cut off"),
        (
            export.replacen(header, r#"{"format":"ploy-export","version":200}"#, 1),
            "line 1: it has format version 200",
        ),
        (format!("{header}\n{}", "[".repeat(100 << 20)), "line 2: it is larger"),
    ] {
        fs::write(importer.folder().join("bad"), file).unwrap();
        let mut command = importer.other_command("prlimit");
        command.arg("--data=100000000").arg(Ploy::program()).args(["journal", "import", "bad"]);
        let output = command.output().unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && complaint.contains(place), "{complaint}");
    }
    assert!(listed(&importer).is_empty());
}

/// A limit on file sizes makes writes fail part of the way, as a full disk does.
#[test]
fn a_full_disk_is_explained_and_loses_no_record() {
    let ploy = Ploy::headless();
    let earlier = chat(&ploy, "hello", "Hi.", &[]);
    let limited = |arguments: &[&str]| {
        let mut command = ploy.other_command("prlimit");
        command.arg("--fsize=600000").arg(Ploy::program()).args(arguments);
        command
    };
    let model = Model::script([say(&"Far too long. ".repeat(30_000))]);
    let command = limited(&["run", "tell me everything", "--json", "--model", &model.url()]);
    let full = Run::start(ploy.clone(), command).finish();
    assert!(full.code == Some(1) && full.stderr.contains("The disk is full"), "{}", full.stderr);
    assert_eq!(ploy.output(&["journal", "show", "last", "--json"]).json_lines(), full.events);
    ploy.output(&["journal", "verify"]).ok();
    ploy.assert_replays(earlier.task());

    let model = Model::script([say("In short: no.")]);
    assert_eq!(ploy.start(&["resume", "--model", &model.url()]).finish().answer(), "In short: no.");
}

#[test]
fn old_conversations_expire_only_once_a_retention_is_set() {
    let ploy = Ploy::headless();
    let recent = chat(&ploy, "recent", "Hi.", &[]);
    let journal = Journal::new(ploy.home());
    let mut step = journal.conversation(TaskId::parse(recent.task()).unwrap()).unwrap()[0].steps[0].clone();
    let Event::Received(Input::Submitted(submission)) = &mut step.events[0] else { panic!() };
    let old = TaskId([1; 6]);
    (submission.task, submission.conversation, submission.request) = (old, old, "nine days ago".into());
    step.at.0 -= 9 * 24 * 3_600 * 1_000_000;
    journal.append(old, &step, Durability::Synced).unwrap();
    journal.checkpoint().unwrap();

    assert_eq!(listed(&ploy).len(), 2);
    ploy.output(&["settings", "set", "retention_days", "10"]).ok();
    assert_eq!(listed(&ploy).len(), 2);
    ploy.output(&["settings", "set", "retention_days", "7"]).ok();
    chat(&ploy, "today", "Hi.", &[]);
    assert!(!on_disk(&ploy, "nine days ago"));
    assert_eq!(listed(&ploy), ["recent: answered", "today: answered"]);
}

#[test]
fn the_page_holds_its_pictures_and_a_browser_runs_and_fetches_nothing_for_it() {
    let ploy = Ploy::headless();
    let site = Site::start(1);
    let url = site.url("/leak");
    let hostile = format!(r#"</title></pre><img src="{url}"><script>document.title = 'ran'</script>"#);
    let ended = chat(&ploy, &hostile, &hostile, &["--mode", "chat"]);
    Journal::new(ploy.home())
        .keep_picture(TaskId::parse(ended.task()).unwrap(), Ticket(1), b"pixels")
        .unwrap();
    let page = ploy.folder().join("page.html");
    fs::write(&page, ploy.output(&["journal", "show", "last", "--html"]).ok()).unwrap();

    let options = [
        "--headless",
        "--no-sandbox",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--disable-background-networking",
        "--dump-dom",
    ];
    let shown = ploy.other_command("chromium").args(options).arg(&page).output().unwrap().stdout;
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains(&format!("<title>Ploy task {}</title>", ended.task())), "{shown}");
    assert!(shown.contains("&lt;script&gt;document.title") && !shown.contains("<script"));
    assert!(shown.contains(r#"src="data:image/png;base64,cGl4ZWxz""#) && shown.matches("<img").count() == 1);
    assert!(site.hits().is_empty());
}
