//! Questions and work on a table in a file. The model names the query, and the answer is in code's words, with
//! the conditions that it rests on.

use ploy_ports::{Message, Sampling};
use ploy_runtime::files::table::{Column, ColumnKind, TableAnswer, parted};
use ploy_runtime::files::{FileAnswer, Format, ending_of, file_names, name_of};
use ploy_runtime::lexicon::verbs;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::words::{clip, fold, one_line, words};
use serde_json::{Value, json};

use super::conditions::is_a_truth;
use super::queries::{MAX_KINDS, Query, column, glimpse};
use super::{answer_of, documents, no_way};
use crate::matching::{covers, mentions, same};
use crate::prompts::DATA;
use crate::run::{Flow, Run, SHORT, done, miss};
use crate::skills::forms::entries::{self, AGREED};
use crate::step::{Done, Step, named};

const SHOWN_ROWS: usize = 20;

static CHANGING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "drop, get rid, take * (out|off), add (a|an|one|the row|the line), append, insert, change, replace, update, correct, \
     tir(a|e|ar), retir(a|e|ar), acrescent(a|e|ar), adicion(a|e|ar), ins(ere|ira), mud(a|e|ar), alter(a|e|ar), \
     substitu(i|a|ir), troc(a|ar), corrig(e|ir), atualiz(a|e|ar)",
);
static SORTING: Phrases = Phrases::new("sort, reorder, order (it|the), dedup(e|licate), (re|)orden(a|e|ar)");
static SHOWING: Phrases = Phrases::new(
    "what, which, who, qua(l|is), quem, show, list, tell, give, mostr(a|e|ar), list(a|e|ar), diz, da me",
);

pub fn asks_for_a_change(request: &str) -> bool {
    let said = words(request);
    CHANGING.occurs_in(&said) && (!request.contains('?') || CHANGING.starts(&said[said.len().min(2)..]))
}

/// The person settles what the file leaves in doubt.
fn ask<'a>(run: &mut Run<'a>, arguments: &mut Value) -> Flow<&'a TableAnswer> {
    loop {
        let asked = run.call("query_table", arguments.clone())?;
        let Some(FileAnswer::Table(table)) = answer_of(asked) else {
            return done(asked).and_then(|_| miss(no_way()));
        };
        let Some(doubt) = &table.doubt else { return Ok(table) };
        let (option, yes, no) = match doubt.kind {
            ColumnKind::Date => (
                "day_first",
                text!("The day is first", "O dia vem primeiro"),
                text!("The month is first", "O mês vem primeiro"),
            ),
            _ => (
                "decimal_comma",
                text!("Decimals follow a comma", "Os decimais levam vírgula"),
                text!("Decimals follow a point", "Os decimais levam ponto"),
            ),
        };
        let options = [yes, no].map(|it| it.get(run.lang).to_owned());
        let answer = if arguments[option].is_null() { run.ask(&doubt.describe(), &options)? } else { "" };
        arguments[option] = options
            .iter()
            .position(|it| it == answer)
            .map_or_else(|| miss(doubt.describe()), |at| Ok(json!(at == 0)))?;
    }
}

