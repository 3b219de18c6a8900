//! Every screen, in both themes and languages: axe-core finds no fault, and nothing overflows.
//!
//! With `PLOY_SCREENSHOTS=FOLDER`, each is also saved there, small and large.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ploy_testkit::web::{Engine, Site};
use ploy_testkit::*;

use super::{ask_computer, files, held, open_parcel, port_of, results, set};

const SMALL: (u32, u32) = (720, 560);
const LARGE: (u32, u32) = (1440, 900);

const OVERFLOWING: &str = "[...document.querySelectorAll('body *')]
    .filter((it) => it.checkVisibility() && !it.matches('.unseen, input, select, svg *'))
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0 && getComputedStyle(it).textOverflow !== 'ellipsis')
    .map((it) => `${it.tagName}.${it.className} overflows`)";

struct Tour {
    app: App,
    lang: &'static str,
    size: (u32, u32),
    faults: Vec<String>,
}

impl Tour {
    fn check(&mut self, screen: &str) {
        let Self { app, lang, size, faults } = self;
        let mut found: Vec<String> = serde_json::from_value(app.eval(OVERFLOWING)).unwrap();
        for (theme, is_dark) in [("light", false), ("dark", true)] {
            app.set_dark(is_dark);
            found.extend(app.accessibility_faults("window").iter().map(|fault| format!("{theme}: {fault}")));
            let Some(folder) = std::env::var_os("PLOY_SCREENSHOTS") else { continue };
            for (width, height) in [if *size == SMALL { LARGE } else { SMALL }, *size] {
                app.resize(width, height);
                let path = std::path::Path::new(&folder).join(format!("{screen}-{lang}-{theme}-{width}.png"));
                std::fs::write(path, BASE64_STANDARD.decode(app.screenshot()).unwrap()).unwrap();
            }
        }
        faults.extend(found.iter().map(|fault| format!("{screen}: {fault}")));
    }

    fn assert_faultless(&self) {
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
    }

    fn check_card(&mut self, kind: &str) {
        self.app.see(&format!(".card.{kind} fieldset:enabled"));
        self.check(&format!("card-{kind}"));
    }
}

fn tour(lang: &'static str, size: (u32, u32), [computer, search, question, answer]: [&str; 4]) {
    let desktop = Desktop::start_with(&[("DESKTOP_A11Y", "false")]);
    let (engine, site) = (Engine::start(), Site::start(2));
    let page = site.page(
        "/fares",
        "<title>Fares</title><h1>Fares</h1><p>A tram ticket costs 3.10 euros.</p><a href=/>Home</a>",
    );
    engine.index("Tram fares", &page, "Prices of tram tickets");
    let (hold, answer) = held(say(&answer.replace("PAGE", &page)));
    let (hold_page, open) = held(call("open_page", json!({ "url": page })));
    let model = Model::script([
        open_app("Mousepat"),
        call("ask_person", json!({ "question": question, "options": ["Ana", "Rui"] })),
        call("observe", json!({ "app": "Parcel" })),
        call_on("type_text", "field", "Note", json!({ "text": "Fragile" })),
        click("button", "Send"),
        say("OK."),
        call("web_search", json!({ "query": "tram tickets" })),
        open,
        answer,
    ]);
    let ploy = Ploy::on(&desktop)
        .env("PLOY_LANG", lang)
        .env("PLOY_SEARCH_URL", engine.template())
        .env("PLOY_PRIVATE_HOSTS", "127.0.0.1,127.0.0.2");
    let ploy = ploy.env("PLOY_SERVER_PORTS", port_of(&model.url()));
    set(&ploy, "grants.web", "true");
    set(&ploy, "remembered.notas", "org.xfce.mousepad");
    let mut tour = Tour { app: App::open(&ploy), lang, size, faults: Vec::new() };
    tour.app.resize(size.0, size.1);
    tour.check("first-run");
    for section in ["general", "permissions", "privacy", "keys", "models"] {
        tour.app.press("Ctrl+,");
        tour.app.click(&format!("#section-{section}"));
        if section == "permissions" {
            tour.app.see("#grant-access");
        }
        tour.check(&format!("settings-{section}"));
    }
    tour.app.click("#find-servers");
    tour.app.click(".use");
    tour.app.point_at("#setting-vision");
    tour.check("settings-server");
    tour.app.click("#close-settings");

    ask_computer(&tour.app, computer);
    tour.check_card("permission");
    tour.app.answer("open_settings");
    tour.check_card("choice");
    tour.app.answer("deny");
    tour.check_card("question");
    tour.app.answer("Ana");
    open_parcel(&desktop, &[]);
    tour.app.answer("allow");
    tour.app.click("#toggle-side");
    tour.app.see(".elements");
    tour.check_card("approval");
    tour.app.answer("allow_task");
    tour.app.click("#toggle-side");
    tour.check_card("sensitive");
    tour.app.answer("allow");
    tour.app.see(".badge.unverified");
    tour.app.click(".action summary :: Note");
    // The task's last updates rebuild the line, and a press and a release on different buttons is no click.
    tour.app.until(
        "document.querySelector('.detail button')?.click(), !document.querySelector('aside.side').hidden",
    );
    tour.app.click("#side .technical summary");
    tour.check("timeline");

    tour.app.click("#side-browser");
    tour.app.press("Ctrl+n");
    tour.app.see(".welcome");
    tour.check("new");
    tour.app.ask(search);
    tour.app.see(".results");
    tour.check("results");
    drop(hold_page);
    model.await_requests(9);
    tour.app.see(".shot");
    tour.check("browser");
    tour.app.click("#enlarge");
    tour.check("browser-enlarged");
    tour.app.click("#enlarge");
    tour.app.click("#toggle-side");
    drop(hold);
    tour.app.see(".notes .source");
    tour.app.see("#send");
    tour.check("answer");
    tour.app.focus(".opener");
    tour.app.press("Delete");
    tour.check("forget");
    tour.assert_faultless();
    tour.app.finish();
}

