//! The formats that a selection can be given, each by the app's own command or field.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::words;
use serde_json::json;

use super::colours;
use crate::glossary::{self, means};
use crate::kinds::words_outside_quotes;
use crate::matching::shares_a_word;
use crate::run::{Flow, Run, miss};
use crate::skills::command;
use crate::skills::forms::evidence::gives;
use crate::step::{Step, named};
use crate::window::reachable;

const SELECT: &str = "Select";
const MAX_DECIMALS: usize = 10;

static BEHIND: Phrases = Phrases::new(
    "highlight(ed|ing|), mark(er|), background, shade, marca(dor|), realc(a|ar|e), destac(a|ar), destaque, fundo",
);

static HIGHLIGHTING: Phrases = Phrases::new("highlight, marcador, realc(a|ar|e)");
static OF_LETTERS: Phrases = Phrases::new("font, letter(s|ing), text colo(u|)r, letra(s|)");

static UNDOING: Phrases = Phrases::new(
    "remove, not, no, off, clear, stop, undo, delete, rid, without, normal, plain, un(bold|italicise|italicize|highlight)",
);

static ONLY_THE_FIRST: Phrases =
    Phrases::new("(start|begin)(s|) with (a|an|) (capital|upper|uppercase), first letter(s|), initial(s|)");
static ALIGNING: Phrases = Phrases::new("align(ed|ment|), alinh(a|ar|ado|ada)");
/// The formats that a wish names by this word alone.
static PLAIN: [(Phrases, &str); 6] = [
    (Phrases::new("bullet(s|ed|), hyphen(s|), dash(es|)"), "Bullets"),
    (Phrases::new("bold"), "Bold"),
    (Phrases::new("italic(s|ise|ize|)"), "Italic"),
    (Phrases::new("underline(d|)"), "Underline"),
    (Phrases::new("cent(re|red|er|ered)"), "Centered"),
    (Phrases::new("right"), "Right"),
];

const MARKS: [&str; 4] = ["Bold", "Italic", "Underline", "Strikethrough"];
const CASES: [&str; 4] = ["Uppercase", "Lowercase", "Title Case", "Sentence Case"];

type LineChange = fn(Vec<&str>) -> Vec<String>;

/// As the model writes one: `Bold`, `Italic off` or `Font Size = 14`.
#[derive(Clone, Copy)]
pub struct Format<'a> {
    written: &'a str,
    pub label: &'a str,
    value: &'a str,
    is_wanted: bool,
    /// What the selection's first cell shows.
    pub shown: &'a str,
}

impl<'a> Format<'a> {
    /// A command that the model made up, or that the glossary lacks, is never run on its word.
    pub fn parse(written: &'a str) -> Option<Self> {
        let written = written.trim();
        let (label, value) = written.split_once(" = ").unwrap_or((written.trim_end_matches(" on"), ""));
        // A model gives a size to the command that steps it, and a mark as a font's name.
        let (label, value, written) = match MARKS.into_iter().find(|it| means(it, value)) {
            Some(mark) => (mark, "", mark),
            None if label.ends_with("crease Size") && !value.is_empty() => ("Font Size", value, written),
            None => (label, value, written),
        };
        let value = if label == "Font Size" { value.trim_end_matches("pt") } else { value };
        let (label, is_wanted) = label.strip_suffix(" off").map_or((label, true), |label| (label, false));
        let value = if is_wanted || !colours::is_one(label) { value } else { colours::NONE };
        let value = if means(label, "Currency") || means(label, "Percent") { "" } else { value };
        // It may also copy a blank of its instructions.
        let is_garbled =
            means(label, "Font Size") && value.contains(' ') || ["N", "NAME", "COLOR"].contains(&value);
        // Those with keys of their own, such as Save, are of the whole document.
        let is_for_a_part =
            glossary::entry(label).is_some_and(|it| it.keys.is_none() || means(label, "Copy"));
        (label == SELECT || is_for_a_part && !is_garbled).then_some(Self {
            written,
            label,
            value,
            is_wanted,
            shown: "",
        })
    }

    fn is(&self, label: &str) -> bool {
        means(self.label, label)
    }

    /// Whether it sorts upwards, if it sorts.
    pub fn sorts(&self) -> Option<bool> {
        [true, false].into_iter().find(|&up| self.is(if up { "Sort Ascending" } else { "Sort Descending" }))
    }

    pub fn is_a_list(&self) -> bool {
        self.is("Bullets") || self.is("Numbered List")
    }

    pub fn is_for_numbers(&self) -> bool {
        ["Decimals", "Currency", "Percent"].iter().any(|label| self.is(label))
    }

