//! The key of one model server. It has a file of its own, since the settings get printed and shared.

use std::fs;
use std::path::Path;

use ploy_runtime::fault;
use ploy_runtime::text::Fault;

const FILE: &str = "server-key";
const MAX_KEY_BYTES: usize = 4_096;

fn origin(address: &str) -> Option<String> {
    let origin = url::Url::parse(address.trim()).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

/// Only the server that it was saved for gets it.
pub fn load(home: &Path, address: &str) -> Option<String> {
    let saved = fs::read_to_string(home.join(FILE)).ok()?;
    let (owner, key) = saved.split_once('\n')?;
    (origin(address)? == owner && !key.is_empty()).then(|| key.to_owned())
}

/// It takes the place of any earlier one. An empty key leaves none.
pub fn save(home: &Path, address: &str, key: &str) -> Result<(), Fault> {
    let key = key.trim();
    let owner = origin(address).ok_or_else(|| {
        fault!("Give the server's address first.", "Indica primeiro o endereço do servidor.")
    })?;
    if key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(fault!(
            "That is too long for a key, or has spaces or accents. Copy the key again.",
            "Isso é comprido demais para uma chave, ou tem espaços ou acentos. Copia a chave de novo."
        ));
    }
    super::file::replace(&home.join(FILE), &format!("{owner}\n{key}"))
        .map_err(|error| fault!("The key was not saved: {error}", "A chave não foi guardada: {error}"))
}
