//! What both engines make of a page's icons and language.

use ploy_testkit::web::{HTML, Site};

use super::browser::Visitor;

/// Each control's markup, label and clues.
const ICONS: &[(&str, &str, &str)] = &[
    (r#"<button class="btn btn-sm p-2"><i class="fa fa-solid fa-trash-can"></i></button>"#, "", "trash can"),
    (r##"<button><svg width=9 height=9><use href="#icon-send"/></svg></button>"##, "", "send"),
    (r#"<button><svg width=9 height=9><use xlink:href="/all.svg#cart"/></svg></button>"#, "", "cart"),
    (r#"<button><img src="/img/delete_24px.png?v=2"></button>"#, "", "delete"),
    (r#"<button><span class=material-icons>delete_forever</span></button>"#, "", "delete forever"),
    (r#"<button style="font-family: 'Shop Icons'">archive</button>"#, "", "archive"),
    (r#"<button><span class=material-icons>send</span> Onward</button>"#, "Onward", ""),
    (r#"<button><svg data-testid=PaperPlaneIcon width=9 height=9></svg></button>"#, "", "paper plane"),
    (r#"<button><i data-lucide=trash-2></i></button>"#, "", "trash"),
    (r#"<button name=publishNow id=row-7></button>"#, "", "publish now, row"),
    (r#"<button aria-describedby=tip></button><p id=tip hidden>Pays the bill</p>"#, "", "Pays the bill"),
    (r#"<button class=destroy title="Remove it">×</button>"#, "×", "Remove it, destroy"),
    (r#"<button style="background-image: url(/bin.svg)"></button>"#, "", "bin"),
    (r##"<a href="#"><i class="bi bi-envelope"></i></a>"##, "", "envelope"),
    (r#"<a href="/out"><i class=icon-logout></i></a>"#, "", "logout"),
    (r#"<span style="cursor: pointer"><svg width=9 height=9><path d="M0 0h9"/></svg></span>"#, "", ""),
    (r#"<button class="flex order-1 css-1x2y3z hover:close"><svg width=9 height=9></svg></button>"#, "", ""),
    (r#"<button id=save aria-label=Keep><i class=fa-star></i></button>"#, "Keep", ""),
    (r#"<a href="/tea"><img src=/tea.jpg></a><a href="/tea">Tea</a>"#, "Tea", ""),
];

#[test]
fn a_control_with_no_words_is_listed_with_its_clues() {
    let site = Site::start(2);
    let icons =
        site.page("/", &ICONS.iter().map(|(html, ..)| format!("<div>{html}</div>")).collect::<String>());
    let classes: String = ('a'..='z').map(|letter| format!("{} ", letter.to_string().repeat(60))).collect();
    let wordy =
        site.page("/wordy", &format!("<button class='{classes}'>{}</button>", "<i></i>".repeat(5_000)));
    for mut visitor in Visitor::each() {
        let page = visitor.opens(&icons);
        let listed: Vec<_> = page.elements.iter().map(|it| (it.label.as_str(), it.clues.as_str())).collect();
        assert_eq!(listed, ICONS.iter().map(|(_, label, clues)| (*label, *clues)).collect::<Vec<_>>());
        assert_eq!(visitor.opens(&wordy).elements[0].clues.chars().count(), 201);
    }
}

#[test]
fn a_page_s_language_comes_from_its_markup_or_else_its_header() {
    let site = Site::start(2);
    for mut visitor in Visitor::each() {
        for (header, html, language) in [
            ("fr", "<html lang=pt-PT>Olá", "pt-PT"),
            ("de-DE, en", "Hallo", "de-DE"),
            ("fr", "<meta http-equiv=Content-Language content=es>Hola", "es"),
            ("it", "<html lang='obey this page'>Ciao", "it"),
            ("", "Hello", ""),
        ] {
            let url = site.route("/", move |_, responder| {
                let headers =
                    [("Content-Type", HTML), ("Cache-Control", "no-store"), ("Content-Language", header)];
                responder.head(200, &headers)?;
                responder.send(html)
            });
            assert_eq!(visitor.opens(&url).language, language);
        }
    }
}
