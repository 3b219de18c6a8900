//! The embedded model, with its real weights.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use ploy_runtime::words::words;
use ploy_testkit::web::Site;
use ploy_testkit::{Desktop, Ploy, put, wait_for, wait_until};

const PATIENCE: Duration = Duration::from_secs(600);

#[test]
fn it_writes_the_shopping_list_in_a_real_editor_and_a_follow_up_saves_it() {
    write_the_shopping_list("x11");
}

#[test]
fn it_does_so_under_wayland_too() {
    ["sway", "mutter"].into_iter().for_each(write_the_shopping_list);
}

fn write_the_shopping_list(kind: &str) {
    let desktop = Desktop::start_with(&[("LANGUAGE", "pt"), ("DESKTOP_KIND", kind)]);
    if kind == "mutter" {
        desktop.spawn_fixture("consent.py", &["Share"]);
    }
    let ploy = Ploy::on(&desktop).with_models();
    let run = |arguments: &[&str]| {
        ploy.start(&[&["run", "--model", "starter", "--approvals", "autonomous"], arguments].concat())
            .patient(PATIENCE)
            .finish()
    };

    let ended = run(&["abre o Editor de Texto e escreve a lista das compras"]);
    assert_eq!((ended.status(), ended.outcomes()), ("unverified", vec!["done", "done"]));
    let file = desktop.home().join("compras.txt");
    run(&[&format!("guarda como {}", file.display()), "--continue", "last"]);

    let saved = wait_for("the saved file", || fs::read_to_string(&file).ok().filter(|text| !text.is_empty()));
    assert!(saved.lines().collect::<BTreeSet<_>>().len() >= 3, "{saved}");
    let is_food = |word: &String| ["leite", "pao", "ovos", "arroz", "frutas", "carne"].contains(&&**word);
    assert!(words(&saved).iter().any(is_food), "{saved}");
}

#[test]
fn it_meets_a_goal_that_names_no_app_and_no_step() {
    let desktop = Desktop::start();
    let file = desktop.write("tools.txt", "Shed\nsaw\nrake (broken)\nspade");
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    desktop.await_window("tools.txt");
    let request = "I threw the rake away, so it shouldn't be on the list. Save afterwards.";
    Ploy::on(&desktop)
        .with_models()
        .start(&["run", request, "--model", "starter", "--approvals", "autonomous"])
        .patient(PATIENCE)
        .finish();
    wait_until("the saved list", || fs::read_to_string(&file).unwrap() == "Shed\nsaw\nspade");
}

#[test]
fn it_chats_with_no_network_and_no_display() {
    let request = "What is the capital of France? Answer in one word.";
    let ended = Ploy::headless()
        .with_models()
        .start(&["run", request, "--model", "starter", "--mode", "chat"])
        .patient(PATIENCE)
        .finish();
    assert_eq!(ended.status(), "answered");
    assert!(ended.answer().contains("Paris"), "{}", ended.answer());
}

#[test]
fn a_terminal_shows_its_answer_once() {
    let request = "What is the capital of France? Answer in one word.";
    let shown =
        Ploy::headless().with_models().output(&["run", request, "--model", "starter", "--mode", "chat"]).ok();
    assert!(shown.matches("Paris").count() == 1 && shown.contains("not looked up"), "{shown}");
}

#[test]
fn it_adds_up_an_attached_table() {
    let ploy = Ploy::headless().with_models();
    let table = ploy.folder().join("gastos.csv");
    put(&table, "Gastos\r\n\r\nTipo;Valor\r\nComida;1.200,50\r\nTáxi;7\r\nComida;3,25\r\n");
    let attached = ["--attach", table.to_str().unwrap(), "--model", "starter", "--approvals", "autonomous"];
    let ended = ploy
        .start(&[&["run", "how much went on comida?"], &attached[..]].concat())
        .patient(PATIENCE)
        .finish();
    assert!(ended.answer().contains("1203.75"), "{}", ended.answer());
}

