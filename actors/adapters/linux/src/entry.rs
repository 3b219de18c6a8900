//! One desktop entry.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ploy_runtime::apps::{Declaration, Name};

use super::exec;
use super::keyfile::{self, list, unescape};
use super::places::Places;

pub(super) struct Entry {
    pub declaration: Declaration,
    /// The program and its arguments. It is empty when `Exec` is missing or malformed.
    pub command: Vec<String>,
    pub file: PathBuf,
    pub working_folder: Option<PathBuf>,
    pub window_class: Option<String>,
    pub needs_terminal: bool,
}

impl Entry {
    /// The entry in a file, unless it is no app's or the app isn't installed.
    pub fn read(id: String, file: PathBuf, places: &Places) -> Option<Self> {
        let text = keyfile::read(&file)?;
        let mut declaration = Declaration { id, system: places.is_system(&file), ..Declaration::default() };
        let mut keys = BTreeMap::new();
        for (key, value) in keyfile::group(&text, "Desktop Entry").filter(|(_, value)| !value.is_empty()) {
            let (key, locale) = key.trim_end_matches(']').split_once('[').unwrap_or((key, ""));
            let name = || Name { locale: locale.to_owned(), text: unescape(value) };
            match key {
                "Name" | "X-GNOME-FullName" => declaration.names.push(name()),
                "GenericName" => declaration.generic_names.push(name()),
                _ => {}
            }
            if locale.is_empty() {
                keys.insert(key, value);
            }
        }
        let value = |key| keys.get(key).copied().map(unescape);
        let items = |key| list(keys.get(key).copied().unwrap_or_default());
        let is_set =
            |key| keys.get(key).is_some_and(|flag| flag.eq_ignore_ascii_case("true") || *flag == "1");
        let names_this_desktop = |key| {
            items(key).any(|name| places.desktops.iter().any(|desktop| desktop.eq_ignore_ascii_case(name)))
        };
        if declaration.names.is_empty()
            || is_set("Hidden")
            || value("Type").is_some_and(|kind| kind != "Application")
            || value("TryExec").is_some_and(|program| places.find_program(&program).is_none())
        {
            return None;
        }

        let (name, icon) = (value("Name").unwrap_or_default(), value("Icon"));
        let fields = exec::Fields { name: &name, icon: icon.as_deref(), file: &file.to_string_lossy() };
        let command = match value("Exec") {
            Some(line) => exec::parse(&line, &fields).unwrap_or_default(),
            None if is_set("DBusActivatable") => {
                ["gapplication", "launch", &declaration.id].map(Into::into).into()
            }
            None => Vec::new(),
        };
        if let [program] = exec::unwrapped(&command) {
            declaration.program = Some(exec::file_name(program).to_owned());
        }
        let needs_terminal = is_set("Terminal");
        let categories = items("Categories").filter(|&category| category != "ConsoleOnly");
        declaration.categories =
            categories.chain(needs_terminal.then_some("ConsoleOnly")).map(Into::into).collect();
        declaration.opens = items("MimeType").map(str::to_ascii_lowercase).collect();
        declaration.unlisted = is_set("NoDisplay")
            || names_this_desktop("NotShowIn")
            || keys.contains_key("OnlyShowIn") && !names_this_desktop("OnlyShowIn");
        let (working_folder, window_class) = (value("Path").map(Into::into), value("StartupWMClass"));
        Some(Self { declaration, command, file, working_folder, window_class, needs_terminal })
    }
}
