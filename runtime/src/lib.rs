//! Ploy's pure core: the task machine and the rules that it applies.
//!
//! Nothing here does I/O, reads a clock or draws a random number, so a recorded task replays exactly.
//!
//! Types that derive `Serialize` are stored in the journal. [`stored`] says how they may change.

pub mod action;
pub mod apps;
mod briefing;
pub mod calculate;
pub mod card;
pub mod context;
pub mod event;
pub mod files;
pub mod gate;
pub mod ids;
pub mod keys;
pub mod labels;
pub mod language;
pub mod lexicon;
pub mod machine;
pub mod marking;
pub mod model;
pub mod notes;
pub mod numbers;
mod personal;
pub mod phrases;
pub mod plan;
mod request;
pub mod route;
mod rules;
pub mod screen;
pub mod secrets;
pub mod stored;
pub mod text;
pub mod tools;
pub mod view;
pub mod web;
pub mod words;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
