//! Runs benchmarks and prints their one table: the work, Ploy, a peer in the same run, the target.

use std::fmt;
use std::process::ExitCode;
use std::sync::Once;
use std::time::{Duration, Instant};

/// A name to filter by, and what measures its rows.
pub type Benchmark = (&'static str, fn() -> Vec<Row>);

static STARTED: Once = Once::new();

/// No test runner holds a benchmark's output back, so events would bury its table.
pub(crate) fn is_running() -> bool {
    STARTED.is_completed()
}

#[derive(Clone, Copy, Debug)]
pub enum Figure {
    Time(Duration),
    Bytes(u64),
    /// A number and its unit, such as `tokens/s`.
    Amount(f64, &'static str),
    /// So many out of so many. Its target is a share too, such as `Share(80, 100)`.
    Share(usize, usize),
}

impl Figure {
    pub fn millis(millis: u64) -> Self {
        Self::Time(Duration::from_millis(millis))
    }

    fn size(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Bytes(bytes) => bytes as f64,
            Self::Amount(amount, _) => amount,
            Self::Share(part, whole) => part as f64 / whole as f64,
        }
    }
}

impl From<Duration> for Figure {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        let (amount, unit) = match *self {
            Self::Share(part, 100) => return write!(formatter, "{part}%"),
            Self::Share(part, whole) => return write!(formatter, "{part} of {whole} ({:.0}%)", size * 100.0),
            Self::Time(_) if size < 1.0 => (size * 1e3, "ms"),
            Self::Time(_) => (size, "s"),
            Self::Bytes(..1_000_000) => (size / 1e3, "kB"),
            Self::Bytes(..1_000_000_000) => (size / 1e6, "MB"),
            Self::Bytes(_) => (size / 1e9, "GB"),
            Self::Amount(amount, unit) => (amount, unit),
        };
        let decimals = [100.0, 10.0].iter().filter(|&&bound| amount < bound && amount.fract() != 0.0).count();
        write!(formatter, "{amount:.decimals$} {unit}")
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    AtMost(Figure),
    AtLeast(Figure),
    AtMostTimesPeer(f64),
    AtLeastTimesPeer(f64),
}

pub struct Row {
    work: String,
    ploy: Figure,
    peer: Option<(String, Figure)>,
    target: Option<Target>,
}

impl Row {
    pub fn new(work: impl Into<String>, ploy: impl Into<Figure>) -> Self {
        Self { work: work.into(), ploy: ploy.into(), peer: None, target: None }
    }

    pub fn peer(self, name: impl Into<String>, figure: impl Into<Figure>) -> Self {
        Self { peer: Some((name.into(), figure.into())), ..self }
    }

    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The target in words, and whether it was met.
    fn judged(&self) -> Option<(String, bool)> {
        let ploy = self.ploy.size();
        let peer = self.peer.as_ref().map_or(f64::NAN, |(_, figure)| figure.size());
        Some(match self.target? {
            Target::AtMost(limit) => (format!("≤ {limit}"), ploy <= limit.size()),
            Target::AtLeast(limit) => (format!("≥ {limit}"), ploy >= limit.size()),
            Target::AtMostTimesPeer(times) => (format!("≤ {times} × peer"), ploy <= times * peer),
            Target::AtLeastTimesPeer(times) => (format!("≥ {times} × peer"), ploy >= times * peer),
        })
    }

    fn cells(&self) -> [String; 4] {
        let peer = self.peer.as_ref().map(|(name, figure)| format!("{figure} ({name})"));
        let target =
            self.judged().map(|(target, met)| format!("{target}: {}", if met { "met" } else { "MISSED" }));
        [self.work.clone(), self.ploy.to_string(), peer.unwrap_or_default(), target.unwrap_or_default()]
    }
}

/// The median time of some runs of a piece of work.
pub fn median<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let started = Instant::now();
        std::hint::black_box(work());
        started.elapsed()
    };
    let mut times: Vec<_> = (0..runs).map(time).collect();
    times.sort();
    times[runs / 2]
}

/// Runs the benchmarks that the arguments name, or all. A missed target is shown; only a broken benchmark fails.
pub fn main(benchmarks: &[Benchmark]) -> ExitCode {
    STARTED.call_once(|| ());
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    if !benchmarks.iter().any(|(name, _)| wanted(name)) {
        eprintln!("The benchmarks are {:?}.", benchmarks.iter().map(|(name, _)| name).collect::<Vec<_>>());
        return ExitCode::from(2);
    }
    let mut table =
        vec![["Work", "Ploy", "Peer", "Target"].map(str::to_owned), ["---"; 4].map(str::to_owned)];
    let mut code = ExitCode::SUCCESS;
    for &(name, run) in benchmarks.iter().filter(|(name, _)| wanted(name)) {
        eprintln!("Measuring {name}…");
        match std::panic::catch_unwind(run) {
            Ok(rows) => table.extend(rows.iter().map(Row::cells)),
            Err(_) => {
                table.push([name, "BROKEN", "", ""].map(str::to_owned));
                code = ExitCode::FAILURE;
            }
        }
    }
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in &table {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        println!("| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    code
}
