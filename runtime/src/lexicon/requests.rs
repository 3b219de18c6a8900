//! The words of a person's request, in English and in European and Brazilian Portuguese.

use super::verbs;
use crate::phrases::Phrases;

pub static JOINERS: Phrases =
    Phrases::new("and, then, but, afterwards, after that, e, depois, mas, (a seguir|em seguida), entao");
pub static AND: Phrases = Phrases::new("and, but, e, mas");
pub static COURTESIES: Phrases = Phrases::new(
    "please, pls, kindly, hey, hi, hello, ploy, ok, okay, now, just, also, first, next, finally, quickly, \
     (can|could|would|will) (you|u), would you mind, i (want|need|would like|d like) (you|) to, let s, lets, \
     go ahead, try (to|), help me (to|), you (can|should), are you able to, \
     por (favor|gentileza), (se|) faz favor, sff, pf, pfv, ola, oi, agora, ja, so, tambem, primeiro, por fim, \
     tu, voce, vc, me, pode(s|ria|rias|), podia(s|), consegue(s|), da (para|pra), sera que, tenta, tente, vamos, \
     (quero|queria|preciso|gostava|gostaria) (de|) (que|), eu (quero|queria|preciso|gostaria) (de|) (que|), \
     ajud(a|e) (me|) a, (importas te|importa se) de, favor, (faz|faca|fazia) (me|) o favor de, agrade(co|cia) que, \
     seria possivel, tenha a bondade de",
);
/// What follows these words is text to write, not more of the request.
pub static DICTATION: Phrases = Phrases::new(
    "saying, that (says|reads), the (words|sentence|phrase), a dizer, dizendo, que (diga|diz), a frase, as palavras",
);
pub static WRITING: Phrases = Phrases::new(
    "write, type, jot, note down, escrev(e|a|er|as|esses|esse), digit(a|e|ar|es), anot(a|e|ar|es), tecl(e|ar)",
);
pub static HOW_TO: Phrases = Phrases::new(
    "how (do|does|can|could|should|would|to), why, explain, teach me, (tell|show) me (how|why), \
     what (happens|if), should i, is it (safe|possible|ok), what does it mean, \
     como (se|eh que|eu|faco|faz|fazer|posso|devo|funciona|funcionam|abro|abrir|fecho|fechar|uso|usar|apago|\
     apagar|crio|criar|instalo|instalar), porque, por que, expli(ca|que|car), ensin(a|e|ar), \
     o que acontece, devo",
);

pub static DELETING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "trash, bin, erase, get rid of, throw (away|out), (deita|deitar|joga|jogue|jogar) fora, \
     (para o|pro|para a|pra) (lixo|lixeira)",
);
pub static CLOSING: Phrases = Phrases::including(
    &[&verbs::CLOSE, &verbs::QUIT],
    "dismiss, sai, saia(s|), encerr(a|e|es), termin(a|e|ar) (o|a)",
);

/// In a clause with the verb, these take it back or narrow it in a way that code can't follow.
pub static DOUBTS: Phrases = Phrases::new(
    "not, don t, dont, never, nor, nothing, none, avoid, stop, instead, except, unless, if, whether, cannot, \
     (can|won|shouldn|mustn|didn) t, no need, without (closing|deleting), \
     nao, nunca, nem, nada, nenhum(a|), jamais, evit(a|e|ar), em vez, exceto, excepto, menos, caso, \
     sem (fechar|apagar|eliminar|excluir|remover|sair|encerrar)",
);
/// A clause that starts so holds something back from an earlier one.
pub static RESERVATIONS: Phrases = Phrases::new(
    "not, except, keep, leave, only if, if, exceto, excepto, menos, mantem, mantenha, deix(a|e), se, nao (o|a)",
);
/// These reach past commas: "don't save, delete or close it".
pub static NEGATIONS: Phrases = Phrases::new("don t, dont, do not, never, without, nao, nunca, jamais, sem");
/// A clause that starts so only mentions the verb.
pub static MENTIONS: Phrases = Phrases::new(
    "what, where, which, who, is, does, did, read, find, search, look, tell, show, name, call, rename, \
     o que, qual, quais, onde, quem, le, leia, procur(a|e), pesquis(a|e), diz, diga, mostr(a|e), cham(a|e)",
);
pub static OTHER_SENSES: Phrases = Phrases::new("close (to|by), (open|show|empty|in|from) the (trash|bin)");

pub static FILLERS: Phrases = Phrases::new(
    "the, a, an, my, this, that, these, those, it, them, all, of, in, on, to, from, for, with, is, new, please, now, \
     again, afterwards, when, done, finished, you, re, are, at, end, down, \
     o, os, as, um, uma, meu, minha, este, esta, esse, essa, isto, isso, lo, la, los, las, de, do, da, dos, das, em, \
     no, na, para, com, por, favor, que, novo, nova, agora, fim, quando, acabares, terminar, terminares, org, com",
);

pub static THE_APP: Phrases = Phrases::new("app, application, program, aplicacao, aplicativo, programa");
pub static A_WINDOW: Phrases = Phrases::new("window(s|), dialog, popup, janela(s|), dialogo, aviso");
pub static A_TAB: Phrases = Phrases::new("tab(s|), separador(es|), aba(s|), guia(s|)");
pub static A_DOCUMENT: Phrases = Phrases::new("document(s|o|os|), file(s|), ficheiro(s|), arquivo(s|)");

// What people call each kind of app, and the things that it holds.

pub static AN_EDITOR: Phrases = Phrases::new("editor");
pub static IN_AN_EDITOR: Phrases = Phrases::new(
    "text, line(s|), word(s|), paragraph(s|), selection, row(s|), column(s|), cell(s|), sheet, note(s|), \
     texto, linha(s|), palavra(s|), paragrafo(s|), selecao, coluna(s|), celula(s|), folha, nota(s|)",
);
pub static A_FILE_MANAGER: Phrases =
    Phrases::new("file manager, (gestor|gerenciador) de (ficheiros|arquivos)");
pub static IN_A_FILE_MANAGER: Phrases =
    Phrases::new("file(s|), folder(s|), ficheiro(s|), arquivo(s|), pasta(s|)");
pub static A_MESSAGING_APP: Phrases = Phrases::new("mail, email, chat, correio");
pub static IN_A_MESSAGING_APP: Phrases =
    Phrases::new("message(s|), (e|)mail(s|), draft(s|), mensage(m|ns), rascunho(s|)");
pub static A_BROWSER: Phrases = Phrases::new("browser, navegador");
pub static IN_A_BROWSER: Phrases = Phrases::new("bookmark(s|), marcador(es|), favorito(s|)");
