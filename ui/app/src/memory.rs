//! What the app remembers between runs that is no setting, in a file that only the person can read.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ploy_runtime::secrets::SecretStore;
use serde::{Deserialize, Serialize};

use crate::attachments::{self, Attached};

const FILE: &str = "app.json";
const MAX_FILE_BYTES: u64 = 64 << 20;
const USUAL_SIZE: [u32; 2] = [1120, 740];
const LEAST_SIZE: [u32; 2] = [480, 400];
const MAX_SIDE: u32 = 8_192;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// What was typed and has not become a task, by its conversation's key. A new conversation's is empty.
    pub drafts: BTreeMap<String, String>,
    /// The files that go with those, by the same keys.
    pub attached: BTreeMap<String, Vec<Attached>>,
    pub size: Option<[u32; 2]>,
    /// The person's own server or model, which stays on offer while another is chosen.
    pub other_model: String,
}

impl Memory {
    pub fn window_size(&self) -> [u32; 2] {
        let size = self.size.unwrap_or(USUAL_SIZE);
        [0, 1].map(|side| size[side].clamp(LEAST_SIZE[side], MAX_SIDE))
    }

    pub fn attached_to(&self, key: &str) -> &[Attached] {
        self.attached.get(key).map_or(&[], Vec::as_slice)
    }

    /// Puts files ahead of those of a conversation's draft.
    pub fn add_files(&mut self, key: &str, files: &[Attached]) {
        if !files.is_empty() {
            self.attached.entry(key.to_owned()).or_default().splice(..0, files.iter().cloned());
        }
    }

    /// Puts a request ahead of a conversation's draft.
    pub fn add_to_draft(&mut self, key: &str, words: &str, files: &[Attached]) {
        self.add_files(key, files);
        let draft = self.drafts.entry(key.to_owned()).or_default();
        *draft = if draft.is_empty() { words.to_owned() } else { format!("{words}\n{draft}") };
    }
}

pub struct MemoryFile {
    home: PathBuf,
    saved: Memory,
}

impl MemoryFile {
    /// A missing or damaged file holds nothing.
    pub fn open(home: &Path) -> (Self, Memory) {
        let read =
            |file: std::fs::File| serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES))).ok();
        let saved: Memory = std::fs::File::open(home.join(FILE)).ok().and_then(read).unwrap_or_default();
        attachments::sweep(home, saved.attached.values().flatten());
        (Self { home: home.to_owned(), saved: saved.clone() }, saved)
    }

    /// Writes it if it has changed. As in the journal, keys and passwords don't reach the disk.
    pub fn save(&mut self, memory: Memory) {
        if memory == self.saved {
            return;
        }
        let mut concealed = memory.clone();
        SecretStore::new(RandomState::new().hash_one(())).conceal_all(concealed.drafts.values_mut());
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.home)?;
            file.write_all(&serde_json::to_vec(&concealed)?)?;
            file.persist(self.home.join(FILE))?;
            Ok(())
        };
        write().unwrap_or_else(|error| tracing::warn!("the drafts were not saved: {error}"));
        if memory.attached != self.saved.attached {
            attachments::sweep(&self.home, memory.attached.values().flatten());
        }
        self.saved = memory;
    }
}
