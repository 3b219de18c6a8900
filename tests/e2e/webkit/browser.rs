//! Page operations on WebKit. Effects are judged by the servers' logs, and readings beside Chromium's.

use std::sync::Arc;

use ploy_actors::browser::Tab;
use ploy_chromium::Chromium;
use ploy_ports::contract::{self, Outcome};
use ploy_ports::{Browser, Stop};
use ploy_runtime::action::Direction;
use ploy_runtime::gate::Rules;
use ploy_runtime::screen::Element;
use ploy_runtime::text::Lang;
use ploy_runtime::web::{Navigation, Page, PageAction, PageOperation, Submit, Trust, Visit};
use ploy_testkit::web::{Engine, HTML, Site};
use ploy_testkit::*;

use super::engine::WebKitGtk;

/// Sites 1 to 3 count as public.
pub(super) struct Visitor {
    pub tab: Tab,
    pub page: Arc<Page>,
    pub submit: Submit,
}

impl Visitor {
    /// One on each engine, started in turn.
    pub fn each() -> impl Iterator<Item = Self> {
        let starts: [fn() -> Self; 2] = [|| Self::on(Chromium::new(None)), || Self::on(WebKitGtk::new())];
        starts.into_iter().map(|start| start())
    }

    pub fn on(engine: impl Browser + 'static) -> Self {
        Self { tab: Tab::new(Box::new(engine)), page: Arc::default(), submit: Submit::Nothing }
    }

    pub fn try_to(&mut self, act: PageAction) -> Visit {
        let private_hosts = (1..=3).map(|host| format!("127.0.0.{host}")).collect();
        let mut clearance = Trust::default().clearance(&Rules { private_hosts, ..Rules::default() });
        clearance.submit = std::mem::take(&mut self.submit);
        self.tab.run(&PageOperation::new(act, clearance), &Stop::new())
    }

    #[track_caller]
    pub fn does(&mut self, act: PageAction) -> Arc<Page> {
        match self.try_to(act.clone()) {
            Visit::Shown(page) => self.page = page,
            other => panic!("{act:?} gave {other:?}"),
        }
        self.page.clone()
    }

    #[track_caller]
    pub fn opens(&mut self, url: &str) -> Arc<Page> {
        self.does(PageAction::Open(url.into()))
    }

    #[track_caller]
    pub fn clicks(&mut self, label: &str) -> Arc<Page> {
        self.does(self.click(label))
    }

    #[track_caller]
    pub fn fails_to(&mut self, act: PageAction, why: &str) {
        match self.try_to(act.clone()) {
            Visit::Failed(fault) if fault.0.get(Lang::En).contains(why) => {}
            other => panic!("{act:?} gave {other:?}"),
        }
    }

    #[track_caller]
    pub fn is_held_at(&mut self, act: PageAction) -> Navigation {
        match self.try_to(act.clone()) {
            Visit::Held { navigation, .. } => navigation,
            other => panic!("{act:?} gave {other:?}"),
        }
    }

    #[track_caller]
    pub fn find(&self, label: &str) -> Element {
        let found = self.page.elements.iter().find(|element| element.label == label);
        found.unwrap_or_else(|| panic!("no {label} in {:?}", self.page)).clone()
    }

    #[track_caller]
    pub fn click(&self, label: &str) -> PageAction {
        PageAction::Click(self.find(label))
    }

    #[track_caller]
    pub fn fill(&self, label: &str, text: &str, submit: bool) -> PageAction {
        PageAction::Type { target: self.find(label), text: text.into(), submit, old: None }
    }
}

