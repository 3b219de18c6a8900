//! The windows port.

use std::io::IoSlice;

use ploy_ports::platform::{Answer, TopLevel, WindowClass, Windows};
use ploy_ports::{OnPress, Panel, PanelWords, Stop};
use ploy_runtime::fault;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::screen::{Point, Rect, WindowId, WindowKind};
use ploy_runtime::text::Fault;
use x11rb::connection::RequestConnection;
use x11rb::cookie::Cookie;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, EventMask, MapState, Window};
use x11rb::rust_connection::RustConnection;

use super::display::X11;
use super::link::{Link, Property, failed, reply, reply_if_there, x_window};
use super::manage::ALL_DESKTOPS;

impl Windows for X11 {
    fn connect(&self) -> Answer<()> {
        Ok(self.link().map(drop)?)
    }

    fn tells_selection(&self) -> bool {
        true
    }

    fn selected_text(&self, window: WindowId, stop: &Stop) -> Answer<Option<String>> {
        Ok(self.link()?.selected_text(x_window(window), stop)?)
    }

    /// Panels, splash screens and the background are left out.
    fn list(&self) -> Answer<Vec<TopLevel>> {
        let link = &*self.link()?;
        let desktop = link.ask(link.root, link.atoms._NET_CURRENT_DESKTOP);
        let stack = link.property(link.root, link.atoms._NET_CLIENT_LIST_STACKING)?;
        let desktop = Property::receive(desktop)?.number();
        if desktop.is_none() && stack.number().is_none() {
            return Err(fault!(
                "This display has no window manager, so Ploy can't find windows or bring one forward. \
                 Start one, such as openbox.",
                "Este ecrã não tem gestor de janelas, por isso o Ploy não consegue encontrar janelas nem \
                 trazê-las para a frente. Inicia um, como o openbox."
            )
            .into());
        }
        // Every question is sent before the first answer is awaited.
        let asked: Vec<_> = stack.numbers().map(|window| link.describe(window, desktop)).collect();
        let mut windows = Vec::new();
        for answer in asked.into_iter().rev() {
            windows.extend(answer()?);
        }
        // Some terminals announce a widget inside their window.
        let announced = announced_window().map_or(Ok(Vec::new()), |window| link.lineage(window))?;
        self.host
            .mark_own(&mut windows, &Vec::from_iter(announced.into_iter().map(|it| WindowId(it.into()))));
        Ok(windows)
    }

    fn has_closed(&self, window: WindowId) -> Answer<bool> {
        Ok(self.list()?.iter().all(|other| other.id != window))
    }

    /// According to the window manager.
    fn front(&self, among: &[TopLevel], _: &Stop) -> Answer<Option<WindowId>> {
        let link = self.link()?;
        let active = link.property(link.root, link.atoms._NET_ACTIVE_WINDOW)?.number();
        Ok(among.iter().map(|window| window.id).find(|&id| Some(x_window(id)) == active))
    }

    fn raise(&self, window: WindowId, stop: &Stop) -> Answer<()> {
        let (link, window) = (self.link()?, x_window(window));
        if !link.is_in_front(window)? {
            link.listening(EventMask::PROPERTY_CHANGE)?.activate(window, stop)?;
        }
        Ok(())
    }

    fn popups(&self, pid: u32) -> Answer<Vec<Rect>> {
        Ok(self
            .link()?
            .popups()?
            .into_iter()
            .filter(|popup| popup.pid == pid)
            .map(|popup| popup.bounds)
            .collect())
    }

    fn press_button(&self, window: WindowId, button: WindowButton) -> Answer<()> {
        Ok(self.link()?.press_button(x_window(window), button)?)
    }

