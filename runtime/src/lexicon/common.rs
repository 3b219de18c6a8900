//! Words so common in English or Portuguese that finding one in two texts shows no copy.

use crate::phrases::Phrases;

pub static WORDS: Phrases = Phrases::new(
    "the, and, for, are, but, not, you, your(s|), all, any, can, had, has, have, her, his, him, she, was, were, one, two, \
     three, our, out, its, may, who, why, how, what, when, where, which, will, with, without, would, could, should, \
     this, that, these, those, there, their, them, they, then, than, from, into, onto, over, under, about, after, \
     before, again, also, been, being, both, does, did, done, each, every, few, here, just, more, most, much, many, \
     only, other(s|), own, same, some, such, too, very, while, between, during, through, per, via, off, down, back, \
     near, now, new, old, next, last, first, today, tomorrow, yesterday, day(s|), week(s|), month(s|), year(s|), \
     time(s|), hour(s|), date, get, got, make, made, take, see, use(d|), need, want, like, know, find, give, come, go(ing|), \
     good, best, better, top, big, small, high, low, long, free, yes, please, thanks, hello, dear, thing(s|), way, \
     name, number, list, total, sum, average, price(s|), cost, item(s|), note(s|), text, title, page(s|), line, column, \
     row, word(s|), character(s|), sheet, file(s|), folder, document(s|), untitled, default, home, search, help, \
     open, information, english, portuguese, http(s|), www, com, org, net, html, php, txt, pdf, \
     que, nao, sim, uma(s|), uns, por, para, sem, dos, das, nos, nas, aos, pel(o|a)(s|), mas, como, mais, menos, muito, \
     muit(a|os|as), pouco, tod(o|a)(s|), tudo, nada, cada, outr(o|a)(s|), mesm(o|a), est(e|a)(s|), ess(e|a)(s|), isto, isso, \
     aqui, ali, onde, quando, quem, qual, quais, quant(o|a)(s|), porque, sobre, entre, ate, desde, depois, antes, ainda, \
     tambem, agora, hoje, amanha, ontem, dia(s|), semana(s|), mes(es|), ano(s|), hora(s|), data, vez(es|), \
     ele(s|), ela(s|), voce, meu(s|), minha(s|), teu, tua, seu(s|), sua(s|), nosso, nossa, lhe, \
     ser, sao, foi, era, sera, estar, estao, ter, tem, tenho, fazer, faz, vai, ver, dar, pode, quer, \
     bom, boa, bem, melhor(es|), grande, pequeno, nov(o|a)(s|), primeir(o|a), ultim(o|a), proxim(o|a), perto, dois, duas, tres, \
     ola, obrigad(o|a), favor, nome, numero, lista, soma, media, preco(s|), valor, nota(s|), texto, titulo, pagina(s|), \
     linha, coluna, palavra(s|), caracteres, folha, ficheiro(s|), arquivo(s|), pasta, documento(s|), padrao, ingles, portugues",
);

/// Words that only join others, and say nothing of which command is meant. "As" does, in "Save As".
pub static LINKING: Phrases = Phrases::new(
    "the, a, an, my, this, that, it, of, in, on, at, to, into, for, from, with, by, and, or, \
     o, os, um, uma, meu, minha, est(e|a), de, d(o|a)(s|), em, n(o|a)(s|), ao(s|), para, por, com, e, ou",
);
