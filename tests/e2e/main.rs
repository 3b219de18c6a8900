//! End-to-end tests of the real binary.

// In a test, a panic is the report.
#![allow(clippy::unwrap_used)]
mod app;
mod bad_input;
mod conversations;
mod desktop;
mod doctor;
mod files;
mod gate;
mod journal;
mod layers;
mod mcp;
mod models;
mod package;
mod route;
mod settings;
mod starter;
mod terminal;
mod web;
mod webkit;