    fn panel(&self, words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>> {
        let panel = self.link().and_then(|link| self.panel.open(&link, words, on_press));
        panel.inspect_err(|fault| tracing::info!("no panel: {fault}")).ok()
    }
}

/// The window that a terminal says it runs Ploy in.
fn announced_window() -> Option<Window> {
    let id = std::env::var("WINDOWID").ok()?;
    id.trim().strip_prefix("0x").map_or_else(|| id.trim().parse(), |hex| Window::from_str_radix(hex, 16)).ok()
}

/// The number that a process has inside its own sandbox, or outside any.
fn innermost_pid(pid: u32) -> Option<u32> {
    let status = std::fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    status.lines().find_map(|line| line.strip_prefix("NSpid:"))?.split_whitespace().last()?.parse().ok()
}

/// A window that places itself over the others, bypassing the window manager.
pub(super) struct Popup {
    pub pid: u32,
    pub bounds: Rect,
}

fn extents(property: &Property) -> [i32; 4] {
    let mut sides = property.numbers().map(|side| i32::from(u16::try_from(side).unwrap_or(0)));
    std::array::from_fn(|_| sides.next().unwrap_or(0))
}

impl Link {
    /// Sends the questions about a window, and gives back what collects the answers.
    fn describe(
        &self,
        window: Window,
        current_desktop: Option<u32>,
    ) -> impl FnOnce() -> Result<Option<TopLevel>, Fault> {
        let atoms = &self.atoms;
        let bounds = self.bounds(window);
        let (attributes, owner) = (self.x.get_window_attributes(window), self.owner(window));
        let properties = [
            atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
            AtomEnum::WM_CLASS.into(),
            atoms._NET_WM_STATE,
            atoms._NET_WM_WINDOW_TYPE,
            AtomEnum::WM_TRANSIENT_FOR.into(),
            atoms._NET_WM_DESKTOP,
            atoms._NET_FRAME_EXTENTS,
            atoms._GTK_FRAME_EXTENTS,
        ]
        .map(|property| self.ask(window, property));
        move || {
            let [title, old_title, class, state, kind, parent, desktop, frame, shadow] =
                properties.map(Property::receive);
            let (state, kind, class) = (state?, kind?, class?.text());
            let (Some(client), Some(attributes)) = (bounds()?, reply_if_there(attributes)?) else {
                return Ok(None);
            };
            let furniture = [
                atoms._NET_WM_WINDOW_TYPE_DESKTOP,
                atoms._NET_WM_WINDOW_TYPE_DOCK,
                atoms._NET_WM_WINDOW_TYPE_NOTIFICATION,
                atoms._NET_WM_WINDOW_TYPE_SPLASH,
            ];
            if kind.number().is_some_and(|kind| furniture.contains(&kind)) {
                return Ok(None);
            }
            let mut halves = class.split('\0').map(str::to_owned);
            let ([left, right, top, bottom], shadow) = (extents(&frame?), extents(&shadow?));
            let desktop = desktop?.number().filter(|&desktop| desktop != ALL_DESKTOPS);
            let parent = parent?.number().filter(|&parent| parent != x11rb::NONE && parent != self.root);
            let is_dialog = parent.is_some() || kind.has(atoms._NET_WM_WINDOW_TYPE_DIALOG);
            Ok(Some(TopLevel {
                id: WindowId(window.into()),
                pid: owner()?,
                title: Some(title?.text()).filter(|title| !title.is_empty()).unwrap_or(old_title?.text()),
                class: WindowClass {
                    instance: halves.next().unwrap_or_default(),
                    class: halves.next().unwrap_or_default(),
                },
                client,
                frame: Rect {
                    x: client.x - left,
                    y: client.y - top,
                    width: client.width + left + right,
                    height: client.height + top + bottom,
                },
                shadow: Point { x: shadow[0], y: shadow[2] },
                parent: parent.map(|parent| WindowId(parent.into())),
                modal: state.has(atoms._NET_WM_STATE_MODAL),
                kind: if is_dialog { WindowKind::Dialog } else { WindowKind::Main },
                out_of_reach: attributes.map_state != MapState::VIEWABLE
                    || state.has(atoms._NET_WM_STATE_HIDDEN)
                    || desktop.zip(current_desktop).is_some_and(|(desktop, current)| desktop != current),
                ..TopLevel::default()
            }))
        }
    }

