//! The plan, and taking an answer elsewhere.

use std::fs;

use ploy_journal::{Durability, Journal};
use ploy_runtime::event::Event;
use ploy_runtime::model::PlanStep;
use ploy_testkit::*;

use super::{clipboard, saved_file, with_opener};

/// Only an embedded model plans, so this gives a scripted task's record a plan, in the app's own journal.
pub fn record_with_plan(ploy: &Ploy, request: &str, plans: &[[(&str, bool); 2]]) {
    let other = Ploy::headless();
    other.run(&Model::script([say("OK.")]), request, &["--mode", "chat"]).finish();
    let (from, to) = (Journal::new(other.home()), Journal::new(ploy.home()));
    let mut record = from.conversation(from.resolve("last").unwrap()).unwrap().remove(0);
    let plan = |steps: &[(&str, bool); 2]| {
        Event::PlanUpdated(steps.map(|(text, done)| PlanStep { text: text.to_owned(), done }).into())
    };
    record.steps[1].events.extend(plans.iter().map(plan));
    fs::create_dir_all(ploy.home()).unwrap();
    record.steps.iter().for_each(|step| to.append(record.id, step, Durability::Synced).unwrap());
    to.checkpoint().unwrap();
}

#[test]
fn the_latest_plan_is_shown_with_its_ticks() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    record_with_plan(
        &ploy,
        "shop",
        &[[("Write", false), ("Save", false)], [("Write", true), ("Save", false)]],
    );
    let app = App::open(&ploy);
    app.click(".opener");
    app.see(".plan");
    assert_eq!(app.texts(".plan li:has(.done)"), ["Write"]);
    assert_eq!(app.texts(".plan li:not(:has(.done))"), ["Save"]);
}

#[test]
fn an_answer_and_its_code_are_copied_and_the_conversation_is_saved_as_a_page() {
    let desktop = Desktop::start();
    let model = Model::script([say("Run **this** <script>x</script>\n\n```\nls -l\n```")]);
    let (ploy, opened) = with_opener(Ploy::on(&desktop), &desktop);
    let app = App::with_model(&ploy, &model);
    App::activate(&desktop);
    app.ask("hello <b>you</b>");
    app.click(".turn-tools .copy");
    wait_until("the answer to be copied", || {
        clipboard(&desktop).trim() == "Run this <script>x</script>\n\nls -l"
    });
    app.click(".code .copy");
    wait_until("the code to be copied", || clipboard(&desktop).trim() == "ls -l");

    app.click("#export-page");
    let path = saved_file(&app, &desktop);
    let page = fs::read_to_string(&path).unwrap();
    for part in
        ["<h1>hello &lt;b&gt;you", "<p>Run <strong>this</strong> &lt;script&gt;", "<pre>ls -l\n</pre>"]
    {
        assert!(page.contains(part), "{page}");
    }
    app.click(".toast button :: Show in folder");
    let folder = path.parent().unwrap().to_str().unwrap();
    wait_until("the folder to open", || fs::read_to_string(&opened).unwrap().trim() == folder);
    assert_eq!(app.finish(), ["answered"]);
}
