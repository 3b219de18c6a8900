//! How text looks, and where in it the caret is.

use serde::{Deserialize, Serialize};

use crate::text;
use crate::text::Text;
use crate::words::quoted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Alignment {
    #[default]
    Left,
    Centre,
    Right,
    Justified,
}

/// What an app doesn't tell has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikethrough: bool,
    /// The size, in tenths of a point.
    pub decipoints: u32,
    pub font: String,
    /// Red, green and blue.
    pub colour: [u8; 3],
    pub alignment: Alignment,
    /// A heading's level, from 1.
    pub heading: Option<u8>,
    /// The name of its paragraph's style.
    pub paragraph: String,
}

impl Style {
    /// The same font, size and paragraph style, and nothing else.
    pub fn plain(&self) -> Self {
        let (font, paragraph) = (self.font.clone(), self.paragraph.clone());
        Self { decipoints: self.decipoints, font, paragraph, ..Self::default() }
    }

    /// What two parts of a selection share. Where they differ in more than an emphasis, the first counts.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            bold: self.bold && other.bold,
            italic: self.italic && other.italic,
            underline: self.underline && other.underline,
            strikethrough: self.strikethrough && other.strikethrough,
            ..self
        }
    }

    /// The ways in which it differs from another, as in `bold, 14 pt`.
    pub fn compared_to(&self, other: &Self) -> Text {
        let emphasis = |now: bool, was: bool, name: Text| {
            (now != was).then(|| if now { name } else { text!("not {it}", "sem {it}", it = name) })
        };
        let (points, [red, green, blue]) = (f64::from(self.decipoints) / 10.0, self.colour);
        let differences = [
            (self.heading != other.heading).then(|| match self.heading {
                Some(level) => text!("heading {level}", "título {level}"),
                None => text!("not a heading", "texto corrente"),
            }),
            emphasis(self.bold, other.bold, text!("bold", "negrito")),
            emphasis(self.italic, other.italic, text!("italic", "itálico")),
            emphasis(self.underline, other.underline, text!("underlined", "sublinhado")),
            emphasis(self.strikethrough, other.strikethrough, text!("struck through", "rasurado")),
            (self.decipoints != other.decipoints).then(|| text!("{points} pt", "{points} pt")),
            (self.font != other.font).then(|| text!("font {it}", "letra {it}", it = quoted(&self.font))),
            (self.colour != other.colour).then(|| {
                text!("colour #{red:02x}{green:02x}{blue:02x}", "cor #{red:02x}{green:02x}{blue:02x}")
            }),
            (self.alignment != other.alignment).then(|| match self.alignment {
                Alignment::Left => text!("aligned left", "à esquerda"),
                Alignment::Centre => text!("centred", "ao centro"),
                Alignment::Right => text!("aligned right", "à direita"),
                Alignment::Justified => text!("justified", "justificado"),
            }),
            (self.paragraph != other.paragraph)
                .then(|| text!("style {it}", "estilo {it}", it = quoted(&self.paragraph))),
        ];
        Text::join(differences.into_iter().flatten(), ", ")
    }
}

/// A stretch of text in one style. A paragraph's last holds its line break.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StyledRun {
    pub text: String,
    pub style: Style,
}

/// Where typing would go in a document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Caret {
    /// Up to [`Caret::CHARS`] characters before it. In a word processor, only those of its paragraph.
    pub before: String,
    /// As many of the selection.
    pub selected: String,
    /// In a word processor, that of the selection or else of the text at the caret.
    pub style: Option<Style>,
}

impl Caret {
    pub const CHARS: i32 = 48;

    /// `count` is how many characters are selected.
    pub fn describe(&self, count: u32) -> Text {
        let more = if count as usize > self.selected.encode_utf16().count() && self.selected != "…" {
            "…"
        } else {
            ""
        };
        let selected = quoted(&format!("{}{more}", self.selected));
        match (self.selected.is_empty(), self.before.is_empty()) {
            (false, _) => text!("Selected: {it}", "Selecionado: {it}", it = selected),
            (_, true) => text!("The caret is at the start of a line", "O cursor está no início de uma linha"),
            _ => text!("The caret is after {it}", "O cursor está depois de {it}", it = quoted(&self.before)),
        }
    }

    /// The same with its style, unless that is plain.
    pub fn line(&self, count: u32) -> String {
        let place = self.describe(count).en;
        match self.style.as_ref().map(|style| style.compared_to(&style.plain()).en) {
            Some(style) if !style.is_empty() => format!("{place} ({style})"),
            _ => place,
        }
    }
}
