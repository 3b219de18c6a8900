//! What a model's name means, and the way from there to prepared weights.

use std::fs;
use std::path::{Path, PathBuf};

use ploy_decoder::Error;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};
use ploy_runtime::{fault, text};
use sha2::{Digest, Sha256};

use crate::hub::Hub;
use crate::job::{Job, disk_fault, stopped, variable};
use crate::table::{Checkpoint, Entry, MODELS, STARTER_CONTEXT};

pub enum Source {
    Table(&'static Entry, &'static Checkpoint),
    /// A Llama-family checkpoint that the person has.
    Folder(PathBuf),
}

impl Source {
    /// Reads a choice, with no network and no large file.
    pub fn parse(choice: &str) -> Result<Self, Fault> {
        let runnable = |entry: &'static Entry| Some(Self::Table(entry, entry.checkpoint.as_ref()?));
        let entry = MODELS.iter().find(|entry| {
            (choice.eq_ignore_ascii_case("auto") && entry.checkpoint.is_some())
                || [entry.name, entry.repository].iter().any(|name| name.eq_ignore_ascii_case(choice))
        });
        let (path, shown) = (Path::new(choice), quote(&clip(choice, 200)));
        let cause = match entry {
            Some(entry) => {
                if let Some(source) = runnable(entry) {
                    return Ok(source);
                }
                let name = entry.name;
                text!("This version of Ploy can't run {name}.", "Esta versão do Ploy não corre o {name}.")
            }
            None if path.join("config.json").is_file() && path.join("tokenizer.json").is_file() => {
                return path.canonicalize().map(Self::Folder).map_err(disk_fault(path));
            }
            None if path.is_dir() => text!(
                "The folder {shown} lacks a model's config.json or tokenizer.json.",
                "Falta o config.json ou o tokenizer.json de um modelo na pasta {shown}."
            ),
            None if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gguf")) => {
                text!(
                    "This version of Ploy can't load GGUF files such as {shown}.",
                    "Esta versão do Ploy não carrega ficheiros GGUF como {shown}."
                )
            }
            None if choice.matches('/').count() == 1 && choice.starts_with(char::is_alphanumeric) => text!(
                "{shown} is not a folder here, and this version of Ploy downloads only its own models.",
                "{shown} não é uma pasta local, e esta versão do Ploy só transfere os seus próprios modelos."
            ),
            None => text!(
                "There is no model or model folder {shown}.",
                "Não existe o modelo nem a pasta {shown}."
            ),
        };
        Err(Fault(cause.then(text!(
            "Use `starter`, a Llama-family model's folder, or a model server's address such as http://127.0.0.1:8080/v1.",
            "Usa `starter`, a pasta de um modelo da família Llama, ou o endereço de um servidor de modelos como http://127.0.0.1:8080/v1."
        ))))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Table(entry, _) => entry.name.to_owned(),
            Self::Folder(folder) => folder.display().to_string(),
        }
    }

    pub fn context_tokens(&self) -> usize {
        match self {
            Self::Table(entry, _) => entry.context_tokens,
            Self::Folder(_) => STARTER_CONTEXT,
        }
    }

    /// The prepared file. It has a folder to itself and its cached prompts.
    pub fn weights(&self) -> PathBuf {
        let cache =
            variable("PLOY_CACHE").unwrap_or_else(|| dirs::cache_dir().unwrap_or_default().join("ploy"));
        let folder = match self {
            Self::Table(entry, checkpoint) => {
                format!("{}-{:.8}", entry.name.to_lowercase(), checkpoint.revision)
            }
            Self::Folder(folder) => format!("folder-{:.16}", fingerprint(folder)),
        };
        cache.join(folder).join("weights.q8")
    }

    /// Downloads and quantizes, unless that was done before.
    pub fn ensure_prepared(&self, job: Job) -> Result<(), Fault> {
        let weights = self.weights();
        if weights.exists() {
            return Ok(());
        }
        let _lock = job.lock(&weights.with_extension("lock"))?;
        if weights.exists() {
            return Ok(());
        }
        let folder = match self {
            Self::Table(entry, checkpoint) => {
                Hub::from_environment().fetch(entry.repository, checkpoint, job)?
            }
            Self::Folder(folder) => folder.clone(),
        };
        let name = self.name();
        let progress = |done, total| job.report(text!("Preparing {name}", "A preparar {name}"), done, total);
        let prepared = ploy_decoder::prepare(&folder, &weights, &progress, &|| job.stop.is_cancelled());
        let folder = folder.display();
        prepared.map_err(|error| match error {
            Error::Damaged => fault!(
                "The model in {folder} is damaged or incomplete. It needs its config.json, tokenizer.json and every .safetensors file, whole: download them again.",
                "O modelo em {folder} está danificado ou incompleto. Precisa do config.json, do tokenizer.json e de todos os ficheiros .safetensors, inteiros: transfere-os de novo."
            ),
            other => self.explain(other),
        })
    }

    pub fn explain(&self, error: Error) -> Fault {
        let (name, weights) = (self.name(), self.weights());
        let path = weights.display();
        match error {
            Error::Stopped => stopped(),
            Error::Io(error) => disk_fault(&weights)(error),
            Error::Damaged => fault!(
                "The model's weights in {path} are damaged or cut off. Run `ploy models pull {name}` to make them again.",
                "Os pesos do modelo em {path} estão danificados ou cortados. Corre `ploy models pull {name}` para os refazer."
            ),
            Error::Unsupported(what) => fault!(
                "Ploy can't run the model {name}, because of this: {what}. Use `starter`, or run it in a model server.",
                "O Ploy não consegue correr o modelo {name}, por causa disto: {what}. Usa `starter`, ou corre-o num servidor de modelos."
            ),
            Error::TooLong => fault!(
                "That is more than {name} can read at once. Shorten the request, or use a model server.",
                "Isso é mais do que o {name} consegue ler de uma vez. Encurta o pedido, ou usa um servidor de modelos."
            ),
        }
    }
}

/// Changes when any file in the folder does, without reading them.
fn fingerprint(folder: &Path) -> String {
    let describe = |path: PathBuf| {
        let state = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(format!("{path:?} {} {:?}", state.len(), state.modified().ok()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<String> = entries.filter_map(|entry| describe(entry.path())).collect();
    files.sort();
    format!("{:x}", Sha256::digest(files.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_that_cannot_run_is_refused_with_its_cause() {
        for choice in ["auto", "STARTER", "HuggingFaceTB/SmolLM2-1.7B-Instruct"] {
            assert_eq!(Source::parse(choice).unwrap().name(), "Starter");
        }
        for (choice, cause) in [
            ("saturn", "can't run Saturn"),
            ("Veta", "can't run Veta"),
            ("some/model", "only its own models"),
            ("./x.GGUF", "can't load GGUF"),
            ("src", "lacks a model's config.json"),
            ("startr", "no model"),
            ("", "no model"),
        ] {
            let message = Source::parse(choice).err().unwrap().0.en;
            assert!(message.contains(cause) && message.contains("Use `starter`"), "{message}");
        }
    }
}
