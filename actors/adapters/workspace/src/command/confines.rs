//! What a command may see and do, in the same terms for each system's sandbox.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ploy_runtime::fault;
use ploy_runtime::files::Scope;
use ploy_runtime::files::guarded::{self, Guard};
use ploy_runtime::text::Fault;

use crate::paths;
use crate::undo::Tree;

/// Each is a mount of its own.
const MAX_GUARDED: usize = 1_000;
/// Below the home folder. None holds a login: Cargo's, for one, is beside these.
const TOOLCHAINS: &str = ".rustup .cargo/bin .cargo/registry .cargo/git .pyenv .nvm .volta .bun .deno .rbenv .rvm .asdf \
    .sdkman/candidates .ghcup .opam .m2/repository go/bin go/pkg .local/bin .local/lib .local/share/uv/python \
    .local/share/uv/tools .local/share/pipx .local/share/mise .local/share/pnpm .local/share/fnm \
    miniconda3 anaconda3 miniforge3";
/// Variables that name a toolchain's folder.
const TOOLCHAIN_VARIABLES: [&str; 7] =
    ["RUSTUP_HOME", "PYENV_ROOT", "NVM_DIR", "JAVA_HOME", "GOROOT", "VIRTUAL_ENV", "CONDA_PREFIX"];
