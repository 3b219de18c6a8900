//! The desktop port's contract, tried on a text editor and a calculator.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ploy_runtime::action::{Gesture, Performed};
use ploy_runtime::apps::{App, Catalogue, Resolution};
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::{Element, Excerpt, Flags, Handle, MenuCommand, Observation, Role, WindowKind};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::words::fold;
use ploy_runtime::{fault, text};

use super::driver::Driver;
use super::report::{Clause, PATIENCE, Report, expect, unexpected};
use crate::faults::{self, gone};
use crate::{Desktop, Stop};

/// Symbols that move between layouts, dead keys, an emoji and a line break, and no word for an editor to correct.
const SAMPLE: &str = "1 a@b/c_yz ~a ^e {o 🙂\n2 ç ã 日本";
/// The commands that close one document, folded. The last two may close more where an editor has both kinds.
const CLOSE: [&str; 7] =
    ["close tab", "close page", "fechar separador", "fechar aba", "fechar pagina", "close", "fechar"];
/// The buttons that close a document without saving it, folded.
const DISCARD: [&str; 9] = [
    "don't save",
    "delete",
    "discard",
    "discard changes",
    "close without saving",
    "nao guardar",
    "nao gravar",
    "apagar",
    "descartar",
];

/// The apps that the checks drive.
pub struct Apps {
    pub editor: Option<App>,
    pub calculator: Option<App>,
}

impl Apps {
    pub fn choose(catalogue: &Catalogue, platform: Platform, lang: Lang) -> Self {
        let [editor, calculator] = match platform {
            Platform::MacOs => {
                ["com.apple.TextEdit", "com.apple.calculator"].map(|id| catalogue.app(id, lang))
            }
            // No app has the first name, so the default one for that job is offered.
            Platform::Linux => {
                ["plain text", "calculator"].map(|name| match catalogue.resolve(name, lang, None) {
                    Resolution::Found(app) => Some(app),
                    Resolution::Several(apps) | Resolution::Missing(apps) => {
                        apps.into_iter().next().map(|it| it.app)
                    }
                })
            }
        };
        Self { editor, calculator }
    }
}

/// It writes only in a new, empty document, which it then discards. Both apps stay open.
pub fn desktop(
    desktop: &dyn Desktop,
    apps: &Apps,
    platform: Platform,
    stop: &Stop,
    hear: &mut dyn FnMut(Clause),
) {
    let mut report = Report { hear, stop, missing: None };
    let mut driver = Driver { desktop, stop, seen: Observation::default() };
    report.check(
        "desktop.machine",
        text!("The computer's memory is known", "Sabe-se a memória do computador"),
        || expect(desktop.machine().memory_bytes > 0, true),
    );
    report.require(
        "desktop.access",
        text!("Ploy may use other apps", "O Ploy pode usar outras aplicações"),
        || {
            desktop.has_access()?.then_some(()).ok_or_else(|| {
                fault!(
                    "Accessibility is off. `ploy doctor` says how to switch it on.",
                    "A acessibilidade está desligada. `ploy doctor` diz como ligá-la."
                )
            })
        },
    );
    let without_access = report.missing;
    editing(&mut report, &mut driver, apps.editor.as_ref(), platform);
    report.missing = without_access;
    calculating(&mut report, &mut driver, apps.calculator.as_ref());
}

fn not_installed() -> Fault {
    fault!(
        "No such app was found. See `ploy apps`.",
        "Não foi encontrada uma aplicação dessas. Vê `ploy apps`."
    )
}

/// The test's own document.
struct Document<'a, 'b> {
    driver: &'a mut Driver<'b>,
    handle: Handle,
    primary: Modifiers,
}

impl Document<'_, '_> {
    fn create(&mut self) -> Result<(), Fault> {
        let old: Vec<Handle> = self.driver.seen.elements.iter().map(|it| it.handle).collect();
        match self.driver.seen.new_document_button() {
            Some((_, button)) => self.driver.send(Gesture::click(button.clone()))?,
            None => self.driver.press(self.primary, Key::Char('n'))?,
        }
        let is_new =
            |it: &Element| it.role == Role::Textarea && it.text().is_empty() && !old.contains(&it.handle);
        self.driver.until(|seen| seen.focused().is_some_and(is_new))?;
        self.handle = self.driver.seen.focused().ok_or_else(gone)?.handle;
        Ok(())
    }

    /// Its text area, once that has the focus and a text that fits. No key is sent without this.
    fn holding(&mut self, fits: impl Fn(&str) -> bool) -> Result<Element, Fault> {
        let is_it = |it: &&Element| it.handle == self.handle;
        let waited = self.driver.until(|seen| seen.focused().filter(is_it).is_some_and(|it| fits(it.text())));
        match (waited, self.driver.seen.focused().filter(is_it)) {
            (Ok(()), area) => area.cloned().ok_or_else(gone),
            (Err(_), Some(area)) => Err(unexpected(area.text())),
            (Err(fault), None) => Err(fault),
        }
    }