    pub fn bounds(&self, window: Window) -> impl FnOnce() -> Result<Option<Rect>, Fault> {
        let size = self.x.get_geometry(window);
        let origin = self.x.translate_coordinates(window, self.root, 0, 0);
        move || {
            Ok(reply_if_there(size)?.zip(reply_if_there(origin)?).map(|(size, origin)| Rect {
                x: origin.dst_x.into(),
                y: origin.dst_y.into(),
                width: size.width.into(),
                height: size.height.into(),
            }))
        }
    }

    pub fn pid(&self, window: Window) -> Result<u32, Fault> {
        self.owner(window)()
    }

    /// Asks whose a window is. Older toolkits don't say, and an app in a sandbox gives its number in there, often 2.
    fn owner(&self, window: Window) -> impl FnOnce() -> Result<u32, Fault> {
        let (claimed, creator) = (self.ask(window, self.atoms._NET_WM_PID), self.creator(window));
        move || {
            let (claimed, creator) = (Property::receive(claimed)?.number(), creator?);
            // The number follows the reply's 32 bytes and the 12 that repeat the question.
            let answer = creator.map(Cookie::raw_reply_unchecked).transpose().map_err(failed)?.flatten();
            let creator =
                answer.and_then(|bytes| bytes.get(44..48)?.try_into().ok()).map_or(0, u32::from_ne_bytes);
            Ok(claimed.filter(|&it| it != creator && Some(it) != innermost_pid(creator)).unwrap_or(creator))
        }
    }

    /// Asks the server which process made a window, if it can tell.
    fn creator(&self, window: Window) -> Result<Option<Cookie<'_, RustConnection, ()>>, Fault> {
        const QUERY_CLIENT_IDS: u8 = 4;
        const LOCAL_CLIENT_PID: u32 = 2;
        let Some(extension) = self.x.extension_information("X-Resource").map_err(failed)? else {
            return Ok(None);
        };
        let header = [[extension.major_opcode, QUERY_CLIENT_IDS], 4u16.to_ne_bytes()];
        let body = [1, window, LOCAL_CLIENT_PID].map(u32::to_ne_bytes);
        let request = [IoSlice::new(header.as_flattened()), IoSlice::new(body.as_flattened())];
        self.x.send_request_with_reply(&request, Vec::new()).map(Some).map_err(failed)
    }

    /// The popups on the screen, the topmost first, without tooltips and the like.
    pub fn popups(&self) -> Result<Vec<Popup>, Fault> {
        let children = reply(self.x.query_tree(self.root))?.children;
        let asked: Vec<_> =
            children.iter().map(|&child| (child, self.x.get_window_attributes(child))).collect();
        let passing = [
            self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP,
            self.atoms._NET_WM_WINDOW_TYPE_NOTIFICATION,
            self.atoms._NET_WM_WINDOW_TYPE_DND,
        ];
        let mut showing = Vec::new();
        for (window, attributes) in asked.into_iter().rev() {
            if let Some(attributes) = reply_if_there(attributes)?
                && attributes.map_state == MapState::VIEWABLE
                && attributes.class == xproto::WindowClass::INPUT_OUTPUT
            {
                showing.push((
                    window,
                    attributes.override_redirect,
                    self.ask(window, self.atoms._NET_WM_WINDOW_TYPE),
                ));
            }
        }
        let mut popups = Vec::new();
        for (window, places_itself, kind) in showing {
            let kind = Property::receive(kind)?;
            // The window manager's own menus have no need to bypass it.
            if (places_itself || kind.has(self.atoms._NET_WM_WINDOW_TYPE_POPUP_MENU))
                && !passing.into_iter().any(|passing| kind.has(passing))
                && let Some(bounds) = self.bounds(window)()?
                && bounds.width > 1
                && bounds.x + bounds.width > 0
            {
                popups.push(Popup { pid: self.pid(window)?, bounds });
            }
        }
        Ok(popups)
    }
}
