//! The hidden command that is started for each document: its bytes in, and its text, rows or picture out.

use std::io::{self, BufWriter, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use pdf_extract::{Document, Object, PlainTextOutput, output_doc_page};
use ploy_actors::parsing::PARSE_LIMIT;
use ploy_runtime::files::Format;
use rustix::process::{Resource, Rlimit, setrlimit};

const MEMORY_LIMIT: u64 = 1 << 30;

pub fn run(name: &str) -> ExitCode {
    // The limit on processor time ends it even if Ploy was killed. macOS refuses the one on memory.
    for (resource, limit) in
        [(Resource::Cpu, PARSE_LIMIT.as_secs()), (Resource::Data, MEMORY_LIMIT), (Resource::Core, 0)]
    {
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let mut bytes = Vec::new();
    match (io::stdin().read_to_end(&mut bytes), Format::of(name)) {
        (Err(_), _) => ExitCode::FAILURE,
        (_, Format::Pdf) => pdf(&bytes),
        (_, format) => {
            let mut output = BufWriter::new(io::stdout().lock());
            let is_whole =
                ploy_workspace::parse(format, &bytes, &mut output).is_ok() && output.flush().is_ok();
            if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
    }
}

/// It fails if any page was unreadable, having printed the others.
fn pdf(bytes: &[u8]) -> ExitCode {
    let Ok(mut document) = Document::load_mem(bytes) else { return ExitCode::FAILURE };
    // Many documents are locked only against editing, with an empty password.
    if document.is_encrypted() && document.decrypt("").is_err() {
        return ExitCode::FAILURE;
    }
    spell_out_widths(&mut document);
    let mut code = ExitCode::SUCCESS;
    for number in document.get_pages().into_keys() {
        let mut text = String::new();
        let extract = || output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number);
        // The library panics at fonts that it doesn't know.
        if !matches!(catch_unwind(AssertUnwindSafe(extract)), Ok(Ok(()))) {
            code = ExitCode::FAILURE;
        }
        if writeln!(io::stdout(), "{}", serde_json::Value::String(text)).is_err() {
            return ExitCode::FAILURE;
        }
    }
    code
}

/// The library misreads a font's widths where they are given as a range, and then splits words and figures.
fn spell_out_widths(document: &mut Document) {
    let spelled_out = |font: &Object| {
        let mut rest = &font.as_dict().ok()?.get_deref(b"W", document).ok()?.as_array().ok()?[..];
        let mut widths = Vec::new();
        while let [first, second, after @ ..] = rest {
            let (list, after) = match (document.dereference(second).ok()?.1, after) {
                (Object::Integer(last), [width, after @ ..]) => {
                    let count = u16::try_from(last.checked_sub(first.as_i64().ok()?)?).ok()?;
                    (Object::Array(vec![width.clone(); usize::from(count) + 1]), after)
                }
                (list, _) => (list.clone(), after),
            };
            widths.extend([first.clone(), list]);
            rest = after;
        }
        Some(widths)
    };
    let fonts = document
        .objects
        .iter()
        .filter(|(_, object)| object.as_dict().is_ok_and(|font| font.has(b"CIDSystemInfo")));
    let mended: Vec<_> = fonts.filter_map(|(id, font)| Some((*id, spelled_out(font)?))).collect();
    for (id, widths) in mended {
        document.get_dictionary_mut(id).into_iter().for_each(|font| font.set("W", widths.clone()));
    }
}
