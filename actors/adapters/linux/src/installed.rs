//! The desktop entries as they were last read, and the apps that were started from them.

use std::process::ExitStatus;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use ploy_ports::platform::lock;
use ploy_runtime::apps::Catalogue;
use ploy_runtime::text::Lang;

use super::defaults;
use super::entry::Entry;
use super::places::Places;
use super::scan;

const REREAD_AFTER: Duration = Duration::from_secs(120);

/// The apps on this computer. Making it reads nothing.
pub struct Installed {
    pub(crate) lang: Lang,
    pub(crate) places: Places,
    pub(crate) read: Mutex<Option<(Instant, Arc<[Entry]>)>>,
    /// The latest launch of each app.
    pub(crate) launches: Mutex<Vec<Launch>>,
}

pub(super) struct Launch {
    pub id: String,
    pub pid: u32,
    pub program: String,
    pub ended: Arc<OnceLock<(ExitStatus, Instant)>>,
}

impl Installed {
    pub fn new(lang: Lang) -> Self {
        let places = Places::from_variables(|name| std::env::var_os(name));
        Self { lang, places, read: Mutex::default(), launches: Mutex::default() }
    }

    /// Reads every desktop entry and the default apps afresh.
    pub fn catalogue(&self) -> Catalogue {
        let declarations = self.reread().iter().map(|entry| entry.declaration.clone()).collect();
        Catalogue::new(declarations, defaults::read(&self.places))
    }

    fn reread(&self) -> Arc<[Entry]> {
        let entries: Arc<[Entry]> = scan::entries(&self.places).into();
        *lock(&self.read) = Some((Instant::now(), Arc::clone(&entries)));
        entries
    }

    pub(crate) fn entries(&self) -> Arc<[Entry]> {
        let fresh = lock(&self.read).clone().filter(|(when, _)| when.elapsed() < REREAD_AFTER);
        fresh.map_or_else(|| self.reread(), |(_, entries)| entries)
    }
}
