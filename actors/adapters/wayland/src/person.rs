//! Hearing the person. A compositor tells only that there was input, so what comes while Ploy sends is taken for Ploy's,
//! unless an app reports it as a key that Ploy didn't send.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_ports::platform::{Person, lock};
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::{Point, WindowId};
use wayland_client::Proxy;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1 as ext;
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout as kde;

use crate::compositor::{Compositor, on, unheard};
use crate::display::Wayland;
use crate::pointer::arrival;

/// With so short a time to fall idle in, every key is a return from idleness.
const IDLE_MILLIS: u32 = 1;
const MUTTER: [&str; 3] =
    ["org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"];
/// Mutter's idle time is in whole milliseconds, and takes a moment to arrive.
const ROUNDING: Duration = Duration::from_millis(3);

#[derive(Clone, Default)]
pub struct Activity(Arc<Mutex<Heard>>);

#[derive(Default)]
struct Heard {
    /// The compositor tells of input by itself. Mutter must be asked.
    is_told: bool,
    is_sending: bool,
    /// Until when Ploy's latest input may have arrived.
    own_until: Option<Instant>,
    last: Option<Instant>,
}

impl Activity {
    pub fn hear(compositor: &Compositor, seat: &WlSeat) -> Self {
        let (activity, queue) = (Self::default(), &compositor.queue);
        let heard = activity.clone();
        let is_told = if let Some(notifier) = compositor.bind::<ExtIdleNotifierV1, _>(2, unheard()) {
            let hear =
                on(move |_, event| heard.note_if(matches!(event, ext::Event::Resumed), Instant::now()));
            // The older request tells nothing while a video keeps the screen awake.
            match notifier.version() {
                1 => notifier.get_idle_notification(IDLE_MILLIS, seat, queue, hear),
                _ => notifier.get_input_idle_notification(IDLE_MILLIS, seat, queue, hear),
            };
            true
        } else {
            let hear =
                on(move |_, event| heard.note_if(matches!(event, kde::Event::Resumed), Instant::now()));
            let idle = compositor.bind::<OrgKdeKwinIdle, _>(1, unheard());
            idle.map(|idle| idle.get_idle_timeout(seat, IDLE_MILLIS, queue, hear)).is_some()
        };
        lock(&activity.0).is_told = is_told;
        activity
    }

    fn note_if(&self, is_input: bool, at: Instant) {
        let mut heard = lock(&self.0);
        if is_input && !heard.is_sending && Some(at) > heard.own_until {
            heard.last = heard.last.max(Some(at));
        }
    }

    /// A key that is known to be the person's.
    pub fn note_key(&self) {
        lock(&self.0).last = Some(Instant::now());
    }

    /// Runs what sends input, which arrives within `delay` of its end.
    pub fn sending<T>(&self, delay: Duration, send: impl FnOnce() -> T) -> T {
        lock(&self.0).is_sending = true;
        let sent = send();
        let mut heard = lock(&self.0);
        (heard.is_sending, heard.own_until) = (false, Some(Instant::now() + delay));
        sent
    }
}

impl Person for Wayland {
    fn last_input(&self) -> Option<Instant> {
        let activity = self.link().ok()?.activity.clone();
        let is_told = lock(&activity.0).is_told;
        let asked = Instant::now();
        if !is_told && let Ok(millis) = self.bus().and_then(|bus| bus.call(MUTTER, "GetIdletime", ())) {
            // The earliest that it can have been, so that one input is never taken for a later one.
            activity.note_if(true, asked.checked_sub(Duration::from_millis(millis) + ROUNDING)?);
        }
        lock(&activity.0).last
    }

    fn pointer(&self) -> Option<Point> {
        self.link().ok().filter(|link| link.pointers.is_none())?.layout().ok()?.pointer
    }

    fn put_pointer(&self, at: Point) {
        self.move_pointer(&arrival(at), Modifiers::empty()).inspect_err(|it| tracing::info!("{it}")).ok();
    }

    fn return_pointer(&self) {
        self.take_found_pointer().into_iter().for_each(|(_, at)| self.put_pointer(at));
    }

    fn keep_keys_for(&self, window: Option<WindowId>) {
        self.keep_keys(window);
    }
}
