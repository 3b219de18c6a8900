//! Finding a past conversation, and forgetting old ones for a person who has asked for that.

use std::path::Path;
use std::time::SystemTime;

use ploy_journal::{Journal, TaskRecord};
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;

use crate::settings::Settings;

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// The task with this id, unique prefix or `last`, and every task of its conversation in order.
pub fn conversation(home: &Path, task: &str) -> Result<(TaskId, Vec<TaskRecord>), Fault> {
    let locked = Journal::new(home).lock()?;
    let task = locked.resolve(task)?;
    Ok((task, locked.whole_conversation(task)?))
}

/// Forgets the conversations that are older than the retention in the settings, if there is one.
pub fn expire(home: &Path) -> Result<(), Fault> {
    let Some(days) = Settings::load(home)?.retention_days else { return Ok(()) };
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64);
    // Forgetting rewrites the store. Counting whole days keeps that to once a day.
    let first_day_kept = now / DAY_SECONDS - i64::from(days);
    Journal::new(home).lock()?.expire(Timestamp(first_day_kept * DAY_SECONDS * 1_000_000)).map(drop)
}
