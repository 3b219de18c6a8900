//! Commands that only look something up, from start to exit.

use ploy_testkit::Ploy;
use ploy_testkit::bench::{Figure, Row, Target, median};

const RUNS: usize = 21;

pub fn run() -> Vec<Row> {
    let ploy = Ploy::headless();
    let time = |program: &str, arguments: &[&str]| {
        median(RUNS, || {
            assert!(ploy.other_command(program).args(arguments).output().unwrap().status.success())
        })
    };
    let program = Ploy::program();
    let commands: [&[&str]; 3] =
        [&["route", "abre o Editor de Texto"], &["apps", "Editor de Texto"], &["settings"]];
    let row = |arguments: &[&str]| {
        Row::new(format!("ploy {}", arguments.join(" ")), time(program.to_str().unwrap(), arguments))
            .peer("true", time("true", &[]))
            .target(Target::AtMost(Figure::millis(50)))
    };
    commands.map(row).into()
}
