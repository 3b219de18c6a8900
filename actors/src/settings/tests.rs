use std::fs;

use tempfile::TempDir;

use super::*;

const SAMPLE: &str = include_str!("sample-v1.toml");

fn home_with(source: impl AsRef<[u8]>) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(SettingsFile::path(home.path()), source).unwrap();
    home
}

fn load(source: &str) -> Settings {
    Settings::load(home_with(source).path()).unwrap()
}

fn written(home: &TempDir) -> String {
    fs::read_to_string(SettingsFile::path(home.path())).unwrap()
}

#[test]
fn with_no_file_ploy_asks_first_and_keeps_everything() {
    let settings = Settings::load(tempfile::tempdir().unwrap().path()).unwrap();
    assert_eq!(settings.rules_with("", ""), Rules::default());
    assert_eq!((settings.language, settings.model.as_str(), settings.retention_days), (None, "auto", None));
    assert!(settings.learning && !settings.keep_screenshots);
}

#[test]
fn the_stored_sample_reads_the_same_however_it_was_saved() {
    let expected = Settings {
        language: Some(Lang::Pt),
        approvals: Approvals::Custom,
        custom_apps: Stance::Allow,
        custom_web: Stance::Deny,
        custom_files: Stance::Ask,
        custom_commands: Stance::Ask,
        folder: None,
        standing: vec![Permission::Web],
        model: "http://127.0.0.1:8080/v1".into(),
        model_name: Some("qwen3".into()),
        vision: false,
        search_url: "https://searx.example.org/search?q={query}&format=json".into(),
        private_hosts: vec!["nas.local".into(), "192.168.1.20".into()],
        shortcut: true,
        learning: true,
        keep_screenshots: true,
        retention_days: Some(90),
        remembered: [("bloco de notas".into(), "org.xfce.mousepad".into())].into(),
    };
    assert_eq!(load(SAMPLE), expected);
    assert_eq!(load(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))), expected);
    let retyped = [
        ("\"deny\"", "' DENY '"),
        ("[custom]\n", "[Custom]\n"),
        ("retention_days = 90", "Retention-Days = \"90\""),
        ("\"pt\"", "\"pt-PT\""),
        ("\"bloco de notas\"", "\"Bloco de Notas\""),
        ("/search?q={query}&format=json", "/"),
        ("[\"nas.local\", \"192.168.1.20\"]", "\"NAS.local, 192.168.1.20\""),
    ];
    assert_eq!(
        load(&retyped.iter().fold(SAMPLE.to_owned(), |text, (old, new)| text.replace(old, new))),
        expected
    );
}

#[test]
fn a_change_touches_nothing_else() {
    let source = format!("\u{feff}{SAMPLE}\n[later]\ncolour = 'blue' # mine\n").replace('\n', "\r\n");
    let home = home_with(&source);
    Settings::set(home.path(), "approvals", "Autonomous").unwrap();
    assert_eq!(written(&home), source.replace("\"custom\" #", "\"autonomous\" #"));
    let unknown = SettingsFile::read(home.path()).unwrap().unknown;
    assert_eq!(unknown, [UnknownKey { key: "later.colour".into(), line: 25 }]);

    let home = home_with("# only a note");
    Settings::set(home.path(), "language", "pt").unwrap();
    assert_eq!(written(&home), "# only a note\nversion = 1\nlanguage = \"pt\"\n");
}

#[test]
fn a_bad_file_names_its_line_and_is_never_overwritten() {
    for (source, message) in [
        ("# note\napprovals = confirm\n", "line 2: this is not valid TOML"),
        (
            "\u{feff}\r\n\r\napprovals = \"always\"\r\n",
            "line 3: approvals must be one of confirm, custom, autonomous",
        ),
        ("[custom]\n\nweb = false\n", "line 3: custom.web must be one of allow, ask, deny"),
        ("retention_days = -1", "line 1: retention_days must be a whole number"),
        ("private_hosts = [\"http://nas/\"]", "line 1: private_hosts must be a list"),
        ("search_url = \"file:///{query}\"", "line 1: search_url must be"),
        ("learning = true\nLearning = false", "line 2: Learning is set twice"),
        ("approvals = \"new\"\nversion = 2", "line 2: this Ploy reads only version = 1"),
        (&format!("a = {}", "[".repeat(100_000)), "line 1: this is not valid TOML"),
        (&"# padding\n".repeat(200_000), "over 1 MB"),
    ] {
        let home = home_with(source);
        let error = Settings::load(home.path()).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("settings.toml"), "{error}");
        assert_eq!(Settings::grant(home.path(), Permission::Apps).unwrap_err().to_string(), error);
        assert_eq!(written(&home), source);
    }
    let error = Settings::load(home_with(b"# configura\xe7\xe3o").path()).unwrap_err();
    assert!(error.to_string().contains("Save it as UTF-8"));
}

#[test]
fn a_bad_value_can_be_set_right() {
    let home = home_with("approvals = \"always\"\n");
    Settings::set(home.path(), "approvals", "custom").unwrap();
    assert_eq!(Settings::load(home.path()).unwrap().approvals, Approvals::Custom);
}

#[test]
fn a_grant_stands_until_it_is_revoked() {
    let home = tempfile::tempdir().unwrap();
    Settings::grant(home.path(), Permission::Apps).unwrap();
    assert_eq!(Settings::load(home.path()).unwrap().standing, [Permission::Apps]);
    Settings::set(home.path(), "grants.apps", "não").unwrap();
    assert_eq!(Settings::load(home.path()).unwrap().standing, []);
}

#[test]
fn a_choice_is_remembered_only_while_learning_is_on() {
    let home = tempfile::tempdir().unwrap();
    let remembered = |name| Settings::load(home.path()).unwrap().remembered(name).map(str::to_owned);
    let name = "Câmara v2.0\"]\napprovals = 'autonomous'";
    Settings::remember(home.path(), name, "org.gnome.Cheese").unwrap();
    assert_eq!(remembered("camara V2.0\"] approvals = 'autonomous'").as_deref(), Some("org.gnome.Cheese"));
    assert_eq!(Settings::load(home.path()).unwrap().approvals, Approvals::Confirm);

    Settings::set(home.path(), "learning", "off").unwrap();
    Settings::remember(home.path(), "Paint", "gimp").unwrap();
    assert_eq!(remembered(name), None);
    assert!(!written(&home).contains("gimp"));
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let home = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..12 {
            let home = home.path();
            scope.spawn(move || Settings::remember(home, &format!("app {writer}"), "id").unwrap());
        }
    });
    assert_eq!(Settings::load(home.path()).unwrap().remembered.len(), 12);
}

#[test]
fn a_linked_file_stays_linked() {
    let (dotfiles, home) = (home_with(""), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(SettingsFile::path(dotfiles.path()), SettingsFile::path(home.path())).unwrap();
    Settings::set(home.path(), "language", "pt").unwrap();
    assert!(written(&dotfiles).contains("language = \"pt\""));
}

#[test]
fn variables_replace_the_search_address_and_add_hosts() {
    let rules = load(SAMPLE).rules_with("http://127.0.0.1:9/?q={query}", " LocalHost,, 127.0.0.1");
    assert_eq!(rules.search_url, "http://127.0.0.1:9/?q={query}");
    assert_eq!(rules.private_hosts, ["nas.local", "192.168.1.20", "localhost", "127.0.0.1"]);
}
