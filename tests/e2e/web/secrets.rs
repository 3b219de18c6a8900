//! Passwords and card numbers that a page itself puts in an address.

use ploy_testkit::web::HTML;

use super::*;

/// The script fills the fields just before it sends them, so no reading has seen their values.
const FORM: &str = r#"<meta charset=utf-8><form id=entry action=/in>
    <input type=password name=colour hidden><input name=n autocomplete=cc-number hidden><input name=user value=ana></form>
    <script>const fill = () => { entry.colour.value = "tr0ub4dor & três"; entry.n.value = "5555 4444 3333 1111" }</script>"#;
const SENT: &str = "colour=tr0ub4dor+%26+tr%C3%AAs&n=5555+4444+3333+1111&user=ana";

#[test]
fn what_secret_fields_held_is_hidden_everywhere_and_still_reaches_its_site() {
    let web = Web::start();
    web.named.route("/in", |hit, responder| {
        let query = hit.path.replace("/in?", "").replace('%', "%25").replace('&', "%26");
        responder.head(302, &[("Location", &format!("/welcome?from={query}"))])
    });
    let locked = web.named.page("/locked", "Inside").replace("://", "://ana:0pen5esame@");
    let welcome = format!(
        r#"<title>tr0ub4dor &amp; três</title><p>You sent tr0ub4dor &amp; três and 5555444433331111.
        <a href="/in?{SENT}">Again</a> <a href="{locked}">Locked</a>"#
    );
    web.named.route("/welcome", move |_, responder| responder.whole(200, HTML, &welcome));
    let home =
        web.named.page("/", &format!("{FORM}<button onclick='fill(); entry.submit()'>Onward</button>"));
    let model =
        script([open(&home), press("button", "Onward"), press("link", "Again"), press("link", "Locked")]);
    let ended = web.ploy.run(&model, REQUEST, &AUTONOMOUS).finish_answering("allow");
    assert_outcomes(&ended, "done done done done");
    assert_holds(&ended.cards()[0].to_string(), &["/in?colour=[secret:password:", "&user=ana"], &[]);
    let requests = web.named.requests();
    assert_eq!(requests.iter().filter(|path| **path == format!("/in?{SENT}")).count(), 2, "{requests:?}");
    assert_holds(ended.told()[3], &["Inside"], &[]);

    // Each of these leaves as it loads, the second with no form to submit.
    let at_once = web
        .named
        .page("/now", &format!("{FORM}<script>fill(); entry.colour.type = 'text'; entry.submit()</script>"));
    let moves = format!(
        "{FORM}<script>fill(); location = '/gone/' + encodeURIComponent(entry.colour.value)</script>"
    );
    let refused = web.run([open(&at_once)]);
    assert_outcomes(&refused, "refused");
    let moved = web.run([open(&web.named.page("/moves", &moves))]);
    assert_holds(moved.told()[0], &["/gone/[secret:password:"], &[]);

    for ended in [ended, refused, moved] {
        let export = web.ploy.output(&["journal", "export", ended.task()]).ok();
        for seen in [export, json!(ended.events).to_string(), model.last_request().text()] {
            assert_holds(
                &seen,
                &["[secret:password:"],
                &["tr0ub4dor", "5555+4444", "5555%2B", "55554444", "0pen5esame"],
            );
        }
    }
}
