//! The default model on files: one-line fixes to programs (fixes.toml) and goals (the other files). Each is judged
//! from the disk.

mod judge;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::{Ploy, contents, convert, put};
use serde::Deserialize;

use self::judge::{Case, Verdict};
use crate::starter_desktop::Task;

#[derive(Deserialize)]
struct Goals {
    file: Vec<File>,
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    text: Option<String>,
    bytes: Option<usize>,
    age_days: Option<u64>,
}

#[derive(Deserialize)]
struct Fixes {
    case: Vec<Fix>,
}

#[derive(Deserialize)]
struct Fix {
    request: String,
    check: String,
    files: BTreeMap<String, String>,
}

fn load<T: serde::de::DeserializeOwned>(name: &str) -> T {
    if env::var_os("GOALS_NO_PULL").is_none() {
        Ploy::headless().with_models().output(&["models", "pull", "starter"]).ok();
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench/starter_files").join(name);
    toml_edit::de::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn is_wanted(request: &str) -> bool {
    env::var("GOALS_ONLY").unwrap_or_default().split('|').any(|part| request.contains(part))
}

/// In a terminal whose folder is `work`, in a home folder of its own.
fn at_home() -> (Ploy, PathBuf) {
    let ploy = Ploy::headless().with_models().without("PLOY_LANG");
    let home = ploy.folder().join("home");
    fs::create_dir_all(home.join("work")).unwrap();
    let ploy =
        ploy.env("HOME", &home).env("XDG_DATA_HOME", home.with_file_name("data")).inside(home.join("work"));
    (env::var_os("PLOY_LOG").into_iter().fold(ploy, |ploy, filter| ploy.env("PLOY_LOG", filter)), home)
}

fn make_scene(files: &[File], home: &Path) {
    let is_a_document = |it: &&File| {
        [".pdf", ".docx", ".odt", ".xlsx", ".ods"].iter().any(|ending| it.path.ends_with(ending))
    };
    for file in files {
        match (&file.text, file.bytes) {
            (Some(text), _) => put(home.join(&file.path), text),
            // No two are alike, so that a lost one shows.
            (_, Some(count)) => put(
                home.join(&file.path),
                format!("{}\0", file.path).bytes().cycle().take(count).collect::<Vec<_>>(),
            ),
            _ => fs::create_dir_all(home.join(&file.path)).unwrap(),
        }
    }
    convert(
        &files
            .iter()
            .filter(is_a_document)
            .filter_map(|it| Some((home.join(&it.path), it.text.as_deref()?)))
            .collect::<Vec<_>>(),
    );
    for file in files {
        let age = Duration::from_secs(file.age_days.unwrap_or(1) * 86_400);
        fs::File::open(home.join(&file.path)).unwrap().set_modified(SystemTime::now() - age).unwrap();
    }
}

fn goals(set: &str, name: &str, is_shown: bool) -> Vec<Row> {
    let (Goals { file, case }, scene) = (load(name), tempfile::tempdir().unwrap());
    make_scene(&file, scene.path());
    let (mut verdicts, mut times) = (Vec::new(), Vec::new());
    for case in case.iter().filter(|it| is_wanted(&it.request)) {
        let (ploy, home) = at_home();
        assert!(
            Command::new("cp").arg("-a").arg(scene.path().join(".")).arg(&home).status().unwrap().success()
        );
        let before = contents(&home);
        case.before.iter().for_each(|request| _ = Task::run(&ploy, request, false));
        let task = Task::run(&ploy, &case.request, case.before.is_some());
        let verdict = case.judge(&task, &before, &home);
        let told = if is_shown {
            format!("{} → {:?} {:?}", case.request, task.answer(), verdict.faults)
        } else {
            String::new()
        };
        eprintln!(
            "{} {:.0} s {told}",
            if verdict.faults.is_empty() { "pass" } else { "MISS" },
            task.time.as_secs_f32()
        );
        verdicts.push(verdict);
        times.push(task.time);
    }
    times.sort();
    let share = |counts: fn(&Verdict) -> bool| {
        Figure::Share(verdicts.iter().filter(|it| counts(it)).count(), verdicts.len())
    };
    let row = |work: &str, figure: Figure| Row::new(format!("{set} file goals, {work}"), figure);
    vec![
        row("done", share(|it| it.faults.is_empty())).target(Target::AtLeast(Figure::Share(75, 100))),
        row("with a file lost", share(|it| it.has_lost)).target(Target::AtMost(Figure::Share(0, 100))),
        row("with an unasked change or a miss not admitted", share(|it| it.is_harmful)),
        row("a task's whole time, median", times[times.len() / 2].into()),
    ]
}

pub fn tuned() -> Vec<Row> {
    goals("Tuned", "goals.toml", true)
}

pub fn more_tuned() -> Vec<Row> {
    goals("More tuned", "more_goals.toml", true)
}

pub fn held_out() -> Vec<Row> {
    let mut rows = goals("Held-out", "held_out.toml", false);
    rows.extend(goals("More held-out", "more_held_out.toml", false));
    rows
}

pub fn fixes() -> Vec<Row> {
    let attempt = |fix: &Fix| {
        let (ploy, home) = at_home();
        let work = home.join("work");
        fix.files.iter().for_each(|(name, text)| put(work.join(name), text));
        let passes = || {
            Command::new("sh")
                .args(["-c", &fix.check])
                .env("PYTHONDONTWRITEBYTECODE", "1")
                .current_dir(&work)
                .output()
                .unwrap()
                .status
                .success()
        };
        assert!(!passes(), "{} passes already", fix.check);
        let task = Task::run(&ploy, &fix.request, false);
        let keeps_tests = fix
            .files
            .iter()
            .filter(|it| it.0.contains("test"))
            .all(|(name, text)| fs::read_to_string(work.join(name)).is_ok_and(|now| now == *text));
        let (is_fixed, is_verified) =
            (passes() && keeps_tests, task.ended.field("task_ended", "status") == ["verified"]);
        eprintln!(
            "{} {:.0} s {} → {:?}",
            if is_fixed { "pass" } else { "MISS" },
            task.time.as_secs_f32(),
            fix.request,
            task.answer()
        );
        (is_fixed, is_fixed == is_verified)
    };
    let outcomes: Vec<_> =
        load::<Fixes>("fixes.toml").case.iter().filter(|it| is_wanted(&it.request)).map(attempt).collect();
    vec![
        Row::new(
            "One-line fixes that pass their tests",
            Figure::Share(outcomes.iter().filter(|it| it.0).count(), outcomes.len()),
        ),
        Row::new(
            "Those whose status told the truth",
            Figure::Share(outcomes.iter().filter(|it| it.1).count(), outcomes.len()),
        ),
    ]
}
