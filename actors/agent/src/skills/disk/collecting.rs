//! Takes the same fields out of several documents, for a table or a total. Each value must stand in its document.

use ploy_runtime::files::{EntryKind, ending_of, file_names};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{best_passages, figures};
use ploy_runtime::words::{one_line, words};
use serde_json::{Value, json};

use super::choosing::{self, none_found};
use super::facts::some;
use super::folders::Folder;
use super::{Operation, documents};
use crate::document;
use crate::matching::{copied, fields, shares_a_word};
use crate::prompts::FIELDS;
use crate::run::{Flow, Run, SHORT, miss};
use crate::sheet::Sheet;
use crate::skills::sums;
use crate::step::{Done, Step, named};
use crate::window::{self, Kind};

const MAX_DOCUMENTS: usize = 30;
const READ_CHARS: usize = 1_200;

pub fn work(run: &mut Run, step: &Step, operation: Operation, saved: Option<&str>) -> Flow<Done> {
    let is_the_result = saved.is_some_and(|it| file_names(step.words) == [it]);
    if file_names(step.words).first().is_some_and(|it| documents::is_a_table(it))
        && !is_the_result
        && (operation.verb == "total" || file_names(step.words).len() > 1)
    {
        return documents::consult(run, step, Operation { verb: "table", object: "?", ..operation }, saved);
    }
    let (wanted, described) =
        operation.object.split_once(" from ").unwrap_or((operation.object, operation.to));
    if described.is_empty() {
        return documents::consult(run, step, Operation { verb: "table", object: "?", to: "" }, saved);
    }
    let (mut folder, mut files) = choosing::files(run, step, described, "")?;
    if let Some(inside) = files.iter().find(|it| it.kind == EntryKind::Folder) {
        folder = Folder::list(run, &folder.path_of(&inside.path), None, None)?.whole()?;
        files = folder.entries.iter().filter(|it| it.kind == EntryKind::File).collect();
    }
    if !files.is_empty() && files.iter().all(|it| documents::is_a_table(&it.path))
        || files.is_empty() && operation.verb == "total"
    {
        return documents::consult(
            run,
            step,
            Operation { verb: "table", object: if files.is_empty() { "?" } else { described }, to: "" },
            saved,
        );
    }
    files.retain(|it| !documents::is_a_table(&it.path));
    if files.is_empty() {
        return miss(none_found(described));
    } else if files.len() > MAX_DOCUMENTS {
        return miss(text!(
            "I can read {MAX_DOCUMENTS} documents at a time.",
            "Só leio {MAX_DOCUMENTS} documentos de cada vez."
        ));
    }
    let saved = file_names(step.words).pop().or(saved).filter(|it| !ending_of(it).is_empty());
    let is_for_a_sheet = saved.is_none()
        && operation.verb == "collect"
        && shares_a_word(step.words, "sheet spreadsheet folha planilha");
    let mut names: Vec<_> = wanted
        .split([',', '|'])
        .flat_map(|it| it.split(" and "))
        .map(one_line)
        .filter(|it| !it.is_empty())
        .collect();
    let place = is_for_a_sheet.then(|| in_sheet(run, &mut names)).transpose()?;
    let mut rows = Vec::new();
    for file in &files {
        let whole = document::read_file(run, &folder.path_of(&file.path))?;
        let text = if whole.len() > READ_CHARS {
            best_passages(&format!("{wanted} total"), &whole, READ_CHARS)
        } else {
            whole
        };
        let reply =
            run.write(&FIELDS, &format!("{}\n---\nFields: {}", text.trim(), names.join(", ")), SHORT)?;
        let value = |name: &String| {
            fields(&reply, name).next().filter(|it| *it != "none").and_then(|it| copied(&text, it))
        };
        rows.push(names.iter().map(|name| value(name).map(one_line).unwrap_or_default()).collect::<Vec<_>>());
    }
    let lacking: Vec<_> =
        files.iter().zip(&rows).filter(|(_, row)| row.iter().any(String::is_empty)).map(|it| *it.0).collect();
    let lacks = text!(
        "I didn't find every field in {it}.",
        "Não encontrei todos os campos em {it}.",
        it = some(&lacking)
    );
    let lines: Vec<_> =
        files.iter().zip(&rows).map(|(file, row)| format!("{}: {}", file.path, row.join(" | "))).collect();
    let count = rows.len();
    let report = match (operation.verb, saved, place) {
        ("total", ..) => {
            let amounts: Option<Vec<_>> =
                rows.iter().map(|row| Some(figures(row.last()?).pop()?.value)).collect();
            let Some(amounts) = amounts else { return miss(lacks) };
            let total = sums::result(run, &format!("sum({})", amounts.join(", ")))?;
            return Ok(Done {
                report: Text::verbatim(format!("Total: {total}\n{}", lines.join("\n"))),
                text: Some(total),
            });
        }
        (_, Some(name), _) => {
            let (path, is_new) = documents::place(run, step, name)?;
            if !is_new {
                return miss(text!(
                    "{it} already exists. Name a new file.",
                    "{it} já existe. Indica um ficheiro novo.",
                    it = named(name)
                ));
            }
            let line =
                |cells: &Vec<String>| cells.iter().map(|it| as_csv(it)).collect::<Vec<_>>().join(",") + "\n";
            let text: String = [&names].into_iter().chain(&rows).map(line).collect();
            run.act("write_file", json!({ "path": path, "text": text }))?;
            text!(
                "I wrote {count} rows in {it}.",
                "Escrevi {count} linhas em {it}.",
                it = named(&run.prompt.scope.short(&path))
            )
        }
        (.., Some((at, needs_headings))) => {
            let rows: Vec<Vec<_>> = needs_headings
                .then_some(&names)
                .into_iter()
                .chain(&rows)
                .map(|row| row.iter().map(|it| as_cell(it)).collect())
                .collect();
            run.act("write_cells", json!({ "at": at, "rows": rows }))?;
            text!("I added {count} rows to the sheet.", "Acrescentei {count} linhas à folha.")
        }
        _ => Text::verbatim(lines.join("\n")),
    };
    Ok(Done {
        report: Text::join([report].into_iter().chain((!lacking.is_empty()).then_some(lacks)), "\n"),
        text: Some(lines.join("\n")),
    })
}

