//! The small words that people put around an order. They are few, where verbs and turns of phrase are endless.

use ploy_runtime::phrases::Phrases;

/// Words that name nothing. The verbs that write, fill, press, switch and open count as these too.
pub static SMALL: Phrases = Phrases::new(
    "the, a, an, my, your, our, its, this, that, these, those, it, them, one, both, two (fields|things), i, me, we, us, you, \
     of, in, into, on, at, to, for, from, with, as, under, over, up, down, out, by, here, there, where, what, which, \
     is, are, be, being, am, s, m, d, ll, re, ve, has, have, had, do, does, can, could, would, will, should, ought, must, \
     just, only, now, today, also, too, again, still, all (i|we), any (more|chance|), anymore, yet, first, actually, really, kindly, \
     exactly, word for word, verbatim, nothing else, as (it is|i spel(t|led) it|written), quick, like, \
     hi, hello, hey, ok, okay, good, great, right, well, sorry, please, pls, thanks, thank you, thx, cheers, mind, \
     button, box, checkbox, field, option, entry, item, command, setting, switch, dropdown, menu(s|), tab, dialog, window, form, \
     row, next to, beside, value, name, number, word(s|), text, sentence, phrase, following, line, document, file, page, \
     label(led|ed), called, named, says, read(s|), goes, get(s|), make, take, call, copy, correct, fix, find, look, bump, pop, pull, try, let, appear, keypad, screen, somewhere, through, via, done, think, reading, meant, currently, replace, swap, (start|begin|finish|end) (by|with), \
     o, os, as, um, uma, meu(s|), minha(s|), teu, tua, (d|n|)es(t|s)(e|a), marked, isto, isso, lo, la, lhe, eu, tu, te, nos, dois campos, \
     de, da, dos, das, em, no, na, nas, num, numa, ao, aos, para, pra, por, pel(o|a), com, como, que, onde, aqui, ai, ali, ca, \
     eh, sao, ser, seja, estar, estao, ter, tem, ha, fi(ca|que|car|casse|cam), dev(e|ia|em), pod(e|es|ia|ias), consegue(s|), sera, \
     so, apenas, hoje, ja, agora, tambem, ainda, afinal, primeiro, antes, mais, mesmo, tal e qual, feito isso, vamos, vai, \
     ola, bom dia, boa (tarde|noite|), pronto, bem, certo, (por|faz) favor, sff, pf, obrigad(o|a|inho|inha), desculpa, importa(s|), \
     bot(ao|oes), caixa, campo, opcao, comando, interruptor, visto, separador, aba, janela, formulario, linha, lado, valor, nome, \
     numero, palavra(s|), texto, frase, seguinte, documento, ficheiro, chamad(o|a), chama, diz(er|), faz(es|er|), deixa, \
     pass(a|ar), corrig(e|ir), tro(ca|que|car), procura, ve, assim, dentro, atraves, teclado, ecra, algures, nel(e|a), (faz|fazes|fazia|faca) (me|) o favor, substitu(i|a), (comeca|acaba|termina) (por|com)",
);
/// After a verb that writes, these refer to a text or a place, and are not the text.
pub static POINTERS: Phrases = Phrases::new(
    "it, that, this, them, there, here, in, on, for me, please, o, a, lo, la, isso, isto, tu, aqui, ai, numa, no, na, por (mim|favor)",
);
/// A label with no more than these around it is an order.
pub static TERSE: Phrases = Phrases::new(
    "the, a, my, it, them, me, this, that, one, in, on, from, under, for, to, of, next to, beside, just, now, today, also, too, first, \
     do, faz, ok, please, pls, thanks, thank you, thx, button, menu, option, dialog, row, \
     o, os, as, lo, la, isso, isto, no, na, nos, nas, em, de, do, da, ao, ja, agora, hoje, tambem, primeiro, nel(e|a), \
     (por|faz) favor, sff, pf, obrigad(o|a), botao, opcao, linha",
);
/// Polite turns whose "if" and "not" mean nothing.
pub static COURTESY: Phrases = Phrases::new(
    "if (possible|you (can|could|would|like|please|don t mind|d be so kind)|that s (ok|okay|all right)), when you (can|get a chance), \
     it would (help|be (great|good|nice|lovely)) if, don t forget, before i forget, why (don t you|not), \
     se (faz favor|puder(es|)|possivel|nao (for incomodo|te importa(s|res)|se importa(r|))), nao te esquecas, nao se esqueca",
);
pub static WISHING: Phrases = Phrases::new(
    "want(ed|s|), need(s|ed|), (d|would) (like|love|prefer|rather|appreciate), prefer, (m|am) after, (that|this) s the one, \
     go (with|for), see, (get|give|bring|show|take) me, a look, should, has to, any chance, could (do with|use), do (it|that), (can|could|would) you, (may|can|could) i have, get (this|that|it), you (can|may), pod(es|ias|ia), try, eh so, leva me, faz aparecer, chama, fico me, time for, opt(a|o) p(or|elo|ela), espreit(a|ar), conv(em|inha), tem de, \
     quer(o|ia|emos), precis(o|ava|amos), gost(ava|aria), pref(iro|eria), agrade(co|cia), dava (me|) jeito, (so|) falta, ped(e|ir), \
     ver, consultar, eh ess(e|a), faz(es|) isso, pass(a|ar) (a|ao|para)",
);
/// Other forms of the verbs that press, choose and open.
pub static PRESSING: Phrases = Phrases::new(
    "a (click|press|tap|push), go on to, da lhe (no|na|em), experimenta, (press|click|hitt|choos|select|pick|open)ing, (open|select)ed, (button|key) pressed, \
     (carreg|clic|pression|selecion|escolh|abr)(ares|asses|asse|esses|esse|isses|isse|eres|ires|ando), escolhid(o|a), selecionad(o|a)",
);
/// Other forms of the verbs that write and fill.
pub static WRITING: Phrases = Phrases::new(
    "written, typed, keyed in, escrevia(s|), para por, passa a limpo, (writ|typ|putt|sett|chang|enter|fill)ing, (should|to) (say|read), take (this|that|it) down, \
     copy (this|that|it) in, the words, verbatim, the text is, o texto eh, word for word, escrit(o|a), (escrev|met|preench)(eres|esse|esses|ido), pores, pusesse(s|), mudares, a dizer",
);
pub static ON: Phrases = Phrases::new(
    "tick(ed|ing), check(ed|ing), enabl(ed|ing), visible, shown, showing, back, (ativ|lig|marc|assinal)ad(o|a|os|as), visive(l|is), a vista, acend(e|er)",
);
pub static OFF: Phrases = Phrases::new(
    "off, untick(ed|ing), uncheck(ed|ing), disabl(ed|ing), hidden, gone, away, remove, drop, lose, \
     (desativ|deslig|desmarc)ad(o|a|os|as), escondid(o|a), apag(a|ue|ar), retir(a|e|ar)",
);
pub static NOT: Phrases =
    Phrases::new("not, t, dont, never, no (more|need), without, nao, nunca, nem, sem, nada de");
