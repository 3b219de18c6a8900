//! The time and the memory that Starter takes to compose a list in a real editor, from the start of the process.

use std::time::{Duration, Instant};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::{Desktop, Ploy};

use crate::memory::peak;

const REQUEST: &str = "abre o Editor de Texto e escreve a lista das compras";

pub fn run() -> Vec<Row> {
    let desktop = Desktop::start_with(&[("LANGUAGE", "pt")]);
    let ploy = Ploy::on(&desktop).with_models();
    ploy.output(&["models", "pull", "starter"]).ok();
    let start = Instant::now();
    let arguments = ["run", REQUEST, "--model", "starter", "--approvals", "autonomous"];
    let mut run = ploy.start(&arguments).patient(Duration::from_secs(600));
    // The model's work is over once the typing starts.
    while run.until("action_started")["tool"] != "type_text" {}
    let memory = peak(&std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap());
    let ended = run.wait_without_replay();
    let time = start.elapsed();
    assert_eq!((ended.status(), ended.outcomes()), ("unverified", vec!["done", "done"]));
    vec![
        Row::new("Starter writes the shopping list", time).target(Target::AtMost(Figure::millis(60_000))),
        Row::new("Its peak memory", memory).target(Target::AtMost(Figure::Bytes(4_500_000_000))),
    ]
}
