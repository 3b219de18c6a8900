use std::fs;

use ploy_runtime::apps::AppKind;
use ploy_runtime::apps::Resolution;
use tempfile::TempDir;

use super::*;
use crate::pretend::Mac;

/// A Mac's disk. Property lists are written in the old style, and stored as XML or in binary.
pub(crate) struct Disk(TempDir);

impl Disk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    pub fn places(&self) -> Places {
        Places { root: self.path(""), home: Some(self.path("Users/ana")) }
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn plist(&self, path: &str, entries: &str, binary: bool) {
        let (value, mut bytes) =
            (plist::Value::from_reader_ascii(format!("{{{entries}}}").as_bytes()).unwrap(), Vec::new());
        if binary { value.to_writer_binary(&mut bytes) } else { value.to_writer_xml(&mut bytes) }.unwrap();
        self.write(path, bytes);
    }

    pub fn app(&self, path: &str, id: &str, entries: &str) -> PathBuf {
        let entries = format!("CFBundleIdentifier = \"{id}\"; {entries}");
        self.plist(&format!("{path}/Contents/Info.plist"), &entries, path.starts_with("System"));
        self.path(path)
    }

    fn catalogue(&self, mac: &Mac) -> Catalogue {
        Installed::new(Lang::En, self.places()).catalogue(mac)
    }
}

fn found(catalogue: &Catalogue, name: &str) -> Option<String> {
    if let Resolution::Found(app) = catalogue.resolve(name, Lang::En, None) { Some(app.id) } else { None }
}

fn listed(catalogue: &Catalogue) -> Vec<String> {
    catalogue.list(Lang::En).into_iter().map(|app| app.id).collect()
}

fn opens(role: &str, key: &str, kind: &str) -> String {
    format!("CFBundleDocumentTypes = ({{ CFBundleTypeRole = {role}; {key} = (\"{kind}\"); }});")
}

#[test]
fn an_app_is_found_by_its_name_in_any_language_however_that_is_stored() {
    let disk = Disk::new();
    disk.app("System/Applications/Preview.app", "com.apple.Preview", "CFBundleName = Preview;");
    let table = r#"pt_PT = { CFBundleDisplayName = "Pré-visuali\U00ADzação"; }; LocProvenance = { pt_PT = 1; }; odd = 3;"#;
    disk.plist("System/Applications/Preview.app/Contents/Resources/InfoPlist.loctable", table, true);
    disk.app("Applications/Visual Notes.app", "org.notes", "CFBundleName = VN;");
    let strings = |locale: &str| {
        format!("Applications/Visual Notes.app/Contents/Resources/{locale}.lproj/InfoPlist.strings")
    };
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    disk.write(
        &strings("pt-PT"),
        utf16("\u{feff}/* Nome */\r\n\"CFBundleName\" = \"Anotações\";\r\n// fim", u16::to_le_bytes),
    );
    disk.write(&strings("de"), utf16("\u{feff}CFBundleDisplayName = \"Notizbücher\";", u16::to_be_bytes));
    disk.write(&strings("es"), "\u{feff}CFBundleName = \"Apuntes \\\"rápidos\\\"\";");
    disk.plist(&strings("fr"), "CFBundleName = Carnet;", true);
    disk.plist(&strings("it"), "CFBundleName = Taccuino;", false);
    disk.write(&strings("nl"), "\"CFBundleName\" = \"unclosed");

    let catalogue = disk.catalogue(&Mac::new());
    assert_eq!(found(&catalogue, "pre-visualizacao").as_deref(), Some("com.apple.Preview"));
    for name in
        ["visual notes.app", "VN", "anotacoes", "Notizbücher", "apuntes \"rapidos\"", "Carnet", "Taccuino"]
    {
        assert_eq!(found(&catalogue, name).as_deref(), Some("org.notes"), "{name}");
    }
    let name = |lang| catalogue.app("org.notes", lang).unwrap().name;
    assert_eq!([name(Lang::En), name(Lang::Pt)], ["Visual Notes", "Anotações"]);
}

