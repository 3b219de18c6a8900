//! The hidden command that the browser starts for each PDF: the document in, its text out.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use pdf_extract::{Document, PlainTextOutput, output_doc_page};
use ploy_actors::browser::PDF_LIMIT;
use rustix::process::{Resource, Rlimit, setrlimit};

const MEMORY_LIMIT: u64 = 1 << 30;

/// It fails if any page was unreadable, having printed the others.
pub fn run() -> ExitCode {
    // The limit on processor time ends it even if Ploy was killed. macOS refuses the one on memory.
    for (resource, limit) in
        [(Resource::Cpu, PDF_LIMIT.as_secs()), (Resource::Data, MEMORY_LIMIT), (Resource::Core, 0)]
    {
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let Ok(mut document) = Document::load_from(io::stdin().lock()) else { return ExitCode::FAILURE };
    // Many documents are locked only against editing, with an empty password.
    if document.is_encrypted() && document.decrypt("").is_err() {
        return ExitCode::FAILURE;
    }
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
