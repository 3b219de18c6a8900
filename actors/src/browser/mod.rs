//! Ploy's browser: everything between a page operation and the engine's port.

mod actor;
mod acts;
mod calls;
mod execution;
mod faults;
mod frames;
mod operations;
mod pace;
mod pdf;
mod reading;
mod search;
mod tab;

use ploy_ports::{Browser, Stop};
use ploy_runtime::gate::Rules;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{PageAction, PageOperation, Trust, Visit};

pub use tab::Tab;

/// Carries out one page operation in a tab of its own, outside any task.
pub fn run_once(engine: Box<dyn Browser>, operation: &PageOperation, stop: &Stop) -> Visit {
    let mut tab = Tab::new(engine);
    let visit = tab.run(operation, stop);
    tab.close();
    visit
}

/// Runs one real search, for `ploy doctor --web`, and counts its results.
pub fn try_search(engine: Box<dyn Browser>, rules: &Rules) -> Result<usize, Fault> {
    let act = PageAction::Search { engine: rules.search_url.clone(), phrase: "weather in Lisbon".into() };
    let operation = PageOperation::new(act, Trust::default().clearance(rules));
    match run_once(engine, &operation, &Stop::new()) {
        Visit::Shown(results) => Ok(results.elements.len()),
        Visit::Failed(fault) | Visit::Unknown(fault) => Err(fault),
        Visit::Held { navigation, .. } => Err(faults::engine_redirects(&navigation.url)),
        _ => Err(ploy_runtime::web::search::blocked()),
    }
}
