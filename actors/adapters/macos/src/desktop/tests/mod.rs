mod acting;
mod documents;
mod long_lists;
mod looking;
mod panel;
mod permissions;
mod pointing;

use std::sync::Arc;

use ploy_desktop::Gestures;
use ploy_ports::contract::{self, Outcome};
use ploy_ports::{Desktop, Panel, PanelWords, Stop};
use ploy_runtime::action::{DesktopAction, Gesture, MouseButton, Performed, Place};
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::screen::{
    Element, Excerpt, Flags, Look, Observation, Rect, Role, Subject, Visibility, WhichWindow, WindowKind,
};
use ploy_runtime::text::Lang;

use super::{MacDesktop, PanelHost};
use crate::apps::tests::Disk;
use crate::pretend::*;
use crate::system::{AxError, KeyPress, Surface, Value};

/// A Mac where the editor has a new document in front.
struct Rig {
    mac: Mac,
    desktop: Gestures,
    stop: Stop,
    app: Id,
    window: Id,
    text: Id,
}

fn over(mac: MacDesktop<Mac>) -> Gestures {
    Gestures::new(mac.ports(), Lang::En)
}

fn look_at(subject: Subject) -> Look {
    Look { subject, window: WhichWindow::Topmost, menus: false, picture: false, find: None, hovered: None }
}

impl Rig {
    fn new() -> Self {
        let mac = Mac::new();
        let app = mac.world().editor();
        let (window, text) = mac.world().document(app, "Untitled");
        Self {
            desktop: over(MacDesktop::on(mac.clone(), Lang::En)),
            mac,
            stop: Stop::new(),
            app,
            window,
            text,
        }
    }

    /// With more in the window.
    fn with<T>(build: impl FnOnce(&mut World, Id) -> T) -> (Self, T) {
        let rig = Self::new();
        let built = build(&mut rig.mac.world(), rig.window);
        (rig, built)
    }

    fn editor() -> Look {
        look_at(Subject::Named { name: "textedit".into(), installed: None })
    }

    fn look(&self) -> Observation {
        self.desktop.look(&Self::editor(), &self.stop).unwrap()
    }

    #[track_caller]
    fn element(&self, label: &str) -> Element {
        let elements = self.look().elements;
        elements
            .iter()
            .find(|it| it.label == label)
            .unwrap_or_else(|| panic!("no {label} in {elements:#?}"))
            .clone()
    }

    fn send_to(&self, seen: &Observation, gesture: Gesture) -> Performed {
        let place = Place { app: seen.app.clone(), window: seen.window.clone().unwrap() };
        self.desktop.perform(&DesktopAction::Send(place, Box::new(gesture)), &self.stop)
    }

    fn send(&self, gesture: Gesture) -> Performed {
        self.send_to(&self.look(), gesture)
    }

    fn click(&self, label: &str) -> Performed {
        self.send(Gesture::click(self.element(label)))
    }

    fn drag(&self, label: &str, onto: &str) -> Performed {
        self.send(Gesture::Drag { target: self.element(label), onto: self.element(onto) })
    }

    fn write(&self, text: &str) -> Performed {
        self.send(Gesture::Type { text: text.into(), target: self.look().focused().cloned(), replace: false })
    }

    fn written(&self) -> String {
        self.mac.world().value(self.text)
    }

    fn log(&self) -> Vec<String> {
        self.mac.world().log.clone()
    }
}

fn keys(spelling: &str) -> Gesture {
    Gesture::Keys(Shortcut::parse(spelling, Platform::MacOs).unwrap())
}

#[track_caller]
fn assert_refused(performed: Performed, words: &str) {
    assert!(matches!(&performed, Performed::NotSent(fault) if fault.0.en.contains(words)), "{performed:?}");
}

#[test]
fn the_ports_contract_holds_under_a_french_layout() {
    let (mac, disk) = (Mac::new(), Disk::new());
    disk.app("System/Applications/TextEdit.app", "com.apple.TextEdit", "");
    disk.app("System/Applications/Calculator.app", "com.apple.calculator", "");
    mac.world().keyboard = keyboards::FRENCH;
    mac.world().launches = [
        ("TextEdit.app", reaction(World::editor_on_its_panel)),
        ("Calculator.app", reaction(World::calculator)),
    ]
    .into();
    let desktop = over(MacDesktop::on(mac, Lang::En).installed_in(disk.places()));

    let mut clauses = Vec::new();
    let apps = contract::Apps::choose(&desktop.catalogue(), Platform::MacOs, Lang::En);
    contract::desktop(&desktop, &apps, Platform::MacOs, &Stop::new(), &mut |clause| clauses.push(clause));
    assert!(
        clauses.len() > 10 && clauses.iter().all(|clause| clause.outcome == Outcome::Kept),
        "{clauses:#?}"
    );
}
