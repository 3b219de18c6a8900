//! `ploy replay`.

mod debugger;
mod other_settings;
mod views;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use ploy_replay::{Difference, Replay, describe_event};
use ploy_runtime::stored::RULES_VERSION;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Lang, Text};
use ploy_runtime::words::clip;
use serde_json::{Value, json};

use self::other_settings::OtherSettings;
use self::views::View;
use super::journal;
use crate::context::{Context, help};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = journal::task_help())]
    task: String,
    #[arg(long, value_name = "STEP", help = help(text!("Go to this step of the timeline", "Vai para este passo da cronologia")))]
    at: Option<usize>,
    #[arg(long, value_name = "SEQ", conflicts_with = "at", help = help(text!(
        "Go to the event with this seq in the JSON output",
        "Vai para o evento com este seq na saída JSON"
    )))]
    event: Option<usize>,
    #[arg(long, value_name = "VIEW", value_delimiter = ',', ignore_case = true, help = help(text!(
        "What to show at that step, or at the last",
        "O que mostrar nesse passo, ou no último"
    )))]
    show: Vec<View>,
    #[arg(long, conflicts_with_all = ["json", "show"], help = help(text!(
        "Step through the task with commands",
        "Percorre a tarefa passo a passo, com comandos"
    )))]
    step: bool,
    #[arg(long, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
    #[command(flatten)]
    other_settings: OtherSettings,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let (replay, _) = journal::load(&journal::open(context)?, &args.task)?;
    // The process is about to end, and freeing every observation one by one is slow.
    let replay = ManuallyDrop::new(replay);
    let (events, steps) = (replay.steps_of_events(), replay.record.steps.len());
    let at = match views::locate(args.at, args.event, &events, steps) {
        Ok(at) => at,
        Err(why) => return Ok(context.misuse(&why)),
    };
    let difference = replay.first_difference();
    let identical = difference.is_none() && replay.damage().is_none();
    // Where the record already differs, what settings would do can't be told from what the code does.
    let change =
        args.other_settings.change()?.filter(|_| identical).map(|change| replay.first_change(change));

    let views = match (&args.show[..], at) {
        ([], Some(_)) => vec![View::Step, View::State, View::Diff],
        ([], None) if !args.json && change.is_none() => vec![View::Timeline],
        (views, _) => views.to_vec(),
    };
    let shown = views.iter().map(|view| (view.name(), view.lines(&replay, at.unwrap_or(steps))));
    let lang = context.lang;
    if args.json {
        let mut report = json!({
            "task": replay.record.id.to_string(),
            "identical": identical,
            "events": events.len(),
            "steps": steps,
            "difference": difference.as_ref().map(|it| difference_json(it, lang)),
            "damage": replay.damage().map(|fault| fault.0.get(lang)),
        });
        if let Some(change) = &change {
            report["change"] = change.as_ref().map(|it| difference_json(it, lang)).into();
        }
        for (name, lines) in shown {
            report[name] = lines.iter().map(|line| line.get(lang)).collect();
        }
        output::print_json(&report);
    } else {
        if args.step {
            debugger::run(&replay, at.or(difference.as_ref().map(|it| it.step)).unwrap_or(1), context);
        } else {
            shown.for_each(|(_, lines)| {
                context.say(&Text::join(lines.into_iter().chain([Text::default()]), "\n"))
            });
        }
        conclusion(&replay, difference.as_ref(), change).iter().for_each(|line| context.say(line));
    }
    Ok(if identical { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn conclusion(
    replay: &Replay,
    difference: Option<&Difference>,
    change: Option<Option<Difference>>,
) -> Vec<Text> {
    let (task, steps) = (replay.record.id, replay.record.steps.len());
    let mut lines = Vec::from_iter(replay.damage().map(|fault| fault.0.clone()));
    if let Some(difference) = difference {
        let step = difference.step;
        lines.push(text!(
            "The replay differs at step {step} of {steps}.",
            "A reprodução difere no passo {step} de {steps}."
        ));
        lines.extend(sides(difference, [text!("Expected", "Esperado"), text!("Actual", "Obtido")]));
        let recorded = difference.rules;
        let cause = match difference.rules_changed() {
            true => text!(
                "Ploy's rules have changed: that step was decided by version {recorded}, and these are version {RULES_VERSION}. The difference need not be a fault.",
                "As regras do Ploy mudaram: esse passo foi decidido pela versão {recorded}, e estas são a versão {RULES_VERSION}. A diferença pode não ser uma falha."
            ),
            false => text!(
                "Ploy's rules have not changed since, so the record was altered or Ploy has a fault.",
                "As regras do Ploy não mudaram entretanto, por isso o registo foi alterado ou o Ploy tem uma falha."
            ),
        };
        lines.push(
            cause
                .then(text!("Look with `ploy replay {task} --step`.", "Vê com `ploy replay {task} --step`.")),
        );
    } else if lines.is_empty() {
        lines.push(text!(
            "Task {task} replays identically. Steps recomputed: {steps}.",
            "A tarefa {task} reproduz-se de forma idêntica. Passos recalculados: {steps}."
        ));
    }
    match change {
        Some(Some(change)) => {
            let step = change.step;
            lines.push(text!(
                "The other settings first change step {step}.",
                "As outras definições mudam primeiro o passo {step}."
            ));
            lines.extend(sides(&change, [text!("It was", "Foi"), text!("It would be", "Seria")]));
        }
        Some(None) => lines.push(text!(
            "The other settings change no verdict.",
            "As outras definições não mudam nenhum veredicto."
        )),
        None => {}
    }
    lines
}

fn sides(difference: &Difference, labels: [Text; 2]) -> Vec<Text> {
    let field = difference.field();
    let values = [field.as_ref().map(|it| &it.expected), field.as_ref().map(|it| &it.actual)];
    let mut lines = Vec::new();
    for ((label, event), value) in labels.iter().zip([&difference.expected, &difference.actual]).zip(values) {
        let told = event.as_ref().map_or_else(|| text!("nothing", "nada"), describe_event);
        lines.push(text!("  {label}: {told}", "  {label}: {told}", label = label, told = told));
        let part = field.as_ref().zip(value).map(|(field, value)| format!("      {} = {value}", field.path));
        lines.extend(part.map(|part| Text::verbatim(clip(&part, 300))));
    }
    lines
}

fn difference_json(difference: &Difference, lang: Lang) -> Value {
    let told = |event: &Option<_>| event.as_ref().map(|event| describe_event(event).get(lang).to_owned());
    let field =
        difference.field().map(|it| json!({ "path": it.path, "expected": it.expected, "actual": it.actual }));
    json!({
        "step": difference.step,
        "expected": told(&difference.expected),
        "actual": told(&difference.actual),
        "field": field,
        "rules": { "recorded": difference.rules, "current": RULES_VERSION, "changed": difference.rules_changed() },
    })
}