/// Pages that between them use every part of the page script's reading, with words that must be read.
fn pages() -> Vec<(String, &'static str)> {
    let prose =
        "<p>Green tea has been grown on the island since the nineteenth century, by the same family.</p>";
    let article = format!(
        r#"<title>Chá</title><nav><a href="/menu">Menu</a></nav><article><h1>Island tea</h1>{}
        <table><tr><th>Kind<th>Year<tr><td>Black<td><tr><td>Green<td>1883</table><pre>a{}b</pre><p>10<sup>3</sup> kg</p>
        <p style="display: none">HIDDEN</p><p style="visibility: hidden">HIDDEN</p><p style="opacity: 0">HIDDEN</p>
        <p style="position: absolute; left: -9999px">HIDDEN</p><p style="font-size: 0">HIDDEN</p>
        <p style="color: white">HIDDEN</p><p style="height: 0; overflow: hidden">HIDDEN</p>
        <p style="color: transparent">HIDDEN</p><p style="position: absolute; clip: rect(0 0 0 0)">HIDDEN</p>
        <details><summary>More</summary>HIDDEN</details></article><footer>All rights reserved</footer>"#,
        prose.repeat(8),
        '\n'
    );
    let flat = |n| {
        format!(
            r#"<div class=card><a href="/{n}">Flat {n}</a><div><s>{n}9 €</s> {n}5 €</div><button>Save</button></div>"#
        )
    };
    let listing = format!("<h1>Flats</h1>{}", (1..=40).map(flat).collect::<String>());
    let form = r#"<h1>Order</h1><form method=post action=/order><label>Name <input name=name value=Ana></label>
        <input type=password name=pw placeholder=Password value=HIDDEN><input name=cc-number aria-label=Card value=HIDDEN>
        <label><input type=checkbox checked> Gift</label><input type=radio name=size> Small <textarea title=Note>Olá</textarea>
        <select aria-label=City><option>Porto<option selected>Évora</select><input type=date aria-label=Day value=2026-01-02>
        <input type=file aria-label=File><input type=search name=q><button disabled>Wait</button><input type=submit></form>
        <div contenteditable aria-label=Draft>Dear</div>"#;
    let shadow = r#"<p>Text</p><div style="cursor: pointer"><b>Plain</b></div><span id=heard>Heard</span><div id=host>Slotted</div>
        <script>heard.addEventListener("click", () => {});
        host.attachShadow({mode: "open"}).innerHTML = "<slot></slot><div role=dialog>Cookies <button>Reject</button></div>"</script>"#;
    let tampering = r#"<p>Out of reach</p><script>JSON.stringify = getComputedStyle = eval = () => { throw 1 };
        window.ploy = {}; if (window.webkit?.messageHandlers?.ploy) document.write("HIDDEN")</script>"#;
    let strict = r#"<meta http-equiv=Content-Security-Policy content="default-src 'none'; require-trusted-types-for 'script'">
        <p>Under a policy</p>"#;
    vec![
        (article, "Kind | Year\nBlack |\nGreen | 1883"),
        (listing, "Flat 40 · ~~409 €~~ 405 €"),
        (form.into(), "Order"),
        (shadow.into(), "Slotted"),
        (tampering.into(), "Out of reach"),
        (strict.into(), "Under a policy"),
    ]
}

#[test]
fn the_ports_contract_is_kept() {
    let mut clauses = Vec::new();
    contract::browser(
        Box::new(WebKitGtk::new()),
        ploy_actors::browser::run_once,
        &Stop::new(),
        &mut |clause| clauses.push(clause),
    );
    assert!(
        clauses.len() > 1 && clauses.iter().all(|clause| clause.outcome == Outcome::Kept),
        "{clauses:#?}"
    );
}

#[test]
fn pages_read_as_they_do_in_chromium() {
    let site = Site::start(2);
    let (mut webkit, mut chromium) = (Visitor::on(WebKitGtk::new()), Visitor::on(Chromium::new(None)));
    for (number, (html, words)) in pages().into_iter().enumerate() {
        let url = site.page(&format!("/page/{number}"), &html);
        let page = webkit.opens(&url);
        assert!(page.text.contains(words) && !format!("{page:?}").contains("HIDDEN"), "{page:#?}");
        assert_eq!(page, chromium.opens(&url));
    }
}

#[test]
fn pages_are_waited_for_and_acted_on() {
    let (site, mut visitor) = (Site::start(2), Visitor::on(WebKitGtk::new()));
    site.route("/price", |_, responder| {
        std::thread::sleep(std::time::Duration::from_millis(600));
        responder.whole(200, "text/plain", "Kettle 25 €")
    });
    for script in [
        "fetch('/price').then(it => it.text()).then(it => document.body.append(it))",
        "with (new XMLHttpRequest) { open('GET', '/price'); onload = () => document.body.append(response); send() }",
    ] {
        let page = visitor.opens(&site.page("/shop", &format!("<h1>Shop</h1><script>{script}</script>")));
        assert_eq!(page.text, "Shop\nKettle 25 €");
    }

    let page = r##"<p id=state>Nothing</p><input id=city aria-label=City value=old oninput="state.textContent = event.inputType + value">
        <select aria-label=Size onchange="state.textContent = value"><option>Small<option>Médio</select>
        <div contenteditable aria-label=Draft oninput="state.textContent = textContent">old</div>
        <button onclick="state.textContent = confirm('Sure?')">Ask</button><a href="#end" onclick="state.textContent = 'Down'">End</a>
        <button onclick="history.pushState(0, '', '/pushed'); state.textContent = 'Pushed'">Push</button>
        <button onclick="document.execCommand('selectAll'); document.oncopy = () => fetch('/copied'); document.execCommand('copy');
            state.textContent = typeof navigator.clipboard">Copy</button><p style="margin-top: 3000px" id=end>Far"##;
    visitor.opens(&site.page("/", page));
    let state = |page: Arc<Page>| page.text.lines().next().unwrap().to_owned();
    let typed = r#"Évora 🙂 "');</script>"#;
    assert_eq!(state(visitor.does(visitor.fill("City", typed, false))), format!("insertText{typed}"));
    assert_eq!(state(visitor.does(visitor.fill("Size", "medio", false))), "Médio");
    assert_eq!(state(visitor.does(visitor.fill("Draft", "new", false))), "new");
    let asked = visitor.clicks("Ask");
    assert_eq!((asked.dialogs.clone(), state(asked)), (vec!["Sure?".to_owned()], "false".into()));
    assert!(visitor.does(PageAction::Scroll(Direction::Down)).scroll.pixels > 500);
    assert_eq!(state(visitor.clicks("Copy")), "undefined");
    assert_eq!(visitor.clicks("Push").url, site.url("/pushed"));
    assert_eq!(visitor.clicks("End").url, site.url("/pushed#end"));
    assert_eq!(site.requests(), ["/shop", "/price", "/shop", "/price", "/"]);

    let page = visitor.opens(&site.page("/endless", "<p>Behind</p><script>for (;;) alert('Again')</script>"));
    assert_eq!((page.text.as_str(), page.dialogs.as_slice()), ("Behind", &["Again".to_owned()][..]));
}

