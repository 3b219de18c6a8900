//! The workspace port on this computer's disk, for Linux and macOS.

mod arranging;
mod changes;
mod checks;
mod command;
mod faults;
mod listing;
mod locating;
mod parsers;
mod paths;
mod reading;
mod scope;
mod search;
mod tables;
#[cfg(test)]
mod tests;
mod transfers;
mod trash;
mod undo;
mod writing;

use std::path::{Path, PathBuf};

use ploy_ports::{FileJob, Folder, Parser, Workspace};
use ploy_runtime::files::{
    Changed, FileAnswer, FileOperation, FileQuery, Format, KeptId, Mention, Scope, Stamp,
};
use ploy_runtime::text::Fault;

use self::command::Runner;
pub use self::parsers::parse;
use self::undo::Keeper;

/// It lasts for one task, and so does the temporary folder of its commands.
pub struct Disk {
    parser: Parser,
    runner: Runner,
}

impl Disk {
    /// Touches nothing until it is used.
    pub fn new(parser: Parser) -> Self {
        Self { parser, runner: Runner::default() }
    }

    /// Why commands would run with no sandbox, if they would.
    pub fn unconfined(&self) -> Option<ploy_runtime::text::Text> {
        self.runner.unconfined(&Scope::default())
    }
}

impl Workspace for Disk {
    fn scope(
        &self,
        folder: &Folder,
        own: &Path,
        mentions: &[Mention],
        attached: &[PathBuf],
    ) -> Result<Scope, Fault> {
        scope::settle(folder, own, mentions, attached)
    }

    fn answer(&self, query: &FileQuery, job: &mut FileJob) -> Result<(FileAnswer, Option<Vec<u8>>), Fault> {
        let answer = match query {
            FileQuery::Locate { paths, fixed, draft } => {
                FileAnswer::Located(locating::locate(paths, *fixed as usize, draft.as_deref(), job)?)
            }
            FileQuery::Survey => FileAnswer::Surveyed(self.runner.survey(job)?),
            FileQuery::List { path, pattern, order } => {
                FileAnswer::Listed(listing::list(path, pattern.as_deref(), *order, job)?)
            }
            FileQuery::Search { path, text } => {
                FileAnswer::Found(search::search(path, text, self.parser, job)?)
            }
            FileQuery::Read { path, .. } if Format::of(path) == Format::Picture => {
                return Ok((
                    FileAnswer::Picture,
                    Some(reading::parsed(path, self.parser, job.scope, job.stop)?.0),
                ));
            }
            FileQuery::Read { path, from } => FileAnswer::Read(reading::read(path, *from, self.parser, job)?),
            FileQuery::Table { path, query } => {
                FileAnswer::Table(tables::answer(path, query, self.parser, job)?.0)
            }
        };
        Ok((answer, None))
    }

    fn bytes(&self, path: &str, stamp: Stamp, scope: &Scope) -> Result<Vec<u8>, Fault> {
        transfers::bytes(path, stamp, scope)
    }

    fn save(&self, name: &str, bytes: &[u8], id: KeptId, job: &mut FileJob) -> Result<Changed, Fault> {
        transfers::save(name, bytes, Keeper::new(job.kept, id), job)
    }

    fn perform(&self, operation: &FileOperation, id: KeptId, job: &mut FileJob) -> Result<Changed, Fault> {
        let keeper = Keeper::new(job.kept, id);
        match operation {
            FileOperation::Write { path, text, stamp, .. } => {
                writing::write(path, &job.secrets.reveal(text)?, *stamp, keeper, job)
            }
            FileOperation::Edit { path, old, new, all, stamp } => {
                let (old, new) = (job.secrets.reveal(old)?, job.secrets.reveal(new)?);
                writing::edit(path, (&old, &new), *all, *stamp, keeper, job)
            }
            FileOperation::SaveTable { from, query, path, stamp } => writing::write(
                path,
                &tables::as_csv(from, query, path, self.parser, job)?,
                *stamp,
                keeper,
                job,
            ),
            FileOperation::MakeFolder(path) => arranging::make_folder(path, keeper, job),
            FileOperation::Move(pairs) => arranging::transfer(pairs, true, keeper, job),
            FileOperation::Copy(pairs) => arranging::transfer(pairs, false, keeper, job),
            FileOperation::Trash(paths) => arranging::trash(paths, keeper, job),
            FileOperation::Run(command) => self.runner.run(command, keeper, job),
            FileOperation::Restore(earlier) => undo::restore(&Keeper::new(job.kept, *earlier), job),
        }
    }
}
