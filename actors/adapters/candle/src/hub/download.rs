//! Downloads into the Hugging Face cache, in the layout that the hub's own clients share.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use ploy_runtime::text::{Fault, Text};
use ploy_runtime::{fault, text};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::retry::{Retries, Setback};
use crate::files::names_in;
use crate::job::{Job, STOP_CHECK, disk_fault, variable};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
/// A mirror may fetch a large file before it sends the first byte.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);
const PIECE_BYTES: usize = 1 << 20;

pub struct Checkpoint<'a> {
    pub revision: &'a str,
    pub files: &'a [HubFile<'a>],
}

#[derive(Clone, Copy)]
pub struct HubFile<'a> {
    pub name: &'a str,
    pub bytes: u64,
    /// The hub's cache names a small file by its Git object id, and a large one by its SHA-256.
    pub id: &'a str,
    /// The hub lists none for a small file.
    pub sha256: Option<&'a str>,
}

pub struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    /// Before the first retry.
    pub(super) pause: Duration,
}

/// What the network thread hands over.
pub(super) enum Arrival {
    /// The server ignored the range, and starts from the first byte.
    FromTheStart,
    Bytes(Vec<u8>),
    Failed(Setback),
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
            pause: Duration::from_secs(1),
        }
    }

    /// The folder that holds the checkpoint, verified. Only what the cache lacks is downloaded.
    pub fn fetch(&self, repository: &str, checkpoint: &Checkpoint, job: Job) -> Result<PathBuf, Fault> {
        let snapshot = self.cache.join(key(repository)).join("snapshots").join(checkpoint.revision);
        for file in checkpoint.files {
            let (link, blob) = (snapshot.join(file.name), self.blob(repository, file));
            if link.exists() {
                verify(&link, file, job)?;
                continue;
            }
            let _lock = self.lock(repository, file, job)?;
            if !blob.exists() {
                let partial = self.download(repository, checkpoint.revision, file, file.bytes, job)?;
                verify(&partial, file, job)?;
                fs::rename(&partial, &blob).map_err(disk_fault(&blob))?;
                let _ = fs::remove_file(self.mark_of_start(&partial));
                // Without its receipt, the file only stays on the disk.
                let _ = stamp(&blob).and_then(|stamp| fs::write(self.receipt(&blob), stamp));
            } else {
                verify(&blob, file, job)?;
            }
            // A link may be left from a blob that is gone.
            let _ = fs::remove_file(&link);
            fs::create_dir_all(&snapshot)
                .and_then(|()| std::os::unix::fs::symlink(Path::new("../../blobs").join(file.id), &link))
                .map_err(disk_fault(&link))?;
        }
        Ok(snapshot)
    }

    /// Removes this file of a snapshot if Ploy downloaded it, even in an earlier run. One that another program
    /// brought stays.
    pub fn discard(&self, link: &Path) {
        let Ok(blob) = link.canonicalize() else { return };
        let receipt = self.receipt(&blob);
        if matches!((fs::read_to_string(&receipt), stamp(&blob)), (Ok(then), Ok(now)) if then == now) {
            // What can't be removed only takes space, and a folder that holds anything else stays.
            let _ = [link, &blob, &receipt].into_iter().try_for_each(fs::remove_file);
            let _ = link.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
            let _ = blob.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
        }
    }

    /// Removes all that Ploy downloaded of a repository, whole or not, and gives its size.
    pub fn discard_all(&self, repository: &str) -> u64 {
        let paths = |folder: PathBuf| names_in(&folder).into_iter().map(move |name| folder.join(name));
        let folder = self.cache.join(key(repository));
        let size = || {
            paths(folder.join("blobs")).filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum::<u64>()
        };
        let before = size();
        for partial in
            paths(folder.join("blobs")).filter(|it| it.extension().is_some_and(|it| it == "incomplete"))
        {
            // Whichever program is going on with it holds its lock.
            let lock = File::open(self.receipt(&partial).with_extension("lock"));
            if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok())
                && fs::remove_file(self.mark_of_start(&partial)).is_ok()
            {
                // What can't be removed only takes space.
                let _ = fs::remove_file(partial);
            }
        }
        paths(folder.join("snapshots")).flat_map(paths).for_each(|link| self.discard(&link));
        before.saturating_sub(size())
    }

    /// How much of a file is yet to be downloaded.
    pub fn missing_bytes(&self, repository: &str, revision: &str, file: &HubFile) -> u64 {
        let link = self.cache.join(key(repository)).join("snapshots").join(revision).join(file.name);
        let blob = self.blob(repository, file);
        let here =
            [link, blob.with_extension("incomplete"), blob].into_iter().filter_map(|it| it.metadata().ok());
        file.bytes.saturating_sub(here.map(|it| it.len()).max().unwrap_or(0))
    }

    /// Says that Ploy began an unfinished file.
    fn mark_of_start(&self, partial: &Path) -> PathBuf {
        self.receipt(partial).with_extension("ploy-began")
    }

    /// Says that Ploy downloaded a blob. It lies among the locks, which the hub's own clients don't list.
    fn receipt(&self, blob: &Path) -> PathBuf {
        let repository = blob.ancestors().nth(2).and_then(Path::file_name).unwrap_or_default();
        let name = Path::new(blob.file_name().unwrap_or_default()).with_extension("ploy");
        self.cache.join(".locks").join(repository).join(name)
    }

    /// A file that holds at least the first `bytes` of this one. A later fetch goes on from there.
    pub fn peek(
        &self,
        repository: &str,
        revision: &str,
        file: &HubFile,
        bytes: u64,
        job: Job,
    ) -> Result<PathBuf, Fault> {
        let (_lock, blob) = (self.lock(repository, file, job)?, self.blob(repository, file));
        if blob.exists() {
            Ok(blob)
        } else {
            self.download(repository, revision, file, bytes.min(file.bytes), job)
        }
    }

    fn blob(&self, repository: &str, file: &HubFile) -> PathBuf {
        self.cache.join(key(repository)).join("blobs").join(file.id)
    }

    fn lock(&self, repository: &str, file: &HubFile, job: Job) -> Result<File, Fault> {
        job.lock(&self.cache.join(".locks").join(key(repository)).join(format!("{}.lock", file.id)))
    }

    /// Makes the unfinished copy of a file at least `wanted` bytes long, and returns its path.
    fn download(
        &self,
        repository: &str,
        revision: &str,
        file: &HubFile,
        wanted: u64,
        job: Job,
    ) -> Result<PathBuf, Fault> {
        let (partial, name) = (self.blob(repository, file).with_extension("incomplete"), file.name);
        let disk = disk_fault(&partial);
        partial.parent().map_or(Ok(()), fs::create_dir_all).map_err(&disk)?;
        let mut output = File::options().create(true).append(true).open(&partial).map_err(&disk)?;
        let mut done = output.metadata().map_err(&disk)?.len();
        if done >= wanted {
            return Ok(partial.clone());
        }
        if done == 0 {
            fs::write(self.mark_of_start(&partial), "").map_err(&disk)?;
        }
        let path = format!("{repository}/resolve/{revision}/{name}");
        let (mut arrivals, mut retries, mut most) =
            (self.request(&path, done), Retries::new(self.pause), done);
        while done < wanted {
            job.report(text!("Downloading the model", "A transferir o modelo"), done, file.bytes);
            let cut =
                || Arrival::Failed(Setback::Network(io::Error::from(io::ErrorKind::UnexpectedEof).into()));
            match next(&arrivals, job)?.unwrap_or_else(cut) {
                Arrival::FromTheStart => done = output.set_len(0).map(|()| 0).map_err(&disk)?,
                Arrival::Bytes(bytes) => {
                    output.write_all(&bytes).map_err(&disk)?;
                    done += bytes.len() as u64;
                    // A server that starts over each time makes no progress.
                    if done > most {
                        most = done;
                        retries.note_progress();
                    }
                }
                Arrival::Failed(setback) if retries.wait(&setback, job)? => {
                    arrivals = self.request(&path, done)
                }
                Arrival::Failed(setback) => return Err(self.network_fault(name, &setback)),
            }
        }
        Ok(partial.clone())
    }

    /// A read from the network can't be interrupted, so a stop leaves it behind on its own thread.
    pub(super) fn request(&self, path: &str, offset: u64) -> Receiver<Arrival> {
        let (url, (sender, arrivals)) = (format!("{}/{path}", self.endpoint), mpsc::sync_channel(8));
        std::thread::spawn(move || {
            receive(&url, offset, &sender)
                .or_else(|error| sender.send(Arrival::Failed(Setback::Network(error))))
        });
        arrivals
    }

    fn network_fault(&self, name: &str, setback: &Setback) -> Fault {
        let endpoint = &self.endpoint;
        setback.passing_fault(endpoint).unwrap_or_else(|| match setback {
            Setback::Refused { status, .. } => fault!(
                "{endpoint} refused to send the model (HTTP {status}). Try again later.",
                "{endpoint} recusou enviar o modelo (HTTP {status}). Tenta mais tarde."
            ),
            Setback::Network(error) => {
                tracing::warn!("{name} did not arrive: {error}");
                fault!(
                    "The download from {endpoint} failed. Check the connection, and try again: it resumes where it stopped.",
                    "A transferência de {endpoint} falhou. Verifica a ligação, e tenta de novo: continua onde parou."
                )
            }
        })
    }
}

