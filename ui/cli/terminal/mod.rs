//! The terminal front end: it shows a task's notifications, and passes on the answers from standard input.

mod input;
mod json;
mod plain;
mod presenter;

use std::process::ExitCode;
use std::sync::mpsc;

use ploy_actors::task::{Notification, TaskSpec};
use ploy_ports::{Model, Progress};
use ploy_runtime::event::{Status, StopCause};
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use self::input::Message;
pub use self::input::stop_when_output_closes;
use self::json::JsonPresenter;
use self::plain::PlainPresenter;
use self::presenter::Presenter;
use crate::context::Context;
use crate::progress::Meter;
use crate::session::Session;

const STOPPED: u8 = 3;

/// Runs a task to its end, and gives the exit status.
pub fn run(context: &Context, spec: TaskSpec, model: Box<dyn Model>, json: bool) -> Result<ExitCode, Fault> {
    let mut session = Session::new()?;
    stop_when_output_closes(session.stopper.clone());
    let (sender, messages) = mpsc::channel();
    let news = sender.clone();
    let Some(task) = session.start(context, spec, model, move |it| drop(news.send(Message::Task(it))))?
    else {
        context.warn(&text!("Stopped before its turn came.", "Parada antes de chegar a sua vez."));
        return Ok(ExitCode::from(STOPPED));
    };
    input::read_lines(sender);

    let mut presenter: Box<dyn Presenter> = match json {
        true => Box::new(JsonPresenter::new(context, &task)),
        false => Box::new(PlainPresenter::new(context)),
    };
    let meter = Meter::new(context.lang);
    for message in messages {
        let written = match message {
            Message::Task(Notification::Over(end)) => {
                return Ok(match end? {
                    Some(Status::Unverified | Status::Answered | Status::Verified) => ExitCode::SUCCESS,
                    Some(Status::Failed) => ExitCode::FAILURE,
                    Some(Status::Stopped) | None => ExitCode::from(STOPPED),
                });
            }
            Message::Task(Notification::Step(step)) => {
                meter.clear();
                presenter.step(&step, &task)
            }
            Message::Task(Notification::Progress(Progress::Words(words))) => {
                meter.clear();
                presenter.words(&words)
            }
            Message::Task(Notification::Progress(Progress::Output(output))) => presenter.output(&output),
            Message::Line(line) => presenter.line(line, &task),
            Message::Task(Notification::Progress(progress)) => {
                meter.show(&progress);
                continue;
            }
            Message::Task(Notification::Warning(warning)) => {
                context.warn(&warning);
                continue;
            }
            Message::EndOfInput => {
                presenter.end_of_input(&task);
                continue;
            }
        };
        if written.is_err() {
            session.stopper.stop(StopCause::Signal);
        }
    }
    Ok(ExitCode::FAILURE)
}
