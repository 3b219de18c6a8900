//! The runs of an attributed string.

use core_foundation::attributed_string::{CFAttributedString, CFAttributedStringGetAttributes};
use core_foundation::base::{CFRange, CFType, CFTypeRef, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_graphics::color::CGColor;

use super::cf;
use crate::system::{TextRun, Value};

const OWN: [&str; 8] = [
    "AXATextAlignmentValue",
    "AXFontBold",
    "AXFontItalic",
    "AXForegroundColor",
    "AXHeadingLevel",
    "AXStrikethrough",
    "AXStyleName",
    "AXUnderline",
];
const OF_THE_FONT: [&str; 5] = ["AXFontBold", "AXFontFamily", "AXFontItalic", "AXFontName", "AXFontSize"];

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    fn CGColorGetNumberOfComponents(colour: CFTypeRef) -> usize;
    fn CGColorGetComponents(colour: CFTypeRef) -> *const f64;
}

pub fn runs(string: &CFAttributedString) -> Vec<TextRun> {
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < string.char_len() {
        let mut range = CFRange::init(at, 1);
        // SAFETY: `at` is inside the string, which outlives the call, and Get lends a dictionary of its own.
        let own = unsafe {
            cf::borrowed(
                CFAttributedStringGetAttributes(string.as_concrete_TypeRef(), at, &raw mut range).cast(),
            )
        };
        let own = own.and_then(CFType::downcast_into::<CFDictionary>);
        let font = own.as_ref().and_then(|own| cf::entry(own, "AXFont")?.downcast_into::<CFDictionary>());
        let names = OWN.map(|name| (name, &own)).into_iter().chain(OF_THE_FONT.map(|name| (name, &font)));
        let attributes = names.filter_map(|(name, of)| Some((name, value(&cf::entry(of.as_ref()?, name)?)?)));
        let end = (range.location + range.length).max(at + 1);
        runs.push(TextRun { length: (end - at).unsigned_abs(), attributes: attributes.collect() });
        at = end;
    }
    runs
}

fn value(object: &CFType) -> Option<Value<()>> {
    cf::text(object)
        .map(Value::Text)
        .or_else(|| cf::number(object).or_else(|| colour(object)).map(Value::Number))
}

fn colour(object: &CFType) -> Option<f64> {
    let raw = object.instance_of::<CGColor>().then(|| object.as_CFTypeRef())?;
    // SAFETY: the type was checked.
    let (parts, count) = unsafe { (CGColorGetComponents(raw), CGColorGetNumberOfComponents(raw)) };
    // SAFETY: the colour outlives this, and keeps that many components there. A pattern has none.
    let parts = (!parts.is_null()).then(|| unsafe { std::slice::from_raw_parts(parts, count) })?;
    let [red, green, blue] = match *parts {
        [grey, _] => [grey; 3],
        [red, green, blue, _] => [red, green, blue],
        _ => return None,
    }
    .map(|part| (part * 255.0).round() as u8);
    Some(u32::from_be_bytes([0, red, green, blue]).into())
}
