//! Progress lines, a streamed answer, and cards as prompts.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use ploy_actors::task::TaskHandle;
use ploy_runtime::card::{Answer, Card, option};
use ploy_runtime::event::{Event, Input, Need, Reply, Step};
use ploy_runtime::ids::Ticket;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::view::{card_lines, progress_lines};
use ploy_runtime::words::{fold, one_line};

use super::presenter::Presenter;
use crate::context::Context;
use crate::output;

/// The most piped answers that wait for their cards.
const MAX_AHEAD: usize = 1_000;

pub struct PlainPresenter<'a> {
    context: &'a Context,
    card: Option<(Ticket, Card)>,
    /// Lines from a pipe or a file. What is typed at a terminal ahead of a card answers nothing.
    ahead: VecDeque<String>,
    input_ended: bool,
    /// The part of the model's current reply that is already on the screen.
    streamed: String,
    mid_line: bool,
}

impl<'a> PlainPresenter<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            card: None,
            ahead: VecDeque::new(),
            input_ended: false,
            streamed: String::new(),
            mid_line: false,
        }
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.mid_line = text.chars().last().map_or(self.mid_line, |last| last != '\n');
        output::write(text)
    }

    fn say(&mut self, text: &Text) -> io::Result<()> {
        let lead = if self.mid_line { "\n" } else { "" };
        self.write(&format!("{lead}{}\n", text.get(self.context.lang)))
    }

    fn show_card(&mut self, card: &Card) -> io::Result<()> {
        self.say(&Text::default())?;
        card_lines(card).iter().try_for_each(|line| self.say(line))?;
        for (number, choice) in (1..).zip(card.options()) {
            let label = one_line(choice.label.get(self.context.lang));
            let reason = match card {
                Card::Choice { alternatives, .. } => alternatives.iter().find(|it| it.app.id == choice.id),
                _ => None,
            };
            let reason = reason.map(|it| text!(" ({why})", " ({why})", why = it.reason)).unwrap_or_default();
            self.say(&text!("  {number}) {label}{why}", "  {number}) {label}{why}", why = reason))?;
        }
        self.prompt(card)
    }

    fn prompt(&mut self, card: &Card) -> io::Result<()> {
        let prompt = match card {
            Card::Question { .. } => text!("Your answer: ", "A tua resposta: "),
            _ => text!("Choose a number: ", "Escolhe um número: "),
        };
        self.write(prompt.get(self.context.lang))
    }

    /// Gives the open card the lines that wait for it.
    fn serve(&mut self, task: &TaskHandle) -> io::Result<()> {
        while let Some((ticket, card)) = self.card.clone()
            && let Some(line) = self.ahead.pop_front()
        {
            // A terminal has echoed the line break already.
            self.mid_line &= !io::stdin().is_terminal();
            match understand(&line, &card) {
                Some(answer) => {
                    self.card.take_if(|(_, card)| !card.awaits_access());
                    task.answer(ticket, answer);
                }
                None => self.prompt(&card)?,
            }
        }
        if self.input_ended && self.ahead.is_empty() {
            task.leave();
        }
        Ok(())
    }
}

impl Presenter for PlainPresenter<'_> {
    fn step(&mut self, step: &Step, task: &TaskHandle) -> io::Result<()> {
        for event in &step.events {
            match event {
                Event::Awaiting(ticket, Need::Answer(card)) | Event::CardRevised(ticket, card) => {
                    self.card = Some((*ticket, card.clone()));
                    self.show_card(card)?;
                }
                Event::Awaiting(..) => self.card = None,
                Event::Received(Input::Replied(_, Reply::Said(said))) if !said.calls.is_empty() => {
                    if self.streamed.trim().is_empty() && !said.text.trim().is_empty() {
                        self.say(&Text::verbatim(format!("\n{}", said.text.trim())))?;
                    }
                    self.streamed.clear()
                }
                Event::TaskEnded { answer, .. } => {
                    // The agent may add a paragraph to what the model wrote.
                    let added = answer.0.strip_prefix(self.streamed.trim());
                    let unseen =
                        added.filter(|it| it.is_empty() || it.starts_with('\n')).unwrap_or(&answer.0);
                    if !unseen.is_empty() {
                        self.say(&Text::verbatim(format!("\n{}", unseen.trim_start_matches('\n'))))?;
                    }
                    self.say(&Text::default())?;
                }
                _ => {}
            }
            progress_lines(event).iter().try_for_each(|line| self.say(line))?;
        }
        self.serve(task)
    }

    fn words(&mut self, words: &str) -> io::Result<()> {
        let is_first = self.streamed.trim().is_empty();
        self.streamed.push_str(words);
        match words.trim_start() {
            "" if is_first => Ok(()),
            words if is_first => self.write(&format!("\n{words}")),
            _ => self.write(words),
        }
    }

    /// Behind a bar, so that it can't pass for a card.
    fn output(&mut self, output: &str) -> io::Result<()> {
        output.split_inclusive('\n').try_for_each(|piece| {
            self.write(&format!("{}{piece}", if self.mid_line { "" } else { "    │ " }))
        })
    }

    fn line(&mut self, line: String, task: &TaskHandle) -> io::Result<()> {
        if (self.card.is_some() || !io::stdin().is_terminal()) && self.ahead.len() < MAX_AHEAD {
            self.ahead.push_back(line);
        }
        self.serve(task)
    }

    fn end_of_input(&mut self, task: &TaskHandle) {
        self.input_ended = true;
        if self.ahead.is_empty() {
            task.leave();
        }
    }
}

/// An option's number, id or label, a yes or a no, or for a question anything. Enter alone is no answer.
fn understand(line: &str, card: &Card) -> Option<Answer> {
    let folded = fold(line);
    let meant = match (card, folded.as_str()) {
        (Card::Question { .. }, other) => other,
        (_, "y" | "yes" | "s" | "sim") => option::ALLOW,
        (_, "n" | "no" | "nao") => option::DENY,
        (_, other) => other,
    };
    let options = card.options();
    let named =
        options.iter().find(|it| [&it.id, &it.label.en, &it.label.pt].iter().any(|name| fold(name) == meant));
    let numbered = || options.get(meant.parse::<usize>().ok()?.checked_sub(1)?);
    let answer = named
        .or_else(numbered)
        .map_or_else(|| Answer::Words(line.to_owned()), |it| Answer::Option(it.id.clone()));
    card.accepts(&answer).then_some(answer)
}
