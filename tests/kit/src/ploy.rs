//! The real `ploy` program, with a home of its own and nothing of the developer's environment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value;

use crate::processes::{TestFolder, tag};
use crate::{DeadPort, Desktop, Model, Run};

fn named(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from)
}

pub(crate) fn cache_folder() -> PathBuf {
    named("XDG_CACHE_HOME").unwrap_or_else(|| named("HOME").unwrap().join(".cache"))
}

/// Where `./x` installs what Debian has no package for.
pub fn tools_folder() -> PathBuf {
    cache_folder().join("ploy-tools")
}

/// The Python that has the packages of tests/requirements.txt.
pub fn python() -> PathBuf {
    let python = tools_folder().join("python/bin/python");
    assert!(python.exists(), "{} is missing: run `./x setup`", python.display());
    python
}

/// A clone shares the home. Dropping the last one fails the test if it left a process behind.
#[derive(Clone)]
pub struct Ploy {
    folder: Arc<TestFolder>,
    nowhere: Arc<DeadPort>,
    env: BTreeMap<String, OsString>,
    current: Option<PathBuf>,
}

/// What a command printed, and how it ended.
#[derive(Clone, Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Its standard output, which must come with success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Its standard error, which must come with this exit status.
    #[track_caller]
    pub fn fails(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self.stderr
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        self.stdout.lines().map(parse).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }
}

impl Ploy {
    /// With no display, in English. Searches and downloads go to a dead loopback port.
    pub fn headless() -> Self {
        let folder = Arc::new(TestFolder::create());
        let nowhere = Arc::new(DeadPort::reserve());
        Self { folder: folder.clone(), nowhere: nowhere.clone(), env: BTreeMap::new(), current: None }
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", folder.path())
            .env("TMPDIR", folder.path())
            .env("LANG", "C.UTF-8")
            .env("PLOY_LANG", "en")
            .env("PLOY_HOME", folder.path().join("ploy"))
            .env("PLOY_SEARCH_URL", nowhere.url("/?q={query}"))
            .env("HF_ENDPOINT", nowhere.url(""))
            .env("PLOY_SERVER_PORTS", "")
    }

    pub fn on(desktop: &Desktop) -> Self {
        desktop.env().iter().fold(Self::headless(), |ploy, (name, value)| ploy.env(name, value))
    }

    /// Lets it load the models that this machine has already downloaded and prepared.
    pub fn with_models(self) -> Self {
        let cache = cache_folder();
        self.env("HF_HOME", named("HF_HOME").unwrap_or_else(|| cache.join("huggingface")))
            .env("PLOY_CACHE", named("PLOY_CACHE").unwrap_or_else(|| cache.join("ploy")))
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.to_owned(), value.into());
        self
    }

    /// Starts it in this folder.
    pub fn inside(self, folder: impl Into<PathBuf>) -> Self {
        Self { current: Some(folder.into()), ..self }
    }

    /// Without a variable. The search address stays on loopback whatever a test asks.
    pub fn without(mut self, name: &str) -> Self {
        assert_ne!(name, "PLOY_SEARCH_URL", "tests never reach the real search engine");
        self.env.remove(name);
        self
    }

    /// `PLOY_HOME`.
    pub fn home(&self) -> &Path {
        Path::new(&self.env["PLOY_HOME"])
    }

    /// A folder for the test's own files, which is also its home folder, and where it starts.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A loopback address where nobody answers.
    pub fn dead_url(&self, path: &str) -> String {
        self.nowhere.url(path)
    }

    /// The program that Cargo built beside the running test or benchmark.
    pub fn program() -> PathBuf {
        std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("ploy")
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.other_command(Self::program());
        command.args(arguments);
        command
    }

    /// Another program in the same environment, such as one that starts Ploy itself.
    pub fn other_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(self.current.as_deref().unwrap_or(self.folder()))
            .stdin(Stdio::null());
        tag(&mut command);
        command
    }

    /// Runs a command to its end, with no standard input.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let output =
            Output { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) };
        assert_ne!(output.code, Some(101), "ploy panicked: {}", output.stderr);
        output
    }

    /// `ploy run` on a scripted model.
    pub fn run(&self, model: &Model, request: &str, options: &[&str]) -> Run {
        self.start(&[&["run", request, "--model", &model.url()], options].concat())
    }

    /// Starts any command that prints events, such as `run`, `resume` or `rerun`, adding `--json`.
    pub fn start(&self, arguments: &[&str]) -> Run {
        Run::start(self.clone(), self.command(&[arguments, &["--json"]].concat()))
    }

    #[track_caller]
    pub fn assert_replays(&self, task: &str) {
        let replay = self.clone().without("DISPLAY").output(&["replay", task, "--json"]);
        assert!(
            replay.code == Some(0) && replay.json()["identical"] == true,
            "{}{}",
            replay.stdout,
            replay.stderr
        );
    }
}
