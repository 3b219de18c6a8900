//! The kind of a wish. The model names one, but its plain English account is surer than that name, so the two
//! must agree before anything is changed.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::words;

use crate::matching::{covers, quotations};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Type,
    Compose,
    Add,
    Delete,
    Replace,
    Move,
    Correct,
    Translate,
    Rewrite,
    Format,
    Duplicates,
    DoubledWords,
    EmptyLines,
    Carry,
    /// Text for a header or a footer.
    Margin,
    Write,
    Sort,
    Command,
    Save,
    Open,
    Answer,
    Key,
    App,
    Impossible,
}

const IN_A_TEXT: [(&str, Kind); 17] = [
    (" type", Kind::Type),
    (" compose", Kind::Compose),
    (" add", Kind::Add),
    (" delete", Kind::Delete),
    (" replace", Kind::Replace),
    (" move", Kind::Move),
    (" correct", Kind::Correct),
    (" translate", Kind::Translate),
    (" rewrite", Kind::Rewrite),
    (" format", Kind::Format),
    (" alphabetise", Kind::Format),
    (" duplicates", Kind::Duplicates),
    (" empty lines", Kind::EmptyLines),
    (" carry", Kind::Carry),
    (" app setting", Kind::Command),
    (" app menu", Kind::Command),
    (" other app", Kind::App),
];
const IN_A_SHEET: [(&str, Kind); 7] = [
    (" write", Kind::Write),
    (" delete", Kind::Write),
    (" format", Kind::Format),
    (" chart", Kind::Format),
    (" sort", Kind::Sort),
    (" command", Kind::Command),
    (" app", Kind::App),
];
const IN_BOTH: [(&str, Kind); 5] = [
    (" save", Kind::Save),
    (" open", Kind::Open),
    (" answer", Kind::Answer),
    (" key", Kind::Key),
    (" impossible", Kind::Impossible),
];

/// How an account of each kind starts.
static VERBS: [(Kind, Phrases); 8] = [
    (
        Kind::Add,
        Phrases::new(
            "add, insert, append, sign, include, note, put, write, type, enter, fill, calculate, sum",
        ),
    ),
    (
        Kind::Delete,
        Phrases::new("delete, remove, erase, clear, drop, cut, get rid, take out, discard, keep only"),
    ),
    (Kind::Move, Phrases::new("move, swap, reorder, rearrange, reverse, put")),
    (Kind::Sort, Phrases::new("sort, order, arrange, rank, reorder, rearrange, alphabeti(s|z)e, put, list")),
    (
        Kind::Answer,
        Phrases::new(
            "tell, say, find, count, list, check, explain, identify, calculate, summari(s|z)e, show, give, read, \
             look, determine, provide, sum, get, ask, wh(at|ich|o|en|ere), how, compare, confirm",
        ),
    ),
    (
        Kind::Compose,
        Phrases::new("write, type, compose, draft, create, make, list, come up, generate, give, enumerate"),
    ),
    (
        Kind::Rewrite,
        Phrases::new(
            "rewrite, make, shorten, summari(s|z)e, simplify, rephrase, reword, convert, turn, split, join, merge, \
             separate, put, expand, improve, soften, condense, combine, change",
        ),
    ),
    (Kind::Correct, Phrases::new("correct, fix, proofread, check, add, spell(check|)")),
];
static FORMATS: Phrases = Phrases::new(
    "bold, italic(s|ize|ise|), underline(d|), strike(through|), cross(ed|) (it|that|) out, bullet(s|ed|), numbered list, \
     highlight(s|ed|ing|), marker, cent(re|red|er|ered), align(ed|), justif(y|ied), (upper|lower|title|sentence) case, \
     (upper|lower)case, (double|line) spac(e|ed|ing), (font|text) (size|color|colour), (sub|super)script, \
     a (hyphen|dash) (before|in front of|at the start of) (each|every)",
);
static TO_A_SIDE: Phrases = Phrases::new("(to|on) the (top|bottom|) (left|right)");
static COLOURS: Phrases = Phrases::new("red, blue, green, yellow, orange, purple, capitals");
static NUMBERING: Phrases = Phrases::new("number (the|each|all|every)");
static SETTINGS: Phrases = Phrases::new(
    "syntax, current line, theme, scheme, toolbar, page (margins|orientation|size), watermark, brackets, \
     word wrap, wrapping, tab (size|width), line numbers",
);
static NEEDLESS: Phrases =
    Phrases::new("duplicate(s|d|), repeat(s|ed|), twice, empty, blank, gap(s|), spaces");
