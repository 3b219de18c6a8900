//! What WKWebView does and WebKitGTK doesn't, or not on demand. The rest is in tests/e2e/webkit.

use std::sync::{Arc, mpsc};

use super::*;

const PAGE: &str = "https://example.pt/";

fn tab() -> (Tab, impl Fn() -> Vec<News>) {
    let (sender, news) = mpsc::channel();
    let filter = |url: &str, load: Load| url == PAGE && load == Load::Plain;
    (Tab::new(sender, Arc::new(filter)), move || news.try_iter().collect())
}

fn request(destination: Destination, url: &str) -> Request {
    let (is_form, is_reload, is_download, current) = (false, false, false, Some(PAGE.into()));
    Request { destination, url: url.into(), method: "GET".into(), is_form, is_reload, is_download, current }
}

fn error(domain: &str, code: isize) -> Error {
    Error { domain: domain.into(), code, description: "Offline.".into() }
}

fn send(tab: &mut Tab, id: u64) {
    assert_eq!(tab.hear(Signal::Request(id, request(Destination::Tab, PAGE))), []);
    let proceed = Order::Rule(Hold(id.to_string()), Ruling::Proceed);
    assert_eq!(tab.obey(proceed), [Command::Decide(id, Policy::Allow)]);
}

#[test]
fn apples_errors_are_named() {
    for (domain, code, expected) in [
        ("NSURLErrorDomain", -1004, LoadFailure::Refused),
        ("NSURLErrorDomain", -1003, LoadFailure::NoSuchHost),
        ("NSURLErrorDomain", -1202, LoadFailure::Certificate),
        ("NSURLErrorDomain", -999, LoadFailure::Abandoned),
        ("WebKitErrorDomain", 102, LoadFailure::Abandoned),
        ("NSURLErrorDomain", -1009, LoadFailure::Other("Offline. NSURLErrorDomain -1009".into())),
    ] {
        let (mut tab, news) = tab();
        send(&mut tab, 1);
        let _ = (tab.hear(Signal::Started), tab.hear(Signal::FailedBeforeCommit(error(domain, code))));
        assert_eq!(news().pop(), Some(News::LoadFailed(expected)));
    }
}

#[test]
fn the_end_of_a_replaced_navigation_is_no_failure_of_the_next() {
    let (mut tab, news) = tab();
    send(&mut tab, 1);
    let _ = tab.hear(Signal::Started);
    send(&mut tab, 2);
    let _ = tab.hear(Signal::FailedBeforeCommit(error("NSURLErrorDomain", -999)));
    assert!(matches!(news()[..], [News::Requesting { .. }, News::Requesting { .. }]));
}

#[test]
fn a_held_request_is_answered_once_whatever_replaces_it() {
    let (mut tab, _news) = tab();
    let ask = |id| Signal::Request(id, request(Destination::Tab, PAGE));
    assert_eq!(tab.hear(ask(1)), []);
    assert_eq!(tab.hear(ask(2)), [Command::Decide(1, Policy::Cancel)]);
    assert_eq!(tab.obey(Order::Rule(Hold("1".into()), Ruling::Proceed)), []);
    assert_eq!(tab.obey(Order::Halt), [Command::Decide(2, Policy::Cancel), Command::StopLoading]);
    assert_eq!(tab.obey(Order::Rule(Hold("2".into()), Ruling::Proceed)), []);
}

#[test]
fn frames_downloads_and_other_programs_are_ruled_on_at_once() {
    use Destination::{Frame, NewWindow};
    let post = Request { method: "POST".into(), ..request(Frame, PAGE) };
    let download = Request { is_download: true, ..request(Destination::Tab, PAGE) };
    for (request, policy, told) in [
        (request(Frame, PAGE), Policy::Allow, None),
        (request(Frame, "about:srcdoc"), Policy::Allow, None),
        (request(Frame, "https://other.pt/"), Policy::Cancel, None),
        (request(Frame, "facetime:123"), Policy::Cancel, None),
        (post, Policy::Cancel, None),
        (download, Policy::Cancel, Some(News::Download)),
        (request(NewWindow, PAGE), Policy::Cancel, Some(News::NewTab(PAGE.into()))),
        (request(Destination::Tab, "file:///a"), Policy::Cancel, Some(News::Leaving("file:///a".into()))),
    ] {
        let (mut tab, news) = tab();
        assert_eq!(
            tab.hear(Signal::Request(1, request.clone())),
            [Command::Decide(1, policy)],
            "{request:?}"
        );
        assert_eq!(news().pop(), told);
    }
}
