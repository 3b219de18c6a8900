//! The embedded model: choosing it, getting its weights, and completing chats with it.

mod automatic;
mod cache;
mod chat;
mod files;
mod grades;
mod hardware;
mod hub;
mod job;
mod loaded;
mod originals;
mod source;
mod space;
mod table;

use std::fs;
use std::time::Duration;

use ploy_decoder::{Error, Tower};
use ploy_ports::{Completion, Grade, LanguageModel, Progress, Stop};
use ploy_runtime::text::{Fault, Text};

use crate::automatic::Supply;
pub use crate::cache::Probe;
pub use crate::grades::Examiner;
use crate::hardware::Hardware;
use crate::hub::Hub;
use crate::job::{Job, disk_fault};
use crate::loaded::Loaded;
use crate::source::Source;
pub use crate::table::{Entry, models};

/// How long Automatic leaves a download that failed alone.
const RETRY_AFTER: Duration = Duration::from_secs(60 * 60);

/// A model that runs in this process.
pub struct Embedded {
    /// With Automatic, the one that it last chose, or else expects to.
    source: Source,
    reason: Option<Text>,
    probe: Probe,
    examiner: Examiner,
}

/// Weights at a fixed revision are the very ones that the benchmarks ran.
fn awaits_examination(source: &Source) -> bool {
    !matches!(source, Source::Own(Entry { pinned: Some(_), .. })) && grades::read(source).is_none()
}

fn get_ready(source: &Source, probe: &Probe, examiner: Examiner, job: Job) -> Result<(), Fault> {
    let model = Loaded::new(source.clone(), probe, job)?;
    if awaits_examination(source) {
        model.examine(examiner, job)?;
    }
    Ok(())
}

impl Embedded {
    /// `choice` is `auto`, one of the [`models`], a hub id or a path. Nothing is downloaded or loaded yet.
    pub fn new(choice: &str, probe: Probe, examiner: Examiner) -> Result<Self, Fault> {
        let (choice, machine) = (choice.trim(), probe());
        let (own, reason) = match choice.eq_ignore_ascii_case("auto") {
            true => Some(automatic::choose(
                &machine,
                Hardware::here(),
                &mut DiskAndHub { probe: &probe, examiner, job: None },
            )?)
            .unzip(),
            false => {
                (models(&machine).into_iter().find(|entry| entry.name.eq_ignore_ascii_case(choice)), None)
            }
        };
        let source = own.map_or_else(|| Source::parse(choice), |entry| Ok(Source::Own(entry)))?;
        Ok(Self { source, reason, probe, examiner })
    }

    /// Why Automatic chose this model, if it did.
    pub fn reason(&self) -> Option<Text> {
        self.reason.clone()
    }

    /// Whether its weights are prepared, so that it starts with no network.
    pub fn is_ready(&self) -> bool {
        self.source.is_ready()
    }

    /// Whether its next task starts with its examination.
    pub fn awaits_examination(&self) -> bool {
        awaits_examination(&self.source)
    }

    /// Examines it anew, downloading it if need be.
    pub fn examine(&self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Grade, Fault> {
        let job = Job { progress, stop };
        Loaded::new(self.source.clone(), &self.probe, job)?.examine(self.examiner, job)
    }

    /// Deletes all that Ploy downloaded and prepared for it, and gives the bytes that this freed.
    pub fn remove(&self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<u64, Fault> {
        let (folder, job) = (self.source.folder(), Job { progress, stop });
        let _preparing = job.lock(&self.source.weights().with_extension("lock"))?;
        let sizes = files::names_in(&folder).into_iter().filter_map(|name| folder.join(name).metadata().ok());
        let prepared: u64 = sizes.map(|file| file.len()).sum();
        let downloaded = self.source.repository().map_or(0, |it| Hub::from_environment().discard_all(it));
        fs::remove_dir_all(&folder).map_err(disk_fault(&folder))?;
        Ok(prepared + downloaded)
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
    examiner: Examiner,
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

    fn grade(&self, entry: &'static Entry) -> Option<Grade> {
        grades::read(&Source::Own(entry)).filter(|_| self.has(entry))
    }

    fn get(&mut self, entry: &'static Entry) -> Result<(), Fault> {
        let Some(job) = self.job else { return Ok(()) };
        job.check()?;
        get_ready(&Source::Own(entry), self.probe, self.examiner, job).inspect_err(|_| {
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
        let job = Job { progress, stop };
        if self.reason.is_none() {
            // A model that the person named runs whatever its grade, and they are told of a bad one.
            get_ready(&self.source, &self.probe, self.examiner, job)?;
            let bad = grades::read(&self.source).filter(|grade| !grade.passes());
            return Ok(bad.map(|grade| grade.describe(&self.name())));
        }
        let mut supply = DiskAndHub { probe: &self.probe, examiner: self.examiner, job: Some(job) };
        let (entry, reason) = automatic::choose(&(self.probe)(), Hardware::here(), &mut supply)?;
        (self.source, self.reason) = (Source::Own(entry), Some(reason));
        Ok(self.reason())
    }

    fn open(&self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Box<dyn Completion>, Fault> {
        Ok(Box::new(Loaded::new(self.source.clone(), &self.probe, Job { progress, stop })?))
    }
}
