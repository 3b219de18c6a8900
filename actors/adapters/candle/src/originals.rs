//! Finds a model's published files, on this computer or on the hub. One that can't run is named before
//! anything large is downloaded.

use std::fs;
use std::path::{Path, PathBuf};

use ploy_decoder::{Error, Family};
use ploy_runtime::text::Fault;

use crate::hub::{Checkpoint, Hub, HubFile};
use crate::job::Job;
use crate::source::Source;
use crate::voice::turn_marks;

/// Best first. The decoder has kernels of its own for these.
const QUANTIZATIONS: [&str; 4] = ["q4_k_m", "q8_0", "q6_k", "q4_k"];
/// A GGUF file describes itself and its vocabulary well within this.
const HEADER_BYTES: u64 = 24 << 20;

/// Each is a folder or a GGUF file.
pub struct Originals {
    pub text: PathBuf,
    pub tower: Option<PathBuf>,
}

pub fn find(source: &Source, job: Job) -> Result<Originals, Fault> {
    let hub = Hub::from_environment();
    let text = match source {
        Source::Local(path) => path.clone(),
        Source::Own(entry) => match &entry.pinned {
            Some(checkpoint) => hub.fetch(entry.repository, checkpoint, job)?,
            None => download(source, &hub, entry.repository, None, job)?,
        },
        Source::Hub { repository, file } => download(source, &hub, repository, file.as_deref(), job)?,
    };
    let tower = match inspect(&text).map_err(|error| source.explain_original(&text, error))? {
        Family::Qwen3Vl if text.is_dir() => Some(text.clone()),
        Family::Qwen3Vl => tower_beside(&text),
        Family::Llama | Family::Qwen3 => None,
    };
    Ok(Originals { text, tower })
}

fn inspect(path: &Path) -> Result<Family, Error> {
    let (family, vocabulary) = ploy_decoder::inspect(path)?;
    turn_marks(&vocabulary).map(|_| family)
}

/// The snapshot's folder, or the GGUF file in it.
fn download(
    source: &Source,
    hub: &Hub,
    repository: &str,
    wanted: Option<&str>,
    job: Job,
) -> Result<PathBuf, Fault> {
    let listing = hub.list(repository, job)?;
    let (revision, files) = (listing.revision.as_str(), listing.files());
    let names: Vec<&str> = files.iter().map(|file| file.name).collect();
    let fetch = |is_wanted: &dyn Fn(&str) -> bool| {
        let files: Vec<HubFile> = files.iter().copied().filter(|file| is_wanted(file.name)).collect();
        hub.fetch(repository, &Checkpoint { revision, files: &files }, job)
    };
    let is_shard = |name: &str| name.starts_with("model") && name.ends_with(".safetensors");
    if wanted.is_none() && names.contains(&"config.json") && names.iter().any(|name| is_shard(name)) {
        let folder = fetch(&|name| name == "config.json" || name == "tokenizer.json")?;
        inspect(&folder).map_err(|error| source.explain_original(&folder, error))?;
        return fetch(&is_shard);
    }
    let name = wanted.or_else(|| best_gguf(&names));
    let file = files.iter().find(|file| Some(file.name) == name).ok_or_else(|| source.lacks_weights())?;
    let tower = match inspect(&hub.peek(repository, revision, file, HEADER_BYTES, job)?) {
        Err(error @ Error::Unsupported(_)) => return Err(source.explain(error)),
        Ok(Family::Llama | Family::Qwen3) => None,
        // Damage is for the checksum of the whole file to find.
        Ok(Family::Qwen3Vl) | Err(_) => tower_for(file.name, &names),
    };
    Ok(fetch(&|name| name == file.name || Some(name) == tower)?.join(file.name))
}

pub fn is_gguf(name: &str) -> bool {
    name.to_lowercase().ends_with(".gguf")
}

fn is_tower(name: &str) -> bool {
    is_gguf(name) && name.to_lowercase().contains("mmproj")
}

fn rank(name: &str) -> usize {
    QUANTIZATIONS.iter().take_while(|kind| !name.to_lowercase().contains(*kind)).count()
}

pub fn best_gguf<'a>(names: &[&'a str]) -> Option<&'a str> {
    names
        .iter()
        .copied()
        .filter(|name| is_gguf(name) && !is_tower(name))
        .min_by_key(|&name| (rank(name), name))
}

/// Of the towers that are named for this model, or for none, the one in the best form.
fn tower_for<'a>(model: &str, names: &[&'a str]) -> Option<&'a str> {
    let words = |name: &str| name.to_lowercase().split(['-', '.']).map(str::to_owned).collect::<Vec<_>>();
    let is_size = |word: &String| word.strip_suffix('b').is_some_and(|count| count.parse::<u32>().is_ok());
    let own = words(model);
    let towers = names.iter().copied().filter(|name| is_tower(name));
    towers
        .filter(|name| words(name).iter().all(|word| !is_size(word) || own.contains(word)))
        .min_by_key(|&name| (rank(name), name))
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect()
}

pub fn tower_beside(file: &Path) -> Option<PathBuf> {
    let names = names_in(file.parent()?);
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Some(file.with_file_name(tower_for(file.file_name()?.to_str()?, &names)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_and_its_own_tower_are_picked_from_a_repository_or_a_folder_of_several() {
        let names = [
            "Qwen3VL-2B-Instruct-F16.gguf",
            "Qwen3VL-2B-Instruct-Q4_K_M.gguf",
            "Qwen3VL-2B-Instruct-Q8_0.gguf",
            "README.md",
            "mmproj-Qwen3VL-2B-Instruct-F16.gguf",
            "mmproj-Qwen3VL-2B-Instruct-Q8_0.gguf",
            "mmproj-Qwen3VL-4B-Instruct-F16.gguf",
        ];
        assert_eq!(best_gguf(&names), Some(names[1]));
        assert_eq!(best_gguf(&names[3..]), None);
        assert_eq!(tower_for(names[1], &names), Some(names[5]));
        assert_eq!(tower_for("Qwen3VL-4B-Instruct-Q8_0.gguf", &names), Some(names[6]));
        assert_eq!(tower_for("Qwen3VL-8B-Instruct-Q8_0.gguf", &names), None);
        assert_eq!(tower_for("a-8B.gguf", &["mmproj-F16.GGUF"]), Some("mmproj-F16.GGUF"));
    }
}