fn key(repository: &str) -> String {
    format!("models--{}", repository.replace('/', "--"))
}

/// Tells a file from one of the same name that was downloaded later.
fn stamp(path: &Path) -> io::Result<String> {
    Ok(format!("{:?}", path.metadata()?.modified()?))
}

/// `None` once the response has ended.
pub(super) fn next(arrivals: &Receiver<Arrival>, job: Job) -> Result<Option<Arrival>, Fault> {
    loop {
        job.check()?;
        match arrivals.recv_timeout(STOP_CHECK) {
            Err(RecvTimeoutError::Timeout) => {}
            arrival => return Ok(arrival.ok()),
        }
    }
}

fn receive(url: &str, offset: u64, sender: &SyncSender<Arrival>) -> Result<(), ureq::Error> {
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .timeout_resolve(Some(CONNECT_LIMIT))
        .timeout_connect(Some(CONNECT_LIMIT))
        .timeout_per_read(Some(SILENCE_LIMIT));
    let mut request = config.build().new_agent().get(url);
    if offset > 0 {
        request = request.header("Range", format!("bytes={offset}-"));
    }
    let response = request.call()?;
    if !response.status().is_success() {
        let seconds = response.headers().get("Retry-After").and_then(|it| it.to_str().ok()?.parse().ok());
        let (status, retry_after) = (response.status().as_u16(), seconds.map(Duration::from_secs));
        sender.send(Arrival::Failed(Setback::Refused { status, retry_after })).ok();
        return Ok(());
    }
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
    let disk = disk_fault(path);
    let mut input = File::open(path).map_err(&disk)?.take(file.bytes + 1);
    let (mut hasher, mut buffer, mut done) = (Sha256::new(), vec![0; PIECE_BYTES], 0);
    while let count @ 1.. = input.read(&mut buffer).map_err(&disk)? {
        job.check()?;
        hasher.update(&buffer[..count]);
        done += count as u64;
        job.report(text!("Checking the download", "A verificar a transferência"), done, file.bytes);
    }
    if done == file.bytes && file.sha256.is_none_or(|sha256| format!("{:x}", hasher.finalize()) == sha256) {
        return Ok(());
    }
    fs::canonicalize(path).and_then(fs::remove_file).map_err(&disk)?;
    Err(fault!(
        "The downloaded file {path} was damaged, so Ploy removed it. Try again to download it anew.",
        "O ficheiro transferido {path} estava danificado, por isso o Ploy removeu-o. Tenta de novo para o voltar a transferir.",
        path = Text::verbatim(path.display().to_string())
    ))
}
