//! The app's pages on WebKit, joined to the app as they are on macOS.

use std::ffi::OsStr;
use std::io::Write;
use std::process::ChildStdin;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ploy_actors::task::{Start, TaskSpec};
use ploy_app::{Host, ModelEntry, Opening};
use ploy_ports::{BarWords, Pixels, Progress, Stop, USER_AGENT, Window, WindowNews, Windows};
use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, Rect};
use ploy_runtime::text::{Fault, Lang};
use ploy_testkit::*;
use ploy_webkit::bridge;
use ploy_webkit::menus::{Item, menus};
use ploy_webkit::tab::{Command, Signal};

const NOTE_FAULTS: &str = "window.faults = [];
    for (const name of ['error', 'unhandledrejection', 'securitypolicyviolation'])
        addEventListener(name, (it) => faults.push(`${name} ${it.message ?? it.reason ?? it.violatedDirective}`));";
/// The app's own scripts have this id, and the test's have another.
const UNANSWERED: u64 = 0;

type Hear = Arc<Mutex<Box<dyn Fn(WindowNews) + Send>>>;

/// The test plays the request bar, which on a Mac is the system's panel.
#[derive(Clone)]
struct View(Arc<Mutex<ChildStdin>>, Sender<BarWords>);

impl View {
    fn run(&self, id: u64, script: &str) {
        writeln!(self.0.lock().unwrap(), "{}", json!(Command::Evaluate(id, script.into()))).unwrap();
    }
}

impl Window for View {
    fn post(&self, message: &Value) {
        self.run(UNANSWERED, &bridge::delivery(message));
    }

    fn bring_forward(&self) {}

    fn open_bar(&self, words: BarWords) -> bool {
        self.1.send(words).is_ok()
    }
}

struct Page {
    view: View,
    answers: Receiver<Result<String, String>>,
    bars: Receiver<BarWords>,
    hear: Hear,
}

impl Page {
    #[track_caller]
    fn eval(&self, expression: &str) -> String {
        self.view.run(1, &format!("return String(({expression}))"));
        self.answers.recv_timeout(PATIENCE).unwrap().unwrap()
    }

    #[track_caller]
    fn see(&self, selector: &str, words: &str) {
        let shows = format!(
            "[...document.querySelectorAll({selector:?})].some((it) => it.checkVisibility() && it.textContent.includes({words:?}))"
        );
        wait_until(&format!("{selector} with {words:?}"), || self.eval(&shows) == "true");
    }

    fn click(&self, selector: &str) {
        self.see(selector, "");
        self.eval(&format!("document.querySelector({selector:?}).click()"));
    }

    fn choose_in_menu(&self, title: &str) {
        let shortcut = menus().into_iter().flat_map(|(_, items)| items).find_map(|item| match item {
            Item::Page(words, shortcut) if words.get(Lang::En) == title => Some(shortcut),
            _ => None,
        });
        self.view.run(UNANSWERED, &bridge::press(shortcut.unwrap()));
    }
}

struct Opener(Arc<Desktop>, Sender<Page>);

impl Windows for Opener {
    fn open(
        &self,
        html: &str,
        size: [u32; 2],
        hear: Box<dyn Fn(WindowNews) + Send>,
    ) -> Result<Box<dyn Window>, Fault> {
        let scripts = [NOTE_FAULTS, &bridge::opening()];
        let settings = json!({"html": html, "user_agent": USER_AGENT, "size": size, "page_scripts": scripts});
        let (input, signals) = super::start_view(&self.0, &settings);
        let ((bar, bars), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let (view, hear) = (View(Arc::new(Mutex::new(input)), bar), Arc::new(Mutex::new(hear)));
        self.1.send(Page { view: view.clone(), answers, bars, hear: hear.clone() }).unwrap();
        std::thread::spawn(move || {
            let hear = |news| hear.lock().unwrap()(news);
            for signal in signals {
                match signal {
                    Signal::Message(message) => hear(WindowNews::Message(message)),
                    Signal::Evaluated(id, result) if id != UNANSWERED => answer.send(result).unwrap(),
                    _ => {}
                }
            }
            hear(WindowNews::Closed);
        });
        Ok(Box::new(view))
    }
}

/// It runs no task: the test's come from the terminal, and the app follows those too.
struct Onlooker {
    asked: Sender<String>,
    quit: Mutex<Receiver<()>>,
}

impl Host for Onlooker {
    fn lang(&self) -> Option<Lang> {
        Some(Lang::En)
    }

    fn desktop(&self) -> Arc<dyn ploy_ports::Desktop> {
        Arc::new(NoAccess)
    }

    fn run(&self, spec: TaskSpec, _: String) -> Result<bool, Fault> {
        if let Start::New { request, .. } = spec.start {
            self.asked.send(request).unwrap();
        }
        Ok(false)
    }

    fn models(&self) -> Vec<ModelEntry> {
        Vec::new()
    }

