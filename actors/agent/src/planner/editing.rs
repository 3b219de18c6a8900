//! Steps that change text that is already there. Code works out the new text, and the field is retyped.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::tools::{Call, TypeText};
use ploy_runtime::words::{fold, words};

use super::controls::{Found, controls, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::{Fields, usual_target};
use super::sentence::{QUOTE, Sentence};
use super::shared_words::INSTEAD;
use super::terms::{meaningful_terms, only, shared, terms};
use super::verbs::{ARTICLES, DICTATION, INSIDE, Verb, number, ordinal};

const ALL_TEXT: &str = "all, thing, coisa, text, document, field, checkbox, written, escrito, what, que, is, está, there, lá, here, aqui";

static WITH: Phrases = Phrases::new("with, by, for, to, into, por, para, com, pel(o|a)");
static EVERY: Phrases =
    Phrases::new("(every|each) (occurrence of|), all (occurrences of|), todas as ocorrencias de");
static EVERY_FIELD: Phrases =
    Phrases::new("(all|all the|the) fields, every field, (todos|) os campos (todos|)");
static WHAT_IS_THERE: Phrases = Phrases::new("what (s|is) there, que (la|ai|) esta (la|escrito|)");
static SHOULD_SAY: Phrases = Phrases::new("(it|that|) should (say|read|be), dev(e|ia) (dizer|ser|estar)");
static LINE: Phrases = Phrases::new("line, linha");
static HOLDING: Phrases =
    Phrases::new("that says, saying, with, containing, about, que (diz|tem), com, d(e|o|a|os|as)");
static OF_THE_TEXT: Phrases = Phrases::new(
    "(from|off|in|of) the (list|text|document|note|file), d(a|o) (lista|texto|documento|nota|ficheiro), no (texto|documento)",
);
static AFTER: Phrases =
    Phrases::new("after, below, under, depois d(e|o|a|os|as), a seguir (a|ao|aos|as), por baixo d(e|o|a)");
static BEFORE: Phrases = Phrases::new("before, above, antes d(e|o|a|os|as), por cima d(e|o|a)");
static COMPLETING: Phrases = Phrases::new(
    "(finish|complete|end) the (line|sentence) with, (completa|acaba|termina) a (linha|frase) com",
);
static TAKING: Phrases = Phrases::new("take, tir(a|e|ar), retir(a|e|ar), get rid of");

impl StepOnScreen<'_> {
    /// The move, if the step changes a field or the document as it stands.
    pub fn edit(&self) -> Option<Move> {
        let (step, object) = (self.step, self.step.object.trimmed());
        let removes = step.verb == Verb::Clear || TAKING.starts(&step.whole.words);
        let retyped = |element, text| {
            Some(Move::Last(Call::TypeText(TypeText { text, element: Some(element), replace: true })))
        };
        let swaps = matches!(step.verb, Verb::Replace | Verb::Fill);
        let halves =
            WITH.places(&object.words).filter(|place| swaps && place.start > 0 && place.end < object.len());
        let swaps: Vec<_> = halves
            .map(|place| {
                (object.part(..place.start), object.part(place.end..).after(&DICTATION).trimmed().text())
            })
            .collect();
        if step.verb == Verb::Clear && EVERY_FIELD.is_all_of(&object.words) {
            let mut fields = reachable(self.screen).filter(|(_, field)| {
                matches!(field.role, Role::Field | Role::Textarea) && !field.is(Flags::READ_ONLY)
            });
            return Some(match fields.nth(self.part) {
                Some((_, field)) if field.text().is_empty() => Move::Skip,
                Some((element, _)) => Move::More(Call::TypeText(TypeText {
                    text: String::new(),
                    element: Some(element),
                    replace: true,
                })),
                None => Move::Done,
            });
        }
        if let Some((element, _)) = self.whole_field(&object).filter(|_| step.verb == Verb::Clear) {
            return retyped(element, String::new());
        }
        for (old, new) in swaps.iter().filter(|(old, _)| step.verb == Verb::Replace && old.words != [QUOTE]) {
            if let Some((element, _)) = self.whole_field(old) {
                return retyped(element, new.clone());
            }
        }
        if step.verb == Verb::Write && INSTEAD.starts(&step.place.words) {
            let is_all = WHAT_IS_THERE.is_all_of(&step.place.after(&INSTEAD).words);
            let (element, held) = self.held_text()?;
            let text = if is_all {
                Some(object.text())
            } else {
                swapped(held, &step.place.after(&INSTEAD), &object.text())
            };
            return retyped(element, text?);
        }
        let (element, held) = self.held_text()?;
        let names_a_control = || {
            !Fields::on(self.screen).entries(&object).is_empty()
                || (object.position(QUOTE).is_none()
                    && matches!(self.find(&object, &controls(self.screen)), Found::One(_)))
        };
        let changes_case = |case: &str| {
            let said = object.written();
            only(&said, &format!("{case}, all, text, document"))
                && shared(&terms(&said), &terms(&format!("{case}, all"))) == 2
        };
        let object = object.before(&OF_THE_TEXT);
        let text = match step.verb {
            _ if let Some(start) = step.whole.end_of(&COMPLETING, 0) => {
                let gap = if held.ends_with(char::is_whitespace) || held.is_empty() { "" } else { " " };
                Some([held, gap, &step.whole.part(start..).after(&DICTATION).text()].concat())
            }
            _ if removes => without(held, &object.after(&TAKING)),
            // Some editors have no command for it.
            _ if changes_case("uppercase") => Some(held.to_uppercase()),
            _ if changes_case("lowercase") => Some(held.to_lowercase()),
            Verb::Write | Verb::Unknown if INSTEAD.occurs_in(&object.words) => {
                INSTEAD.places(&object.words).find_map(|link| {
                    let new = object.part(..link.start).after(&SHOULD_SAY).trimmed();
                    let is_worded = step.verb == Verb::Write || SHOULD_SAY.starts(&object.words);
                    swapped(held, &object.part(link.end..), &new.text())
                        .filter(|_| is_worded && !new.is_empty())
                })
            }
            Verb::Write => with_inserted(held, &object),
            Verb::Command
                if only(
                    &step.whole.written(),
                    "sort, line, list, alphabetically, alphabetical, order, ordem, alfabética",
                ) =>
            {
                let mut lines: Vec<&str> = held.lines().collect();
                lines.sort_by_key(|line| fold(line));
                Some(lines.join("\n"))
            }
            _ => swaps.iter().find_map(|(old, new)| {
                swapped(held, old, Sentence::read(new).before(&OF_THE_TEXT).written().as_str())
            }),
        };
        retyped(element, text.filter(|_| self.part == 0 && !names_a_control())?)
    }

    /// The field that these words name, or the usual one if they only say "the text".
    fn whole_field(&self, words: &Sentence) -> Option<(u32, &Element)> {
        // "Delete it" and "delete the document" may mean something else.
        let said = meaningful_terms(&format!("{} {}", self.step.action.written(), words.written()));
        let is_all = only(&words.written(), ALL_TEXT) && shared(&said, &terms("all, text, field, clear")) > 0;
        let usual = usual_target(self.screen).filter(|(_, field)| {
            is_all
                && (field.role == Role::Textarea
                    || (field.is(Flags::FOCUSED)
                        && (Fields::on(self.screen).single().is_some() || shared(&said, &terms("all")) == 0)))
        });
        let field = usual.or_else(|| Fields::on(self.screen).named(words));
        field.filter(|(_, field)| matches!(field.role, Role::Field | Role::Textarea))
    }

    /// The text to change, if all of it was read and retyping it loses no formatting.
    pub fn held_text(&self) -> Option<(u32, &str)> {
        let named = Fields::on(self.screen).named(&self.step.place);
        let (element, field) = named.or_else(|| usual_target(self.screen))?;
        let is_plain =
            self.declares("TextEditor") || (field.role == Role::Field && !field.is(Flags::IN_GRID));
        let value =
            field.value.as_ref().filter(|value| value.text.chars().count() == value.total as usize)?;
        is_plain.then_some((element, &value.text))
    }
}