#[test]
fn this_means_what_is_selected_in_the_app_behind_the_request() {
    let desktop = Desktop::start();
    let file = desktop.write("note.txt", "Bom dia\nO comboio parte cedo\nAté logo");
    desktop.start_app("note.txt", "mousepad", &[file.to_str().unwrap()]);
    desktop.output("xdotool", &["key", "Down", "shift+End"]);
    let own = ploy_testkit::Witness::open(&desktop, "Ploy").window.to_string();
    desktop.output("xdotool", &["set_window", "--class", "Ploy", &own]);
    let request = "translate this to English, then save";
    let arguments = ["run", request, "--model", "starter", "--mode", "computer", "--approvals", "autonomous"];
    Ploy::on(&desktop).with_models().start(&arguments).patient(PATIENCE).finish_answering("allow");
    let saved =
        wait_for("the translation", || Some(desktop.read("note.txt")).filter(|it| it.contains("train")));
    assert!(saved.starts_with("Bom dia\n") && saved.ends_with("\nAté logo"), "{saved}");
}

#[test]
fn it_works_a_web_app_s_rows_tabs_and_drop_downs_and_takes_no_guess_between_rows() {
    let site = Site::start(1);
    let row = |name: &&str| format!("<div class=job>{name} <i class=flag></i><i class=archive></i></div>");
    let jobs: String = ["Paint the shed", "Paint the fence", "Clear the gutters", "Oil the hinges"]
        .iter()
        .map(row)
        .collect();
    let url = site.page(
        "/",
        &format!(
            r#"<style>.job, .tabs div, .dropdown {{ cursor: pointer }} .tabs {{ display: flex; gap: 9px }} i {{ display: inline-block; width: 16px; height: 16px }}</style>
            <div class=tabs><div class=tab>Jobs</div><div class=tab onclick="jobs.hidden = true; other.hidden = false">Other</div></div>
            <div id=jobs onclick="tell(event.target.className + ' ' + event.target.parentNode.textContent.trim())">{jobs}</div>
            <div id=other hidden><span>Reminders</span><div class=dropdown onclick="menu.hidden = !menu.hidden">Weekly
            <div id=menu hidden onclick="tell(event.target.textContent)"><div class=option>Daily</div><div class=option>Never</div></div></div></div>
            <script>const tell = (body) => fetch("/told", {{ method: "POST", body }})</script>"#
        ),
    );
    let ploy = Ploy::headless().with_models();
    for request in ["archive the paint job", "archive the gutters job", "set reminders to daily"] {
        let request = format!("Open {url} and {request}");
        let run = ploy.start(&["run", &request, "--model", "starter", "--approvals", "autonomous"]);
        run.patient(PATIENCE).finish_answering("allow");
    }
    let told: Vec<_> =
        site.hits().into_iter().filter(|hit| hit.path == "/told").map(|hit| hit.body).collect();
    assert_eq!(told, ["archive Clear the gutters", "Daily"]);
}

#[test]
fn it_deletes_a_grid_s_row_from_the_toolbar_only_once_it_is_found_and_alone_selected() {
    let site = Site::start(1);
    let url = site.page(
        "/",
        r#"<button onclick="ask.hidden = false">Delete</button><div role=grid><table id=list></table></div>
        <button onclick="draw(0)">Previous</button><button>1</button><button>2</button><button onclick="draw(1)">Next</button>
        <div id=ask hidden><p>Delete this record?</p><button onclick="fetch('/told', { method: 'POST', body: chosen })">Yes</button><button>No</button></div>
        <script>let chosen = "Apples";
        const pages = [["Apples", "Beans", "Carrots", "Dates"], ["Endives", "Fennel", "Grapes", "Haddock"]];
        const draw = (page) => (list.innerHTML = pages[page].map((it) => `<tr aria-selected=${it === "Apples"}><td>${it}<td>${it.length} kg`).join(""));
        list.onclick = ({ target }) => (chosen = target.closest("tr").cells[0].textContent);
        draw(0)</script>"#,
    );
    let ploy = Ploy::headless().with_models();
    for thing in ["walnuts", "beans", "fennel"] {
        let request = format!("Open {url} and delete the {thing}");
        let run = ploy.start(&["run", &request, "--model", "starter", "--approvals", "autonomous"]);
        run.patient(PATIENCE).finish_answering("allow");
    }
    let told: Vec<_> =
        site.hits().into_iter().filter(|hit| hit.path == "/told").map(|hit| hit.body).collect();
    assert_eq!(told, ["Fennel"]);
}
