//! Tasks for the journal's benchmarks, decided by the real machine on made-up windows.

use std::sync::Arc;

use ploy_runtime::action::Performed;
use ploy_runtime::event::{Driver, Input, Need, Reply, Step, Submission};
use ploy_runtime::gate::{Approvals, Rules};
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::machine::{State, decide};
use ploy_runtime::model::{ModelInfo, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::{Element, Excerpt, Handle, Observation, Rect, Role, RunningApp, Window};
use ploy_runtime::tools::RawCall;

/// Numbers that look random, so that nothing compresses better than real text would.
fn scramble(number: u64) -> u64 {
    let mixed = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

pub fn id(number: u64) -> TaskId {
    TaskId(*scramble(number).to_be_bytes().first_chunk().unwrap())
}

/// A window of buttons and cells. Every press changes five cells, and every twentieth replaces them all.
fn window(elements: u64, presses: u64) -> Observation {
    let element = |number: u64| {
        let is_button = number < 20;
        let version = if (20..25).contains(&number) { presses } else { presses / 20 };
        let noise = scramble(number << 32 | if is_button { 0 } else { version });
        Element {
            handle: Handle(number as u32),
            role: if is_button { Role::Button } else { Role::Cell },
            label: format!("{} {number}", if is_button { "Tool" } else { "Row" }),
            value: (!is_button)
                .then(|| Excerpt::whole(format!("Invoice {}, {} €", noise % 100_000, noise >> 50))),
            bounds: Some(Rect {
                x: (number % 8 * 120) as i32,
                y: (number / 8 * 24) as i32,
                width: 120,
                height: 24,
            }),
            ..Element::default()
        }
    };
    Observation {
        app: RunningApp { pid: 1, ..RunningApp::default() },
        window: Some(Window { title: "Invoices".into(), ..Window::default() }),
        elements: (0..elements).map(element).collect(),
        ..Observation::default()
    }
}

pub fn submit(state: &mut State, task: TaskId, conversation: TaskId, mode: Mode) -> Step {
    let submission = Submission {
        task,
        conversation,
        request: format!("go through the invoices of client {task} and mark the ones that are overdue"),
        mode: Some(mode),
        driver: Driver::Model { choice: "starter".into(), served_name: None, vision: false },
        rules: Rules { approvals: Approvals::Autonomous, ..Rules::default() },
        lang: Default::default(),
        platform: Default::default(),
        named_apps: Vec::new(),
        today: "2026-01-31".into(),
        scope: Default::default(),
    };
    let step = decide(state, Timestamp(0), Input::Submitted(Box::new(submission))).unwrap();
    state.apply(&step);
    step
}

/// A whole task that makes this many actions. Every look stores its full observation, changed or not.
pub fn task(state: &mut State, task: TaskId, conversation: TaskId, actions: u32, elements: u64) -> Vec<Step> {
    let mut steps = vec![submit(state, task, conversation, Mode::Computer)];
    let mut presses = scramble(task.0[0].into()) % 1_000 * 200;
    while let Some((ticket, need)) = state.need() {
        let call = |name: &str, arguments| Utterance {
            calls: vec![RawCall { name: name.into(), arguments }],
            ..Utterance::default()
        };
        let reply = match (need, state.spent().0) {
            (Need::Desktop, _) => Reply::DesktopReady,
            (Need::Model, _) => Reply::ModelReady(ModelInfo::default()),
            (Need::ModelReply, done) if done == actions => {
                Reply::Said(Utterance { text: "They are marked.".into(), ..Utterance::default() })
            }
            (Need::ModelReply, 0) => Reply::Said(call("observe", "{}".into())),
            (Need::ModelReply, done) => {
                Reply::Said(call("click", format!(r#"{{"element":{}}}"#, 1 + done % 20)))
            }
            (Need::Perform, _) => {
                presses += 1;
                Reply::Performed(Performed::Sent)
            }
            _ => Reply::Saw(Arc::new(window(elements, presses))),
        };
        let step =
            decide(state, Timestamp(steps.len() as i64 * 70_001), Input::Replied(ticket, reply)).unwrap();
        state.apply(&step);
        steps.push(step);
    }
    assert_eq!(state.spent().0, actions);
    steps
}
