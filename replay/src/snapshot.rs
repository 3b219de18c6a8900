//! What can be inspected at one step.

use ploy_runtime::event::{Event, Input, Need, Reply, Step};
use ploy_runtime::machine::State;
use ploy_runtime::model::{Prompt, Turn};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::diff::{Change, diff, of_elements};
use ploy_runtime::screen::{Element, list};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::Visit;
use ploy_runtime::words::quote;

use crate::task::Replay;
use crate::timeline::{describe_need, seconds};

pub struct Snapshot<'a> {
    step: &'a Step,
    before: State,
    after: State,
    /// What the model replied to in this step, or else what it was last given.
    prompt: Option<Prompt>,
    /// The last thing that Ploy looked at was a page, not an app.
    is_on_web: bool,
}

impl Replay {
    /// `None` if there is no step of that number.
    pub fn snapshot(&self, number: usize) -> Option<Snapshot<'_>> {
        let (step, earlier) = self.record.steps.get(..number)?.split_last()?;
        let given =
            |state: &State| matches!(state.need(), Some((_, Need::ModelReply))).then(|| state.prompt());
        let (mut before, mut prompt) = (self.start.clone(), None);
        for step in earlier {
            before.apply(step);
            prompt = given(&before).or(prompt);
        }
        let mut after = before.clone();
        after.apply(step);
        if !matches!(step.input(), Some(Input::Replied(_, Reply::Said(_)))) {
            prompt = given(&after).or(prompt);
        }
        let is_on_web = earlier.iter().chain([step]).rev().find_map(|step| match step.input()? {
            Input::Replied(_, Reply::Saw(_) | Reply::SawSame) => Some(false),
            Input::Replied(_, Reply::Visited(Visit::Shown(_) | Visit::Same)) => Some(true),
            _ => None,
        });
        let is_on_web = is_on_web.unwrap_or(after.latest_observation().is_none());
        Some(Snapshot { step, before, after, prompt, is_on_web })
    }
}

impl Snapshot<'_> {
    /// The task after this step.
    pub fn state(&self) -> Vec<Text> {
        let state = &self.after;
        let progress = match (state.end().map(|status| status.name()), state.need()) {
            (Some(status), _) => text!("Ended as {status}", "Terminou como {status}"),
            (None, Some((_, need))) => text!("Waits for {it}", "Espera {it}", it = describe_need(need)),
            (None, None) => text!("Set aside", "Posta de lado"),
        };
        let (actions, worked) = (state.spent().0, seconds(state.spent().1));
        let rules = serde_json::json!(state.rules());
        let grants = serde_json::json!(state.grants());
        vec![
            progress,
            text!("Mode: {it}", "Modo: {it}", it = Mode::of(state.families()).label()),
            text!("Actions: {actions}, in {worked} of work", "Ações: {actions}, em {worked} de trabalho"),
            match state.has_read_third_party() {
                true => text!("Third-party content: read", "Conteúdo de terceiros: lido"),
                false => text!("Third-party content: none yet", "Conteúdo de terceiros: ainda nenhum"),
            },
            text!("Settings: {rules}", "Definições: {rules}"),
            text!("Granted for this task: {grants}", "Concedido para esta tarefa: {grants}"),
        ]
    }

    /// The latest observation, of an app or a web page, whole and not only the part that the model got.
    pub fn observation(&self) -> Vec<Text> {
        if let Some(page) = self.after.latest_page().filter(|_| self.is_on_web) {
            let (title, url) = (quote(&page.title), quote(&page.url));
            let heading = text!("Page {title}, at {url}", "Página {title}, em {url}");
            return [heading]
                .into_iter()
                .chain(page.lines().map(barred))
                .chain(listed(&page.elements))
                .collect();
        }
        let Some(seen) = self.after.latest_observation() else {
            return vec![text!("Nothing has been observed yet.", "Ainda nada foi observado.")];
        };
        let app = quote(&seen.app.app.name);
        let title = quote(seen.window.as_ref().map_or("", |window| &window.title));
        let heading = text!("App {app}, window {title}", "Aplicação {app}, janela {title}");
        [heading].into_iter().chain(list::hindrance(seen.visibility)).chain(listed(&seen.elements)).collect()
    }

    /// What the action that ends in this step changed, or else how this step's observation differs from the last.
    pub fn diff(&self) -> Vec<Text> {
        let finish = self.step.events.iter().find_map(|event| match event {
            Event::ActionFinished(finish) => Some(finish),
            _ => None,
        });
        let of_look = || match self.is_on_web {
            true => {
                Some(of_elements(&self.before.latest_page()?.elements, &self.after.latest_page()?.elements))
            }
            false => Some(diff(self.before.latest_observation()?, self.after.latest_observation()?)),
        };
        match (finish.map(|it| it.changes.clone()).or_else(of_look).unwrap_or_default().as_slice(), finish) {
            // An app that opened, or a new page, is not compared with what was there before.
            ([], Some(finish)) => vec![finish.summary.0.clone()],
            ([], None) => vec![text!("No visible changes", "Sem alterações visíveis")],
            (changes, _) => changes.iter().map(Change::describe).collect(),
        }
    }

    /// The model's instructions and turns, from the stored words. Each back end lays them out in its own
    /// way, and leaves out older lists.
    pub fn prompt(&self) -> Vec<Text> {
        let Some(prompt) = &self.prompt else {
            return vec![text!("The model has not been asked yet.", "O modelo ainda não foi consultado.")];
        };
        let mut lines = Vec::new();
        let mut section = |heading: Text, words: &str| {
            lines.push(heading);
            lines.extend(words.trim_end().lines().map(barred));
        };
        section(text!("Instructions", "Instruções"), &prompt.instructions);
        for turn in &prompt.turns {
            match &**turn {
                Turn::Person(words) => section(text!("Request", "Pedido"), words),
                Turn::Answer(words) => section(text!("Answer", "Resposta"), words),
                Turn::Call(call) => {
                    let written = format!("{}\n{} {}", call.remark, call.raw.name, call.raw.arguments);
                    section(text!("Call", "Chamada"), written.trim_start());
                    section(text!("Result", "Resultado"), &format!("{}\n{}", call.told, call.view));
                }
            }
        }
        lines
    }

    /// The step as it is stored.
    pub fn record(&self) -> Vec<Text> {
        format!("{:#}", serde_json::json!(self.step)).lines().map(Text::verbatim).collect()
    }
}

fn barred(line: &str) -> Text {
    Text::verbatim(format!("│ {line}"))
}

fn listed(elements: &[Element]) -> impl Iterator<Item = Text> {
    ploy_runtime::screen::numbers(elements)
        .map(|(number, element)| Text::verbatim(list::line(number as usize, element, elements)))
}
