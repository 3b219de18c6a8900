//! End-to-end tests of the real binary.

// In a test, a panic is the report.
#![allow(clippy::unwrap_used)]
mod bad_input;
mod catalogue;
mod conversations;
mod desktop;
mod doctor;
mod gate;
mod input;
mod mcp;
mod opening;
mod route;
mod settings;
mod starter;
mod stopping;
mod terminal;
mod vision;
