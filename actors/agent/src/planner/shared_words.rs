//! The word tables that both cutting a request and carrying out its steps go by.

use ploy_runtime::phrases::Phrases;

pub const MAX_PLACE_WORDS: usize = 8;
pub static WITH: Phrases = Phrases::new("with, to, com, ao, para, usando, pel(o|a)");
pub static PURPOSE: Phrases = Phrases::new("to, para");
/// After "save it", these give the name.
pub static CALLING: Phrases =
    Phrases::new("(call|name) it, give it the name, (da|de|poe) lhe o nome (de|), chama lhe");
pub static WHERE_TO_LOOK: Phrases = Phrases::new(
    "(i (think|believe|guess)|) (it s|it is|its) (in|under|somewhere), ((acho|creio|penso) que|) esta (no|na|nos|num|algures)",
);
pub static CONDITION: Phrases = Phrases::new("if, unless, when, whether, se, caso, quando");
pub static UNNAMED: Phrases = Phrases::new("new, another, nov(o|a), outr(o|a)");
/// Between a verb and its object: "grava logo o ficheiro".
pub static AT_ONCE: Phrases = Phrases::new("logo, ja, agora, tambem");
/// "Depois" alone only parts two steps.
pub static AFTER_SOMETHING: Phrases = Phrases::new("depois (de|do|da|dos|das|que)");
pub static INSTEAD: Phrases =
    Phrases::new("instead of, in place of, rather than, em vez d(e|o|a), no lugar d(e|o|a)");
pub static AT_THE_END: Phrases = Phrases::new(
    "(at|to) the (end|bottom) (of the document|of the text|of the list|of the file|), (on|in|as) (a new|the next|another) line, on a line of its own, \
     below (it|that|), underneath, to the list, (no|ao) (fim|final) (do documento|do texto|da lista|do ficheiro|), \
     (numa nova|noutra) linha, numa linha nova, na linha (seguinte|de baixo), (por|em) baixo, a lista",
);
pub static TYPING: Phrases = Phrases::new("type, write, enter, escrev(e|a|er|as), digit(a|e|ar|es)");
pub static CALLED: Phrases =
    Phrases::new("called, named, titled, with the name, chamad(o|a), com o nome (de|), de nome");
pub static FOLDER: Phrases = Phrases::new("folder, directory, pasta, diretorio");
/// What these commands act on goes without saying.
pub const OBJECTS: [(&str, &str); 9] = [
    ("clear", "all, field"),
    ("next, back, play, pause, stop", "step, passo, page, song, track, music, música, faixa, canção"),
    ("apply, cancel, discard, confirm, reset", "change, preferences"),
    ("save, print, close, new, reload", "file, document, change"),
    (ON_SELECTION, "all, text, document, selection, letters"),
    ("paste, select", "text, document"),
    ("undo, redo", "last, último, change, thing, coisa, action, ação, what, que, typed, escreveste"),
    ("send, submit, cancel, confirm", "message, pedido, request"),
    ("close, quit", "app, application, aplicação, program"),
];
/// Commands that work on the selected text.
pub const ON_SELECTION: &str = "copy, cut, titlecase, uppercase, lowercase, bold, italic, underline";
pub const WINDOW_PARTS: &str = "menu, tab, dialog, window, field, preferences, about, theme";
