use super::*;

/// A run that has joined the queue.
fn queued(ploy: &Ploy, model: &Model, request: &str) -> Run {
    let run = ploy.run(model, request, &[]);
    wait_until("its turn to be announced", || run.stderr().contains("waits its turn"));
    run
}

#[test]
fn a_second_ploy_waits_its_turn_and_a_killed_one_blocks_nobody() {
    let ploy = Ploy::headless();
    let ploy = ploy.clone().env("PLOY_HOME", ploy.folder().join("uma pasta com um nome comprido ".repeat(6)));
    let (first, _model) = hanging(&ploy, "first");
    let model = Model::script([say("Second."), say("Fourth.")]);
    let [second, third, fourth] = ["second", "third", "fourth"].map(|request| queued(&ploy, &model, request));
    third.kill();
    assert!(model.requests().is_empty());
    first.kill();
    assert_eq!([second.finish().answer(), fourth.finish().answer()], ["Second.", "Fourth."]);
    assert_eq!(listed(&ploy), ["first: interrupted", "second: answered", "fourth: answered"]);
}

#[test]
fn stop_ends_the_running_task_and_the_queued_ones() {
    let ploy = Ploy::headless();
    assert_eq!(ploy.output(&["stop"]).ok(), "No task is running.\n");
    let (running, _model) = hanging(&ploy, "first");
    let model = Model::script([say("Too late.")]);
    let waiting = queued(&ploy, &model, "second");
    assert_eq!(ploy.output(&["stop", "--json"]).json()["stopped"], 2);
    let (running, waiting) = (running.wait(), waiting.wait());
    assert_eq!((running.code, running.status(), waiting.code), (Some(3), "stopped", Some(3)));
    assert!(model.requests().is_empty());
}

#[test]
fn a_suspended_ploy_can_be_read_and_stops_once_it_is_back() {
    let ploy = Ploy::headless();
    let (run, _model) = hanging(&ploy, "first");
    run.signal(Signal::STOP);
    assert_eq!(listed(&ploy), ["first: running"]);
    assert!(ploy.output(&["stop"]).fails(1).contains("didn't answer: 1"));
    run.signal(Signal::CONT);
    assert_eq!(run.wait().status(), "stopped");
}