static MARGINS: Phrases = Phrases::new("header, footer, page number(s|ing|), number the pages");
static GAPS: Phrases = Phrases::new("missing, gaps, blanks, placeholders");
pub static MARKS: Phrases =
    Phrases::new("commas, spaces, dashes, hyphens, brackets, quotes, punctuation, line breaks");
static SAVING: Phrases = Phrases::new("save, export");
static FILLING: Phrases = Phrases::new(
    "extract, calculate, compute, combine, write, enter, split (the|each|) (full|) name(s|), separate",
);
/// Only says where what another wish adds is to go.
static PLACING_IT: Phrases =
    Phrases::new("(add|put|place) (the|it) (new|) (column|row|) (at|on) the (end|right|bottom)");
static SUMMING: Phrases = Phrases::new("add(s|) up, sum(s|), subtract(s|), multipl(y|ies)");
static JOINING: Phrases = Phrases::new("merge, join, concatenate");
static DOUBLED_WORDS: Phrases = Phrases::new("(repeated|duplicate(d|)|doubled) word(s|)");
static ALTERING: Phrases =
    Phrases::new("change, replace, update, correct, swap, fill, extend, continue, mark");
static SHEETS: Phrases = Phrases::new("sheet, tab, folha, separador");
static ADJUSTING: Phrases = Phrases::new("adjust, fix, amend, set, switch, exchange");
/// What a sheet has besides its cells' content.
static BESIDE_CELLS: Phrases = Phrases::new(
    "sheet, tab, page, zoom, width, height, margin(s|), orientation, landscape, portrait, font, view, format(ting|), chart, filter(s|), \
     comment(s|), note(s|), border(s|), link(s|), colo(u|)r(s|), protection",
);
static OF_COLUMNS: Phrases = Phrases::new(
    "decimal(s|), currency, money, euro(s|), pound(s|), dollar(s|), percent(age|ages|), date, hide, wide(r|n|), narrow(er|), fit, \
     wrap, merge, shade, grid(lines|), select, print, undo, close",
);
static NAMED_PARTS: Phrases = Phrases::new("rename, heading, header, label");
static PICTURES: Phrases = Phrases::new("the (photo|picture|image|logo|chart)(s|)");
static PINNING: Phrases = Phrases::new("freeze, pin, lock");
static TRANSLATING: Phrases = Phrases::new("translat(e|ed|ion)");
pub static NEW_PAGE: Phrases = Phrases::new("(new|next|fresh|own|separate) page, page break");
/// What words can't stand in for.
static OBJECTS: Phrases = Phrases::new(
    "(add|insert|put) (a|an|the|my|) (new|empty|blank|) (photo|picture|image|logo|table|comment|footnote|watermark|filter|sheet)",
);

/// What the model may call a wish.
pub fn names(is_a_sheet: bool) -> impl Iterator<Item = (&'static str, Kind)> {
    let own: &[_] = if is_a_sheet { &IN_A_SHEET } else { &IN_A_TEXT };
    own.iter().chain(&IN_BOTH).copied()
}

/// A wish's words, up to what it quotes.
fn unquoted_words(wish: &str) -> Vec<String> {
    words(quotations(wish).first().map_or(wish, |quoted| &wish[..quoted.start]))
}

/// All of a wish's words that it doesn't quote.
pub fn words_outside_quotes(wish: &str) -> Vec<String> {
    words(&quotations(wish).into_iter().rev().fold(wish.to_owned(), |mut bare, quoted| {
        bare.replace_range(quoted, "");
        bare
    }))
}

/// Whether some words name a format of text or of cells.
pub fn is_a_format(wish: &str) -> bool {
    let own = unquoted_words(wish);
    (FORMATS.occurs_in(&own) || NUMBERING.starts(&own)) && !SETTINGS.occurs_in(&own)
}

