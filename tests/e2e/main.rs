//! End-to-end tests of the real binary.

// In a test, a panic is the report.
#![allow(clippy::unwrap_used)]
mod route;
mod settings;
