//! Looking things up, and working on a page.

pub mod comparing;
pub mod page_editor;
pub mod research;
pub mod steps;
pub mod web_app;
