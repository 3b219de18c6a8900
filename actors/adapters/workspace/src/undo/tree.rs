//! All that is in some folders, hidden and ignored files too.

use std::collections::VecDeque;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use crate::paths;

#[derive(Default)]
pub struct Tree {
    /// A folder comes before what is in it.
    pub found: Vec<(PathBuf, Metadata)>,
    pub unread: Vec<PathBuf>,
    /// There is more than the limit. Those nearest the top were found.
    pub is_cut: bool,
}

impl Tree {
    /// It follows no link, and leaves out `except`.
    pub fn of<'a>(roots: impl IntoIterator<Item = &'a Path>, except: &Path, limit: usize) -> Self {
        let mut roots: Vec<_> = roots.into_iter().collect();
        roots.sort();
        roots.dedup_by(|later, earlier| later.starts_with(earlier));
        let mut tree = Self::default();
        tree.found.extend(
            roots.into_iter().filter_map(|root| Some((root.to_owned(), paths::inspect(root).ok()??))),
        );
        let mut folders: VecDeque<_> =
            tree.found.iter().filter(|it| it.1.is_dir()).map(|it| it.0.clone()).collect();
        while let Some(folder) = folders.pop_front() {
            let listed = fs::read_dir(&folder).and_then(|entries| {
                for entry in entries.take(limit.saturating_sub(tree.found.len()).saturating_add(2)) {
                    let (path, found) = entry.map(|it| (it.path(), it.metadata()))?;
                    match found {
                        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                        _ if path.as_os_str() == except.as_os_str() => {}
                        found => {
                            let found = found?;
                            folders.extend(found.is_dir().then(|| path.clone()));
                            tree.found.push((path, found));
                        }
                    }
                }
                Ok(())
            });
            tree.unread.extend(listed.is_err().then_some(folder));
            if tree.found.len() > limit {
                tree.is_cut = true;
                break;
            }
        }
        tree
    }

    pub fn bytes(&self) -> u64 {
        self.found.iter().filter(|it| it.1.is_file()).map(|it| it.1.len()).sum()
    }
}
