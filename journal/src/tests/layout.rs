//! How the stored types may change.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::generate::every_kind;
use super::*;
use crate::database::Entry;

#[derive(Serialize, Deserialize)]
enum Sample {
    Step(StoredStep<'static>),
    Entry(Entry),
}

/// What `T` fails to read of a value that an earlier release stored.
fn loss<T: Serialize + DeserializeOwned>(old: &Value) -> Option<String> {
    T::deserialize(old).map_or_else(|error| Some(error.to_string()), |new| lost_field(old, &json!(new)))
}

#[test]
fn stored_fields_and_variants_are_never_renamed_or_removed() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored");
    if let Ok(name) = std::env::var("PLOY_WRITE_SAMPLES") {
        assert_ne!(name, "v1", "A released sample is never recorded again");
        let lines: Vec<_> =
            every_kind::<Sample>().iter().map(|kind| json!(kind).to_string() + "\n").collect();
        fs::create_dir_all(samples.join(&name)).unwrap();
        fs::write(samples.join(name).join("kinds.jsonl"), lines.concat()).unwrap();
    }
    let files: Vec<_> = tree(&samples).into_iter().filter(|path| path.ends_with("kinds.jsonl")).collect();
    assert!(!files.is_empty());
    for line in files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<String>().lines() {
        let lost = loss::<Sample>(&serde_json::from_str(line).unwrap());
        assert_eq!(lost, None, "docs/journal.md says how a stored type may change");
    }
}

#[test]
fn that_check_lets_a_type_grow_and_catches_a_loss() {
    #[derive(Serialize, Deserialize)]
    enum Control {
        Gap,
        Button {
            #[serde(default)]
            tooltip: String,
            #[serde(rename = "title")]
            label: String,
        },
    }
    assert_eq!(loss::<Control>(&json!({ "Button": { "title": "Send" } })), None);
    assert_eq!(loss::<Control>(&json!({ "Button": { "title": "Send", "tip": "" } })).unwrap(), "/Button/tip");
    assert!(loss::<Control>(&json!({ "Button": { "tooltip": "" } })).unwrap().contains("missing field"));
    assert!(loss::<Control>(&json!("Space")).unwrap().contains("unknown variant"));
}

#[test]
fn every_kind_of_step_survives_both_the_record_and_the_export_format() {
    for step in every_kind::<Step>() {
        let record = encode(&step);
        let json = serde_json::to_string(&decode(&record).unwrap()).unwrap();
        assert_eq!(encode(&serde_json::from_str(&json).unwrap()), record, "{json}");
    }
}
