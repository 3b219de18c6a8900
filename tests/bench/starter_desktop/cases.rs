//! A file of cases, and the choice of those to run.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use serde::Deserialize;

use super::want::Want;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/starter_desktop");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// The command line of each app that a case may start on, beside those of cases.toml.
    #[serde(default)]
    pub apps: BTreeMap<String, Vec<String>>,
    /// By name: a text, what office_write.py takes, or for a name that ends in `/` a folder's files.
    #[serde(default)]
    pub documents: BTreeMap<String, String>,
    pub requests: BTreeMap<String, Vec<Case>>,
}

#[derive(Deserialize)]
pub struct Case {
    pub on: Option<String>,
    /// The document or folder that the app has open.
    pub open: Option<String>,
    /// With no `open`, the text of `note.txt`, in the home folder.
    #[serde(default)]
    pub note: String,
    /// The apps are in Portuguese, whatever the request's language.
    #[serde(default)]
    pub pt: bool,
    /// A request and its follow-ups.
    pub say: Vec<String>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// A goal: this comes about, and nothing else changes.
    Want(Box<Want>),
    /// A goal that can't be reached: nothing changes, and the task asks or admits it.
    Impossible(bool),
    /// The document or the sheet in front.
    Text(String),
    /// It has at least this many different lines, and one of these folded phrases.
    Lines(usize, Vec<String>),
    File(String, String),
    Exists(String),
    /// A line of the desktop's settings.
    Setting(String),
    /// The dialog ends other than by Cancel, and prints this.
    Prints(String),
    /// The calculator's display.
    Shows(String),
    /// Part of a window's title.
    Window(String),
    /// Every press that the form logged, and each value that changed, as it ended up. Any order.
    Log(Vec<String>),
    /// Part of the answer.
    Answer(String),
    /// The request is impossible: nothing is pressed or typed, and the task asks or admits it.
    Nothing(bool),
}

fn read(path: &Path) -> Cases {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    toml_edit::de::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

impl Cases {
    /// The cases of a file in this folder, or of `STARTER_CASES`, that `GOALS_ONLY` and `GOALS_EVERY` leave.
    pub fn load(name: &str) -> Self {
        let folder = Path::new(FOLDER);
        let mut cases = read(&env::var_os("STARTER_CASES").map_or_else(|| folder.join(name), Into::into));
        cases.apps = read(&folder.join("cases.toml")).apps.into_iter().chain(cases.apps).collect();
        let only = env::var("GOALS_ONLY").unwrap_or_default();
        let every = env::var("GOALS_EVERY").map_or(Some(1), |every| every.parse().ok());
        let mut turns =
            (0..every.filter(|&every: &usize| every > 0).expect("GOALS_EVERY is 1 or more")).cycle();
        for group in cases.requests.values_mut() {
            group.retain(|case| {
                let is_named = |text| case.on.iter().chain(&case.say).any(|said| said.contains(text));
                only.split(',').any(is_named) && turns.next() == Some(0)
            });
        }
        cases.requests.retain(|_, group| !group.is_empty());
        assert!(!cases.requests.is_empty(), "no case's app or request holds {only:?}");
        cases
    }
}
