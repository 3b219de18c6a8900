//! What a Mac's editor does, under the real task machine.

use ploy_runtime::action::Performed;
use ploy_runtime::apps::{Catalogue, Declaration, Name};
use ploy_runtime::event::{Driver, Input, Need, Reply, Submission};
use ploy_runtime::gate::{Approvals, Rules};
use ploy_runtime::ids::{Platform, TaskId, Timestamp};
use ploy_runtime::machine::{State, decide};
use ploy_runtime::screen::{Element, Flags, Handle, Role, Window, WindowId, WindowKind};
use ploy_runtime::text::Lang;
use ploy_runtime::view::JsonView;

use super::*;

/// The outcome of each call, when the press of New Document is answered with an error, and works or doesn't.
fn outcomes(press_works: bool) -> Vec<String> {
    let names = vec![Name { locale: String::new(), text: "TextEdit".into() }];
    let editor = Declaration { id: "com.apple.TextEdit".into(), names, ..Declaration::default() };
    let catalogue = Catalogue::new(vec![editor], Default::default());
    let screen = |number: u32, kind, role, label: &str| {
        let window = Some(Window { id: WindowId(number.into()), kind, ..Window::default() });
        let only = Element {
            handle: Handle(number),
            role,
            label: label.into(),
            flags: Flags::FOCUSED,
            ..Element::default()
        };
        let mut seen = Observation { window, elements: vec![only], ..Observation::default() };
        seen.app.app = catalogue.app("com.apple.TextEdit", Lang::En).unwrap();
        Arc::new(seen)
    };
    let (stop, task) = (Stop::new(), TaskId([1; 6]));
    let around =
        Surroundings { catalogue: &catalogue, person: &(), picture: None, progress: &|_| {}, stop: &stop };
    let mut input = Input::Submitted(Box::new(Submission {
        scope: Default::default(),
        task,
        conversation: task,
        request: "open TextEdit".into(),
        mode: Some(Mode::Computer),
        driver: Driver::Model { choice: String::new(), served_name: None, vision: false },
        rules: Rules { approvals: Approvals::Autonomous, ..Rules::default() },
        lang: Lang::En,
        platform: Platform::MacOs,
        named_apps: Vec::new(),
        today: "2028-02-27".into(),
    }));
    let (mut state, mut view, mut events) = (State::default(), JsonView::new(task, Lang::En), Vec::new());
    let (mut agent, mut actions) = (Agent::new(StandIn::default()), 0);
    loop {
        let step = decide(&state, Timestamp::default(), input).unwrap();
        state.apply(&step);
        events.extend(view.events(&step));
        let Some((ticket, need)) = state.need() else { break };
        actions += usize::from(matches!(need, Need::Perform));
        let reply = match need {
            Need::Desktop => Reply::DesktopReady,
            Need::Model => Reply::ModelReady(agent.prepare(&|_| {}, &stop).unwrap()),
            Need::ModelReply => agent.reply(&state.prompt(), &around).map_or_else(Reply::Failed, Reply::Said),
            Need::App(name) => Reply::AppFound(catalogue.resolve(name, Lang::En, None)),
            Need::Perform if actions == 1 => Reply::Performed(Performed::Sent),
            Need::Perform => Reply::Performed(Performed::Unknown(fault!("-25205", "-25205"))),
            _ if actions > 1 && press_works => Reply::Saw(screen(2, WindowKind::Main, Role::Textarea, "")),
            _ => Reply::Saw(screen(1, WindowKind::OpenFile, Role::Button, "New Document")),
        };
        input = Input::Replied(ticket, reply);
    }
    let finished = events.iter().filter(|event| event["type"] == "action_finished");
    finished.map(|event| event["outcome"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_open_panel_is_passed_by_a_press_whose_error_the_diff_settles() {
    assert_eq!(outcomes(true), ["done", "done"]);
    assert_eq!(outcomes(false), ["done", "unknown"]);
}