    fn download(&self, _: &str, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<(), Fault> {
        unreachable!()
    }

    fn remove_model(&self, _: &str) -> Result<(), Fault> {
        unreachable!()
    }

    fn served_models(&self, _: &str) -> Result<Vec<String>, Fault> {
        unreachable!()
    }

    fn local_servers(&self) -> Vec<(String, Vec<String>)> {
        unreachable!()
    }

    fn open(&self, _: &OsStr) -> Result<(), Fault> {
        unreachable!()
    }

    fn notify(&self, _: &str, _: &str) {}

    fn watch_shortcut(&self, _: Box<dyn Fn() + Send>, _: Stop) -> bool {
        false
    }

    fn await_quit(&self) {
        self.quit.lock().unwrap().recv().ok();
    }
}

struct NoAccess;

impl ploy_ports::Desktop for NoAccess {
    fn catalogue(&self) -> Catalogue {
        Catalogue::default()
    }

    fn has_access(&self) -> Result<bool, Fault> {
        Ok(false)
    }

    fn request_access(&self) -> Result<(), Fault> {
        unreachable!()
    }

    fn look(&self, _: &Look, _: &Stop) -> Result<Observation, Fault> {
        unreachable!()
    }

    fn await_change(&self, _: Duration, _: &Stop) -> bool {
        unreachable!()
    }

    fn read_text(&self, _: Handle, _: u32, _: u32, _: &Stop) -> Result<Excerpt, Fault> {
        unreachable!()
    }

    fn capture(&self, _: Rect) -> Result<Option<Pixels>, Fault> {
        unreachable!()
    }

    fn perform(&self, _: &DesktopAction, _: &Stop) -> Performed {
        unreachable!()
    }

    fn watch_escape(&self, _: Box<dyn Fn() + Send>, _: Stop) -> Result<(), Fault> {
        unreachable!()
    }
}

/// With `PLOY_SCREENSHOTS=FOLDER`, each screen is also saved there.
#[test]
fn the_apps_pages_and_menu_items_work() {
    let desktop = Arc::new(Desktop::start());
    let ploy = Ploy::on(&desktop);
    let answer =
        "# Chá\n\n**Two** kinds <img src=x onerror=alert(1)>\n\n| Kind | Price |\n|---|---|\n| Green | 3 € |";
    let question = call("ask_person", json!({ "question": "Which tea?", "options": ["Green", "Black"] }));
    let model = Model::script([question, say(answer), Step::Hang]);
    ploy.output(&["settings", "set", "model", &model.url()]).ok();

    let ((opened, pages), (asked, requests), (quit, quits)) =
        (mpsc::channel(), mpsc::channel(), mpsc::channel());
    let (home, opener) = (ploy.home().to_owned(), Opener(desktop.clone(), opened));
    let host = Arc::new(Onlooker { asked, quit: Mutex::new(quits) });
    let app = std::thread::spawn(move || ploy_app::run(&home, host, &opener, Opening::Usual));
    let page = pages.recv_timeout(PATIENCE).unwrap();
    let photograph = |screen: &str| {
        if let Ok(folder) = std::env::var("PLOY_SCREENSHOTS") {
            std::thread::sleep(Duration::from_secs(1));
            desktop.screenshot(format!("{folder}/webkit-{screen}.png"));
        }
    };
    page.see(".welcome", "");
    photograph("welcome");

    let run = ploy.run(&model, "compare the teas", &["--mode", "computer"]);
    page.see(".card fieldset:enabled", "Green");
    photograph("card");
    page.click(".card [data-option=Green]");
    run.finish();
    page.see(".answer td", "3 €");
    assert_eq!(page.eval("document.querySelectorAll('.answer img').length"), "0");
    page.choose_in_menu("Browser");
    page.see("#side", "");
    photograph("answer");

    page.choose_in_menu("Search Conversations");
    assert_eq!(page.eval("document.activeElement.id"), "search");
    page.choose_in_menu("Settings…");
    for section in ["general", "permissions", "models", "privacy"] {
        page.click(&format!("#section-{section}"));
        page.see(if section == "permissions" { "#grant-access" } else { "#section" }, "");
        photograph(section);
    }
    desktop.output("xdotool", &["key", "Escape"]);
    wait_until("the settings to close", || page.eval("document.querySelector('dialog[open]')") == "null");

    page.choose_in_menu("New Conversation");
    page.see(".welcome", "");
    let run = ploy.run(&model, "think it over", &["--mode", "chat"]);
    page.see("#stop", "");
    page.choose_in_menu("Stop");
    assert_eq!(run.finish().code, Some(3));

    page.see("#send", "");
    page.eval(
        "document.getElementById('request').focus(), document.execCommand('insertText', false, 'olá 🙂')",
    );
    desktop.output("xdotool", &["key", "Return"]);
    assert_eq!(requests.recv_timeout(PATIENCE).unwrap(), "olá 🙂");

    Witness::open(&desktop, "Ledger");
    wait_until("the window to lose the focus", || page.eval("document.hasFocus()") == "false");
    ploy.output(&["--ask"]).ok();
    assert_eq!(page.bars.recv_timeout(PATIENCE).unwrap().title, "Ask Ploy");
    for news in [WindowNews::BarTyped("olá de novo".into()), WindowNews::BarSent] {
        page.hear.lock().unwrap()(news);
    }
    assert_eq!(requests.recv_timeout(PATIENCE).unwrap(), "olá de novo");

    assert_eq!(page.eval("faults"), "");
    drop(quit);
    app.join().unwrap().unwrap();
}
