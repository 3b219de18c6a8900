use std::os::unix::fs::PermissionsExt;

use super::*;

const DONE: RunState = RunState::Ended(Status::Answered);

#[test]
fn a_task_is_running_then_interrupted_then_ended_and_keeps_every_step() {
    let (home, journal) = fresh();
    let reader = Journal::new(home.path());
    let steps = [submitted(id(1), id(1), "one"), saw(1, 300), saw(2, 300), ended(9)];
    write(&journal, id(1), &steps[..2]);
    assert_eq!(listed(&reader), [(id(1), RunState::Running)]);
    assert!(reader.append(id(1), &steps[2], Durability::Synced).unwrap_err().0.en.contains("is running"));

    journal.checkpoint().unwrap();
    assert_eq!(listed(&reader), [(id(1), RunState::Interrupted)]);
    write(&journal, id(1), &steps[2..3]);
    drop(journal);
    assert_eq!(listed(&reader), [(id(1), RunState::Interrupted)]);
    assert_eq!(steps_of(&reader, id(1)), steps[..3]);

    reader.append(id(1), &steps[3], Durability::Synced).unwrap();
    reader.checkpoint().unwrap();
    assert_eq!(listed(&reader), [(id(1), DONE)]);
    assert_eq!(steps_of(&reader, id(1)), steps);
    assert!(tree(&home.path().join("journal/ahead")).is_empty());
}

#[test]
fn a_task_is_named_by_its_id_a_unique_prefix_or_last() {
    let (_home, journal) = fresh();
    assert!(journal.resolve("last").unwrap_err().0.en.contains("no tasks yet"));
    record(&journal, id(0x21), id(0x21), "stored");
    write(&journal, id(0x12), &[submitted(id(0x12), id(0x12), "running")]);
    for (name, task) in [("ab2100000021", 0x21), (" AB2 ", 0x21), ("ab1", 0x12), ("last", 0x12)] {
        assert_eq!(journal.resolve(name), Ok(id(task)), "{name}");
    }
    assert!(journal.resolve("ab").unwrap_err().0.en.contains("More than one"));
    for name in ["", "ab3", "../x", "ab21000000210", "é"] {
        assert!(journal.resolve(name).unwrap_err().0.en.contains("has no task"), "{name}");
    }
}

#[test]
fn a_conversation_keeps_its_order_whatever_the_ids_and_the_clock() {
    let (_home, journal) = fresh();
    record(&journal, id(9), id(9), "first");
    record(&journal, id(5), id(5), "unrelated");
    record(&journal, id(7), id(9), "second");
    write(&journal, id(1), &[Step { at: Timestamp(-5), ..submitted(id(1), id(9), "third") }]);
    let order: Vec<_> = journal.conversation(id(7)).unwrap().iter().map(|task| task.id).collect();
    assert_eq!(order, [id(9), id(7), id(1)]);
}

#[test]
fn steps_that_fit_no_task_are_refused() {
    let (_home, journal) = fresh();
    let steps = record(&journal, id(1), id(1), "one");
    let refusal = |task, step| journal.append(task, &step, Durability::Synced).unwrap_err().0.en;
    assert!(refusal(id(2), ended(1)).contains("has no task"));
    assert!(refusal(id(2), submitted(id(2), id(3), "orphan")).contains("has no task"));
    assert!(refusal(id(1), submitted(id(1), id(1), "twice")).contains("already has"));
    assert!(refusal(id(2), submitted(id(2), id(2), &"x".repeat(9 << 20))).contains("larger than"));
    assert_eq!(listed(&journal), [(id(1), DONE)]);
    assert_eq!(steps_of(&journal, id(1)), steps);
}

#[test]
fn large_steps_leave_nothing_in_the_files_that_sled_never_syncs() {
    let (home, journal) = fresh();
    let steps = [submitted(id(1), id(1), &"🙂".repeat(5_000)), saw(1, 30_000)];
    write(&journal, id(1), &steps);
    journal.checkpoint().unwrap();
    assert_eq!(steps_of(&journal, id(1)), steps);
    assert!(tree(&home.path().join("journal/store/blobs")).is_empty());
}