/// The cell under all that the open sheet holds, and whether it is empty. Its headings are the fields.
fn in_sheet(run: &mut Run, names: &mut Vec<String>) -> Flow<(String, bool)> {
    run.act("observe", json!({}))?;
    if window::kind(&run.screen) != Kind::Sheet {
        return miss(text!(
            "I see no sheet in front. Open one, or name a CSV file.",
            "Não vejo nenhuma folha à frente. Abre uma, ou indica um ficheiro CSV."
        ));
    }
    let sheet = Sheet::read(run)?;
    let rows = sheet.rows();
    let Some((headings, last)) = rows.iter().rev().max_by_key(|row| row.len()).zip(rows.last()) else {
        return Ok(("A1".into(), true));
    };
    if headings.iter().any(|it| it.number.is_some())
        || headings.windows(2).any(|pair| pair[1].at.column != pair[0].at.column + 1)
    {
        return miss(text!("I couldn't tell which columns to fill.", "Não percebi que colunas preencher."));
    }
    *names = headings.iter().map(|it| one_line(&it.shown)).collect();
    Ok((
        ploy_runtime::screen::sheet::Address { row: last[0].at.row + 1, ..headings[0].at }.to_string(),
        false,
    ))
}

/// An amount is a number, and anything else stays text.
fn as_cell(value: &str) -> Value {
    let amount = figures(value).pop().filter(|_| {
        ploy_runtime::files::table::is_number(value)
            && !value.starts_with(['0', '-', '+', '('])
            && words(value).len() <= 4
    });
    amount
        .and_then(|it| it.value.parse::<f64>().ok())
        .map_or_else(|| value.trim_start_matches('=').into(), Value::from)
}

fn as_csv(value: &str) -> String {
    let is_a_formula =
        value.starts_with(['=', '+', '-', '@']) && !ploy_runtime::files::table::is_number(value);
    let value = if is_a_formula { format!("'{value}") } else { value.to_owned() };
    if value.contains([',', ';', '"']) { format!("\"{}\"", value.replace('"', "\"\"")) } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_documents_words_stay_text_in_a_table() {
        assert_eq!(["=A1", "-3,50", "a \"b\""].map(as_csv), ["'=A1", "\"-3,50\"", "\"a \"\"b\"\"\""]);
        assert_eq!(["215,50 €", "=A1", "007"].map(as_cell), [json!(215.5), json!("A1"), json!("007")]);
    }
}
