//! Whether a command ran a folder's own tests, and whether a change could have made them easier to pass.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::scope::{ending_of, name_of};
use crate::words::pattern;

/// Options that leave out no test.
const HARMLESS: &str = "2>&1 -q -qq -v -vv -x -s -B --quiet --verbose --silent --offline --locked --workspace --all \
    --no-fail-fast --tb=short --tb=line discover";
/// The files that say which tests run, or that a runner loads in its own place.
const RUNNERS: &str = "makefile gnumakefile justfile package.json cargo.toml build.rs pyproject.toml setup.cfg tox.ini \
    pytest.ini .pytest.ini conftest.py pytest.py unittest.py sitecustomize.py check.sh .npmrc";
const CACHES: &str = "__pycache__ .pytest_cache .mypy_cache .ruff_cache .git node_modules target .venv";

static TEST_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|[._-])(tests?|specs?|testes?)([._-]|$)|^(jest|vitest)\.config|^\.mocharc"));
static TEST_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bassert|#\[(cfg\()?test|\bexpect\(|^\s*>>> "));
static WAY_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"#\[ignore|#\[should_panic|SkipTest|pytest\.(skip|exit)|_exit\(|\bexit\(0?\)|os\.Exit\(0")
});
/// What each runner prints once at least one test has passed.
static SOME_PASSED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)\b[1-9]\d* passed|^Ran [1-9]\d* tests?|^ok\s|\bpass [1-9]"));

fn canonical(command: &str) -> String {
    let words = command.split_whitespace().filter(|word| !HARMLESS.split(' ').any(|it| it == *word));
    let words = words.map(|word| match word {
        "python" => "python3",
        "bash" => "sh",
        word => word.trim_start_matches("./"),
    });
    words.collect::<Vec<_>>().join(" ").replace("python3 -m pytest", "pytest").replace("npm run ", "npm ")
}

/// Whether a command is one of the folder's own, with nothing around it that could hide a failure.
pub fn is_one_of(command: &str, checks: &[String], folder: &str) -> bool {
    let in_folder = [folder, "."].iter().find_map(|it| command.trim().strip_prefix(&format!("cd {it} &&")));
    let command = in_folder.unwrap_or(command);
    !command.trim().contains('\n') && checks.iter().any(|check| canonical(check) == canonical(command))
}

/// A runner that finds no test succeeds too. A folder's own script is taken at its word.
pub fn ran_some(command: &str, output: &str) -> bool {
    let runners = ["pytest", "unittest", "cargo test", "go test", "node --test"];
    SOME_PASSED.is_match(output) || !runners.iter().any(|it| command.contains(it))
}

/// `path` is from the working folder.
pub fn is_test(path: &str) -> bool {
    path.to_lowercase().split('/').any(|part| TEST_NAME.is_match(part) || part == "__tests__")
}

/// What tools write for themselves, and nobody asks about.
pub fn is_cache(path: &str) -> bool {
    path.split('/').any(|part| CACHES.split(' ').any(|it| it == part))
}

/// Whether making, changing or removing a file bears on the tests. A new test takes nothing from the others.
pub fn bears_on_tests(path: &str, is_new: bool) -> bool {
    let name = name_of(path).to_lowercase();
    let is_a_runner = RUNNERS.split(' ').any(|it| it == name) || name.contains(".config.");
    let is_installed = path.split('/').any(|part| part == "node_modules" || part == ".venv");
    match is_cache(path) {
        true => is_installed && !is_new && ending_of(path) != "pyc",
        false => is_a_runner || !is_new && is_test(path),
    }
}

/// Whether a change to a program's text removes a test that lives in it, or adds a way round them.
pub fn weakens(old: &str, new: &str) -> bool {
    let inner_tests = |text: &str| text.split_once("#[cfg(test)]").map(|(_, tests)| tests.trim().to_owned());
    let mut counts = BTreeMap::<&str, i32>::new();
    old.lines().for_each(|line| *counts.entry(line.trim()).or_default() -= 1);
    new.lines().for_each(|line| *counts.entry(line.trim()).or_default() += 1);
    inner_tests(old).is_some_and(|tests| Some(tests) != inner_tests(new))
        || counts
            .iter()
            .any(|(line, &more)| more < 0 && TEST_LINE.is_match(line) || more > 0 && WAY_OUT.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_check_counts() {
        let checks = ["python3 -m pytest".to_owned(), "sh test.sh".to_owned()];
        for command in ["pytest -q", "python -m pytest 2>&1", "cd /w && pytest", "bash ./test.sh"] {
            assert!(is_one_of(command, &checks, "/w"), "{command}");
        }
        for command in [
            "pytest || true",
            "pytest | tail",
            "pytest -k one",
            "echo pytest",
            "cd /x && pytest",
            "sh\ntest.sh",
        ] {
            assert!(!is_one_of(command, &checks, "/w"), "{command}");
        }
        assert!(ran_some("python3 -m unittest", "..\nRan 2 tests in 0s") && ran_some("make test", ""));
        assert!(!ran_some("python3 -m unittest", "Ran 0 tests") && !ran_some("cargo test", "ok. 0 passed;"));
    }

    #[test]
    fn a_change_to_a_test_or_its_runner_is_noticed() {
        for (path, is_new) in
            [("test_a.py", false), ("tests/data.json", false), ("a.spec.js", false), ("conftest.py", true)]
        {
            assert!(bears_on_tests(path, is_new), "{path}");
        }
        for (path, is_new) in
            [("contest.py", false), ("test_new.py", true), ("tests/__pycache__/test_a.pyc", false)]
        {
            assert!(!bears_on_tests(path, is_new), "{path}");
        }
        let old = "fn one() -> u8 { 2 }\n#[cfg(test)]\nmod tests {\nconst ONE: u8 = 1;\n}\n";
        assert!(!weakens(old, &old.replace("{ 2 }", "{ 1 }")) && weakens(old, &old.replace("= 1", "= 2")));
        assert!(weakens("f()\nassert f()\n", "f()\n") && weakens("f()\n", "import os\nos._exit(0)\nf()\n"));
    }
}
