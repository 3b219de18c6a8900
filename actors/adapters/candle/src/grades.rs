//! Keeps a model's grade beside its weights.

use std::fs;
use std::path::PathBuf;

use ploy_ports::{Completion, CompletionError, Grade, Progress, Stop};
use ploy_runtime::text::Fault;
use serde_json::Value;

use crate::hardware::Hardware;
use crate::job::disk_fault;
use crate::source::Source;

/// Sets a model the examination, which is the agent's.
pub type Examiner =
    fn(&mut dyn Completion, &(dyn Fn(Progress) + Sync), &Stop) -> Result<Grade, CompletionError>;

pub fn file(source: &Source) -> PathBuf {
    source.folder().join("grade.json")
}

fn conditions() -> String {
    let Hardware { cores, has_gpu } = Hardware::here();
    format!("cores={cores} gpu={has_gpu}")
}

/// A grade that is damaged, or was earned on other hardware, is none.
pub fn read(source: &Source) -> Option<Grade> {
    let json: Value = serde_json::from_slice(&fs::read(file(source)).ok()?).ok()?;
    Grade::from_json(&json).filter(|_| json["hardware"] == conditions())
}

pub fn write(source: &Source, grade: &Grade) -> Result<(), Fault> {
    let (mut json, file) = (grade.to_json(), file(source));
    json["hardware"] = conditions().into();
    fs::write(&file, json.to_string()).map_err(disk_fault(&file))
}
