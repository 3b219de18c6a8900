//! Where a text came from: the person's words, one of their documents or sites, or Ploy's own typing.

mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;

use self::terms::Terms;
pub use self::terms::{Outgoing, encoded_runs, is_telling, stem};
use super::origin::{Origin, is_in_page, page_address, site_of};
use crate::apps::App;
use crate::apps::AppKind;
use crate::files::name_of;
use crate::screen::ellipsis::has_ellipsis;
use crate::screen::{Element, Flags, Observation, Role};
use crate::web::address::is_web;
use crate::words::pattern;

/// What a file's name, a path and an address have, and a command's title doesn't.
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w\.\w|(^|\s)~?/\w"));
/// In a browser's menus, a longer title is taken for a page's.
const MAX_COMMAND_WORDS: usize = 3;

/// Some texts that came from one place at one time.
#[derive(Debug, Default)]
pub struct Texts {
    texts: Vec<String>,
    /// Most tasks send nothing, so this waits for the first that does.
    terms: OnceLock<Terms>,
}

impl Texts {
    fn new(texts: Vec<String>) -> Self {
        Self { texts, terms: OnceLock::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    pub fn holds(&self, part: &str) -> bool {
        self.iter().any(|text| text.contains(part))
    }

    fn shared_with(&self, outgoing: &Outgoing) -> BTreeSet<String> {
        outgoing.shared_with(self.terms.get_or_init(|| Terms::of(self.iter())))
    }
}

/// What the model was shown of one document or site, beyond what it had just seen.
#[derive(Debug)]
pub struct Reading {
    pub origin: Origin,
    pub app: App,
    /// Its window's title.
    pub title: String,
    pub texts: Texts,
}

#[derive(Debug)]
enum Entry {
    Said(Texts),
    Typed { app: String, text: Texts },
    Read(Reading),
}

/// A conversation's texts, in the order that they came.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    entries: Vec<Arc<Entry>>,
    /// Where the latest task's entries begin.
    task_start: usize,
}

impl Provenance {
    pub fn begin_task(&mut self) {
        self.task_start = self.entries.len();
    }

    pub fn hear(&mut self, persons_words: &str) {
        self.entries.push(Arc::new(Entry::Said(Texts::new(vec![persons_words.to_owned()]))));
    }

    pub fn note_typing(&mut self, app: &App, text: &str) {
        self.entries
            .push(Arc::new(Entry::Typed { app: app.id.clone(), text: Texts::new(vec![text.to_owned()]) }));
    }

    /// Takes in a list that the model gets. `before` is the one that it replaces.
    pub fn see(&mut self, before: Option<&Observation>, now: &Observation) {
        let place = |screen: &Observation| (Origin::window(screen), page_address(screen).filter(is_web));
        let (window, page) = place(now);
        let before = before.filter(|before| place(before) == (window.clone(), page.clone()));
        for in_page in [false, true] {
            let known: BTreeSet<_> = before.into_iter().flat_map(|before| content(before, in_page)).collect();
            let new: BTreeSet<_> = content(now, in_page).filter(|text| !known.contains(text)).collect();
            let site = page.as_ref().filter(|_| in_page).map(|url| Origin::Site(site_of(url)));
            self.add_reading(
                site.unwrap_or_else(|| window.clone()),
                now,
                new.into_iter().map(str::to_owned).collect(),
            );
        }
    }

    /// Takes in closed menus that the model gets. Among an app's own commands are the person's files and pages.
    pub fn see_menus(&mut self, screen: &Observation) {
        let is_browser = AppKind::of(&screen.app.app) == AppKind::Browser;
        let unbound = screen.menus.iter().filter(|command| command.shortcut.is_none());
        let titles = unbound.filter_map(|command| command.path.last()).filter(|title| !has_ellipsis(title));
        let names = titles.filter(|title| {
            FILE_NAME.is_match(title) || is_browser && title.split(' ').count() > MAX_COMMAND_WORDS
        });
        self.add_reading(Origin::window(screen), screen, names.cloned().collect());
    }

    /// Takes in a part of an element's text that the model read by itself.
    pub fn read(&mut self, element: &Element, screen: &Observation, text: &str) {
        self.add_reading(Origin::of(Some(element), screen), screen, vec![text.to_owned()]);
    }

    /// Takes in what the model got of a file or a folder, which belongs to no app.
    pub fn read_file(&mut self, path: &str, texts: Vec<String>) {
        let reading = Reading {
            origin: Origin::file(path),
            app: App::default(),
            title: name_of(path).to_owned(),
            texts: Texts::new(texts),
        };
        self.entries.push(Arc::new(Entry::Read(reading)));
    }

