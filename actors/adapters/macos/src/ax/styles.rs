//! A run's attributes as a style.

use ploy_runtime::screen::style::{Alignment, Style};
use ploy_runtime::words::clip;

use crate::system::TextRun;

const MAX_NAME_CHARS: usize = 60;
/// `NSTextAlignment` swaps these two between the processors.
const CENTRE_AND_RIGHT: (u8, u8) =
    if cfg!(all(target_os = "macos", target_arch = "x86_64")) { (2, 1) } else { (1, 2) };

pub fn style(run: &TextRun) -> Style {
    let get = |name: &str| run.attributes.get(name).cloned().unwrap_or_default();
    let whole = |name: &str| get(name).number().unwrap_or_default() as u32;
    // Most apps tell an emphasis only by the face, as in `Helvetica-BoldOblique`.
    let name = get("AXFontName");
    let face = name.text().rsplit_once('-').map_or("", |(_, face)| face).to_lowercase();
    let is = |flag: &str, faces: &[&str]| get(flag).is_on() || faces.iter().any(|it| face.contains(it));
    let [_, colour @ ..] = whole("AXForegroundColor").to_be_bytes();
    Style {
        bold: is("AXFontBold", &["bold", "heavy", "black"]),
        italic: is("AXFontItalic", &["italic", "oblique"]),
        underline: get("AXUnderline").is_on(),
        strikethrough: get("AXStrikethrough").is_on(),
        decipoints: (get("AXFontSize").number().unwrap_or_default() * 10.0).round() as u32,
        font: clip(get("AXFontFamily").text(), MAX_NAME_CHARS),
        colour,
        alignment: match u8::try_from(whole("AXATextAlignmentValue")) {
            Ok(it) if it == CENTRE_AND_RIGHT.0 => Alignment::Centre,
            Ok(it) if it == CENTRE_AND_RIGHT.1 => Alignment::Right,
            Ok(3) => Alignment::Justified,
            _ => Alignment::Left,
        },
        heading: u8::try_from(whole("AXHeadingLevel")).ok().filter(|&level| level > 0),
        paragraph: clip(get("AXStyleName").text(), MAX_NAME_CHARS),
    }
}