const PLAIN_VARIABLES: [&str; 9] =
    ["PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "CARGO_HOME", "RUSTUP_TOOLCHAIN"];
const PROXY_VARIABLES: [&str; 6] =
    ["http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

pub struct Confines {
    pub working: PathBuf,
    pub home: PathBuf,
    pub temporary: PathBuf,
    pub network: bool,
    /// Beside the system's own folders.
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Inside those: the outermost that can't be written, or can't be read either.
    pub guarded: Vec<(PathBuf, Guard)>,
    /// The folders above those, which under another name would no longer guard them.
    pub pinned: BTreeSet<PathBuf>,
    pub attached: Vec<PathBuf>,
}

impl Confines {
    pub fn of(scope: &Scope, tree: &Tree, temporary: &Path, network: bool) -> Result<Self, Fault> {
        let home = PathBuf::from(&scope.home);
        let is_real =
            |it: &PathBuf| matches!(paths::inspect(it), Ok(Some(found)) if found.is_dir() || found.is_file());
        let mut writable: Vec<_> = scope.roots().map(PathBuf::from).filter(is_real).collect();
        writable.sort();
        writable.dedup_by(|later, earlier| later.starts_with(earlier));
        let guard = |(path, found): &(PathBuf, Metadata)| {
            // What can't be copied can't be put back. A link can't be mounted on, and is checked afterwards.
            let guard = guarded::of_command(&path.to_string_lossy(), &scope.home);
            Some((
                path.clone(),
                guard
                    .or_else(|| is_unreadable(path, found).then_some(Guard::Private))
                    .filter(|_| !found.is_symlink())?,
            ))
        };
        let hidden =
            tree.unread.iter().cloned().chain([PathBuf::from(&scope.own)]).map(|it| (it, Guard::Private));
        let mut all: Vec<_> = tree.found.iter().filter_map(guard).chain(hidden).collect();
        all.retain(|(path, _)| writable.iter().any(|root| path.starts_with(root)));
        all.sort_by(|a, b| (&a.0, a.1 != Guard::Private).cmp(&(&b.0, b.1 != Guard::Private)));
        let mut guarded: Vec<(PathBuf, Guard)> = Vec::new();
        for (path, guard) in all {
            let is_covered = |(above, outer): &(PathBuf, Guard)| {
                (*outer == Guard::Private || guard == *outer) && path.starts_with(above)
            };
            guarded.extend((!guarded.iter().any(is_covered)).then_some((path.clone(), guard)));
            if guarded.len() > MAX_GUARDED {
                return Err(fault!(
                    "The folder holds more than {MAX_GUARDED} keys, hooks and the like, which is too many to guard. Work in a smaller one.",
                    "A pasta tem mais de {MAX_GUARDED} chaves, hooks e afins, que são demais para proteger. Trabalha numa mais pequena."
                ));
            }
        }
        let is_below_a_root = |it: &&Path| writable.iter().any(|root| it.starts_with(root) && it != root);
        let above = guarded.iter().flat_map(|(path, _)| path.ancestors().skip(1)).filter(is_below_a_root);
        let pinned = above
            .filter(|it| !guarded.iter().any(|(path, _)| it.starts_with(path)))
            .map(Path::to_owned)
            .collect();
        let is_apart =
            |it: &PathBuf| !writable.iter().any(|root| it.starts_with(root)) || it.starts_with(&scope.own);
        let attached = scope.attached.iter().map(PathBuf::from).filter(is_real).filter(is_apart);
        let attached = attached.filter(|it| scope.guard(&paths::text(it)) != Some(Guard::Private)).collect();
        let (working, temporary, readable) =
            (PathBuf::from(&scope.working), temporary.to_owned(), toolchains(&home, scope));
        Ok(Self { working, home, temporary, network, readable, writable, guarded, pinned, attached })
    }

    /// All that it inherits. `temporary` is that folder as it sees it.
    pub fn variables(&self, temporary: &Path) -> Vec<(&'static str, OsString)> {
        let names = PLAIN_VARIABLES
            .iter()
            .chain(&TOOLCHAIN_VARIABLES)
            .chain(PROXY_VARIABLES.iter().filter(|_| self.network));
        let has_a_login = |name: &str, value: &OsString| {
            PROXY_VARIABLES.contains(&name) && value.as_encoded_bytes().contains(&b'@')
        };
        let inherited =
            names.filter_map(|&name| Some((name, env::var_os(name).filter(|it| !has_a_login(name, it))?)));
        // Python takes a file of the same size, saved in the same second, for the one that it has compiled.
        let fixed = [("TERM", "dumb"), ("NO_COLOR", "1"), ("PAGER", "cat"), ("PYTHONDONTWRITEBYTECODE", "1")];
        let places = [
            ("HOME", self.home.clone()),
            ("TMPDIR", temporary.to_owned()),
            ("XDG_CACHE_HOME", temporary.join("cache")),
            ("npm_config_cache", temporary.join("npm")),
        ];
        inherited
            .chain(fixed.map(|(name, it)| (name, it.into())))
            .chain(places.map(|(name, it)| (name, it.into())))
            .collect()
    }
}

fn is_unreadable(path: &Path, found: &Metadata) -> bool {
    found.is_file()
        && found.mode() & 0o404 != 0o404
        && rustix::fs::access(path, rustix::fs::Access::READ_OK).is_err()
}

fn toolchains(home: &Path, scope: &Scope) -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let cargo = variable("CARGO_HOME")
        .into_iter()
        .flat_map(|it| ["bin", "registry", "git"].map(|name| it.join(name)));
    let programs = env::var_os("PATH").unwrap_or_default();
    // A shim needs the rest of its toolchain, wherever that is installed.
    let whole = |programs: PathBuf| {
        let is_known = |above: &&Path| TOOLCHAINS.split_whitespace().any(|it| above.ends_with(it));
        programs.ancestors().find(is_known).unwrap_or(&programs).to_owned()
    };
    let programs =
        env::split_paths(&programs).filter(|it| it.ends_with("bin") || it.ends_with("shims")).map(whole);
    let all = TOOLCHAINS
        .split_whitespace()
        .map(|it| home.join(it))
        .chain(TOOLCHAIN_VARIABLES.into_iter().filter_map(variable));
    let is_apart = |path: &PathBuf| {
        let is_safe = |real: PathBuf| {
            !home.starts_with(&real)
                && !Path::new(&scope.own).starts_with(&real)
                && scope.guard(&paths::text(&real)) != Some(Guard::Private)
        };
        path.is_absolute()
            && !["/usr", "/bin", "/opt", "/nix"].iter().any(|it| path.starts_with(it))
            && path.canonicalize().is_ok_and(is_safe)
    };
    let mut found: Vec<_> = all.chain(cargo).chain(programs).filter(is_apart).collect();
    found.sort();
    found.dedup_by(|later, earlier| later.starts_with(earlier));
    found
}
