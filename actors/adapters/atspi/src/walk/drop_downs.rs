//! Drop-downs that an app builds out of a toggle button, beside a hidden combo box that has their label.
//!
//! The chosen option is only drawn on the button. It can be read from the list, which is known once it has been open.

use futures_util::future::join_all;
use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::screen::{Excerpt, Flags, Role};

use super::state::{Seen, Walk};
use crate::roles::AtspiRole;

/// Such a drop-down is a field, the combo box and the button.
const MAX_PARTS: usize = 3;

impl Walk<'_> {
    /// Makes a select of the button, if a group's children are those of such a drop-down.
    pub(super) async fn find_drop_down(&self, group: &Seen, children: &mut [Node]) -> Option<()> {
        let shown = children.len();
        let (field, button) = match children {
            [button] => (None, button),
            [field, button] if field.kind == Kind::Control(Role::Field) => (Some(field), button),
            _ => return None,
        };
        if !button.name.is_empty() || self.role_of(button) != Some(AtspiRole::TOGGLE_BUTTON) {
            return None;
        }
        let parts = Some(self.calls.children(&group.object).await);
        let parts = parts.filter(|parts| (shown + 1..=MAX_PARTS).contains(&parts.len()))?;
        let roles = join_all(parts.iter().map(|part| self.calls.role(part))).await;
        let (object, _) =
            parts.into_iter().zip(roles).find(|(_, role)| *role == Some(AtspiRole::COMBO_BOX))?;
        let combo_box = Seen { object, ..*group };
        (button.name, button.hint) = self.labels(&combo_box, &self.calls.name(&combo_box.object).await).await;
        button.kind = Kind::Control(Role::Select);
        button.flags.set(Flags::EXPANDED, button.flags.contains(Flags::CHECKED));
        button.flags.remove(Flags::CHECKED);
        match field {
            Some(field) if field.name.is_empty() => field.name.clone_from(&button.name),
            Some(_) => {}
            None => {
                let list = self.handles.borrow().get(button.handle)?.list.clone()?;
                let chosen = self.calls.name(&self.calls.selected_child(&list).await?).await;
                button.value = (!chosen.is_empty()).then(|| Excerpt::whole(chosen));
            }
        }
        Some(())
    }

    /// Remembers the list of the drop-down that is open, if one is.
    pub(super) fn note_open_list(&self, roots: &[Node]) -> Option<()> {
        let mut in_popups = roots.iter().filter(|root| root.kind == Kind::Popup).flat_map(Node::descendants);
        let list = in_popups.find(|node| self.role_of(node).is_some_and(AtspiRole::is_list))?;
        let is_open =
            |node: &&Node| node.kind == Kind::Control(Role::Select) && node.flags.contains(Flags::EXPANDED);
        let select = roots.iter().flat_map(Node::descendants).find(is_open)?;
        let mut handles = self.handles.borrow_mut();
        handles.get_mut(select.handle)?.list = Some(handles.get(list.handle)?.object.clone());
        Some(())
    }

    fn role_of(&self, node: &Node) -> Option<AtspiRole> {
        self.handles.borrow().get(node.handle)?.role
    }
}
