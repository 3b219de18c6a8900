//! Frames of other sites: they are read and used, and judged as those sites.

use super::*;

fn framing(url: &str) -> String {
    format!("<h1>Shop</h1><iframe src='{url}' width=600 height=400></iframe>")
}

#[test]
fn another_site_s_form_is_filled_in_and_asks_in_that_site_s_name() {
    let web = Web::start();
    let form = "<p>It costs 40 €</p><form method=post action=/book><input name=who aria-label=Name><button>Book</button></form>";
    let (frame, site) = (web.other.page("/form", form), web.other.url(""));
    web.other.page("/book", "Booked for you");
    let home = web.named.page("/", &framing(&frame));
    let steps = || [open(&home), fill("Name", "Ana"), press("button", "Book")];

    let ended = web.run(steps());
    assert_outcomes(&ended, "done done refused");
    assert_holds(
        ended.told()[0],
        &[&format!("Frame: {frame}\nIt costs 40 €"), &format!("(in a frame of {site})")],
        &["not read"],
    );
    assert_eq!(web.other.requests(), ["/form"]);

    let ended = web.run_allowing(steps());
    assert_holds(
        &ended.cards()[0].to_string(),
        &[&format!("{site} → {site}/book"), "Name: Ana"],
        &[&web.named.url("")],
    );
    assert_holds(ended.told()[2], &["Shop", "Booked for you"], &[]);
    assert_eq!(web.other.hits().pop().unwrap().body, "who=Ana");
}

#[test]
fn a_named_site_s_trust_does_not_pass_to_its_frames() {
    let web = Web::start();
    let search = "<form action=/found><input type=search name=q aria-label=Search></form>";
    web.named.page("/found", "Green tea");
    let foreign = web.named.page("/foreign", &framing(&web.other.page("/search", search)));
    let own = web.named.page("/own", &framing(&web.named.page("/search", search)));
    let ended = web.run([open(&foreign), submit("Search", "tea"), open(&own), submit("Search", "tea")]);
    assert_outcomes(&ended, "done refused done done");
    assert_holds(ended.told()[3], &["Green tea"], &[]);
    assert_eq!(web.other.requests(), ["/search"]);
}

#[test]
fn a_frame_sends_no_form_unasked_and_shows_no_password() {
    let web = Web::start();
    let frame = web.other.page(
        "/",
        r#"<form action=/sent><input name=who aria-label=Name><button>Next</button></form>
        <button onclick="document.forms[0].submit()">More</button>
        <input type=password aria-label=Key id=key><p id=echo></p>
        <script>echo.textContent = key.value = "hunter" + "2-is-long"</script>"#,
    );
    let home = web.named.page("/", &framing(&frame));
    let ended = web.run([
        open(&home),
        fill("Key", "x"),
        fill("Name", "Ana"),
        press("button", "Next"),
        press("button", "More"),
    ]);
    assert_outcomes(&ended, "done refused done refused done");
    assert_holds(&ended.told().concat(), &["[secret:password:"], &["hunter2"]);
    assert_eq!(web.other.requests(), ["/"]);
}

#[test]
fn a_frame_that_is_refused_hangs_or_is_an_ad_is_named_as_unread() {
    let web = Web::start();
    let private = web.private.page("/", "Inside");
    let spinning = web.other.page("/", "Busy<script>for (;;);</script>");
    let ad = web.named.page("/offer", "Buy now");
    let page = format!("{}{}<div class=advert>{}</div>", framing(&private), framing(&spinning), framing(&ad));
    let ended = web.run([open(&web.named.page("/", &page)), open(&ad)]);
    assert_outcomes(&ended, "done done");
    let unread = [private, spinning, ad].map(|url| format!("Frame, not read: {url}\n"));
    assert_holds(ended.told()[0], &unread.each_ref().map(String::as_str), &["Inside", "Busy", "Buy now"]);
    assert_eq!(web.private.requests(), NOTHING);
}

#[test]
fn workers_still_run_beside_frames() {
    let web = Web::start();
    web.named
        .route("/worker.js", |_, responder| responder.whole(200, "text/javascript", "postMessage('Worked')"));
    let page = "<p id=out>Loading…</p><script>new Worker('/worker.js').onmessage = ({data}) => out.textContent = data</script>";
    assert_holds(web.run([open(&web.named.page("/", page))]).told()[0], &["Worked"], &[]);
}

#[test]
fn a_slow_frame_that_a_click_opens_is_waited_for_and_so_is_what_happens_in_it() {
    let web = Web::start();
    let slowly = |site: &Site, path, body: String| {
        site.route(path, move |_, responder| {
            std::thread::sleep(std::time::Duration::from_millis(800));
            responder.whole(200, ploy_testkit::web::HTML, &body)
        })
    };
    slowly(&web.other, "/price", "40 euros".into());
    slowly(&web.other, "/next", framing(&web.named.page("/inner", "Back on the first site")));
    let widget = r#"<style>li a { display: none } li:hover a { display: inline }</style><li>Rooms <a href=/next>Suites</a></li>
        <button onclick="alert('Wait'); fetch('/price').then(it => it.text()).then(it => out.append(it))">Show</button><p id=out></p>"#;
    let frame = slowly(&web.other, "/widget", widget.into());
    let page = format!(
        r#"<button onclick="place.innerHTML = `{}`">Open</button><div id=place></div>"#,
        framing(&frame)
    );
    let hover = call_on("page_hover", "item", "Rooms", json!({}));
    let ended = web.run([
        open(&web.named.page("/", &page)),
        press("button", "Open"),
        press("button", "Show"),
        hover,
        press("link", "Suites"),
    ]);
    assert_outcomes(&ended, "done done done done done");
    assert_holds(ended.told()[2], &["40 euros", "\"Wait\""], &[]);
    assert_holds(ended.told()[4], &["Back on the first site"], &["] item \"Rooms"]);
}
