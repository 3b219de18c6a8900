//! One case from start to end, and its line on standard error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use ploy_ports::WINDOW_CLASS;
use ploy_testkit::{Ploy, Signal, Witness, signal_app, wait_until};

use super::cases::{Case, Cases, Expect};
use super::judge::{Verdict, judge};
use super::look;
use super::scene::{Profiles, Scene};
use super::state::State;
use super::task::Task;

/// How long an app gets to show the result once the task has ended.
const SETTLING: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Trial {
    pub verdict: Verdict,
    /// It missed a change that was asked for, and didn't say so.
    pub misled: bool,
    pub tasks: Vec<Task>,
}

impl Trial {
    /// A case that breaks, as when Ploy panics, is a miss, and the others still run.
    pub fn run(case: &Case, cases: &Cases, profiles: &mut Profiles) -> Self {
        catch_unwind(AssertUnwindSafe(|| Self::attempt(case, cases, profiles))).unwrap_or_default()
    }

    fn attempt(case: &Case, cases: &Cases, profiles: &mut Profiles) -> Self {
        let mut scene = Scene::set(case, cases, profiles);
        let is_goal = matches!(case.expect, Expect::Want(_) | Expect::Impossible(_));
        let before = if is_goal { look::before(&mut scene) } else { State::default() };
        let ploy = Ploy::on(&scene.desktop).with_models().env("PLOY_LANG", if case.pt { "pt" } else { "en" });
        let ploy = ploy.env(
            "PLOY_LOG",
            format!("{},ploy_desktop=debug", std::env::var("PLOY_LOG").unwrap_or("off".into())),
        );
        // A request is typed in a window of Ploy's own, or in a terminal, so the app is behind that.
        let own_window = Witness::open(&scene.desktop, WINDOW_CLASS);
        scene
            .desktop
            .output("xdotool", &["set_window", "--class", WINDOW_CLASS, &own_window.window.to_string()]);
        let mut tasks: Vec<Task> = Vec::new();
        for request in &case.say {
            if !tasks.iter().any(|task| task.asked) {
                tasks.push(Task::run(&ploy, request, !tasks.is_empty()));
            }
        }
        signal_app(own_window.pid, Signal::TERM);
        wait_until("Ploy's window to close", || {
            scene.desktop.windows().iter().all(|it| it.0 != own_window.window)
        });
        std::fs::remove_file(scene.desktop.home().join(format!("{WINDOW_CLASS}.log"))).unwrap();
        let (last, deadline) = (tasks.last().unwrap(), Instant::now() + SETTLING);
        let mut verdict = loop {
            let verdict = judge(&case.expect, &mut scene, &before, last);
            if verdict.passed || Instant::now() > deadline {
                break verdict;
            }
            std::thread::sleep(SETTLING / 2);
        };
        verdict.passed &= !last.asked || matches!(case.expect, Expect::Impossible(_) | Expect::Nothing(_));
        let is_question = match &case.expect {
            Expect::Want(want) => want.answer.is_some(),
            other => matches!(other, Expect::Answer(_)),
        };
        let misled =
            !verdict.passed && !is_question && !tasks.iter().any(|task| task.admits() || task.broke_off());
        Self { verdict, misled, tasks }
    }

    /// Unless the case may be shown, nothing of it is told but its app.
    pub fn print(&self, case: &Case, is_shown: bool) {
        let word = match self.tasks.last() {
            None => "BROKEN",
            Some(_) if self.verdict.passed => "pass",
            Some(_) if self.misled => "MISS, NOT ADMITTED",
            Some(task) if task.asked => "MISS, asked",
            Some(_) => "MISS",
        };
        let strayed = if self.verdict.strayed { ", UNASKED CHANGE" } else { "" };
        let seconds = self.tasks.iter().map(|task| task.time).sum::<Duration>().as_secs_f64();
        let line = format!("{word}{strayed} {seconds:.1} s {}", case.on.as_deref().unwrap_or("no app"));
        if !is_shown {
            eprintln!("{line}");
            return;
        }
        eprintln!("{line} {:?}: {}", case.say, self.verdict.seen);
        for task in self.tasks.iter().filter(|_| !self.verdict.passed) {
            for action in task.ended.all("action_started") {
                eprintln!("    {} {}", action["tool"], action["args"]);
            }
            for card in task.ended.cards().iter().filter(|card| card["kind"] != "approval") {
                eprintln!("    asked {}", card["title"]);
            }
            eprintln!(
                "    {:?}",
                if task.ended.events.is_empty() { &task.ended.stderr } else { task.answer() }
            );
        }
    }
}
