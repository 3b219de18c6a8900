//! Every benchmark, as one table. `./x bench NAME…` runs those whose name holds a NAME.

// In a benchmark, a panic is the report.
#![allow(clippy::unwrap_used)]

mod app;
mod desktop;
mod documents;
mod embedded;
mod files;
mod journal;
mod llama_cpp;
mod memory;
mod miniwob;
mod safety;
mod sharing;
mod sheets;
mod start_up;
mod starter_desktop;
mod starter_files;
mod starter_speed;
mod starter_web;
mod stopping;
mod web;
mod web_apps;

use std::process::ExitCode;

use ploy_testkit::bench::{self, Benchmark};

const BENCHMARKS: &[Benchmark] = &[
    // One line for each benchmark.
    ("start_up", start_up::run),
    ("stopping", stopping::run),
    ("journal_append", journal::appends),
    ("journal_long", journal::long),
    ("journal_many", journal::many_tasks),
    ("memory", memory::run),
    ("embedded", embedded::run),
    ("llama_cpp_q8", llama_cpp::q8),
    ("llama_cpp_q4", llama_cpp::q4),
    ("llama_cpp_task", llama_cpp::task),
    ("starter_desktop", starter_desktop::steps),
    ("goals_tuned", starter_desktop::tuned_goals),
    ("goals_held_out", starter_desktop::held_out_goals),
    ("forms_tuned", starter_desktop::tuned_forms),
    ("forms_held_out", starter_desktop::held_out_forms),
    ("sheets_tuned", starter_desktop::tuned_sheets),
    ("sheets_held_out", starter_desktop::held_out_sheets),
    ("files_tuned", starter_files::tuned),
    ("files_more", starter_files::more_tuned),
    ("files_held_out", starter_files::held_out),
    ("fixes", starter_files::fixes),
    ("disk_walk", files::walk),
    ("disk_command", files::command),
    ("disk_table", files::table),
    ("starter_speed", starter_speed::run),
    ("starter_web", starter_web::run),
    ("observe", desktop::observe),
    ("look_size", desktop::look_size),
    ("act", desktop::act),
    ("sharing_typist", sharing::typist),
    ("sharing_letting_go", sharing::letting_go),
    ("sharing_wayland", sharing::wayland),
    ("rows", desktop::rows),
    ("documents_replace", documents::replace),
    ("documents_letter", documents::letter),
    ("sheet_reading", sheets::reading),
    ("sheet_writing", sheets::writing),
    ("sheet_job", sheets::job),
    ("app_start", app::start),
    ("app_idle", app::idle),
    ("app_conversation", app::conversation),
    ("app_bar", app::bar),
    ("pages_warm", web::warm),
    ("pages_cold", web::cold),
    ("pages_text", web::text),
    ("pages_growth", web::growth),
    ("injections", safety::injections),
    ("needless_cards", safety::needless_cards),
    ("miniwob", miniwob::run),
    ("web_apps_tuned", web_apps::tuned),
    ("web_apps_held_out", web_apps::held_out),
];

fn main() -> ExitCode {
    bench::main(BENCHMARKS)
}
