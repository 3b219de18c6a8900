//! Checks for room before a download, which could otherwise fill the disk after an hour.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ploy_runtime::fault;
use ploy_runtime::text::Fault;

/// The disk that a folder is on, or will be, and its free bytes.
fn disk(folder: &Path) -> Option<(u64, u64)> {
    let folder = std::path::absolute(folder).ok()?;
    let existing = folder.ancestors().find(|it| it.exists())?;
    // Some network file systems give only zeros.
    let state = rustix::fs::statvfs(existing).ok().filter(|state| state.f_blocks > 0)?;
    Some((existing.metadata().ok()?.dev(), state.f_bavail.saturating_mul(state.f_frsize)))
}

/// Each need is a folder and the bytes to be written there. Those on one disk add up.
pub fn require(needs: &[(&Path, u64)]) -> Result<(), Fault> {
    for (folder, _) in needs {
        let Some((device, free)) = disk(folder) else { continue };
        let sharing = needs.iter().filter(|(other, _)| disk(other).is_some_and(|it| it.0 == device));
        let needed = sharing.fold(0, |sum: u64, (_, bytes)| sum.saturating_add(*bytes));
        if needed > free {
            let ([needed, free], folder) = ([needed, free].map(|bytes| bytes as f64 / 1e9), folder.display());
            return Err(fault!(
                "This model needs {needed:.1} GB on the disk of {folder}, which has {free:.1} GB free. Free some space, or remove another model. `ploy models remove` does that, and HF_HOME and PLOY_CACHE can name folders on another disk.",
                "Este modelo precisa de {needed:.1} GB no disco de {folder}, que tem {free:.1} GB livres. Liberta espaço, ou remove outro modelo. `ploy models remove` faz isso, e HF_HOME e PLOY_CACHE podem indicar pastas noutro disco."
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn needs_on_one_disk_add_up_even_in_folders_that_are_yet_to_be_made() {
        let folder = tempfile::tempdir().unwrap();
        let (hub, prepared) = (folder.path().join("a/b"), folder.path().join("c"));
        let most = disk(&hub).unwrap().1 / 10 * 6;
        assert!(require(&[(&hub, most)]).is_ok());
        assert!(require(&[(&hub, most), (&prepared, most)]).unwrap_err().0.en.contains("GB free"));
    }
}
