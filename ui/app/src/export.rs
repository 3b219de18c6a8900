//! Saves a conversation in the person's Downloads folder, in a new file that only they can read.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use ploy_journal::{Export, Journal};
use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

const MAX_NAME_CHARS: usize = 50;

pub fn folder() -> PathBuf {
    dirs::download_dir().filter(|it| it.is_dir()).or_else(dirs::home_dir).unwrap_or_default()
}

/// For a person to read.
pub fn page(title: &str, html: &str) -> Result<PathBuf, Fault> {
    let words: Vec<_> = title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name: String = words.join(" ").chars().take(MAX_NAME_CHARS).collect();
    save(&format!("Ploy - {name} - "), ".html", |mut file| file.write_all(html.as_bytes()))
}

/// For `ploy journal import`.
pub fn record(journal: &Journal, task: TaskId) -> Result<PathBuf, Fault> {
    let records = journal.conversation(task)?;
    let locked = journal.lock()?;
    let pictures = records.iter().map(|record| locked.pictures(record.id)).collect::<Result<Vec<_>, _>>()?;
    drop(locked);
    save(&format!("ploy-{task}-"), ".jsonl", |file| {
        let mut export = Export::start(BufWriter::new(file))?;
        records
            .iter()
            .zip(&pictures)
            .try_for_each(|(record, pictures)| export.add(record.steps_with_rules(), pictures))?;
        export.finish()
    })
}

fn save(prefix: &str, suffix: &str, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<PathBuf, Fault> {
    let folder = folder();
    let write = || -> io::Result<PathBuf> {
        let file =
            tempfile::Builder::new().prefix(prefix).rand_bytes(3).suffix(suffix).tempfile_in(&folder)?;
        fill(file.as_file())?;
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
