//! The plan, and taking an answer elsewhere.

use std::fs;

use ploy_testkit::*;

use super::{clipboard, saved_file, with_opener};

/// A call with a checklist beside it.
pub fn planning(checklist: &str, sum: &str) -> Step {
    let calls = vec![("calculate".into(), json!({ "expression": sum }).to_string())];
    Step::Reply { text: checklist.into(), calls, finish_reason: "tool_calls" }
}

#[test]
fn a_models_checklist_is_its_plan_and_the_latest_is_shown_with_its_ticks() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let model = Model::script([
        planning("Three things.\n- [ ] Add\n- [ ] Double\n- [ ] Pay", "2+3"),
        planning("- [x] Add\n- [ ] Double\n- [ ] Pay", "5*2"),
        say("- [x] Add\n- [x] Double\n- [ ] Pay\n\nIt is 10, and I can't pay."),
    ]);
    let ended = ploy.run(&model, "add, double and pay", &["--mode", "search"]).finish();
    assert_eq!((ended.all("plan_updated").len(), ended.answer()), (3, "It is 10, and I can't pay."));
    let shown = model.last_request();
    assert!(shown.texts("system")[0].contains("- [ ] step") && shown.text().contains("- [x] Add"));

    let app = App::open(&ploy);
    app.click(".opener");
    app.see(".plan");
    assert_eq!(app.texts(".plan li:has(.done)"), ["Add", "Double"]);
    assert_eq!(app.texts(".plan li:not(:has(.done))"), ["Pay"]);
    let page = app.see("main");
    assert!(page.contains("Three things.") && page.matches("Double").count() == 1, "{page}");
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
