use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{fs, thread};

use super::*;

/// Someone who queues on a thread, says what happens to them, and leaves when their `Sender` is dropped.
fn queue(home: &Path, name: &'static str, stop: Stop, news: &Sender<String>) -> Sender<()> {
    let (leave, left) = mpsc::channel();
    let (home, news) = (home.to_owned(), news.clone());
    let say = move |what: &str| _ = news.send(format!("{name} {what}"));
    thread::spawn(move || {
        let say_too = say.clone();
        let lock = RunLock::acquire(&home, || say("waits"), move || say_too("hears stop"), &stop).unwrap();
        say(if lock.is_some() { "runs" } else { "gives up" });
        left.recv().ok();
    });
    leave
}

fn next(news: &Receiver<String>) -> String {
    news.recv_timeout(Duration::from_secs(60)).unwrap()
}

#[test]
fn turns_come_in_order_of_arrival_even_when_someone_in_between_gives_up() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("a long way from the root ".repeat(8));
    let (sender, news) = mpsc::channel();
    let impatient = Stop::new();
    let mut people = Vec::new();
    for (name, stop) in [("a", Stop::new()), ("b", impatient.clone()), ("c", Stop::new()), ("d", Stop::new())]
    {
        people.push(queue(&home, name, stop, &sender));
        assert_eq!(next(&news), if name == "a" { "a runs".into() } else { format!("{name} waits") });
    }
    impatient.cancel();
    assert_eq!(next(&news), "b gives up");
    assert!(news.recv_timeout(Duration::from_millis(50)).is_err());
    drop(people.remove(0));
    assert_eq!(next(&news), "c runs");
    drop(people.remove(1));
    assert_eq!(next(&news), "d runs");
}

#[test]
fn a_stop_reaches_the_queued_and_the_running_and_nobody_moves_up() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(stop_all(home.path()), Ok(Stopped::default()));
    let (sender, news) = mpsc::channel();
    let _people = ["a", "b"].map(|name| (queue(home.path(), name, Stop::new(), &sender), next(&news)));
    assert_eq!(stop_all(home.path()), Ok(Stopped { confirmed: 2, silent: 0 }));
    let mut heard = [(); 3].map(|()| next(&news));
    heard.sort();
    assert_eq!(heard, ["a hears stop", "b gives up", "b hears stop"]);
}

#[test]
fn a_socket_that_was_left_behind_blocks_nobody_and_only_the_owner_can_reach_the_next() {
    let home = tempfile::tempdir().unwrap();
    stop_all(home.path()).unwrap();
    let folder = home.path().join("control");
    drop(UnixListener::bind(folder.join("7")).unwrap());
    let lock = RunLock::acquire(home.path(), || {}, || {}, &Stop::new()).unwrap();
    let sockets: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(lock.is_some() && sockets.contains(&folder.join("8")));
    for path in [&folder, &folder.join("8")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}
