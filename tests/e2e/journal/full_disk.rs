//! The journal on a small file system with no byte free.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use ploy_journal::{Durability, Journal};
use ploy_runtime::event::{Event, Input};
use ploy_runtime::ids::TaskId;

use super::*;

/// A tmpfs in namespaces of its own, which take no root. It lasts until its holder's input closes.
struct SmallDisk {
    holder: Child,
    path: PathBuf,
}

impl SmallDisk {
    fn mount(folder: &Path) -> Self {
        let script = r#"mount -t tmpfs -o size=12m tmpfs "$0" && echo mounted && exec cat"#;
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(folder);
        let mut holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "This test needs user namespaces");
        let path = format!("/proc/{}/root{}", holder.id(), folder.display()).into();
        Self { holder, path }
    }

    fn fill(&self) {
        let mut file = fs::File::options().create(true).append(true).open(self.path.join("filler")).unwrap();
        while file.write_all(&[1; 4_096]).is_ok() {}
        assert_eq!(self.free(), 0);
    }

    fn free(&self) -> u64 {
        let volume = rustix::fs::statvfs(&self.path).unwrap();
        volume.f_bavail * volume.f_frsize
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        self.holder.wait().ok();
    }
}

#[test]
fn forgetting_and_expiry_free_a_full_disk_and_lose_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let disk = SmallDisk::mount(folder.path());
    let home = disk.path.join("home");
    let ploy = Ploy::headless().env("PLOY_HOME", home.to_str().unwrap());
    let on_disk = |words: &str| {
        files(&home).iter().any(|it| String::from_utf8_lossy(&fs::read(it).unwrap()).contains(words))
    };
    let export = |task: &str| ploy.output(&["journal", "export", task]).ok();

    // Each task is over 100 kB when it is compressed.
    let greeting = chat(&ploy, "hello", "Hi.", &[]);
    let (journal, mut seed) = (Journal::new(&home), 1);
    let first = journal.conversation(TaskId::parse(greeting.task()).unwrap()).unwrap()[0].steps[0].clone();
    let days_ago = [("kept", 0), ("the surprise", 0), ("long ago", 9), ("kept too", 0)];
    let tasks = Vec::from_iter((1..).zip(days_ago).map(|(number, (name, days))| {
        let (mut step, task) = (first.clone(), TaskId([number; 6]));
        let Event::Received(Input::Submitted(submission)) = &mut step.events[0] else { panic!() };
        let noise = (0..30_000).map(|_| format!("{:x}", draw(&mut seed, 1 << 31)));
        (submission.task, submission.conversation) = (task, task);
        submission.request = [name.to_owned()].into_iter().chain(noise).collect();
        step.at.0 -= days * 24 * 3_600 * 1_000_000;
        journal.append(task, &step, Durability::Synced).unwrap();
        journal.checkpoint().unwrap();
        task.to_string()
    }));
    let kept = [greeting.task(), &tasks[0], &tasks[3]];
    let exports = kept.map(export);
    assert!(on_disk("the surprise") && on_disk("long ago"));

    disk.fill();
    ploy.output(&["journal", "forget", &tasks[1]]).ok();
    assert!(!on_disk("the surprise") && on_disk("long ago") && disk.free() > 100_000);
    assert!(kept.map(export) == exports);

    ploy.output(&["settings", "set", "retention_days", "7"]).ok();
    disk.fill();
    assert_eq!(ploy.output(&["journal", "verify", "--json"]).json()["tasks"], 3);
    assert!(!on_disk("long ago") && disk.free() > 100_000);

    // A task fits in what was freed, though a database doesn't until there is more.
    chat(&ploy, "and now?", "Tight.", &["--continue", kept[0]]);
    fs::remove_file(disk.path.join("filler")).unwrap();
    chat(&ploy, "and later?", "Roomy.", &[]);
    assert!(home.join("journal/store/db").exists() && files(&home.join("journal/ahead")).is_empty());
    assert_eq!(ploy.output(&["journal", "verify", "--json"]).json()["tasks"], 5);
    assert!(export(kept[1]) == exports[1] && export(kept[2]) == exports[2]);
}