    fn add_reading(&mut self, origin: Origin, screen: &Observation, texts: Vec<String>) {
        if !texts.is_empty() {
            let title = screen.window.as_ref().map(|window| window.title.clone()).unwrap_or_default();
            let reading = Reading { origin, app: screen.app.app.clone(), title, texts: Texts::new(texts) };
            self.entries.push(Arc::new(Entry::Read(reading)));
        }
    }

    pub fn readings(&self) -> impl DoubleEndedIterator<Item = &Reading> {
        readings(&self.entries)
    }

    pub fn readings_of_task(&self) -> impl Iterator<Item = &Reading> {
        readings(&self.entries[self.task_start..])
    }

    /// What Ploy has typed in an app.
    pub fn typed_in<'a>(&'a self, app: &'a App) -> impl Iterator<Item = &'a str> {
        typed_in(&self.entries, app)
    }

    pub fn typed_in_task<'a>(&'a self, app: &'a App) -> impl Iterator<Item = &'a str> {
        typed_in(&self.entries[self.task_start..], app)
    }

    pub fn was_said(&self, text: &str) -> bool {
        self.entries.iter().any(|entry| matches!(&**entry, Entry::Said(said) if said.holds(text)))
    }

    /// The words and figures of a text that were read on the person's screen, and where each was. What the
    /// person wrote to Ploy is left out, and so is what an app showed only after Ploy had typed it there.
    pub fn copied(&self, outgoing: &Outgoing) -> BTreeMap<String, Vec<&Reading>> {
        let mut copied = BTreeMap::<_, Vec<_>>::new();
        let (mut said, mut typed) = (BTreeSet::new(), BTreeMap::<&str, BTreeSet<String>>::new());
        for entry in &self.entries {
            match &**entry {
                Entry::Said(words) => said.extend(words.shared_with(outgoing)),
                Entry::Typed { app, text } => {
                    typed.entry(app).or_default().extend(text.shared_with(outgoing))
                }
                Entry::Read(reading) => {
                    let is_echo =
                        |term: &String| typed.get(&*reading.app.id).is_some_and(|it| it.contains(term));
                    for term in reading.texts.shared_with(outgoing).into_iter().filter(|term| !is_echo(term))
                    {
                        copied.entry(term).or_default().push(reading);
                    }
                }
            }
        }
        copied.retain(|term, _| !said.contains(term));
        copied
    }
}

fn readings(entries: &[Arc<Entry>]) -> impl DoubleEndedIterator<Item = &Reading> {
    entries.iter().filter_map(|entry| if let Entry::Read(reading) = &**entry { Some(reading) } else { None })
}

fn typed_in<'a>(entries: &'a [Arc<Entry>], wanted: &'a App) -> impl Iterator<Item = &'a str> {
    entries.iter().filter_map(|entry| match &**entry {
        Entry::Typed { app, text } if *app == wanted.id => text.iter().next(),
        _ => None,
    })
}

/// The texts that are the person's, inside or outside the window's web page. An app's own commands are not.
fn content(screen: &Observation, in_page: bool) -> impl Iterator<Item = &str> {
    let is_browser = AppKind::of(&screen.app.app) == AppKind::Browser;
    let elements = screen.elements.iter().filter(move |it| is_in_page(it) == in_page).flat_map(move |it| {
        let is_named_by_content = matches!(it.role, Role::Item | Role::Link | Role::Tab)
            || (matches!(it.role, Role::Text | Role::Image) && !is_browser)
            || (it.role == Role::Cell && !it.is(Flags::IN_GRID))
            || in_page;
        // An address bar repeats the page's address, or what the browser guesses that Ploy is typing.
        let has_content = it.role != Role::Slider && (in_page || !is_browser);
        // A page's path may be as private as its text, which its host is not.
        let address =
            it.url.as_deref().filter(|_| it.role == Role::Page).and_then(|url| url.splitn(4, '/').nth(3));
        [is_named_by_content.then_some(it.label.as_str()), has_content.then(|| it.text()), address]
    });
    let titles = screen.window.iter().map(|window| &window.title).chain(&screen.other_windows);
    let titles = titles.filter(move |_| !in_page).map(|title| without_app(title, &screen.app.app));
    elements.flatten().chain(titles).filter(|text| !text.trim().is_empty())
}

fn without_app<'a>(title: &'a str, app: &App) -> &'a str {
    title.strip_suffix(app.name.as_str()).unwrap_or(title)
}
