//! Forgetting that is cut short. A disk that is really full is in the end-to-end tests.

use super::*;
use crate::compaction::Compaction;
use crate::database::StoredTasks;
use crate::pictures;
use crate::salvage::Salvaged;

#[test]
fn forgetting_that_is_cut_short_anywhere_is_finished_next_time_and_loses_nothing_else() {
    let (home, journal) = fresh();
    let task = |number: u8| {
        let (conversation, request) =
            if number % 2 == 1 { (id(1), "the surprise") } else { (id(number), "kept") };
        let steps = vec![submitted(id(number), conversation, request), saw(number.into(), 3_000)];
        write(&journal, id(number), &steps);
        journal.checkpoint().unwrap();
        (id(number), steps)
    };
    let mut kept: Vec<_> = (1..=4).map(task).collect();
    kept.retain(|(task, _)| task.0[1] % 2 == 0);
    write(&Journal::new(home.path()), id(3), &[saw(0, 1)]);
    journal.keep_picture(id(3), Ticket(1), b"the surprise pixels").unwrap();
    journal.lock().unwrap().rename(id(3), "the surprise title").unwrap();
    let (folder, store) = (home.path().join("journal"), home.path().join("journal/store"));
    let whole = Salvaged::scan(&store, &Default::default()).unwrap();
    let chunks = whole.chunks(&whole.find(id(3)).unwrap().unwrap()).unwrap();
    let traces = [b"the surprise", chunks[1].as_slice()];
    let on_disk = |trace: &&[u8]| contents(home.path()).iter().any(|(_, bytes)| holds(bytes, trace));
    assert!(traces.iter().all(on_disk));

    let files = contents(home.path());
    for batches in 0.. {
        put_back(home.path(), &files);
        fs::write(folder.join(format!("forget.{}", id(1))), "").unwrap();
        let mut is_done = false;
        if batches > 0 {
            pictures::remove(&folder, id(3)).unwrap();
            fs::remove_file(folder.join("ahead").join(id(3).to_string())).unwrap();
            let mut compaction =
                Compaction::start(&store, Salvaged::scan(&store, &[id(1)].into()).unwrap()).unwrap();
            is_done = !(1..batches).all(|_| compaction.move_more().unwrap());
            // The next batch was torn.
            let (path, bytes) = contents(&store)
                .into_iter()
                .filter(|it| it.0.to_str().unwrap().contains("frames."))
                .max()
                .unwrap();
            fs::write(path, [&bytes[..], &bytes[..bytes.len().min(50)]].concat()).unwrap();
        }
        let found = journal.lock().unwrap().verify().unwrap();
        assert_eq!((found.tasks, found.damage), (2, Vec::new()), "after {batches}");
        assert!(!traces.iter().any(on_disk), "after {batches}");
        assert!(kept.iter().all(|(task, steps)| steps_of(&journal, *task) == *steps), "after {batches}");
        if is_done {
            assert!(batches > 3);
            break;
        }
    }

    assert_eq!(journal.resolve("ab04"), Ok(id(4)));
    record(&journal, id(5), id(2), "afterwards");
    assert!(
        store.join("db").exists() && !tree(&folder).iter().any(|it| it.to_str().unwrap().contains("forget."))
    );
    assert_eq!(journal.conversation(id(5)).unwrap()[0].steps, kept[0].1);
}

#[test]
fn a_task_that_was_resumed_twice_outlives_the_forgetting_of_another() {
    let (_home, journal) = fresh();
    record(&journal, id(1), id(1), "forgotten");
    let steps = [submitted(id(2), id(2), "resumed"), saw(1, 2), saw(2, 2), ended(3)];
    for step in &steps[..2] {
        journal.append(id(2), step, Durability::Buffered).unwrap();
        journal.checkpoint().unwrap();
    }
    write(&journal, id(2), &steps[2..]);
    journal.lock().unwrap().forget(id(1)).unwrap();
    journal.checkpoint().unwrap();
    assert_eq!(steps_of(&journal, id(2)), steps);
}
