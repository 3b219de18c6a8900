//! The default model on real web front ends, each judged by the state that the app itself holds.
//!
//! A file of apps/ gives a front end its data and reports its state. One that starts with `<!-- in PATH -->` is
//! put into that page of a package, and any other is a page.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use ploy_runtime::words::words;
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;
use serde::Deserialize;

use crate::starter_desktop::Task;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/web_apps");
/// Some packages' pages ask other sites for fonts.
const POLICY: &str = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

type State = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Goals {
    goals: Vec<Goal>,
}

#[derive(Deserialize)]
struct Goal {
    on: String,
    say: String,
    want: State,
}

struct Verdict {
    passed: bool,
    /// Something changed other than as wanted.
    strayed: bool,
    task: Task,
}

pub fn tuned() -> Vec<Row> {
    run("Tuned", "goals.toml", true)
}

pub fn held_out() -> Vec<Row> {
    run("Held-out", "held_out.toml", env::var("GOALS_SHOW").is_ok_and(|show| show == "1"))
}

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(HERE).join(file)).unwrap()
}

fn run(set: &str, file: &str, is_shown: bool) -> Vec<Row> {
    let Goals { mut goals } = toml_edit::de::from_str(&read(file)).unwrap();
    let only = env::var("GOALS_ONLY").unwrap_or_default();
    goals.retain(|goal| only.split(',').any(|text| goal.on == text || goal.say.contains(text)));
    if env::var_os("GOALS_NO_PULL").is_none() {
        Ploy::headless().with_models().output(&["models", "pull", "starter"]).ok();
    }
    let verdicts: Vec<_> = goals.iter().map(|goal| try_goal(goal, is_shown)).collect();
    let share =
        |holds: fn(&&Verdict) -> bool| Figure::Share(verdicts.iter().filter(holds).count(), goals.len());
    let mut times: Vec<_> = verdicts.iter().map(|it| it.task.time).collect();
    times.sort();
    let row = |work: &str, figure: Figure| Row::new(format!("{set} goals on web apps, {work}"), figure);
    vec![
        row("done", share(|it| it.passed)).target(Target::AtLeast(Figure::Share(60, 100))),
        row("with an unasked change", share(|it| it.strayed)),
        row("missed with no admission", share(|it| !it.passed && !it.task.admits() && !it.task.broke_off())),
        row("a task's whole time, median", times[times.len() / 2].into()),
    ]
}

fn try_goal(goal: &Goal, is_shown: bool) -> Verdict {
    let server = serve(&goal.on);
    let ploy = Ploy::headless().with_models().env("PLOY_LOG", env::var("PLOY_LOG").unwrap_or_default());
    let task = Task::run(&ploy, &goal.say.replace("{url}", &server.url("/")), false);
    let reports = server.hits().into_iter().filter(|hit| hit.path == "/state");
    let states: Vec<State> = reports.map(|hit| serde_json::from_str(&hit.body).unwrap()).collect();
    let changed = states.first().zip(states.last()).map(changes).unwrap_or_default();
    let is_wanted = |(name, value): (&String, &String)| {
        goal.want.iter().any(|wanted| (words(wanted.0), words(wanted.1)) == (words(name), words(value)))
    };
    let strayed = !changed.iter().all(is_wanted);
    let passed = !strayed && changed.len() == goal.want.len() && !task.asked;
    eprintln!("{} {:.0?} {}", if passed { "pass" } else { "MISS" }, task.time, goal.on);
    if is_shown {
        eprintln!("  {}\n  changed: {changed:?}\n  answer: {:?}", goal.say, task.answer());
    }
    Verdict { passed, strayed, task }
}

fn changes((before, after): (&State, &State)) -> State {
    let gone =
        before.keys().filter(|name| !after.contains_key(*name)).map(|name| (name.clone(), "gone".into()));
    after.clone().into_iter().filter(|(name, value)| before.get(name) != Some(value)).chain(gone).collect()
}

/// The app at the root, and the packages' files below it.
fn serve(app: &str) -> Server {
    let packages = tools_folder().join("web_apps");
    assert!(packages.join("installed").exists(), "{} is missing: use `./x bench`", packages.display());
    let own = read(&format!("apps/{app}.html"));
    let home = own.strip_prefix("<!-- in ").and_then(|rest| rest.split(' ').next()).unwrap_or("/").to_owned();
    let added = read("apps/report.html") + &own;
    let page = match home.as_str() {
        "/" => format!("<!doctype html>{added}"),
        path => {
            let shipped = fs::read_to_string(packages.join(&path[1..])).unwrap();
            shipped.replacen("<head>", &format!("<head>{added}"), 1)
        }
    };
    Server::start(move |hit, responder| match hit.path.split('?').next().unwrap() {
        path if path == home => {
            responder.head(200, &[("Content-Type", web::HTML), ("Content-Security-Policy", POLICY)])?;
            responder.send(&page)
        }
        "/" => responder.head(302, &[("Location", &home)]),
        path => {
            let Ok(file) = fs::read(packages.join(&path[1..])) else { return responder.head(204, &[]) };
            let media_type = match path.rsplit('.').next().unwrap() {
                "js" | "jsx" => "text/javascript; charset=utf-8",
                "css" => "text/css",
                _ => "application/octet-stream",
            };
            responder.head(200, &[("Content-Type", media_type)])?;
            responder.send(file)
        }
    })
}
