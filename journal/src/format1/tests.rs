use std::collections::BTreeMap;

use proptest::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::*;
use crate::codec::{Stored, StoredStep, decode};
use crate::database::Entry;
use crate::frame::Body;
use crate::tests::{lost_field, seeded};

/// How often each enum has come up, by its variants. Each time it takes the next one.
type Turns = BTreeMap<Vec<&'static str>, usize>;

fn generate(shape: &Shape, turns: &mut Turns) -> Vec<u8> {
    fn bytes(value: impl Serialize) -> Vec<u8> {
        bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap()
    }
    match shape {
        Shape::Bool => bytes(true),
        Shape::Byte => bytes(255_u8),
        Shape::Unsigned => bytes(300_u16),
        Shape::Signed => bytes(-70_000),
        Shape::Char => bytes('ç'),
        Shape::String => bytes("não 🙂"),
        Shape::Option(one) | Shape::List(one) => [vec![1], generate(one, turns)].concat(),
        Shape::Tuple(parts) => parts.iter().flat_map(|part| generate(part, turns)).collect(),
        Shape::Struct(fields) => fields.iter().flat_map(|(_, field)| generate(field, turns)).collect(),
        Shape::Enum(variants) => {
            let turn = turns.entry(variants.iter().map(|(name, _)| *name).collect()).or_default();
            let index = *turn % variants.len();
            *turn += 1;
            let content = variants[index].1.iter().flat_map(|content| generate(content, turns));
            bytes(index as u32).into_iter().chain(content).collect()
        }
    }
}

fn assert_every_kind_is_read<T: Stored + Serialize>() {
    let mut turns = Turns::new();
    while turns.is_empty() || turns.iter().any(|(variants, &turn)| turn < variants.len()) {
        let bytes = generate(T::FORMAT_1.shape(), &mut turns);
        let old: Value = rmp_serde::from_slice(&transcode(T::FORMAT_1, &mut &bytes[..]).unwrap()).unwrap();
        let read: T = decode(Body { version: 1, bytes: &bytes }).unwrap_or_else(|_| panic!("{old}"));
        let new = rmp_serde::from_slice(&rmp_serde::to_vec_named(&read).unwrap()).unwrap();
        assert_eq!(lost_field(&old, &new), None, "docs/journal.md says how a stored type may change");
    }
}

#[test]
fn todays_types_read_every_field_and_variant_that_format_1_stored() {
    assert_every_kind_is_read::<StoredStep>();
    assert_every_kind_is_read::<Entry>();
}

#[test]
fn sizes_that_lie_are_refused() {
    assert_eq!(transcode(Root::Step, &mut &[0, 252, 255, 255, 255, 255, 15][..]), None);
    let endless_repeat = [[1, 1, u32::MAX].map(u32::to_le_bytes).concat(), vec![7]].concat();
    assert_eq!(decompress(&miniz_oxide::deflate::compress_to_vec(&endless_repeat, 1)), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changed_bytes_are_refused_or_become_whole_values(
        skipped in 0..60_usize,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut turns = Turns::new();
        let mut bytes = (0..=skipped).fold(Vec::new(), |_, _| generate(Root::Step.shape(), &mut turns));
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        if let Some(value) = transcode(Root::Step, &mut &bytes[..]) {
            prop_assert!(rmp_serde::from_slice::<Value>(&value).is_ok());
        }
    }
}
