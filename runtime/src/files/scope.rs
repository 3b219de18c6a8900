//! The folders that a conversation works in, and why a path may need a card.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checks;
use super::guarded::{self, Guard};
use crate::apps::App;
use crate::gate::{Concern, Risk};
use crate::text;
use crate::words::{clip, quoted};

const MAX_STEM_BYTES: usize = 160;
const MAX_NAMESAKES: u32 = 1_000;

/// Every path in it is absolute, with its links resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub working: String,
    pub source: FolderSource,
    pub home: String,
    /// Ploy's own folder, which holds the journal and the settings.
    pub own: String,
    /// The files and folders that the person named.
    pub named: Vec<String>,
    pub attached: Vec<String>,
    /// The request speaks of one of the working folder's documents, without its ending.
    pub is_spoken_of: bool,
    /// The app that the person called Ploy from, which "this" in the request means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub called_from: Option<App>,
}

/// How the working folder came to be that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FolderSource {
    /// The app's, or the one in Documents.
    #[default]
    Usual,
    /// The terminal's current folder.
    Current,
    /// Given with this request.
    Given,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder).filter(|_| !folder.is_empty());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || folder == "/")
}

pub fn name_of(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

pub fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| if parent.is_empty() { "/" } else { parent })
}

/// A name's ending, in lower case.
pub fn ending_of(path: &str) -> String {
    let ending = name_of(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
    ending.map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

impl Scope {
    /// The working folder, and what has joined it.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        [&self.working].into_iter().chain(&self.named).map(String::as_str).filter(|it| !it.is_empty())
    }

    pub fn is_attached(&self, path: &str) -> bool {
        self.attached.iter().any(|it| it == path)
    }

    pub fn holds(&self, path: &str) -> bool {
        self.is_attached(path) || self.roots().any(|root| is_within(path, root))
    }

    /// The request brought a folder or a file with it, and so is about that.
    pub fn was_given(&self) -> bool {
        self.source == FolderSource::Given || !self.attached.is_empty()
    }

    /// A path as people write it: from the working folder, or else from the home folder.
    pub fn short(&self, path: &str) -> String {
        let below = |folder: &str| Path::new(path).strip_prefix(folder).ok()?.to_str();
        match (below(&self.working), below(&self.home)) {
            (Some(""), _) if !self.working.is_empty() => ".".to_owned(),
            // It would read as the home folder.
            (Some(rest), _) if rest.starts_with('~') => format!("./{rest}"),
            (Some(rest), _) => rest.to_owned(),
            (_, Some(rest)) if !self.home.is_empty() => format!("~/{rest}"),
            _ => path.to_owned(),
        }
    }

    pub fn guard(&self, path: &str) -> Option<Guard> {
        let is_own = is_within(&path.to_lowercase(), &self.own.to_lowercase());
        if is_own {
            (!self.is_attached(path)).then_some(Guard::Private)
        } else {
            guarded::of(path, &self.home)
        }
    }

    /// The paths that a download may get, in turn. A site names its file, but can't hide it, put it elsewhere, or
    /// make it one that runs later or bears on the tests.
    pub fn paths_for(&self, offered: &str) -> impl Iterator<Item = String> {
        let last = offered.rsplit(['/', '\\']).next().unwrap_or_default();
        let plain = |it: char| if it.is_alphanumeric() || " .,_-()+".contains(it) { it } else { '_' };
        let name: String = last.chars().map(plain).collect();
        let name = name.trim_matches(['.', ' ', '-']);
        let (stem, ending) =
            name.split_at(name.rfind('.').filter(|at| name.len() - at <= 12).unwrap_or(name.len()));
        let stem = Some(&stem[..stem.floor_char_boundary(MAX_STEM_BYTES)])
            .filter(|it| !it.is_empty())
            .unwrap_or("download");
        let whole = format!("{stem}{ending}");
        let is_guarded = self.guard(&format!("{}/{whole}", self.working)).is_some()
            || checks::bears_on_tests(&whole, true);
        let (stem, ending) =
            if is_guarded { (whole, ".download".to_owned()) } else { (stem.to_owned(), ending.to_owned()) };
        (1..=MAX_NAMESAKES).map(move |count| match count {
            1 => format!("{}/{stem}{ending}", self.working),
            _ => format!("{}/{stem} ({count}){ending}", self.working),
        })
    }

    /// Why using a path is sensitive.
    pub fn concern(&self, path: &str, access: Access) -> Option<Concern> {
        let it = quoted(&clip(&self.short(path), 200));
        let (risk, why) = match (self.guard(path), access) {
            (Some(Guard::Private), _) => (
                Risk::PrivateFile,
                text!(
                    "{it} is a place for keys, passwords or other private data.",
                    "{it} é um local de chaves, palavras-passe ou outros dados privados.",
                    it = it
                ),
            ),
            (Some(Guard::RunsLater), Access::Write) => (
                Risk::RunsLater,
                text!(
                    "What is in {it} may be run later by another program, without asking you.",
                    "O que estiver em {it} pode ser executado mais tarde por outro programa, sem te perguntar.",
                    it = it
                ),
            ),
            _ if self.holds(path) => return None,
            _ => (
                Risk::OutsideFolder,
                text!(
                    "{it} is outside the working folder, and you didn't name it.",
                    "{it} está fora da pasta de trabalho, e não o indicaste.",
                    it = it
                ),
            ),
        };
        Some(Concern::new(risk, why))
    }

    /// The same for moving or copying a whole folder, which would give what is below it an unguarded name.
    pub fn concern_whole(&self, path: &str, access: Access) -> Option<Concern> {
        let holds_own = is_within(&self.own, path) && !self.own.is_empty();
        self.concern(path, access).or_else(|| {
            let it = quoted(&clip(&self.short(path), 200));
            let why = text!("{it} may hold private data.", "{it} pode conter dados privados.", it = it);
            (holds_own || guarded::is_above_private(path)).then(|| Concern::new(Risk::PrivateFile, why))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_names_its_file_and_no_more() {
        let scope = Scope { working: "/w".into(), ..Scope::default() };
        for (offered, name) in [
            ("../../.bashrc", "bashrc"),
            ("run.desktop", "run.desktop.download"),
            ("Makefile", "Makefile.download"),
            ("fat\u{202e}ura\n.pdf", "fat_ura_.pdf"),
            ("..", "download"),
        ] {
            assert_eq!(scope.paths_for(offered).next().unwrap(), format!("/w/{name}"));
        }
        assert_eq!(scope.paths_for("a.pdf").nth(1).unwrap(), "/w/a (2).pdf");
    }

    #[test]
    fn a_path_is_judged_by_where_it_is_and_what_it_is() {
        let scope = Scope {
            working: "/home/u/work".into(),
            home: "/home/u".into(),
            own: "/home/u/work/data/ploy".into(),
            named: vec!["/home/u/Downloads".into(), "/home/u/.bashrc".into()],
            attached: vec!["/home/u/work/data/ploy/kept/a.txt".into()],
            ..Scope::default()
        };
        let [outside, private, later] = [Risk::OutsideFolder, Risk::PrivateFile, Risk::RunsLater].map(Some);
        for (path, read, write) in [
            ("/home/u/work/a.txt", None, None),
            ("/home/u/Downloads/b/c.pdf", None, None),
            ("/home/u/work/data/ploy/kept/a.txt", None, None),
            ("/home/u/work-2/a.txt", outside, outside),
            ("/home/u", outside, outside),
            ("/home/u/work/data/PLOY/settings.toml", private, private),
            ("/home/u/work/old/.SSH/config", private, private),
            ("/home/u/work/.git/hooks/pre-commit", None, later),
            ("/home/u/.bashrc", None, later),
        ] {
            let risks = [Access::Read, Access::Write].map(|it| scope.concern(path, it).map(|it| it.risk));
            assert_eq!(risks, [read, write], "{path}");
        }
        for path in ["/home/u/work/data", "/home/u/work/.config"] {
            assert_eq!(scope.concern_whole(path, Access::Read).map(|it| it.risk), private, "{path}");
        }
        assert_eq!(["/home/u/work/a", "/home/u/b", "/c"].map(|it| scope.short(it)), ["a", "~/b", "/c"]);
        assert!(!Scope::default().holds("/a"));
    }
}
