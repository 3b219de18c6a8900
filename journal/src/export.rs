//! A conversation as a text file that a person can read before sharing it.
//!
//! After a header, each line is one JSON object with a checksum. That covers the line's number too, so
//! a line that is lost, repeated or moved is found as surely as a changed byte.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ploy_runtime::event::Step;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::{fault, text};
use serde::{Deserialize, Serialize};

use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::frame::{self, Body};
use crate::pack::Packer;
use crate::pictures::Picture;
use crate::task::{Summary, TaskRecord, submission};

const FORMAT: &str = "ploy-export";
const VERSION: u32 = frame::VERSION as u32;
const MAX_HEADER_BYTES: u64 = 1 << 10;
const MAX_LINE_BYTES: u64 = 32 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part<'a> {
    /// A step that holds a submission starts the next task.
    Step(StoredStep<'a>),
    Picture {
        ticket: Ticket,
        png: String,
    },
    End,
}

pub(crate) fn line(number: usize, part: &str) -> String {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(format!("{number} ").as_bytes());
    checksum.update(part.as_bytes());
    format!(r#"{{"crc":"{:08x}","part":{part}}}"#, checksum.finalize())
}

/// Writes an export, task by task.
pub struct Export<W> {
    output: W,
    lines: usize,
}

impl<W: Write> Export<W> {
    pub fn start(mut output: W) -> io::Result<Self> {
        writeln!(output, "{}", serde_json::to_string(&Header { format: FORMAT.into(), version: VERSION })?)?;
        Ok(Self { output, lines: 1 })
    }

    /// Adds a task. Each step comes with the version of the rules that decided it.
    pub fn add<'a>(
        &mut self,
        mut steps: impl Iterator<Item = (&'a Step, u32)>,
        pictures: &[Picture],
    ) -> io::Result<()> {
        steps.try_for_each(|(step, rules)| self.write(&Part::Step(StoredStep::new(step, rules))))?;
        let picture = |one: &Picture| Part::Picture { ticket: one.ticket, png: BASE64.encode(&one.png) };
        pictures.iter().try_for_each(|one| self.write(&picture(one)))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write(&Part::End)?;
        self.output.flush()
    }

    fn write(&mut self, part: &Part) -> io::Result<()> {
        self.lines += 1;
        let mut json = serde_json::to_string(part)?;
        // JSON leaves these raw, and a terminal or an editor would obey them.
        let is_unsafe =
            |character: &char| character.is_control() || matches!(character, '\u{2028}'..='\u{202e}');
        for character in json.chars().filter(is_unsafe).collect::<BTreeSet<_>>() {
            json = json.replace(character, &format!("\\u{:04x}", u32::from(character)));
        }
        writeln!(self.output, "{}", line(self.lines, &json))
    }
}

/// An export that has been read and checked whole, ready for [`LockedJournal::import`](crate::LockedJournal::import).
pub struct Import {
    pub(crate) tasks: Vec<Incoming>,
}

pub(crate) struct Incoming {
    pub summary: Summary,
    pub packs: Vec<u8>,
    pub pictures: Vec<Picture>,
}

impl Incoming {
    pub fn is(&self, record: &TaskRecord) -> bool {
        let mut steps = Vec::new();
        crate::pack::unpack(&self.packs, &mut steps).is_ok()
            && steps.iter().map(|(step, _)| step).eq(&record.steps)
    }
}

impl Import {
    pub fn read(input: impl BufRead) -> Result<Self, Fault> {
        let mut reader = Reader { input: input.take(MAX_FILE_BYTES), number: 0 };
        reader.header().and_then(|()| reader.tasks()).map(|tasks| Self { tasks }).map_err(|why| {
            let line = reader.number;
            fault!(
                "The export can't be read at line {line}: {why}. Nothing was imported.",
                "Não é possível ler a exportação na linha {line}: {why}. Nada foi importado.",
                why = why
            )
        })
    }
}

struct Reader<R> {
    input: io::Take<R>,
    /// The line that was read last.
    number: usize,
}

impl<R: BufRead> Reader<R> {
    fn header(&mut self) -> Result<(), Text> {
        let line = self.line(MAX_HEADER_BYTES)?;
        match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)) {
            Ok(Header { format, version: 1..=VERSION }) if format == FORMAT => Ok(()),
            Ok(Header { format, version }) if format == FORMAT && version > VERSION => {
                Err(Flaw::Newer(version).describe())
            }
            _ => Err(text!(
                "it doesn't start as the files of `ploy journal export` do",
                "não começa como os ficheiros de `ploy journal export`"
            )),
        }
    }

    fn tasks(&mut self) -> Result<Vec<Incoming>, Text> {
        let mut tasks: Vec<Incoming> = Vec::new();
        let mut ids = BTreeSet::new();
        let mut packer = Packer::default();
        loop {
            match self.part()? {
                Part::Step(step) => {
                    let bytes = codec::encode(&step).map_err(broken)?;
                    let (step, _) = step.into_parts();
                    if let Some(submission) = submission(&step) {
                        if !ids.insert(submission.task) || !ids.contains(&submission.conversation) {
                            return Err(broken(Flaw::Malformed));
                        }
                        if let Some(last) = tasks.last_mut() {
                            last.packs = std::mem::take(&mut packer).finish().map_err(broken)?;
                        }
                        let summary = Summary::new(0, step.at, submission);
                        tasks.push(Incoming { summary, packs: Vec::new(), pictures: Vec::new() });
                    }
                    last(&mut tasks)?.summary.count(&step);
                    packer.add(Body::current(&bytes)).map_err(broken)?;
                }
                Part::Picture { ticket, png } => {
                    let png = BASE64.decode(png).map_err(|_| broken(Flaw::Malformed))?;
                    last(&mut tasks)?.pictures.push(Picture { ticket, png });
                }
                Part::End => {
                    last(&mut tasks)?.packs = packer.finish().map_err(broken)?;
                    return self.nothing_more().map(|()| tasks);
                }
            }
        }
    }

    fn part(&mut self) -> Result<Part<'static>, Text> {
        let bytes = self.line(MAX_LINE_BYTES)?;
        let text = str::from_utf8(&bytes).unwrap_or_default().trim_end();
        let part = text.split_once(r#","part":"#).and_then(|(_, rest)| rest.strip_suffix('}'));
        match part.filter(|part| line(self.number, part) == text) {
            Some(part) => serde_json::from_str(part).map_err(|_| broken(Flaw::Malformed)),
            None if bytes.ends_with(b"\n") => Err(broken(Flaw::Checksum)),
            None if bytes.len() as u64 == MAX_LINE_BYTES => Err(broken(Flaw::TooLarge)),
            None if self.input.limit() == 0 => {
                Err(text!("the file is over 1 GB", "o ficheiro tem mais de 1 GB"))
            }
            None => Err(broken(Flaw::CutOff)),
        }
    }

    /// Two exports in one file must not pass for one.
    fn nothing_more(&mut self) -> Result<(), Text> {
        loop {
            match self.line(MAX_HEADER_BYTES)? {
                line if line.is_empty() => return Ok(()),
                line if line.trim_ascii().is_empty() => {}
                _ => return Err(text!("it goes on after its end", "continua depois do fim")),
            }
        }
    }

    fn line(&mut self, limit: u64) -> Result<Vec<u8>, Text> {
        self.number += 1;
        let mut line = Vec::new();
        let read = self.input.by_ref().take(limit).read_until(b'\n', &mut line);
        read.map(|_| line).map_err(|error| Text::verbatim(error.to_string()))
    }
}

fn last(tasks: &mut [Incoming]) -> Result<&mut Incoming, Text> {
    tasks.last_mut().ok_or_else(|| broken(Flaw::Malformed))
}

fn broken(flaw: Flaw) -> Text {
    text!(
        "{why}, so export the task again",
        "{why}, por isso exporta a tarefa de novo",
        why = flaw.describe()
    )
}
