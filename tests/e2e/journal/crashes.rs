use std::time::Duration;

use super::*;

/// Looks, presses each Send button once and answers. It goes by what it is told, so it also does after a resume.
fn sender() -> Model {
    Model::answering(|request| match request.texts("tool").len() {
        0 => observe(),
        calls @ 1..=3 => send(NAMES[calls - 1]),
        _ => say("Sent."),
    })
}

/// Allows what is asked, and kills Ploy a moment after a random event. It favours the moment of a press.
fn crash(mut run: Run, seed: &mut u64) -> Ended {
    let at_a_press = draw(seed, 2) == 0;
    let mut events_left = if at_a_press { u64::MAX } else { draw(seed, 16) };
    while events_left > 0
        && let Some(event) = run.next_event()
    {
        events_left -= 1;
        match text(&event["type"]) {
            "card_opened" => run.send(json!({ "card": event["card"], "option": "allow" })),
            "action_started" if at_a_press && event["tool"] == "click" => break,
            "task_ended" => break,
            _ => {}
        }
    }
    let span = 200 << draw(seed, 9);
    std::thread::sleep(Duration::from_micros(draw(seed, span)));
    run.kill()
}

#[test]
fn killing_ploy_at_random_loses_no_record_and_never_sends_twice() {
    let wanted = std::env::var("PLOY_CRASHES").map_or(20, |count| count.parse().unwrap());
    let (desktop, model) = (outbox(), sender());
    let ploy = Ploy::on(&desktop);
    let (mut seed, mut kills, mut tasks, mut unknown, mut unknown_but_sent) = (1, 0, 0, 0, 0);
    while kills < wanted {
        let log = desktop.write("fixture.log", "");
        let mut shown = Vec::new();
        while listed(&ploy).get(tasks).is_none_or(|task| task.ends_with("interrupted")) {
            let run = match listed(&ploy).len() > tasks {
                true => ploy.start(&["resume"]),
                false => {
                    ploy.run(&model, "send all three", &["--mode", "computer", "--approvals", "autonomous"])
                }
            };
            let ended = if kills < wanted { crash(run, &mut seed) } else { run.finish_answering("allow") };
            kills += usize::from(ended.code.is_none());
            shown.extend(ended.events);
        }
        tasks += 1;

        let stored = ploy.output(&["journal", "show", "last", "--json"]).json_lines();
        assert!(shown.iter().all(|event| stored.contains(event)), "a shown event was lost");
        let stored = Ended { code: None, events: stored, stderr: String::new() };
        assert_eq!((stored.status(), stored.all("action_started").len()), ("unverified", 4));
        let presses = fs::read_to_string(log).unwrap();
        for (name, &outcome) in NAMES.iter().zip(&stored.outcomes()[1..]) {
            let count = presses.matches(name).count();
            assert!(
                matches!((outcome, count), ("done", 1) | ("unknown", 0 | 1)),
                "{name}: {outcome}, {count} presses"
            );
            unknown += usize::from(outcome == "unknown");
            unknown_but_sent += usize::from(outcome == "unknown") * count;
        }
    }
    ploy.output(&["journal", "verify"]).ok();
    eprintln!(
        "{kills} kills in {tasks} tasks: {unknown} presses were left unknown, and {unknown_but_sent} of those had happened"
    );
}
