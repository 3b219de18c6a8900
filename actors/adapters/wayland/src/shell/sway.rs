//! Sway's own socket, which tells each window's process and place.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use ploy_ports::platform::REACTION_LIMIT;
use ploy_runtime::screen::Rect;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::text::Fault;
use serde::Deserialize;

use super::{Layout, Shell, Surface};
use crate::compositor::{Compositor, failed};
use crate::socket::{named, peer};

const MAGIC: &[u8; 6] = b"i3-ipc";
const RUN_COMMAND: u32 = 0;
const GET_TREE: u32 = 4;

pub struct Sway(PathBuf);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    id: u64,
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    app_id: Option<String>,
    /// An Xwayland window has these in place of an id.
    window_properties: Properties,
    pid: Option<u32>,
    rect: Rect,
    window_rect: Rect,
    focused: bool,
    visible: bool,
    /// Its children's ids, the last to have had the focus first.
    focus: Vec<u64>,
    nodes: Vec<Node>,
    floating_nodes: Vec<Node>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    class: Option<String>,
}

impl Sway {
    /// Its name ends in the compositor's process id, so no variable is needed.
    pub fn find(compositor: &Compositor, socket: &Path) -> Option<Self> {
        let ending = format!(".{}.sock", peer(&compositor.socket)?);
        named(socket.parent()?, |name| name.starts_with("sway-ipc.") && name.ends_with(&ending))
            .next()
            .map(Self)
    }

    fn ask(&self, kind: u32, text: &str) -> std::io::Result<Vec<u8>> {
        let mut stream = UnixStream::connect(&self.0)?;
        stream.set_read_timeout(Some(REACTION_LIMIT))?;
        stream.write_all(
            &[&MAGIC[..], &(text.len() as u32).to_ne_bytes(), &kind.to_ne_bytes(), text.as_bytes()].concat(),
        )?;
        let mut header = [0; 14];
        stream.read_exact(&mut header)?;
        let mut body = Vec::new();
        let length = u32::from_ne_bytes([header[6], header[7], header[8], header[9]]);
        stream.take(length.into()).read_to_end(&mut body)?;
        Ok(body)
    }

    fn command(&self, surface: u64, command: &str) -> Result<(), Fault> {
        self.ask(RUN_COMMAND, &format!("[con_id={surface}] {command}")).map(drop).map_err(failed)
    }
}

impl Shell for Sway {
    fn layout(&self, _: &Compositor) -> Result<Layout, Fault> {
        let root: Node = serde_json::from_slice(&self.ask(GET_TREE, "").map_err(failed)?).map_err(failed)?;
        let mut layout = Layout { area: root.rect, ..Layout::default() };
        collect(root, false, &mut layout);
        Ok(layout)
    }

    fn activate(&self, surface: u64, _: &Compositor) -> Result<(), Fault> {
        self.command(surface, "focus")
    }

    fn press_button(&self, surface: u64, button: WindowButton, _: &Compositor) -> Result<(), Fault> {
        let command = match button {
            WindowButton::Close => "kill",
            WindowButton::Minimise => "move scratchpad",
            WindowButton::Maximise | WindowButton::FullScreen => "fullscreen toggle",
        };
        self.command(surface, command)
    }
}

fn collect(node: Node, is_floating: bool, layout: &mut Layout) {
    let Node {
        id,
        kind,
        name,
        app_id,
        window_properties,
        pid,
        rect,
        window_rect,
        focused,
        visible,
        focus,
        nodes,
        floating_nodes,
    } = node;
    let (title, is_floating) = (name.unwrap_or_default(), is_floating || kind == "floating_con");
    if pid.is_some() {
        let area = Some(Rect { x: rect.x + window_rect.x, y: rect.y + window_rect.y, ..window_rect });
        let app_id = app_id.or(window_properties.class).unwrap_or_default();
        return layout.surfaces.push(Surface {
            id,
            title,
            app_id,
            pid,
            area,
            border: None,
            is_active: focused,
            is_hidden: !visible,
            is_floating,
        });
    }
    // The scratchpad's has a name that starts so, and shows nothing.
    if kind == "output" && !title.starts_with("__") {
        layout.screens.push((title, rect));
    }
    let mut children: Vec<_> = nodes.into_iter().chain(floating_nodes).collect();
    children.sort_by_key(|child| focus.iter().position(|&id| id == child.id).unwrap_or(usize::MAX));
    children.into_iter().for_each(|child| collect(child, is_floating, layout));
}