    pub fn is_of_the_font(&self) -> bool {
        self.is("Font Size") || self.is("Font Name")
    }

    pub fn is_a_page_break(&self) -> bool {
        self.is("Page Break")
    }

    /// How code gives it to lines of text, where that is the better way or the only one.
    pub fn in_plain_text(&self, run: &Run) -> Option<LineChange> {
        fn each(lines: Vec<&str>, change: impl Fn(usize, &str) -> String) -> Vec<String> {
            let mut count = 0;
            let changed = |line: &str| {
                count += usize::from(!line.trim().is_empty());
                if line.trim().is_empty() { line.to_owned() } else { change(count, line) }
            };
            lines.into_iter().map(changed).collect()
        }
        fn capitalised(word: &str) -> String {
            let (gap, rest) = word.split_at(word.len() - word.trim_start().len());
            let mut letters = rest.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            gap.chars().chain(first).chain(letters.flat_map(char::to_lowercase)).collect()
        }
        let always: [(&str, LineChange); 4] = [
            ("Uppercase", |lines| each(lines, |_, line| line.to_uppercase())),
            ("Lowercase", |lines| each(lines, |_, line| line.to_lowercase())),
            ("Title Case", |lines| {
                each(lines, |_, line| line.split_inclusive(' ').map(capitalised).collect())
            }),
            ("Sentence Case", |lines| {
                each(lines, |_, line| line.split_inclusive(['.', '!', '?']).map(capitalised).collect())
            }),
        ];
        let lists: [(&str, LineChange); 2] = [
            ("Bullets", |lines| each(lines, |_, line| format!("- {line}"))),
            ("Numbered List", |lines| each(lines, |count, line| format!("{count}. {line}"))),
        ];
        let lists = lists.into_iter().filter(|(label, _)| !command::has(run, label));
        always
            .into_iter()
            .chain(lists)
            .find(|(label, _)| self.is_wanted && self.is(label))
            .map(|(_, change)| change)
    }

    /// Refuses a format that the app lacks, before any other is given.
    pub fn check(&self, run: &Run) -> Flow<()> {
        let is_there = match self.value {
            _ if self.label == SELECT => true,
            _ if colours::is_one(self.label) => colours::dialog(run).is_some(),
            _ if self.is("Decimals") => command::has(run, "Add Decimal Place"),
            "" => command::has(run, self.label),
            _ => field(&run.screen, self.label).is_some(),
        };
        if is_there { Ok(()) } else { miss(lacking(self.label)) }
    }

    fn give(&self, run: &mut Run) -> Flow<()> {
        if colours::is_one(self.label) {
            colours::set(run, self.label, self.value)
        } else if self.is("Decimals") {
            set_decimals(run, self.shown, self.value)
        } else if let Some(element) = field(&run.screen, self.label).filter(|_| !self.value.is_empty()) {
            run.act("type_text", json!({ "element": element, "text": self.value, "replace": true }))?;
            run.keys("return")
        } else if command::by_label(run, self.label, Some(self.is_wanted))? {
            command::accept_defaults(run)
        } else {
            miss(lacking(self.label))
        }
    }
}

fn lacking(label: &str) -> Text {
    text!("This app has no command {it}.", "Esta aplicação não tem o comando {it}.", it = named(label))
}

/// Whether a wish ends in a label, written as one word or two.
fn names(wish: &str, label: &str) -> bool {
    words(wish).concat().ends_with(&words(label).concat())
}

/// Leaves out the formats that the model added of its own accord.
pub fn asked_for<'a>(run: &mut Run, step: &Step, all: Vec<Format<'a>>) -> Flow<Vec<Format<'a>>> {
    // Every alignment is called "Align …".
    let evidence = ALIGNING
        .blank(words(if step.is_one_of_several { step.wish.to_owned() } else { step.evidence() }.as_str()))
        .join(" ");
    let (is_alone, mut kept) = (all.len() == 1, Vec::<Format>::new());
    for mut format in all {
        // A text "in red" has red letters.
        if format.is("Highlight") && format.value != colours::NONE && !BEHIND.occurs_in(&words(&evidence)) {
            (format.label, format.written) = (colours::LETTERS, colours::LETTERS);
        }
        if format.is(colours::LETTERS)
            && step.wish.starts_with("highlight")
            && HIGHLIGHTING.occurs_in(&words(step.words))
            && !OF_LETTERS.occurs_in(&words(step.words))
        {
            (format.label, format.written) = ("Highlight", "Highlight");
        }
        let is_of_initials =
            ONLY_THE_FIRST.occurs_in(&words(step.wish)) && CASES[2..].iter().any(|it| format.is(it));
        if CASES.iter().any(|it| format.is(it))
            && !is_of_initials
            && let Some(case) = CASES.iter().find(|it| names(step.wish, it))
        {
            (format.label, format.written) = (case, case);
        }
        if format.is("Uppercase") && ONLY_THE_FIRST.occurs_in(&words(step.wish)) {
            let case = if shares_a_word(step.wish, "name word") { "Title Case" } else { "Sentence Case" };
            (format.label, format.written) = (case, case);
        }
        let is_said = match format.value {
            "" | colours::NONE => glossary::is_said(format.label, &evidence),
            value => shares_a_word(&evidence, value) || gives(&evidence, value),
        };
        let is_idle =
            format.label == SELECT && !is_alone || !format.is_wanted && !UNDOING.occurs_in(&words(step.wish));
        // A wish to take a mark off puts on no other.
        let is_contrary = format.is_wanted
            && step.wish.starts_with("remove")
            && !step.wish.contains(" and ")
            && MARKS.iter().any(|it| format.is(it));
        if !is_idle
            && !is_contrary
            && (is_said
                || is_alone
                    && format.label != "None"
                    && run.agrees(step.words, &format!("format it with {}", format.written))?)
        {
            kept.push(format);
        }
    }
    Ok(kept)
}

