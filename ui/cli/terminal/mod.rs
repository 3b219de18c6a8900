//! The terminal front end: it shows a task's news, and passes on the answers from standard input.

mod input;
mod machine;
mod person;

use std::io;
use std::process::ExitCode;
use std::sync::mpsc;

use ploy_actors::task::{News, Order, Running};
use ploy_ports::{Model, Progress};
use ploy_runtime::event::{Status, Step, StopCause};
use ploy_runtime::text;
use ploy_runtime::text::Fault;

pub use self::input::stop_when_output_closes;
use self::machine::ForProgram;
use self::person::ForPerson;
use crate::context::Context;
use crate::progress::Meter;
use crate::session::Session;

const STOPPED: u8 = 3;

enum Happening {
    News(News),
    Line(String),
    EndOfInput,
}

/// One way of talking. An error means that the output is closed.
trait Audience {
    fn step(&mut self, step: &Step, task: &Running) -> io::Result<()>;
    fn words(&mut self, words: &str) -> io::Result<()>;
    fn line(&mut self, line: String, task: &Running) -> io::Result<()>;
    fn end_of_input(&mut self, task: &Running);
}

/// Runs a task to its end, and gives the exit status.
pub fn run(context: &Context, order: Order, model: Box<dyn Model>, json: bool) -> Result<ExitCode, Fault> {
    let mut session = Session::new()?;
    stop_when_output_closes(session.stopper.clone());
    let (sender, happenings) = mpsc::channel();
    let news = sender.clone();
    let Some(task) = session.start(context, order, model, move |it| drop(news.send(Happening::News(it))))?
    else {
        context.warn(&text!("Stopped before its turn came.", "Parada antes de chegar a sua vez."));
        return Ok(ExitCode::from(STOPPED));
    };
    input::read_lines(sender);

    let mut audience: Box<dyn Audience> = match json {
        true => Box::new(ForProgram::new(context, &task)),
        false => Box::new(ForPerson::new(context)),
    };
    let meter = Meter::new(context.lang);
    for happening in happenings {
        let written = match happening {
            Happening::News(News::Over(end)) => {
                return Ok(match end? {
                    Some(Status::Unverified | Status::Answered) => ExitCode::SUCCESS,
                    Some(Status::Failed) => ExitCode::FAILURE,
                    Some(Status::Stopped) | None => ExitCode::from(STOPPED),
                });
            }
            Happening::News(News::Step(step)) => {
                meter.clear();
                audience.step(&step, &task)
            }
            Happening::News(News::Progress(Progress::Words(words))) => {
                meter.clear();
                audience.words(&words)
            }
            Happening::Line(line) => audience.line(line, &task),
            Happening::News(News::Progress(progress)) => {
                meter.show(&progress);
                continue;
            }
            Happening::News(News::Warning(warning)) => {
                context.warn(&warning);
                continue;
            }
            Happening::EndOfInput => {
                audience.end_of_input(&task);
                continue;
            }
        };
        if written.is_err() {
            session.stopper.stop(StopCause::Signal);
        }
    }
    Ok(ExitCode::FAILURE)
}
