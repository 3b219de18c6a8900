//! Picks a model's files by their names.

use std::fs;
use std::path::{Path, PathBuf};

/// Best first. The decoder has kernels of its own for these.
const QUANTIZATIONS: [&str; 4] = ["q4_k_m", "q8_0", "q6_k", "q4_k"];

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
pub fn tower_for<'a>(model: &str, names: &[&'a str]) -> Option<&'a str> {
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
