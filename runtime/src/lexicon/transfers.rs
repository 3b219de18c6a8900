//! The words in which a person asks to take text from a document to the web, in English and Portuguese.

use crate::phrases::Phrases;

pub static SEARCHING: Phrases = Phrases::new(
    "search, look (it|them|that|this|) up, google, research, find (out|online|on the web), check (online|on the web), \
     pesquis(a|e|ar|es), procur(a|e|ar|es), bus(ca|que|car), investig(a|ue|ar), googl(a|e|ar)",
);
pub static MOVING: Phrases = Phrases::new(
    "copy, paste, type, enter, put, write, add, send, post, submit, upload, transfer, translate, use, \
     copi(a|e|ar|es), col(a|e|ar), escrev(e|a|er), digit(a|e|ar), introduz(a|ir|), ins(ere|ira|erir), poe, ponha, \
     colo(ca|que|car), met(e|a|er), pass(a|e|ar), envi(a|e|ar), publi(ca|que|car), traduz(a|ir|), us(a|e|ar)",
);
/// A form is filled from whatever the request has just had read.
pub static FILLING: Phrases = Phrases::new("fill, complete, preench(e|a|er|as), complet(a|ar)");
pub static POINTING_BACK: Phrases = Phrases::new(
    "it, its, them, (that|those|these|this) (name|address|number|text|data|details|values|words|items|title)(s|), \
     mentioned, listed, isso, isto, l(o|a)(s|), (d|n)(ele|ela|isso)(s|), ess(e|a)(s|), mencionad(o|a)(s|), \
     (pesquisa|procura|copia|cola|escreve|introduz|poe|mete) (o|a|os|as) (na|no|em|para)",
);
pub static WEB_PLACES: Phrases = Phrases::new(
    "form, site, website, (web|) page, field, browser, chrom(e|ium), firefox, safari, edge, \
     formulario, pagina, campo, navegador",
);

// What a request calls the things that each kind of app shows.

pub static DOCUMENTS: Phrases = Phrases::new(
    "(my|the|this|that|open) (open|) (note(s|)|document|file|text|letter|list|sheet|spreadsheet|table|cell(s|)|editor|\
     selection|selected|calculator|screen|window), \
     (minha|meu|a|o|da|do|na|no|esta|este|desta|deste|nesta|neste) (nota(s|)|documento|ficheiro|arquivo|texto|carta|\
     lista|folha|planilha|tabela|celula(s|)|editor|selecao|calculadora|ecra|janela)",
);
pub static PAGES: Phrases =
    Phrases::new("(this|that|open) (page|tab|article), (d|n|)(esta|este) (pagina|separador|aba|artigo)");
pub static MESSAGES: Phrases = Phrases::new(
    "(my|the|this|that|last) (e|)(mail|message|chat), (meu|minha|d(o|a)|n(o|a)|(d|n|)est(e|a)) (e|)(mail|mensagem|conversa)",
);
pub static FOLDERS: Phrases = Phrases::new("(my|the|this|that) folder, (minha|da|na|(d|n|)esta) pasta");

/// Before a word of a document's title, these make it that document's name.
pub static OWNING: Phrases = Phrases::new("my, from, in, meu, minha, meus, minhas, d(o|a)(s|), n(o|a)(s|)");
/// Before a document's name, these make it where the text goes.
pub static INTO: Phrases = Phrases::new("to, into, onto, para, pra, pro, ao");
