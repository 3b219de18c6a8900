//! The names of files that hold keys, and of those that other programs run. Case is ignored, as some disks do.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::scope::{ending_of, is_within, name_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// Reading it is as sensitive as writing it.
    Private,
    RunsLater,
}

const PRIVATE: &str = ".ssh|.gnupg|.aws|.azure|.kube|.docker|.password-store|.pki|.mozilla|.thunderbird|.librewolf|\
    keyrings|keychains|kwalletd|.netrc|.git-credentials|.pypirc|.pgpass|.vault-token|.xauthority|.env|\
    credentials.json|credentials.toml|logins.json|key3.db|key4.db|cookies.sqlite|login data|web data|local state|\
    wallet.dat|.bash_history|.zsh_history|.python_history";
const PRIVATE_ENDINGS: &str = "key|p12|pfx|ppk|jks|keystore|kdbx|keychain-db|ovpn";
const KEY_NAMES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// Folders, and those of their members that are private. Alone, these names are anyone's.
const PRIVATE_BELOW: [(&str, &str); 5] = [
    (
        ".config",
        "google-chrome|chromium|bravesoftware|microsoft-edge|vivaldi|opera|mozilla|gcloud|gh|rclone|signal|1password|bitwarden",
    ),
    (
        "application support",
        "google|chromium|bravesoftware|microsoft edge|vivaldi|firefox|signal|1password|bitwarden",
    ),
    ("library", "safari|cookies|containers|group containers"),
    ("snap", "firefox|chromium|brave|thunderbird"),
    (".var", "app"),
];
const SYSTEM_SECRETS: [&str; 6] =
    ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private", "/proc"];

const RUN_LATER: &str = ".git|.hg|.husky|.githooks|.pre-commit-config.yaml|.gitconfig|.envrc|.vscode|.idea|.cargo|.mcp.json|\
    .bashrc|.bash_profile|.bash_login|.bash_logout|.bash_aliases|.profile|.zshrc|.zshenv|.zprofile|.zlogin|\
    config.fish|.xprofile|.xinitrc|.xsession|.vimrc|.exrc|.nvim.lua|.emacs|.dir-locals.el|.gdbinit|\
    autostart|launchagents|launchdaemons|crontab";
const SYSTEM: [&str; 12] = [
    "/etc",
    "/usr/bin",
    "/usr/lib",
    "/usr/local/bin",
    "/usr/share",
    "/bin",
    "/sbin",
    "/lib",
    "/boot",
    "/var/spool",
    "/private/etc",
    "/library",
];

// Each part of every path in a folder is looked up before a command.
static PRIVATE_NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| PRIVATE.split('|').collect());
static RUN_LATER_NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| RUN_LATER.split('|').collect());

fn is_among(names: &str, name: &str) -> bool {
    names.split('|').any(|it| it == name)
}

pub fn of(path: &str, home: &str) -> Option<Guard> {
    let path = path.to_lowercase();
    let parts: Vec<_> = path.split('/').collect();
    let in_home = path.strip_prefix(&home.to_lowercase()).and_then(|rest| rest.strip_prefix('/'));
    let is_a_private_pair = |pair: &[&str]| {
        PRIVATE_BELOW.iter().any(|(above, below)| *above == pair[0] && is_among(below, pair[1]))
    };
    if parts.iter().any(|part| is_private_name(part))
        || parts.windows(2).any(is_a_private_pair)
        || in_home == Some(".npmrc")
        || SYSTEM_SECRETS.iter().any(|it| is_within(&path, it))
    {
        return Some(Guard::Private);
    }
    // Programs keep their settings in the home folder's hidden ones, and many settings are commands.
    let is_a_setting =
        |rest: &str| rest.starts_with('.') || is_within(rest, "library") || is_within(rest, "bin");
    let runs_later = parts.iter().any(|part| RUN_LATER_NAMES.contains(part))
        || parts.windows(2).any(|pair| pair == [".github", "workflows"])
        || ending_of(&path) == "desktop"
        || in_home.map_or_else(|| SYSTEM.iter().any(|it| is_within(&path, it)), is_a_setting);
    runs_later.then_some(Guard::RunsLater)
}

