//! What every command starts from: the language, Ploy's folder and the desktop.

use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use ploy_actors::home::Home;
use ploy_actors::settings::Settings;
use ploy_ports::Desktop;
use ploy_runtime::apps::Catalogue;
use ploy_runtime::language::language;
use ploy_runtime::text::{Fault, Lang, Text};

use crate::output;

/// The language that the person chose, in `PLOY_LANG`, the settings or their system.
static CHOSEN_LANG: LazyLock<Option<Lang>> = LazyLock::new(chosen_lang);

pub fn chosen_lang() -> Option<Lang> {
    let from_variable = std::env::var("PLOY_LANG").ok().and_then(|tag| Lang::from_tag(&tag));
    // Bad settings are reported by the commands that depend on them.
    let from_settings = || Settings::load(&Home::wanted()?).ok()?.language;
    from_variable
        .or_else(from_settings)
        .or_else(|| sys_locale::get_locales().find_map(|tag| Lang::from_tag(&tag)))
}

/// A line of `--help`, in the person's language.
pub fn help(text: Text) -> String {
    text.get(CHOSEN_LANG.unwrap_or_default()).to_owned()
}

pub struct Context {
    pub lang: Lang,
}

impl Context {
    /// The browser's program, if the person chose one.
    #[cfg(not(target_os = "macos"))]
    fn browser_program() -> Option<std::path::PathBuf> {
        std::env::var_os("PLOY_BROWSER").filter(|program| !program.is_empty()).map(Into::into)
    }

    pub fn browser(&self) -> Box<dyn ploy_ports::Browser> {
        #[cfg(target_os = "macos")]
        return Box::new(ploy_webkit::WebKit::default());
        #[cfg(not(target_os = "macos"))]
        Box::new(ploy_chromium::Chromium::new(Self::browser_program()))
    }

    /// What the browser runs on, or why there is nothing.
    pub fn browser_engine(&self) -> Result<String, Fault> {
        #[cfg(target_os = "macos")]
        return ploy_webkit::require_recent_macos().map(|()| "WebKit".to_owned());
        #[cfg(not(target_os = "macos"))]
        ploy_chromium::try_starting(Self::browser_program().as_deref())
    }

    pub fn windows(&self) -> impl ploy_ports::Windows + use<> {
        #[cfg(target_os = "macos")]
        return ploy_webkit::AppWindows { lang: self.lang };
        #[cfg(not(target_os = "macos"))]
        ploy_chromium::AppWindows { program: Self::browser_program() }
    }

    pub fn new() -> Self {
        Self { lang: CHOSEN_LANG.unwrap_or_default() }
    }

    /// Where the person has chosen no language, a task speaks that of its request.
    pub fn following(&self, request: &str) -> Self {
        Self { lang: CHOSEN_LANG.unwrap_or_else(|| language(request, self.lang)) }
    }

    /// This platform's desktop, which reads and sends nothing until it is used.
    pub fn desktop(&self) -> Arc<dyn Desktop> {
        #[cfg(target_os = "linux")]
        let ports = self.linux_ports();
        #[cfg(target_os = "macos")]
        let ports = {
            let panel =
                ploy_macos::PanelHost { show: ploy_webkit::open_panel, avoid: ploy_webkit::clear_panel_from };
            ploy_macos::MacDesktop::new(self.lang).with_panel(panel).ports()
        };
        Arc::new(ploy_desktop::Gestures::new(ports, self.lang))
    }

    #[cfg(target_os = "linux")]
    fn linux_ports(&self) -> ploy_ports::platform::DesktopPorts {
        use ploy_ports::platform::{Capture, Conventions, DesktopPorts, Input, Person, Windows};

        type Display = (Arc<dyn Windows>, Arc<dyn Input>, Arc<dyn Person>, Arc<dyn Capture>);
        fn ports(display: Arc<impl Windows + Input + Person + Capture + 'static>) -> Display {
            (display.clone(), display.clone(), display.clone(), display)
        }
        let accessibility = Arc::new(ploy_atspi::Atspi::default());
        let (changes, usual) = (accessibility.changes.clone(), ploy_linux::CONVENTIONS);
        let ((windows, input, person, capture), conventions) =
            match ploy_wayland::session_socket(ploy_x11::xwayland_compositor) {
                Some(socket) => {
                    let token = ploy_actors::home::Home::wanted().map(|home| home.join("keyboard-consent"));
                    let wayland = ploy_wayland::Wayland::new(
                        socket,
                        Box::new(ploy_atspi::TopLevels::beside(&accessibility)),
                        changes,
                        token,
                    );
                    (ports(wayland), Conventions { input_is_paced: false, prefers_actions: true, ..usual })
                }
                None => (ports(Arc::new(ploy_x11::X11::new(None, changes))), usual),
            };
        let apps = Arc::new(ploy_linux::Installed::new(self.lang));
        DesktopPorts { accessibility, windows, input, person, capture, apps, conventions }
    }

    pub fn workspace(&self) -> ploy_workspace::Disk {
        ploy_workspace::Disk::new(ploy_actors::parsing::parse)
    }

    /// The installed apps. It needs no display.
    pub fn catalogue(&self) -> Catalogue {
        self.desktop().catalogue()
    }

    /// Prints a message on standard output.
    pub fn say(&self, text: &Text) {
        output::print(text.get(self.lang));
    }

    /// Prints a message on standard error.
    pub fn warn(&self, text: &Text) {
        output::print_error(text.get(self.lang));
    }

    /// Reports wrong usage, and gives its exit status.
    pub fn misuse(&self, text: &Text) -> ExitCode {
        self.warn(text);
        ExitCode::from(2)
    }
}