/// In how many columns a request must name a text, for a wish that was called a command to be about what cells hold.
pub fn texts_for_cells(wish: &str, request: &str) -> Option<usize> {
    let own = unquoted_words(wish);
    // A model takes a row's name for a sheet's.
    let lacks_sheets = !SHEETS.occurs_in(&words(request));
    let about = if lacks_sheets { SHEETS.blank(own.clone()) } else { own.clone() };
    let alters = Kind::Delete.fits(&own) || ADJUSTING.starts(&own) || ALTERING.starts(&own);
    // To move someone to a state takes both.
    let least = if alters { Some(1) } else { wish.starts_with("move ").then_some(2) };
    least.filter(|_| !is_a_format(wish) && !BESIDE_CELLS.occurs_in(&about))
}

/// As in "change the heading to Price".
fn gives_a_name(wish: &str) -> bool {
    let after_to = wish.rsplit_once(" to ").filter(|(_, name)| name.starts_with(char::is_uppercase));
    let quoted = wish.strip_suffix('"').and_then(|it| it.split_once('"'));
    let bare = wish
        .rsplit_once(' ')
        .filter(|(what, name)| NAMED_PARTS.ends(&words(what)) && name.starts_with(char::is_uppercase));
    after_to.or(quoted).or(bare).is_some_and(|(what, _)| NAMED_PARTS.occurs_in(&words(what)))
}

impl Kind {
    /// The kind that a wish is taken for, given the model's name for it.
    pub fn of(wish: &str, named: Self, is_a_sheet: bool) -> Self {
        let own = unquoted_words(wish);
        match named {
            Self::Save | Self::Open | Self::Key | Self::App => named,
            _ if SAVING.starts(&own) => Self::Save,
            Self::Answer if named.fits(&own) => named,
            _ if is_a_sheet => Self::in_a_sheet(wish, &own, named),
            _ => Self::in_a_text(wish, &own, named),
        }
    }

    /// Whether an account starts as one of this kind does.
    pub fn fits(self, own: &[String]) -> bool {
        VERBS.iter().any(|(kind, verbs)| *kind == self && verbs.starts(own))
    }

    /// Whether a format or a command names nothing that the app could do to a sheet.
    pub fn may_be_of_content(self, wish: &str) -> bool {
        let own = unquoted_words(wish);
        [Self::Format, Self::Command].contains(&self)
            && !is_a_format(wish)
            && ![&COLOURS, &BESIDE_CELLS, &PINNING, &OF_COLUMNS].iter().any(|it| it.occurs_in(&own))
    }

    fn in_a_sheet(wish: &str, own: &[String], named: Self) -> Self {
        let is_of_looks = is_a_format(wish) || COLOURS.occurs_in(own) || BESIDE_CELLS.occurs_in(own);
        match named {
            Self::Command if (FILLING.starts(own) || ALTERING.starts(own)) && !is_of_looks => Self::Write,
            Self::Command if PLACING_IT.starts(own) => Self::Write,
            Self::Command if SUMMING.occurs_in(own) && !is_of_looks => Self::Write,
            Self::Format if (FILLING.starts(own) || gives_a_name(wish)) && !is_of_looks => Self::Write,
            Self::Format if JOINING.starts(own) && !is_of_looks && !covers(wish, "cells") => Self::Write,
            Self::Format if PINNING.starts(own) => Self::Command,
            Self::Write if OBJECTS.starts(own) => Self::Command,
            Self::Write if !Self::Delete.fits(own) => named,
            _ if is_a_format(wish) => Self::Format,
            Self::Command | Self::Impossible if COLOURS.ends(own) => Self::Format,
            Self::Format if SETTINGS.occurs_in(own) => Self::Command,
            Self::Sort if !named.fits(own) && Self::Answer.fits(own) => Self::Answer,
            Self::Sort | Self::Answer if !named.fits(own) => Self::Write,
            _ => named,
        }
    }

