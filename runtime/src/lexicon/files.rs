//! The words with which people speak of files, folders and programs.

use super::verbs;
use crate::phrases::Phrases;

pub static FOLDER: Phrases = Phrases::new("folder, directory, pasta (de|das|dos|), diretorio");
pub static MINE: Phrases = Phrases::new("my, meu(s|), minha(s|)");
pub static DEFINITE: Phrases =
    Phrases::including(&[&MINE], "the (two|three|), our, (n|d|pel|)(o|a)(s|), lista de");
pub static PLACING: Phrases = Phrases::new(
    "(in|into|on|onto|to|from|under|of|tidy|organi(s|z)e) (the|), em, n(o|a)(s|), d(o|a)(s|), para (o|a|os|as|)",
);
/// What is named after these is to be left alone.
pub static HOLDING_BACK: Phrases = Phrases::new(
    "not, don t, dont, never, except, without, nao (mex|toq|toc|alter|us|apag|lei|abr)(as|es|a|e|ar|er), nunca, exceto, excepto, sem",
);

/// Things on the disk, in words that mean nothing else.
pub static ON_THE_DISK: Phrases = Phrases::new(
    "files, (sub|)folder(s|), (sub|)director(y|ies), pdfs, csv(s|), jpgs, pngs, zips, (largest|biggest|smallest|newest|oldest|which|what) file, \
     ficheiros, arquivos, (a|as|na|nas|da|das|uma|numa|esta|nesta|desta|minha|por|em|nova) (sub|)pasta(s|), diretorio, \
     (que|qual|maior|menor) (o|) ficheiro, ficheiro (maior|mais)",
);
pub static IN_A_FOLDER: Phrases = Phrases::new("in (the|my|this) * folder, in this folder, n(a|esta) pasta");
/// With those, an order or a question that takes a look at them.
pub static FILING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "rename, move, copy, trash, bin, put, sort, group, organi(s|z)e, tidy, clean, create, make, list, count, find, search, show, \
     read, zip, unzip, back up, get rid, how (many|much|big|large), which, what (s|is|are) (the|in), what file(s|), is there, are there, \
     renome(ia|ie|ar), mud(a|e|ar), mov(a|e|er), copi(a|e|ar), poe, ponha, met(e|a|er), pass(a|e|ar), junt(a|e|ar), \
     arrum(a|e|ar), organiz(a|e|ar), separ(a|e|ar), agrup(a|e|ar), limp(a|e|ar), cri(a|e|ar), faz, list(a|e|ar), cont(a|e|ar), \
     procur(a|e|ar), encontr(a|e|ar), mostr(a|e|ar), le, deit(a|ar), mand(a|e|ar), quant(o|a)(s|), qual, quais, que, ha",
);
pub static PROGRAMS: Phrases = Phrases::new(
    "(run|fix|pass|rerun) (the|my|its|all the|) (failing|broken|unit|) test(s|), test(s|) (fail|fails|is failing|are failing|pass), \
     (fix|find) the bug(s|), (this|the|my) (repo|repository|codebase), run the command, \
     (corre|corra|executa|execute|roda|corrige|corrija) (o|os) teste(s|), teste(s|) (falha|falham|a falhar|passar|passarem|esta a falhar|estao a falhar), \
     (corrige|corrija|encontra) o bug, (n|d|)este repositorio, (corre|executa) o comando",
);
/// What is done to a file in an app, and not on the disk.
pub static IN_AN_APP: Phrases = Phrases::new(
    "open, reopen, print, export, attach, upload, insert, send, email, (double|right|) click, press, type, select, drag, scroll, \
     (save|keep) (it|this|that|the (file|document|note|list|sheet)|a copy (of (this|it)|)|) (as|in|to|on|under), \
     abr(e|a|ir), imprim(e|a|ir), export(a|e|ar), anex(a|e|ar), ins(ere|ira|erir), envi(a|e|ar), cli(ca|que|car), carreg(a|ue|ar), \
     digit(a|e|ar), selecion(a|e|ar), arrast(a|e|ar), entr(a|e|ar), \
     (guard|grav|salv)(a|e|ar) (o|a|isto|tudo|(o|a) (ficheiro|documento|nota|lista|folha)|uma copia (disto|)|) (como|em|no|na|nos|nas|com)",
);
/// Kinds of app that are also kinds of file.
pub static KINDS_OF_FILE: Phrases = Phrases::new(
    "spreadsheet, text (file|document), document, note(s|), presentation, slides, (excel|word) (file|document|sheet), \
     folha de calculo, planilha, (ficheiro|arquivo) (de texto|excel|word), documento, nota(s|), apresentacao",
);