/// What these come before is turned down.
pub static RATHER_THAN: Phrases = Phrases::new("instead of, rather than, em vez d(e|o|a), no lugar d(e|o|a)");
/// With one of these the request may be for another time, for someone else, or only wondering.
pub static DOUBT: Phrases = Phrases::new(
    "if, unless, when, whether, until, or, (after|once) (i|it|the|they), as soon as, in case, provided, as long as, should (the|he|she|they), (assim|logo|desde) que, (should|can|could|do|shall|may) i, i (will|ll), how do, \
     pretend, imagine, posso (carregar|clicar|premir|escolher), suppose, se, caso, quando, ate que, ou, depois (de eu|do|da|dos|das|que), devo, finge, imagina",
);
pub static ANOTHER_TIME: Phrases =
    Phrases::new("tomorrow, later, tonight, wait, amanha, mais tarde, logo, espera");

/// These end a clause, as punctuation does.
pub static BREAKS: Phrases = Phrases::new(
    "and, &, then, plus, afterwards, after that, (and|) follow that with, e, depois, (a seguir|em seguida|de seguida), entao, por isso, \
     because, since, porque, pois, senao, -, –, —, >, →, followed by, seguido de, (when|once) that s (in|done), \
     (when|once) you (have|ve) done (that|so)",
);
/// What comes after these is a reason, and no order.
pub static BECAUSE: Phrases = Phrases::new("because, since, as, que, porque, pois, senao");
/// What comes after these is a further order.
pub static NEXT: Phrases = Phrases::new("and, &, then, plus, e, depois");
/// The order after these is to be carried out first.
pub static AFTER: Phrases = Phrases::new("after, once, depois de");
pub static BEFORE: Phrases = Phrases::new("before, antes de");
/// A clause that starts so tells something.
pub static SUBJECTS: Phrases = Phrases::new(
    "i, we, he, she, they, it, you, that, this, there, the, my, our, everyone, nobody, someone, im, ive, its, thats, agora nao, \
     eu, nos, ele(s|), ela(s|), o, a, os, as, est(e|a), ess(e|a), isto, isso, eh, ha, ja, ainda, nao, not, estou, tenho, vou, sou, quero",
);
/// And so does one that has any of these.
pub static BEING: Phrases = Phrases::new(
    "is, are, am, was, were, s, has, have, had, eh, era, foi, sao, esta, estao, estava, estou, tem, tenho, temos, ficou",
);
pub static ASKING: Phrases = Phrases::new(
    "is, are, am, does, did, has, what, where, which, who, why, how, qual, quais, quem, onde, quant(o|a|os|as), como, o que, a que, porque",
);
