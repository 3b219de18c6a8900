//! Tells Portuguese from English by their commonest words.

use crate::phrases::Phrases;
use crate::text::Lang;
use crate::words::words;

static ENGLISH: Phrases = Phrases::new(
    "the, and, an, of, to, in, on, is, are, it, my, you, i, with, about, what, who, how, when, where, which, why, \
     does, did, can, please, open, write, type, click, press, save, add, search, find, hello, hi, thanks, this",
);
static PORTUGUESE: Phrases = Phrases::new(
    "o, os, e, um, uma, de, da, das, dos, em, na, com, para, por, que, sobre, qual, quem, como, quando, onde, \
     quant(o|a|os|as), nao, podes, abre, escreve, clica, carrega, guarda, acrescenta, procura, pesquisa, ola, \
     obrigad(o|a), bom, boa, tu, eu, mais, meu, minha",
);

/// The language that a text is in, or `usual` if its words don't tell.
pub fn language(text: &str, usual: Lang) -> Lang {
    let words = words(text);
    match ENGLISH.places(&words).count().cmp(&PORTUGUESE.places(&words).count()) {
        std::cmp::Ordering::Greater => Lang::En,
        std::cmp::Ordering::Less => Lang::Pt,
        std::cmp::Ordering::Equal => usual,
    }
}
