//! A window's own buttons. The window manager's are in no tree, and an app that draws its own names them as any other.

use ploy_ports::platform::TopLevel;
use ploy_runtime::screen::tree::{Kind, Node, WindowButton};
use ploy_runtime::screen::{Handle, Rect, Role};
use ploy_runtime::words::fold;

/// The buttons that the window manager works, at handles that no element gets.
const MANAGED: [(Handle, WindowButton); 3] = [
    (Handle(1), WindowButton::Close),
    (Handle(2), WindowButton::Minimise),
    (Handle(3), WindowButton::FullScreen),
];

pub fn managed(handle: Handle) -> Option<WindowButton> {
    MANAGED.iter().find(|(managed, _)| *managed == handle).map(|(_, button)| *button)
}

/// Names the buttons that a window draws in its title bar, and adds those that it lacks.
pub fn complete(roots: &mut Vec<Node>, top: &TopLevel, is_dialog: bool) {
    if top.frame == top.client {
        roots.iter_mut().for_each(|root| name_drawn(root, top));
    }
    let wanted = MANAGED.into_iter().filter(|(_, button)| !is_dialog || *button == WindowButton::Close);
    for (handle, button) in wanted {
        if !roots.iter().flat_map(Node::descendants).any(|node| node.kind == Kind::WindowButton(button)) {
            roots.push(Node { handle, kind: Kind::WindowButton(button), ..Node::default() });
        }
    }
}

fn name_drawn(node: &mut Node, window: &TopLevel) {
    match node.kind {
        Kind::Group | Kind::Dialog => node.children.iter_mut().for_each(|child| name_drawn(child, window)),
        Kind::Control(Role::Button) if node.bounds.is_some_and(|bounds| is_in_title_bar(bounds, window)) => {
            let button = match fold(&node.name).as_str() {
                "close" | "fechar" => WindowButton::Close,
                "minimize" | "minimise" | "minimizar" => WindowButton::Minimise,
                "maximize" | "maximise" | "maximizar" => WindowButton::Maximise,
                _ => return,
            };
            (node.kind, node.children) = (Kind::WindowButton(button), Vec::new());
        }
        _ => {}
    }
}

/// Such a button is about square, and about its own height from the top.
fn is_in_title_bar(button: Rect, window: &TopLevel) -> bool {
    let below_top = button.y - window.client.y - window.shadow.y;
    (0..=button.height).contains(&below_top) && button.width <= button.height * 3 / 2
}
