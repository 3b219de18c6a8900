//! The verbs that start a step, and the small words around them, in English and Portuguese.

pub use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Open,
    /// Text that is given, or that may have to be made up.
    Write,
    /// Text that has to be made up, unless it is a command such as "make a new tab".
    Compose,
    Fill,
    Press,
    TurnOn,
    TurnOff,
    Save,
    Calculate,
    Clear,
    Replace,
    Scroll,
    Search,
    Read,
    /// A verb that is itself part of a label, such as "undo".
    Command,
    /// "Don't…", which asks for nothing.
    Refrain,
    Unknown,
}

static VERBS: [(Verb, Phrases); 16] = [
    (
        Verb::Open,
        Phrases::new(
            "open (up|), launch, start (up|), run, use, fire up, bring up, pull up, go (to|into), switch to, visit, \
             navigate to, head to, jump to, skip to, go, opening, abres, vais (a|ao), entr(a|e|ar) (no|na|em), pass(a|e|ar) para o (separador|modo), abr(e|a|ir|as), inici(a|e|ar|es), lanc(a|e|ar), arranc(a|ar), execut(a|e|ar), corre, \
             us(a|ar|es), utiliz(a|e|ar), (vai|va|ir) (a|ao|aos|as|para|ate), mud(a|e|ar) para, acede (a|ao), visit(a|e|ar)",
        ),
    ),
    (
        Verb::Write,
        Phrases::new(
            "type (in|out|up|), write (down|out|up|), enter, insert, put, add, append, input, jot (down|), note (down|), \
             key in, stick, tack on, scribble, indi(ca|que), typing, (take|make) a note (of|), tom(a|e|ar) nota (de|), bot(a|e|ar), deix(a|e|ar) escrito, escrev(e|a|er|as|es|esses), digit(a|e|ar|es), ins(ere|ira|erir|iras), introduz(|a|ir|as), \
             poe, ponha(s|), colo(ca|que|car|ques), met(e|a|er), acrescent(a|e|ar|es), adicion(a|e|ar|es), \
             anot(a|e|ar|es), apont(a|e|ar), junt(a|e|ar), regist(a|e|ar|ra)",
        ),
    ),
    (
        Verb::Compose,
        Phrases::new(
            "compose, draft, put together, prepare, summari(s|z)e, suggest, resum(e|a|ir), sug(ere|ira|erir), make (up|), create, list, invent, come up with, think (of|up), describe, explain, translate, generate, \
             redi(ge|ja|gir), compo(e|nha|r), invent(a|e|ar), faz, faca(s|), fazer, arranj(a|e|ar), cri(a|e|ar|es), list(a|e|ar), \
             descrev(e|a|er), expli(ca|que|car), traduz(|a|ir), ger(a|e|ar), elabor(a|e|ar), prepar(a|e|ar)",
        ),
    ),
    (
        Verb::Fill,
        Phrases::new(
            "fill (in|out|), set, change, update, complete, adjust, give, switch, increase, decrease, raise, lower, baix(a|e|ar), sobe, suba, aument(a|e|ar), diminu(i|a|ir), preench(e|a|er|as), defin(e|a|ir), \
             mud(a|e|ar|es), alter(a|e|ar|es), ajust(a|e|ar), atualiz(a|e|ar), complet(a|ar)",
        ),
    ),
    (
        Verb::Press,
        Phrases::new(
            "(double|right|) click, press, tap, hit, poke, (i ll|) go (for|with), go ahead with, go on to, push, choose, select, pick, toggle, answer, say, cli(ca|que|car|ques), \
             (faz|faca|da) (um|) (duplo|) clique, diz que, diz, clicking, clicas, carregas, escolhes, primes, a(c|cc)ion(a|e|ar), carreg(a|ue|ar|ues), prim(e|a), premir, pression(a|e|ar), to(ca|que|car), \
             apert(a|e|ar), escolh(e|a|er|as), sele(c|cc)ion(a|e|ar|es), respond(e|a|er)",
        ),
    ),
    (
        Verb::TurnOn,
        Phrases::new(
            "check, tick, mark, flag, opt in to, (poe|mete|coloca) (um|o) visto, i want to see, let me see, deixa me ver, enable, activate, (turn|switch) on, turn, flick, flip, make sure (that|), ensure (that|), garante que, show, display, mar(ca|que|car|ques), \
             a(t|ct)iv(a|e|ar|es), lig(a|ue|ar|ues), assinal(a|e|ar), mostr(a|e|ar|es), exib(e|a|ir), habilit(a|e|ar)",
        ),
    ),
    (
        Verb::TurnOff,
        Phrases::new(
            "uncheck, untick, unmark, deselect, unselect, disable, deactivate, (turn|switch) off, hide, opt out of, (don t|do not) show, nao mostr(es|e), tir(a|e|ar) o visto, get rid of, i (don t|do not) (want|need), nao (quero|preciso de), \
             desmar(ca|que|car|ques), desa(t|ct)iv(a|e|ar|es), deslig(a|ue|ar|ues), escond(e|a|er), ocult(a|e|ar), \
             tir(a|e|ar), desabilit(a|e|ar)",
        ),
    ),
    (Verb::Save, Phrases::new("save, guard(a|e|ar|es), grav(a|e|ar|es), salv(a|e|ar)")),
    (
        Verb::Calculate,
        Phrases::new(
            "calculate, compute, (work|figure) out, solve, double, triple, halve, multiply, divide, subtract, sum, add up, do, how much is, \
             calcul(a|e|ar|es), som(a|e|ar|es), multipli(ca|que|car), divid(a|ir), subtra(i|ia|ir), resolv(e|a|er), \
             quanto (eh|e|da|sao), (faz|faca) (a|uma|esta) conta",
        ),
    ),
    (
        Verb::Clear,
        Phrases::new(
            "clear, erase, delete, empty, remove, wipe, apag(a|ue|ar|ues), limp(a|e|ar|es), elimin(a|e|ar), \
             esvazi(a|e|ar), remov(a|er)",
        ),
    ),
    (Verb::Replace, Phrases::new("replace, overwrite, swap, substitu(i|a|ir), tro(ca|que|car)")),
    (Verb::Scroll, Phrases::new("scroll, deslo(ca|que|car), rol(a|e|ar), (faz|faca) scroll")),
    (
        Verb::Search,
        Phrases::new(
            "search, find (out|), look (up|for), google, research, procur(a|e|ar|es), pesquis(a|e|ar|es), \
             bus(ca|que|car), localiz(a|e|ar), descobr(e|ir), encontr(a|e|ar), investig(a|ue|ar), ve, veja",
        ),
    ),
    (
        Verb::Read,
        Phrases::new(
            "read, (tell|give|explain to) me, expli(ca|que|car) me, what, is, are, does, which, who, why, when does, where, how (many|much), le, leia, ler, (diz|diga|da) me, \
             o que, qual, quais, quem, onde, quant(o|a|os|as)",
        ),
    ),
    (
        Verb::Command,
        Phrases::new(
            "close, quit, exit, undo, redo, copy, cut, paste, cancel, confirm, submit, send, print, zoom, convert, \
             accept, apply, dismiss, minimi(s|z)e, maximi(s|z)e, duplicate, rename, reload, refresh, reset, continue, continu(a|ar), export, import, archive, approve, reject, decline, move, indent, sort, fech(a|e|ar|es), sai, saia, sair, desfa(z|ca|zer), refa(z|ca|zer), \
             anul(a|e|ar), copi(a|e|ar), cort(a|e|ar), col(a|e|ar), cancel(a|e|ar), confirm(a|e|ar), valid(a|e|ar), \
             submet(e|a|er), envi(a|e|ar|es), imprim(e|a|ir), convert(e|a|er), aceit(a|e|ar), apli(ca|que|car), \
             minimiz(a|ar), maximiz(a|ar), dupli(ca|que|car), renome(ia|ie|ar), export(a|e|ar), import(a|e|ar), arquiv(a|e|ar), aprov(a|e|ar), recus(a|e|ar), rejeit(a|e|ar), rep(oe|onha|or), ampli(a|e|ar), \
             reduz(|a|ir), orden(a|e|ar), pass(a|e|ar)",
        ),
    ),
    (
        Verb::Refrain,
        Phrases::new(
            "don t, dont, do not, i (don t|do not) (want|need) (you|) to, (there s|there is|) no need to, you (needn t|need not|mustn t|must not), avoid, nao quero que, escusa(s|) de, evit(a|e), never, leave, keep, nao, nunca, deix(a|e), mant(em|enha)",
        ),
    ),
];

