//! A notification that stands in for the panel, as on GNOME.

use std::sync::Arc;
use std::sync::mpsc;
use std::time::Duration;

use futures_util::StreamExt;
use ploy_display::panel::Face;
use ploy_ports::{Panel, PanelButton, PanelWords};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use zbus::Connection;

use super::Presses;
use crate::bus::{Bus, Options, signals};

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
/// GNOME keeps only a critical one on the screen.
/// GNOME drops the buttons of a notification that is updated, so each text is a new one. Only a text that lasts gets one.
const SETTLING: Duration = Duration::from_secs(2);
const CRITICAL: u8 = 2;
/// How long the end of a task waits for it to be taken down, since the process may end next.
const CLOSE_LIMIT: Duration = Duration::from_millis(500);

pub struct Notification {
    /// With none, it is to close.
    face: watch::Sender<Option<Face>>,
    closed: mpsc::Receiver<()>,
    _bus: Arc<Bus>,
}

impl Notification {
    pub fn open(bus: Arc<Bus>, words: PanelWords, presses: Presses) -> Self {
        let ((face, faces), (ending, closed)) = (watch::channel(Some(Face::default())), mpsc::channel());
        let connection = bus.connection.clone();
        bus.spawn(async move {
            serve(&connection, &words, faces, &presses)
                .await
                .inspect_err(|it| tracing::info!("no notification: {it}"))
                .ok();
            drop(ending);
        });
        Self { face, closed, _bus: bus }
    }

    fn change(&self, change: impl FnOnce(&mut Face)) {
        self.face.send_modify(|face| face.as_mut().map(change).unwrap_or_default());
    }
}

async fn serve(
    connection: &Connection,
    words: &PanelWords,
    mut faces: watch::Receiver<Option<Face>>,
    presses: &Presses,
) -> zbus::Result<()> {
    let mut news = signals(connection, SERVICE, SERVICE).await?;
    let close = async |id: u32| {
        connection.call_method(Some(SERVICE), PATH, Some(SERVICE), "CloseNotification", &id).await
    };
    let (mut shown, mut due) = (None::<(u32, Face)>, Some(Instant::now()));
    loop {
        tokio::select! {
            Some(Ok(signal)) = news.next() => match (signal.body().deserialize::<(u32, &str)>(), &shown) {
                (Ok((pressed, "stop")), Some((id, _))) if pressed == *id => presses.send(PanelButton::Stop).unwrap_or_default(),
                (Ok((pressed, "pause")), Some((id, _))) if pressed == *id => presses.send(PanelButton::Pause).unwrap_or_default(),
                _ => {}
            },
            _ = faces.changed() => {
                let Some(face) = faces.borrow_and_update().clone() else { break };
                let is_urgent = shown.as_ref().is_none_or(|(_, old)| old.is_paused != face.is_paused);
                due = Some(Instant::now() + if is_urgent { Duration::ZERO } else { SETTLING });
            }
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                let Some(face) = faces.borrow().clone() else { break };
                if let Some((id, _)) = shown.take_if(|(_, old)| *old != face) {
                    close(id).await.ok();
                }
                if shown.is_none() {
                    shown = Some((show(connection, words, &face).await?, face));
                }
                due = None;
            }
        }
    }
    match shown {
        Some((id, _)) => close(id).await.map(drop),
        None => Ok(()),
    }
}

async fn show(connection: &Connection, words: &PanelWords, face: &Face) -> zbus::Result<u32> {
    let pause = words.pause.iter().flat_map(|labels| ["pause", &labels[usize::from(face.is_paused)]]);
    let actions: Vec<&str> = pause.chain(["stop", &words.stop]).collect();
    // A body is read as markup.
    let body = face.action.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let hints = Options::from([
        ("desktop-entry", "ploy".into()),
        ("urgency", CRITICAL.into()),
        ("resident", true.into()),
        ("suppress-sound", true.into()),
    ]);
    let arguments = ("Ploy", 0u32, "ploy", &words.heading, body, actions, hints, 0i32);
    connection
        .call_method(Some(SERVICE), PATH, Some(SERVICE), "Notify", &arguments)
        .await?
        .body()
        .deserialize()
}

impl Panel for Notification {
    fn show(&self, action: &str) {
        self.change(|face| action.clone_into(&mut face.action));
    }

    fn show_paused(&self, is_paused: bool) {
        self.change(|face| face.is_paused = is_paused);
    }
}

impl Drop for Notification {
    fn drop(&mut self) {
        self.face.send_replace(None);
        self.closed.recv_timeout(CLOSE_LIMIT).ok();
    }
}
