//! The ways to stop Ploy while it works: the floating panel where the compositor has layers, or else a notification
//! with the same buttons, and a key where the desktop has a portal for one.

mod layer;
mod notification;
mod shortcut;

use std::path::Path;
use std::sync::{Arc, Mutex, Weak, mpsc};

use ploy_ports::platform::lock;
use ploy_ports::{OnPress, Panel, PanelButton, PanelWords};
use ploy_runtime::screen::Rect;

use self::layer::Layer;
use crate::bus::Bus;

type Presses = mpsc::Sender<PanelButton>;

/// The floating panel, while there is one.
#[derive(Default)]
pub struct PanelSlot(Mutex<Weak<Layer>>);

impl PanelSlot {
    pub fn open(
        &self,
        socket: &Path,
        bus: Option<Arc<Bus>>,
        words: PanelWords,
        on_press: OnPress,
    ) -> Option<Box<dyn Panel>> {
        // Stopping waits for other processes, which no connection's thread may.
        let (presses, pressed) = mpsc::channel();
        std::thread::Builder::new()
            .name("panel".into())
            .spawn(move || pressed.iter().for_each(on_press))
            .ok()?;
        if let Some(bus) = &bus {
            shortcut::bind(bus, format!("Ploy: {}", words.stop), presses.clone());
        }
        match Layer::open(socket, words.clone(), presses.clone()) {
            Ok(layer) => {
                *lock(&self.0) = Arc::downgrade(&layer);
                Some(Box::new(layer::Handle(layer)))
            }
            Err(fault) => {
                tracing::info!("no panel: {fault}");
                Some(Box::new(notification::Notification::open(bus?, words, presses)))
            }
        }
    }

    /// Has the pointer pass through the panel meanwhile.
    pub fn letting_through<T>(&self, gesture: impl FnOnce() -> T) -> T {
        let layer = lock(&self.0).upgrade();
        layer.iter().for_each(|layer| layer.take_clicks(false));
        let done = gesture();
        layer.iter().for_each(|layer| layer.take_clicks(true));
        done
    }

    /// Where it is, if it is on that screen.
    pub fn place_on(&self, screen: Rect) -> Option<Rect> {
        lock(&self.0).upgrade().map(|layer| layer.place_on(screen))
    }
}
