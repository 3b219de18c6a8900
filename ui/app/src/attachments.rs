//! The files of a request that is not a task yet. A page gets no path for one, so the app keeps a copy.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use ploy_actors::task::{Attachment, MAX_ATTACHMENTS};
use ploy_runtime::fault;
use ploy_runtime::files::name_of;
use ploy_runtime::text::Fault;
use serde::{Deserialize, Serialize};

const FOLDER: &str = "attached";
const MAX_MEGABYTES: u64 = 25;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attached {
    pub name: String,
    path: PathBuf,
    /// Those of the app's copy. A file that is read where it lies has none.
    bytes: Option<u64>,
}

impl Attached {
    pub fn at(path: &str) -> Self {
        Self { name: name_of(path).to_owned(), path: path.into(), bytes: None }
    }

    /// Keeps a file that was dropped or pasted, if there is room for it beside the others.
    pub fn keep(home: &Path, name: String, base64: &str, others: &[Self]) -> Result<Self, Fault> {
        let content = BASE64_STANDARD.decode(base64).map_err(|_| unreadable(&name))?;
        check_room(others, 1, content.len() as u64)?;
        let write = || -> io::Result<PathBuf> {
            DirBuilder::new().recursive(true).mode(0o700).create(home.join(FOLDER))?;
            let mut file = tempfile::NamedTempFile::new_in(home.join(FOLDER))?;
            file.write_all(&content)?;
            Ok(file.keep()?.1)
        };
        let path = write().map_err(|error| {
            fault!(
                "{name} could not be attached: {error}. Check that the disk has room.",
                "Não foi possível anexar {name}: {error}. Confirma que o disco tem espaço."
            )
        })?;
        Ok(Self { name, path, bytes: Some(content.len() as u64) })
    }

    pub fn for_task(&self) -> Result<Attachment, Fault> {
        if self.bytes.is_none() {
            return Ok(Attachment::File(self.path.clone()));
        }
        let bytes = fs::read(&self.path).map_err(|_| unreadable(&self.name))?.into();
        Ok(Attachment::Bytes { name: self.name.clone(), bytes })
    }
}

/// Whether a request with these files takes so many more, of so many bytes in all.
pub fn check_room(held: &[Attached], count: usize, bytes: u64) -> Result<(), Fault> {
    let bytes = held.iter().filter_map(|it| it.bytes).fold(bytes, u64::saturating_add);
    if held.len().saturating_add(count) <= MAX_ATTACHMENTS && bytes <= MAX_MEGABYTES * 1_000_000 {
        return Ok(());
    }
    Err(fault!(
        "A request takes up to {MAX_ATTACHMENTS} files and {MAX_MEGABYTES} MB. For more, choose their folder as the working folder.",
        "Um pedido aceita até {MAX_ATTACHMENTS} ficheiros e {MAX_MEGABYTES} MB. Para mais, escolhe a pasta deles como pasta de trabalho."
    ))
}

/// Deletes every copy but these.
pub fn sweep<'a>(home: &Path, wanted: impl Iterator<Item = &'a Attached> + Clone) {
    for copy in fs::read_dir(home.join(FOLDER)).into_iter().flatten().flatten() {
        if !wanted.clone().any(|it| it.path.file_name() == Some(&copy.file_name())) {
            fs::remove_file(copy.path())
                .unwrap_or_else(|error| tracing::warn!("an attachment stays: {error}"));
        }
    }
}

fn unreadable(name: &str) -> Fault {
    fault!(
        "{name} could not be read. Remove it, and attach it again.",
        "Não foi possível ler {name}. Remove-o, e volta a anexá-lo."
    )
}
