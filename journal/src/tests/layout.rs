use super::invent::Inventor;
use super::*;
use crate::frame::{self, Body};
use crate::pack::Packer;
use crate::store::Entry;

/// Steps in which every variant of every stored type comes up.
fn every_kind_of_step(inventor: &mut Inventor) -> Vec<Step> {
    let mut steps = vec![inventor.invent()];
    while inventor.layout.values().any(Option::is_none) {
        let known = inventor.layout.values().flatten().count();
        let step = inventor.invent();
        steps.extend(Some(step).filter(|_| inventor.layout.values().flatten().count() > known));
    }
    steps
}

#[test]
fn stored_types_keep_their_layout() {
    let mut inventor = Inventor::new();
    (0..200).for_each(|_| _ = inventor.invent::<Entry>());
    every_kind_of_step(&mut inventor);
    let lines: Vec<_> = inventor.layout.into_values().flatten().collect();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored/layout.txt");
    if std::env::var_os("PLOY_WRITE_SAMPLES").is_some() {
        fs::write(&path, lines.join("\n") + "\n").unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    let gone: Vec<_> = stored.lines().filter(|line| !lines.iter().any(|new| new == line)).collect();
    let new: Vec<_> = lines.iter().filter(|line| !stored.lines().any(|old| old == *line)).collect();
    assert!(
        gone.is_empty() && new.is_empty(),
        "A stored type has changed; docs/journal.md says what to do.\nWas: {gone:#?}\nIs: {new:#?}"
    );
}

#[test]
fn every_kind_of_step_survives_both_the_record_and_the_export_format() {
    for step in every_kind_of_step(&mut Inventor::new()) {
        let record = frame::encode(&step).unwrap();
        let json = serde_json::to_string(&decode::<Step>(&record).unwrap()).unwrap();
        assert_eq!(frame::encode(&serde_json::from_str::<Step>(&json).unwrap()), Ok(record), "{json}");
    }
}

#[test]
fn a_type_that_has_gained_a_field_and_a_variant_reads_older_records_and_exports() {
    use serde::{Deserialize, Serialize};
    #[derive(Serialize)]
    enum Before {
        Button { label: String, width: u32 },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum After {
        Button {
            label: String,
            #[serde(default, deserialize_with = "ploy_runtime::stored::since::<2, _, _>")]
            tooltip: String,
            width: u32,
        },
        Gap,
    }
    let button = |tooltip: &str| After::Button { label: "Send".into(), tooltip: tooltip.into(), width: 80 };
    let old = [0, 1].map(|_| Before::Button { label: "Send".into(), width: 80 });
    let (filled_in, new) = ([button(""), button("")], [button("Sends it"), After::Gap]);

    assert_eq!(Body { version: 1, bytes: &frame::encode(&old).unwrap() }.decode().as_ref(), Ok(&filled_in));
    assert_eq!(serde_json::from_value::<[After; 2]>(serde_json::json!(old)).unwrap(), filled_in);
    assert_eq!(serde_json::from_value::<[After; 2]>(serde_json::json!(new)).unwrap(), new);
    assert_eq!(Body { version: 2, bytes: &frame::encode(&new).unwrap() }.decode(), Ok(new));
}

#[test]
fn records_keep_their_version_when_they_are_packed() {
    let mut packer = Packer::default();
    let bytes = &frame::encode(&ended(1)).unwrap();
    [0, 0, 1].into_iter().for_each(|version| packer.add(Body { version, bytes }));
    let packs = packer.finish();
    let mut rest = packs.as_slice();
    let versions = std::iter::from_fn(|| Some(frame::unwrap_next(&mut rest).ok()?.version));
    assert_eq!(Vec::from_iter(versions), [0, 1]);
}
