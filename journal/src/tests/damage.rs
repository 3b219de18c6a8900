use proptest::prelude::*;

use super::*;
use crate::pack;
use crate::wal::Wal;

fn wrap(bytes: &[u8]) -> Vec<u8> {
    Body::current(bytes).wrap()
}

/// The write-ahead log of a task whose process died.
fn crashed(home: &Path, steps: &[Step]) -> (PathBuf, Vec<u8>) {
    write(&Journal::new(home), id(1), steps);
    contents(&home.join("journal/ahead")).remove(0)
}

#[test]
fn a_write_torn_anywhere_keeps_the_steps_before_it_and_goes_on() {
    let (home, journal) = fresh();
    let steps = [submitted(id(1), id(1), "torn"), saw(1, 2), saw(2, 2)];
    let (path, bytes) = crashed(home.path(), &steps);
    let sizes = steps.each_ref().map(|step| wrap(&encode(step)).len());
    for length in 0..=bytes.len() {
        let whole =
            (0..3).filter(|&step| length + sizes[step + 1..].iter().sum::<usize>() >= bytes.len()).count();
        fs::write(&path, &bytes[..length]).unwrap();
        if whole == 0 {
            assert_eq!(listed(&journal), []);
            continue;
        }
        write(&Journal::new(home.path()), id(1), &[ended(3)]);
        assert_eq!(steps_of(&journal, id(1)), [&steps[..whole], &[ended(3)]].concat());
    }
    fs::write(&path, [bytes, vec![0; 100]].concat()).unwrap();
    assert_eq!(steps_of(&journal, id(1)), steps);
}

#[test]
fn any_flipped_byte_of_a_write_ahead_file_is_reported_and_stops_only_its_task() {
    let (home, journal) = fresh();
    let steps = [submitted(id(1), id(1), "flipped"), saw(1, 2), saw(2, 2)];
    let (path, bytes) = crashed(home.path(), &steps);
    let flip =
        |at: usize| fs::write(&path, [&bytes[..at], &[bytes[at] ^ 0x10], &bytes[at + 1..]].concat()).unwrap();
    for at in 0..bytes.len() {
        flip(at);
        let found = journal.lock().unwrap().verify().unwrap();
        let place = format!("Task {} can't be read from record {} on", id(1), found.records + 1);
        assert!(found.records < 3 && found.damage[0].1.0.en.contains(&place), "byte {at}");
        assert!(journal.conversation(id(1)).is_err());
        assert!(journal.append(id(1), &ended(3), Durability::Synced).is_err());
    }
    flip(0);
    let other = record(&journal, id(2), id(2), "other");
    assert_eq!(journal.lock().unwrap().forget(id(1)), Ok(vec![id(1)]));
    assert_eq!(steps_of(&journal, id(2)), other);
    assert_eq!(journal.lock().unwrap().verify().unwrap().damage, []);
}

/// Flips bytes all over a store of tasks with this many elements each, one at a time.
fn flip_bytes_in_sled(elements: u32, flips: usize) {
    let (home, journal) = fresh();
    let task = |number: u8| {
        let steps = vec![submitted(id(number), id(number), "flipped"), saw(number.into(), elements)];
        write(&journal, id(number), &steps);
        journal.checkpoint().unwrap();
        (id(number), steps)
    };
    let tasks: Vec<_> = (1..=6).map(task).collect();
    let files = contents(home.path());
    let flips = flips * effort();
    let mut reported = 0;
    for (path, bytes) in &files {
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let headers = (5..used).step_by(crate::tail::SEGMENT_BYTES as usize);
        for at in (0..used).step_by((used / flips).max(31)).chain(headers) {
            put_back(home.path(), &files);
            fs::write(path, [&bytes[..at], &[bytes[at] ^ 0x10], &bytes[at + 1..]].concat()).unwrap();
            let place = format!("byte {at} of {}", path.display());
            let damage = journal.lock().and_then(|locked| locked.verify()).expect(&place).damage;
            let harmed: Vec<_> = damage.iter().filter_map(|(task, _)| *task).collect();
            assert!(harmed.len() <= 1, "{place}: {damage:?}");
            let later = (id(9), record(&journal, id(9), id(9), "afterwards"));
            let locked = journal.lock().unwrap();
            for (task, steps) in tasks.iter().chain([&later]).filter(|(task, _)| !harmed.contains(task)) {
                assert!(locked.conversation(*task).expect(&place)[0].steps == *steps, "{place}");
            }
            reported += usize::from(!damage.is_empty());
        }
    }
    assert!(reported > 0);
}

