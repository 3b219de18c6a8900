//! Whether a clause that names a button, a command or a switch asks for it.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;

use super::clause::Clause;
use super::cues::{BEFORE, NOT, OFF, ON};
use super::marks::{Mark, Run};
use super::{Reading, quoted};
use crate::planner::controls::{Control, controls};
use crate::planner::terms::{Terms, differ_in_gender, meaningful_terms, shared};
use crate::planner::verbs::{Verb, verb_at};

/// Things to do to a button other than pressing it.
static NOT_PRESSING: Phrases = Phrases::new(
    "type, write, copy, tick, check, escrev(e|a|er), digit(a|e|ar), mar(ca|que|car), (show|find) (me|) the, mostra (me|) o botao",
);
static ANY_OR_SEEN: Phrases = Phrases::new("a, an, see, look, show, um, ver, mostra");
static MYSELF: Phrases = Phrases::new("i, we, eu");
static BUTTON: Phrases = Phrases::new("button, botao");
/// After a label, these go on to make a longer name of it: "Scan to email".
static LINKS: Phrases = Phrases::new("to, of, the, as, de, do, da, o, a, para");

impl<'a> Reading<'a> {
    /// The step for a run that names controls, in the clause at `index`.
    pub(super) fn press(&self, index: usize, run: &Run, controls: &[&'a Control]) -> Option<Text> {
        let (clause, control) = (&self.clauses[index], self.one_of(controls, index)?);
        // "Before you press Send" asks for it only after some other step.
        let is_put_off =
            BEFORE.occurs_in(clause.opener) && (index == 0 || !clause.presses() || clause.says(&MYSELF));
        if clause.turns_down(run) || is_put_off {
            return None;
        }
        // "There is a Reset button. Push it."
        let later = self.clauses[index + 1..].iter().take_while(|next| !next.runs.iter().any(Run::is_label));
        let pointing = later
            .filter(|next| next.is_bare())
            .find(|next| next.calls_off() || (next.asks() && !next.is_negated()));
        let pointing = pointing.filter(|_| self.is_set_apart(clause, run, control));
        let is_own =
            clause.runs.iter().all(|other| !other.is_loose() || self.is_taken(other)) && !clause.is_question;
        let name = quoted(&control.name)?;
        if control.switches {
            let states = |clause: &&Clause| {
                clause.has_verb(&[Verb::TurnOn, Verb::TurnOff]) || clause.says(&ON) || clause.says(&OFF)
            };
            let telling = pointing.filter(|next| states(next) || !is_own).or(is_own.then_some(clause))?;
            return match wanted_state(telling)? {
                true => Some(text!("turn on {name}", "liga {name}")),
                false => {
                    (control.role != Some(Role::Radio)).then(|| text!("turn off {name}", "desliga {name}"))
                }
            };
        }
        let forbids = |clause: &Clause| {
            let is_otherwise = clause.says(&NOT_PRESSING)
                && !clause.presses()
                && (control.role.is_some() || clause.writes());
            clause.is_negated()
                || clause.refrains()
                || clause.says(&OFF)
                || clause.has_verb(&[Verb::TurnOff])
                || is_otherwise
        };
        // One may want a button, or a number, without wanting it pressed.
        let is_a_thing = (clause.says(&BUTTON)
            && (clause.says(&ANY_OR_SEEN) || self.clauses.len() > index + 1))
            || control.name.starts_with(char::is_numeric);
        let asks = |clause: &Clause| clause.asks() && (clause.presses() || !is_a_thing);
        let is_terse = clause.is_terse() && !control.name.starts_with(char::is_numeric);
        if forbids(clause)
            || pointing.is_some_and(forbids)
            || !((is_own && (asks(clause) || is_terse)) || pointing.is_some_and(asks))
        {
            return None;
        }
        Some(match control.role {
            Some(Role::Button) => text!("click the {name} button", "clica no botão {name}"),
            _ => text!("choose {name}", "escolhe {name}"),
        })
    }

    /// In "add 30 to the amount", "add" is no button.
    pub(super) fn is_a_verb(&self, clause: &Clause, run: &Run) -> bool {
        let is_marked = self.marker.stands_out(run.range.start) || clause.presses() || clause.says(&BUTTON);
        let has_object =
            clause.runs.iter().any(|other| other.is_label() && other.range.start > run.range.start);
        !is_marked && has_object && verb_at(&self.request.words[run.range.clone()]).is_some()
    }

    /// Whether the run is a whole name, even among words that nothing accounts for.
    fn is_set_apart(&self, clause: &Clause, run: &Run, control: &Control) -> bool {
        let next = self.request.skip(&LINKS, run.range.end);
        let runs_on = clause.runs.iter().any(|other| other.is_loose() && other.range.start == next);
        let is_name = self.marker.stands_out(run.range.start) || control.label.len() > 1 || control.switches;
        clause.is_plain() || (is_name && !runs_on)
    }

    fn places(&self, clause: &Clause) -> Terms {
        let places = clause.runs.iter().filter(|run| matches!(run.mark, Mark::Place));
        places.flat_map(|run| meaningful_terms(&self.request.part(run.range.clone()).written())).collect()
    }

    pub(super) fn names_a_row(&self, clause: &Clause) -> bool {
        let places = self.places(clause);
        controls(self.scene.screen).iter().any(|it| it.is_in_a_row() && shared(&it.around, &places) > 0)
    }

    /// Of the controls with one label, that of the row or the menu which is named.
    fn one_of(&self, controls: &[&'a Control], index: usize) -> Option<&'a Control> {
        let places = |clause: &Clause| self.places(clause);
        // The clause's own, or else those of a clause that is about no other control.
        let is_ruled_out =
            |other: &Clause| NOT.starts(&other.cues) || other.runs.iter().any(|run| other.turns_down(run));
        let others =
            self.clauses.iter().filter(|other| !other.runs.iter().any(Run::is_label) && !is_ruled_out(other));
        let named = [places(&self.clauses[index]), others.flat_map(places).collect()].into_iter().find_map(
            |places| {
                let inside: Vec<_> =
                    controls.iter().copied().filter(|it| shared(&it.around, &places) > 0).collect();
                (!inside.is_empty()).then_some(inside)
            },
        );
        let mut found =
            named.unwrap_or_else(|| controls.iter().copied().filter(|it| !it.is_in_a_row()).collect());
        if found.len() > 1 {
            found.retain(|control| control.role.is_some() && !control.flags.contains(Flags::WINDOW_BUTTON));
        }
        found
            .first()
            .copied()
            .filter(|control| found.len() == 1 && !differ_in_gender(&self.request.words, &control.words))
    }
}

/// `None` for "don't turn it off", which asks for no change.
fn wanted_state(clause: &Clause) -> Option<bool> {
    let without_not = NOT.blank(clause.cues.clone());
    let has_off_verb =
        (0..without_not.len()).any(|at| matches!(verb_at(&without_not[at..]), Some((Verb::TurnOff, _))));
    let is_off = has_off_verb || clause.says(&OFF);
    match (is_off, clause.is_negated()) {
        _ if clause.refrains() => None,
        (true, true) => None,
        (false, false) => Some(true),
        _ => Some(false),
    }
}
