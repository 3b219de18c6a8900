//! What a model's name means, where its weights are kept, and the words for what goes wrong with them.

use std::fs;
use std::path::{Path, PathBuf};

use ploy_decoder::Error;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, one_line, quote};
use ploy_runtime::{fault, text};
use sha2::{Digest, Sha256};

use crate::files::{best_gguf, is_gguf, names_in, tower_beside};
use crate::hub::is_plain;
use crate::job::{disk_fault, stopped, variable};
use crate::table::{CONTEXT, Entry, MODELS};

#[derive(Clone)]
pub enum Source {
    Own(&'static Entry),
    /// A checkpoint's folder, or a GGUF file.
    Local(PathBuf),
    /// `owner/name`, or with one of its GGUF files, `owner/name/file`.
    Hub {
        repository: String,
        file: Option<String>,
    },
}

impl Source {
    /// Reads a path or a hub id, with no network and no large file.
    pub fn parse(choice: &str) -> Result<Self, Fault> {
        if let Some(entry) = MODELS.iter().find(|entry| entry.repository.eq_ignore_ascii_case(choice)) {
            return Ok(Self::Own(entry));
        }
        let path = match choice.strip_prefix("~/").zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => choice.into(),
        };
        // Links are kept: in the hub's cache, only they have a file's name and its neighbours.
        let local = |path: &Path| std::path::absolute(path).map(Self::Local).map_err(disk_fault(path));
        let (names, shown) = (names_in(&path), quote(&clip(choice, 200)));
        let parts: Vec<&str> = choice.split('/').collect();
        let is_id = parts.iter().all(|part| is_plain(part)) && choice.len() <= 300;
        let cause = match parts[..] {
            _ if path.is_file() && is_gguf(choice) => return local(&path),
            _ if path.join("config.json").is_file() && path.join("tokenizer.json").is_file() => {
                return local(&path);
            }
            _ if path.is_dir() => match best_gguf(&names.iter().map(String::as_str).collect::<Vec<_>>()) {
                Some(name) => return local(&path.join(name)),
                None => text!(
                    "The folder {shown} has no GGUF file, and lacks a model's config.json or tokenizer.json.",
                    "A pasta {shown} não tem nenhum ficheiro GGUF, e falta-lhe o config.json ou o tokenizer.json de um modelo."
                ),
            },
            _ if path.is_file() => text!("{shown} is not a GGUF file.", "{shown} não é um ficheiro GGUF."),
            [_, _] if is_id && !is_gguf(choice) => {
                return Ok(Self::Hub { repository: choice.into(), file: None });
            }
            [owner, name, file] if is_id && is_gguf(file) => {
                return Ok(Self::Hub { repository: format!("{owner}/{name}"), file: Some(file.into()) });
            }
            _ => text!(
                "There is no model, folder or file {shown}.",
                "Não existe o modelo, a pasta nem o ficheiro {shown}."
            ),
        };
        Err(Fault(cause.then(text!(
            "Use one of Ploy's models, a model's name on Hugging Face, a model's folder, a GGUF file, or a server's address such as http://127.0.0.1:8080/v1. `ploy models` lists Ploy's.",
            "Usa um dos modelos do Ploy, o nome de um modelo no Hugging Face, a pasta de um modelo, um ficheiro GGUF, ou o endereço de um servidor como http://127.0.0.1:8080/v1. `ploy models` mostra os do Ploy."
        ))))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Own(entry) => entry.name.to_owned(),
            Self::Local(path) => path.display().to_string(),
            Self::Hub { repository, file: None } => repository.clone(),
            Self::Hub { repository, file: Some(file) } => format!("{repository}/{file}"),
        }
    }

    pub fn repository(&self) -> Option<&str> {
        match self {
            Self::Own(entry) => Some(entry.repository),
            Self::Hub { repository, .. } => Some(repository),
            Self::Local(_) => None,
        }
    }

    pub fn context_tokens(&self) -> usize {
        match self {
            Self::Own(entry) => entry.context_tokens,
            _ => CONTEXT,
        }
    }

    /// Holds its prepared weights and its cached prompts.
    pub fn folder(&self) -> PathBuf {
        let cache =
            variable("PLOY_CACHE").unwrap_or_else(|| dirs::cache_dir().unwrap_or_default().join("ploy"));
        cache.join(match self {
            Self::Own(Entry { name, pinned: Some(checkpoint), .. }) => {
                format!("{}-{:.8}", name.to_lowercase(), checkpoint.revision)
            }
            Self::Own(entry) => entry.repository.replace('/', "--"),
            Self::Hub { .. } => self.name().replace('/', "--"),
            Self::Local(path) => format!("local-{:.16}", fingerprint(path)),
        })
    }

    pub fn weights(&self) -> PathBuf {
        self.folder().join("text.weights")
    }

    /// Only a model with vision has this file.
    pub fn tower(&self) -> PathBuf {
        self.folder().join("vision.weights")
    }

    pub fn is_ready(&self) -> bool {
        self.weights().exists()
    }

    pub fn lacks_weights(&self) -> Fault {
        let name = self.name();
        fault!(
            "{name} holds no model in a form that Ploy can run. Check the name.",
            "{name} não tem nenhum modelo num formato que o Ploy consiga correr. Verifica o nome."
        )
    }

    /// For an error in reading the published files at `path`.
    pub fn explain_original(&self, path: &Path, error: Error) -> Fault {
        let shown = path.display();
        match error {
            Error::Io(error) if error.kind() == std::io::ErrorKind::NotFound && path.is_dir() => {
                self.explain(Error::Unsupported("tokenizer ≠ tokenizer.json".into()))
            }
            Error::Io(error) if fs::File::open(path).is_err() => disk_fault(path)(error),
            Error::Damaged => fault!(
                "The model at {shown} is damaged or incomplete. Download all of its files again.",
                "O modelo em {shown} está danificado ou incompleto. Transfere de novo todos os seus ficheiros."
            ),
            other => self.explain(other),
        }
    }

    pub fn explain(&self, error: Error) -> Fault {
        let (name, folder) = (self.name(), self.folder());
        let path = folder.display();
        match error {
            Error::Stopped => stopped(),
            Error::Io(error) => disk_fault(&folder)(error),
            // At loading, it means that the context can't hold even the short prompt that tries the GPU.
            Error::TooLong => self.explain(Error::Unsupported("max_position_embeddings".into())),
            Error::Damaged => fault!(
                "The model in {path} is damaged or cut off. Remove it, and download it again. `ploy models pull {name}` does both.",
                "O modelo em {path} está danificado ou cortado. Remove-o, e transfere-o de novo. `ploy models pull {name}` faz as duas coisas."
            ),
            Error::Unsupported(what) => {
                let what = clip(&one_line(&what), 200);
                fault!(
                    "Ploy can't run the model {name}, because of this: {what}. Choose a Qwen3, Qwen3-VL, SmolLM3 or ChatML Llama model, or run this one in a model server.",
                    "O Ploy não consegue correr o modelo {name}, por causa disto: {what}. Escolhe um modelo Qwen3, Qwen3-VL, SmolLM3 ou Llama com ChatML, ou corre este num servidor de modelos."
                )
            }
        }
    }
}

