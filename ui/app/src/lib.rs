//! Ploy's desktop app. It submits requests and answers, and follows events.
//!
//! One thread owns the [`App`](app::App). It takes in the page's asks and every task's reports, and sends
//! the page whichever parts of its view have changed. The page keeps no state that matters.

mod app;
mod asks;
mod conversations;
mod export;
mod folders;
mod host;
mod live;
mod markdown;
mod message;
mod moment;
mod page;
mod settings;
mod turn;

pub use self::app::run;
pub use self::host::{Exit, Host, ModelEntry};
