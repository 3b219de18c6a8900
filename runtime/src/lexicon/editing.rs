//! An editor's commands, and the words in which a person asks for text to be changed.

use super::verbs;
use crate::phrases::Phrases;

pub static PASTE: Phrases = meaning! {
    en: "paste, edit paste", pt: "colar", es: "pegar, pegado", fr: "coller, collage", de: "einfugen, inhalte einfugen",
    it: "incolla",
};
pub static CUT: Phrases = meaning! {
    en: "cut, edit cut", pt: "(re|)cortar", es: "cortar", fr: "couper", de: "ausschneiden", it: "taglia",
};
pub static COPY: Phrases = meaning! {
    en: "copy, edit copy", pt: "copiar", es: "copiar", fr: "copier", de: "kopieren", it: "copia",
};
pub static SELECT_ALL: Phrases = meaning! {
    en: "select all", pt: "selec(c|)ionar tudo", es: "seleccionar todo", fr: "tout selectionner, selectionner tout",
    de: "alles (auswahlen|markieren)", it: "seleziona tutto",
};
pub static UNDO: Phrases = meaning! {
    en: "undo, edit undo", pt: "desfazer, anular", es: "deshacer", fr: "annuler", de: "ruckgangig", it: "annulla",
};
/// It removes the selection.
pub static ERASE: Phrases = meaning! {
    with: [verbs::DELETE],
    en: "clear (contents|cells|all)", pt: "limpar (conteudo|celulas|tudo)", es: "borrar, suprimir, vaciar contenido",
    fr: "supprimer, effacer", de: "(inhalte|auswahl|zellen|zeilen|spalten|) loschen", it: "cancella",
};
/// A Save that writes another file than the document's own.
pub static SAVE_ELSEWHERE: Phrases = meaning! {
    en: "save (as|a copy|copy)", pt: "(guardar|salvar|gravar) (como|uma copia)", es: "guardar una copia",
    fr: "enregistrer (sous|une copie)", de: "speichern (unter|als), kopie speichern", it: "salva (come|con nome|una copia)",
};
/// It closes a dialog and does no more.
pub static DISMISS: Phrases = meaning! {
    with: [verbs::CLOSE],
    en: "cancel, help", pt: "cancelar, ajuda", es: "cerrar", fr: "fermer, annuler", de: "schließen, abbrechen", it: "chiudi, annulla",
};

// The rest are a request's words, in English and Portuguese.

pub static PASTING: Phrases = Phrases::new("paste, col(a|e|ar|es)");
pub static REMOVING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "erase, clear, empty, wipe, cut, move, replace, overwrite, get rid of, take out, \
     limp(a|e|ar|es), esvazi(a|e|ar), (re|)cort(a|e|ar), mov(a|er), tir(a|e|ar), substitu(i|a|ir|as), tro(ca|que|car)",
);
/// These leave a text of about the same length.
pub static REWRITING: Phrases = Phrases::new(
    "rewrite, reword, rephrase, revise, edit, proofread, translate, fix, correct, improve, polish, change, update, \
     replace, convert, turn, make (it|this|them), sort, reorder, reformat, tidy, capitali(s|z)e, \
     reescrev(e|a|er), reformul(a|e|ar), rev(e|eja|er|isa|ise), edit(a|e|ar), traduz(a|ir|), corri(ge|ja|gir), \
     melhor(a|e|ar), mud(a|e|ar), alter(a|e|ar), atualiz(a|e|ar), substitu(i|a|ir), tro(ca|que|car), convert(e|a|er), \
     transform(a|e|ar), pass(a|e|ar), torn(a|e|ar), orden(a|e|ar)",
);
pub static SHORTENING: Phrases = Phrases::new(
    "shorten, condense, trim, make (it|this) shorter, encurt(a|e|ar), condens(a|e|ar), abrevi(a|e|ar)",
);
/// What ends a verb's object and begins what replaces it.
pub static INSTEAD: Phrases = Phrases::new("with, by, to, por, pel(o|a), com, para");
pub static THE_WHOLE: Phrases = Phrases::new(
    "everything, (it|them) all, text, content(s|), document, note, file, sheet, spreadsheet, table, data, list, \
     what(ever|) (is|s) there, tudo, texto, conteudo, documento, nota, ficheiro, arquivo, folha, planilha, tabela, dados, lista",
);
pub static AROUND_THE_WHOLE: Phrases = Phrases::new(
    "the, this, my, its, all, whole, entire, existing, current, old, open, of, in, from, it, s, there, here, editor, \
     o, a, os, as, este, esta, meu, minha, tod(o|a)(s|), inteir(o|a), atual, antig(o|a), abert(o|a), \
     d(o|a|e|este|esta), n(o|a|este|esta), que, la, ai, ha, tem",
);