    fn in_a_text(wish: &str, own: &[String], named: Self) -> Self {
        let (deletes, formats) = (Self::Delete.fits(own), is_a_format(wish));
        let is_checked = [Self::Delete, Self::Answer, Self::Compose, Self::Rewrite, Self::Correct];
        match named {
            _ if DOUBLED_WORDS.occurs_in(own) => Self::DoubledWords,
            Self::Type if GAPS.occurs_in(own) => Self::Replace,
            Self::Format if MARKS.occurs_in(own) && !formats => Self::Rewrite,
            Self::Replace | Self::Rewrite if TRANSLATING.occurs_in(own) => Self::Translate,
            _ if NEW_PAGE.occurs_in(own) && !deletes => Self::Format,
            Self::Duplicates | Self::EmptyLines if !NEEDLESS.occurs_in(own) => {
                Self::in_a_text(wish, own, Self::Delete)
            }
            _ if MARGINS.occurs_in(&words_outside_quotes(wish)) && !deletes && !formats => Self::Margin,
            Self::Format if PICTURES.occurs_in(own) => Self::Command,
            _ if formats => Self::Format,
            Self::Move if TO_A_SIDE.occurs_in(own) => Self::Format,
            Self::Command | Self::Type | Self::Rewrite | Self::Impossible if COLOURS.ends(own) => {
                Self::Format
            }
            Self::Format if SETTINGS.occurs_in(own) => Self::Command,
            Self::Add | Self::Type | Self::Compose if OBJECTS.starts(own) => Self::Command,
            _ if !is_checked.contains(&named) || named.fits(own) => named,
            _ => Self::by_verb(own),
        }
    }

    /// The change to a text that an account's verb asks for.
    pub fn by_verb(own: &[String]) -> Self {
        [Self::Add, Self::Delete, Self::Move].into_iter().find(|it| it.fits(own)).unwrap_or(Self::Replace)
    }

    /// Whether the next wish is only the rest of this one. It may be in the same line, and may lean on this one.
    pub fn goes_on_in(self, next: Self, is_continued: bool, leans: bool) -> bool {
        match (self, next) {
            (Self::Format, Self::Format) => leans,
            (Self::Add | Self::Type, Self::Type | Self::Compose) | (Self::Write, Self::Answer) => {
                is_continued
            }
            (Self::Type, Self::Add | Self::Move) => leans,
            (Self::Command, Self::Command) => is_continued && leans,
            _ => false,
        }
    }

    /// Whether it changes a text's words or a sheet's values.
    pub fn writes(self) -> bool {
        self.group() == Some(Self::Rewrite) || [Self::Type, Self::Write].contains(&self)
    }

    /// Wishes of one group are met together, by a skill that reads the whole step.
    pub fn group(self) -> Option<Self> {
        match self {
            Self::Add | Self::Delete | Self::Replace | Self::Move => Some(Self::Rewrite),
            Self::Correct | Self::Translate | Self::Rewrite => Some(Self::Rewrite),
            Self::Type | Self::Format | Self::Command | Self::Save | Self::Key | Self::Margin => None,
            other => Some(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_the_account_belies_gives_way() {
        let in_a_text = |wish, named| Kind::of(wish, named, false);
        assert_eq!(in_a_text("strike through the last line", Kind::Delete), Kind::Format);
        assert_eq!(in_a_text("delete the red car", Kind::Delete), Kind::Delete);
        assert_eq!(in_a_text("type \"be bold\"", Kind::Type), Kind::Type);
        assert_eq!(in_a_text("sign it as Ann", Kind::Answer), Kind::Add);
        assert_eq!(in_a_text("move the date to the top right", Kind::Move), Kind::Format);
        assert_eq!(in_a_text("tidy the list", Kind::Rewrite), Kind::Replace);
        assert_eq!(in_a_text("insert a picture of a cat", Kind::Add), Kind::Command);
        assert_eq!(in_a_text("type \"Draft\" in the footer", Kind::Type), Kind::Margin);
        assert_eq!(in_a_text("make the logo smaller", Kind::Format), Kind::Command);
        assert_eq!(in_a_text("type \"a footer\"", Kind::Type), Kind::Type);
        assert_eq!(Kind::of("change the driver to Ann", Kind::Command, true), Kind::Write);
        assert_eq!(Kind::of("change the page to landscape", Kind::Command, true), Kind::Command);
        assert_eq!(Kind::of("make the heading \"Due\"", Kind::Format, true), Kind::Write);
        assert_eq!(Kind::of("make the heading Due", Kind::Format, true), Kind::Write);
        assert_eq!(Kind::of("make the heading Bold", Kind::Format, true), Kind::Format);
        assert_eq!(Kind::of("join the street and the town", Kind::Format, true), Kind::Write);
        assert_eq!(Kind::of("merge the top two cells", Kind::Format, true), Kind::Format);
        assert_eq!(Kind::of("add the column at the end", Kind::Command, true), Kind::Write);
        assert_eq!(Kind::of("tell the total", Kind::Sort, true), Kind::Answer);
    }
}