#[test]
fn nothing_is_sent_before_it_is_vetted() {
    let (site, other, private) = (Site::start(2), Site::start(3), Site::start(4));
    let mut visitor = Visitor::on(WebKitGtk::new());
    let (inside, tab) = (private.page("/", "Inside"), other.page("/tab", "In a tab"));
    let (hop, frame) = (site.redirect("/hop", &inside), other.page("/frame", "Framed"));
    site.route("/send", |_, responder| responder.head(303, &[("Location", "/thanks")]));
    site.page("/thanks", "Thanks");
    site.route("/script", |_, responder| {
        responder.whole(200, "text/javascript", "document.write('Own script')")
    });
    let home = site.page("/", &format!(
        r#"<p>Home</p><script src=/script></script><script src="{inside}js"></script><script src="{hop}"></script><img src="{inside}img">
        <script>fetch("{inside}data", {{mode: "no-cors"}}); navigator.sendBeacon("{inside}beacon"); new WebSocket("{inside}".replace("http", "ws"))</script>
        <iframe src="{inside}frame"></iframe><iframe src="{frame}"></iframe><a href="{hop}">Hop</a>
        <a href="{tab}" target=other>Tab</a><button onclick="window.open('{tab}')">Window</button>
        <form method=post action=/send><input name=note aria-label=Note></form>"#
    ));
    assert!(visitor.opens(&home).text.contains("Own script"));
    wait_until("the public frame", || other.requests() == ["/frame"]);

    assert_eq!(visitor.is_held_at(visitor.click("Hop")).url, inside);
    let form = visitor.is_held_at(visitor.fill("Note", "olá", true));
    assert!(form.submits && form.post && !site.requests().contains(&"/send".into()));
    visitor.submit = Submit::Approved(None);
    assert_eq!(visitor.does(PageAction::Follow(form)).text, "Thanks");
    let sent = site.hits().into_iter().filter(|hit| hit.path == "/send");
    assert_eq!(sent.map(|hit| hit.body).collect::<Vec<_>>(), ["note=ol%C3%A1"]);

    for label in ["Tab", "Window"] {
        visitor.opens(&home);
        assert_eq!(visitor.clicks(label).text, "In a tab");
    }
    assert_eq!(private.requests(), [""; 0]);
}

#[test]
fn downloads_and_failures_are_reported_and_bodies_are_taken() {
    let (site, engine, nobody) = (Site::start(2), Engine::start(), DeadPort::reserve());
    let mut visitor = Visitor::on(WebKitGtk::new());
    site.route("/report", |_, responder| {
        responder
            .head(200, &[("Content-Type", HTML), ("Content-Disposition", "Attachment; filename=a.html")])?;
        responder.send("Saved")
    });
    site.route("/archive", |_, responder| responder.whole(200, "application/zip", "PK"));
    site.route("/nothing", |_, responder| responder.head(204, &[]));
    let home = site.page(
        "/",
        r#"<p>Home</p><a href=/report>Report</a><a href=/archive>Archive</a><a href=/nothing>Nothing</a>
        <button onclick="location = 'mailto:a@example.pt'">Write</button>"#,
    );
    visitor.opens(&home);
    visitor.fails_to(visitor.click("Report"), "download");
    visitor.fails_to(visitor.click("Archive"), "download");
    visitor.fails_to(visitor.click("Write"), "mailto");
    assert_eq!(visitor.clicks("Nothing").url, home);
    visitor.fails_to(PageAction::Open(nobody.url("/")), "refused");
    assert_eq!(visitor.opens(&site.url("/missing")).status, 404);

    engine.index("Chá verde", &home, "");
    let results = visitor.does(PageAction::Search { engine: engine.template(), phrase: "verde".into() });
    assert_eq!(results.elements.iter().map(|result| &result.label).collect::<Vec<_>>(), ["Chá verde"]);
    for media_type in ["application/pdf", HTML] {
        let endless = site.route("/endless", move |_, responder| {
            responder.head(200, &[("Content-Type", media_type)])?;
            let piece = format!("<p hidden>{}", "x".repeat(1 << 20));
            (0..20).try_for_each(|_| responder.send(&piece))?;
            responder.hang()
        });
        visitor.fails_to(PageAction::Open(endless), "16 MiB");
    }
}
