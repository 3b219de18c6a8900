//! Verbs that both a request and a label may hold, in English and Portuguese. Other tables take them in.

use crate::phrases::Phrases;

pub static DELETE: Phrases = Phrases::new(
    "delete, remove, apag(a|ue|ar|ues), elimin(a|e|ar|es), exclu(i|a|ir|as), remov(a|er|as), delet(a|ar)",
);
pub static CLOSE: Phrases = Phrases::new("close, fech(a|e|ar|es)");
pub static QUIT: Phrases = Phrases::new("quit, exit, sair, encerrar");
pub static SAVE: Phrases = Phrases::new("save, guard(a|e|ar), salv(a|e|ar), grav(a|e|ar)");
