//! What to offer when a name means no installed app, or several.

use std::cmp::Reverse;

use super::catalogue::Bearing;
use super::jobs::Job;
use super::names::{is_filler, typos};
use super::{Alternative, Catalogue, Declaration};
use crate::apps::AppKind;
use crate::text;
use crate::text::{Lang, Text};

const MAX_ALTERNATIVES: usize = 3;
const MAX_CHOICES: usize = 8;

/// A terminal or a scripting app runs what it is given, which makes it no stand-in for an editor.
fn runs_commands(app: &Declaration) -> bool {
    AppKind::of(&app.describe(Lang::En)) == AppKind::Terminal
}

fn chosen_before() -> Text {
    text!("you chose it last time", "escolheste-a da última vez")
}

/// How a name resembles what was written. An earlier way is the closer one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Typo(usize),
    SharedWords(Reverse<usize>),
    TypoInWord,
}

fn likeness(written: &str, name: &str, bearing: Bearing) -> Option<Likeness> {
    if let Some(slips) = typos(written, name) {
        return Some(Likeness::Typo(slips));
    }
    // Among all the words of all languages, nearly anything would be shared.
    if bearing != Bearing::Proper {
        return None;
    }
    let telling = |word: &&str| word.chars().count() > 2 && !is_filler(word);
    let (written, name) = (written.split(' ').filter(telling), name.split(' ').filter(telling));
    match written.clone().filter(|&word| name.clone().any(|other| other == word)).count() {
        0 => written
            .filter(|word| word.chars().count() > 4)
            .any(|word| name.clone().any(|other| typos(word, other).is_some()))
            .then_some(Likeness::TypoInWord),
        shared => Some(Likeness::SharedWords(Reverse(shared))),
    }
}

impl Catalogue {
    /// The apps that share a name, with the person's last choice first.
    pub(super) fn choices(
        &self,
        apps: &[&Declaration],
        lang: Lang,
        remembered: Option<&str>,
    ) -> Vec<Alternative> {
        let is_remembered = |app: &Declaration| Some(app.id.as_str()) == remembered;
        let mut apps = apps.to_vec();
        apps.sort_by_key(|app| (!is_remembered(app), !app.system));
        let offer = |app: &Declaration| Alternative {
            app: app.describe(lang),
            reason: if is_remembered(app) {
                chosen_before()
            } else {
                text!("it goes by that name", "é conhecida por esse nome")
            },
        };
        apps.into_iter().take(MAX_CHOICES).map(offer).collect()
    }

    /// Installed apps that might stand in for a missing one, best first.
    pub(super) fn alternatives(&self, key: &str, lang: Lang, remembered: Option<&str>) -> Vec<Alternative> {
        let job = Job::suggested_by(key);
        let mut offers: Vec<Alternative> = Vec::new();
        let mut offer = |app: &Declaration, reason: Text| {
            if offers.len() < MAX_ALTERNATIVES && offers.iter().all(|offered| offered.app.id != app.id) {
                offers.push(Alternative { app: app.describe(lang), reason });
            }
        };
        if let Some(app) = remembered.and_then(|id| self.declared(id)) {
            offer(app, chosen_before());
        }
        if let Some(job) = job
            && let Some(app) = self.default_for(job).filter(|app| !runs_commands(app))
        {
            offer(
                app,
                text!("the default app for {job}", "a aplicação predefinida para {job}", job = job.subject()),
            );
        }
        for app in self.similar_to(key) {
            offer(app, text!("it has a similar name", "tem um nome parecido"));
        }
        if let Some(job) = job {
            for app in self.able_to(job) {
                offer(app, text!("it opens {job}", "abre {job}", job = job.subject()));
            }
        }
        offers
    }

    fn similar_to(&self, key: &str) -> impl Iterator<Item = &Declaration> {
        let mut similar: Vec<_> = self
            .keys()
            .filter_map(|(name, bearing, app)| {
                // A generic name states a job, and those apps are never offered for one.
                let by_job = matches!(bearing, Bearing::Generic | Bearing::ForeignGeneric);
                let barred = by_job && app.has_category("ConsoleOnly");
                Some((likeness(key, name, bearing).filter(|_| !barred)?, bearing, name.len(), app))
            })
            .collect();
        similar.sort_by(|a, b| (&a.0, a.1, a.2).cmp(&(&b.0, b.1, b.2)));
        similar.into_iter().map(|(.., app)| app)
    }

    fn able_to(&self, job: &Job) -> Vec<&Declaration> {
        let does_it = |app: &&Declaration| app.opens.iter().any(|kind| job.types.contains(&kind.as_str()));
        let mut apps: Vec<_> = self.listed().filter(does_it).filter(|app| !runs_commands(app)).collect();
        // An app that opens little else is made for the job; a browser also opens images.
        apps.sort_by_key(|app| (!app.system, app.opens.len()));
        apps
    }
}
