//! What an app's bundle declares: its Info.plist, and that file's translations.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use plist::{Dictionary, Value};
use ploy_runtime::apps::{Declaration, Name, SCHEME_TYPE};

use super::types;

const FINDER: &str = "com.apple.finder";

/// The largest of Apple's own tables of translations is about 2 MB.
const MAX_FILE_BYTES: u64 = 16 << 20;
const NAME_KEYS: [&str; 2] = ["CFBundleDisplayName", "CFBundleName"];

pub struct Bundle {
    pub path: PathBuf,
    pub declaration: Declaration,
    /// It has no place in the Dock, as with a helper or an app that lives in the menu bar.
    pub agent: bool,
}

impl Bundle {
    /// `None` for anything without an Info.plist that gives an id.
    pub fn read(path: &Path) -> Option<Self> {
        let (info, resources) = info(path)?;
        let id = text(&info, "CFBundleIdentifier")?.to_owned();
        // The Finder shows the bundle's own name, which for some apps is the only one that people know.
        let file_name =
            Name { locale: String::new(), text: path.file_stem()?.to_string_lossy().into_owned() };
        let names = [file_name].into_iter().chain(names(&info, "")).chain(translations(&resources)).collect();
        let mut declaration = Declaration { id, names, ..Declaration::default() };
        declaration.categories.extend(text(&info, "LSApplicationCategoryType").map(str::to_owned));
        declaration.unlisted = is_set(&info, "LSBackgroundOnly");
        read_types(&info, &mut declaration);
        // A bundle has no way to declare this, and people ask for "the file manager".
        if declaration.id == FINDER {
            declaration.categories.push("FileManager".to_owned());
            let names = [("", "File Manager"), ("pt", "Gestor de Ficheiros")];
            declaration.generic_names =
                names.map(|(locale, text)| Name { locale: locale.into(), text: text.into() }).into();
        }
        Some(Self { path: path.to_owned(), declaration, agent: is_set(&info, "LSUIElement") })
    }
}

/// The program inside its bundle, if it was started by another path. macOS looks for a program's bundle around the
/// path that started it, so one that is started through a symbolic link has none.
pub fn program_in_bundle(started: &Path) -> Option<PathBuf> {
    let real = started.canonicalize().ok().filter(|real| real != started)?;
    id_at(real.ancestors().nth(3)?).map(|_| real)
}

pub fn id_at(path: &Path) -> Option<String> {
    text(&info(path)?.0, "CFBundleIdentifier").map(str::to_owned)
}

/// The web engines that describe their pages only when asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Electron,
    Chromium,
}

impl Engine {
    pub fn of(bundle: &Path) -> Option<Self> {
        let frameworks = bundle.join("Contents/Frameworks");
        if frameworks.join("Electron Framework.framework").exists() {
            return Some(Self::Electron);
        }
        let mut frameworks = fs::read_dir(frameworks).ok()?.flatten();
        let is_chromium =
            frameworks.any(|entry| entry.path().join("Resources/chrome_100_percent.pak").exists());
        is_chromium.then_some(Self::Chromium)
    }
}

/// The Info.plist, and the folder that has its translations. An iPad app is a flat bundle in a wrapper.
fn info(bundle: &Path) -> Option<(Dictionary, PathBuf)> {
    let layouts =
        [("Contents/Info.plist", "Contents/Resources"), ("WrappedBundle/Info.plist", "WrappedBundle")];
    layouts
        .iter()
        .find_map(|(info, resources)| Some((dictionary(&bundle.join(info))?, bundle.join(resources))))
}

fn bytes(file: &Path) -> Option<Vec<u8>> {
    fs::metadata(file).ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
    fs::read(file).ok()
}

fn dictionary(file: &Path) -> Option<Dictionary> {
    Value::from_reader(Cursor::new(bytes(file)?)).ok()?.into_dictionary()
}

