//! Sums and dates, which the model words and code works out.

use ploy_ports::{Message, Sampling};
use ploy_runtime::calculate::{Value, evaluate};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::figures;
use ploy_runtime::words::{clip, words};
use serde_json::json;

use crate::prompts::SUM;
use crate::run::{Flow, Run, SHORT, miss};
use crate::step::{Done, Step};

static WORKING_OUT: Phrases = Phrases::new("calculate, work out, compute, calcula(r|), faz a conta");
const WEEKDAYS: [&str; 7] =
    ["segunda-feira", "terça-feira", "quarta-feira", "quinta-feira", "sexta-feira", "sábado", "domingo"];

/// An expression's result, as the request's language writes it.
pub fn result(run: &mut Run, expression: &str) -> Flow<String> {
    let value = evaluate(expression, &run.prompt.today).or_else(|fault| miss(fault.0))?;
    run.act("calculate", json!({ "expression": expression }))?;
    Ok(match (value, run.lang) {
        (Value::Date(date), Lang::Pt) => {
            format!("{date} ({})", WEEKDAYS[date.weekday().to_monday_zero_offset() as usize])
        }
        (_, Lang::Pt) => value.to_string().replace('.', ","),
        _ => value.to_string(),
    })
}

pub fn expression(run: &mut Run, step: &Step, last: &str) -> Flow<Option<String>> {
    // The lines below a finding are its source.
    let last = figures(last.lines().next().unwrap_or_default())
        .pop()
        .map(|it| format!("Last result: {}\n", it.value))
        .unwrap_or_default();
    let message = format!("Today: {}\n{last}Request: {}", run.prompt.today, clip(step.words, 1_000));
    let mut reply = run.write(&SUM, &message, SHORT)?;
    // An order to work something out, with figures to do it, is begun for the model.
    if let [first, _, ..] = &figures(step.words)[..]
        && reply == "none"
        && WORKING_OUT.occurs_in(&words(step.words))
    {
        let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
        reply =
            first.value.clone() + &run.write_on(&SUM, &[Message::User(&message)], &first.value, sampling)?;
    }
    Ok(Some(reply).filter(|it| evaluate(it, &run.prompt.today).is_ok() || it.contains(char::is_numeric)))
}

/// Nothing, if the step doesn't give the figures.
pub fn work_out(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let Some(expression) = expression(run, step, step.result)? else { return Ok(None) };
    let result = result(run, &expression)?;
    Ok(Some(Done { report: Text::verbatim(format!("{expression} = {result}")), ..Done::answer(result) }))
}
