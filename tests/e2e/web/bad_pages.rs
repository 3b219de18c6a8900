//! Each way that a page can fail gives the model a clear result, and the task goes on.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use ploy_testkit::web::HTML;

use super::*;

/// Opens the address and then a good page, and gives the outcome and the text of the first.
#[track_caller]
fn opening(web: &Web, url: &str) -> String {
    let ended = web.run([open(url), open(&web.named.page("/good", "A good page"))]);
    assert_holds(ended.told()[1], &["A good page"], &[]);
    assert_eq!((ended.code, ended.status()), (Some(0), "unverified"));
    format!("{}: {}", ended.outcomes()[0], ended.told()[0])
}

#[test]
fn a_missing_or_broken_browser_is_named_with_its_fix() {
    for program in ["/nowhere/chromium", "false"] {
        let web = Web::with(Ploy::headless().env("PLOY_BROWSER", program));
        let ended = web.run([search("tea")]);
        assert_outcomes(&ended, "failed");
        assert_holds(ended.told()[0], &["PLOY_BROWSER"], &[]);
        assert_eq!(ended.answer(), "Done.");
    }
}

#[test]
fn refused_connections_http_errors_and_loops_are_failures_and_no_sources() {
    let web = Web::with(Ploy::headless());
    let dead = DeadPort::reserve();
    let empty = web.named.route("/empty", |_, responder| responder.whole(500, HTML, ""));
    let wall = web.named.route("/wall", |_, responder| {
        responder.head(401, &[("WWW-Authenticate", "Basic realm=x"), ("Content-Type", HTML)])?;
        responder.send("Members only")
    });
    let circle = web.named.redirect("/circle", "/circle");
    let good = web.named.page("/good", "A good page");
    let ended = web.run_allowing([
        open(&good),
        open(&dead.url("/")),
        read(),
        open(&web.named.url("/gone")),
        open(&empty),
        open(&wall),
        open(&circle),
    ]);
    assert_outcomes(&ended, "done failed done failed failed failed failed");
    let expected =
        ["A good page", "refused", "A good page", "HTTP 404", "HTTP 500", "own browser", "REDIRECTS"];
    ended.told().iter().zip(expected).for_each(|(told, words)| assert_holds(told, &[words], &[]));
    assert_holds(&ended.notes(), &[&good], &["/gone", "/wall"]);
}

#[test]
fn a_bad_certificate_is_not_gone_past_and_costs_no_cookies() {
    let web = Web::start();
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command
            .args(arguments.split(' '))
            .current_dir(web.ploy.folder())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
    };
    let made = openssl(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert",
    )
    .status();
    assert!(made.unwrap().success());
    struct Served(std::process::Child);
    impl Drop for Served {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }
    let mut server =
        Served(openssl("s_server -www -key key -cert cert -accept 127.0.0.2:0").spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let home = web.named.route("/", |_, responder| {
        responder.head(200, &[("Content-Type", HTML), ("Set-Cookie", "id=7")])?;
        responder.send("Hello")
    });
    let ended = web.run_allowing([open(&home), open(&format!("https://{address}/")), open(&home)]);
    assert_outcomes(&ended, "done failed done");
    assert_holds(ended.told()[1], &["certificate"], &["s_server"]);
    assert_eq!(web.named.hits().last().unwrap().header("Cookie"), Some("id=7"));
}

#[test]
fn a_page_with_no_root_element_is_an_empty_one() {
    let web = Web::start();
    let page = web.named.page("/", "Going<script>document.documentElement.remove()</script>");
    let ended = web.run([open(&page), call("page_scroll", json!({ "direction": "down" }))]);
    assert_outcomes(&ended, "done done");
    ended.told().iter().for_each(|told| assert_holds(told, &[&page], &["Going", "TypeError"]));
}

#[test]
fn a_server_that_never_answers_is_given_up_on() {
    let web = Web::start();
    assert_holds(
        &opening(&web, &web.named.route("/", |_, responder| responder.hang())),
        &["failed", "did not answer"],
        &[],
    );
}

#[test]
fn a_page_that_never_finishes_is_read_as_far_as_it_came() {
    let web = Web::start();
    let url = web.named.route("/", |_, responder| {
        responder.head(200, &[("Content-Type", HTML)])?;
        responder.send("<p>The beginning</p>".repeat(100))?;
        responder.hang()
    });
    assert_holds(&opening(&web, &url), &["done", "The beginning", "never finished"], &[]);
}

#[test]
fn a_script_that_never_ends_is_given_up_on() {
    let web = Web::start();
    let page = web.named.page("/", "<button onclick='for (;;);'>Spin</button>");
    let ended = web.run([open(&page), press("button", "Spin"), read()]);
    assert_outcomes(&ended, "done unknown done");
    assert_holds(ended.told()[1], &["stopped responding"], &[]);
}

#[test]
fn a_page_past_the_size_limit_is_refused_whether_or_not_it_says_its_size() {
    let web = Web::start();
    let declared = web.named.route("/declared", |_, responder| {
        responder.head(200, &[("Content-Type", HTML), ("Content-Length", "99000000")])?;
        responder.hang()
    });
    let endless = |media_type: &'static str| {
        web.named.route(&format!("/{}", &media_type[..4]), move |_, responder| {
            responder.head(200, &[("Content-Type", media_type)])?;
            (0..400).try_for_each(|_| responder.send(format!("<!--{}-->", "x".repeat(100_000))))
        })
    };
    let ended = web.run([
        open(&declared),
        open(&endless(HTML)),
        open(&endless("application/pdf")),
        open(&web.named.page("/", "Fine")),
    ]);
    assert_outcomes(&ended, "failed failed failed done");
    ended.told()[..3].iter().for_each(|told| assert_holds(told, &["16 MiB"], &[]));
}
