//! A copy of the folders from before a command. Nobody knows what it will touch, so all is copied, into one file,
//! and for a later command only what has changed. Afterwards only the copies of what it did change are kept.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ploy_ports::Stop;
use ploy_runtime::files::{MAX_KEPT_FILES, Scope};
use serde::{Deserialize, Serialize};

use super::keeper::{self, Keeper, Node, Step};
use super::tree::Tree;
use crate::paths;

const PACK: &str = "snapshot";
/// What a command makes may be much more than it found, as a build is.
const MAX_FOUND_AFTERWARDS: usize = 10 * MAX_KEPT_FILES;

/// The inode, and when it last changed, which no program can set.
type Version = (u64, i64);

fn version(found: &Metadata) -> Version {
    (found.ino(), paths::nanoseconds(found.ctime(), found.ctime_nsec()))
}

fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_nanos() as i64)
}

/// The folders as a command found them. It is on the disk while the command runs, in case Ploy is killed.
#[derive(Serialize, Deserialize)]
pub struct Started {
    roots: Vec<OsString>,
    except: OsString,
    /// When it began, and by when it has ended.
    period: (i64, i64),
    nodes: Vec<(OsString, Node, Version)>,
}

#[derive(Default)]
pub struct Snapshot {
    /// The task's folder, once the file of copies is there.
    folder: Option<PathBuf>,
    copied: HashMap<OsString, (Version, u64)>,
}

impl Snapshot {
    /// With `copies` false it only notes what there is.
    pub fn take(
        &mut self,
        tree: &Tree,
        copies: bool,
        limit: Duration,
        keeper: &Keeper,
        scope: &Scope,
        stop: &Stop,
    ) -> io::Result<Started> {
        let pack = keeper.open(&keeper.folder.join(PACK))?;
        self.folder = Some(keeper.folder.clone());
        let mut length = pack.metadata()?.len();
        let (mut pack, mut nodes, mut added) =
            (BufWriter::with_capacity(1 << 20, pack), Vec::new(), Vec::new());
        let mut buffer = vec![0; 1 << 16];
        for (path, found) in &tree.found {
            let known = self.copied.get(path.as_os_str()).filter(|(copied, _)| *copied == version(found));
            let mut start = known.map(|(_, start)| *start);
            let flags = (rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK).bits() as i32;
            let wanted = copies && found.is_file() && start.is_none();
            if let Some(file) =
                wanted.then(|| File::options().read(true).custom_flags(flags).open(path).ok()).flatten()
            {
                let (mut file, first) = (file.take(found.len()), length);
                while let count @ 1.. = file.read(&mut buffer)? {
                    pack.write_all(&buffer[..count])?;
                    length += count as u64;
                }
                start = (file.limit() == 0).then_some(first);
                added.extend(start.map(|start| (path.into(), (version(found), start))));
            }
            if stop.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            nodes.push((path.into(), Node::of(path, found).with_copy(start), version(found)));
        }
        pack.flush()?;
        self.copied.extend(added);
        let (roots, period) =
            (scope.roots().map(OsString::from).collect(), (now(), now() + limit.as_nanos() as i64));
        let started = Started { roots, except: scope.own.clone().into(), period, nodes };
        keeper::append(&mut keeper.open(&keeper.file("started"))?, &started).map(|()| started)
    }

    /// A file may have changed within one tick of the disk's clock, and so have kept its version.
    pub fn forget(&mut self, path: &OsString) {
        self.copied.remove(path);
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        let Some(folder) = &self.folder else { return };
        let mut names = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        if !names.any(|it| it.extension().is_some_and(|it| it == "started")) {
            let _ = fs::remove_file(folder.join(PACK));
        }
    }
}

impl Started {
    pub fn load(keeper: &Keeper) -> Option<Self> {
        keeper::read(&keeper.file("started")).ok()?.pop()
    }

    /// What differs now, by path. The copies are those of [`Self::pack`]. `None` if there is too much to tell.
    pub fn compare(&self, pack: &File) -> Option<Vec<Step>> {
        let tree = Tree::of(self.roots.iter().map(Path::new), Path::new(&self.except), MAX_FOUND_AFTERWARDS);
        let mut former: HashMap<_, _> =
            self.nodes.iter().map(|(path, node, version)| (path.as_os_str(), (node, *version))).collect();
        let mut changes = BTreeMap::new();
        for (path, found) in Some(&tree).filter(|it| !it.is_cut)?.found.iter() {
            let (before, after) = (former.remove(path.as_os_str()), Node::of(path, found));
            // A disk that keeps whole seconds may round to two.
            let tick = if found.ctime_nsec() == 0 { 2_000_000_000 } else { 20_000_000 };
            let is_same = before.is_some_and(|(node, was)| {
                let is_untouched = was == version(found) && (was.1 < self.period.0 - tick || *node == after);
                node.with_copy(None) == after
                    && (!found.is_file() || is_untouched || has_bytes(path, node, pack))
            });
            // After a crash this may be much later, and what changed since is the person's.
            let is_later =
                !found.is_dir() && version(found).1 > self.period.1 + tick && now() > version(found).1;
            if !is_same && !is_later {
                changes.insert(path.as_path(), (before.map(|it| it.0.clone()), Some(after)));
            }
        }
        changes.extend(
            former.into_iter().map(|(path, (node, _))| (Path::new(path), (Some(node.clone()), None))),
        );
        Some(
            changes
                .into_iter()
                .map(|(path, (before, after))| Step::Replaced { path: path.into(), before, after })
                .collect(),
        )
    }

    pub fn pack(keeper: &Keeper) -> io::Result<File> {
        File::open(keeper.folder.join(PACK))
    }

    /// Keeps the copies that these steps need, and then lets go of the rest.
    pub fn finish(steps: &[Step], pack: &File, keeper: &mut Keeper) -> io::Result<()> {
        for mut step in steps.iter().cloned() {
            if let Step::Replaced { before: Some(node @ Node::File { copy: Some(_), .. }), .. } = &mut step {
                *node = keeper.keep(node.clone(), &mut node.bytes(pack)?)?;
            }
            keeper.steps.push(step);
        }
        if !steps.is_empty() {
            keeper.save()?;
        }
        fs::remove_file(keeper.file("started"))
    }
}

fn has_bytes(path: &Path, node: &Node, pack: &File) -> bool {
    let same = || -> io::Result<bool> {
        let (mut file, mut copy) = (File::open(path)?, node.bytes(pack)?);
        let mut buffers = [[0; 8_192]; 2];
        let [own, kept] = &mut buffers;
        while let count @ 1.. = copy.read(kept)? {
            file.read_exact(&mut own[..count])?;
            if own[..count] != kept[..count] {
                return Ok(false);
            }
        }
        Ok(true)
    };
    same().unwrap_or(false)
}
