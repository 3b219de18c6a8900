//! Files on the disk: making them, and seeing from outside what became of them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Writes a file, and the folders above it.
pub fn put(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Every name below a folder, with its mode and its bytes or its link's target.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(next) = folders.pop() {
        for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
            let about = fs::symlink_metadata(&path).unwrap();
            let bytes = match fs::read_link(&path) {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) if about.is_file() => fs::read(&path).unwrap(),
                Err(_) => Vec::new(),
            };
            found.insert(path.strip_prefix(folder).unwrap().to_owned(), (about.permissions().mode(), bytes));
            folders.extend(about.is_dir().then_some(path));
        }
    }
    found
}

/// Has LibreOffice save texts as the documents, and comma-separated ones as the workbooks, that their paths name.
pub fn convert(files: &[(PathBuf, &str)]) {
    let scratch = tempfile::tempdir().unwrap();
    for ending in ["pdf", "docx", "odt", "xlsx", "ods"] {
        let own: Vec<_> =
            files.iter().enumerate().filter(|(_, it)| it.0.extension().unwrap() == ending).collect();
        let is_a_table = ["xlsx", "ods"].contains(&ending);
        let source = |index: usize, text: &str| {
            let kind = if text.starts_with("<?xml") {
                "fodt"
            } else if is_a_table {
                "csv"
            } else {
                "txt"
            };
            let path = scratch.path().join(format!("{index}.{kind}"));
            put(&path, if kind == "txt" { format!("\u{feff}{text}") } else { text.to_owned() });
            path
        };
        if own.is_empty() {
            continue;
        }
        let mut office = Command::new("soffice");
        office
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("LANG", "C.UTF-8")
            .env("HOME", scratch.path())
            .current_dir(scratch.path());
        office.arg("--headless").args(is_a_table.then_some("--infilter=CSV:44,34,76,1,,1033,false,true"));
        let output = office
            .args(["--convert-to", ending])
            .args(own.iter().map(|(index, it)| source(*index, it.1)))
            .output()
            .unwrap();
        for (index, (path, _)) in own {
            put(
                path,
                fs::read(scratch.path().join(format!("{index}.{ending}")))
                    .unwrap_or_else(|_| panic!("{output:?}")),
            );
        }
    }
}
