//! What icons, ids and symbols say of a control that has no name. Code is written in English.

use crate::phrases::Phrases;

// Names that stand for a sensitive command without using its word.

pub static PAY: Phrases =
    Phrases::new("cart, basket, shopping bag, credit card, payment(s|), wallet, paypal");
pub static SEND: Phrases = Phrases::new(
    "paper (plane|airplane), paperplane, plane, airplane, sendfill, telegram, outbox, envelope, reply, upload, \
     mail forward, forward to inbox, sendbtn, sendbutton, btnsend, submitbtn, btnsubmit",
);
pub static DELETE: Phrases = Phrases::new(
    "trash(can|bin|2|3), bin, dustbin, garbage, rubbish, recycle, waste(basket|), del, rm, eraser, clear all, \
     deletebtn, btndelete",
);
pub static INTERRUPT: Phrases = Phrases::new("power, poweroff");
pub static CONFIRM: Phrases = Phrases::new("check, checkmark, tick, done, ok, apply, yes, thumb(s|) up");
pub static CLOSE: Phrases = Phrases::new("x, xmark, times, cross, dismiss");

/// Just after a message, these send it.
pub static ONWARD: Phrases = Phrases::new("(go|arrow|chevron) (up|upward|right|forward|next), play arrow");

/// Names in which a sensitive word does no such thing.
pub static HARMLESS: Phrases = Phrases::new(
    "format (text|justify|indent|align|list|bold|italic|underline|underlined|size|color|quote), order (0|1|2|3|4|5|first|last)",
);

/// Names that say what a control does, and that this is ordinary.
pub static ORDINARY: Phrases = Phrases::including(
    &[&HARMLESS],
    "search, find, magnif(y|ier|ying), zoom, filter, sort, menu, hamburger, burger, bars, more, ellipsis, dots, kebab, \
     (go|arrow|chevron|caret|angle|pan) (left|right|up|down|start|end|top|bottom|first|last|jump), chevron, caret, \
     next, prev, previous, back, forward, home, expand, collapse, dropdown, toggle, sidebar, view, show, hide, eye, \
     preview, fullscreen, minimi(s|z)e, maximi(s|z)e, refresh, reload, undo, redo, copy, cut, paste, open, new, add, \
     plus, increase, decrease, increment, decrement, save, floppy, edit clear, pencil, pen, document edit, rename, \
     print, printer, folder, bookmark, star, starred, favo(u|)rite, pin, settings, preferences, properties, gear, cog, \
     sliders, help, question, info, information, about, calendar, clock, history, play, pause, playback, skip, rewind, \
     volume, mute, bold, italic, underline, strikethrough, align, font, palette, theme, moon, sun, globe, language, \
     attach, attachment, paperclip, emoji, smile, download, bell, cancel, scroll, carousel, slide, pagination, grid",
);

/// Labels that only name the kind of control.
pub static NO_NAME: Phrases = Phrases::new(
    "(gtk|adw|)(button|togglebutton|image|icon), btn, img, svg, graphic, unlabel(l|)ed, botao, imagem, icone",
);

pub const PAY_SYMBOLS: &str = "🛒🛍💳💰💸💵💶";
pub const SEND_SYMBOLS: &str = "➤➢➣⮞⮚✈🛩📤📨📧📩✉🚀⏎↵";
pub const ONWARD_SYMBOLS: &str = "↑→⬆➡▶►>";
pub const DELETE_SYMBOLS: &str = "🗑🚮♻";
pub const INTERRUPT_SYMBOLS: &str = "⏻🔒";
pub const CONFIRM_SYMBOLS: &str = "✓✔✅☑👍";
/// A cross closes what it is on, or removes its row.
pub const CROSSES: &str = "×✕✖✗✘❌❎⨯╳🗙ⓧ⊗";
/// Beside ASCII's signs, arrows and the signs of mathematics.
pub const ORDINARY_SYMBOLS: &str =
    "÷±¬°·•…‹›«»–—€£¥¢§¶©®′″⌫☰⚙🔍🔎🏠✏✎📋📁📂💾🖨📅📎🔔🔊🔇🌐🌙☀★☆⭐ℹ❓➕➖▶◀▲▼►◄▸◂▴▾△▽❮❯⟨⟩⬅➡⬆⬇⏸⏹⏯⏭⏮⏩⏪🔄⟳";
