//! Downloads into the Hugging Face cache, in the layout that the hub's own clients share.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use ploy_runtime::text::{Fault, Text};
use ploy_runtime::{fault, text};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use crate::job::{Job, STOP_CHECK, disk_fault, variable};
use crate::table::{Checkpoint, HubFile};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
/// A mirror may fetch a large file before it sends the first byte.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);
const PIECE_BYTES: usize = 1 << 20;

pub struct Hub {
    endpoint: String,
    cache: PathBuf,
}

/// What the network thread hands over.
enum Arrival {
    /// The server ignored the range, and starts from the first byte.
    FromTheStart,
    Bytes(Vec<u8>),
    Failed(ureq::Error),
}

impl Hub {
    pub fn from_environment() -> Self {
        let caches =
            variable("XDG_CACHE_HOME").unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"));
        let home = variable("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            endpoint: endpoint.to_string_lossy().trim().trim_end_matches('/').to_owned(),
            cache: variable("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
        }
    }

    /// The folder that holds the checkpoint, verified. Only what the cache lacks is downloaded.
    pub fn fetch(&self, repository: &str, checkpoint: &Checkpoint, job: Job) -> Result<PathBuf, Fault> {
        let key = format!("models--{}", repository.replace('/', "--"));
        let snapshot = self.cache.join(&key).join("snapshots").join(checkpoint.revision);
        for file in checkpoint.files {
            let id = file.git_id.unwrap_or(file.sha256);
            let (link, blob) = (snapshot.join(file.name), self.cache.join(&key).join("blobs").join(id));
            if link.exists() {
                verify(&link, file, job)?;
                continue;
            }
            let _lock = job.lock(&self.cache.join(".locks").join(&key).join(format!("{id}.lock")))?;
            if !blob.exists() {
                let url =
                    format!("{}/{repository}/resolve/{}/{}", self.endpoint, checkpoint.revision, file.name);
                let partial = blob.with_extension("incomplete");
                self.download(url, &partial, file, job)?;
                verify(&partial, file, job)?;
                fs::rename(&partial, &blob).map_err(disk_fault(&blob))?;
            } else {
                verify(&blob, file, job)?;
            }
            // A link may be left from a blob that is gone.
            let _ = fs::remove_file(&link);
            fs::create_dir_all(&snapshot)
                .and_then(|()| std::os::unix::fs::symlink(Path::new("../../blobs").join(id), &link))
                .map_err(disk_fault(&link))?;
        }
        Ok(snapshot)
    }

    fn download(&self, url: String, partial: &Path, file: &HubFile, job: Job) -> Result<(), Fault> {
        let disk = disk_fault(partial);
        partial.parent().map_or(Ok(()), fs::create_dir_all).map_err(&disk)?;
        let mut output = File::options().create(true).append(true).open(partial).map_err(&disk)?;
        let mut done = output.metadata().map_err(&disk)?.len();
        if done >= file.bytes {
            return Ok(());
        }
        // A read from the network can't be interrupted, so a stop leaves it behind on its own thread.
        let (sender, arrivals) = mpsc::sync_channel(8);
        std::thread::spawn(move || {
            receive(&url, done, &sender).or_else(|error| sender.send(Arrival::Failed(error)))
        });
        let name = file.name;
        while done < file.bytes {
            job.report(text!("Downloading {name}", "A transferir {name}"), done, file.bytes);
            job.check()?;
            match arrivals.recv_timeout(STOP_CHECK) {
                Ok(Arrival::FromTheStart) => done = output.set_len(0).map(|()| 0).map_err(&disk)?,
                Ok(Arrival::Bytes(bytes)) => {
                    output.write_all(&bytes).map_err(&disk)?;
                    done += bytes.len() as u64;
                }
                Ok(Arrival::Failed(error)) => return Err(self.network_fault(name, &error)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(
                        self.network_fault(name, &io::Error::from(io::ErrorKind::UnexpectedEof).into())
                    );
                }
            }
        }
        Ok(())
    }

    fn network_fault(&self, name: &str, error: &ureq::Error) -> Fault {
        let endpoint = &self.endpoint;
        match error {
            ureq::Error::StatusCode(status) => fault!(
                "{endpoint} refused to send the model's {name} (HTTP {status}). Try again later, or set HF_ENDPOINT to a mirror that has it.",
                "{endpoint} recusou enviar o {name} do modelo (HTTP {status}). Tenta mais tarde, ou define HF_ENDPOINT com um espelho que o tenha."
            ),
            _ => fault!(
                "The download of the model's {name} from {endpoint} failed ({error}). Check the connection and HF_ENDPOINT, and try again: it resumes where it stopped.",
                "A transferência do {name} do modelo a partir de {endpoint} falhou ({error}). Verifica a ligação e HF_ENDPOINT, e tenta de novo: continua onde parou."
            ),
        }
    }
}

fn receive(url: &str, offset: u64, sender: &SyncSender<Arrival>) -> Result<(), ureq::Error> {
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_resolve(Some(CONNECT_LIMIT))
        .timeout_connect(Some(CONNECT_LIMIT))
        .timeout_per_read(Some(SILENCE_LIMIT));
    let mut request = config.build().new_agent().get(url);
    if offset > 0 {
        request = request.header("Range", format!("bytes={offset}-"));
    }
    let response = request.call()?;
    let mut wanted = offset == 0 || response.status() == 206 || sender.send(Arrival::FromTheStart).is_ok();
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; PIECE_BYTES]);
    while wanted {
        let count = body.read(&mut buffer)?;
        wanted = count > 0 && sender.send(Arrival::Bytes(buffer[..count].to_vec())).is_ok();
    }
    Ok(())
}

/// Removes a file that is not the expected one, so that the next try downloads it.
fn verify(path: &Path, file: &HubFile, job: Job) -> Result<(), Fault> {
    let (disk, name) = (disk_fault(path), file.name);
    let mut input = File::open(path).map_err(&disk)?.take(file.bytes + 1);
    let (mut hasher, mut buffer, mut done) = (Sha256::new(), vec![0; PIECE_BYTES], 0);
    while let count @ 1.. = input.read(&mut buffer).map_err(&disk)? {
        job.check()?;
        hasher.update(&buffer[..count]);
        done += count as u64;
        job.report(text!("Checking {name}", "A verificar {name}"), done, file.bytes);
    }
    if format!("{:x}", hasher.finalize()) == file.sha256 {
        return Ok(());
    }
    fs::canonicalize(path).and_then(fs::remove_file).map_err(&disk)?;
    Err(fault!(
        "The downloaded file {path} was damaged, so Ploy removed it. Try again to download it anew.",
        "O ficheiro transferido {path} estava danificado, por isso o Ploy removeu-o. Tenta de novo para o voltar a transferir.",
        path = Text::verbatim(path.display().to_string())
    ))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::sync::Mutex;

    use ploy_actors::ports::{Progress, Stop};
    use tempfile::TempDir;

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const ABC: Checkpoint = Checkpoint {
        revision: "r1",
        files: &[HubFile { name: "f", bytes: 3, sha256: SHA256_OF_ABC, git_id: None }],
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
    fn an_interrupted_download_resumes_whether_or_not_the_server_takes_ranges() {
        for rest in ["HTTP/1.1 206 Partial Content\r\nContent-Length: 2\r\n\r\nbc", WHOLE] {
            let rig = serving(&[CUT_OFF, rest]);
            assert!(rig.fetch().unwrap_err().contains("resumes where it stopped"));
            assert_eq!(rig.fetch().unwrap(), "abc");
            assert!(rig.requests.iter().nth(1).unwrap().contains("range: bytes=1-"));
        }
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
}
