//! The installed apps: their desktop entries, starting them, and knowing them when they run.

mod defaults;
mod entry;
mod exec;
mod identify;
mod keyfile;
mod launch;
mod process;
mod scan;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ploy_runtime::apps::Catalogue;
use ploy_runtime::text::Lang;

use self::entry::Entry;
use self::launch::Launch;
pub(crate) use self::process::Process;
use self::scan::Places;

const REREAD_AFTER: Duration = Duration::from_secs(120);

/// The apps on this computer. Making it reads nothing.
pub struct Installed {
    lang: Lang,
    places: Places,
    read: Mutex<Option<(Instant, Arc<[Entry]>)>>,
    /// The latest launch of each app.
    launches: Mutex<Vec<Launch>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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

    /// Reads the entries now, unless they are fresh.
    pub(crate) fn warm_up(&self) {
        self.entries();
    }

    fn reread(&self) -> Arc<[Entry]> {
        let entries: Arc<[Entry]> = scan::entries(&self.places).into();
        *lock(&self.read) = Some((Instant::now(), Arc::clone(&entries)));
        entries
    }

    fn entries(&self) -> Arc<[Entry]> {
        let fresh = lock(&self.read).clone().filter(|(when, _)| when.elapsed() < REREAD_AFTER);
        fresh.map_or_else(|| self.reread(), |(_, entries)| entries)
    }
}
