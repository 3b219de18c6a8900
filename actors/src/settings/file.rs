//! Reads settings.toml, and changes one value in it while leaving the rest as the person wrote it.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ploy_runtime::apps::name_key;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::fold;
use ploy_runtime::{fault, text};
use serde_json::Value;
use toml_edit::{Document, DocumentMut, Item, TableLike};

use super::keys::{self, Entry, KEYS, REMEMBERED, Shape, UnknownKey};

const VERSION: i64 = 1;
const MAX_BYTES: u64 = 1 << 20;
const LOCK_WAIT: Duration = Duration::from_secs(20);
const LOCK_RETRY: Duration = Duration::from_millis(2);
const BYTE_ORDER_MARK: char = '\u{feff}';

/// The values of a file that was found to be valid.
#[derive(Clone, Debug, Default)]
pub struct SettingsFile {
    values: BTreeMap<&'static str, Value>,
    pub(super) remembered: BTreeMap<String, String>,
    pub unknown: Vec<UnknownKey>,
}

/// A valid new value for one setting.
pub struct Change {
    key: String,
    /// `None` takes the key out of the file.
    value: Option<Value>,
}

impl Change {
    /// Takes both as a person typed them. An empty value brings back the default.
    pub fn new(key: &str, value: &str) -> Result<Self, Fault> {
        let value = Value::from(value);
        if let Some(name) = remembered_name(key) {
            let id =
                Shape::Text.accept(&value).ok_or_else(|| Fault(Shape::Text.complaint(REMEMBERED, &value)))?;
            return Ok(Self { key: format!("{REMEMBERED}.{name}"), value: Some(id).filter(|id| id != "") });
        }
        let key = keys::find(key).ok_or_else(|| keys::no_such_key(key))?;
        Ok(Self { key: key.name.to_owned(), value: Some(key.accept(&value).map_err(Fault)?) })
    }
}

/// What is wrong with a file, and at which bytes.
struct Flaw(Option<Range<usize>>, Text);

impl SettingsFile {
    pub fn path(home: &Path) -> PathBuf {
        home.join("settings.toml")
    }

    pub fn read(home: &Path) -> Result<Self, Fault> {
        let path = Self::path(home);
        let source = read_source(&path)?;
        Self::parse(&source).map_err(|flaw| flaw.fault(&path, &source))
    }

    /// Every setting, at its default where the file doesn't set it, and then the remembered apps.
    pub fn entries(&self) -> Vec<Entry> {
        let remembered = self.remembered.keys().map(|name| format!("{REMEMBERED}.{name}"));
        let names = KEYS.iter().map(|key| key.name.to_owned()).chain(remembered);
        names.filter_map(|name| self.get(&name).ok()).collect()
    }

    pub fn get(&self, name: &str) -> Result<Entry, Fault> {
        if let Some(name) = remembered_name(name) {
            return Ok(Entry {
                key: format!("{REMEMBERED}.{name}"),
                value: self.remembered.get(&name).cloned().unwrap_or_default().into(),
                about: text!("Offered first for this name", "Sugerida primeiro para este nome"),
            });
        }
        let key = keys::find(name).ok_or_else(|| keys::no_such_key(name))?;
        let value = self.values.get(key.name).cloned().unwrap_or_else(|| key.default_value());
        Ok(Entry { key: key.name.to_owned(), value, about: (key.about)() })
    }

    /// A file that would still be invalid after the change is left untouched.
    pub fn apply(home: &Path, change: &Change) -> Result<Entry, Fault> {
        let path = Self::path(home);
        let unwritten = |error: io::Error| {
            let path = path.display();
            fault!(
                "The settings in {path} were not changed: {error}. Check the free space and the folder's permissions, then try again.",
                "As definições em {path} não foram alteradas: {error}. Verifica o espaço livre e as permissões da pasta, e tenta de novo."
            )
        };
        let _lock = lock(home).map_err(unwritten)?;
        let before = read_source(&path)?;
        let mut document = parse_toml(&before).map_err(|flaw| flaw.fault(&path, &before))?.into_mut();
        edit(&mut document, change);
        let after = in_style_of(&before, &document);
        // Lines are named as they stand on the disk, which the edit may have moved.
        let file = Self::parse(&after).map_err(|flaw| match Self::parse(&before) {
            Err(earlier) => earlier.fault(&path, &before),
            Ok(_) => flaw.fault(&path, &after),
        })?;
        replace(&path, &after).map_err(unwritten)?;
        file.get(&change.key)
    }

    fn parse(source: &str) -> Result<Self, Flaw> {
        let document = parse_toml(source)?;
        if let Some(version) = document.get("version").filter(|version| !is_current(version)) {
            let cause = text!(
                "this Ploy reads only version = {VERSION}. If a newer one wrote the file, update Ploy.",
                "este Ploy só lê version = {VERSION}. Se o ficheiro é de um mais recente, atualiza o Ploy."
            );
            return Err(Flaw(version.span(), cause));
        }
        let mut file = Self::default();
        file.take(document.as_table(), "", source)?;
        Ok(file)
    }

