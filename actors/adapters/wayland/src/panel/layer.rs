//! The floating panel, on the compositor's overlay layer. It lies over every app, and can't be given the keys.

use std::os::fd::AsFd;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use ploy_display::panel::{Face, Look};
use ploy_ports::platform::lock;
use ploy_ports::{Panel, PanelWords, WINDOW_CLASS};
use ploy_runtime::screen::{Point, Rect};
use ploy_runtime::text::Fault;
use wayland_client::WEnum;
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_pointer::{self, ButtonState, WlPointer};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::{self as shell, ZwlrLayerShellV1};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{
    Anchor, Event, ZwlrLayerSurfaceV1,
};

use super::Presses;
use crate::compositor::{Compositor, Events, failed, on, shared, unheard};

/// It is drawn for a dense screen, and the compositor scales it for any other.
const SCALE: i32 = 2;
const MARGIN: i32 = 10;
const LEFT_BUTTON: u32 = 0x110;

pub struct Layer {
    compositor: Compositor,
    surfaces: WlCompositor,
    surface: WlSurface,
    memory: WlShm,
    look: Look,
    presses: Presses,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    face: Face,
    /// Nothing may be drawn before the compositor has said so.
    is_configured: bool,
    pointer: Option<WlPointer>,
    pointer_at: Point,
}

pub struct Handle(pub Arc<Layer>);

impl Layer {
    pub fn open(socket: &Path, words: PanelWords, presses: Presses) -> Result<Arc<Self>, Fault> {
        let compositor = Compositor::connect(socket, Events::default())?;
        let layers: ZwlrLayerShellV1 = compositor.bind(1, unheard()).ok_or_else(|| failed("no layers"))?;
        let surfaces: WlCompositor = compositor.bind(3, unheard()).ok_or_else(|| failed("no surfaces"))?;
        let memory = compositor.bind(1, unheard()).ok_or_else(|| failed("no shared memory"))?;
        let (surface, look) =
            (surfaces.create_surface(&compositor.queue, unheard()), Look::new(words, SCALE as f32)?);
        let layer =
            Arc::new(Self { compositor, surfaces, surface, memory, look, presses, state: Mutex::default() });

        let (queue, weak) = (&layer.compositor.queue, Arc::downgrade(&layer));
        let configure = on(move |role: &ZwlrLayerSurfaceV1, event| {
            if let (Event::Configure { serial, .. }, Some(layer)) = (event, weak.upgrade()) {
                role.ack_configure(serial);
                layer.change(|state| state.is_configured = true);
            }
        });
        let role = layers.get_layer_surface(
            &layer.surface,
            None,
            shell::Layer::Overlay,
            WINDOW_CLASS.into(),
            queue,
            configure,
        );
        let Rect { width, height, .. } = layer.place_on(Rect::default());
        role.set_size(width.cast_unsigned(), height.cast_unsigned());
        role.set_anchor(Anchor::Top);
        role.set_margin(MARGIN, 0, 0, 0);
        // From the screen's own edge, whatever bars it has, so that its place is known.
        role.set_exclusive_zone(-1);
        layer.surface.set_buffer_scale(SCALE);
        layer.surface.commit();
        let weak = Arc::downgrade(&layer);
        layer.compositor.bind::<WlSeat, _>(1, on(move |seat, event| Self::follow_seat(&weak, seat, event)));
        layer.compositor.flush().map(|()| layer)
    }

    fn follow_seat(weak: &Weak<Self>, seat: &WlSeat, event: wl_seat::Event) {
        if let (wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) }, Some(layer)) =
            (event, weak.upgrade())
        {
            let (weak, slot) = (weak.clone(), &mut lock(&layer.state).pointer);
            let hear = on(move |_, event| weak.upgrade().into_iter().for_each(|layer| layer.hear(&event)));
            *slot = has
                .contains(Capability::Pointer)
                .then(|| slot.take().unwrap_or_else(|| seat.get_pointer(&layer.compositor.queue, hear)));
        }
    }

    fn hear(&self, event: &wl_pointer::Event) {
        match *event {
            wl_pointer::Event::Enter { surface_x, surface_y, .. }
            | wl_pointer::Event::Motion { surface_x, surface_y, .. } => {
                lock(&self.state).pointer_at =
                    Point { x: surface_x as i32 * SCALE, y: surface_y as i32 * SCALE };
            }
            wl_pointer::Event::Button { button: LEFT_BUTTON, state: pressed, .. } => self.change(|state| {
                let under = self.look.button_at(state.pointer_at);
                let is_down = pressed == WEnum::Value(ButtonState::Pressed);
                let held = std::mem::replace(&mut state.face.held, under.filter(|_| is_down));
                held.filter(|_| !is_down && held == under).map(|button| self.presses.send(button));
            }),
            _ => {}
        }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        if state.is_configured {
            self.draw(&state.face)
                .inspect_err(|fault| tracing::info!("the panel was not drawn: {fault}"))
                .ok();
        }
    }

    fn draw(&self, face: &Face) -> Result<(), Fault> {
        let (pixels, queue) = (self.look.draw(face), &self.compositor.queue);
        let (width, height) = (i32::from(self.look.width), i32::from(self.look.height));
        let pool = self.memory.create_pool(shared(&pixels)?.as_fd(), 4 * width * height, queue, unheard());
        let released = on(|buffer: &WlBuffer, _| buffer.destroy());
        self.surface.attach(
            Some(&pool.create_buffer(0, width, height, 4 * width, Format::Argb8888, queue, released)),
            0,
            0,
        );
        pool.destroy();
        self.surface.damage(0, 0, width, height);
        self.surface.commit();
        self.compositor.flush()
    }

    pub fn take_clicks(&self, takes_them: bool) {
        let nowhere = self.surfaces.create_region(&self.compositor.queue, unheard());
        self.surface.set_input_region((!takes_them).then_some(&nowhere));
        nowhere.destroy();
        self.surface.commit();
        self.compositor.sync().ok();
    }

    pub fn place_on(&self, screen: Rect) -> Rect {
        let (width, height) = (i32::from(self.look.width) / SCALE, i32::from(self.look.height) / SCALE);
        Rect { x: screen.centre().x - width / 2, y: screen.y + MARGIN, width, height }
    }
}

impl Panel for Handle {
    fn show(&self, action: &str) {
        self.0.change(|state| action.clone_into(&mut state.face.action));
    }

    fn show_paused(&self, is_paused: bool) {
        self.0.change(|state| state.face.is_paused = is_paused);
    }
}
