//! A case's private desktop, with its app open on its document.

use std::fs;
use std::process::{Child, Stdio};

use ploy_testkit::Desktop;

use super::cases::{Case, Cases, FOLDER};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const PORTUGUESE: [(&str, &str, &str); 3] = [
    ("Setup/L10N", "ooLocale", "pt"),
    ("Setup/L10N", "ooSetupSystemLocale", "pt-PT"),
    ("Office.Linguistic/General", "UILocale", "pt"),
];

/// For each language, a desktop where LibreOffice has been through its slow first start.
#[derive(Default)]
pub struct Profiles([Option<Desktop>; 2]);

impl Profiles {
    fn copy(&mut self, pt: bool, to: &Desktop) {
        let warm = self.0[usize::from(pt)].get_or_insert_with(|| {
            let desktop = Desktop::start();
            desktop.prepare_office(if pt { &PORTUGUESE } else { &[] });
            desktop.output("soffice", &["--headless", "--terminate_after_init"]);
            desktop
        });
        to.output("cp", &["-a", warm.home().join(".config/libreoffice").to_str().unwrap(), ".config"]);
    }
}

pub struct Scene {
    pub desktop: Desktop,
    /// The app's command line, if the case starts on one.
    pub command: Vec<String>,
    /// The path of what is open, from the home folder.
    pub document: String,
    pub app: Option<Child>,
}

impl Scene {
    pub fn set(case: &Case, cases: &Cases, profiles: &mut Profiles) -> Self {
        let desktop = Desktop::start_with(if case.pt { &[("LANGUAGE", "pt")] } else { &[] });
        let document = match &case.open {
            Some(name) => write_document(&desktop, name, &cases.documents[name]),
            None => {
                desktop.write("note.txt", &case.note);
                desktop.write("Documents/plan.txt", "the plan");
                String::new()
            }
        };
        let command = case.on.as_ref().map(|name| cases.apps[name].clone()).unwrap_or_default();
        let mut scene = Self { desktop, command, document, app: None };
        if scene.runs("soffice") {
            profiles.copy(case.pt, &scene.desktop);
            scene.command.push(format!("--accept=pipe,name={};urp;", scene.pipe()));
        }
        if let [program, arguments @ ..] = &scene.command[..] {
            let fill =
                |word: &String| word.replace("FIXTURES", FIXTURES).replace("DOCUMENT", &scene.document);
            let printed = fs::File::create(scene.desktop.home().join("printed")).unwrap();
            let mut app = scene.desktop.command(program);
            app.args(arguments.iter().map(fill)).stdout(printed).stderr(Stdio::null());
            scene.app = Some(app.spawn().unwrap());
            scene.desktop.await_window(case.open.as_deref().unwrap_or_default().trim_end_matches('/'));
        }
        scene
    }

    pub fn runs(&self, program: &str) -> bool {
        self.command.first().is_some_and(|first| first == program)
    }

    /// Where this desktop's LibreOffice answers UNO.
    pub fn pipe(&self) -> String {
        format!("ploy{}", self.desktop.env()["PLOY_DESKTOP_TAG"])
    }

    /// Whether the app ended with success, once it has ended.
    pub fn exit(&mut self) -> Option<bool> {
        self.app.as_mut()?.try_wait().unwrap().map(|status| status.success())
    }
}

impl Drop for Scene {
    /// LibreOffice puts its pipe in /tmp, whatever `TMPDIR` says, and leaves it there when it is ended.
    fn drop(&mut self) {
        fs::remove_file(format!("/tmp/OSL_PIPE_{}_{}", self.desktop.output("id", &["-u"]), self.pipe())).ok();
    }
}

fn write_document(desktop: &Desktop, name: &str, text: &str) -> String {
    if name.ends_with('/') {
        fs::create_dir_all(desktop.home().join("Documents")).unwrap();
        for file in text.lines() {
            if file.ends_with('/') {
                fs::create_dir_all(desktop.home().join(name).join(file)).unwrap();
            } else {
                // A file holds its first path, by which it is known wherever it goes.
                desktop.write(&format!("{name}{file}"), file);
            }
        }
        return name.to_owned();
    }
    let path = format!("Documents/{name}");
    desktop.write(&path, text);
    if name.ends_with(".fodt") || name.ends_with(".fods") {
        desktop.output("/usr/bin/python3", &[&format!("{FOLDER}/office_write.py"), &path]);
    }
    path
}