/// Changes when any of a model's files does, without reading them.
fn fingerprint(path: &Path) -> String {
    let mut files: Vec<PathBuf> = match path.is_dir() {
        true => names_in(path).iter().map(|name| path.join(name)).collect(),
        false => [path.to_owned()].into_iter().chain(tower_beside(path)).collect(),
    };
    files.sort();
    let describe = |path: &PathBuf| {
        let state = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(format!("{:?} {} {:?}", path.canonicalize().ok(), state.len(), state.modified().ok()))
    };
    format!("{:x}", Sha256::digest(files.iter().filter_map(describe).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_read_or_refused_with_its_cause() {
        for (choice, name) in [
            ("huggingfacetb/SmolLM3-3B", "Starter"),
            ("Qwen/Qwen3-0.6B", "Qwen/Qwen3-0.6B"),
            ("a/b-GGUF/c-Q8_0.gguf", "a/b-GGUF/c-Q8_0.gguf"),
            ("decoder/reference", "/decoder/reference/tiny-Q4_K_M.gguf"),
        ] {
            assert!(Source::parse(choice).unwrap().name().ends_with(name), "{choice}");
        }
        for (choice, cause) in [
            ("./x.GGUF", "no model"),
            ("models/x.gguf", "no model"),
            ("../nowhere", "no model"),
            ("a/b?c", "no model"),
            ("Cargo.toml", "not a GGUF file"),
            ("src", "lacks a model's config.json"),
            ("startr", "no model"),
            ("", "no model"),
        ] {
            let message = Source::parse(choice).err().unwrap().0.en;
            assert!(message.contains(cause) && message.contains("`ploy models`"), "{message}");
        }
    }
}
