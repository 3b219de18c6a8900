//! The installed apps, their processes, and the computer that they run on.

use std::path::PathBuf;

use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::screen::RunningApp;
use ploy_runtime::text::Fault;

use super::error::Answer;
use super::windows::WindowClass;
use crate::{Machine, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessState {
    Running,
    Suspended,
    Ended,
    /// Another program has its number now.
    Replaced,
}

pub trait Apps: Send + Sync {
    /// Reads every installed app's declaration afresh.
    fn catalogue(&self) -> Catalogue;

    /// Reads ahead what the first look will need.
    fn warm_up(&self) {}

    fn machine(&self) -> Machine;

    /// The app that a process's window belongs to.
    fn identify(&self, pid: u32, class: &WindowClass) -> App;

    /// Whether a process's window is this app's. Two apps that share a program may both own it.
    fn is_app(&self, app: &App, pid: u32, class: &WindowClass) -> bool;

    fn process_state(&self, app: &RunningApp) -> ProcessState;

    /// Whether it is a Chromium-family browser or an Electron app. Only one with no tree at all is asked about.
    fn is_chromium(&self, _pid: u32) -> bool {
        false
    }

    /// The language that it speaks, as a tag such as `pt-PT`.
    fn language(&self, pid: u32, stop: &Stop) -> Option<String>;

    /// The folders that a process is likely to save in, and that Ploy may list unasked. The likeliest come first.
    fn save_folders(&self, _pid: u32) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Starts an app. It doesn't wait for a window.
    fn launch(&self, app: &App) -> Answer<()>;

    /// Why an app's latest launch will show no window.
    fn launch_failure(&self, app: &App) -> Option<Fault>;
}
