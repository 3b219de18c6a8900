//! The embedded model: choosing it, getting its weights, and turning its tokens into tool calls.

mod automatic;
mod hub;
mod job;
mod originals;
mod qwen;
mod shelf;
mod source;
mod starter;
mod table;
mod voice;

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use ploy_decoder::{Error, Family, Tower};
use ploy_ports::{Machine, Model, Progress, Stop, Surroundings};
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::{Fault, Text};

use crate::automatic::Supply;
use crate::hub::Hub;
use crate::job::{Job, disk_fault, variable};
use crate::qwen::Qwen;
use crate::shelf::{Patience, Shelf};
use crate::source::Source;
pub use crate::table::{Entry, models};
use crate::voice::ChatModel;

/// Reads the computer's state now.
pub type Probe = Arc<dyn Fn() -> Machine + Send + Sync>;

/// How long Automatic leaves a download that failed alone.
const RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

static SHELF: Shelf<Loaded> =
    Shelf::new(Patience { idle: Duration::from_secs(5 * 60), under_pressure: Duration::from_secs(10) });

enum Loaded {
    /// Too small to be shown the tools, so code plans for it.
    Small(Box<ChatModel>),
    Qwen(Box<Qwen>),
}

/// A model that runs in this process.
pub struct Embedded {
    /// With Automatic, the one that it last chose, or else expects to.
    source: Source,
    reason: Option<Text>,
    probe: Probe,
    memo: starter::Memo,
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Embedded {
    /// `choice` is `auto`, one of the [`models`], a hub id or a path. Nothing is downloaded or loaded yet.
    pub fn new(choice: &str, probe: Probe) -> Result<Self, Fault> {
        let (choice, machine) = (choice.trim(), probe());
        let (own, reason) = match choice.eq_ignore_ascii_case("auto") {
            true => {
                Some(automatic::choose(&machine, cores(), &mut Stock { probe: &probe, job: None })?).unzip()
            }
            false => {
                (models(&machine).into_iter().find(|entry| entry.name.eq_ignore_ascii_case(choice)), None)
            }
        };
        let source = own.map_or_else(|| Source::parse(choice), |entry| Ok(Source::Own(entry)))?;
        Ok(Self { source, reason, probe, memo: starter::Memo::new() })
    }

    /// Why Automatic chose this model, if it did.
    pub fn reason(&self) -> Option<Text> {
        self.reason.clone()
    }

    pub fn name(&self) -> String {
        self.source.name()
    }

    /// Whether its weights are prepared, so that it starts with no network.
    pub fn is_ready(&self) -> bool {
        self.source.is_ready()
    }

    /// Gets the weights, or makes them again if they are damaged, and reads Starter's standing prompts
    /// ahead of the first task.
    pub fn pull(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<(), Fault> {
        let (weights, is_stopped) = (self.source.weights(), &|| stop.is_cancelled());
        if matches!(open(&self.source, stop), Err(Error::Damaged))
            || (self.is_ready()
                && matches!(Tower::open(&self.source.tower(), is_stopped), Err(Error::Damaged)))
        {
            fs::remove_file(&weights).map_err(disk_fault(&weights))?;
        }
        self.prepare(progress, stop)?;
        with_loaded(&self.source, &self.probe, Job { progress, stop }, |model| match model {
            Loaded::Small(model) => starter::rehearse(&mut **model, progress),
            Loaded::Qwen(_) => Ok(()),
        })
    }
}

fn open(source: &Source, stop: &Stop) -> Result<Loaded, Error> {
    let weights = source.weights();
    let (mut decoder, vocabulary) =
        ploy_decoder::open(&weights, source.context_tokens(), &|| stop.is_cancelled())?;
    Ok(match decoder.family() {
        Family::Llama => Loaded::Small(Box::new(ChatModel::new(decoder, vocabulary, weights)?)),
        Family::Qwen3 | Family::Qwen3Vl => {
            let is_allowed =
                variable("PLOY_GPU").is_none_or(|choice| !choice.as_os_str().eq_ignore_ascii_case("off"));
            let on_gpu = is_allowed && decoder.use_gpu(&|| stop.is_cancelled())?;
            tracing::debug!(on_gpu, "the model is loaded");
            let tower = Some(source.tower()).filter(|tower| tower.exists());
            Loaded::Qwen(Box::new(Qwen::new(decoder, vocabulary, source.folder(), tower)))
        }
    })
}

/// Lends the model, from the shelf or else from the disk or the hub.
fn with_loaded<T>(
    source: &Source,
    probe: &Probe,
    job: Job,
    work: impl FnOnce(&mut Loaded) -> Result<T, Error>,
) -> Result<T, Fault> {
    let key = source.folder();
    let mut model = match SHELF.take(&key) {
        Some(model) => model,
        None => {
            source.ensure_prepared(job)?;
            open(source, job.stop).map_err(|error| source.explain(error))?
        }
    };
    if let Loaded::Small(model) = &mut model {
        model.stop = job.stop.clone();
    }
    let result = work(&mut model);
    SHELF.put(key, model, Arc::clone(probe));
    result.map_err(|error| source.explain(error))
}

/// The disk and the hub.
struct Stock<'a> {
    probe: &'a Probe,
    /// With none, it only foresees a choice, and gets nothing.
    job: Option<Job<'a>>,
}

impl Stock<'_> {
    /// It names the hub that failed, since another may do better.
    fn mark_of_failure(entry: &'static Entry) -> std::path::PathBuf {
        Source::Own(entry).folder().join("failed")
    }
}

impl Supply for Stock<'_> {
    fn has(&self, entry: &'static Entry) -> bool {
        Source::Own(entry).is_ready()
    }

    fn failed_lately(&self, entry: &'static Entry) -> bool {
        let mark = Self::mark_of_failure(entry);
        let when = fs::metadata(&mark).and_then(|mark| mark.modified());
        when.is_ok_and(|when| when.elapsed().is_ok_and(|age| age < RETRY_AFTER))
            && fs::read_to_string(mark).is_ok_and(|endpoint| endpoint == Hub::from_environment().endpoint)
    }

    fn get(&mut self, entry: &'static Entry) -> Result<(), Fault> {
        let Some(job) = self.job else { return Ok(()) };
        job.check()?;
        with_loaded(&Source::Own(entry), self.probe, job, |_| Ok(())).inspect_err(|_| {
            if !job.stop.is_cancelled() {
                // Without the mark, the next task only asks the hub again.
                let _ = fs::write(Self::mark_of_failure(entry), Hub::from_environment().endpoint);
            }
        })
    }
}

impl Model for Embedded {
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        let job = Job { progress, stop };
        if self.reason.is_some() {
            let (entry, reason) = automatic::choose(
                &(self.probe)(),
                cores(),
                &mut Stock { probe: &self.probe, job: Some(job) },
            )?;
            (self.source, self.reason) = (Source::Own(entry), Some(reason));
        }
        self.memo.clear();
        with_loaded(&self.source, &self.probe, job, |model| {
            let (vision, menus) = match model {
                Loaded::Small(_) => (false, true),
                Loaded::Qwen(model) => (model.has_vision(), false),
            };
            Ok(ModelInfo { name: self.name(), notice: self.reason(), vision, menus })
        })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let job = Job { progress: around.progress, stop: around.stop };
        with_loaded(&self.source, &self.probe, job, |model| match model {
            Loaded::Small(model) => starter::reply(&mut **model, &mut self.memo, prompt, around),
            Loaded::Qwen(model) => model.reply(prompt, around),
        })
    }
}
