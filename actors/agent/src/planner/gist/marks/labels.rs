//! The names on screen.

use ploy_runtime::screen::{Element, Flags, Role};

use super::mark::Mark;
use crate::planner::controls::{Control, UNSAID, reachable};
use crate::planner::desktop::StepOnScreen;
use crate::planner::terms::{Terms, meaningful_terms};

/// A longer text is a message, and no name for a place.
const MAX_PLACE_BYTES: usize = 40;

/// A name on screen.
pub struct Label<'a> {
    pub terms: Terms,
    pub mark: Mark<'a>,
    /// Words that only it has are enough to name it.
    pub is_lenient: bool,
}

/// The labels, in the order that settles a tie.
pub fn labels<'a>(scene: &StepOnScreen<'a>, controls: &'a [Control]) -> Vec<Label<'a>> {
    let (mut labels, unsaid) = (Vec::<Label>::new(), meaningful_terms(UNSAID));
    let elements = || reachable(scene.screen).map(|(_, element)| element).filter(|it| !it.is(Flags::IN_GRID));
    let fields =
        elements().filter(|it| matches!(it.role, Role::Field | Role::Textarea | Role::Select | Role::Slider));
    for field in fields.clone() {
        // "Date (DD/MM/YYYY)" is called "Date".
        let name = field.label.split('(').next().unwrap_or_default();
        labels.push(Label { terms: meaningful_terms(name), mark: Mark::Field(field), is_lenient: true });
    }
    // "The name" is the field "Full name".
    let plain = meaningful_terms("first, full, main");
    for field in fields.clone() {
        let mut terms = meaningful_terms(&field.label);
        terms.retain(|term| !plain.contains(term));
        labels.push(Label { terms, mark: Mark::Field(field), is_lenient: false });
    }
    let pressed = controls.iter().filter(|control| match control.role {
        Some(Role::Tab) => !control.flags.contains(Flags::SELECTED),
        role => control.switches || matches!(role, None | Some(Role::Button | Role::Link | Role::MenuItem)),
    });
    let menus: Vec<Terms> =
        elements().filter(|it| it.role == Role::Menu).map(|it| meaningful_terms(&it.label)).collect();
    // "No" is a word of refusal far more often than a button's name.
    let is_distinct =
        |it: &&Control| it.label != ["not"] && (it.role.is_some() || !menus.contains(&it.label));
    for control in pressed.filter(is_distinct) {
        let twins = labels.iter_mut().find_map(|label| match &mut label.mark {
            Mark::Controls(twins) if label.terms == control.label => Some(twins),
            _ => None,
        });
        if let Some(twins) = twins {
            twins.push(control);
            continue;
        }
        let (mut terms, is_lenient) = (control.label.clone(), control.switches && control.role.is_some());
        labels.push(Label { terms: terms.clone(), mark: Mark::Controls(vec![control]), is_lenient });
        terms.retain(|term| !unsaid.contains(term));
        if terms.len() < control.label.len() {
            labels.push(Label { terms, mark: Mark::Controls(vec![control]), is_lenient: false });
        }
    }
    let headings = elements().filter(|it| {
        matches!(it.role, Role::Menu | Role::Text | Role::Tab) && it.label.len() <= MAX_PLACE_BYTES
    });
    let places = headings
        .map(|it| it.label.as_str())
        .chain(fields.map(Element::text).filter(|text| text.len() <= MAX_PLACE_BYTES));
    let places = places.map(|name| (meaningful_terms(name), false));
    let rows =
        controls.iter().filter(|control| control.is_in_a_row()).map(|control| (control.around.clone(), true));
    for (terms, is_lenient) in rows.chain(places).chain([(meaningful_terms(&scene.title()), true)]) {
        if labels.iter().all(|label| label.terms != terms) {
            labels.push(Label { terms, mark: Mark::Place, is_lenient });
        }
    }
    labels.retain(|label| !label.terms.is_empty());
    labels
}
