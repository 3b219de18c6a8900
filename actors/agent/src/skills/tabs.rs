//! The controls on a form's other tabs, which a look doesn't have.

use ploy_runtime::apps::AppKind;
use ploy_runtime::screen::{Flags, Observation, Role};

use crate::matching::covers;
use crate::run::{Flow, Run};
use crate::window::{Control, controls, has_dialog, reachable};

const MAX_TABS: usize = 12;

/// Each control that was seen, with the label of its tab.
#[derive(Default)]
pub struct Tabs(Vec<(String, Control)>);

fn here(screen: &Observation) -> Vec<Control> {
    controls(reachable(screen))
}

impl Tabs {
    /// Turns to each tab, or to those that `asked` names. With `is_one_setting` it stops at the first that has a
    /// setting that is named. The tabs of a browser, an editor or a chat are documents, and are left alone.
    pub fn go_through(run: &mut Run, asked: &str, is_one_setting: bool) -> Flow<Self> {
        let mut tabs = here(&run.screen);
        tabs.retain(|it| it.element.role == Role::Tab && !it.element.is(Flags::DISABLED));
        let is_a_form = has_dialog(&run.screen) || AppKind::of(&run.screen.app.app) == AppKind::Other;
        let mut seen = Self::default();
        if !is_a_form || !(2..=MAX_TABS).contains(&tabs.len()) {
            return Ok(seen);
        }
        tabs.sort_by_key(|it| (!it.element.is(Flags::SELECTED), !covers(asked, &it.name)));
        for tab in tabs {
            turn_to(run, &tab.element.label)?;
            let found = here(&run.screen);
            let has_it =
                found.iter().any(|it| (it.is_switch() || it.takes_text()) && covers(asked, &it.name));
            seen.0.extend(found.into_iter().map(|it| (tab.element.label.clone(), it)));
            if is_one_setting && has_it {
                break;
            }
        }
        Ok(seen)
    }

    /// The controls in view, with those of the other tabs before them.
    pub fn with(&self, in_view: Vec<Control>) -> Vec<Control> {
        let mut all: Vec<Control> = Vec::new();
        for (_, control) in &self.0 {
            if !in_view.iter().chain(&all).any(|it| it.is_like(control)) {
                all.push(control.clone());
            }
        }
        all.extend(in_view);
        all
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The control as it now is, with its tab turned to.
    pub fn show(&self, run: &mut Run, control: &Control) -> Flow<Control> {
        let now = |run: &Run| here(&run.screen).into_iter().find(|it| it.is_like(control));
        let Some((tab, _)) = self.0.iter().find(|(_, it)| it.is_like(control)) else {
            return Ok(control.clone());
        };
        if now(run).is_none() {
            turn_to(run, tab)?;
        }
        Ok(now(run).unwrap_or_else(|| control.clone()))
    }
}

fn turn_to(run: &mut Run, label: &str) -> Flow<()> {
    let tab = reachable(&run.screen).find(|(_, it)| it.role == Role::Tab && it.label == label);
    match tab.filter(|(_, it)| !it.is(Flags::SELECTED)) {
        Some((number, _)) => run.click(number),
        None => Ok(()),
    }
}