/// Nothing, if the question is not one for a query.
pub fn work(
    run: &mut Run,
    step: &Step,
    question: &str,
    path: &str,
    saved: Option<&str>,
) -> Flow<Option<Done>> {
    let mut arguments = json!({ "path": path, "limit": 1 });
    let mut table = ask(run, &mut arguments)?;
    if let Some(sheet) = table.sheets.iter().skip(1).find(|it| covers(question, it)) {
        arguments["sheet"] = sheet.as_str().into();
        table = ask(run, &mut arguments)?;
    }
    // The model may forget the file that the request wants made.
    let other = file_names(step.words)
        .into_iter()
        .rfind(|it| !fold(path).ends_with(&fold(name_of(it))) && ending_of(it) == "csv");
    let saved = other.or(saved.filter(|it| {
        !same(name_of(it), name_of(path)) && covers(step.words, it.rsplit_once('.').map_or(it, |it| it.0))
    }));
    let question = &other.map_or_else(|| question.to_owned(), |it| question.replace(it, "CSV"));
    let is_a_follow_up = file_names(step.words).is_empty()
        && !step.before.is_empty()
        && question.split_whitespace().count() <= 5;
    let earlier = if is_a_follow_up { format!("{} / ", clip(step.before, 200)) } else { String::new() };
    let message = format!("{}\nRequest: {earlier}{}", glimpse(&table.columns, question), one_line(question));
    let mut query = Query::read(&run.write(&DATA, &message, SHORT)?, &table.columns);
    if let Some(opening) =
        query.better_opening(question, &table.columns).filter(|_| saved.is_none() || query.verb != "list")
    {
        let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
        let rest = run.write_on(&DATA, &[Message::User(&message)], &opening, sampling)?;
        let apart = if opening.contains(' ') || opening == "count" { '\n' } else { ' ' };
        query = Query::read(&format!("{opening}{apart}{rest}"), &table.columns);
    }
    let arranges = ["sort up", "sort down", "unique"].contains(&query.verb.as_str());
    let is_an_edit = saved.is_none() && asks_for_a_change(question);
    match query.verb.as_str() {
        "sum" | "average" => {}
        "count" | "highest" | "lowest" | "list" if !is_an_edit => {}
        _ if arranges => {}
        _ => return Ok(None),
    }
    query.hold_against(question, &earlier, &table.columns).or_else(miss)?;
    drop_unseconded(run, &format!("{earlier}{question}"), &mut query, &table.columns)?;
    // An order to sort a file, with no other place for the result, is about that file.
    let said = words(question);
    let is_an_order =
        (is_an_edit || SORTING.occurs_in(&said)) && !SHOWING.occurs_in(&said) && query.end.is_none();
    let saved = saved.or((arranges && is_an_order).then_some(path));
    let mut result = ask(run, fill(&mut arguments, &query))?;
    // A value may be only a part of its cell.
    if result.matched == 0 && query.conditions.iter().any(|it| it.contains(" = ")) {
        let is_text = |it: &&mut String| {
            parted(it).is_some_and(|(name, sign, _)| {
                sign == "=" && table.columns.iter().any(|it| it.kind == ColumnKind::Text && it.name == name)
            })
        };
        query.conditions.iter_mut().filter(is_text).for_each(|it| *it = it.replacen(" = ", " contains ", 1));
        result = ask(run, fill(&mut arguments, &query))?;
    }
    let conditions = Some(query.conditions.join(", "))
        .filter(|it| !it.is_empty())
        .map(|it| format!("; {it}"))
        .unwrap_or_default();
    let (matched, total, file) = (result.matched, result.total, named(name_of(path)));
    let basis = text!(
        "({matched} of the {total} rows of {it}{conditions}.)",
        "({matched} das {total} linhas de {it}{conditions}.)",
        it = file
    );
    if matched == 0 && (query.verb != "count" || saved.is_some()) {
        return miss(text!("No row fits. {basis}", "Nenhuma linha corresponde. {basis}", basis = basis));
    }
    let Some(name) = saved else {
        let found = worded(&query, result, run.lang);
        return Ok(Some(Done {
            report: Text::join([found.clone(), basis], "\n"),
            text: Some(found.get(run.lang).to_owned()),
        }));
    };
    if ending_of(name) == "txt" {
        let found = worded(&query, result, run.lang);
        return documents::save(run, step, name, found.get(run.lang)).map(Some);
    }
    let is_in_place = fold(name_of(name)) == fold(name_of(path));
    let (target, is_new) = if is_in_place {
        (path.to_owned(), false)
    } else {
        documents::place(run, step, &format!("{}.csv", name.trim_end_matches(".csv")))?
    };
    // Rewritten, a table would lose the rows that a condition leaves out, and those that are no data.
    let only_arranges = (query.verb.starts_with("sort") || query.verb == "unique")
        && query.conditions.is_empty()
        && query.end.is_none();
    let keeps_all = is_in_place && only_arranges && result.is_all_data && Format::of(path) == Format::Plain;
    if !is_new && !keeps_all {
        return miss(text!(
            "That would lose some of what is in {it}. Name a new file for the result.",
            "Isso faria perder parte do que está em {it}. Indica um ficheiro novo para o resultado.",
            it = named(name_of(&target))
        ));
    }
    (arguments["save_as"], arguments["limit"]) = (target.as_str().into(), json!(limit(&query)));
    run.act("query_table", arguments)?;
    Ok(Some(
        text!(
            "I saved the result in {it}.\n{basis}",
            "Guardei o resultado em {it}.\n{basis}",
            it = named(&run.prompt.scope.short(&target)),
            basis = basis
        )
        .into(),
    ))
}