/// The verb that `words` start with, and how many words spell it.
pub fn verb_at(words: &[String]) -> Option<(Verb, usize)> {
    let found =
        VERBS.iter().filter_map(|(verb, phrases)| Some((*verb, words.len() - phrases.strip(words)?.len())));
    found.max_by_key(|&(_, length)| length)
}

/// An ending that a verb takes in a polite or a dependent clause, and those of the plain order.
const ENDINGS: [(&str, &[&str]); 14] = [
    ("ing", &["", "e"]),
    ("pping", &["p"]),
    ("tting", &["t"]),
    ("ed", &["", "e"]),
    ("asse", &["ar"]),
    ("asses", &["ar"]),
    ("esse", &["er"]),
    ("esses", &["er"]),
    ("isse", &["ir"]),
    ("isses", &["ir"]),
    ("ado", &["ar"]),
    ("ido", &["er", "ir"]),
    ("res", &["r"]),
    ("s", &[""]),
];

/// "Tap" for "tapping", and "marcar" for "marcares".
pub fn as_an_order(word: &str) -> Option<String> {
    let stems = ENDINGS.iter().filter_map(|(ending, plain)| Some((word.strip_suffix(ending)?, plain)));
    stems
        .flat_map(|(stem, plain)| plain.iter().map(move |ending| [stem, ending].concat()))
        .find(|order| verb_at(std::slice::from_ref(order)).is_some())
}

