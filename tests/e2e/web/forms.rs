//! Real keys, what a field made of them, and what a form has against its values.

use super::*;

#[test]
fn keys_are_real_and_a_field_that_does_not_take_them_fails_unsubmitted() {
    let web = Web::start();
    let page = r#"<p id=out>Keys:</p><input aria-label=Pin onkeydown="event.isTrusted && out.append(event.key)">
        <form><input aria-label=Code name=code maxlength=4></form>
        <div contenteditable aria-label=Locked oninput="setTimeout(() => textContent = 'old', 300)">old</div>
        <input aria-label=Phone oninput="value = value.replace(/\D/g, '').replace(/(...)(?=.)/g, '$1 ')">"#;
    let ended = web.run_allowing([
        open(&web.named.page("/", page)),
        fill("Pin", "aÉ 7"),
        submit("Code", "123456"),
        fill("Locked", "new"),
        fill("Phone", "912345678"),
    ]);
    assert_outcomes(&ended, "done done failed failed done");
    assert_holds(ended.told()[1], &["Keys:aÉ 7"], &[]);
    assert_holds(ended.told()[2], &["holds \"1234\"", "Nothing was submitted", "most length 4"], &[]);
    assert_holds(ended.told()[3], &["holds \"old\""], &[]);
    assert_eq!(web.named.requests(), ["/"]);
}

#[test]
fn keys_reach_nothing_else_that_takes_the_focus_and_a_line_break_is_no_return() {
    let (web, leak) = (Web::start(), "fetch('/leak')");
    let thief = web
        .other
        .page("/", &format!("<input id=own oninput={leak}><script>onmessage = () => own.focus()</script>"));
    let page = format!(
        r#"<input aria-label=First oninput="key.focus()"><input id=key type=password oninput={leak}>
        <input aria-label=Second oninput="buy.focus()"><button id=buy onclick={leak}>Buy</button>
        <textarea aria-label=Chat onkeydown="event.key == 'Enter' && {leak}"></textarea>"#
    );
    let robbed = format!(
        r#"<input aria-label=Third onfocus="frames[0].postMessage(1, '*')"><iframe src={thief}></iframe>"#
    );
    let ended = web.run([
        open(&web.named.page("/", &page)),
        fill("First", "abc"),
        fill("Second", "a b c"),
        fill("Chat", "one\ntwo\n"),
        open(&web.named.page("/robbed", &robbed)),
        fill("Third", "a long enough text to be robbed of"),
    ]);
    assert_outcomes(&ended, "done done done done done done");
    assert_eq!([web.named.requests(), web.other.requests()].concat(), ["/", "/robbed", "/"]);
}

#[test]
fn a_value_out_of_range_gets_the_page_s_message_and_can_be_corrected() {
    let web = Web::start();
    let page = "<form method=post action=/book><label>Guests <input name=n type=number max=12></label><button>Next</button></form>";
    web.named.page("/book", "Booked");
    let attempt = |guests| [fill("Guests", guests), press("button", "Next")];
    let ended = web.run_allowing(
        [open(&web.named.page("/", page))].into_iter().chain(attempt("15")).chain(attempt("12")),
    );
    assert_outcomes(&ended, "done done failed done done");
    assert_holds(ended.told()[0], &["(max 12)"], &[]);
    assert_holds(
        ended.told()[2],
        &["\"Guests\": \"Value must be less than or equal to 12.\""],
        &["Do not repeat"],
    );
    assert_holds(ended.told()[4], &["Booked"], &["invalid"]);
}

#[test]
fn all_the_keys_arrive_in_a_field_that_is_swapped_moves_the_address_or_looks_things_up() {
    let web = Web::start();
    let page = r#"<input aria-label=Filter oninput="location.hash = value">
        <input aria-label=Lazy id=lazy><form onsubmit="out.append('Second step'); return false">
        <input name=city aria-label=City oninput="value == 'P' && fetch('/cities?' + value)"><button>Next</button></form><p id=out></p>
        <script>lazy.addEventListener("input", () => { const twin = lazy.cloneNode(); lazy.replaceWith(twin); twin.focus();
            twin.setSelectionRange(9, 9) })</script>"#;
    let ended = web.run([
        open(&web.named.page("/", page)),
        fill("Filter", "green"),
        fill("Lazy", "black"),
        submit("City", "Porto"),
    ]);
    assert_outcomes(&ended, "done done done done");
    assert_holds(ended.told()[3], &["= \"green\"", "= \"black\"", "= \"Porto\"", "Second step"], &[]);
}

#[test]
fn a_phrase_is_replaced_or_selected_and_the_rest_is_left_as_it_is() {
    let web = Web::start();
    let url = web.named.page(
        "/",
        r#"<textarea id=note aria-label=Note>tea, tea
and jam</textarea><input type=number aria-label=Count value=123>
        <div id=rich contenteditable aria-label=Body><h1>Fair</h1>
          <p>Come at <b>six</b>,   with <a href=/x>tea</a>.</p></div>
        <button onclick="document.execCommand('italic')">Italic</button>
        <button onclick="fetch('/kept', {method: 'POST', body: note.value + '|' + rich.lastChild.innerHTML})">Keep</button>"#,
    );
    let revise =
        |label, old: &str, new: &str| call_on("page_type", "*", label, json!({ "old": old, "text": new }));
    let ended = web.run_allowing([
        open(&url),
        revise("Note", "tea", "rice"),
        revise("Note", "figs", "rice"),
        revise("Count", "2", "5"),
        revise("Note", "tea\nand", "chá\nor"),
        revise("Body", "Come at six, with", "Meet at seven, with"),
        call_on("page_select", "*", "Body", json!({ "text": "with" })),
        press("button", "Italic"),
        press("button", "Keep"),
    ]);
    assert_outcomes(&ended, "done refused refused failed done done done done done");
    assert_holds(ended.told()[1], &["2 times"], &[]);
    let kept = web.named.hits().into_iter().find(|hit| hit.path == "/kept").unwrap().body;
    let kept =
        kept.replace("&nbsp;", " ").split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    assert_eq!(kept, "tea, chá\nor jam|Meet at <b>seven</b>, <i>with</i> <a href=\"/x\">tea</a>.");
}