/// Those that the wish names, and the model left out of its only part.
pub fn forgotten(step: &Step, given: &[Format]) -> Vec<Format<'static>> {
    let is_due = |(said, label): &&(Phrases, &str)| {
        said.occurs_in(&words_outside_quotes(step.wish))
            && !UNDOING.occurs_in(&words(step.wish))
            && !given.iter().any(|it| it.is(label))
            && (*label != "Bullets" || given.is_empty())
            // "Right" may only say which part.
            && (*label != "Right" || given.is_empty() && step.wish.ends_with("to the right"))
    };
    PLAIN.iter().filter(is_due).filter_map(|(_, label)| Format::parse(label)).collect()
}

/// Gives them to what is selected, which is `part`.
pub fn apply(run: &mut Run, formats: &[Format], part: Text) -> Flow<Text> {
    if formats.iter().all(|it| it.label == SELECT) {
        return Ok(text!("I selected {part}.", "Selecionei {part}.", part = part));
    }
    formats.iter().try_for_each(|format| format.give(run))?;
    let it = named(&formats.iter().map(|it| it.written).collect::<Vec<_>>().join(", "));
    Ok(text!("I applied {it} to {part}.", "Apliquei {it} a {part}.", it = it, part = part))
}

/// A toolbar's field for a font's name or size.
fn field(screen: &Observation, setting: &str) -> Option<u32> {
    let boxes = reachable(screen).filter(|(_, it)| {
        matches!(it.role, Role::Field | Role::Select)
            && !it.is(Flags::DISABLED)
            && (means(&it.label, setting) || means(&it.group, setting))
    });
    boxes.min_by_key(|(_, it)| it.role).map(|(number, _)| number)
}

/// The commands count from what the first cell shows, and give every cell the same.
fn set_decimals(run: &mut Run, shown: &str, wanted: &str) -> Flow<()> {
    let figure = ploy_runtime::web::figures(shown).into_iter().next();
    let now = figure.map_or(0, |figure| {
        let whole = figure.value.split('.').next().unwrap_or_default().len();
        figure.written.chars().filter(char::is_ascii_digit).count().saturating_sub(whole)
    });
    let Some(wanted) = wanted.parse().ok().filter(|&it| it <= MAX_DECIMALS) else {
        return miss(lacking(wanted));
    };
    // One too many first, so that a count that is already right is fixed too.
    let most = usize::max(now, wanted) + 1;
    for (label, times) in [("Add Decimal Place", most - now), ("Delete Decimal Place", most - wanted)] {
        for _ in 0..times {
            if !command::by_label(run, label, None)? {
                return miss(lacking(label));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_goes_to_the_format_that_takes_it() {
        let read = |written| Format::parse(written).map(|it| (it.label, it.value)).unwrap();
        assert_eq!(
            ["Increase Size = 36pt", "Font Name = italic", "Font Name = Arial"].map(read),
            [("Font Size", "36"), ("Italic", ""), ("Font Name", "Arial")]
        );
    }

    #[test]
    fn a_forgotten_format_is_one_that_the_wish_names_in_full() {
        let due = |wish| {
            Vec::from_iter(forgotten(&Step { wish, ..Step::default() }, &[]).iter().map(|it| it.label))
        };
        assert_eq!(due("make it underlined, in italics"), ["Italic", "Underline"]);
        assert!(
            due("colour the central towns of Italy under 10").is_empty()
                && Format::parse("Font Name = NAME").is_none()
        );
    }
}
