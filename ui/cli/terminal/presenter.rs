//! Showing a task, and taking the lines typed at it.

use std::io;

use ploy_actors::task::TaskHandle;
use ploy_runtime::event::Step;

/// An error means that the output is closed.
pub trait Presenter {
    fn step(&mut self, step: &Step, task: &TaskHandle) -> io::Result<()>;
    fn words(&mut self, words: &str) -> io::Result<()>;
    /// More of a command's output.
    fn output(&mut self, output: &str) -> io::Result<()>;
    fn line(&mut self, line: String, task: &TaskHandle) -> io::Result<()>;
    fn end_of_input(&mut self, task: &TaskHandle);
}
