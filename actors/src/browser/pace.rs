//! When the search engine was last asked, and whether it answered with a bot check. It outlasts the task.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};

const FILE: &str = "search-pace.json";

#[derive(Serialize, Deserialize)]
struct LastSearch {
    /// The engine's origin. The phrase is not kept.
    engine: String,
    at: SystemTime,
    was_blocked: bool,
}

#[derive(Default)]
pub(super) struct Pace {
    last: Option<LastSearch>,
    home: Option<PathBuf>,
}

impl Pace {
    /// Takes up where the last task left off. Tasks take turns, so no other writes meanwhile.
    pub fn keep_in(&mut self, home: &Path) {
        let kept = fs::read(home.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        (self.last, self.home) = (kept.or(self.last.take()), Some(home.to_owned()));
    }

    /// How long ago this engine was asked, and whether it blocked that. A clock that was set back forgets it.
    pub fn last(&self, engine: &str) -> Option<(Duration, bool)> {
        let last = self.last.as_ref().filter(|last| last.engine == engine)?;
        Some((last.at.elapsed().ok()?, last.was_blocked))
    }

    pub fn note(&mut self, engine: String, was_blocked: bool) {
        let last = self.last.insert(LastSearch { engine, at: SystemTime::now(), was_blocked });
        if let Some(Err(error)) = self.home.as_ref().map(|home| save(last, home)) {
            tracing::warn!("the pace of searches is kept for this task alone: {error}");
        }
    }
}

fn save(last: &LastSearch, home: &Path) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(home)?;
    file.write_all(&serde_json::to_vec(last)?)?;
    file.persist(home.join(FILE)).map(drop).map_err(io::Error::from)
}