/// A condition that no word of the request bears out stays only if it comes again when the model is asked about its
/// column alone.
fn drop_unseconded(run: &mut Run, request: &str, query: &mut Query, columns: &[Column]) -> Flow<()> {
    for condition in std::mem::take(&mut query.conditions) {
        let doubted = parted(&condition).and_then(|(name, sign, value)| {
            let is_unsaid =
                sign == "=" && !is_a_truth(value) && !mentions(request, name) && !mentions(request, value);
            let is_of_kinds =
                |it: &&Column| it.values.len() <= MAX_KINDS && it.values.iter().any(|it| it == value);
            Some((column(columns, name).filter(|it| is_unsaid && is_of_kinds(it))?, value))
        });
        if let Some((Column { name, values, .. }, value)) = doubted {
            let (step, values) = (
                Step { words: request, ..Step::default() },
                Vec::from_iter(values.iter().map(String::as_str)),
            );
            if entries::among(run, &step, name, &values, AGREED)? != Some(value) {
                continue;
            }
        }
        query.conditions.push(condition);
    }
    Ok(())
}

fn limit(query: &Query) -> Option<usize> {
    query
        .end
        .map(|it| it.0)
        .or((["highest", "lowest"].contains(&query.verb.as_str()) && query.group_by.is_none()).then_some(1))
}

fn fill<'a>(arguments: &'a mut Value, query: &Query) -> &'a mut Value {
    let (verb, is_grouped) = (query.verb.as_str(), query.group_by.is_some());
    let operation = match verb {
        "sum" | "average" | "count" => Some(verb),
        "highest" if is_grouped => Some("max"),
        "lowest" if is_grouped => Some("min"),
        _ => None,
    };
    let sorts =
        operation.is_none() && verb != "list" && verb != "unique" || query.end.is_some() && is_grouped;
    let fields = json!({
        "where": query.conditions,
        "operation": operation,
        "column": query.column.as_ref().filter(|_| operation.is_some()),
        "group_by": query.group_by.as_ref().filter(|_| operation.is_some()),
        "sort_by": sorts.then(|| query.column.as_deref().unwrap_or("Count")),
        "descending": if operation.is_some() { query.end.is_some_and(|it| it.1) } else { ["highest", "sort down"].contains(&verb) },
        "unique": verb == "unique",
        "limit": limit(query).unwrap_or(SHOWN_ROWS),
    });
    fields.as_object().into_iter().flatten().for_each(|(name, value)| arguments[name] = value.clone());
    arguments
}

fn worded(query: &Query, result: &TableAnswer, lang: Lang) -> Text {
    let figure = |row: &Vec<String>| {
        row.last().map(|it| it.replace('.', if lang == Lang::Pt { "," } else { "." })).unwrap_or_default()
    };
    let (column, first) =
        (query.column.clone().unwrap_or_default(), result.rows.first().map(figure).unwrap_or_default());
    let lines: Vec<_> = match (query.verb.as_str(), &query.group_by) {
        ("sum", None) => return text!("Total of {column}: {first}", "Total de {column}: {first}"),
        ("average", None) => return text!("Average of {column}: {first}", "Média de {column}: {first}"),
        ("count", None) => return Text::verbatim(first),
        ("sum" | "average" | "count" | "highest" | "lowest", Some(_)) => {
            result.rows.iter().map(|row| format!("{}: {}", row[0], figure(row))).collect()
        }
        _ => [&result.headings]
            .into_iter()
            .chain(&result.rows)
            .map(|row| row.iter().map(|it| one_line(it)).collect::<Vec<_>>().join(" | "))
            .collect(),
    };
    Text::verbatim(lines.join("\n") + if result.has_more && limit(query).is_none() { "\n…" } else { "" })
}
