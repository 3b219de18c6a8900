//! Input through the RemoteDesktop portal, as on GNOME and KDE, and the consent that it asks for.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use ploy_display::keysyms::{Keysym, modifier_symbols};
use ploy_ports::Stop;
use ploy_ports::platform::lock;
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::text::Fault;
use serde::Serialize;
use zbus::{Connection, OwnedObjectPath, Type};

use crate::bus::{self, Bus, Options, PORTAL, PORTAL_PATH, create_session, request, signals, text};

const INTERFACE: &str = "org.freedesktop.portal.RemoteDesktop";
const KEYBOARD: u32 = 1;
const POINTER: u32 = 2;
const UNTIL_REVOKED: u32 = 2;
/// How long a consent that was remembered may take to be restored, before the person is told that they are asked.
const RESTORE_LIMIT: Duration = Duration::from_secs(2);
const RESTORE_CHECK: Duration = Duration::from_millis(5);
const NO_KEY: Keysym = 0xff_ffff;

pub struct RemoteDesktop {
    /// Where the token is kept by which the desktop remembers a consent.
    token_file: Option<PathBuf>,
    consent: Arc<Mutex<Consent>>,
}

#[derive(Clone)]
enum Consent {
    Unasked,
    Asked,
    Given(OwnedObjectPath),
    Withheld(Fault),
}

fn refused() -> Fault {
    fault!(
        "Ploy was not allowed to use the keyboard, so no key was sent. To allow it, ask again, and in the desktop's \
         dialog turn on remote interaction.",
        "O Ploy não teve permissão para usar o teclado, por isso não enviou nenhuma tecla. Para a dares, pede outra \
         vez e ativa a interação remota na janela do ambiente de trabalho."
    )
}

fn revoked() -> Fault {
    fault!(
        "Ploy's permission to use the keyboard was withdrawn, so no more keys were sent. A new task asks for it again.",
        "A permissão do Ploy para usar o teclado foi retirada, por isso não enviou mais teclas. Uma nova tarefa volta a pedi-la."
    )
}

pub fn no_way_to_type() -> Fault {
    fault!(
        "This Wayland desktop gives programs no way to press keys: it has neither a virtual keyboard nor the \
         RemoteDesktop portal. Ploy can still use buttons, menus and plain fields. On GNOME or KDE, install \
         xdg-desktop-portal-gnome or xdg-desktop-portal-kde.",
        "Este ambiente Wayland não deixa os programas premir teclas: não tem teclado virtual nem o portal \
         RemoteDesktop. O Ploy ainda pode usar botões, menus e campos simples. No GNOME ou no KDE, instala o \
         xdg-desktop-portal-gnome ou o xdg-desktop-portal-kde."
    )
}

impl RemoteDesktop {
    pub fn new(token_file: Option<PathBuf>) -> Self {
        Self { token_file, consent: Arc::new(Mutex::new(Consent::Unasked)) }
    }

    /// As [`ploy_ports::platform::Input::get_consent`]. The pointer is asked for only where it can be aimed.
    pub fn get_consent(&self, bus: &Bus, can_point: bool, stop: &Stop) -> Result<bool, Fault> {
        if matches!(*lock(&self.consent), Consent::Unasked) {
            if !bus.has_portal(INTERFACE) {
                return Err(no_way_to_type());
            }
            *lock(&self.consent) = Consent::Asked;
            let devices = if can_point { KEYBOARD | POINTER } else { KEYBOARD };
            // A token restores the devices that it was given for, and no more.
            let kept = self.token_file.as_ref().and_then(|file| std::fs::read_to_string(file).ok());
            let token = kept.and_then(|it| Some(it.strip_prefix(&format!("{devices} "))?.to_owned()));
            let deadline = Instant::now() + if token.is_some() { RESTORE_LIMIT } else { Duration::ZERO };
            let (connection, consent, file) =
                (bus.connection.clone(), self.consent.clone(), self.token_file.clone());
            bus.spawn(async move {
                let ending = hold_session(&connection, devices, token, file.as_deref(), &consent).await;
                *lock(&consent) = Consent::Withheld(ending.unwrap_or_else(bus::failed));
            });
            while self.is_asking()? && Instant::now() < deadline && !stop.is_cancelled() {
                std::thread::sleep(RESTORE_CHECK);
            }
        }
        self.is_asking().map(|is_asking| !is_asking)
    }

