//! The commands that run a folder's own tests, by the conventions of its tools.

use std::fs;
use std::path::Path;

use crate::changes::small_text;

/// No project has more entries at its top, and a folder that does is not worth going through for each call.
const MAX_ENTRIES: usize = 2_000;
const SCRIPTS: [&str; 5] = ["test.sh", "tests.sh", "run_tests.sh", "run-tests.sh", "check.sh"];

/// The likeliest to work comes first.
pub fn of(folder: &Path) -> Vec<String> {
    let names = |below: &str| -> Vec<String> {
        let entries = fs::read_dir(folder.join(below)).into_iter().flatten().flatten().take(MAX_ENTRIES);
        entries.filter_map(|it| Some(format!("{below}{}", it.file_name().to_str()?))).collect()
    };
    let mut all = [names(""), names("tests/"), names("test/")].concat();
    all.sort();
    let has = |name: &str| all.iter().any(|it| it == name);
    let text = |name: &str| small_text(&folder.join(name)).unwrap_or_default();
    // A name goes into a command as it is.
    let is_plain = |name: &&String| {
        name.chars().all(|it| it.is_ascii_alphanumeric() || "._-/".contains(it)) && !name.starts_with('-')
    };
    let tests = |endings: &[&str]| -> Vec<&String> {
        let is_one = |path: &&String| {
            let (stem, ending) =
                path.rsplit('/').next().and_then(|it| it.rsplit_once('.')).unwrap_or_default();
            endings.contains(&ending)
                && (stem.starts_with("test") || stem.ends_with("_test") || stem.ends_with(".test"))
        };
        all.iter().filter(is_one).filter(is_plain).collect()
    };

    let mut checks = Vec::new();
    let makefile = text("Makefile");
    let targets = ["test", "check"]
        .into_iter()
        .filter(|it| makefile.lines().any(|line| line.starts_with(&format!("{it}:"))));
    checks.extend(targets.map(|target| format!("make {target}")));
    checks
        .extend(SCRIPTS.iter().filter(|it| has(it)).flat_map(|it| [format!("bash {it}"), format!("./{it}")]));
    let package: serde_json::Value = serde_json::from_str(&text("package.json")).unwrap_or_default();
    if package["scripts"]["test"].as_str().is_some_and(|it| !it.contains("no test specified")) {
        checks.extend(["npm test", "yarn test", "pnpm test"].map(String::from));
    }
    checks.extend(has("Cargo.toml").then(|| "cargo test".to_owned()));
    checks.extend(has("go.mod").then(|| "go test ./...".to_owned()));
    let python = tests(&["py"]);
    if let Some(first) = python.first() {
        let source = text(first);
        let is_unittest = python.iter().take(20).all(|it| text(it).contains("TestCase"));
        let below =
            first.split_once('/').map(|it| it.0).filter(|it| !folder.join(it).join("__init__.py").exists());
        checks.extend(is_unittest.then(|| {
            format!("python3 -m unittest{}", below.map(|it| format!(" discover -s {it}")).unwrap_or_default())
        }));
        let runs_itself =
            source.contains("__main__") || source.lines().any(|line| line.starts_with("assert "));
        checks.extend((python.len() == 1 && runs_itself).then(|| format!("python3 {first}")));
        checks.extend((python.len() == 1 && is_unittest).then(|| format!("python3 -m unittest {first}")));
        checks.push("python3 -m pytest".to_owned());
        checks.extend((python.len() == 1).then(|| format!("python3 -m pytest {first}")));
    }
    match tests(&["js", "mjs", "cjs"])[..] {
        [] => {}
        [only] => {
            checks.extend([format!("node {only}"), format!("node --test {only}"), "node --test".to_owned()])
        }
        _ => checks.push("node --test".to_owned()),
    }
    checks
}
