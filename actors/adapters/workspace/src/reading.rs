//! The text of a file or a document, a part at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use ploy_ports::{FileJob, Parser, Stop};
use ploy_runtime::fault;
use ploy_runtime::files::{Contents, Format, READING_CHARS, Scope, Stamp};
use ploy_runtime::text::Fault;

use crate::{faults, paths, tables};

const MAX_DOCUMENT_BYTES: u64 = 100_000_000;
/// How far into a text a reading may start.
const MAX_OFFSET: u64 = 50_000_000;
/// Read on each side of a part, in which a secret may begin or end.
const MARGIN: usize = 16_000;

/// As UTF-8, from UTF-16 too if it starts with that mark.
pub fn decoded(file: &File) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// What the parser makes of a whole file.
pub fn parsed(path: &str, parser: Parser, scope: &Scope, stop: &Stop) -> Result<(Vec<u8>, Stamp), Fault> {
    let unread = |error| faults::of(scope, path, &error);
    let (file, found) = paths::open(Path::new(path)).map_err(unread)?;
    if found.len() > MAX_DOCUMENT_BYTES {
        return Err(faults::too_large(scope, path, MAX_DOCUMENT_BYTES));
    }
    let mut bytes = Vec::new();
    file.take(MAX_DOCUMENT_BYTES).read_to_end(&mut bytes).map_err(unread)?;
    let it = faults::named(scope, path);
    match parser(Format::of(path), bytes, stop) {
        _ if stop.is_cancelled() => Err(ploy_ports::faults::stopped()),
        Some((printed, true)) => Ok((printed, paths::stamp(&found))),
        // A part would pass for the whole.
        _ => Err(fault!(
            "{it} could not be read whole. It may be damaged, locked with a password, too long, or not what its name says.",
            "Não foi possível ler {it} por inteiro. Pode estar danificado, protegido por palavra-passe, ser longo demais, ou não ser o que o nome indica.",
            it = it
        )),
    }
}

pub fn document(path: &str, parser: Parser, scope: &Scope, stop: &Stop) -> Result<(String, Stamp), Fault> {
    let (printed, stamp) = parsed(path, parser, scope, stop)?;
    match Format::of(path) {
        Format::Workbook => Ok((tables::as_text(&printed), stamp)),
        Format::Pdf if printed.trim_ascii().is_empty() => Err(fault!(
            "{it} holds no text: it may be a scan, which Ploy can't read.",
            "{it} não contém texto: pode ser uma digitalização, que o Ploy não consegue ler.",
            it = faults::named(scope, path)
        )),
        _ => Ok((String::from_utf8_lossy(&printed).into_owned(), stamp)),
    }
}

/// Enough of a text for so many characters.
fn plain(path: &str, characters: u64, scope: &Scope) -> Result<(String, Stamp), Fault> {
    let unread = |error| faults::of(scope, path, &error);
    let (file, found) = paths::open(Path::new(path)).map_err(unread)?;
    let (mut bytes, most) = (Vec::new(), 4 * characters + MARGIN as u64);
    decoded(&file).take(most).read_to_end(&mut bytes).map_err(unread)?;
    let text = match str::from_utf8(&bytes) {
        _ if bytes.contains(&0) => return Err(faults::binary(scope, path)),
        Err(error) if error.error_len().is_some() || (bytes.len() as u64) < most => {
            return Err(faults::not_utf8(scope, path));
        }
        _ => String::from_utf8_lossy(&bytes),
    };
    Ok((text.replace("\r\n", "\n"), paths::stamp(&found)))
}

pub fn read(path: &str, from: u64, parser: Parser, job: &mut FileJob) -> Result<Contents, Fault> {
    if from > MAX_OFFSET {
        return Err(faults::too_large(job.scope, path, MAX_OFFSET));
    }
    let (text, stamp) = match Format::of(path) {
        Format::Plain => plain(path, from + READING_CHARS as u64, job.scope)?,
        _ => document(path, parser, job.scope, job.stop)?,
    };
    let after = |start: usize, count: usize| {
        text[start..].char_indices().nth(count).map_or(text.len(), |(at, _)| start + at)
    };
    let start = after(0, from as usize);
    let mut end = after(start, READING_CHARS);
    if let Some(line) = text[start..end].rfind('\n').filter(|at| end < text.len() && *at > READING_CHARS / 2)
    {
        end = start + line + 1;
    }
    let next = (end < text.len()).then(|| from + text[start..end].chars().count() as u64);
    let around =
        text.floor_char_boundary(start.saturating_sub(MARGIN))..text.ceil_char_boundary(end + MARGIN);
    let part = start - around.start..end - around.start;
    Ok(Contents { text: job.secrets.conceal_part(&text[around], part).into_owned(), next, stamp })
}
