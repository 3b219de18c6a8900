//! What the actors of one task have in common. It outlives any of them that is restarted.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ploy_ports::{Desktop, Stop};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::secrets::Vault;
use ploy_runtime::text::{Fault, Lang};

use crate::task::News;

const CATALOGUE_LIFETIME: Duration = Duration::from_secs(120);

pub(crate) struct Shared {
    pub home: PathBuf,
    pub lang: Lang,
    pub desktop: Arc<dyn Desktop>,
    /// Trips when the task is stopped, and when it is over.
    pub stop: Stop,
    pub tell: Box<dyn Fn(News) + Send + Sync>,
    pub vault: Mutex<Vault>,
    pub apps: Fresh<Catalogue>,
}

impl Shared {
    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.apps.get(Instant::now(), || self.desktop.catalogue())
    }

    /// A desktop's fault may name the windows, menus or options that exist, and one may hold a secret.
    pub fn concealed(&self, Fault(mut why): Fault) -> Fault {
        lock(&self.vault).conceal_all([&mut why.en, &mut why.pt]);
        Fault(why)
    }
}

/// A panic in one actor must not lock the others out.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that is read again once it is two minutes old.
#[derive(Default)]
pub(crate) struct Fresh<T>(Mutex<Option<(Instant, Arc<T>)>>);

impl<T> Fresh<T> {
    fn get(&self, now: Instant, read: impl FnOnce() -> T) -> Arc<T> {
        let mut kept = lock(&self.0);
        kept.take_if(|(since, _)| now.duration_since(*since) >= CATALOGUE_LIFETIME);
        Arc::clone(&kept.get_or_insert_with(|| (now, Arc::new(read()))).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_reread_after_two_minutes_and_no_sooner() {
        let (fresh, start) = (Fresh::default(), Instant::now());
        let at = |seconds| *fresh.get(start + Duration::from_secs(seconds), || seconds);
        assert_eq!([at(0), at(119), at(120), at(121)], [0, 0, 120, 120]);
    }
}
