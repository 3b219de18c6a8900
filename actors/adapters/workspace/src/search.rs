//! Searching the text of files and documents.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use grep_regex::RegexMatcherBuilder;
use grep_searcher::sinks::Lossy;
use grep_searcher::{BinaryDetection, SearcherBuilder};
use ignore::{DirEntry, WalkBuilder, WalkState};
use ploy_ports::{FileJob, Parser};
use ploy_runtime::fault;
use ploy_runtime::files::guarded::Guard;
use ploy_runtime::files::{Format, Hit, Hits};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, fold};

use crate::{listing, reading};

const MAX_HITS: usize = 1_000;
const MAX_HITS_IN_A_FILE: usize = 20;
/// Each takes a process of its own.
const MAX_DOCUMENTS: u32 = 500;
const MAX_LINE_BYTES: usize = 16 << 20;
/// Well over what is shown, so that a secret in the line is still whole when it is concealed.
const KEPT_CHARS: usize = 1_000;
const ACCENTED: [&str; 7] = ["aáàâãä", "eéèêë", "iíìîï", "oóòôõö", "uúùûü", "cç", "nñ"];

fn pattern(text: &str) -> String {
    let letter = |letter: char| match ACCENTED.iter().find(|it| it.contains(letter)) {
        Some(class) => format!("[{class}]"),
        None if letter == ' ' => r"[ \t\u{a0}]+".to_owned(),
        None => format!(r"\u{{{:x}}}", u32::from(letter)),
    };
    ploy_runtime::words::one_line(&text.to_lowercase()).chars().map(letter).collect()
}

pub fn search(root: &str, text: &str, parser: Parser, job: &FileJob) -> Result<Hits, Fault> {
    let matcher =
        RegexMatcherBuilder::new().case_insensitive(true).line_terminator(Some(b'\n')).build(&pattern(text));
    let matcher = matcher.map_err(|_| {
        fault!("That text is too long to search for.", "Esse texto é longo demais para procurar.")
    })?;
    let (scope, stop, wanted) = (job.scope, job.stop, &fold(text));
    let is_private = |path: &str| scope.guard(path) == Some(Guard::Private);
    let is_allowed = is_private(root);
    let (hits, count, documents, unread) =
        (Mutex::new(Vec::new()), AtomicUsize::new(0), AtomicU32::new(0), AtomicU32::new(0));
    let mut builder = WalkBuilder::new(root);
    builder.standard_filters(false).hidden(true).git_ignore(true);
    let unread_folders = listing::walk(&builder, root, (scope, stop), || {
        let mut searcher = SearcherBuilder::new()
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(MAX_LINE_BYTES))
            .build();
        let (matcher, hits, count, documents, unread) = (matcher.clone(), &hits, &count, &documents, &unread);
        move |entry: &DirEntry| {
            if !entry.file_type().is_some_and(|it| it.is_file()) {
                return WalkState::Continue;
            }
            let (path, mut found) = (entry.path().to_string_lossy(), Vec::new());
            let sink = Lossy(|line, text: &str| {
                // The words may be far along a long line.
                let pieces: Vec<_> = text.split_inclusive(". ").collect();
                let first =
                    pieces.iter().position(|it| text.len() > 200 && fold(it).contains(wanted)).unwrap_or(0);
                found.push(Hit {
                    path: path.to_string(),
                    line,
                    text: clip(pieces[first..].concat().trim(), KEPT_CHARS),
                });
                Ok(found.len() < MAX_HITS_IN_A_FILE)
            });
            let is_read = match Format::of(&path) {
                Format::Plain => searcher.search_path(&matcher, entry.path(), sink).is_ok(),
                Format::Picture => true,
                _ if documents.fetch_add(1, Ordering::Relaxed) >= MAX_DOCUMENTS => false,
                _ => reading::document(&path, parser, scope, stop)
                    .is_ok_and(|(it, _)| searcher.search_slice(&matcher, it.as_bytes(), sink).is_ok()),
            };
            unread.fetch_add((!is_read).into(), Ordering::Relaxed);
            if found.is_empty() || !is_allowed && is_private(&path) {
                return WalkState::Continue;
            }
            let so_far = count.fetch_add(found.len(), Ordering::Relaxed) + found.len();
            hits.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
            if so_far > MAX_HITS { WalkState::Quit } else { WalkState::Continue }
        }
    })?;
    let mut hits = hits.into_inner().unwrap_or_else(PoisonError::into_inner);
    hits.sort();
    let has_more = hits.len() > MAX_HITS;
    hits.truncate(MAX_HITS);
    Ok(Hits { hits, has_more, unread: unread.into_inner() + unread_folders })
}
