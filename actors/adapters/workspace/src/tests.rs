use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use ploy_ports::{FileJob, Stop, Workspace};
use ploy_runtime::files::{Changed, FileOperation, FileQuery, KeptId, Scope};
use ploy_runtime::ids::{CallId, TaskId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::undo::{Keeper, Node, Step};
use crate::{Disk, paths, writing};

const ID: KeptId = KeptId { task: TaskId([0; 6]), call: CallId(1) };

fn with_job<T>(root: &Path, work: impl FnOnce(&Disk, &mut FileJob) -> T) -> T {
    let scope = Scope { working: paths::text(&root.join("work")), ..Scope::default() };
    let (kept, secrets) = (&root.join("kept"), &mut Default::default());
    work(
        &Disk::new(|_, _, _| None),
        &mut FileJob { scope: &scope, kept, secrets, progress: &|_| {}, stop: &Stop::new() },
    )
}

#[test]
fn a_link_that_appears_after_the_verdict_is_not_followed() {
    let scratch = tempfile::tempdir().unwrap();
    let root = &scratch.path().canonicalize().unwrap();
    ["work", "out"].iter().for_each(|name| fs::create_dir(root.join(name)).unwrap());
    fs::write(root.join("out/a"), "out").unwrap();
    fs::write(root.join("work/own"), "own").unwrap();
    symlink("../out", root.join("work/folder")).unwrap();
    symlink("../out/a", root.join("work/file")).unwrap();
    let path = |name: &str| paths::text(&root.join("work").join(name));
    with_job(root, |disk, job| {
        for query in [
            FileQuery::Read { path: path("folder/a"), from: 0 },
            FileQuery::Read { path: path("file"), from: 0 },
            FileQuery::Search { path: path("folder"), text: "out".into() },
        ] {
            assert!(disk.answer(&query, job).is_err(), "{query:?}");
        }
        let write =
            |name| FileOperation::Write { path: path(name), text: "x".into(), stamp: None, diff: None };
        for operation in [
            write("folder/new"),
            write("file"),
            FileOperation::MakeFolder(path("folder/new")),
            FileOperation::Move(vec![(path("folder/a"), path("b"))]),
            FileOperation::Copy(vec![(path("own"), path("folder/b"))]),
            FileOperation::Trash(vec![path("folder/a")]),
        ] {
            assert!(disk.perform(&operation, ID, job).is_err(), "{operation:?}");
        }
    });
    assert_eq!(
        (fs::read_dir(root.join("out")).unwrap().count(), fs::read(root.join("out/a")).unwrap()),
        (1, b"out".into())
    );
}

#[test]
fn stored_copies_of_every_format_still_open() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/v1");
    let file = Node::File {
        mode: 0o640,
        stamp: ploy_runtime::files::Stamp { bytes: 3, modified: 1 },
        copy: Some(0),
    };
    let steps = [
        Step::Replaced { path: "/a".into(), before: Some(file), after: Some(Node::Folder { mode: 0o755 }) },
        Step::Replaced {
            path: "/b".into(),
            before: Some(Node::Link("a".into())),
            after: Some(Node::Special),
        },
        Step::Moved { from: "/c".into(), to: "/d".into(), note: Some("/e".into()) },
    ];
    let mut keeper = Keeper::new(&sample, ID);
    if std::env::var_os("PLOY_WRITE_SAMPLES").is_some() && !keeper.file("steps").exists() {
        keeper.steps = steps.to_vec();
        keeper.save().unwrap();
    }
    assert_eq!(keeper.load().unwrap(), steps);
}

#[test]
fn a_move_across_disks_is_whole_and_is_undone() {
    let (here, there) = (
        tempfile::tempdir().unwrap(),
        tempfile::tempdir_in(if cfg!(target_os = "linux") { "/dev/shm" } else { "/tmp" }).unwrap(),
    );
    let [root, far] = [&here, &there].map(|it| it.path().canonicalize().unwrap());
    fs::create_dir_all(root.join("work/a/b")).unwrap();
    fs::write(root.join("work/a/b/c"), "c").unwrap();
    let moved =
        FileOperation::Move(vec![(paths::text(&root.join("work/a")), paths::text(&far.join("new/a")))]);
    let perform = |operation| with_job(&root, |disk, job| disk.perform(&operation, ID, job)).unwrap();
    assert!(matches!(perform(moved), Changed { total: 1, problem: None, .. }));
    assert_eq!(
        (fs::read(far.join("new/a/b/c")).unwrap(), root.join("work/a").exists()),
        (b"c".into(), false)
    );
    assert_eq!(perform(FileOperation::Restore(ID)).left, []);
    assert_eq!(
        (fs::read(root.join("work/a/b/c")).unwrap(), fs::read_dir(&far).unwrap().count()),
        (b"c".into(), 0)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_changes_no_byte_around_it(before in "(a|é|\n|\r\n){0,8}", middle in "(\n|\r\n){0,2}", after in "(a|é|\n|\r\n){0,8}") {
        let (text, old) = (format!("{before}<{middle}>{after}"), format!("<{}>", middle.replace('\r', "")));
        prop_assert_eq!(writing::edited(&text, &old, "new", false), Ok(format!("{before}new{after}")));
    }

    #[test]
    fn a_path_resolves_as_the_system_resolves_it(parts in prop::collection::vec(prop::sample::select(&["a", "b", "..", ".", "up", "far"][..]), 0..6)) {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("1/2");
        fs::create_dir_all(root.join("a/b")).unwrap();
        symlink("..", root.join("a/up")).unwrap();
        symlink(root.join("a/b"), root.join("far")).unwrap();
        let path = root.join(parts.join("/"));
        let resolved = paths::resolve(&path).unwrap();
        prop_assert!(path.canonicalize().ok().is_none_or(|real| real == resolved));
        prop_assert!(resolved.ancestors().all(|it| !it.is_symlink()));
    }
}
