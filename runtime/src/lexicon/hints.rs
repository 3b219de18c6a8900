//! The words of orders that name no app, but that talk can't carry out.

use crate::phrases::Phrases;

pub static NOTING: Phrases = Phrases::new(
    "jot, (note|take) (this|that|it) down, note down, write down (the following|this|that), \
     apont(a|e|ar) (ai|la|aqui|isto|que), anot(a|e|ar|asse|asses), tom(a|e|ar) nota",
);
pub static WRITING: Phrases = Phrases::new(
    "write (down|), put, add, enter, escrev(e|a|er|esse|esses), poe, ponha, por, met(e|a|er), acrescent(a|e|ar), apont(a|e|ar)",
);
pub static COMMANDS: Phrases = Phrases::new(
    "(turn|switch) (on|off), enable, disable, hide the, undo, redo, hit, clicking, pressing, tapping, fill (in|out), \
     (save|print|export|submit|approve|archive) (it|as|the|this), \
     (des|)ativ(a|e|ar), deslig(a|ue|ar), lig(a|ue|ar) (o|a|os|as), escond(e|a|er), desfaz, preench(e|a|er), \
     (guard|grav|export|aprov|arquiv)(a|e|ar) (o|a|como|isto), (imprim|submet)(e|a|ir|er) (o|a|isto)",
);
pub static CHOOSING: Phrases = Phrases::new("choose, select, pick, escolh(e|a|er), sele(c|cc)ion(a|e|ar)");
pub static CHANGING: Phrases = Phrases::new(
    "set, change (the|my), (mud|alter|pass)(a|e|ar) (o|a|os|as), tro(ca|que|car) (o|a|os|as), defin(e|a|ir) (o|a|os|as)",
);
pub static TO: Phrases = Phrases::new("to, para, pra, por, como");
pub static ENTERING: Phrases = Phrases::new(
    "enter, put, insert, poe, ponha, met(e|a|er), colo(ca|que|car), introduz(|a|ir), ins(ere|ira|erir)",
);
pub static IN: Phrases = Phrases::new("(in|into|as|under) the, into, no, na, nos, nas, como");
pub static A_CONTROL: Phrases = Phrases::new("button, checkbox, (no|o) botao");
pub static ASKING: Phrases = Phrases::new("what, which, who, is, qual, quem, o que, para que");
/// "Esta" is not here, since without its accent "está" reads the same.
pub static POINTING: Phrases = Phrases::new(
    "this, these, here, selection, selected, (d|n|)isto, (d|n|)est(e|es), (d|n)est(a|as), aqui, sele(c|cc)ao, \
     sele(c|cc)ionad(o|a|os|as)",
);
/// After "this", these make it a time.
pub static PERIODS: Phrases = Phrases::new(
    "morning, afternoon, evening, week, weekend, month, year, season, summer, winter, days, \
     manha, tarde, noite, semana, fim de semana, mes, ano, epoca, verao, inverno, momento",
);
pub static HEADING: Phrases = Phrases::new("botao, menu");
/// After a verb, these leave the choice open, or point at something in the request itself.
pub static VAGUE: Phrases = Phrases::new(
    "a, an, any, some, one, two, three, between, me, my, yourself, up, this, these, that, it, them, the following, \
     um, uma, dois, duas, tres, entre, te, tu, de, para, isto, isso, est(e|a|es|as), frase, texto, sentence, text",
);
pub static TONGUES: Phrases = Phrases::new(
    "english, portuguese, french, spanish, python, javascript, html, css, sql, rust, java, plural, past tense, \
     ingles, portugues, frances, espanhol, passado",
);
