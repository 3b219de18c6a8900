//! Code mode, on a real disk and in the real sandbox. Every effect is checked on the disk.

mod attachments;
mod changing;
mod commands;
mod confinement;
mod reading;
mod undoing;
mod verified;

use std::fs;
use std::path::PathBuf;

use ploy_testkit::*;

/// A home folder, and `work` in it, where Ploy starts.
struct Place {
    ploy: Ploy,
    home: PathBuf,
    work: PathBuf,
}

impl Place {
    fn with(files: &[(&str, &str)]) -> Self {
        let ploy = Ploy::headless();
        let (home, data) = (ploy.folder().join("home"), ploy.folder().join("data"));
        let work = home.join("work");
        fs::create_dir_all(&work).unwrap();
        files.iter().for_each(|(path, text)| put(work.join(path), text));
        Self { ploy: ploy.env("HOME", &home).env("XDG_DATA_HOME", data).inside(&work), home, work }
    }

    fn start(&self, request: &str, steps: impl IntoIterator<Item = Step>, options: &[&str]) -> (Run, Model) {
        let model = Model::script(steps.into_iter().chain([say("Done.")]));
        (
            self.ploy.run(
                &model,
                request,
                &[&["--mode", "code", "--approvals", "autonomous"], options].concat(),
            ),
            model,
        )
    }

    /// With nobody there, so that every card is a refusal.
    #[track_caller]
    fn run(&self, steps: impl IntoIterator<Item = Step>) -> Ended {
        let (run, _model) = self.start("go", steps, &[]);
        run.finish()
    }

    #[track_caller]
    fn undo(&self) -> Ended {
        self.ploy.start(&["undo", "--approvals", "autonomous"]).finish()
    }

    #[track_caller]
    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.work.join(path)).unwrap()
    }
}

fn read(path: &str) -> Step {
    call("read_file", json!({ "path": path }))
}

fn write(path: &str, text: &str) -> Step {
    call("write_file", json!({ "path": path, "text": text }))
}

fn edit(path: &str, old: &str, new: &str) -> Step {
    call("edit_file", json!({ "path": path, "old": old, "new": new }))
}

fn command(line: &str) -> Step {
    call("run_command", json!({ "command": line }))
}

fn transfer(tool: &str, paths: &[&str], to: &str) -> Step {
    call(tool, json!({ "paths": paths, "to": to }))
}

fn trash(paths: &[&str]) -> Step {
    call("trash_files", json!({ "paths": paths }))
}

#[track_caller]
fn assert_told(ended: &Ended, expected: &[&str]) {
    assert_eq!(ended.told().len(), expected.len());
    for (told, expected) in ended.told().into_iter().zip(expected) {
        assert!(told.contains(expected), "{expected:?} is not in: {told}");
    }
}