/// Where these words stand whole in a text: as they were written, or else in any case and with any accents.
fn places(text: &str, wanted: &Sentence) -> Vec<std::ops::Range<usize>> {
    let bare = wanted.after(&EVERY).after(&DICTATION);
    let is_edge = |at: usize| {
        !(text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric))
    };
    let edges: Vec<usize> = (0..=text.len()).filter(|&at| text.is_char_boundary(at) && is_edge(at)).collect();
    let find = |wanted: String, key: fn(&str) -> String| {
        let (length, wanted, mut found) =
            (wanted.chars().count(), key(&wanted), Vec::<std::ops::Range<usize>>::new());
        for &start in edges.iter().filter(|_| length > 0) {
            let end = start + text[start..].chars().take(length).map(char::len_utf8).sum::<usize>();
            if found.last().is_none_or(|last| last.end <= start)
                && is_edge(end)
                && key(&text[start..end]) == wanted
            {
                found.push(start..end);
            }
        }
        Some(found).filter(|found| !found.is_empty())
    };
    find(bare.text(), str::to_owned)
        .or_else(|| find(bare.text(), fold))
        .or_else(|| find(bare.after(&ARTICLES).text(), fold))
        .unwrap_or_default()
}

/// The index of the line that "the last line", "line 2" or "the line that says…" means.
fn line_meant(text: &str, said: &Sentence) -> Option<usize> {
    let (said, count) = (said.after(&ARTICLES), text.lines().count());
    let counted = |word: &str| {
        ordinal(word, count).or_else(|| number(word)?.checked_sub(1).filter(|&index| index < count))
    };
    match (said.after(&LINE), said.before(&LINE)) {
        (rest, _) | (_, rest) if said.len() == 2 && rest.len() == 1 => counted(&rest.words[0]),
        (rest, _) if rest.len() < said.len() => match &places(text, &rest.after(&HOLDING))[..] {
            [place] => Some(text[..place.start].matches('\n').count()),
            _ => None,
        },
        _ => None,
    }
}