pub static JOINERS: Phrases = Phrases::new(
    "and, &, n, but, then, afterwards, after that, (when|once) you (have|ve) done (that|so), so (that|) you can, e, mas, depois (disso|), (a seguir|em seguida|de seguida), entao",
);
/// Joiners that can hardly be part of a dictated text.
pub static LATER: Phrases = Phrases::new(
    "then, afterwards, after that, (when|once) you (have|ve) done (that|so), depois, (a seguir|em seguida|de seguida)",
);
pub static OPENERS: Phrases = Phrases::new(
    "please, pls, plz, kindly, quickly, simply, try to, how about (you|), why don t you, (would|do) you mind, we (want|need), make sure to, be sure to, remember to, don t forget to, nao te esquecas de, (two things|duas coisas), do me a favour and, tenta, importa(s te| se) de, hey, hi, hello, ploy, okay, ok so, so, only, now, just, also, finally, lastly, actually, \
     (can|could|would|will) you (be so (kind|good) as to|), be so kind as to, is it possible to, quick, oops, ugh, oh, yo, k, lemme, let me, \
     good (morning|afternoon|evening), bom dia, boa (tarde|noite), olha, epa, ups, por gentileza, (tem|tenha) a bondade de, \
     (seria|eh) possivel, da para, agrade(co|cia) que (me|), i (want|need|should like|would like|d like) (you|) to, let s, go ahead and, help me (to|), \
     por favor, (se|) faz favor, (faz|fazes|fazia|faca) (me|) o favor de, ola, agora, tambem, primeiro, por (fim|ultimo), no fim, afinal, pode(s|rias|ria|) (me|), \
     podia(s|), consegue(s|), vamos, (eu|) (quero|queria|preciso|gostava|gostaria) (de|) (que|) (me|), ajuda me a, i (want|need|would like|d like)",
);
pub static CLOSERS: Phrases = Phrases::new(
    "please, pls, plz, pf, pfv, por mim, for me, (many|) thanks (a lot|), thank you (very much|), asap, rq, real quick, rapido, depressa, por gentileza, agradecid(o|a), thx, cheers, afterwards, as well, too, tambem, right away, (once|when) that s (in|done), (would|will|can|could) you, esta bem, pode ser, consegues, por favor, (se|) faz favor, sff, (muito|) obrigad(o|a|inho|inha)",
);
pub static ARTICLES: Phrases = Phrases::new("the, a, an, my, o, os, as, um, uma, meu, minha");
pub static INSIDE: Phrases =
    Phrases::new("in, into, inside, within, on, under, from, using, no, na, nos, nas, em, num, numa");
/// What a verb's ending or its object pronoun leaves behind: "escreve-me", "save it".
pub static PRONOUNS: Phrases = Phrases::new("me, it, this, that, them, lhe, lo, la, isso, isto");
/// What follows these is the text itself.
pub static DICTATION: Phrases = Phrases::new(
    "saying, (that|which) (says|reads), (the|this|these) (following|exact|) (text|word|words|sentence|phrase|line|number), \
     the following, exactly (this|), word for word, verbatim, tal e qual, a dizer, dizendo, que (diga|diz), (o|este) (seguinte|) (texto|numero), o seguinte, \
     (a|as|esta|estas) (seguinte|) (frase|palavra|palavras|linha), exa(t|ct)amente",
);

const ORDINALS: [&str; 6] = [
    "first 1st primeiro primeira",
    "second 2nd segundo segunda",
    "third 3rd terceiro terceira",
    "fourth 4th quarto quarta",
    "fifth 5th quinto quinta",
    "last ultimo ultima",
];

/// The index that "second" or "last" means among `count` things.
pub fn ordinal(word: &str, count: usize) -> Option<usize> {
    let index = ORDINALS.iter().position(|names| names.split(' ').any(|name| name == word))?;
    if index + 1 == ORDINALS.len() { count.checked_sub(1) } else { (index < count).then_some(index) }
}
