//! The rows of a CSV file or a workbook's sheet, for the runtime to work on.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;

use ploy_ports::{FileJob, Parser};
use ploy_runtime::fault;
use ploy_runtime::files::table::{self, MAX_SAVED_ROWS, Row, Source, TableAnswer, TableQuery, is_number};
use ploy_runtime::files::{Format, ending_of};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, fold, one_line, quote};
use serde::{Deserialize, Serialize};

use crate::{faults, paths, reading};

const MAX_CSV_BYTES: u64 = 4_000_000_000;
const SNIFFED_BYTES: u64 = 64 << 10;
/// A quotation mark that is never closed would make one cell of the rest of the file.
const MAX_ROW_BYTES: usize = 1_000_000;
/// Read after the file. It is a row of its own, unless a quotation mark is still open.
const END: &str = "\n\0";

/// A line of what the parser prints for a workbook.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Printed {
    Sheet(String),
    Row(u64, Vec<String>),
}

fn lines(printed: &[u8]) -> impl Iterator<Item = Printed> {
    printed.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

pub fn as_text(printed: &[u8]) -> String {
    let line = |line| match line {
        Printed::Sheet(name) => format!("# {}\n", one_line(&name)),
        Printed::Row(_, cells) => cells.iter().map(|it| one_line(it)).collect::<Vec<_>>().join(" | ") + "\n",
    };
    lines(printed).map(line).collect()
}

struct Sheet<'a> {
    printed: &'a [u8],
    name: &'a str,
}

impl Source for Sheet<'_> {
    fn delimiter(&self) -> Option<u8> {
        None
    }

    fn each(&mut self, visit: &mut dyn FnMut(Row) -> ControlFlow<()>) -> Result<(), Fault> {
        let mut own = lines(self.printed)
            .skip_while(|it| !matches!(it, Printed::Sheet(name) if name == self.name))
            .skip(1);
        let _ = own.try_for_each(|line| match line {
            Printed::Row(line, cells) => {
                visit(Row { line, cells: &cells.iter().map(String::as_str).collect::<Vec<_>>() })
            }
            Printed::Sheet(_) => ControlFlow::Break(()),
        });
        Ok(())
    }
}

struct Csv<'a> {
    file: File,
    path: &'a str,
    delimiter: u8,
    is_crlf: bool,
    job: &'a FileJob<'a>,
}

impl Source for Csv<'_> {
    fn delimiter(&self) -> Option<u8> {
        Some(self.delimiter)
    }

    fn each(&mut self, visit: &mut dyn FnMut(Row) -> ControlFlow<()>) -> Result<(), Fault> {
        let (scope, path) = (self.job.scope, self.path);
        self.file.rewind().map_err(|error| faults::of(scope, path, &error))?;
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .buffer_capacity(SNIFFED_BYTES as usize);
        let (mut reader, mut record) = (
            builder.from_reader(reading::decoded(&self.file).chain(END.as_bytes()).take(0)),
            csv::StringRecord::new(),
        );
        let mut line = 0;
        loop {
            reader.get_mut().set_limit(2 * MAX_ROW_BYTES as u64);
            match reader.read_record(&mut record).map_err(csv::Error::into_kind) {
                Ok(true) if record.as_slice() != END.trim_start() => {}
                Ok(_) => return Ok(()),
                Err(csv::ErrorKind::Io(error)) => return Err(faults::of(scope, path, &error)),
                Err(_) => return Err(faults::not_utf8(scope, path)),
            }
            // The reader has passed the row's line break, unless that is the second half of a Windows one.
            let is_open = record.as_slice().ends_with(END);
            let passed =
                record.as_slice().matches('\n').count() as u64 + u64::from(!self.is_crlf && !is_open);
            line = (line + 1).max(reader.position().line().saturating_sub(passed));
            if record.as_slice().len() > MAX_ROW_BYTES || is_open {
                return Err(fault!(
                    "A quotation mark on line {line} is never closed. Close it, or remove it.",
                    "Há umas aspas na linha {line} que nunca fecham. Fecha-as, ou remove-as."
                ));
            } else if line % 4_096 == 0 && self.job.stop.is_cancelled() {
                return Err(ploy_ports::faults::stopped());
            } else if visit(Row { line, cells: &record.iter().collect::<Vec<_>>() }).is_break() {
                return Ok(());
            }
        }
    }
}