    fn take(&mut self, table: &dyn TableLike, prefix: &str, source: &str) -> Result<(), Flaw> {
        for (leaf, item) in table.iter() {
            let name = format!("{prefix}{leaf}");
            let place = table.key(leaf).and_then(toml_edit::Key::span);
            let flaw = |cause| Flaw(place.clone(), cause);
            if let Some(key) = keys::find(&name) {
                if self.values.insert(key.name, key.accept(&to_json(item)).map_err(flaw)?).is_some() {
                    return Err(flaw(text!("{name} is set twice.", "{name} aparece duas vezes.")));
                }
            } else if let Some(app_name) = remembered_name(&name) {
                let id =
                    item.as_str().ok_or_else(|| flaw(Shape::Text.complaint(REMEMBERED, &to_json(item))))?;
                self.remembered.insert(app_name, id.to_owned());
            } else if let Some(inner) = item.as_table_like().filter(|_| prefix.is_empty()) {
                self.take(inner, &format!("{name}."), source)?;
            } else if name != "version" {
                self.unknown.push(UnknownKey { key: name, line: line_at(source, place) });
            }
        }
        Ok(())
    }
}

impl Flaw {
    fn fault(self, path: &Path, source: &str) -> Fault {
        let (path, line) = (path.display(), line_at(source, self.0));
        fault!(
            "{path}, line {line}: {cause} Correct that line, or delete it to get the default.",
            "{path}, linha {line}: {cause} Corrige essa linha, ou apaga-a para voltar ao valor predefinido.",
            cause = self.1
        )
    }
}

fn is_current(version: &Item) -> bool {
    version.as_integer().or_else(|| version.as_str()?.parse().ok()) == Some(VERSION)
}

fn line_at(source: &str, place: Option<Range<usize>>) -> usize {
    let before =
        source.trim_start_matches(BYTE_ORDER_MARK).bytes().take(place.map_or(0, |place| place.start));
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// The app's name in a key such as `remembered.Bloco de Notas`.
fn remembered_name(key: &str) -> Option<String> {
    let (table, name) = key.split_once('.')?;
    Some(name_key(name)).filter(|name| fold(table) == REMEMBERED && !name.is_empty())
}

fn read_source(path: &Path) -> Result<String, Fault> {
    let shown = path.display();
    let mut source = String::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut source)) {
        Ok(size) if size as u64 > MAX_BYTES => Err(fault!(
            "{shown} is over 1 MB, which is too large for settings. Shorten it, or move it away to get the defaults.",
            "{shown} tem mais de 1 MB, o que é demais para definições. Encurta-o, ou tira-o de lá para voltar aos valores predefinidos."
        )),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(fault!(
            "Ploy can't read {shown}: {error}. Save it as UTF-8 text that you can read, or move it away to get the defaults.",
            "O Ploy não consegue ler {shown}: {error}. Guarda-o como texto UTF-8 que possas ler, ou tira-o de lá para voltar aos valores predefinidos."
        )),
        _ => Ok(source),
    }
}

fn parse_toml(source: &str) -> Result<Document<&str>, Flaw> {
    Document::parse(source.trim_start_matches(BYTE_ORDER_MARK)).map_err(|error| {
        let detail = error.message().trim();
        let cause = text!(
            "this is not valid TOML ({detail}). A line looks like: approvals = \"confirm\".",
            "isto não é TOML válido ({detail}). Uma linha tem esta forma: approvals = \"confirm\"."
        );
        Flaw(error.span(), cause)
    })
}

fn to_json(item: &Item) -> Value {
    use serde::Deserialize;
    use serde::de::IntoDeserializer;
    let value = item.clone().into_value().ok();
    value.and_then(|value| Value::deserialize(value.into_deserializer()).ok()).unwrap_or_default()
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        text => text.as_str().unwrap_or_default().into(),
    }
}

/// The key as this table already spells it, if it does.
fn as_spelled(table: &dyn TableLike, key: &str) -> String {
    let wanted = keys::spelling(key);
    table
        .iter()
        .map(|(written, _)| written)
        .find(|written| keys::spelling(written) == wanted)
        .unwrap_or(key)
        .to_owned()
}

fn edit(document: &mut DocumentMut, Change { key, value }: &Change) {
    let (table, leaf) = key.split_once('.').map_or((None, key.as_str()), |(table, leaf)| (Some(table), leaf));
    if document.is_empty() {
        // Comments in a file with no keys would otherwise end up below the new ones.
        let comments = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
        document.set_trailing("");
        document.decor_mut().set_prefix(if comments.is_empty() { comments } else { comments + "\n" });
    }
    document.entry("version").or_insert(toml_edit::value(VERSION));
    let parent = match table {
        Some(table) => {
            let table = as_spelled(document.as_table(), table);
            document.entry(&table).or_insert(toml_edit::table())
        }
        None => document.as_item_mut(),
    };
    if !parent.is_table_like() {
        *parent = toml_edit::table();
    }
    let Some(parent) = parent.as_table_like_mut() else { return };
    let leaf = as_spelled(parent, leaf);
    match (value.as_ref().map(to_toml), parent.get_mut(&leaf).and_then(Item::as_value_mut)) {
        (Some(mut new), Some(old)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), None) => drop(parent.insert(&leaf, Item::Value(new))),
        (None, _) => drop(parent.remove(&leaf)),
    }
}

/// The document with the byte order mark and the line ends that the person's editor gave the file.
fn in_style_of(before: &str, document: &DocumentMut) -> String {
    let mut text = document.to_string();
    if before.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if before.starts_with(BYTE_ORDER_MARK) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    text
}

/// Held from reading to replacing, so that two writers can't lose each other's change.
fn lock(home: &Path) -> io::Result<File> {
    let file = File::create(home.join("settings.lock"))?;
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match file.try_lock() {
            // The system has no lock with a time limit.
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(LOCK_RETRY),
            result => return result.map(|()| file).map_err(io::Error::from),
        }
    }
}

/// A reader, or a crash, finds the old file or the new one. A link to the file stays a link.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    File::open(folder)?.sync_all()
}
