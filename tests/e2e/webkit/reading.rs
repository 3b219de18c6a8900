//! The main text of pages that hide it, cover it or raise their digits, on both engines.

use ploy_runtime::action::Direction;
use ploy_runtime::web::PageAction;
use ploy_testkit::web::{HTML, Site};

use super::browser::Visitor;

const PROSE: &str =
    "<p>Green tea has been grown on the island since the nineteenth century, by the same family.</p>";

#[test]
fn a_page_that_no_script_reveals_is_read_with_or_without_a_sandbox() {
    let site = Site::start(2);
    let article = format!(
        "<h1>Tea</h1>{PROSE}<p hidden>HIDDEN</p><a href=#more>More</a><script src=/missing.js></script>"
    );
    let policies = ["default-src 'self' 'unsafe-inline'", "sandbox"];
    // WebKit runs no script at all in a sandboxed page, not even Ploy's.
    for (mut visitor, policies) in Visitor::each().zip([&policies[..], &policies[..1]]) {
        for &policy in policies {
            for veil in [
                "<html style='visibility: hidden'>",
                "<body style='opacity: 0'>",
                "<div style='display: none'>",
            ] {
                let html = format!("<!doctype html>{veil}{article}");
                let url = site.route("/", move |_, responder| {
                    let headers = [
                        ("Content-Type", HTML),
                        ("Cache-Control", "no-store"),
                        ("Content-Security-Policy", policy),
                    ];
                    responder.head(200, &headers)?;
                    responder.send(&html)
                });
                let page = visitor.opens(&url);
                assert!(
                    page.text.contains("Green tea") && !page.text.contains("HIDDEN"),
                    "{veil} {policy}: {page:#?}"
                );
            }
            assert!(visitor.does(PageAction::Scroll(Direction::Down)).is_unmoved);
            assert!(visitor.clicks("More").url.ends_with("#more"));
        }
        // What shows is the page, however much more is hidden.
        let covered =
            site.page("/covered", &format!("<p>Closed today</p><div hidden>{}</div>", PROSE.repeat(9)));
        assert_eq!(visitor.opens(&covered).text, "Closed today");
    }
}

#[test]
fn dialogs_and_long_pop_ups_stay_out_of_the_main_text() {
    let site = Site::start(2);
    let terms = "<p>Our partners store and read information on your device, for the purposes that are named here.</p>";
    let partners = "<label><input type=checkbox> Partner</label>".repeat(300);
    let player = "<div role=dialog aria-hidden=true><p>Beginning of dialog window. Escape will close it.</p><button>Done</button></div>";
    let page = |path: &str, pop_up: &str| {
        let article =
            format!("<article><h1>Tea</h1>{player}{}<a href=/more>More</a></article>", PROSE.repeat(8));
        site.page(
            path,
            &format!("{article}<div {pop_up}>{}{partners}<button>Reject</button></div>", terms.repeat(40)),
        )
    };
    let pages = [page("/a", "role=dialog"), page("/b", "style='position: fixed; inset: 0; overflow: auto'")];
    let alone = site.page("/alone", &format!("<div role=dialog>{}</div>", PROSE.repeat(8)));
    for mut visitor in Visitor::each() {
        for url in &pages {
            let page = visitor.opens(url);
            assert!(
                page.text.contains("Green tea")
                    && !page.text.contains("partners")
                    && !page.text.contains("Escape"),
                "{}",
                page.text
            );
            assert!(page.pop_up.starts_with("Our partners"), "{}", page.pop_up);
            let place = |label: &str| page.elements.iter().position(|it| it.label == label).unwrap();
            assert!(place("Reject") < place("More") && place("More") < 100);
        }
        assert!(visitor.opens(&alone).text.contains("Green tea"));
    }
}

#[test]
fn an_article_keeps_its_lead_and_its_sections_and_loses_the_teasers_of_others() {
    let site = Site::start(2);
    let teasers = "<div><h3><a href=/other>Ten kettles that we liked</a></h3><p>They all boil water, and some of them do it quietly.</p></div>".repeat(3);
    let lead = "<p>Few drinks have travelled as far as this one, and fewer still have changed so little on the way.</p>";
    let section =
        "<div id=sharing-a-pot><h2>Sharing a pot</h2><p>Pour a little into each cup in turn.</p></div>";
    let body = format!("{}{section}<div>{teasers}</div>", PROSE.repeat(30));
    let plain = site.page("/plain", &format!("<h1>Tea</h1><div>{lead}<div>{body}</div></div>"));
    let over_a_feed = site.page(
        "/feed",
        &format!("{}<div class=modal><article><h1>Tea</h1>{lead}{body}</article></div>", teasers.repeat(9)),
    );
    for mut visitor in Visitor::each() {
        for url in [&plain, &over_a_feed] {
            let text = visitor.opens(url).text.clone();
            assert!(["Few drinks", "Green tea", "each cup"].iter().all(|it| text.contains(it)), "{text}");
            assert!(!text.contains("kettles"), "{text}");
        }
    }
}

#[test]
fn a_slide_show_is_the_main_text_only_where_there_is_no_article() {
    let site = Site::start(2);
    let slide =
        "<li><p>A fishing boat comes into the harbour at dawn, after nine days of bad weather at sea.</p>";
    let slides = format!("<div class=photo-gallery><ul>{}</ul></div>", slide.repeat(90));
    let within =
        site.page("/within", &format!("<article><h1>Tea</h1>{}{slides}</article>", PROSE.repeat(30)));
    let alone = site.page("/alone", &format!("<article><h1>Boats</h1>{PROSE}{slides}</article>"));
    for mut visitor in Visitor::each() {
        let page = visitor.opens(&within);
        assert!(page.text.contains("Green tea") && !page.text.contains("harbour"), "{}", page.text);
        assert!(page.rest.contains("harbour"), "{}", page.rest);
        assert!(visitor.opens(&alone).text.contains("harbour"));
    }
}

#[test]
fn raised_digits_are_neither_a_power_nor_a_part_of_the_number() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        "<p>It has 38<sup>2</sup> rooms<p>In 1883<sup><a href=#n>12</a></sup> it grew<p>Only €40<a href=#n><sup>11</sup></a> each",
    );
    for mut visitor in Visitor::each() {
        assert_eq!(visitor.opens(&url).text, "It has 38² rooms\nIn 1883 [12] it grew\nOnly €40 [11] each");
    }
}