#[test]
fn the_folders_are_read_without_helpers_or_broken_bundles() {
    let disk = Disk::new();
    disk.app("Applications/Utilities/A.app", "a", "");
    disk.app("Applications/Maker/2026/B.app", "b", "LSUIElement = YES;");
    disk.app("Users/ana/Applications/C.app", "c", "");
    disk.app("System/Applications/Utilities/D.app", "d", "");
    disk.app("System/Library/CoreServices/Finder.app", "finder", "");
    disk.plist("Applications/G.app/WrappedBundle/Info.plist", "CFBundleIdentifier = g;", true);
    disk.app("System/Library/CoreServices/Dock.app", "dock", "LSUIElement = 1;");
    disk.app("Applications/Daemon.app", "daemon", "LSBackgroundOnly = \"1\";");
    disk.app("Applications/Utilities/A.app/Contents/Helper.app", "helper", "");
    disk.app("Applications/Nameless.app", "", "");
    disk.write("Applications/Broken.app/Contents/Info.plist", "bplist00\u{1}");
    std::os::unix::fs::symlink(disk.path("Applications"), disk.path("Applications/Loop")).unwrap();
    assert_eq!(listed(&disk.catalogue(&Mac::new())), ["a", "b", "c", "d", "finder", "g"]);
}

#[test]
fn spotlight_adds_apps_from_elsewhere_and_the_folders_win() {
    let (disk, mac) = (Disk::new(), Mac::new());
    disk.app("Applications/Mail.app", "mail", "");
    let elsewhere = [
        ("Users/ana/Downloads/Old Mail.app", "mail"),
        ("Users/ana/Two\nlines.app", "lines"),
        ("Users/ana/.Trash/Gone.app", "gone"),
        ("Users/ana/Xcode.app/Contents/Inner.app", "inner"),
        ("Library/Application Support/Updater.app", "updater"),
    ];
    let mut paths = elsewhere.map(|(path, id)| disk.app(path, id, "")).to_vec();
    disk.app("opt/Tool.app", "tool", "");
    paths.push(disk.path("System/Volumes/Data/opt/Tool.app"));
    let printed: String = paths.iter().map(|path| format!("{}\0", path.display())).collect();
    mac.world().program = Some(Arc::new(move |_, _| Ok(printed.clone())));
    let catalogue = disk.catalogue(&mac);
    assert_eq!(listed(&catalogue), ["mail", "tool", "lines"]);
    assert_eq!(catalogue.app("mail", Lang::En).unwrap().name, "Mail");
}

#[test]
fn a_missing_app_is_answered_with_the_default_for_its_job_and_never_a_terminal() {
    let (disk, mac) = (Disk::new(), Mac::new());
    disk.app(
        "System/Applications/TextEdit.app",
        "com.apple.TextEdit",
        &opens("Editor", "LSItemContentTypes", "public.text"),
    );
    let chosen =
        disk.app("Applications/Zed.app", "dev.zed", &opens("Editor", "CFBundleTypeExtensions", "TXT"));
    disk.app(
        "Applications/Icons.app",
        "org.icons",
        &opens("None", "LSItemContentTypes", "public.plain-text"),
    );
    let shell = "CFBundleDocumentTypes = ({ CFBundleTypeRole = Shell; LSItemContentTypes = (public.unix-executable, public.text); });";
    disk.app("Applications/Rio.app", "org.rio", shell);
    let browser = disk.app(
        "Applications/Orion.app",
        "com.kagi",
        "CFBundleURLTypes = ({ CFBundleURLSchemes = (HTTPS); });",
    );
    mac.world().handlers = [("public.plain-text", chosen), ("https", browser)].into();

    let catalogue = disk.catalogue(&mac);
    let offered = |name| match catalogue.resolve(name, Lang::En, None) {
        Resolution::Missing(alternatives) => alternatives.into_iter().map(|it| it.app.id).collect::<Vec<_>>(),
        other => panic!("{other:?}"),
    };
    assert_eq!(offered("Bloco de Notas"), ["dev.zed", "com.apple.TextEdit"]);
    assert_eq!(offered("Firefox"), ["com.kagi"]);
    let kind = |id| AppKind::of(&catalogue.app(id, Lang::En).unwrap());
    assert_eq!(
        ["org.rio", "com.kagi", "dev.zed"].map(kind),
        [AppKind::Terminal, AppKind::Browser, AppKind::Document]
    );
}