/// The line that holds nothing but these words, as an item of a list does.
fn item_meant(text: &str, said: &Sentence) -> Option<usize> {
    let [place] = &places(text, said)[..] else { return None };
    let index = text[..place.start].matches('\n').count();
    (words(text.lines().nth(index)?) == words(&text[place.clone()])).then_some(index)
}

fn spliced(text: &str, lines: std::ops::Range<usize>, new: Option<&str>) -> String {
    let mut all: Vec<&str> = text.split('\n').collect();
    all.splice(lines, new);
    all.join("\n")
}

fn without(text: &str, said: &Sentence) -> Option<String> {
    if let Some(index) = line_meant(text, said).or_else(|| item_meant(text, said)) {
        return Some(spliced(text, index..index + 1, None));
    }
    // "Delete it" is not about the word "it".
    let is_named =
        said.position(QUOTE).is_some() || !only(&said.written(), "file, document, tab, line, word");
    let (mut text, places) =
        (text.to_owned(), Some(places(text, said)).filter(|places| is_named && !places.is_empty())?);
    for place in places.into_iter().rev() {
        let space = usize::from(text[place.end..].starts_with(' '));
        let before = usize::from(space == 0 && text[..place.start].ends_with(' '));
        text.replace_range(place.start - before..place.end + space, "");
    }
    Some(text)
}

fn swapped(text: &str, old: &Sentence, new: &str) -> Option<String> {
    if let Some(index) = line_meant(text, old) {
        return Some(spliced(text, index..index + 1, Some(new)));
    }
    let (mut text, places) = (text.to_owned(), Some(places(text, old)).filter(|places| !places.is_empty())?);
    places.into_iter().rev().for_each(|place| text.replace_range(place, new));
    Some(text)
}

/// "Add rice after eggs": a line of its own beside a line, and a word beside a word.
fn with_inserted(text: &str, object: &Sentence) -> Option<String> {
    let links = AFTER
        .places(&object.words)
        .map(|place| (place, true))
        .chain(BEFORE.places(&object.words).map(|place| (place, false)));
    links.filter(|(link, _)| link.start > 0 && object.position(":").is_none()).find_map(|(link, is_after)| {
        let (new, anchor) =
            (object.part(..link.start).after(&DICTATION).text(), object.part(link.end..).after(&INSIDE));
        if let Some(index) = line_meant(text, &anchor).or_else(|| item_meant(text, &anchor)) {
            let at = index + usize::from(is_after);
            return Some(spliced(text, at..at, Some(&new)));
        }
        // "Write see you after lunch" is dictation, even in a text that holds "lunch".
        let [place] = &places(text, &anchor)[..] else { return None };
        let (at, new) =
            if is_after { (place.end, format!(" {new}")) } else { (place.start, format!("{new} ")) };
        object.position(QUOTE).map(|_| [&text[..at], &new, &text[at..]].concat())
    })
}
