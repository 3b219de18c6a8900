use super::invent::Inventor;
use super::*;
use crate::frame;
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
        let json = serde_json::to_string(&frame::decode::<Step>(&record).unwrap()).unwrap();
        assert_eq!(frame::encode(&serde_json::from_str::<Step>(&json).unwrap()), Ok(record), "{json}");
    }
}