    pub fn is_given(&self) -> bool {
        matches!(*lock(&self.consent), Consent::Given(_))
    }

    pub fn is_asking(&self) -> Result<bool, Fault> {
        match &*lock(&self.consent) {
            Consent::Withheld(why) => Err(why.clone()),
            consent => Ok(matches!(consent, Consent::Asked)),
        }
    }

    /// Sends one event, of which every kind has two arguments.
    pub fn notify<A: Argument, B: Argument>(
        &self,
        bus: &Bus,
        method: &'static str,
        one: A,
        other: B,
    ) -> Result<(), Fault> {
        let session = match lock(&self.consent).clone() {
            Consent::Given(session) => session,
            Consent::Withheld(why) => return Err(why),
            Consent::Unasked | Consent::Asked => return Err(refused()),
        };
        bus.call([PORTAL, PORTAL_PATH, INTERFACE], method, (session, Options::new(), one, other))
            .map_err(|_| revoked())
    }

    /// Presses keys by their symbols, which the desktop looks up in the person's layout.
    pub fn strike(&self, bus: &Bus, symbol: Keysym, modifiers: Modifiers) -> Result<(), Fault> {
        self.holding(bus, modifiers, || self.holding_keys(bus, &[symbol], || Ok(())))
    }

    pub fn holding(
        &self,
        bus: &Bus,
        held: Modifiers,
        work: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.holding_keys(bus, &modifier_symbols(held).collect::<Vec<_>>(), work)
    }

    fn holding_keys(
        &self,
        bus: &Bus,
        keys: &[Keysym],
        work: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let notify =
            |key: Keysym, state: u32| self.notify(bus, "NotifyKeyboardKeysym", key.cast_signed(), state);
        let done = keys.iter().try_for_each(|&key| notify(key, 1)).and_then(|()| work());
        keys.iter().rev().map(|&key| notify(key, 0)).fold(done, Result::and)
    }
}

pub trait Argument: Serialize + Type + Send + Sync + 'static {}

impl<T: Serialize + Type + Send + Sync + 'static> Argument for T {}

/// Asks, and lasts as long as the session. It gives why there is none.
async fn hold_session(
    connection: &Connection,
    devices: u32,
    token: Option<String>,
    file: Option<&Path>,
    consent: &Mutex<Consent>,
) -> zbus::Result<Fault> {
    let mut closings = signals(connection, PORTAL, "org.freedesktop.portal.Session").await?;
    let Some(session) = create_session(connection, INTERFACE, "ploy_keys").await? else {
        return Ok(refused());
    };
    // A portal that is too old to remember leaves these out.
    let mut options = Options::from([("types", devices.into()), ("persist_mode", UNTIL_REVOKED.into())]);
    options.extend(token.map(|token| ("restore_token", token.into())));
    // A token is good once, and one that the portal rejects must not be tried for ever.
    file.map(std::fs::remove_file);
    if request(connection, INTERFACE, "SelectDevices", &(&session, options)).await?.is_none() {
        return Ok(refused());
    }
    let results =
        request(connection, INTERFACE, "Start", &(&session, "", Options::new())).await?.unwrap_or_default();
    if results
        .get("devices")
        .and_then(|it| u32::try_from(it).ok())
        .is_none_or(|given| given & devices != devices)
    {
        return Ok(refused());
    }
    if let Some((file, token)) = file.zip(text(&results, "restore_token")) {
        let kept = OpenOptions::new().write(true).create_new(true).mode(0o600).open(file);
        kept.and_then(|mut file| write!(file, "{devices} {token}"))
            .inspect_err(|it| tracing::warn!("{it}"))
            .ok();
    }
    // GNOME makes its keyboard at the first key, which apps may miss.
    let nothing = (&session, Options::new(), NO_KEY.cast_signed(), 0u32);
    connection
        .call_method(Some(PORTAL), PORTAL_PATH, Some(INTERFACE), "NotifyKeyboardKeysym", &nothing)
        .await
        .ok();
    *lock(consent) = Consent::Given(session.clone());
    while let Some(closing) = closings.next().await.transpose()? {
        if closing.header().path().is_some_and(|path| path.as_str() == session.as_str()) {
            break;
        }
    }
    Ok(revoked())
}
