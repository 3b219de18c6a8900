//! The workspace port's contract, tried in a scratch folder.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use ploy_runtime::files::{Changed, Command, Exit, FileAnswer, FileOperation, FileQuery, KeptId, Scope};
use ploy_runtime::ids::{CallId, TaskId};
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use super::report::{Clause, PATIENCE, Report, expect, unexpected};
use crate::{FileJob, Folder, Stop, Workspace};

const NOTE: &str = "note.txt";
const WORDS: &str = "olá\r\nmundo\r\n";

/// `scratch` is an empty folder. Nothing outside it is left changed.
pub fn workspace(disk: &dyn Workspace, scratch: &Path, stop: &Stop, hear: &mut dyn FnMut(Clause)) {
    let mut report = Report { hear, stop, missing: None };
    let mut trial = Trial { disk, scratch, stop, scope: Scope::default(), calls: 0 };
    report.require(
        "files.folder",
        text!("A working folder is taken", "Uma pasta de trabalho é aceite"),
        || {
            let working = scratch.join("work");
            fs::create_dir(&working)
                .and_then(|()| fs::write(working.join(NOTE), WORDS))
                .map_err(unexpected)?;
            trial.scope = disk.scope(&Folder::Given(working), &scratch.join("own"), &[], &[])?;
            Ok(())
        },
    );
    report.check(
        "files.editing",
        text!("An edit keeps line ends, and is undone", "Uma edição mantém os fins de linha, e é desfeita"),
        || {
            let (path, old, new) = (trial.path(NOTE), "olá\n".into(), "adeus\n".into());
            let read = FileQuery::Read { path: trial.path(NOTE), from: 0 };
            let stamp = match trial.with_job(|job| disk.answer(&read, job))?.0 {
                FileAnswer::Read(contents) => Some(contents.stamp),
                other => return Err(unexpected(other)),
            };
            trial.perform(FileOperation::Edit { path, old, new, all: false, stamp })?;
            expect(trial.read(NOTE), Some("adeus\r\nmundo\r\n".into()))?;
            trial.undo()
        },
    );
    report.check(
        "files.trash",
        text!("A file goes to the Trash, and comes back", "Um ficheiro vai para o Lixo, e volta"),
        || {
            trial.perform(FileOperation::Trash(vec![trial.path(NOTE)]))?;
            expect(trial.read(NOTE), None)?;
            trial.undo()
        },
    );
    report.require(
        "commands.running",
        text!("A command runs in a sandbox, and is undone", "Um comando corre isolado, e é desfeito"),
        || {
            expect(
                trial.run("echo new > note.txt; cat note.txt", PATIENCE.as_secs())?,
                (true, "new".into()),
            )?;
            trial.undo()
        },
    );
    report.check(
        "commands.files",
        text!("It can't read or write outside its folder", "Não lê nem escreve fora da sua pasta"),
        || {
            fs::write(scratch.join("outside.txt"), WORDS).map_err(unexpected)?;
            let line = "cat ../outside.txt 2>/dev/null; (echo > ../outside.txt) 2>/dev/null; echo tried";
            expect(trial.run(line, PATIENCE.as_secs())?.1, "tried".into())?;
            expect(trial.read("../outside.txt"), Some(WORDS.into()))
        },
    );
    report.check("commands.network", text!("It has no network", "Não tem rede"), || {
        let listener = TcpListener::bind("127.0.0.1:0").map_err(unexpected)?;
        let port = listener.local_addr().map_err(unexpected)?.port();
        expect(trial.run(&format!("echo > /dev/tcp/127.0.0.1/{port}"), PATIENCE.as_secs())?.0, false)
    });
    report.check(
        "commands.time",
        text!("It is ended when its time is up", "É terminado ao fim do seu tempo"),
        || {
            let changed = trial.perform(command("sleep 30 & sleep 30", 1))?;
            expect(changed.ran.map(|it| it.exit), Some(Exit::TimedOut))
        },
    );
}

fn command(line: &str, seconds: u64) -> FileOperation {
    let (line, seconds) = (line.to_owned(), seconds as u32);
    FileOperation::Run(Command { line, seconds, network: false, is_confined: true, is_undoable: true })
}

struct Trial<'a> {
    disk: &'a dyn Workspace,
    scratch: &'a Path,
    stop: &'a Stop,
    scope: Scope,
    calls: u32,
}

impl Trial<'_> {
    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.scope.working)
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    fn latest(&self) -> KeptId {
        KeptId { task: TaskId::default(), call: CallId(self.calls) }
    }

    fn with_job<T>(&self, work: impl FnOnce(&mut FileJob) -> T) -> T {
        let (kept, secrets) = (&self.scratch.join("own"), &mut SecretStore::default());
        work(&mut FileJob { scope: &self.scope, kept, secrets, progress: &|_| {}, stop: self.stop })
    }

    fn perform(&mut self, operation: FileOperation) -> Result<Changed, Fault> {
        self.calls += 1;
        self.with_job(|job| self.disk.perform(&operation, self.latest(), job))
    }

    /// Whether it succeeded, and what it printed.
    fn run(&mut self, line: &str, seconds: u64) -> Result<(bool, String), Fault> {
        let ran = self.perform(command(line, seconds))?.ran.ok_or_else(|| unexpected(()))?;
        Ok((ran.exit == Exit::Status(0), ran.output))
    }

    fn undo(&mut self) -> Result<(), Fault> {
        self.perform(FileOperation::Restore(self.latest()))?;
        expect(self.read(NOTE), Some(WORDS.into()))
    }
}
