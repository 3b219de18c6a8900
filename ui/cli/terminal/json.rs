//! `--json`: an event a line on standard output, and an answer a line on standard input.

use std::io;

use ploy_actors::task::TaskHandle;
use ploy_runtime::card::Answer;
use ploy_runtime::event::Step;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text;
use ploy_runtime::view::JsonView;
use serde_json::Value;

use super::presenter::Presenter;
use crate::context::Context;
use crate::output;

pub struct JsonPresenter<'a> {
    context: &'a Context,
    view: JsonView,
}

impl<'a> JsonPresenter<'a> {
    pub fn new(context: &'a Context, task: &TaskHandle) -> Self {
        let mut view = JsonView::new(task.task, context.lang);
        // A resumed task's numbers go on from those that it already gave out.
        task.earlier.iter().for_each(|step| drop(view.events(step)));
        Self { context, view }
    }
}

impl Presenter for JsonPresenter<'_> {
    fn step(&mut self, step: &Step, _: &TaskHandle) -> io::Result<()> {
        self.view.events(step).iter().try_for_each(output::write_json)
    }

    fn words(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    /// It is no event, as the journal has only what the model gets of it.
    fn output(&mut self, printed: &str) -> io::Result<()> {
        io::Write::write_all(&mut io::stderr(), output::inert(printed).as_bytes())
    }

    fn line(&mut self, line: String, task: &TaskHandle) -> io::Result<()> {
        match read_answer(&line) {
            Some((card, answer)) => task.answer(card, answer),
            None if line.is_empty() => {}
            None => self.context.warn(&text!(
                r#"That line is not an answer, so nothing changed. Write {{"card": ID, "option": "allow"}}, or "text" in place of "option" for a question."#,
                r#"Essa linha não é uma resposta, por isso nada mudou. Escreve {{"card": ID, "option": "allow"}}, ou "text" em vez de "option" numa pergunta."#
            )),
        }
        Ok(())
    }

    fn end_of_input(&mut self, task: &TaskHandle) {
        task.leave();
    }
}

fn read_answer(line: &str) -> Option<(Ticket, Answer)> {
    let fields: Value = serde_json::from_str(line).ok()?;
    let card = fields["card"].as_u64().or_else(|| fields["card"].as_str()?.parse().ok())?;
    let answer = match (&fields["option"], &fields["text"]) {
        (Value::String(option), Value::Null) => Answer::Option(option.clone()),
        (Value::Null, Value::String(words)) => Answer::Words(words.clone()),
        _ => return None,
    };
    Some((Ticket(card.try_into().ok()?), answer))
}
