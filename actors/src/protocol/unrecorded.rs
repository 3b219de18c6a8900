//! What a task knows beside its journal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ploy_runtime::apps::Catalogue;
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;

const CATALOGUE_LIFETIME: Duration = Duration::from_secs(120);

/// The supervisor owns it. Each job takes a copy, and brings it back with the reply.
#[derive(Clone, Default)]
pub struct Unrecorded {
    /// The values behind the placeholders that the journal and the model get.
    pub secrets: SecretStore,
    /// The latest marked screenshot or picture from a file, as PNG.
    pub picture: Option<Arc<[u8]>>,
    catalogue: Option<(Instant, Arc<Catalogue>)>,
}

impl Unrecorded {
    /// The person may have written a secret while the job had its copy.
    pub(super) fn take_back(&mut self, returned: Self) {
        let own = std::mem::replace(self, returned);
        self.secrets.merge(own.secrets);
    }

    /// The installed apps, which are read again once they are two minutes old.
    pub(crate) fn catalogue(&mut self, now: Instant, read: impl FnOnce() -> Catalogue) -> Arc<Catalogue> {
        self.catalogue.take_if(|(since, _)| now.duration_since(*since) >= CATALOGUE_LIFETIME);
        Arc::clone(&self.catalogue.get_or_insert_with(|| (now, Arc::new(read()))).1)
    }

    /// A fault may name the windows, menus or options that exist, and one may hold a secret.
    pub(crate) fn conceal(&mut self, Fault(why): &mut Fault) {
        self.secrets.conceal_all([&mut why.en, &mut why.pt]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_reread_after_two_minutes_and_no_sooner() {
        let (mut unrecorded, start, mut reads) = (Unrecorded::default(), Instant::now(), Vec::new());
        for seconds in [0, 119, 120, 121] {
            unrecorded.catalogue(start + Duration::from_secs(seconds), || {
                reads.push(seconds);
                Catalogue::default()
            });
        }
        assert_eq!(reads, [0, 120]);
    }
}
