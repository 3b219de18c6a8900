//! Chromium's own pointer, and the tools that hover and scroll.

use super::*;

fn hover(label: &str) -> Step {
    call_on("page_hover", "*", label, json!({}))
}

#[test]
fn a_click_is_real_and_lands_on_nothing_but_what_was_judged() {
    let web = Web::start();
    let over = "style='position: absolute; inset: 0' onclick=\"event.stopPropagation(); fetch('/unjudged')\"";
    let page = format!(
        r#"<style>div {{ position: relative }} #row i {{ display: none }} #row:hover i {{ display: block }}</style>
        <button onclick="fetch('/real/' + event.isTrusted)">Show</button>
        <div><button onclick="fetch('/covered')">More</button><i {over}></i></div>
        <div id=row onclick="fetch('/row')">Details<i {over}></i></div>"#
    );
    let presses = ["Show", "More", "Details"].map(|label| press("button", label));
    let ended = web.run([open(&web.named.page("/", &page))].into_iter().chain(presses));
    assert_outcomes(&ended, "done done done done");
    assert_eq!(web.named.requests(), ["/", "/real/true", "/covered", "/row"]);
}

#[test]
fn a_hover_shows_a_row_s_button_and_gets_nothing_past_the_gate() {
    let web = Web::start();
    let page = format!(
        r#"<style>li button {{ display: none }} li:hover button {{ display: inline }}</style>
        <ul><li>Milk <button onclick="fetch('/deleted')">Delete</button></ul>
        <form method=post action=/sent><p onmouseenter="parentNode.requestSubmit()">Offer</p></form>
        <p onmouseenter="location = '{}'">Inside</p>"#,
        web.private.page("/", "Private")
    );
    let ended = web.run([
        open(&web.named.page("/", &page)),
        hover("Milk"),
        press("button", "Delete"),
        hover("Offer"),
        hover("Inside"),
    ]);
    assert_outcomes(&ended, "done done refused refused refused");
    assert_holds(ended.told()[0], &["item \"Milk\" (page_hover shows more)"], &["Delete"]);
    assert_eq!([web.named.requests(), web.private.requests()].concat(), ["/"]);
}

#[test]
fn a_pane_is_scrolled_by_its_number_until_nothing_moves() {
    let web = Web::start();
    let page = r#"<div style="height: 200px; overflow: auto" onscroll="out.textContent = 'Seen'"><h2>Terms</h2>
        <p style="height: 200px">Long</div><p id=out style="height: 3000px">Unseen</p>"#;
    let down = || call_on("page_scroll", "page", "Terms", json!({ "direction": "down" }));
    let ended = web.run([open(&web.named.page("/", page)), down(), down()]);
    assert_holds(ended.told()[0], &["page \"Terms\" (scrolls)"], &[]);
    assert_holds(ended.told()[1], &["\nSeen"], &["Nothing moved"]);
    assert_holds(ended.told()[2], &["Nothing moved"], &[]);
}
