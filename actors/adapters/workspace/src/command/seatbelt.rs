//! macOS's sandbox: `sandbox-exec`, with a profile in which a later rule wins. No path is ever part of its text.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::files::guarded::Guard;

use super::confines::Confines;
use super::process::Wrapper;

/// With no Mach services but the users' names, there is no window server, pasteboard, keychain or way to open an app.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt") (subpath "/nix")
  (subpath "/System/Library") (subpath "/System/Volumes/Preboot/Cryptexes") (subpath "/Library/Developer")
  (subpath "/Library/Frameworks") (subpath "/Library/Java") (subpath "/Applications") (subpath "/private/etc")
  (subpath "/private/var/db/timezone") (subpath "/private/var/db/dyld") (subpath "/private/var/select")
  (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"#;
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

#[cfg(target_os = "macos")]
pub fn find(_: &ploy_runtime::files::Scope) -> Result<PathBuf, ploy_runtime::text::Text> {
    const PROGRAM: &str = "/usr/bin/sandbox-exec";
    let trial = std::process::Command::new(PROGRAM)
        .args(["-p", BASE, "/bin/sh", "-c", ":"])
        .current_dir("/")
        .output();
    trial.is_ok_and(|it| it.status.success()).then(|| PROGRAM.into()).ok_or_else(|| {
        ploy_runtime::text!(
            "sandbox-exec doesn't work on this Mac.",
            "O sandbox-exec não funciona neste Mac."
        )
    })
}

pub fn wrap(program: &Path, confines: &Confines, _: &Path) -> io::Result<Wrapper> {
    let (mut profile, mut words) =
        (format!("{BASE}{}", if confines.network { NETWORK } else { "" }), vec![program.into()]);
    let mut rule = |rule: &str, filter: &str, path: &PathBuf| {
        let name = format!("P{}", words.len());
        profile += &format!("({rule} ({filter} (param \"{name}\")))\n");
        words.push([OsString::from(format!("-D{name}=")), path.into()].into_iter().collect());
    };
    confines.readable.iter().for_each(|path| rule("allow file-read*", "subpath", path));
    confines.writable.iter().for_each(|path| rule("allow file-read* file-write*", "subpath", path));
    confines.pinned.iter().for_each(|path| rule("deny file-write-unlink", "literal", path));
    for (path, guard) in &confines.guarded {
        rule(
            if *guard == Guard::Private { "deny file-read* file-write*" } else { "deny file-write*" },
            "subpath",
            path,
        );
    }
    confines.attached.iter().for_each(|path| rule("allow file-read*", "literal", path));
    let temporary = confines.temporary.canonicalize()?;
    rule("allow file-read* file-write*", "subpath", &temporary);
    words.extend(["-p".into(), profile.into(), "--".into()]);
    Ok(Wrapper { words, fourth: "/dev/null".into(), temporary })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_a_parameter_and_its_guard_comes_after_its_folder() {
        let working = PathBuf::from("/w\")) (allow default");
        let confines = Confines {
            home: "/home".into(),
            temporary: "/".into(),
            network: false,
            readable: Vec::new(),
            writable: vec![working.clone()],
            guarded: vec![(working.join(".env"), Guard::Private)],
            pinned: Default::default(),
            attached: Vec::new(),
            working,
        };
        let words = wrap(Path::new("sandbox-exec"), &confines, Path::new("/")).unwrap().words;
        let profile = words[words.len() - 2].to_str().unwrap();
        assert_eq!(words[2], "-DP2=/w\")) (allow default/.env");
        assert!(!profile.contains("allow default") && !profile.contains("network"));
        assert!(profile.contains(
            "write* (subpath (param \"P1\")))\n(deny file-read* file-write* (subpath (param \"P2\")))"
        ));
    }
}
