//! What is installed, and which app a name means.

use std::collections::{BTreeMap, BTreeSet};

use super::jobs::Job;
use super::names::{bare, name_key};
use super::{App, Declaration, Name, Resolution, SCHEME_TYPE};
use crate::text::Lang;
use crate::words::{clip, fold, is_invisible, one_line};

/// No app has a longer name, and comparing one for typos would be slow.
pub(super) const MAX_NAME_CHARS: usize = 200;

/// How an app bears a name. An earlier way outranks a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bearing {
    /// Untranslated, or in one of Ploy's languages.
    Proper,
    ForeignProper,
    Generic,
    ForeignGeneric,
    Id,
    Program,
}

/// Every installed app's declaration, and the system's default for each type.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    declarations: Vec<Declaration>,
    defaults: BTreeMap<String, Vec<String>>,
    /// Each key of a listed app's names, with the app's index, in order.
    keys: Vec<(String, Bearing, usize)>,
}

impl Catalogue {
    /// Of two declarations with one id the first wins. `defaults` gives, for a type, the ids that the
    /// system prefers, in order; the first that is installed is the default.
    pub fn new(mut declarations: Vec<Declaration>, defaults: BTreeMap<String, Vec<String>>) -> Self {
        declarations.sort_by(|a, b| a.id.cmp(&b.id));
        declarations.dedup_by(|a, b| a.id == b.id);
        let mut keys = Vec::new();
        for (index, app) in declarations.iter().enumerate().filter(|(_, app)| !app.unlisted) {
            for (names, own, foreign) in [
                (&app.names, Bearing::Proper, Bearing::ForeignProper),
                (&app.generic_names, Bearing::Generic, Bearing::ForeignGeneric),
            ] {
                keys.extend(names.iter().map(|name| {
                    let spoken = name.locale.is_empty() || Lang::from_tag(&name.locale).is_some();
                    (name_key(&name.text), if spoken { own } else { foreign }, index)
                }));
            }
            keys.push((name_key(&app.id), Bearing::Id, index));
            keys.extend(app.program.as_deref().map(|program| (name_key(program), Bearing::Program, index)));
        }
        keys.retain(|(key, ..)| !key.is_empty());
        keys.sort_unstable();
        keys.dedup();
        Self { declarations, defaults, keys }
    }

    /// The apps that a menu would show, by name.
    pub fn list(&self, lang: Lang) -> Vec<App> {
        let mut apps: Vec<_> = self.listed().map(|app| app.describe(lang)).collect();
        apps.sort_by_cached_key(|app| fold(&app.name));
        apps
    }

    pub fn app(&self, id: &str, lang: Lang) -> Option<App> {
        self.declared(id).map(|app| app.describe(lang))
    }

    /// What a name or an id would open. `remembered` is the id that the person last chose for that name.
    pub fn resolve(&self, name: &str, lang: Lang, remembered: Option<&str>) -> Resolution {
        let key = name_key(&clip(name, MAX_NAME_CHARS));
        let bare = bare(&key);
        match self.meaning(&key).or_else(|| self.meaning(&bare)) {
            Some((_, apps)) if apps.len() == 1 => Resolution::Found(apps[0].describe(lang)),
            Some((_, apps)) => Resolution::Several(self.choices(&apps, lang, remembered)),
            None => Resolution::Missing(self.alternatives(&bare, lang, remembered)),
        }
    }

    /// The app that a key means, or the apps among which only the person can choose.
    pub(super) fn meaning(&self, key: &str) -> Option<(Bearing, Vec<&Declaration>)> {
        let from = &self.keys[self.keys.partition_point(|(other, ..)| other.as_str() < key)..];
        let &(_, best, _) = from.first().filter(|(other, ..)| other == key)?;
        // The language of a generic name is no reason to prefer one of the apps that share it.
        let last = if best == Bearing::Generic { Bearing::ForeignGeneric } else { best };
        let bearers = from.iter().take_while(|(other, bearing, _)| other == key && *bearing <= last);
        let indices: BTreeSet<_> = bearers.map(|&(.., index)| index).collect();
        let mut apps: Vec<_> = indices.into_iter().map(|index| &self.declarations[index]).collect();
        if apps.iter().any(|app| !app.has_category("ConsoleOnly")) {
            apps.retain(|app| !app.has_category("ConsoleOnly"));
        }
        Some((best, self.default_among(&apps, key).map_or(apps, |default| vec![default])))
    }

    fn default_among(&self, apps: &[&Declaration], key: &str) -> Option<&Declaration> {
        let among = |default: &&Declaration| apps.iter().any(|app| app.id == default.id);
        if let Some(default) = Job::suggested_by(key).and_then(|job| self.default_for(job)) {
            return Some(default).filter(among);
        }
        let shared =
            apps.first()?.opens.iter().filter(|kind| apps.iter().all(|app| app.opens.contains(kind)));
        let mut defaults = shared.filter_map(|kind| self.default_of(kind)).filter(among);
        let first = defaults.next()?;
        defaults.all(|other| other.id == first.id).then_some(first)
    }

    pub(super) fn default_for(&self, job: &Job) -> Option<&Declaration> {
        job.types.iter().find_map(|kind| self.default_of(kind))
    }

    fn default_of(&self, kind: &str) -> Option<&Declaration> {
        self.defaults.get(kind)?.iter().find_map(|id| self.declared(id))
    }

    pub(super) fn declared(&self, id: &str) -> Option<&Declaration> {
        let index = self.declarations.binary_search_by(|app| app.id.as_str().cmp(id)).ok()?;
        self.declarations.get(index)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|app| !app.unlisted)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = (&str, Bearing, &Declaration)> {
        self.keys.iter().map(|(key, bearing, index)| (key.as_str(), *bearing, &self.declarations[*index]))
    }
}

impl Declaration {
    /// The app under its name in one of Ploy's languages.
    pub fn describe(&self, lang: Lang) -> App {
        let preference = |name: &&Name| match (lang, name.locale.as_str()) {
            (Lang::Pt, "pt_PT" | "pt-PT") | (Lang::En, "en") => 0,
            (Lang::Pt, "pt") | (Lang::En, "") => 1,
            (_, locale) if Lang::from_tag(locale) == Some(lang) => 2,
            (_, "") => 3,
            (_, "en") => 4,
            _ => 5,
        };
        let name = self.names.iter().min_by_key(preference).map_or(&self.id, |name| &name.text);
        let printable = |c: &char| !is_invisible(*c) && (c.is_whitespace() || !c.is_control());
        App {
            id: self.id.clone(),
            name: clip(&one_line(&name.chars().filter(printable).collect::<String>()), MAX_NAME_CHARS),
            categories: self.categories.clone(),
            schemes: self
                .opens
                .iter()
                .filter_map(|kind| kind.strip_prefix(SCHEME_TYPE))
                .map(Into::into)
                .collect(),
        }
    }

    pub(super) fn has_category(&self, category: &str) -> bool {
        self.categories.iter().any(|declared| declared == category)
    }
}
