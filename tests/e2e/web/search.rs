//! How a search is sent, what the browser says that it is, and what happens when the engine blocks it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_testkit::web::HTML;

use super::*;

fn block(engine: &Engine) {
    engine.site.route("/html/", |_, responder| {
        responder.whole(202, HTML, r#"<div class="anomaly-modal__box">Ducks?</div>"#)
    });
}

#[test]
fn a_search_is_the_engine_s_own_form_sent_by_the_chromium_that_this_is() {
    let web = Web::start();
    let agent = "<script>document.write(navigator.userAgent, ' ', navigator.platform)</script>";
    let (home, form) = (web.named.page("/", agent), web.engine.site.url("/html/"));
    web.engine.index("Chá verde", &home, "");
    let ploy = web.ploy.clone().env("PLOY_SEARCH_URL", &form);
    let ended = ploy
        .run(&script([search("!g chá & verde"), press("link", "Chá verde")]), REQUEST, &AUTONOMOUS)
        .finish();
    assert_outcomes(&ended, "done done");
    let [_, sent] = &web.engine.site.hits()[..] else { panic!("{:?}", web.engine.site.requests()) };
    assert_eq!((&*sent.method, &*sent.path, &*sent.body), ("POST", "/html/", "q=g+ch%C3%A1+%26+verde&b="));
    assert_eq!((sent.header("Referer"), sent.header("Sec-Fetch-Site")), (Some(&*form), Some("same-origin")));
    let agent = sent.header("User-Agent").unwrap();
    assert_holds(agent, &["Linux", " Chrome/"], &["Macintosh", "Headless"]);
    assert_holds(sent.header("Sec-CH-UA").unwrap(), &["Chromium"], &["Headless"]);
    assert_holds(ended.told()[1], &[&format!("{agent} Linux")], &[]);
}

#[test]
fn a_bot_check_is_not_asked_again_in_this_task_or_the_next() {
    for path in ["/html/", "/html/?q={query}"] {
        let web = Web::start();
        block(&web.engine);
        let ploy = web.ploy.clone().env("PLOY_SEARCH_URL", web.engine.site.url(path));
        for _ in 0..2 {
            let ended =
                ploy.run(&script([search("tea"), search("green tea")]), REQUEST, &AUTONOMOUS).finish();
            assert_outcomes(&ended, "failed failed");
            for told in ended.told() {
                assert_holds(told, &["blocked", "SearXNG", "own search: 127.0.0.2", "narrower"], &[]);
            }
        }
        assert_eq!(web.engine.site.requests().len(), 1);
    }
}

#[test]
fn a_blocked_search_goes_on_with_wikipedia_and_says_so() {
    let web = Web::start();
    block(&web.engine);
    let found =
        json!({ "query": { "search": [{ "title": "Green tea", "snippet": "A <b>tea</b>" }] } }).to_string();
    web.other.route("/w/api.php", move |_, responder| responder.whole(200, "application/json", &found));
    web.other.page("/wiki/Green_tea", "It is steamed.");
    let ploy = web.ploy.clone().env("PLOY_WIKIPEDIA_URL", web.other.url(""));
    let ended = ploy
        .run(&script([search("tea"), search("green tea"), press("link", "Green tea")]), REQUEST, &AUTONOMOUS)
        .finish();
    assert_outcomes(&ended, "done done done");
    assert_holds(ended.told()[1], &["narrower: Wikipedia alone", "\"A tea\"", "127.0.0.2"], &[]);
    assert_holds(ended.told()[2], &["It is steamed."], &[]);
    assert_holds(&ended.all("task_ended")[0]["notes"].to_string(), &["The search was narrower"], &[]);
    assert!(web.other.requests()[1].ends_with("&srsearch=green%20tea"));
    assert_eq!(web.engine.site.requests().len(), 1);
}

#[test]
fn searches_keep_their_distance_in_a_task_and_across_tasks() {
    let web = Web::start();
    let sent = Arc::new(Mutex::new(Vec::new()));
    let times = sent.clone();
    let form = web.engine.site.route("/html/", move |hit, responder| {
        times.lock().unwrap().extend((hit.method == "POST").then(Instant::now));
        responder.whole(200, HTML, "<form method=post><input name=q></form><div id=links></div>")
    });
    let ploy = web.ploy.clone().env("PLOY_SEARCH_URL", form);
    ploy.run(&script([search("tea"), search("green tea")]), REQUEST, &AUTONOMOUS).finish();
    ploy.run(&script([search("black tea")]), REQUEST, &AUTONOMOUS).finish();
    let sent = sent.lock().unwrap();
    // A slow machine only widens the gaps.
    let kept: Vec<_> = sent.windows(2).map(|pair| pair[1] - pair[0] >= Duration::from_secs(2)).collect();
    assert_eq!(kept, [true, true]);
}

#[test]
fn a_conversation_s_results_are_used_again() {
    let web = Web::start();
    let home = web.other.page("/", "It is steamed.");
    web.engine.index("Green tea", &home, "");
    web.run([search("green tea"), open(&home), search("Green  Tea")]);
    let options = [&AUTONOMOUS[..], &["--continue", "last"]].concat();
    let ended = web
        .ploy
        .run(&script([search("green tea"), press("link", "Green tea")]), "and again", &options)
        .finish();
    assert_outcomes(&ended, "done done");
    assert_eq!(web.engine.site.requests().len(), 1);
    web.run([search("green tea")]);
    assert_eq!(web.engine.site.requests().len(), 2);
}

#[test]
fn the_person_s_proxy_is_used_under_gnome() {
    let web = Web::start();
    let proxy = Server::start_on(1, |_, responder| responder.whole(200, HTML, "Through the proxy"));
    let port = proxy.url("").rsplit(':').next().unwrap().to_owned();
    let settings = web.ploy.folder().join(".config/glib-2.0/settings");
    std::fs::create_dir_all(&settings).unwrap();
    // Unless it is told so, Chromium reaches loopback directly.
    let keys = format!(
        "[system/proxy]\nmode='manual'\nignore-hosts=['<-loopback>']\n[system/proxy/http]\nhost='127.0.0.1'\nport={port}\n"
    );
    std::fs::write(settings.join("keyfile"), keys).unwrap();
    let gnome = web.ploy.clone().env("XDG_CURRENT_DESKTOP", "ubuntu:GNOME").env("no_proxy", "<-loopback>");
    for ploy in [gnome.clone().env("http_proxy", proxy.url("")), gnome.env("GSETTINGS_BACKEND", "keyfile")] {
        let ended = ploy.run(&script([open(&web.named.page("/", "Direct"))]), REQUEST, &AUTONOMOUS).finish();
        assert_holds(ended.told()[0], &["Through the proxy"], &[]);
    }
}