fn tour_of_files(lang: &'static str, size: (u32, u32), [fix, aside, next, answer]: [&str; 4]) {
    let desktop = Desktop::start();
    let model = Model::script(files::a_fix(&desktop).into_iter().chain([say(answer)]));
    let ploy = files::with_python(&desktop).env("PLOY_LANG", lang);
    set(&ploy, "approvals", "custom");
    let planner =
        Model::script([results::planning(&format!("- [x] {fix}\n- [ ] {next}"), "2+3"), say("OK.")]);
    ploy.run(&planner, next, &["--mode", "search"]).finish();
    let mut tour = Tour { app: App::with_model(&ploy, &model), lang, size, faults: Vec::new() };
    tour.app.resize(size.0, size.1);
    tour.app.press("Ctrl+,");
    tour.app.click("#section-permissions");
    tour.app.point_at("[id='setting-custom.commands']");
    tour.check("settings-custom");
    tour.app.click("#close-settings");
    tour.app.click(".opener");
    tour.app.see(".plan");
    tour.app.drop_files(&[&desktop.write("notas.txt", "")]);
    tour.app.right_click("#request");
    tour.check("plan-attachment-menu");
    tour.app.press("Escape");
    tour.app.click(".attachments button");

    tour.app.click("#folder");
    tour.app.see(".folders li :: work");
    tour.check("folders");
    tour.app.click(".folders li button :: work");
    tour.app.see(".folders .subject :: /work");
    tour.app.click(".folders .primary");
    tour.app.press("Ctrl+n");
    tour.app.see(".welcome");
    tour.app.choose("#mode", "Code");
    tour.app.ask(fix);
    tour.app.see(".card fieldset:enabled");
    tour.check("card-diff");
    tour.app.answer("allow");
    tour.app.answer("allow");
    tour.app.see(".output");
    tour.app.say(aside);
    tour.app.see(".steering");
    tour.app.choose("#mode", "Code");
    tour.app.say(next);
    tour.app.see(".take-back");
    tour.check("output-and-queue");
    tour.app.click(".take-back");
    tour.app.see_typed(next);
    files::release(&desktop);
    tour.app.see(".undo");
    tour.app.click("#export-page");
    tour.app.see(".toast");
    tour.check("verified");
    tour.assert_faultless();
    tour.app.assert_no_complaints();
}

#[test]
fn the_request_bar() {
    for (lang, title) in [("en", "Ask Ploy"), ("pt", "Pedir ao Ploy")] {
        let desktop = Desktop::start();
        let app = App::open(&Ploy::on(&desktop).env("PLOY_LANG", lang));
        desktop.start_app("Mousepad", "mousepad", &[]);
        app.until("!document.hasFocus()");
        desktop.output("xdotool", &["key", "ctrl+alt+space"]);
        app.await_bar();
        desktop.await_window(title);
        let mut backgrounds = Vec::new();
        for theme in ["light", "dark"] {
            // The protocol sets the theme of the app's own window alone.
            app.eval(&format!("requestBar.document.documentElement.style.colorScheme = '{theme}'"));
            assert_eq!(app.accessibility_faults("requestBar"), [""; 0], "{lang}, {theme}");
            backgrounds.push(
                app.eval("requestBar.getComputedStyle(requestBar.document.documentElement).backgroundColor"),
            );
            if let Ok(folder) = std::env::var("PLOY_SCREENSHOTS") {
                desktop.screenshot(format!("{folder}/bar-{lang}-{theme}.png"));
            }
        }
        assert_ne!(backgrounds[0], backgrounds[1]);
        app.eval("requestBar.document.documentElement.lang = ''");
        assert_eq!(app.accessibility_faults("requestBar").len(), 1, "axe-core must be looking at the bar");
        app.finish();
    }
}

#[test]
fn of_files_in_english_on_a_large_screen() {
    let answer = "It returned 2. To check:\n\n```\npython3 -m unittest -q\n```";
    tour_of_files("en", LARGE, ["Make the test pass", "Say how to check it", "Add a test for two", answer]);
}

#[test]
fn of_files_in_portuguese_at_720_pixels() {
    let answer = "Devolvia 2. Para confirmar:\n\n```\npython3 -m unittest -q\n```";
    tour_of_files(
        "pt",
        SMALL,
        ["Corrige o teste", "Diz como se confirma", "Junta um teste para o dois", answer],
    );
}

#[test]
fn in_english_on_a_large_screen() {
    let answer = "## Tram fares\n\nA ticket costs **3.10 euros** (PAGE).\n\n| Ticket | Price |\n|-|-|\n| Single | 3.10 |\n| Pass | 47 |\n\n\
                  - Buy it on board\n- Ask for `single`";
    tour(
        "en",
        LARGE,
        ["Send the parcel with a note", "Search the web for tram fares", "Who is the parcel for?", answer],
    );
}

#[test]
fn in_portuguese_at_720_pixels() {
    let answer = "## Preços do elétrico\n\nUm bilhete custa **3,10 euros** (PAGE).\n\n| Bilhete | Preço |\n|-|-|\n| Simples | 3,10 |\n\
                  | Passe | 47 |\n\n- Compra-se a bordo\n- Pede `simples`";
    let search = "Pesquisa na internet os preços do elétrico";
    tour("pt", SMALL, ["Envia a encomenda com uma nota", search, "Para quem é a encomenda?", answer]);
}
