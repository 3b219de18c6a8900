//! Saves a conversation as a file that `ploy journal import` reads.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use ploy_journal::{Export, Journal};
use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

/// Writes a new file in the person's Downloads folder, which only they can read, and gives its path.
pub fn save(journal: &Journal, task: TaskId) -> Result<PathBuf, Fault> {
    let records = journal.conversation(task)?;
    let locked = journal.lock()?;
    let pictures = records.iter().map(|record| locked.pictures(record.id)).collect::<Result<Vec<_>, _>>()?;
    drop(locked);
    let folder = dirs::download_dir().filter(|it| it.is_dir()).or_else(dirs::home_dir).unwrap_or_default();
    let write = || -> io::Result<PathBuf> {
        let prefix = format!("ploy-{task}-");
        let file =
            tempfile::Builder::new().prefix(&prefix).rand_bytes(3).suffix(".jsonl").tempfile_in(&folder)?;
        let mut export = Export::start(BufWriter::new(&file))?;
        records
            .iter()
            .zip(&pictures)
            .try_for_each(|(record, pictures)| export.add(record.steps_with_rules(), pictures))?;
        export.finish()?;
        Ok(file.keep()?.1)
    };
    write().map_err(|error| {
        let folder = folder.display();
        fault!(
            "The export could not be written in {folder}: {error}. Check that the folder has room and can be written.",
            "Não foi possível escrever a exportação em {folder}: {error}. Confirma que a pasta tem espaço e permite escrita."
        )
    })
}
