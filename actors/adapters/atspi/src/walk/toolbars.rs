//! What a toolbar's items say of the controls in them.

use ploy_runtime::screen::Role;
use ploy_runtime::screen::tree::{Kind, Node};

use super::state::{Seen, Walk};

impl Walk<'_> {
    /// Takes a control's tooltip, or an input's name, from the item around it.
    pub(super) async fn tool_item(&self, seen: &Seen, item: &mut Node) {
        if let [only] = &item.children[..]
            && only.kind == Kind::Control(Role::Button)
            && !only.name.is_empty()
        {
            item.hint = self.tooltip(seen, &only.name).await;
        } else if item.descendants().any(is_unnamed_input) {
            name_inputs(item, &self.calls.name(&seen.object).await);
        }
    }

    /// There are dozens, so each is read again only when its button's name has changed.
    pub(super) async fn tooltip(&self, seen: &Seen, name: &str) -> String {
        let known = self.handles.borrow().get(seen.handle).and_then(|known| known.tooltip.clone());
        if let Some((_, tooltip)) = known.filter(|(of, _)| of == name) {
            return tooltip;
        }
        let tooltip = self.description(seen).await;
        if let Some(known) = self.handles.borrow_mut().get_mut(seen.handle) {
            known.tooltip = Some((name.to_owned(), tooltip.clone()));
        }
        tooltip
    }
}

fn is_unnamed_input(node: &Node) -> bool {
    matches!(node.kind, Kind::Control(Role::Field | Role::Select | Role::Slider)) && node.name.is_empty()
}

fn name_inputs(node: &mut Node, name: &str) {
    if is_unnamed_input(node) {
        name.clone_into(&mut node.name);
    }
    node.children.iter_mut().for_each(|child| name_inputs(child, name));
}
