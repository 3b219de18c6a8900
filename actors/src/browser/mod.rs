//! Ploy's browser: everything between an errand and the engine's port.

mod actor;
mod faults;
mod pdf;
pub(crate) mod script;
mod tab;
mod trip;

use ploy_runtime::gate::Rules;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{Errand, Trust, Visit, WebAct};

use crate::ports::{Browser, Stop};
pub(crate) use actor::{Job, Navigator};
pub use pdf::{PDF_COMMAND, PDF_LIMIT};
pub use tab::Tab;

/// Runs one real search, for `ploy doctor --web`, and counts its results.
pub fn try_search(engine: Box<dyn Browser>, rules: &Rules) -> Result<usize, Fault> {
    let act = WebAct::Search { engine: rules.search_url.clone(), phrase: "weather in Lisbon".into() };
    let errand = Errand::new(act, Trust::default().clearance(rules));
    match Tab::new(engine).run(&errand, &Stop::new()) {
        Visit::Shown(results) => Ok(results.elements.len()),
        Visit::Failed(fault) | Visit::Unknown(fault) => Err(fault),
        Visit::Held { navigation, .. } => Err(faults::engine_redirects(&navigation.url)),
        _ => Err(ploy_runtime::web::search::blocked()),
    }
}