fn is_private_name(name: &str) -> bool {
    let ending = ending_of(name);
    PRIVATE_NAMES.contains(name)
        || !ending.is_empty() && is_among(PRIVATE_ENDINGS, &ending)
        || name.starts_with(".env.") && !is_among("example|sample|template|dist", &ending)
        || ending == "pem" && (name.contains("key") || name.contains("priv"))
        || ending != "pub" && KEY_NAMES.iter().any(|it| name.starts_with(it))
}

/// Whether a folder's own name is part of what guards something in it.
pub fn is_above_private(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    name == ".github" || PRIVATE_BELOW.iter().any(|(above, _)| *above == name)
}

/// A command must be able to write a repository's objects, and a package its own editor settings. So below such
/// a folder only these are guarded from it.
pub fn of_command(path: &str, home: &str) -> Option<Guard> {
    let guard = of(path, home)?;
    let path = path.to_lowercase();
    let in_git = path.rsplit_once("/.git/").map(|(_, rest)| rest);
    let is_run_by_git = |rest: &str| {
        let is_state = ["refs/", "logs/", "objects/"].iter().any(|it| rest.starts_with(it));
        let mut parts = rest.split('/');
        !is_state && parts.any(|it| is_among("hooks|config|config.worktree|commondir", it))
    };
    let is_free = path.contains("/node_modules/")
        || path.ends_with("/.git")
        || in_git.is_some_and(|it| !is_run_by_git(it));
    (guard == Guard::Private || !is_free).then_some(guard)
}

/// Whether a new guarded file is one of those that `git init` and `git clone` write, none of which runs anything.
pub fn is_harmless(path: &str, text: &str) -> bool {
    const KEYS: &str = "repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|\
        name|email|url|fetch|remote|merge";
    let is_plain = |line: &str| match line.split_once('=') {
        Some((key, value)) => is_among(KEYS, key.trim()) && !value.contains("::"),
        None => line.is_empty() || line.starts_with('[') && line.ends_with(']'),
    };
    path.contains("/.git/hooks/") && path.ends_with(".sample")
        || path.ends_with("/.git/config") && !text.is_empty() && text.lines().map(str::trim).all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_start_up_files_are_known_wherever_they_are() {
        let (private, later) = (Some(Guard::Private), Some(Guard::RunsLater));
        for (path, by_tool, by_command) in [
            ("/w/backup/id_ed25519", private, private),
            ("/w/id_ed25519.pub", None, None),
            ("/w/.env.local", private, private),
            ("/w/.env.example", None, None),
            ("/w/old/.config/Chromium/Default/Cookies", private, private),
            ("/w/src/chromium/main.c", None, None),
            ("/w/certifi/cacert.pem", None, None),
            ("/w/.git/hooks/pre-push", later, later),
            ("/w/.git/modules/a/config", later, later),
            ("/w/.git/refs/heads/config", later, None),
            ("/w/.git/index", later, None),
            ("/w/dotfiles/.zshrc", later, later),
            ("/home/u/.config/fish/conf.d/a.fish", later, later),
            ("/home/user/.hidden", None, None),
            ("/etc/profile.d/a.sh", later, later),
        ] {
            assert_eq!((of(path, "/home/u"), of_command(path, "/home/u")), (by_tool, by_command), "{path}");
        }
    }

    #[test]
    fn a_new_repository_is_harmless_until_its_settings_run_something() {
        let plain = "[core]\n\trepositoryformatversion = 0\n\tbare = false\n[user]\n\tname = A\n";
        assert!(is_harmless("/w/.git/config", plain) && is_harmless("/w/.git/hooks/update.sample", ""));
        for line in ["fsmonitor = ./x", "[core] hooksPath = h", "url = ext::sh"] {
            assert!(!is_harmless("/w/.git/config", &format!("{plain}{line}\n")), "{line}");
        }
        assert!(!is_harmless("/w/.git/hooks/update", ""));
    }
}
