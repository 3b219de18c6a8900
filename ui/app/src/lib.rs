//! Ploy's desktop app. It submits requests and answers, and follows events.
//!
//! One thread owns the [`App`](app::App). It takes in the page's asks and every task's reports, and sends
//! the page whichever parts of its view have changed. The page keeps no state that matters.

mod answers;
mod app;
mod asks;
mod attachments;
mod changes;
mod conversations;
mod export;
mod folders;
mod host;
mod jobs;
mod live;
mod markdown;
mod memory;
mod message;
mod meter;
mod moment;
mod notes;
mod notify;
mod outbox;
mod page;
mod plain;
mod settings;
mod transcript;
mod turn;

pub use self::app::run;
pub use self::host::{Exit, Host, ModelEntry, Opening};
