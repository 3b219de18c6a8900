//! The packages that `./x bundle` makes, here of the program under test.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use ploy_testkit::*;

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/package");

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[test]
fn the_deb_has_a_launcher_a_manual_and_completions_for_every_command() {
    let ploy = Ploy::headless();
    let mut pack = ploy.other_command(format!("{PACKAGE}/deb.sh"));
    let deb = printed(pack.arg(Ploy::program()).arg("a folder").env("DPKG_DEB_COMPRESSOR_TYPE", "none"));
    let shell = |script: &str| printed(ploy.other_command("bash").args(["-ec", script, "bash", &deb]));
    shell(r#"dpkg-deb --raw-extract "$1" root; cd root; md5sum --check --quiet DEBIAN/md5sums"#);

    let depends = shell(r#"dpkg-deb --field "$1" Depends"#);
    assert!(["libc6 (>=", "at-spi2-core", "chromium |"].iter().all(|it| depends.contains(it)), "{depends}");
    assert!(!depends.contains("webkit") && !depends.contains("gtk"), "{depends}");
    assert_eq!(shell("desktop-file-validate root/usr/share/applications/ploy.desktop"), "");
    assert!(shell("cat root/usr/share/icons/hicolor/scalable/apps/ploy.svg").starts_with("<svg"));

    let manual = shell("man --warnings --local-file root/usr/share/man/man1/ploy.1.gz 2>&1");
    assert!(manual.starts_with("PLOY(1)") && manual.contains(env!("CARGO_PKG_VERSION")), "{manual}");
    let completed = shell(
        r#". root/usr/share/bash-completion/completions/ploy
        COMP_WORDS=(ploy ""); COMP_CWORD=1; _ploy ploy "" ploy; echo "${COMPREPLY[*]}""#,
    );
    let help = shell("root/usr/bin/ploy --help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(
            manual.contains(&format!("\n       {command} "))
                || manual.contains(&format!("\n       {command}\n")),
            "{command}"
        );
        assert!(completed.split(' ').any(|word| word == command), "{command}");
    }
}

/// Apple's two tools are replaced by ones that log their arguments, so no signature is made or checked.
#[test]
fn only_an_app_with_a_certificate_gets_the_releases_bundle_id() {
    let ploy = Ploy::headless();
    for tool in ["codesign", "xattr"].map(|name| ploy.folder().join(name)) {
        fs::write(&tool, "#!/bin/sh\nprintf '%s|' \"$@\" >> \"$0.log\"\n").unwrap();
        fs::set_permissions(tool, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let ploy = ploy.clone().env("PATH", format!("{}:/usr/bin:/bin", ploy.folder().display()));
    let read = "import os, plistlib; os.chdir('a folder/Ploy.app/Contents'); it = plistlib.load(open('Info.plist', 'rb'))
assert os.access('MacOS/' + it['CFBundleExecutable'], os.X_OK)
assert open('Resources/' + it['CFBundleIconFile'], 'rb').read(4) == b'icns'
print(it['CFBundleIdentifier'], it['CFBundleShortVersionString'])";
    for (identity, id, signing) in [
        ("", "local.ploy.Ploy.dev", "--sign|-|a folder/Ploy.app|"),
        ("Developer ID", "local.ploy.Ploy", "--sign|Developer ID|--options|runtime|"),
    ] {
        let mut pack = ploy.other_command(format!("{PACKAGE}/app.sh"));
        printed(pack.arg(Ploy::program()).arg("a folder").env("PLOY_SIGN_IDENTITY", identity));
        let declared = printed(ploy.other_command("python3").args(["-c", read]));
        assert_eq!(declared, format!("{id} {}", env!("CARGO_PKG_VERSION")));
        assert!(fs::read_to_string(ploy.folder().join("codesign.log")).unwrap().contains(signing));
    }
}
