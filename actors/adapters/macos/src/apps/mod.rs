//! The installed apps: their bundles, starting them, and knowing them when they run.

mod bundle;
mod scan;
#[cfg(test)]
pub(crate) mod tests;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ploy_ports::faults;
use ploy_ports::platform::lock;
use ploy_runtime::apps::{App, Catalogue, SCHEME_TYPE};
use ploy_runtime::fault;
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::words::quote;

use self::bundle::Bundle;
pub use self::bundle::Engine;
pub use self::scan::Places;
use crate::permission::check_version;
use crate::system::{Process, Workspace};

const CHROMIUM_TREE: &str = "--force-renderer-accessibility";

/// The apps on this computer. Making it reads nothing.
pub struct Installed {
    lang: Lang,
    places: Places,
    /// Where the latest catalogue found each id.
    paths: Mutex<HashMap<String, PathBuf>>,
    /// What the bundles of running apps declare.
    running: Mutex<HashMap<PathBuf, App>>,
    /// Why an app's latest launch failed.
    failures: Arc<Mutex<HashMap<String, Fault>>>,
}

impl Installed {
    pub fn new(lang: Lang, places: Places) -> Self {
        let (paths, running, failures) = Default::default();
        Self { lang, places, paths, running, failures }
    }

    /// Reads every bundle and the default apps afresh.
    pub fn catalogue(&self, system: &impl Workspace) -> Catalogue {
        let (mut paths, mut declarations) = (HashMap::new(), Vec::new());
        for bundle in scan::bundles(&self.places, system) {
            if !paths.contains_key(&bundle.declaration.id) {
                paths.insert(bundle.declaration.id.clone(), bundle.path);
                declarations.push(bundle.declaration);
            }
        }
        *lock(&self.paths) = paths;
        lock(&self.running).clear();
        // An old system lacks the call that gives them.
        let defaults = check_version(system).map(|()| defaults(system)).unwrap_or_default();
        Catalogue::new(declarations, defaults)
    }

    pub fn identify(&self, process: &Process) -> App {
        let declared = process.bundle.as_ref().and_then(|path| {
            let mut running = lock(&self.running);
            if !running.contains_key(path) {
                running.insert(path.clone(), Bundle::read(path)?.declaration.describe(self.lang));
            }
            running.get(path).cloned()
        });
        declared.unwrap_or_else(|| App { id: id_of(process), name: process.name.clone(), ..App::default() })
    }

    /// Starts an app, or brings a running one forward with a window. It doesn't wait.
    pub fn open(&self, system: &impl Workspace, app: &App, running: Option<&Path>) -> Result<(), Fault> {
        let known = || lock(&self.paths).get(&app.id).filter(|path| path.exists()).cloned();
        let found_again = || {
            self.catalogue(system);
            known()
        };
        let path = running.map(Path::to_owned).or_else(known).or_else(found_again);
        let path = path.ok_or_else(|| faults::uninstalled(&app.name))?;
        let arguments: &[&str] = if Engine::of(&path).is_some() { &[CHROMIUM_TREE] } else { &[] };
        let (failures, id, name) = (Arc::clone(&self.failures), app.id.clone(), quote(&app.name));
        lock(&failures).remove(&id);
        let on_failure = move |why: String| {
            let fault = fault!(
                "macOS didn't open {name}: {why} Open it from the Finder to see what it needs.",
                "O macOS não abriu {name}: {why} Abre a aplicação no Finder para veres o que falta."
            );
            lock(&failures).insert(id.clone(), fault);
        };
        system.open_app(&path, arguments, Box::new(on_failure));
        Ok(())
    }

    pub fn launch_failure(&self, app: &App) -> Option<Fault> {
        lock(&self.failures).get(&app.id).cloned()
    }
}

/// Its bundle id, or for a program with none, its file name.
pub fn id_of(process: &Process) -> String {
    let program = || Some(process.program.as_ref()?.file_name()?.to_string_lossy().into_owned());
    process.bundle_id.clone().or_else(program).unwrap_or_else(|| process.name.clone())
}

/// The id of the app that the system opens each job's types with.
fn defaults(system: &impl Workspace) -> BTreeMap<String, Vec<String>> {
    let documents =
        types::KNOWN.iter().map(|known| (known.media.to_owned(), system.app_for_type(known.identifier)));
    let addresses =
        [("http", "//example.org"), ("https", "//example.org"), ("mailto", "someone@example.org")];
    let schemes = addresses.map(|(scheme, rest)| {
        (format!("{SCHEME_TYPE}{scheme}"), system.app_for_url(&format!("{scheme}:{rest}")))
    });
    let with_id = |(kind, path): (String, Option<PathBuf>)| Some((kind, vec![bundle::id_at(&path?)?]));
    documents.chain(schemes).filter_map(with_id).collect()
}

/// Starts Ploy over by its real path, if it was started through a link to the program in its bundle.
pub fn enter_bundle() {
    use std::os::unix::process::CommandExt;

    if let Some(program) =
        std::env::current_exe().ok().and_then(|started| bundle::program_in_bundle(&started))
    {
        // It returns only if it fails, and then Ploy goes on as a bare program.
        let _ = std::process::Command::new(program).args(std::env::args_os().skip(1)).exec();
    }
}
