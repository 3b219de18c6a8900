//! Stepping through a task, with a command on each line of standard input.

use std::io::{self, BufRead, IsTerminal};

use clap::ValueEnum;
use ploy_replay::Replay;
use ploy_runtime::event::Event;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::fold;

use super::views::{View, locate};
use crate::context::Context;
use crate::output;

pub fn run(replay: &Replay, mut at: usize, context: &Context) {
    let (steps, events) = (&replay.record.steps, replay.steps_of_events());
    let show = |view: View, at| context.say(&Text::join(view.lines(replay, at), "\n"));
    context.say(&usage());
    show(View::Step, at);
    let mut lines = io::stdin().lock().lines();
    loop {
        if io::stdin().is_terminal() {
            output::write(&format!("{at}/{}> ", steps.len())).ok();
        }
        let Some(Ok(line)) = lines.next() else { return };
        let go = |step, event| locate(step, event, &events, steps.len());
        let line = fold(&line);
        let goal = match line.split_once(' ').unwrap_or((&line, "")) {
            ("q" | "quit", _) => return,
            ("" | "n" | "next", "") => go(Some(at + 1), None),
            ("b" | "back", "") => go(Some(at - 1), None),
            ("v" | "verdict", "") => {
                let is_verdict = |event: &Event| matches!(event, Event::Judged { .. });
                let later = steps.iter().skip(at).position(|step| step.events.iter().any(is_verdict));
                later
                    .map(|index| Some(at + 1 + index))
                    .ok_or_else(|| text!("There is no later verdict.", "Não há mais veredictos."))
            }
            ("e" | "event", number) if let Ok(number) = number.parse() => go(None, Some(number)),
            (number, "") if let Ok(number) = number.parse() => go(Some(number), None),
            (name, "") if let Some(&view) = named(name) => {
                show(view, at);
                Ok(None)
            }
            _ => Err(usage()),
        };
        match goal {
            Ok(Some(step)) => {
                at = step;
                show(View::Step, at);
            }
            Ok(None) => {}
            Err(why) => context.warn(&why),
        }
    }
}

/// The view with this name or initial.
fn named(name: &str) -> Option<&'static View> {
    View::value_variants().iter().find(|view| **view != View::Step && view.name().starts_with(name))
}

fn usage() -> Text {
    text!(
        "Move: Enter (next), back, a step's number, event SEQ, verdict (the next one).\nShow: timeline, state, observation, diff, prompt, record. Leave: quit. An initial will do.",
        "Mover: Enter (seguinte), back, o número de um passo, event SEQ, verdict (o próximo).\nMostrar: timeline, state, observation, diff, prompt, record. Sair: quit. Basta a inicial."
    )
}
