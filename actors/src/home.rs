//! Ploy's own folder, which holds the settings, the journal and the control socket.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use ploy_runtime::fault;
use ploy_runtime::text::Fault;

const OWNER_ONLY: u32 = 0o700;
const STICKY: u32 = 0o1000;

/// A folder that exists, and that only its owner can enter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    /// `PLOY_HOME`, or else `ploy` in the platform's data folder. It may not exist.
    pub fn wanted() -> Option<PathBuf> {
        let named = std::env::var_os("PLOY_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        named.or_else(|| Some(dirs::data_dir()?.join("ploy")))
    }

    /// The wanted folder, which is made if it is missing.
    pub fn locate() -> Result<Self, Fault> {
        let path = Self::wanted().ok_or_else(|| {
            fault!(
                "There is no home folder to keep Ploy's data in. Set PLOY_HOME to a folder.",
                "Não há pasta pessoal onde guardar os dados do Ploy. Define PLOY_HOME com uma pasta."
            )
        })?;
        Self::at(&path)
    }

    pub fn at(path: &Path) -> Result<Self, Fault> {
        let shown = path.display();
        let unusable = |error: io::Error| {
            fault!(
                "Ploy can't use the folder {shown}: {error}. Set PLOY_HOME to a folder that you can write to.",
                "O Ploy não consegue usar a pasta {shown}: {error}. Define PLOY_HOME com uma pasta onde possas escrever."
            )
        };
        let path = std::path::absolute(path).map_err(unusable)?;
        DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(&path).map_err(unusable)?;
        let found = fs::metadata(&path).map_err(unusable)?;
        // Closing a folder such as /tmp would lock everyone else out of it.
        if found.uid() != rustix::process::geteuid().as_raw() || found.mode() & STICKY != 0 {
            return Err(fault!(
                "The folder {shown} is shared or belongs to another user. Set PLOY_HOME to a folder of your own.",
                "A pasta {shown} é partilhada ou pertence a outro utilizador. Define PLOY_HOME com uma pasta só tua."
            ));
        }
        if found.mode() & 0o077 != 0 {
            fs::set_permissions(&path, Permissions::from_mode(found.mode() & OWNER_ONLY))
                .map_err(unusable)?;
        }
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o7777
    }

    #[test]
    fn a_new_or_open_folder_ends_up_owner_only() {
        let parent = tempfile::tempdir().unwrap();
        let path = parent.path().join("os meus dados/ploy");
        assert_eq!(mode(Home::at(&path).unwrap().path()), 0o700);
        fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
        assert_eq!(mode(Home::at(&path).unwrap().path()), 0o700);
    }

    #[test]
    fn a_shared_folder_or_a_file_is_refused_and_left_alone() {
        let shared = tempfile::tempdir().unwrap();
        fs::set_permissions(shared.path(), Permissions::from_mode(0o1777)).unwrap();
        assert!(Home::at(shared.path()).unwrap_err().to_string().contains("is shared"));
        assert_eq!(mode(shared.path()), 0o1777);

        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(Home::at(file.path()).unwrap_err().to_string().contains("Set PLOY_HOME"));
    }
}
