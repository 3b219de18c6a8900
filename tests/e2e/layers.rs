//! Which crate may depend on which.

use std::process::Command;

use serde_json::Value;

/// The crates of the workspace that this one may use outside its tests.
fn allowed(name: &str) -> &'static [&'static str] {
    match name {
        "runtime" | "decoder" | "testkit" | "simulator" => &[],
        "journal" | "ports" => &["runtime"],
        "replay" => &["journal", "runtime"],
        "agent" | "desktop" => &["ports", "runtime"],
        "atspi" | "chromium" | "display" | "endpoint" | "linux" | "macos" | "webkit" | "workspace" => {
            &["ports", "runtime"]
        }
        "wayland" | "x11" => &["display", "ports", "runtime"],
        "candle" => &["decoder", "ports", "runtime"],
        "actors" => &["agent", "desktop", "journal", "ports", "runtime"],
        "app" => &["actors", "journal", "ports", "replay", "runtime"],
        _ => {
            panic!("ploy-{name} has no place among the layers: give it one here and in docs/architecture.md")
        }
    }
}

/// Libraries that stay behind one crate.
const CONFINED: [(&str, &str); 6] = [
    ("ractor", "actors"),
    ("sled", "journal"),
    ("bincode", "journal"),
    ("candle-core", "decoder"),
    ("tokenizers", "decoder"),
    ("wayland-client", "wayland"),
];

#[test]
fn each_crate_depends_only_on_the_layers_below_it() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap();
        // The program itself, which has no prefix, joins all the others.
        let layer = name.strip_prefix("ploy-");
        for dependency in package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev")
        {
            let used = dependency["name"].as_str().unwrap();
            if let (Some(layer), Some(below)) = (layer, used.strip_prefix("ploy-")) {
                assert!(allowed(layer).contains(&below), "{name} must not depend on {used}");
            }
            if let Some((_, home)) = CONFINED.iter().find(|(library, _)| *library == used) {
                assert_eq!(layer, Some(*home), "only ploy-{home} may use {used}");
            }
        }
    }
}
