use std::fs;

use ploy_testkit::*;

#[test]
fn a_setting_that_was_set_is_read_back_and_listed() {
    let ploy = Ploy::headless();
    assert_eq!(ploy.output(&["settings", "get", "approvals"]).ok(), "confirm\n");
    ploy.output(&["settings", "set", "Private-Hosts", "NAS.local, 10.0.0.2"]).ok();
    assert_eq!(ploy.output(&["settings", "get", "private_hosts"]).ok(), "nas.local,10.0.0.2\n");
    assert_eq!(
        ploy.output(&["settings", "--json"]).json()["private_hosts"],
        json!(["nas.local", "10.0.0.2"])
    );
    assert_eq!(ploy.output(&["settings", "get", "learning", "--json"]).json()["value"], true);
}

#[test]
fn a_wrong_key_or_value_is_wrong_usage_and_writes_nothing() {
    let ploy = Ploy::headless();
    assert!(ploy.output(&["settings", "get", "aprovals"]).fails(2).contains("Did you mean approvals?"));
    assert!(
        ploy.output(&["settings", "set", "approvals", "always"])
            .fails(2)
            .contains("confirm, custom, autonomous")
    );
    assert!(ploy.output(&["settings", "set", "retention_days", "-3"]).fails(2).contains("whole number"));
    assert!(!ploy.home().join("settings.toml").exists());
}

#[test]
fn a_slip_in_the_file_is_pointed_out() {
    let ploy = Ploy::headless();
    fs::create_dir(ploy.home()).unwrap();
    fs::write(ploy.home().join("settings.toml"), "\n[custom]\napp = \"deny\"\n").unwrap();
    let listed = ploy.output(&["settings"]);
    assert!(listed.stderr.contains("Line 3") && listed.stderr.contains("custom.apps"), "{}", listed.stderr);
    assert!(listed.ok().contains("custom.apps = \"ask\""));
}

#[test]
fn the_language_setting_outranks_the_system_and_yields_to_the_variable() {
    let ploy = Ploy::headless().env("LANG", "en_GB.UTF-8");
    ploy.output(&["settings", "set", "language", "pt"]).ok();
    assert!(ploy.output(&["settings", "get", "x"]).fails(2).contains("There is no setting"));
    assert!(
        ploy.without("PLOY_LANG")
            .output(&["settings", "get", "x"])
            .fails(2)
            .contains("Não existe a definição")
    );
}
