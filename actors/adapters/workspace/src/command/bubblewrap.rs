//! Linux's sandbox: bubblewrap's namespaces, and a filter on the system calls that would reach past them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ploy_runtime::files::Scope;
use ploy_runtime::files::guarded::Guard;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::confines::Confines;
use super::process::Wrapper;
use crate::paths;

const SYSTEM: [&str; 9] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix"];
/// Root may read these.
const SYSTEM_SECRETS: [&str; 5] =
    ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private"];
const ISOLATION: [&str; 5] = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

/// One that a command could have written is never taken.
pub fn find(scope: &Scope) -> Result<PathBuf, Text> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut programs = std::env::split_paths(&folders)
        .filter(|it| it.is_absolute())
        .filter_map(|it| it.join("bwrap").canonicalize().ok());
    let program =
        programs.find(|it| it.starts_with("/usr") || !scope.holds(&paths::text(it))).ok_or_else(|| {
            text!("Install the package bubblewrap to have one.", "Instala o pacote bubblewrap para o ter.")
        })?;
    let mut trial = Command::new(&program);
    trial
        .args(ISOLATION)
        .args(["--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"])
        .stdin(Stdio::null());
    let said = match trial.output() {
        Ok(output) if output.status.success() => return Ok(program),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(error) => error.to_string(),
    };
    let said = clip(&one_line(&said), 200);
    Err(text!(
        "This system doesn't let bubblewrap run ({said}).",
        "Este sistema não deixa o bubblewrap correr ({said})."
    ))
}

/// `own` is a folder that the command can't reach.
pub fn wrap(program: &Path, confines: &Confines, own: &Path) -> io::Result<Wrapper> {
    let mut words: Vec<OsString> =
        [program.as_os_str()].into_iter().chain(ISOLATION.map(OsStr::new)).map(OsString::from).collect();
    let mut add = |option: &str, paths: &[&Path]| {
        words.extend([option.into()].into_iter().chain(paths.iter().map(OsString::from)))
    };
    for path in SYSTEM.map(Path::new) {
        match std::fs::read_link(path) {
            Ok(target) => add("--symlink", &[&target, path]),
            Err(_) => add("--ro-bind-try", &[path, path]),
        }
    }
    let resolver = Path::new("/etc/resolv.conf").canonicalize().ok().filter(|_| confines.network);
    resolver.iter().for_each(|path| add("--ro-bind", &[path, path]));
    confines.network.then(|| add("--share-net", &[]));
    add("--bind", &[&confines.temporary, Path::new("/tmp")]);
    // An empty folder in the place of a hidden one is made read-only last, once all that shows in it is mounted.
    let holds_home = confines.writable.iter().any(|root| confines.home.starts_with(root));
    let mut empty =
        Vec::from_iter((!holds_home && confines.home.parent().is_some()).then_some(confines.home.as_path()));
    empty.iter().for_each(|home| add("--tmpfs", &[home]));
    confines.readable.iter().for_each(|path| add("--ro-bind", &[path, path]));
    confines.writable.iter().chain(&confines.pinned).for_each(|path| add("--bind", &[path, path]));
    add("--proc", &[Path::new("/proc")]);
    add("--dev", &[Path::new("/dev")]);
    let secrets = SYSTEM_SECRETS
        .map(Path::new)
        .into_iter()
        .filter(|it| rustix::process::geteuid().is_root() && it.exists());
    let guarded = confines.guarded.iter().map(|(path, guard)| (path.as_path(), *guard));
    for (path, guard) in guarded.chain(secrets.map(|it| (it, Guard::Private))) {
        match guard {
            Guard::RunsLater => add("--ro-bind", &[path, path]),
            Guard::Private if path.is_dir() => {
                add("--tmpfs", &[path]);
                empty.push(path);
            }
            Guard::Private => add("--ro-bind", &[Path::new("/dev/null"), path]),
        }
    }
    confines.attached.iter().for_each(|path| add("--ro-bind", &[path, path]));
    let root = Some(Path::new("/")).filter(|root| !confines.writable.iter().any(|it| it == root));
    empty.into_iter().chain(root).for_each(|path| add("--remount-ro", &[path]));
    add("--chdir", &[&confines.working]);
    words.extend(["--seccomp", "4", "--"].map(OsString::from));
    let file = own.join("filter");
    std::fs::write(&file, filter().map_err(io::Error::other)?)?;
    Ok(Wrapper { words, fourth: file, temporary: "/tmp".into() })
}

/// A socket with a name leads to the display, the session bus or an agent, from the folder or from a shared network.
/// The kernel's keyring holds logins, and io_uring makes calls that no filter sees.
fn filter() -> Result<Vec<u8>, seccompiler::BackendError> {
    let argument = |index, compare, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, compare, value as u64)
    };
    let is_another =
        [libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK].map(|family| argument(0, SeccompCmpOp::Ne, family));
    let sockets = vec![SeccompRule::new(is_another.into_iter().collect::<Result<_, _>>()?)?];
    // One of a pair of these can still be sent to any name.
    let pairs = [libc::SOCK_DGRAM, libc::SOCK_RAW]
        .map(|kind| SeccompRule::new(vec![argument(1, SeccompCmpOp::MaskedEq(0xf), kind)?]));
    let whole = [libc::SYS_io_uring_setup, libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key]
        .map(|call| (call, Vec::new()));
    let rules = whole.into_iter().chain([
        (libc::SYS_socket, sockets),
        (libc::SYS_socketpair, pairs.into_iter().collect::<Result<_, _>>()?),
    ]);
    // The x32 calls are the same ones under other numbers.
    let rules: BTreeMap<_, _> =
        rules.flat_map(|(call, rules)| [(call | 0x4000_0000, rules.clone()), (call, rules)]).collect();
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let program = BpfProgram::try_from(SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?)?;
    Ok(program
        .iter()
        .flat_map(|it| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat())
        .collect())
}
