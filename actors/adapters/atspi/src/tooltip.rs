//! The tooltip under the pointer. GTK describes no tooltip window, but gives its text as the control's description.

use crate::calls::Object;
use crate::roles::{AtspiRole, States, without_markup};
use crate::wire::Calls;

const MAX_WINDOWS: usize = 200;

pub async fn tooltip(calls: &Calls<'_>, of: &Object) -> String {
    for window in calls.children(&Object::root(&of.owner)).await.iter().take(MAX_WINDOWS) {
        if calls.role(window).await == Some(AtspiRole::TOOL_TIP)
            && calls.states(window).await.is_some_and(|states| states.has(States::SHOWING))
            && let text = calls.name(window).await
            && !text.is_empty()
        {
            return without_markup(&text);
        }
    }
    let mut text = calls.description(of).await;
    // A toolbar keeps it on the item around a button.
    if text.is_empty()
        && let Some(parent) = calls.parent(of).await
        && calls.child_count(&parent).await == 1
    {
        text = calls.description(&parent).await;
    }
    without_markup(&text)
}