    fn write(&mut self, text: &str, replace: bool) -> Result<(), Fault> {
        let target = Some(self.holding(|_| true)?);
        self.driver.send(Gesture::Type { text: text.into(), target, replace })
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> Result<(), Fault> {
        self.holding(|_| true)?;
        self.driver.press(modifiers, key)
    }

    /// By the usual shortcut, unless the editor's menu gives that command another.
    fn close(&mut self) -> Result<(), Fault> {
        let usual = Shortcut { modifiers: self.primary, key: Key::Char('w') };
        let menus = self.driver.menus()?;
        let is_titled =
            |command: &MenuCommand, title: &str| command.path.last().is_some_and(|last| fold(last) == title);
        let command = CLOSE.iter().find_map(|title| menus.iter().find(|command| is_titled(command, title)));
        let other = command.filter(|command| command.shortcut != Some(usual));
        self.holding(|_| true)?;
        self.driver.send(other.map_or(Gesture::Keys(usual), |command| Gesture::Menu(command.path.clone())))
    }

    fn shows(&mut self, wanted: &str) -> Result<(), Fault> {
        self.holding(|text| text == wanted).map(drop)
    }
}

fn editing(report: &mut Report, driver: &mut Driver, editor: Option<&App>, platform: Platform) {
    let (desktop, stop, primary) = (driver.desktop, driver.stop, Modifiers::primary(platform));
    let id = editor.map_or("?", |app| &app.id);
    report.require(
        "desktop.open",
        text!("The editor ({id}) opens, in front", "O editor ({id}) abre, à frente"),
        || driver.open(editor.ok_or_else(not_installed)?),
    );
    let mut document = Document { driver, handle: Handle::default(), primary };
    let promise =
        text!("A new document is made, and has the focus", "É criado um documento novo, que tem o foco");
    report.require("desktop.focus", promise, || document.create());
    report.check(
        "desktop.typing",
        text!("Any text arrives exactly", "Qualquer texto chega tal e qual"),
        || {
            document.write(SAMPLE, false)?;
            document.shows(SAMPLE)
        },
    );
    report.check(
        "desktop.reading",
        text!("Text is read by characters", "O texto é lido por caracteres"),
        || {
            document.write("🙂é12", true)?;
            document.shows("🙂é12")?;
            expect(
                desktop.read_text(document.handle, 1, 2, stop)?,
                Excerpt { text: "é1".into(), start: 1, total: 4 },
            )
        },
    );
    report.check(
        "desktop.news",
        text!("The app tells of a change", "A aplicação avisa de uma alteração"),
        || {
            document.press(Modifiers::empty(), Key::Backspace)?;
            let deadline = Instant::now() + PATIENCE;
            // A longer wait would end by itself.
            while !desktop.await_change(Duration::from_millis(100), stop) && !stop.is_cancelled() {
                expect(Instant::now() < deadline, true)?;
            }
            document.shows("🙂é1")
        },
    );
    report.check(
        "desktop.refusals",
        text!(
            "A stopped task and an unknown key send nothing",
            "Uma tarefa parada e uma tecla desconhecida não enviam nada"
        ),
        || {
            document.write("3", true)?;
            let (target, stopped) = (Some(document.holding(|text| text == "3")?), Stop::new());
            stopped.cancel();
            let typing = Gesture::Type { text: "0".into(), target, replace: false };
            expect(document.driver.attempt(typing, &stopped)?, Performed::Stopped { typed: 0 })?;
            match document.driver.attempt(Gesture::Keys(Key::Char('🙂').into()), stop)? {
                Performed::NotSent(_) => document.write("4", false).and_then(|()| document.shows("34")),
                other => Err(unexpected(other)),
            }
        },
    );
    let promise = text!("A click lands where it is aimed", "Um clique acerta onde é apontado");
    if desktop.can_point() {
        report.check("desktop.pointer", promise, || {
            document.write("5", true)?;
            let area = document.holding(|text| text == "5")?;
            document.press(primary, Key::Char('a'))?;
            // It ends the selection, which the next key would otherwise replace.
            let point = area.bounds.ok_or_else(|| unexpected(area.bounds))?.centre();
            document.driver.send(Gesture::ClickAt { point, under: Some(area) })?;
            document.write("6", false)?;
            document.shows("56")
        });
    } else {
        report.pass_over("desktop.pointer", promise, faults::places_unknown().0);
    }
    let promise = text!(
        "A menu command is listed, and chosen by its path",
        "Um comando de menu é listado, e escolhido pelo caminho"
    );
    // Every Mac app describes its closed menus, but GTK 4 doesn't.
    let may_lack_menus = platform == Platform::Linux && report.missing.is_none();
    if may_lack_menus && document.driver.menus().is_ok_and(|menus| menus.is_empty()) {
        let why = text!("This editor doesn't describe its menus.", "Este editor não descreve os seus menus.");
        report.pass_over("desktop.menus", promise, why);
    } else {
        report.check("desktop.menus", promise, || {
            let before = document.holding(|_| true)?;
            let (menus, undo) =
                (document.driver.menus()?, Shortcut { modifiers: primary, key: Key::Char('z') });
            let count = menus.len();
            let missing =
                || fault!("None of {count} commands has {undo}.", "Nenhum dos {count} comandos tem {undo}.");
            let command =
                menus.into_iter().find(|command| command.shortcut == Some(undo)).ok_or_else(missing)?;
            document.driver.send(Gesture::Menu(command.path))?;
            document.holding(|text| text != before.text()).map(drop)
        });
    }
    let promise = text!("A picture has the window's shape", "Uma imagem tem a forma da janela");
    if desktop.can_capture() {
        report.check("desktop.picture", promise, || picture(document.driver));
    } else {
        report.pass_over(
            "desktop.picture",
            promise,
            match platform {
                Platform::MacOs => text!("Screen Recording is off.", "A gravação do ecrã está desligada."),
                Platform::Linux => faults::places_unknown().0,
            },
        );
    }
    report.check(
        "desktop.dialog",
        text!(
            "A dialog comes first, and its button works",
            "Um diálogo vem primeiro, e o seu botão funciona"
        ),
        || {
            document.write("7", true)?;
            document.shows("7")?;
            document.close()?;
            let in_dialog = |seen: &Observation| {
                seen.window.as_ref().is_some_and(|window| window.kind != WindowKind::Main)
            };
            let Document { driver, handle, .. } = document;
            driver.until(|seen| {
                in_dialog(seen) && seen.elements.first().is_some_and(|first| first.is(Flags::IN_DIALOG))
            })?;
            driver.click(|it| {
                it.role == Role::Button && it.is(Flags::IN_DIALOG) && DISCARD.contains(&&*fold(&it.label))
            })?;
            driver.until(|seen| seen.elements.iter().all(|it| it.handle != handle))
        },
    );
}

fn picture(driver: &Driver) -> Result<(), Fault> {
    let area = driver.seen.window.as_ref().ok_or_else(gone)?.bounds;
    let pixels = driver.desktop.capture(area)?.ok_or_else(|| unexpected(None::<()>))?;
    let stretch =
        f64::from(pixels.width) * f64::from(area.height) / (f64::from(pixels.height) * f64::from(area.width));
    let is_whole = pixels.rgb.len() as u64 == u64::from(pixels.width) * u64::from(pixels.height) * 3;
    let is_blank = pixels.rgb.chunks(3).all(|pixel| pixels.rgb.starts_with(pixel));
    if is_whole && !is_blank && (0.98..1.02).contains(&stretch) {
        return Ok(());
    }
    Err(unexpected((area, pixels.width, pixels.height, ("blank", is_blank))))
}

fn calculating(report: &mut Report, driver: &mut Driver, calculator: Option<&App>) {
    let shows = |number: &'static str| {
        move |seen: &Observation| {
            seen.elements
                .iter()
                .any(|it| [it.label.as_str(), it.text()].iter().any(|text| text.trim() == number))
        }
    };
    report.require(
        "desktop.switch",
        text!(
            "The calculator opens, and has its window's buttons",
            "A calculadora abre, e tem os botões da janela"
        ),
        || {
            driver.open(calculator.ok_or_else(not_installed)?)?;
            driver.until(|seen| seen.elements.iter().any(|it| it.is(Flags::WINDOW_BUTTON)))
        },
    );
    let (heard, listening) = (Arc::new(AtomicBool::new(false)), Stop::new());
    let hear = Arc::clone(&heard);
    let watch =
        driver.desktop.watch_escape(Box::new(move || hear.store(true, Ordering::SeqCst)), listening.clone());
    report.require("desktop.buttons", text!("Buttons are pressed", "Os botões são premidos"), || {
        driver.press(Modifiers::empty(), Key::Escape)?;
        for digit in ["7", "3"] {
            driver.click(|it| it.role == Role::Button && it.label == digit)?;
        }
        driver.until(shows("73"))
    });
    report.check(
        "desktop.keys",
        text!("Keys go by their symbols", "As teclas vão pelos seus símbolos"),
        || {
            "+9=".chars().try_for_each(|symbol| driver.press(Modifiers::empty(), Key::Char(symbol)))?;
            driver.until(shows("82"))
        },
    );
    let promise =
        text!("Esc is listened for, and Ploy's own doesn't count", "O Esc é escutado, e o do Ploy não conta");
    match watch {
        Err(Fault(why)) if !driver.desktop.hears_keys() => report.pass_over("desktop.escape", promise, why),
        watch => {
            report.check("desktop.escape", promise, || {
                watch.and_then(|()| expect(heard.load(Ordering::SeqCst), false))
            });
        }
    }
    listening.cancel();
}
