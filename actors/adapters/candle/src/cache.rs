//! Keeps a loaded model between replies and between tasks, and lets its memory go when it lies idle.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ploy_ports::Machine;

/// Reads the computer's state now.
pub type Probe = Arc<dyn Fn() -> Machine + Send + Sync>;

pub struct Timeouts {
    pub idle: Duration,
    /// Longer than an action takes, so that a running task doesn't load its model again at each step.
    pub under_pressure: Duration,
}

pub struct Cache<T> {
    timeouts: Timeouts,
    held: Mutex<Option<Held<T>>>,
}

struct Held<T> {
    key: PathBuf,
    model: T,
    since: Instant,
}

impl<T: Send> Cache<T> {
    pub const fn new(timeouts: Timeouts) -> Self {
        Self { timeouts, held: Mutex::new(None) }
    }

    fn held(&self) -> MutexGuard<'_, Option<Held<T>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Any other model is dropped, so that two are never in memory together.
    pub fn take(&self, key: &Path) -> Option<T> {
        self.held().take().filter(|held| held.key == key).map(|held| held.model)
    }

    pub fn put(&'static self, key: PathBuf, model: T, probe: Probe) {
        let since = Instant::now();
        *self.held() = Some(Held { key, model, since });
        let is_mine = move |held: &mut Held<T>| held.since == since;
        std::thread::spawn(move || {
            while self.held().as_mut().is_some_and(is_mine) {
                std::thread::sleep(self.timeouts.under_pressure);
                if since.elapsed() >= self.timeouts.idle || probe().memory_pressure {
                    self.held().take_if(is_mine);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

    use ploy_testkit::wait_for;

    use super::*;

    const SOON: Duration = Duration::from_millis(5);

    fn await_unloading(model: &Arc<()>) {
        wait_for("the model to be dropped", || (Arc::strong_count(model) == 1).then_some(()));
    }

    #[test]
    fn an_idle_model_is_unloaded() {
        static CACHE: Cache<Arc<()>> = Cache::new(Timeouts { idle: SOON, under_pressure: SOON });
        let model = Arc::new(());
        CACHE.put("a".into(), model.clone(), Arc::new(Machine::default));
        await_unloading(&model);
    }

    #[test]
    fn a_model_stays_until_memory_is_short_or_another_is_wanted() {
        static CACHE: Cache<Arc<()>> = Cache::new(Timeouts { idle: Duration::MAX, under_pressure: SOON });
        static SHORT: AtomicBool = AtomicBool::new(false);
        static LOOKS: AtomicUsize = AtomicUsize::new(0);
        let probe: Probe = Arc::new(|| {
            LOOKS.fetch_add(1, SeqCst);
            Machine { memory_pressure: SHORT.load(SeqCst), ..Machine::default() }
        });
        let model = Arc::new(());
        CACHE.put("a".into(), model.clone(), probe.clone());
        wait_for("some looks at the machine", || (LOOKS.load(SeqCst) > 2).then_some(()));
        CACHE.put("a".into(), CACHE.take("a".as_ref()).unwrap(), probe.clone());
        assert!(CACHE.take("b".as_ref()).is_none() && Arc::strong_count(&model) == 1);
        CACHE.put("a".into(), model.clone(), probe);
        SHORT.store(true, SeqCst);
        await_unloading(&model);
    }
}
