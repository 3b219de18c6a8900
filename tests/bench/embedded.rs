//! Starter in the real program: its start, its memory, and how soon it stops.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const RUNS: u32 = 5;
const STORY: &str = "Tell a long story about a lighthouse.";
/// Starter's keys and values: 36 layers of twice 512 values in 16 bits.
const CACHE_BYTES_PER_TOKEN: u64 = 36 * 2 * 512 * 2;
/// Fewer than the long request has, so the memory target errs on the strict side.
const LONG_TOKENS: usize = 1_000;

fn chat(request: &str) -> [&str; 6] {
    ["run", request, "--mode", "chat", "--model", "starter"]
}

/// The time to the reply's first word on the terminal, and the process's status and mappings by then.
fn first_word(ploy: &Ploy, request: &str) -> (Duration, String, String) {
    let started = Instant::now();
    let mut child =
        ploy.command(&chat(request)).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The mode and the model come first. An empty line is written together with the first word.
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().is_empty()));
    let time = started.elapsed();
    let [status, maps] =
        ["status", "maps"].map(|file| fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap());
    child.kill().and_then(|()| child.wait()).unwrap();
    (time, status, maps)
}

pub fn run() -> Vec<Row> {
    let ploy = Ploy::headless().with_models();
    let long = format!("{}{STORY}", "The sea was calm. ".repeat(LONG_TOKENS / 5));
    let start = (0..RUNS).map(|_| first_word(&ploy, STORY).0).max().unwrap();

    let (_, status, maps) = first_word(&ploy, &long);
    let weights = maps.lines().find(|line| line.ends_with("text.weights")).unwrap();
    let weights = fs::metadata(&weights[weights.find('/').unwrap()..]).unwrap().len();
    let allowed = weights / 5 * 6 + LONG_TOKENS as u64 * CACHE_BYTES_PER_TOKEN;

    let stop = |work: &str, request: &str| {
        let measure = |run: u32| {
            let mut task = ploy.start(&chat(request));
            task.until("model_ready");
            // Each stop lands at another point of a pass.
            std::thread::sleep(Duration::from_millis(1_000) + run * Duration::from_millis(37));
            let stopped = Instant::now();
            task.signal(Signal::INT);
            assert_eq!(task.until("task_ended")["status"], "stopped");
            stopped.elapsed()
        };
        Row::new(
            format!("From Ctrl-C {work} to the task's end, slowest of {RUNS}"),
            (0..RUNS).map(measure).max().unwrap(),
        )
        .target(Target::AtMost(Figure::millis(100)))
    };
    vec![
        Row::new(format!("From the process's start to the first word, slowest of {RUNS}"), start)
            .target(Target::AtMost(Figure::millis(3_000))),
        Row::new("Peak memory with a prompt of 1,000 tokens", crate::memory::peak(&status))
            .target(Target::AtMost(Figure::Bytes(allowed))),
        stop("in a prompt", &long),
        stop("in generation", STORY),
    ]
}
