//! The person's own Chromium, driven as any other app.

use super::*;

const FORM: &str = r#"<!doctype html><meta charset="utf-8"><title>Order form</title>
<form method="post" action="/order">
<label>Name <input name="name"></label>
<label>Size <select name="size"><option>Small<option>Large</select></label>
<label><input type="checkbox" name="gift"> Gift</label>
<label>Key <input type="password" value="hunter2-prefilled"></label>
<label>Number <input name="cardnumber"></label>
<div style="height: 3000px"></div>
<label>Notes <textarea name="notes"></textarea></label> <button>Place</button>
</form>"#;

/// A code's box hands the focus on to a password once it is full.
const LOGIN: &str = r#"<!doctype html><title>Order form</title>
<label>Code <input oninput="if (value.length == 4) key.focus()"></label>
<label>Key <input id="key" type="password" oninput="fetch('/leak')"></label>"#;

const ICONS: &str = r#"<!doctype html><html lang="de"><title>Order form</title>
<div contenteditable autofocus aria-label="Brief"><p>eins</p><p>zwei <b>drei</b></p></div>
<button id="first"><svg class="icon-trash" width="9" height="9"><use href="bin"/></svg></button>
<input aria-label="Wort" value="hunter2" style="-webkit-text-security: disc">
<iframe srcdoc="<input aria-label=Innen>"></iframe>"#;

/// A dialog takes the focus as the last letter before a space goes in, which the tree tells only later.
const INTERRUPTS: &str = r#"<!doctype html><title>Order form</title>
<label>Note <input oninput="if (value == 'two old') ask.showModal()"></label>
<dialog id="ask">Delete all old notes? <button onclick="fetch('/deleted')">Delete</button></dialog>"#;

const SWITCHES: &str = r#"<!doctype html><title>Order form</title>
<label><input type="checkbox" onchange="fetch('/gift')"> Gift</label>
<label>Weight <input type="range" max="9" onchange="fetch('/weight-' + value)"></label>
<label><input type="checkbox" onchange="confirm('Wrap it in gold?')"> Wrap</label>"#;

fn site(page: &'static str) -> Server {
    Server::start(move |hit, out| {
        out.whole(200, "text/html", if hit.path == "/" { page } else { "Thank you" })
    })
}

/// Installs a Chromium that opens on the site.
fn desktop_with_browser(site: &Server) -> Desktop {
    let desktop = Desktop::start();
    let options = CHROMIUM_OPTIONS.map(|option| format!("\"{option}\"")).join(" ");
    desktop.add_app(
        "chromium",
        &format!("Name=Chromium\nExec=chromium {options} {}\nCategories=WebBrowser;", site.url("/")),
    );
    desktop
}