#[test]
fn a_flipped_byte_in_a_small_store_costs_at_most_one_task_and_never_in_silence() {
    flip_bytes_in_sled(12, 24);
}

#[test]
fn a_flipped_byte_in_a_store_of_many_segments_costs_at_most_one_task() {
    flip_bytes_in_sled(3_000, 4);
}

#[test]
fn a_crash_while_the_store_changes_loses_and_repeats_nothing() {
    let (home, journal) = fresh();
    let steps = [submitted(id(1), id(1), "twice"), ended(2)];
    let (wal, bytes) = crashed(home.path(), &steps);
    journal.checkpoint().unwrap();
    let folder = home.path().join("journal");

    fs::write(&wal, bytes).unwrap();
    fs::write(folder.join("store/snap.FFFFFFFF.generating"), b"").unwrap();
    fs::rename(folder.join("store"), folder.join("store.old")).unwrap();
    fs::create_dir(folder.join("store.next")).unwrap();
    assert_eq!(journal.lock().unwrap().verify().unwrap().damage, []);
    assert_eq!(steps_of(&journal, id(1)), steps);
    assert!(!wal.exists() && !folder.join("store.next").exists());
}

#[test]
fn a_record_from_a_newer_ploy_is_named_and_left_alone() {
    let new_variant = codec::to_frame(&serde_json::json!({ "at": 2, "events": ["Teleported"] })).unwrap();
    let new_format = Body { version: 200, bytes: b"the future" }.wrap();
    for (newer, why) in [(new_format, "it has format version 200"), (new_variant, "it holds something")] {
        let (home, journal) = fresh();
        let (path, bytes) = crashed(home.path(), &[submitted(id(1), id(1), "newer")]);
        let bytes = [bytes, newer].concat();
        fs::write(&path, &bytes).unwrap();
        journal.checkpoint().unwrap();
        let fault = journal.conversation(id(1)).unwrap_err().0.en;
        assert!(fault.contains(&format!("record 2 on: {why}")) && fault.contains("Update Ploy"), "{fault}");
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn sizes_that_lie_endless_nesting_and_trailing_bytes_are_refused() {
    let huge_length = [&[253][..], &u64::MAX.to_le_bytes()].concat();
    let huge_list = [&[13, 0x81, 0xa6][..], b"events", &[0xdd, 255, 255, 255, 255]].concat();
    let nested = [&[251, 3, 100, 0x81, 0xa1, b'x'][..], &[0x91; 100 << 8]].concat();
    for bytes in [huge_length, huge_list, nested, [encode(&ended(1)), vec![0]].concat()] {
        assert_eq!(decode(&bytes), Err(Flaw::Malformed));
    }
    let huge_pack = [&[0x28, 0xb5, 0x2f, 0xfd, 0xe0][..], &(1_u64 << 40).to_le_bytes()].concat();
    assert_eq!(pack::unpack(&wrap(&huge_pack), &mut Vec::new()), Err(Flaw::Malformed));
}

proptest! {
    #![proptest_config(seeded())]

    /// The checksums are made right again, so that the changes reach the decoders behind them.
    #[test]
    fn changed_records_are_refused_or_read_as_steps_that_can_be_stored(
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let change = |mut bytes: Vec<u8>| {
            changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            bytes
        };
        let first = submitted(id(1), id(1), "fuzzed");
        let records = [&first, &saw(1, 3), &saw(2, 3)].map(encode);
        let mut steps = Vec::new();
        pack::unpack(&codec::compress(&change(records.concat())).unwrap(), &mut steps).ok();
        let pack = codec::compress(&records.concat()).unwrap();
        let compressed = crate::frame::unwrap_next(&mut &pack[..]).unwrap().bytes.to_vec();
        pack::unpack(&wrap(&change(compressed)), &mut steps).ok();

        let base = crate::Summary::new(1, first.at, crate::task::submission(&first).unwrap());
        let frames = records.map(|record| wrap(&change(record))).concat();
        let wal = Wal::parse([codec::to_frame(&base).unwrap(), frames].concat(), false).unwrap();
        prop_assert_eq!(wal.flaw.is_some(), wal.records().count() < 3);
        steps.extend(wal.records().map(|record| codec::decode::<StoredStep>(record).unwrap().into_parts()));
        for (step, _) in steps {
            prop_assert_eq!(decode(&encode(&step)), Ok(step));
        }
    }
}
