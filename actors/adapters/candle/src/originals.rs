//! Finds a model's published files, on this computer or on the hub, and prepares its weights from them. One
//! that can't run is named before anything large is downloaded.

use std::path::{Path, PathBuf};

use ploy_decoder::{Error, Family};
use ploy_ports::Progress;
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use crate::chat::Template;
use crate::files::{best_gguf, is_gguf, names_in, tower_beside, tower_for};
use crate::hub::{Checkpoint, Hub, HubFile};
use crate::job::Job;
use crate::source::Source;
use crate::{grades, space};

/// A GGUF file describes itself and its vocabulary well within this.
const HEADER_BYTES: u64 = 24 << 20;
/// What describes a model whose weights are safetensors.
const SMALL_FILES: [&str; 4] =
    ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

/// Each is a folder or a GGUF file.
struct Originals {
    text: PathBuf,
    tower: Option<PathBuf>,
}

impl Originals {
    /// A repository's other GGUF files are other models, which may be on their way.
    fn files(self) -> Vec<PathBuf> {
        match self.text.is_dir() {
            true => names_in(&self.text)
                .iter()
                .filter(|name| !is_gguf(name))
                .map(|name| self.text.join(name))
                .collect(),
            false => self.tower.into_iter().chain([self.text]).collect(),
        }
    }
}

/// Downloads, converts and removes what it downloaded, unless that was done before.
pub fn ensure_prepared(source: &Source, job: Job) -> Result<(), Fault> {
    if source.is_ready() {
        return Ok(());
    }
    let (name, weights) = (source.name(), source.weights());
    let _lock = job.lock(&weights.with_extension("lock"))?;
    if source.is_ready() {
        return Ok(());
    }
    // New weights may be another revision's. One that was never examined has no such file.
    let _ = std::fs::remove_file(grades::file(source));
    let hub = Hub::from_environment();
    let originals = find(source, &hub, job)?;
    let Originals { text, tower } = &originals;
    let what = text!("Preparing {name}", "A preparar {name}");
    let progress =
        |done, total| (job.progress)(Progress::Working { what: what.clone(), done, total, bytes: false });
    let is_stopped = || job.stop.is_cancelled();
    // The text's weights come last, since they mark the whole as ready.
    if let Some(tower) = tower {
        ploy_decoder::prepare_tower(tower, &source.tower(), &progress, &is_stopped)
            .map_err(|error| source.explain_original(tower, error))?;
    }
    ploy_decoder::prepare(text, &weights, &progress, &is_stopped)
        .map_err(|error| source.explain_original(text, error))?;
    if !matches!(source, Source::Local(_)) {
        originals.files().iter().for_each(|file| hub.discard(file));
    }
    Ok(())
}

fn find(source: &Source, hub: &Hub, job: Job) -> Result<Originals, Fault> {
    let text = match source {
        Source::Local(path) => path.clone(),
        Source::Own(entry) => match &entry.pinned {
            Some(checkpoint) => fetch(source, hub, entry.repository, checkpoint, job)?,
            None => download(source, hub, entry.repository, None, job)?,
        },
        Source::Hub { repository, file } => download(source, hub, repository, file.as_deref(), job)?,
    };
    let tower = match inspect(&text).map_err(|error| source.explain_original(&text, error))? {
        Family::Qwen3Vl if text.is_dir() => Some(text.clone()),
        Family::Qwen3Vl => tower_beside(&text),
        Family::Llama | Family::SmolLm3 | Family::Qwen3 => None,
    };
    Ok(Originals { text, tower })
}

/// Downloads files once it is clear that there is room for them, and for the weights that are made of them.
fn fetch(
    source: &Source,
    hub: &Hub,
    repository: &str,
    checkpoint: &Checkpoint,
    job: Job,
) -> Result<PathBuf, Fault> {
    // Sixteen bits become eight and a half.
    let prepared = |file: &HubFile| if is_gguf(file.name) { file.bytes } else { file.bytes / 32 * 17 };
    let total =
        |bytes: &dyn Fn(&HubFile) -> u64| checkpoint.files.iter().map(bytes).fold(0, u64::saturating_add);
    let missing = total(&|file| hub.missing_bytes(repository, checkpoint.revision, file));
    space::require(&[(&hub.cache, missing), (&source.folder(), total(&prepared))])?;
    hub.fetch(repository, checkpoint, job)
}

fn inspect(path: &Path) -> Result<Family, Error> {
    let (family, vocabulary) = ploy_decoder::inspect(path)?;
    Template::new(&vocabulary).map(|_| family)
}

/// The snapshot's folder, or the GGUF file in it.
fn download(
    source: &Source,
    hub: &Hub,
    repository: &str,
    wanted: Option<&str>,
    job: Job,
) -> Result<PathBuf, Fault> {
    let listing = hub.list(repository, job)?;
    let (revision, files) = (listing.revision.as_str(), listing.files());
    let names: Vec<&str> = files.iter().map(|file| file.name).collect();
    let fetch = |is_wanted: &dyn Fn(&str) -> bool| {
        let files: Vec<HubFile> = files.iter().copied().filter(|file| is_wanted(file.name)).collect();
        fetch(source, hub, repository, &Checkpoint { revision, files: &files }, job)
    };
    let is_shard = |name: &str| name.starts_with("model") && name.ends_with(".safetensors");
    if wanted.is_none() && names.contains(&"config.json") && names.iter().any(|name| is_shard(name)) {
        let folder = fetch(&|name| SMALL_FILES.contains(&name))?;
        inspect(&folder).map_err(|error| source.explain_original(&folder, error))?;
        return fetch(&is_shard);
    }
    let name = wanted.or_else(|| best_gguf(&names));
    let file = files.iter().find(|file| Some(file.name) == name).ok_or_else(|| source.lacks_weights())?;
    let tower = match inspect(&hub.peek(repository, revision, file, HEADER_BYTES, job)?) {
        Err(error @ Error::Unsupported(_)) => return Err(source.explain(error)),
        Ok(Family::Llama | Family::SmolLm3 | Family::Qwen3) => None,
        // Damage is for the checksum of the whole file to find.
        Ok(Family::Qwen3Vl) | Err(_) => tower_for(file.name, &names),
    };
    Ok(fetch(&|name| name == file.name || Some(name) == tower)?.join(file.name))
}
