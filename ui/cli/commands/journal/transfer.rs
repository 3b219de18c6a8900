//! `ploy journal export` and `import`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::path::Path;

use ploy_journal::{Export, Import, Journal};
use ploy_runtime::fault;
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;

/// Of a damaged conversation, what can be read is written before the damage is reported.
pub fn export(journal: &Journal, task: &str) -> Result<(), Fault> {
    let locked = journal.lock()?;
    let records = locked.conversation(locked.resolve(task)?)?;
    let pictures = records.iter().map(|record| locked.pictures(record.id)).collect::<Result<Vec<_>, _>>()?;
    drop(locked);
    let write = || {
        let mut export = Export::start(BufWriter::new(io::stdout().lock()))?;
        records
            .iter()
            .zip(&pictures)
            .try_for_each(|(record, pictures)| export.add(record.steps_with_rules(), pictures))?;
        export.finish()
    };
    write().map_err(|error| {
        fault!(
            "The export was not written whole: {error}. Send it to a file on a disk with room.",
            "A exportação não foi escrita por inteiro: {error}. Envia-a para um ficheiro num disco com espaço."
        )
    })?;
    records.into_iter().find_map(|record| record.damage).map_or(Ok(()), Err)
}

/// Gives the tasks that were new.
pub fn import(journal: &Journal, file: &Path) -> Result<Vec<TaskId>, Fault> {
    let import = if file == "-" {
        Import::read(io::stdin().lock())
    } else {
        Import::read(BufReader::new(File::open(file).map_err(|error| {
            let file = file.display();
            fault!(
                "Can't open {file}: {error}. Name a file that `ploy journal export` wrote.",
                "Não é possível abrir {file}: {error}. Indica um ficheiro escrito por `ploy journal export`."
            )
        })?))
    }?;
    journal.lock()?.import(import, Timestamp(jiff::Timestamp::now().as_microsecond()))
}
