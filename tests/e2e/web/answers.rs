//! Searching, and what is said under the answer.

use super::*;

#[test]
fn a_form_that_was_not_sent_is_a_doubt_whatever_the_answer_says() {
    let web = Web::start();
    let form = web.named.page(
        "/contact",
        "<form method=post action=/sent><input name=m aria-label=Message><button>Send</button></form>",
    );
    let steps =
        [open(&web.named.url("/gone")), open(&form), fill("Message", "Hello"), press("button", "Send")];
    let ended = web.run(steps);
    assert_outcomes(&ended, "failed done done refused");
    let doubts = ended.all("task_ended")[0]["doubts"].to_string();
    assert_holds(
        &doubts,
        &["nobody was there to ask: Click the button", "Send"],
        &["Failed", "Nothing was changed"],
    );
}

#[test]
fn an_answer_is_checked_against_the_pages_that_were_read() {
    let web = Web::start();
    let read = web
        .other
        .page("/tea", "<title>Chá</title><p>A fábrica abriu em 1883. Produz 1.250,5 kg por mês.</p>");
    let unread = web.other.page("/unread", "It employs 40 people.");
    web.engine.index("Island tea", &read, "The oldest factory");
    web.engine.index("More tea", &unread, "It employs 40 people");
    let answer =
        format!(r#"It makes 1,250.5 kg a month ({read}), "the best in Europe", with 40 people ({unread})."#);
    let model = Model::script([search("island tea"), open(&read), say(&answer)]);
    let ended =
        web.ploy.run(&model, "search the web for island tea", &["--approvals", "autonomous"]).finish();

    assert_holds(
        ended.told()[0],
        &[&format!("[1] link \"Island tea\" -> {read}\n"), "The oldest factory"],
        &["Sponsored", "uddg"],
    );
    assert_eq!((ended.status(), ended.answer()), ("unverified", answer.as_str()));
    let notes = [
        "2 web look-ups",
        &format!("Page read: \"Chá\" {read}"),
        &format!("1,250.5 comes from {read}: \"Produz 1.250,5 kg por mês.\""),
        &format!("Cited but not read: {unread}"),
        "Quotation not found in the pages read: \"the best in Europe\"",
        "Figure not found in the pages read: 40",
    ];
    assert_holds(&ended.notes(), &notes, &[]);
}

#[test]
fn searxng_is_read_by_a_task_and_tried_by_the_doctor() {
    let web = Web::start();
    let results = json!({ "results": [{ "url": web.other.page("/", "Tea"), "title": "Chá", "content": "Dos Açores" }] }).to_string();
    let searx = web
        .engine
        .site
        .route("/search", move |_, responder| responder.whole(200, "application/json", &results));
    let ploy = web.ploy.clone().env("PLOY_SEARCH_URL", format!("{searx}?q={{query}}&format=json"));
    let ended =
        ploy.run(&script([search("chá & mel"), open(&web.other.url("/"))]), REQUEST, &AUTONOMOUS).finish();
    assert_outcomes(&ended, "done done");
    assert_holds(ended.told()[0], &["\"Chá\"", "Dos Açores"], &[]);
    ploy.output(&["doctor", "--web"]);
    assert_eq!(
        web.engine.site.requests(),
        ["/search?q=ch%C3%A1%20%26%20mel&format=json", "/search?q=weather%20in%20Lisbon&format=json"]
    );
}

#[test]
fn what_was_looked_up_is_written_in_an_app() {
    let desktop = Desktop::start();
    let web = Web::with(Ploy::on(&desktop));
    web.engine.index("Tea price", &web.other.page("/", "<p>Price: 7,50 €</p>"), "");
    let file = desktop.write("tea.txt", "");
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    desktop.await_window("tea.txt");
    let price = |request: &Request| {
        Some(request.text().lines().find_map(|line| line.strip_prefix("Price: "))?.to_owned())
    };
    let model = Model::script([
        search("tea price"),
        press("link", "Tea price"),
        open_app("Mousepad"),
        then(move |request| type_text(&price(request).unwrap())),
        press_keys("ctrl+s"),
        say("I wrote 7,50 € in the file."),
    ]);
    let request = "search the web for the price of tea and write it in Mousepad";
    let ended = web.ploy.run(&model, request, &["--approvals", "autonomous"]).finish();
    assert_eq!((ended.field("task_started", "mode"), ended.status()), (vec!["both"], "unverified"));
    assert_holds(&ended.notes(), &["7,50 comes from", "screen"], &[]);
    wait_until("the saved file", || std::fs::read_to_string(&file).unwrap().trim_end() == "7,50 €");
}
