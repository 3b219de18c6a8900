//! The embedded model: choosing it, getting its weights, and completing chats with it.

mod automatic;
mod cache;
mod chat;
mod files;
mod hub;
mod job;
mod loaded;
mod originals;
mod source;
mod table;

use std::fs;
use std::time::Duration;

use ploy_decoder::{Error, Tower};
use ploy_ports::{Completion, LanguageModel, Progress, Stop};
use ploy_runtime::text::{Fault, Text};

use crate::automatic::Supply;
pub use crate::cache::Probe;
use crate::hub::Hub;
use crate::job::{Job, disk_fault};
use crate::loaded::Loaded;
use crate::source::Source;
pub use crate::table::{Entry, models};

/// How long Automatic leaves a download that failed alone.
const RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// A model that runs in this process.
pub struct Embedded {
    /// With Automatic, the one that it last chose, or else expects to.
    source: Source,
    reason: Option<Text>,
    probe: Probe,
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Embedded {
    /// `choice` is `auto`, one of the [`models`], a hub id or a path. Nothing is downloaded or loaded yet.
    pub fn new(choice: &str, probe: Probe) -> Result<Self, Fault> {
        let (choice, machine) = (choice.trim(), probe());
        let (own, reason) = match choice.eq_ignore_ascii_case("auto") {
            true => Some(automatic::choose(&machine, cores(), &mut DiskAndHub { probe: &probe, job: None })?)
                .unzip(),
            false => {
                (models(&machine).into_iter().find(|entry| entry.name.eq_ignore_ascii_case(choice)), None)
            }
        };
        let source = own.map_or_else(|| Source::parse(choice), |entry| Ok(Source::Own(entry)))?;
        Ok(Self { source, reason, probe })
    }

    /// Why Automatic chose this model, if it did.
    pub fn reason(&self) -> Option<Text> {
        self.reason.clone()
    }

    /// Whether its weights are prepared, so that it starts with no network.
    pub fn is_ready(&self) -> bool {
        self.source.is_ready()
    }

    /// Removes its prepared weights if they are damaged, so that they are made again.
    pub fn discard_if_damaged(&self, stop: &Stop) -> Result<(), Fault> {
        let (weights, is_stopped) = (self.source.weights(), &|| stop.is_cancelled());
        if matches!(
            ploy_decoder::open(&weights, self.source.context_tokens(), is_stopped),
            Err(Error::Damaged)
        ) || (self.is_ready()
            && matches!(Tower::open(&self.source.tower(), is_stopped), Err(Error::Damaged)))
        {
            fs::remove_file(&weights).map_err(disk_fault(&weights))?;
        }
        Ok(())
    }
}

struct DiskAndHub<'a> {
    probe: &'a Probe,
    /// With none, it only foresees a choice, and gets nothing.
    job: Option<Job<'a>>,
}

impl DiskAndHub<'_> {
    /// It names the hub that failed, since another may do better.
    fn mark_of_failure(entry: &'static Entry) -> std::path::PathBuf {
        Source::Own(entry).folder().join("failed")
    }
}

impl Supply for DiskAndHub<'_> {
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
        Loaded::new(Source::Own(entry), self.probe, job).map(drop).inspect_err(|_| {
            if !job.stop.is_cancelled() {
                // Without the mark, the next task only asks the hub again.
                let _ = fs::write(Self::mark_of_failure(entry), Hub::from_environment().endpoint);
            }
        })
    }
}

impl LanguageModel for Embedded {
    fn name(&self) -> String {
        self.source.name()
    }

    fn select(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Option<Text>, Fault> {
        if self.reason.is_some() {
            let mut supply = DiskAndHub { probe: &self.probe, job: Some(Job { progress, stop }) };
            let (entry, reason) = automatic::choose(&(self.probe)(), cores(), &mut supply)?;
            (self.source, self.reason) = (Source::Own(entry), Some(reason));
        }
        Ok(self.reason())
    }

    fn open(&self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Box<dyn Completion>, Fault> {
        Ok(Box::new(Loaded::new(self.source.clone(), &self.probe, Job { progress, stop })?))
    }
}