#[test]
fn many_observations_of_a_large_window_take_under_a_megabyte() {
    let (home, journal) = fresh();
    write(&journal, id(1), &[submitted(id(1), id(1), "long")]);
    (0..120).for_each(|turn| write(&journal, id(1), &[saw(turn, 1_000)]));
    journal.checkpoint().unwrap();
    let bytes: usize = contents(home.path()).iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(bytes < 1_000_000, "{bytes}");
    assert_eq!(steps_of(&journal, id(1))[120], saw(119, 1_000));
}

#[test]
fn only_the_owner_can_read_anything() {
    let (home, journal) = fresh();
    record(&journal, id(1), id(1), "stored");
    write(&journal, id(2), &[submitted(id(2), id(2), "running")]);
    journal.keep_picture(id(2), Ticket(1), b"png").unwrap();
    for path in tree(home.path()) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}

#[test]
fn forgetting_takes_the_whole_conversation_off_the_disk() {
    let (home, journal) = fresh();
    let steps = record(&journal, id(1), id(1), "the surprise party");
    let kept = record(&journal, id(2), id(2), "the shopping");
    journal.keep_picture(id(1), Ticket(1), b"the surprise pixels").unwrap();
    write(&journal, id(3), &[submitted(id(3), id(1), "the surprise cake")]);
    assert!(journal.lock().unwrap().forget(id(1)).unwrap_err().0.en.contains("is running"));
    drop(journal);

    let mut packer = crate::pack::Packer::default();
    steps.iter().for_each(|step| packer.add(Body::current(&encode(step))).unwrap());
    let traces = [packer.finish().unwrap(), b"the surprise".to_vec(), id(1).0.to_vec()];
    let on_disk = |trace: &Vec<u8>| contents(home.path()).iter().any(|(_, bytes)| holds(bytes, trace));
    assert!(traces.iter().all(on_disk));

    let journal = Journal::new(home.path());
    write(&journal, id(4), &[submitted(id(4), id(2), "running meanwhile")]);
    assert_eq!(journal.lock().unwrap().forget(id(3)), Ok(vec![id(1), id(3)]));
    assert!(!traces.iter().any(on_disk));
    write(&journal, id(4), &[ended(5)]);
    journal.checkpoint().unwrap();
    assert_eq!(listed(&journal), [(id(2), DONE), (id(4), DONE)]);
    assert_eq!(steps_of(&journal, id(2)), kept);
}

#[test]
fn a_conversation_expires_only_when_all_of_it_is_old() {
    let (_home, journal) = fresh();
    record(&journal, id(1), id(1), "old");
    record(&journal, id(2), id(2), "old, with a recent follow-up");
    write(&journal, id(3), &[submitted(id(3), id(2), "recent"), ended(100)]);
    journal.checkpoint().unwrap();
    write(&journal, id(4), &[submitted(id(4), id(4), "old, but running")]);
    assert_eq!(journal.lock().unwrap().expire(Timestamp(50)), Ok(vec![id(1)]));
    assert_eq!(listed(&journal), [(id(2), DONE), (id(3), DONE), (id(4), RunState::Running)]);
}

#[test]
fn writers_and_readers_at_once_lose_nothing() {
    let (home, journal) = fresh();
    std::thread::scope(|scope| {
        for first in [0, 10, 20] {
            let journal = Journal::new(home.path());
            scope.spawn(move || {
                for task in (first..first + 6).map(id) {
                    let steps = record(&journal, task, task, "at once");
                    assert_eq!(steps_of(&journal, task), steps);
                }
            });
        }
    });
    let found = journal.lock().unwrap().verify().unwrap();
    assert_eq!((found.tasks, found.records, found.damage), (18, 54, Vec::new()));
}

#[test]
fn the_task_to_resume_is_the_newest_interrupted_one_whose_conversation_has_not_moved_on() {
    let (home, journal) = fresh();
    let latest = || journal.lock().unwrap().latest_interrupted().unwrap();
    assert_eq!(latest(), None);
    for number in [1, 2] {
        write(&Journal::new(home.path()), id(number), &[submitted(id(number), id(number), "left")]);
        assert_eq!(latest(), Some(id(number)));
    }
    for number in 3..40 {
        write(&journal, id(number), &[submitted(id(number), id(2), "later"), ended(2)]);
    }
    assert_eq!(latest(), Some(id(1)));
    journal.checkpoint().unwrap();
    assert_eq!(latest(), Some(id(1)));
}