/// The answer, and the file's delimiter.
pub fn answer(
    path: &str,
    query: &TableQuery,
    parser: Parser,
    job: &FileJob,
) -> Result<(TableAnswer, Option<u8>), Fault> {
    let scope = job.scope;
    match Format::of(path) {
        Format::Plain => {
            let unread = |error| faults::of(scope, path, &error);
            let (file, found) = paths::open(Path::new(path)).map_err(unread)?;
            let mut start = Vec::new();
            reading::decoded(&file).take(SNIFFED_BYTES).read_to_end(&mut start).map_err(unread)?;
            if found.len() > MAX_CSV_BYTES {
                return Err(faults::too_large(scope, path, MAX_CSV_BYTES));
            } else if start.contains(&0) {
                return Err(faults::binary(scope, path));
            }
            let start = String::from_utf8_lossy(&start);
            let is_crlf = start.contains("\r\n");
            let delimiter = table::delimiter(&start.replace("\r\n", "\n").replace('\r', "\n"));
            Ok((table::answer(query, &mut Csv { file, path, delimiter, is_crlf, job })?, Some(delimiter)))
        }
        Format::Workbook => {
            let (printed, _) = reading::parsed(path, parser, scope, job.stop)?;
            let names = printed.split(|byte| *byte == b'\n').filter(|line| line.starts_with(b"\""));
            let mut sheets: Vec<String> =
                names.filter_map(|line| serde_json::from_slice(line).ok()).collect();
            let wanted = query.sheet.as_deref().map(fold);
            let Some(index) =
                sheets.iter().position(|it| wanted.as_ref().is_none_or(|name| *name == fold(it)))
            else {
                let names = sheets.iter().map(|it| quote(&clip(it, 60))).collect::<Vec<_>>().join(", ");
                return Err(fault!(
                    "There is no such sheet. Those that hold anything are: {names}.",
                    "Essa folha não existe. As que têm conteúdo são: {names}."
                ));
            };
            sheets[..=index].rotate_right(1);
            let answer = table::answer(query, &mut Sheet { printed: &printed, name: &sheets[0] })?;
            Ok((TableAnswer { sheets, ..answer }, None))
        }
        _ => Err(fault!(
            "{it} is not a table. Tables are CSV, XLSX and ODS files.",
            "{it} não é uma tabela. As tabelas são ficheiros CSV, XLSX e ODS.",
            it = faults::named(scope, path)
        )),
    }
}

/// The result as the file `to`, in the notation of the one that it comes from.
pub fn as_csv(
    from: &str,
    query: &TableQuery,
    to: &str,
    parser: Parser,
    job: &FileJob,
) -> Result<String, Fault> {
    let (mut answer, delimiter) = answer(from, query, parser, job)?;
    if let Some(doubt) = answer.doubt {
        return Err(Fault(doubt.describe()));
    } else if answer.has_more && query.limit == MAX_SAVED_ROWS {
        return Err(fault!(
            "The result has more than {MAX_SAVED_ROWS} rows, so it was not saved. Narrow it with a condition.",
            "O resultado tem mais de {MAX_SAVED_ROWS} linhas, por isso não foi guardado. Restringe-o com uma condição."
        ));
    }
    if delimiter == Some(b';') && (query.operation.is_some() || query.group_by.is_some()) {
        answer.rows.iter_mut().filter_map(|row| row.last_mut()).for_each(|it| *it = it.replace('.', ","));
    }
    // In a workbook it was text, and a spreadsheet would run it from a CSV file.
    let is_a_formula = |cell: &str| {
        delimiter.is_none() && cell.starts_with(['=', '+', '-', '@']) && cell.len() > 1 && !is_number(cell)
    };
    let mark = if ending_of(to) == "tsv" { b'\t' } else { delimiter.unwrap_or(b',') };
    let mut writer = csv::WriterBuilder::new().delimiter(mark).from_writer(Vec::new());
    let mut rows = [&answer.headings].into_iter().chain(&answer.rows);
    let cell = |it: &String| if is_a_formula(it) { format!("'{it}") } else { it.clone() };
    let written =
        rows.try_for_each(|row| writer.write_record(row.iter().map(cell))).map_err(std::io::Error::from);
    let bytes = written.and_then(|()| writer.into_inner().map_err(|error| error.into_error()));
    Ok(String::from_utf8_lossy(&bytes.map_err(|error| faults::of(job.scope, to, &error))?).into_owned())
}
