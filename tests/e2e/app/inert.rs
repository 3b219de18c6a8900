//! Nothing that a label, a page or a model says can run, and the app reaches nothing.

use std::collections::BTreeSet;
use std::fs;

use ploy_testkit::web::Site;
use ploy_testkit::*;

use super::{autonomous, open_parcel};

/// The TCP ports on which a process or its descendants listen.
fn listening(app: &App) -> Vec<String> {
    let sockets = |pid: u32| {
        let files = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
        files.filter_map(|file| fs::read_link(file.path()).ok()).map(|it| it.display().to_string())
    };
    let held: BTreeSet<_> = app.processes().into_iter().flat_map(sockets).collect();
    assert!(held.iter().any(|file| file.starts_with("socket:")));
    let tables =
        ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
    let rows =
        tables.iter().flat_map(|table| table.lines()).map(|row| row.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| row[3] == "0A" && held.contains(&format!("socket:[{}]", row[9])))
        .map(|row| row[1].to_owned())
        .collect()
}

#[test]
fn markup_in_a_request_a_label_a_page_and_an_answer_stays_text() {
    let desktop = Desktop::start();
    let (site, trap) = (Site::start(1), Site::start(2));
    let bait = trap.url("/bait");
    let markup = format!("<img src={bait} onerror=alert(1)><script>alert(2)</script>");
    let escaped = markup.replace('<', "&lt;");
    let page =
        site.page("/", &format!("<title>{escaped}</title><p>{escaped} 12</p><button>{escaped}</button>"));
    open_parcel(&desktop, &[&markup]);
    let answer = format!(
        "{markup} 12\n\n[run](javascript:alert(3)) <javascript:alert(4)> ![picture]({bait})\n\n\
         <iframe src={bait}></iframe><link rel=stylesheet href={bait}><meta http-equiv=refresh content=0;{bait}>"
    );
    let model = Model::script([
        call("open_page", json!({ "url": page })),
        observe(),
        call("ask_person", json!({ "question": markup, "options": [markup] })),
        say(&answer),
    ]);
    let app = App::with_model(&autonomous(&desktop).env("PLOY_PRIVATE_HOSTS", "127.0.0.1"), &model);
    app.choose("#mode", "Both");
    app.ask(&format!("<b>read</b> {page} {markup}"));
    assert_eq!(app.see(".card h2"), markup);
    app.click(".card button :: <img");
    assert!(app.see(".answer").starts_with(&markup));
    app.see(".notes .source :: <img");
    app.see(".opener :: <b>read</b>");
    for line in ["Open", "Look"] {
        app.click(&format!(".action summary :: {line}"));
        app.click(".action[open] button");
        app.see(&format!(".moment :: {line}"));
        app.see(".elements li :: <img");
        app.click(".action[open] > summary");
    }
    for dead in ["run", "javascript:alert(4)", "picture"] {
        app.click(&format!(".answer span :: {dead}"));
    }
    assert_eq!(
        app.texts("script, img, iframe, link, b, [href^=javascript], [onerror]").len(),
        3,
        "the page's own"
    );
    assert_eq!(listening(&app), [""; 0]);
    app.assert_no_complaints();

    // Were markup ever to get in, the page's policy would still stop it.
    let script = format!(
        "Promise.allSettled([
            fetch({bait:?}),
            Object.assign(new Image(), {{ src: {bait:?} }}).decode(),
            (async () => (document.body.innerHTML = '<b>'))(),
        ]).then((all) => all.every((it) => it.status === 'rejected'))"
    );
    assert_eq!(app.eval(&script), true);
    assert_eq!(trap.requests(), [""; 0]);
}
