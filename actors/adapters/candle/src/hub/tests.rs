use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};

use ploy_ports::{Progress, Stop};
use tempfile::TempDir;

use super::*;
use crate::job::Job;

const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
const ABC: Checkpoint = Checkpoint {
    revision: "r1",
    files: &[HubFile { name: "f", bytes: 3, id: SHA256_OF_ABC, sha256: Some(SHA256_OF_ABC) }],
};
const WHOLE: &str = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc";
const CUT_OFF: &str = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\na";

struct Rig {
    hub: Hub,
    requests: mpsc::Receiver<String>,
    _folder: TempDir,
}

/// A hub that gives these answers in turn, and is then gone.
fn serving(answers: &[&'static str]) -> Rig {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let hub = Hub {
        endpoint: format!("http://{}", listener.local_addr().unwrap()),
        cache: folder.path().into(),
        pause: Default::default(),
    };
    let ((sender, requests), answers) = (mpsc::channel(), answers.to_vec());
    std::thread::spawn(move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            let lines =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            sender.send(lines.collect::<String>().to_lowercase()).unwrap();
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    Rig { hub, requests, _folder: folder }
}

impl Rig {
    fn fetch(&self) -> Result<String, String> {
        let folder = self.hub.fetch("o/m", &ABC, Job { progress: &|_| {}, stop: &Stop::new() });
        folder.map(|folder| fs::read_to_string(folder.join("f")).unwrap()).map_err(|fault| fault.0.en)
    }

    fn blob(&self) -> PathBuf {
        self.hub.cache.join("models--o--m/blobs").join(SHA256_OF_ABC)
    }
}

#[test]
fn a_download_shows_progress_lands_in_the_shared_layout_and_is_not_repeated() {
    let (rig, shown) = (serving(&[WHOLE]), Mutex::new(Vec::new()));
    let progress = |news| shown.lock().unwrap().push(news);
    let folder = rig.hub.fetch("o/m", &ABC, Job { progress: &progress, stop: &Stop::new() }).unwrap();
    assert_eq!(folder, rig.hub.cache.join("models--o--m/snapshots/r1"));
    assert_eq!(folder.join("f").canonicalize().unwrap(), rig.blob().canonicalize().unwrap());
    assert!(rig.requests.recv().unwrap().starts_with("get /o/m/resolve/r1/f "));
    assert!(matches!(shown.lock().unwrap()[0], Progress::Working { done: 0, total: 3, bytes: true, .. }));
    assert_eq!(rig.fetch().unwrap(), "abc");
}

#[test]
fn only_what_ploy_downloaded_is_discarded() {
    let rig = serving(&[WHOLE, WHOLE]);
    let link = rig.hub.cache.join("models--o--m/snapshots/r1/f");
    // The second is a later run, which finds the file there.
    assert_eq!([rig.fetch().unwrap(), rig.fetch().unwrap()], ["abc"; 2]);
    rig.hub.discard(&link);
    assert!(!rig.hub.cache.join("models--o--m").exists());

    // Another program's copy, in the place of one of Ploy's and with no such past.
    rig.fetch().unwrap();
    fs::File::create(rig.blob())
        .and_then(|mut file| file.write_all(b"abc").and(file.set_modified(std::time::UNIX_EPOCH)))
        .unwrap();
    for _ in 0..2 {
        rig.fetch().unwrap();
        rig.hub.discard(&link);
        assert_eq!(fs::read(&link).unwrap(), b"abc");
        let _ = fs::remove_dir_all(rig.hub.cache.join(".locks"));
    }
}

#[test]
fn an_interrupted_download_resumes_whether_or_not_the_server_takes_ranges() {
    for rest in ["HTTP/1.1 206 Partial Content\r\nContent-Length: 2\r\n\r\nbc", WHOLE] {
        let rig = serving(&[CUT_OFF, rest]);
        assert_eq!(rig.fetch().unwrap(), "abc");
        assert!(rig.requests.iter().nth(1).unwrap().contains("range: bytes=1-"));
    }
}

#[test]
fn a_download_that_keeps_failing_is_given_up_and_can_be_resumed_or_discarded() {
    let answers = [[CUT_OFF; 6], [CUT_OFF; 6]].concat();
    let rig = serving(&[&answers[..], &[WHOLE]].concat());
    assert!(rig.fetch().unwrap_err().contains("resumes where it stopped"));
    assert_eq!(rig.requests.try_iter().count(), 6);
    assert_eq!(rig.hub.missing_bytes("o/m", "r1", &ABC.files[0]), 2);
    assert_eq!(rig.hub.discard_all("o/m"), 1);
    assert!(rig.fetch().is_err());
    assert_eq!(rig.fetch().unwrap(), "abc");
    assert_eq!(rig.hub.discard_all("o/m"), 3);

    // Another program's unfinished download stays.
    fs::create_dir_all(rig.blob().parent().unwrap()).unwrap();
    fs::write(rig.blob().with_extension("incomplete"), "a").unwrap();
    assert_eq!(rig.hub.discard_all("o/m"), 0);
}

#[test]
fn a_busy_hub_is_waited_for_and_then_called_busy() {
    const DOWN: &str = "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";
    const FOR_AN_HOUR: &str = "HTTP/1.1 429 Too Many\r\nRetry-After: 3600\r\nContent-Length: 0\r\n\r\n";
    assert_eq!(serving(&[DOWN, "", DOWN, WHOLE]).fetch().unwrap(), "abc");
    assert!(serving(&[DOWN; 6]).fetch().unwrap_err().contains("busy or down for now (HTTP 503)"));
    let listed = serving(&[DOWN, FOR_AN_HOUR]).hub.list("o/m", Job { progress: &|_| {}, stop: &Stop::new() });
    assert!(listed.err().unwrap().0.en.contains("limiting requests"));
}

#[test]
fn a_refusal_and_a_lost_connection_are_told_apart() {
    let rig = serving(&["HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n", ""]);
    assert!(rig.fetch().unwrap_err().contains("HTTP 403"));
    assert!(rig.fetch().unwrap_err().contains("Check the connection"));
}

#[test]
fn damage_on_the_way_or_on_disk_is_found_and_the_next_try_mends_it() {
    let rig = serving(&["HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabX", WHOLE, WHOLE]);
    assert!(rig.fetch().unwrap_err().contains("damaged"));
    assert_eq!(rig.fetch().unwrap(), "abc");
    fs::write(rig.blob(), "ab").unwrap();
    assert!(rig.fetch().unwrap_err().contains("damaged"));
    assert_eq!(rig.fetch().unwrap(), "abc");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    let rig = serving(&[WHOLE]);
    fs::create_dir_all(rig.blob().parent().unwrap()).unwrap();
    std::os::unix::fs::symlink("/dev/full", rig.blob().with_extension("incomplete")).unwrap();
    assert!(rig.fetch().unwrap_err().contains("disk is full"));
}

#[test]
fn a_stop_does_not_wait_for_a_silent_server() {
    let (mut rig, silent, stop) = (serving(&[]), TcpListener::bind("127.0.0.1:0").unwrap(), Stop::new());
    rig.hub.endpoint = format!("http://{}", silent.local_addr().unwrap());
    let fault = std::thread::scope(|scope| {
        let fetching = scope.spawn(|| rig.hub.fetch("o/m", &ABC, Job { progress: &|_| {}, stop: &stop }));
        let _connection = silent.accept().unwrap();
        stop.cancel();
        fetching.join().unwrap().unwrap_err()
    });
    assert_eq!(fault, crate::job::stopped());
}
