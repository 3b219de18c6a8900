//! `ploy journal show --html`: one page that runs nothing and fetches nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ploy_journal::Picture;
use ploy_replay::{Awaited, Entry, Replay, seconds};
use ploy_runtime::event::{Event, Input, Need};
use ploy_runtime::notes::NoteKind;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::view::{card_lines, result_notes, rfc3339};

use super::list::state_label;

const STYLE: &str = include_str!("page.css");
/// Every text is escaped. Should that ever fail, the page still may not run or fetch anything.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

pub fn write(replay: &Replay, pictures: &[Picture], lang: Lang) -> String {
    let say = |text: Text| escape(text.get(lang));
    let (record, timeline) = (&replay.record, replay.timeline());
    let task = record.id;
    let title = say(text!("Ploy task {task}", "Tarefa {task} do Ploy"));
    let request = escape(record.submission().map_or("", |submission| &submission.request));
    let state = say(state_label(record.state, record.imported));
    let started = record.steps.first().map(|step| rfc3339(step.at)).unwrap_or_default();
    let version = env!("CARGO_PKG_VERSION");

    let mut result = String::new();
    for event in record.steps.iter().flat_map(|step| &step.events) {
        if let Event::TaskEnded { answer, .. } = event {
            let (doubts, others): (Vec<_>, Vec<_>) =
                result_notes(event).into_iter().partition(|(kind, _)| *kind == NoteKind::Doubt);
            result.extend(doubts.into_iter().map(|(_, note)| format!("<p class=doubt>{}</p>", say(note))));
            result += &format!("<blockquote>{}</blockquote>", escape(&answer.0));
            result.extend(others.into_iter().map(|(_, note)| format!("<p class=note>{}</p>", say(note))));
        }
    }
    let difference = replay.first_difference().map(|it| (it.step, it.rules_changed()));
    let replayed = match (replay.damage(), difference) {
        (Some(fault), _) => fault.0.clone(),
        (_, Some((step, true))) => text!(
            "Ploy's rules have changed since, and the replay differs at step {step}.",
            "As regras do Ploy mudaram entretanto, e a reprodução difere no passo {step}."
        ),
        (_, Some((step, false))) => {
            text!("The replay differs at step {step}.", "A reprodução difere no passo {step}.")
        }
        _ => text!("It replays identically.", "Reproduz-se de forma idêntica."),
    };
    let replayed = say(replayed);

    let mut totals = BTreeMap::<Awaited, Duration>::new();
    timeline.iter().skip(1).for_each(|entry| *totals.entry(entry.wait.1).or_default() += entry.wait.0);
    let total = |(&party, &time)| {
        let (class, label) = party_names(party);
        format!("<li class={class}><b>{}</b> {}</li>", seconds(time), say(label))
    };
    let totals: String = totals.iter().map(total).collect();
    let longest = timeline.iter().map(|entry| entry.wait.0).max().unwrap_or_default();
    let rows: String = timeline.iter().map(|entry| row(entry, longest, pictures, lang)).collect();
    let [step, time, wait, what] = [
        text!("Step", "Passo"),
        text!("Time", "Tempo"),
        text!("Waited", "Espera"),
        text!("What happened", "O que aconteceu"),
    ]
    .map(say);
    let tag = if lang == Lang::Pt { "pt-PT" } else { "en" };
    format!(
        r#"<!doctype html>
<html lang="{tag}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{STYLE}</style>
<p class=note>{title} · {started} · Ploy {version}</p>
<h1>{request}</h1>
<p><b>{state}</b> · {replayed}</p>
{result}
<ul>{totals}</ul>
<table>
<tr><th>{step}<th>{time}<th>{wait}<th>{what}
{rows}</table>
</html>
"#
    )
}

fn row(entry: &Entry, longest: Duration, pictures: &[Picture], lang: Lang) -> String {
    let say = |text: &Text| escape(text.get(lang));
    let details = |summary: Text, words: &str| {
        format!(
            "<details><summary>{}</summary><pre>{}</pre></details>",
            say(&summary),
            escape(words.trim_end())
        )
    };
    let mut cell: String = entry.lines().iter().map(|line| format!("<div>{}</div>", say(line))).collect();
    for event in &entry.step.events {
        cell += &match event {
            Event::Instructed(words) => {
                details(text!("The model's instructions", "As instruções do modelo"), &words.0)
            }
            Event::Awaiting(_, Need::Answer(card)) => {
                details(text!("The card", "O cartão"), Text::join(card_lines(card), "\n").get(lang))
            }
            Event::ActionFinished(finish) => details(
                text!("What the model was told", "O que foi dito ao modelo"),
                &format!("{}\n{}", finish.told.0, finish.view.0),
            ),
            Event::Received(Input::Replied(ticket, _)) => {
                let alt = say(&text!("Screenshot", "Captura de ecrã"));
                let kept = pictures.iter().filter(|picture| picture.ticket == *ticket);
                kept.map(|it| {
                    format!(r#"<img alt="{alt}" src="data:image/png;base64,{}">"#, BASE64.encode(&it.png))
                })
                .collect()
            }
            _ => continue,
        };
    }
    let (wait, party) = entry.wait;
    let share = 100 * wait.as_micros() / longest.as_micros().max(1);
    let (number, time, wait, class) =
        (entry.number, seconds(entry.since_start), seconds(wait), party_names(party).0);
    format!("<tr><td>{number}<td>{time}<td class={class}>{wait}<i style=\"width:{share}%\"></i><td>{cell}\n")
}

/// A class for the style sheet, and a label.
fn party_names(party: Awaited) -> (&'static str, Text) {
    match party {
        Awaited::Model => ("model", text!("the model", "o modelo")),
        Awaited::World => ("world", text!("apps and the web", "aplicações e web")),
        Awaited::Person => ("person", text!("the person", "a pessoa")),
        Awaited::Nobody => ("nobody", text!("interrupted", "interrompida")),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
