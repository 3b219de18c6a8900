use std::collections::BTreeMap;
use std::fs;

use ploy_testkit::web::Engine;
use ploy_testkit::*;

/// Each part's status and message, from a report with this exit status.
#[track_caller]
fn examine(ploy: &Ploy, options: &[&str], code: i32) -> BTreeMap<String, String> {
    let output = ploy.output(&[&["doctor", "--json"], options].concat());
    let report = output.json();
    assert_eq!((output.code, &report["ok"]), (Some(code), &json!(code == 0)), "{report}");
    let text = |check: &Value, field: &str| check[field].as_str().unwrap().to_owned();
    let checks = report["checks"].as_array().unwrap().iter();
    checks
        .map(|check| (text(check, "part"), format!("{}: {}", text(check, "status"), text(check, "message"))))
        .collect()
}

#[test]
fn a_sound_set_up_passes_and_searches_only_when_asked() {
    let (desktop, engine, model) = (Desktop::start(), Engine::start(), Model::script([]));
    engine.index("The weather in Lisbon", "https://example.org/", "Sun");
    let ploy = Ploy::on(&desktop).env("PLOY_SEARCH_URL", engine.template());
    ploy.output(&["settings", "set", "model", &model.url()]).ok();

    let parts = examine(&ploy, &[], 0);
    assert!(parts.keys().eq(["apps", "browser", "desktop", "folder", "journal", "model", "settings"]));
    assert!(parts.values().all(|finding| finding.starts_with("ok")), "{parts:?}");
    assert!(engine.site.hits().is_empty());
    assert_eq!(examine(&ploy, &["--web"], 0)["search"], "ok: Results: 1");
}

#[test]
fn what_a_first_task_would_see_to_is_only_a_warning() {
    let desktop = Desktop::start_with(&[("DESKTOP_A11Y", "false")]);
    let parts = examine(&Ploy::on(&desktop), &[], 0);
    assert!(parts["desktop"].starts_with("warning: Accessibility is off"));
    assert!(parts["model"].starts_with("warning") && parts["model"].contains("ploy models pull"));
}

#[test]
fn each_fault_comes_with_its_fix_and_hides_no_other() {
    let ploy = Ploy::headless().env("PLOY_BROWSER", "/nowhere/chromium");
    ploy.output(&["settings", "set", "model", &ploy.dead_url("/v1")]).ok();
    let parts = examine(&ploy, &[], 1);
    for (part, fix) in [("desktop", "DISPLAY"), ("model", "Start the server"), ("browser", "PLOY_BROWSER")] {
        assert!(parts[part].starts_with("fault") && parts[part].contains(fix), "{parts:?}");
    }

    fs::write(ploy.home().join("settings.toml"), "approvals = always").unwrap();
    let parts = examine(&ploy.clone().env("PLOY_BROWSER", ""), &["--web"], 1);
    assert!(parts["settings"].contains("line 1") && parts["search"].starts_with("fault"), "{parts:?}");
    assert!(ploy.env("PLOY_LANG", "pt").output(&["doctor"]).stdout.contains("✗ Definições"));
}