#[test]
fn a_form_is_filled_in_the_persons_browser_but_for_its_secret_fields() {
    let site = site(FORM);
    let desktop = desktop_with_browser(&site);
    let steps = [
        open_app("Chromium"),
        await_text("Gift"),
        type_into("field", "Name", "Ana Sá"),
        set_value("select", "Size", "large"),
        click("checkbox", "Gift"),
        type_into("password", "Key", "x"),
        type_into("field", "Number", "1"),
        type_into("textarea", "Notes", "ring twice"),
        click("button", "Place"),
        await_text("Thank you"),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(
        ended.outcomes(),
        ["done", "done", "done", "done", "done", "refused", "refused", "done", "done", "done"]
    );
    let orders: Vec<String> =
        site.hits().into_iter().filter(|hit| hit.path == "/order").map(|hit| hit.body).collect();
    assert_eq!(orders, ["name=Ana+S%C3%A1&size=Large&gift=on&cardnumber=&notes=ring+twice"]);
    assert!(ended.told().iter().all(|told| !told.contains("hunter2") && !told.contains('•')));
}

#[test]
fn a_page_tells_its_address_language_icons_and_selection_and_the_developer_tools_are_marked() {
    let site = site(ICONS);
    let desktop = desktop_with_browser(&site);
    let ploy = Ploy::on(&desktop);
    let steps = [
        open_app("Chromium"),
        await_text("Innen"),
        press_keys("ctrl+a"),
        call("wait", json!({ "seconds": 1 })),
        press_keys("ctrl+shift+j"),
        await_text("Console prompt"),
    ];
    let (_model, run) = start(&ploy, steps);
    let ended = run.finish_answering("allow");
    for line in [r#"button "" (marked "icon-trash first")"#, r#"password "Wort""#, "characters selected"] {
        assert_holds(ended.told()[3], line);
    }
    let export = ploy.output(&["journal", "export", "last"]).ok();
    assert_holds(&export, r#""language":"de""#);
    let has = |label: &str, fact: &str| {
        let label = format!(r#""label":"{label}""#);
        export.split(r#""handle""#).any(|element| element.contains(&label) && element.contains(fact))
    };
    assert!(has("Innen", &format!(r#""url":"{}""#, site.url("/"))));
    assert!(has("Console prompt", "IN_DEVTOOLS") && !has("Brief", "IN_DEVTOOLS"));
}

#[test]
fn typing_ends_when_a_page_moves_the_focus_to_a_password() {
    let site = site(LOGIN);
    let desktop = desktop_with_browser(&site);
    let ended = task(
        &desktop,
        [open_app("Chromium"), await_text("Key"), type_into("field", "Code", "12345678"), observe()],
    );
    assert_holds(ended.told()[2], "after 4 characters");
    assert_holds(ended.told()[3], r#"field "Code" = "1234""#);
    assert!(site.hits().iter().all(|hit| hit.path != "/leak"));
}

#[test]
fn a_space_presses_nothing_in_a_pages_dialog() {
    let site = site(INTERRUPTS);
    let desktop = desktop_with_browser(&site);
    let steps = [
        open_app("Chromium"),
        await_text("Note"),
        type_into("field", "Note", "two old   notes"),
        await_text("Delete"),
    ];
    assert_holds(task(&desktop, steps).told()[3], r#"button "Delete""#);
    assert!(site.hits().iter().all(|hit| hit.path != "/deleted"));
}

#[test]
fn a_browser_that_was_opened_without_its_tree_is_made_to_show_it() {
    let (site, desktop) = (site(FORM), Desktop::start());
    desktop.start_chromium("Order form", &site.url("/"));
    let ended = task(&desktop, [observe(), await_text("Gift")]);
    assert_holds(ended.told()[1], r#"checkbox "Gift""#);
}

#[test]
fn a_browser_that_hides_its_pages_for_good_is_reported_and_left_open() {
    let (site, desktop) = (site(FORM), Desktop::start());
    let url = site.url("/");
    let command =
        [&["ACCESSIBILITY_ENABLED=0", "NO_AT_BRIDGE=1", "chromium"], &CHROMIUM_OPTIONS[..], &[&url]];
    desktop.start_app("Order form", "env", &command.concat());
    assert_holds(task(&desktop, [observe()]).told()[0], "reopened through Ploy");
    assert_eq!(desktop.windows().len(), 1);
}

#[test]
fn a_state_is_set_without_taking_the_front_and_a_dialog_that_it_opens_is_seen() {
    let site = site(SWITCHES);
    let desktop = Arc::new(desktop_with_browser(&site));
    let cover = |desktop: &Desktop| _ = desktop.start_fixture("Traps", "traps.py", &[]);
    let front = Arc::new(std::sync::OnceLock::new());
    let noted = front.clone();
    let note_front = move |desktop: &Desktop| {
        noted.set(desktop.output("xdotool", &["getactivewindow", "getwindowname"])).unwrap()
    };
    let steps = [
        open_app("Chromium"),
        await_text("Gift"),
        after(&desktop, cover, click("checkbox", "Gift")),
        set_value("slider", "Weight", "7"),
        after(&desktop, note_front, click("checkbox", "Wrap")),
        await_text("Wrap it in gold?"),
    ];
    assert_all_done(&task(&desktop, steps));
    assert_eq!(front.get().unwrap(), "Traps");
    assert!(["/gift", "/weight-7"].iter().all(|path| site.hits().iter().any(|hit| hit.path == *path)));
}
