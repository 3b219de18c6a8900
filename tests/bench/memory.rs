//! Ploy's own peak memory while a model server drives a real app.

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const LINES: usize = 30;
/// Only loading what a script would drive apps with, and printing its own status.
const PEER: &str =
    "import pyatspi; list(pyatspi.Registry.getDesktop(0)); print(open('/proc/self/status').read())";

/// The most memory that a process has had resident, from its status.
pub fn peak(status: &str) -> Figure {
    Figure::Bytes(peak_bytes(status).unwrap())
}

/// `None` for a process that has ended.
pub fn peak_bytes(status: &str) -> Option<u64> {
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}

pub fn run() -> Vec<Row> {
    let row = |work: &str, options: &[&str]| {
        let desktop = Desktop::start();
        let lines = (1..=LINES).map(|line| type_text(&format!("Line {line} of the list\n")));
        let model = Model::script([open_app("Mousepad")].into_iter().chain(lines).chain([Step::Hang]));
        let options = [&["--approvals", "autonomous"], options].concat();
        let mut run = Ploy::on(&desktop).run(&model, "write a list in Mousepad", &options);
        for _ in 0..=LINES {
            assert_eq!(run.until("action_finished")["outcome"], "done");
        }
        model.await_requests(LINES + 2);
        let memory = peak(&std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap());
        Row::new(format!("Peak memory over {} actions, {work}", LINES + 1), memory)
            .peer("Python with pyatspi, idle", peak(&desktop.output("/usr/bin/python3", &["-c", PEER])))
            .target(Target::AtMost(Figure::Bytes(100_000_000)))
    };
    vec![row("with a model server", &[]), row("with a model server and pictures", &["--vision"])]
}
