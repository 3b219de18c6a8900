//! The production supervisor, gate and task machine in a simulated world, on virtual time.
//!
//! A seed decides everything: what the model and the person do, whose mailbox goes next, and when Ploy
//! crashes, is stopped, gets a late or repeated reply, loses a permission or fails to write.
//! `PLOY_SEEDS=100000` runs more seeds, and `PLOY_SEED=N` runs one and prints its steps.

// In a test, a panic is the report.
#![allow(clippy::unwrap_used)]

mod desktop;
mod disk;
mod generate;
mod mutants;
mod oracle;
mod random;
mod simulation;
mod site;
mod workers;
mod world;

use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::thread;

use crate::mutants::Mutant;
use crate::oracle::Invariant;
use crate::simulation::simulate;

const DEFAULT_SEEDS: u64 = 1_000;

/// A run of the default seeds that met none of one of these would prove little.
const SITUATIONS: &[&str] = &[
    "a crash with an action in flight",
    "a crash with an unused approval",
    "a crash that lost records",
    "a failed write",
    "a stop with an action in flight",
    "a stop ahead of a permit",
    "a stop at a card",
    "a message with an action in flight",
    "a message at a card",
    "an approved action that waited for the person",
    "a pause with an action in flight",
    "a message that the model got",
    "an answer that the gate refused",
    "a secret in an answer",
    "a late or repeated reply",
    "a revoked grant",
    "a permission card",
    "a task set aside",
    "a change under an open card",
    "an approved sensitive action",
    "a requested close",
    "an approved sensitive action on the web",
    "a held navigation that was followed",
    "an approved sensitive change of files",
    "an approved sensitive command",
    "a command that needed no card",
];

fn number(variable: &str) -> Option<u64> {
    std::env::var(variable)
        .ok()
        .map(|value| value.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

#[test]
fn every_invariant_holds_under_every_seed() {
    if let Some(seed) = number("PLOY_SEED") {
        return drop(simulate(seed, None, true).unwrap());
    }
    let seeds = number("PLOY_SEEDS").unwrap_or(DEFAULT_SEEDS);
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let run = |seed| {
        simulate(seed, None, false).unwrap_or_else(|violation| panic!("PLOY_SEED={seed}: {violation:?}"))
    };
    let met: BTreeSet<_> = thread::scope(|scope| {
        let share = |first| {
            scope.spawn(move || (first..seeds).step_by(threads).flat_map(|seed| run(seed).met).collect())
        };
        let shares: Vec<thread::ScopedJoinHandle<BTreeSet<_>>> = (0..threads as u64).map(share).collect();
        shares
            .into_iter()
            .flat_map(|share| share.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    });
    let unmet: Vec<_> = SITUATIONS.iter().filter(|situation| !met.contains(*situation)).collect();
    assert!(seeds < DEFAULT_SEEDS || unmet.is_empty(), "never met: {unmet:?}");
}

#[test]
fn a_seed_gives_the_same_journal_every_time() {
    let journal = |seed| format!("{:?}", simulate(seed, None, false).unwrap().journal);
    assert_eq!(journal(7), journal(7));
    assert_ne!(journal(7), journal(8));
}

#[test]
fn each_planted_fault_breaks_its_invariant() {
    for (mutant, invariant) in [
        (Mutant::TakesNobodyForYes, Invariant::NoActionWithoutPermit),
        (Mutant::SkipsTheLookAfterACard, Invariant::NoActionWithoutPermit),
        (Mutant::IgnoresRevocation, Invariant::NoActionWithoutPermit),
        (Mutant::RetriesAfterACrash, Invariant::NoActionTwice),
        (Mutant::DropsAStopWhileLooking, Invariant::NothingStartsAfterStop),
        (Mutant::DropsFailures, Invariant::EndsOrWaitsForPerson),
        (Mutant::DecidesByAnUnrecordedCoin, Invariant::EveryPrefixReplays),
        (Mutant::NeverSyncs, Invariant::OnDiskFirst),
        (Mutant::HidesAFailedWrite, Invariant::OnDiskFirst),
    ] {
        let mut violations = (0..DEFAULT_SEEDS).filter_map(|seed| simulate(seed, Some(mutant), false).err());
        assert!(violations.any(|violation| violation.0 == invariant), "{mutant:?} was not caught");
    }
}
