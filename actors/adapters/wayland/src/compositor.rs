//! One connection to the compositor. A thread of its own hands each event to its object's closure.

use std::fs::File;
use std::io::Write;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::mpsc;

use ploy_ports::platform::REACTION_LIMIT;
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_output::{self, WlOutput};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle};

use crate::shell::{Layout, Toplevels};

/// The first version in which a screen tells its name.
const NAMED_OUTPUT: u32 = 4;

pub struct Compositor {
    connection: Connection,
    globals: GlobalList,
    pub queue: QueueHandle<Events>,
    pub socket: UnixStream,
}

/// What events are dispatched on. Only windows are kept here, since the compositor makes their objects.
#[derive(Default)]
pub struct Events(pub Toplevels);

type Handler<I> = dyn Fn(&I, <I as Proxy>::Event) + Send + Sync;

/// What an object does with its events.
pub struct On<I: Proxy>(Box<Handler<I>>);

pub fn on<I: Proxy>(handle: impl Fn(&I, I::Event) + Send + Sync + 'static) -> On<I> {
    On(Box::new(handle))
}

pub fn unheard<I: Proxy>() -> On<I> {
    on(|_, _| {})
}

impl<I: Proxy> Dispatch<I, On<I>> for Events {
    fn event(
        _: &mut Self,
        object: &I,
        event: I::Event,
        On(handle): &On<I>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        handle(object, event);
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Events {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

pub fn failed(error: impl std::fmt::Display) -> Fault {
    fault!(
        "The Wayland display failed ({error}). Check that the desktop session is still running.",
        "O ecrã Wayland falhou ({error}). Verifica se a sessão gráfica continua ativa."
    )
}

/// A file in memory, to share with the compositor.
pub fn shared(bytes: &[u8]) -> Result<File, Fault> {
    let mut file = File::from(memfd_create("ploy", MemfdFlags::CLOEXEC).map_err(failed)?);
    file.write_all(bytes).map_err(failed)?;
    Ok(file)
}

impl Compositor {
    pub fn connect(path: &Path, mut events: Events) -> Result<Self, Fault> {
        let socket = UnixStream::connect(path).map_err(|error| {
            let path = path.display();
            fault!(
                "Ploy can't connect to the Wayland display {path} ({error}). Run it from inside a desktop session, or \
                 correct WAYLAND_DISPLAY.",
                "O Ploy não consegue ligar-se ao ecrã Wayland {path} ({error}). Executa-o dentro de uma sessão \
                 gráfica, ou corrige WAYLAND_DISPLAY."
            )
        })?;
        let connection = Connection::from_socket(socket.try_clone().map_err(failed)?).map_err(failed)?;
        let (globals, mut queue) = registry_queue_init(&connection).map_err(failed)?;
        let compositor = Self { connection, globals, queue: queue.handle(), socket };
        let dispatch = move || while queue.blocking_dispatch(&mut events).is_ok() {};
        std::thread::Builder::new().name("wayland".into()).spawn(dispatch).map_err(failed)?;
        Ok(compositor)
    }

    /// A global, at the highest version up to `most`, if the compositor offers it.
    pub fn bind<I, U>(&self, most: u32, data: U) -> Option<I>
    where
        I: Proxy + 'static,
        U: Send + Sync + 'static,
        Events: Dispatch<I, U>,
    {
        self.globals.bind(&self.queue, 1..=most, data).ok()
    }

    /// Each screen of a layout, and its area.
    pub fn screens(&self, layout: &Layout) -> Result<Vec<(WlOutput, Rect)>, Fault> {
        let (named, names) = mpsc::channel();
        let all = self.globals.contents().clone_list().into_iter();
        for global in
            all.filter(|it| it.interface == WlOutput::interface().name && it.version >= NAMED_OUTPUT)
        {
            let named = named.clone();
            let hear = on(move |output: &WlOutput, event| {
                if let wl_output::Event::Name { name } = event {
                    named.send((name, output.clone())).ok();
                }
            });
            self.globals.registry().bind::<WlOutput, _, _>(global.name, NAMED_OUTPUT, &self.queue, hear);
        }
        self.sync()?;
        let place = |(name, output)| Some((output, layout.screens.iter().find(|it| it.0 == name)?.1));
        Ok(names.try_iter().filter_map(place).collect())
    }

    pub fn flush(&self) -> Result<(), Fault> {
        self.connection.flush().map_err(failed)
    }

    /// Returns once the compositor has carried out everything sent so far, and the events before that are handled.
    pub fn sync(&self) -> Result<(), Fault> {
        let (done, is_done) = mpsc::channel();
        self.connection.display().sync(&self.queue, on(move |_, _| done.send(()).unwrap_or_default()));
        self.flush()?;
        is_done.recv_timeout(REACTION_LIMIT).map_err(failed)
    }
}

impl Drop for Compositor {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Both).ok();
    }
}
