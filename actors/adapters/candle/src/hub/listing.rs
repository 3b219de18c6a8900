//! Asks the hub which files a repository has now.

use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::download::{Arrival, Hub, HubFile, next};
use super::retry::{Retries, Setback};
use crate::job::Job;

const MAX_ANSWER_BYTES: usize = 16 << 20;

pub struct Listing {
    pub revision: String,
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Revision {
    sha: String,
}

#[derive(Deserialize)]
struct Item {
    path: String,
    #[serde(default)]
    size: u64,
    oid: String,
    lfs: Option<Large>,
}

#[derive(Deserialize)]
struct Large {
    oid: String,
}

/// Whether a name can stand as it is in a path and in an address.
pub fn is_plain(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
}

impl Listing {
    /// Those at the top of the repository.
    pub fn files(&self) -> Vec<HubFile<'_>> {
        let files = self.items.iter().map(|item| {
            let sha256 = item.lfs.as_ref().map(|large| large.oid.as_str());
            HubFile { name: &item.path, bytes: item.size, id: sha256.unwrap_or(&item.oid), sha256 }
        });
        files.filter(|file| is_plain(file.name) && is_plain(file.id)).collect()
    }
}

impl Hub {
    pub fn list(&self, repository: &str, job: Job) -> Result<Listing, Fault> {
        let Revision { sha } = self.ask(repository, "revision/main", job)?;
        let revision = Some(sha).filter(|sha| is_plain(sha)).ok_or_else(|| self.not_a_hub())?;
        Ok(Listing { items: self.ask(repository, &format!("tree/{revision}"), job)?, revision })
    }

    fn ask<T: DeserializeOwned>(&self, repository: &str, route: &str, job: Job) -> Result<T, Fault> {
        let path = format!("api/models/{repository}/{route}");
        let (mut arrivals, mut retries, mut answer) =
            (self.request(&path, 0), Retries::new(self.pause), Vec::new());
        while let Some(arrival) = next(&arrivals, job)?.filter(|_| answer.len() < MAX_ANSWER_BYTES) {
            match arrival {
                Arrival::Bytes(bytes) => answer.extend(bytes),
                Arrival::FromTheStart => {}
                Arrival::Failed(setback) if retries.wait(&setback, job)? => {
                    (arrivals, answer) = (self.request(&path, 0), Vec::new())
                }
                Arrival::Failed(setback) => return Err(self.listing_fault(repository, &setback)),
            }
        }
        serde_json::from_slice(&answer).map_err(|_| self.not_a_hub())
    }

    fn listing_fault(&self, repository: &str, setback: &Setback) -> Fault {
        let endpoint = &self.endpoint;
        setback.passing_fault(endpoint).unwrap_or_else(|| match setback {
            Setback::Refused { status, .. } => fault!(
                "{endpoint} doesn't offer {repository} (HTTP {status}). Check the name, or choose another model.",
                "{endpoint} não disponibiliza {repository} (HTTP {status}). Verifica o nome, ou escolhe outro modelo."
            ),
            Setback::Network(error) => {
                tracing::warn!("{repository} was not listed: {error}");
                fault!(
                    "Ploy can't reach {endpoint} for {repository}. Check the connection, and try again.",
                    "O Ploy não consegue ligar-se a {endpoint} para obter {repository}. Verifica a ligação, e tenta de novo."
                )
            }
        })
    }

    fn not_a_hub(&self) -> Fault {
        let endpoint = &self.endpoint;
        fault!(
            "{endpoint} did not answer as a site of models does. Check that this network needs no login.",
            "{endpoint} não respondeu como um repositório de modelos. Verifica se esta rede pede autenticação."
        )
    }
}
