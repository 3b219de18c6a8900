//! Where a form is. A window and a page are listed and pressed through this, by the same skills.

use ploy_runtime::screen::Role;
use serde_json::json;

use crate::page;
use crate::prompts::{FORM, FewShot, PAGE};
use crate::run::{Flow, Run};
use crate::window::{Control, controls, reachable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Window,
    /// A dialog that the step's own command opened, and that it must see through.
    OwnDialog,
    Page,
}

impl Surface {
    pub fn listed(self, run: &Run) -> Vec<Control> {
        match self {
            Self::Page => page::controls(&run.page),
            _ => controls(
                reachable(&run.screen).filter(|(_, it)| it.role != Role::Menu || run.screen.menus.is_empty()),
            ),
        }
    }

    pub fn prompt(self) -> &'static FewShot {
        if self == Self::Page { &PAGE } else { &FORM }
    }

    pub fn click(self, run: &mut Run, control: &Control) -> Flow<()> {
        let tool = if self == Self::Page { "page_click" } else { "click" };
        run.act(tool, json!({ "element": control.number })).map(drop)
    }

    /// Whether the pointer on it is known to show more, which only a page tells.
    pub fn hides_more(self, run: &Run, control: &Control) -> bool {
        self == Self::Page && run.page.remarks_on(&control.element).is_some_and(|it| it.hovers)
    }
}