/// A `.strings` file is a property list, or the inside of an old-style one, in UTF-8 or in UTF-16 with its mark.
fn strings(file: &Path) -> Option<Dictionary> {
    let bytes = bytes(file)?;
    if bytes.starts_with(b"bplist") {
        return Value::from_reader(Cursor::new(bytes)).ok()?.into_dictionary();
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let value = match text.trim_start().chars().next()? {
        '<' => Value::from_reader_xml(text.as_bytes()),
        '{' => Value::from_reader_ascii(text.as_bytes()),
        _ => Value::from_reader_ascii(format!("{{{text}\n}}").as_bytes()),
    };
    value.ok()?.into_dictionary()
}

fn text<'a>(dictionary: &'a Dictionary, key: &str) -> Option<&'a str> {
    dictionary.get(key)?.as_string().map(str::trim).filter(|text| !text.is_empty())
}

fn list<'a>(dictionary: &'a Dictionary, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    dictionary.get(key).and_then(Value::as_array).into_iter().flatten()
}

/// Bundles write a switch as a boolean, a number or a word.
fn is_set(dictionary: &Dictionary, key: &str) -> bool {
    match dictionary.get(key) {
        Some(Value::Boolean(on)) => *on,
        Some(Value::Integer(number)) => number.as_signed() != Some(0),
        Some(Value::String(word)) => ["1", "yes", "true"].contains(&word.to_lowercase().as_str()),
        _ => false,
    }
}

fn names(dictionary: &Dictionary, locale: &str) -> Vec<Name> {
    let locale = match locale {
        "Base" => "",
        "English" => "en",
        "Portuguese" => "pt",
        other => other,
    };
    let texts = NAME_KEYS.iter().filter_map(|key| text(dictionary, key));
    texts.map(|text| Name { locale: locale.to_owned(), text: text.to_owned() }).collect()
}

fn translations(resources: &Path) -> Vec<Name> {
    let mut found = Vec::new();
    for (locale, table) in dictionary(&resources.join("InfoPlist.loctable")).unwrap_or_default() {
        found.extend(table.as_dictionary().into_iter().flat_map(|table| names(table, &locale)));
    }
    for folder in fs::read_dir(resources).into_iter().flatten().flatten() {
        if let Some(locale) = folder.file_name().to_string_lossy().strip_suffix(".lproj") {
            let table = strings(&folder.path().join("InfoPlist.strings"));
            found.extend(table.iter().flat_map(|table| names(table, locale)));
        }
    }
    found
}

/// What it opens, and the categories that follow from how it opens them.
fn read_types(info: &Dictionary, declaration: &mut Declaration) {
    let Declaration { opens, categories, .. } = declaration;
    let is_none = |kind: &Dictionary| {
        ["CFBundleTypeRole", "LSHandlerRank"].iter().any(|key| text(kind, key) == Some("None"))
    };
    for kind in
        list(info, "CFBundleDocumentTypes").filter_map(Value::as_dictionary).filter(|kind| !is_none(kind))
    {
        let keys = ["LSItemContentTypes", "CFBundleTypeExtensions", "CFBundleTypeMIMETypes"];
        let role = text(kind, "CFBundleTypeRole");
        for declared in keys.iter().flat_map(|key| list(kind, key)).filter_map(Value::as_string) {
            if role == Some("Shell") && types::is_program(declared) {
                categories.push("TerminalEmulator".to_owned());
            }
            for media in types::media_types(declared) {
                opens.push(media.to_owned());
                match (role, media) {
                    (Some("Editor"), "text/plain") => categories.push("TextEditor".to_owned()),
                    (Some("Editor"), _) if media.contains("spreadsheet") => {
                        categories.push("Spreadsheet".to_owned())
                    }
                    _ => {}
                }
            }
        }
    }
    let addresses = list(info, "CFBundleURLTypes").filter_map(Value::as_dictionary);
    let schemes = addresses.flat_map(|kind| list(kind, "CFBundleURLSchemes")).filter_map(Value::as_string);
    opens.extend(schemes.map(|scheme| format!("{SCHEME_TYPE}{}", scheme.to_lowercase())));
    for declared in [opens, categories] {
        declared.sort();
        declared.dedup();
    }
}