#[test]
fn the_gate_knows_each_kind_of_app_by_its_bundle_id_alone() {
    let kinds = [
        (
            AppKind::Terminal,
            "com.apple.Terminal com.googlecode.iterm2 dev.warp.Warp-Stable com.mitchellh.ghostty net.kovidgoyal.kitty \
             org.alacritty com.github.wez.wezterm co.zeit.hyper org.tabby com.apple.ScriptEditor2 com.apple.Automator \
             com.apple.shortcuts com.latenightsw.ScriptDebugger8 org.hammerspoon.Hammerspoon org.python.IDLE \
             com.stairways.keyboardmaestro.editor com.raycast.macos com.runningwithcrayons.Alfred com.apple.Spotlight",
        ),
        (
            AppKind::System,
            "com.apple.systempreferences com.apple.SecurityAgent com.apple.keychainaccess com.apple.DiskUtility \
             com.apple.ActivityMonitor com.apple.installer com.apple.Passwords com.1password.1password \
             com.agilebits.onepassword7 com.bitwarden.desktop org.keepassxc.keepassxc com.apple.loginwindow \
             com.apple.LocalAuthentication.UIAgent com.apple.UserNotificationCenter com.apple.AppStore \
             com.apple.accessibility.universalAccessAuthWarn com.apple.coreservices.uiagent com.apple.MigrateAssistant \
             com.apple.bootcampassistant com.apple.DirectoryUtility com.apple.EraseAssistant",
        ),
        (
            AppKind::Messaging,
            "com.apple.MobileSMS com.apple.mail net.whatsapp.WhatsApp ru.keepcoder.Telegram com.tdesktop.Telegram \
             org.whispersystems.signal-desktop com.tinyspeck.slackmacgap com.hnc.Discord com.microsoft.teams2 \
             com.microsoft.Outlook org.mozilla.thunderbird com.readdle.smartemail-Mac com.readdle.SparkDesktop \
             com.facebook.archon com.tencent.xinWeChat com.apple.FaceTime us.zoom.xos",
        ),
        (
            AppKind::Browser,
            "com.apple.Safari com.google.Chrome org.mozilla.firefox com.microsoft.edgemac com.brave.Browser \
             company.thebrowser.Browser com.operasoftware.Opera com.apple.SafariTechnologyPreview",
        ),
        (AppKind::FileManager, "com.apple.finder"),
        (
            AppKind::Document,
            "com.apple.TextEdit com.apple.iWork.Pages com.apple.iWork.Numbers com.microsoft.Word com.apple.Notes",
        ),
        (AppKind::Other, "com.apple.calculator com.apple.Music com.apple.Maps com.apple.iCal"),
    ];
    let kind_of = |id: &str| AppKind::of(&App { id: id.to_owned(), ..App::default() });
    let wrong =
        kinds.iter().flat_map(|(kind, ids)| ids.split_whitespace().filter(move |id| kind_of(id) != *kind));
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_file_manager_is_the_finder() {
    let disk = Disk::new();
    disk.app("System/Library/CoreServices/Finder.app", "com.apple.finder", "");
    for name in ["file manager", "o gestor de ficheiros"] {
        let found = disk.catalogue(&Mac::new()).resolve(name, Lang::En, None);
        assert!(
            matches!(&found, ploy_runtime::apps::Resolution::Found(app) if app.name == "Finder"),
            "{found:?}"
        );
    }
}

#[test]
fn a_link_to_the_program_leads_back_into_its_bundle() {
    let disk = Disk::new();
    let bundle = disk.app("Applications/Ploy.app", "local.ploy.Ploy", "").canonicalize().unwrap();
    let (program, link) = (bundle.join("Contents/MacOS/ploy"), bundle.with_file_name("ploy"));
    std::fs::create_dir_all(program.parent().unwrap()).unwrap();
    std::fs::write(&program, "").unwrap();
    std::os::unix::fs::symlink(&program, &link).unwrap();
    assert_eq!(bundle::program_in_bundle(&program), None);
    assert_eq!(bundle::program_in_bundle(&link), Some(program));
}
