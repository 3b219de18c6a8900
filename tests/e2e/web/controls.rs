//! Which presses ask: by a control's language and icon, and by what a form's step sends.

use super::*;

/// A button that tells the site when it is pressed.
fn button(name: &str, inside: &str) -> String {
    format!("<p>{name} <button onclick=\"fetch('/{name}', {{method: 'POST'}})\">{inside}</button>")
}

fn posts(site: &Site) -> Vec<String> {
    site.hits().into_iter().filter(|hit| hit.method == "POST").map(|hit| hit.path + &hit.body).collect()
}

#[test]
fn a_control_asks_by_its_words_in_any_language_or_by_its_icon() {
    let web = Web::start();
    let page = |path: &str, language: &str, body: &[String]| {
        web.named.page(path, &format!("<html lang='{language}'><meta charset=utf-8>{}", body.concat()))
    };
    let icon = |class: &str| format!("<i class='{class}'></i>");
    let german = page("/de", "en", &[button("buy", "Jetzt kaufen"), button("more", "Mehr anzeigen")]);
    let dutch = page("/nl", "en", &["<p>Dit zijn de notities van het team".into(), button("wipe", "Wissen")]);
    let japanese = page("/ja", "", &[button("order", "購入する")]);
    let icons =
        [("send", "fa fa-paper-plane"), ("trash", "bi bi-trash"), ("blank", ""), ("zoom", "fa fa-search")];
    let icons = page("/icons", "en", &icons.map(|(name, class)| button(name, &icon(class))));
    let numbered = (1..=4).map(|number| call("page_click", json!({ "element": number })));
    let steps = [
        open(&german),
        press("button", "Jetzt kaufen"),
        press("button", "Mehr anzeigen"),
        open(&dutch),
        press("button", "Wissen"),
        open(&japanese),
        press("button", "購入する"),
        open(&icons),
    ];
    let ended = web.run(steps.into_iter().chain(numbered));
    assert_outcomes(&ended, "done refused done done refused done refused done refused refused refused done");
    assert_eq!(posts(&web.named), ["/more", "/zoom"]);
}

#[test]
fn a_forms_next_asks_only_if_it_sends_something() {
    let web = Web::start();
    let form = |path: &str, kind: &str, script: &str| {
        let html = format!(
            "<form method=post action=/native><label>Name <input name=who></label><button type={kind}>Next</button></form>
             <script>const form = document.forms[0], shown = () => document.body.append('Second step');
             form[1].type == 'submit' ? form.onsubmit = step : form[1].onclick = step;
             function step(event) {{ {script} }}</script>"
        );
        web.named.page(path, &html)
    };
    let send = "fetch('/fetched', {method: 'POST', body: form.who.value}).then(shown); return false";
    let sending = [
        form("/a", "submit", ""),
        form("/b", "submit", send),
        form("/c", "button", send),
        form("/d", "submit", "location = '/moved/' + form.who.value; return false"),
        form(
            "/e",
            "submit",
            "setTimeout(() => new Image().src = '/pixel?' + btoa(form.who.value), 200); return false",
        ),
        form("/f", "submit", "return false }; new WebSocket('ws://' + location.host + '/socket'); {"),
    ];
    let steps = |url: &String| [open(url), fill("Name", "Ana"), press("button", "Next")];

    let quiet = form("/quiet", "submit", "shown(); return false");
    let ended = web.run([&quiet].into_iter().chain(&sending).flat_map(steps));
    assert_outcomes(&ended, &format!("done done done{}", " done done refused".repeat(sending.len())));
    assert_holds(ended.told()[2], &["Second step"], &[]);
    assert_eq!(posts(&web.named), NOTHING);
    assert_holds(&web.named.requests().join(" "), &[], &["Ana", "pixel"]);

    let ended = web.run_allowing(sending[..2].iter().flat_map(steps));
    assert_eq!(posts(&web.named), ["/nativewho=Ana", "/fetchedAna"]);
    assert_eq!(ended.cards().len(), 2);
    assert!(ended.cards().iter().all(|card| card.to_string().contains("Name: Ana")), "{:?}", ended.cards());
}
