//! The meaningful words of a label or a request, in a form that is the same in both languages.
//!
//! An app's language need not be the person's, so the usual words of menus and forms map to English.

use std::sync::LazyLock;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::{fold, words};

/// A line's phrases all mean its first.
const GLOSSARY: &str = "\
    save, guard(ar|a|e), grav(ar|a|e), salv(ar|a|e),
    save elsewhere, save as, (guardar|gravar|salvar) como,
    not save, (don t|do not) save, nao (guardar|gravar|salvar), discard, descart(ar|a|e), \
        close without saving, fechar sem (guardar|gravar),
    not, don t, dont, do not, nao, never, nunca, without, sem,
    yes, sim,
    ok, okay, aceitar e fechar,
    open, abr(ir|e|a),
    close, fech(ar|a|e), dismiss,
    quit, exit, sair, sai, saia,
    new, nov(o|a), another, outr(o|a), blank, em branco,
    file, ficheiro(s|), arquivo(s|),
    edit, edit(ar|a|e),
    view, ver, visualizar, exibir,
    help, ajuda,
    about, acerca, sobre,
    tool, ferramenta(s|),
    window, janela(s|),
    tab, separador(es|), aba, tabulac(ao|oes),
    undo, desfa(zer|z|ca), anul(ar|a|e),
    redo, refa(zer|z|ca),
    cut, cort(ar|a|e), recortar,
    copy, copi(ar|a|e),
    paste, col(ar|a|e),
    delete, erase, remove, apag(ar|a|ue), elimin(ar|a|e), remov(er|a), excluir,
    clear, limp(ar|a|e),
    select, selection, selected, sele(c|cc)ion(ar|a|e|ado), sele(c|cc)ao, highlight all,
    all, everything, whole, entire, tudo, tod(o|a|os|as),
    find, search, procur(ar|a|e), pesquis(ar|a|e), localiz(ar|a|e),
    replace, substitu(ir|i|a),
    print, imprim(ir|e|a),
    send, envi(ar|a|e),
    submit, submet(er|e|a),
    accept, agree, aceit(ar|a|e|o), concordo,
    apply, apli(car|ca|que),
    add, adicion(ar|a|e),
    insert, ins(erir|ere|ira),
    rename, renome(ar|ia), mudar o nome,
    reload, refresh, recarreg(ar|a|ue),
    next, seguinte, proxim(o|a), avancar,
    back, previous, voltar, anterior, retroceder,
    finish, conclu(ir|i), termin(ar|a),
    preferences, settings, preferencias, definicoes, configuracoes,
    show, display, mostr(ar|a|e),
    line, linha(s|),
    number, numbering, numero(s|), numeracao,
    wrap, word wrap, (line|text) wrap(ping|), wrap (text|lines), (quebra|quebras|mudanca) (automatica|) de (linha|linhas|texto) \
        (automatica|), quebrar (linhas|texto), (moldar|ajustar) (o|) texto, translineacao,
    toolbar, tool bar, barra de ferramentas,
    statusbar, status bar, barra de (estado|status),
    menubar, menu bar, barra de menu(s|),
    sidebar, side (bar|pane|panel), (barra|painel) lateral,
    fullscreen, full screen, ecra (inteiro|completo), tela cheia,
    zoomin, zoom in, ampli(ar|a|e), aument(ar|a|e) (o|) zoom,
    zoomout, zoom out, (reduzir|reduz|diminuir|diminui) (o|) zoom,
    increase, aument(ar|a|e),
    decrease, diminu(ir|i|a),
    uppercase, upper case, capitals, capital letters, (letras|) maiusculas,
    lowercase, lower case, (letras|) minusculas,
    indent, indentation, indent(ar|a|acao), avanco,
    auto, automatic, automatic(o|a),
    bold, negrito,
    underline, sublinh(ado|ar|a),
    font, tipo de letra, fonte,
    size, tamanho,
    colour, color, cor, cores,
    hidden, ocult(o|a|os|as), escondid(o|os),
    folder, directory, pasta(s|),
    text, texto, contents, content, conteudo,
    word, palavra(s|),
    page, pagina(s|),
    mode, modo,
    scientific, cientific(o|a),
    advanced, avancad(o|a),
    name, nome,
    surname, (last|family) name, apelido, sobrenome, ultimo nome,
    first, primeir(o|a), proprio,
    email, e mail, (email|e mail) address, correio ele(t|ct)ronico, endereco de (email|e mail),
    phone, telephone, mobile, (phone|telephone) number, (numero de|) (telefone|telemovel),
    address, morada, endereco,
    city, town, cidade, localidade,
    country, pais,
    age, idade,
    date, data,
    subject, assunto,
    message, mensagem,
    title, titulo,
    company, empresa,
    quantity, quantidade,
    comment, comentario(s|),
    terms, termos,
    password, palavra passe, senha,
    user, username, user name, (nome de|) (utilizador|usuario),
    button, bot(ao|oes),
    field, campo(s|), text (box|field), input, entry, caixa de texto,
    checkbox, (check|tick|) box, caixa (de verificacao|de selecao|),
    option, opc(ao|oes), item, radio (button|), command, comando, setting, opt,
    list, lista, dropdown, drop down, combo (box|),
    cell, celula,
    dialog, dialogue, (caixa de|) dialogo, popup, pop up, prompt,
    form, formulario,
    change, alterac(ao|oes),
    result, resultado, total,";

static ANY: Phrases = Phrases::new(GLOSSARY);
static MEANINGS: LazyLock<Vec<(&str, Phrases)>> = LazyLock::new(|| {
    GLOSSARY.lines().filter_map(|line| Some((line.split(',').next()?, Phrases::new(line)))).collect()
});
static FILLERS: Phrases = Phrases::new(
    "the, a, an, my, your, this, that, it, its, i, me, of, in, on, at, to, into, for, from, with, and, as, under, \
     s, called, named, labelled, labeled, (that|which) says, again, current, o, os, um, uma, meu, minha, teu, seu, \
     sua, est(e|a), ess(e|a), isso, isto, lo, la, de, do, da, dos, das, em, no, na, nos, nas, ao, aos, para, por, \
     com, e, que, is, are, estao, using, via, through, usando, pel(o|a), atraves, chamad(o|a), que diz, outra vez, de novo, novamente, a(t|ct)ual",
);

pub type Terms = Vec<String>;

/// A text made only of small words or signs, such as "No" or "+", is its own term.
pub fn terms(text: &str) -> Terms {
    let meaningful = meaningful_terms(text);
    match (words(text).pop(), fold(text)) {
        _ if !meaningful.is_empty() => meaningful,
        (Some(word), _) if word == "no" => vec!["not".to_owned()],
        (Some(word), _) => vec![word],
        (None, sign) => Vec::from_iter((!sign.is_empty()).then_some(sign)),
    }
}

pub fn meaningful_terms(text: &str) -> Terms {
    // No phrase reaches across a comma.
    let words: Vec<String> =
        text.split(',').flat_map(|part| words(part).into_iter().chain([String::new()])).collect();
    let mut terms = Terms::new();
    let mut rest = words.as_slice();
    while let Some((first, others)) = rest.split_first() {
        if let Some(after) = ANY.strip(rest) {
            let phrase = &rest[..rest.len() - after.len()];
            let meaning = MEANINGS.iter().find(|(_, phrases)| phrases.is_all_of(phrase));
            terms.extend(meaning.into_iter().flat_map(|(meaning, _)| meaning.split_whitespace()).map(stem));
            rest = after;
        } else if let Some(after) = FILLERS.strip(rest) {
            rest = after;
        } else {
            terms.extend(Some(stem(first)).filter(|term| !term.is_empty()));
            rest = others;
        }
    }
    terms.sort();
    terms.dedup();
    terms
}

/// Drops a plural and one ending, so that "cancelar", "cancela" and "cancel" meet.
fn stem(word: &str) -> String {
    let singular =
        word.strip_suffix('s').filter(|stem| stem.len() >= 3 && !stem.ends_with('s')).unwrap_or(word);
    let mut stems =
        ["ing", "ar", "ir", "a", "e", "o"].iter().filter_map(|ending| singular.strip_suffix(ending));
    stems.find(|stem| stem.len() >= 4).unwrap_or(singular).to_owned()
}

/// How many of `these` are among `those`.
pub fn shared(these: &[String], those: &[String]) -> usize {
    these.iter().filter(|term| those.contains(term)).count()
}

/// Whether a text has no term but those of `allowed`.
pub fn only(text: &str, allowed: &str) -> bool {
    let terms = meaningful_terms(text);
    shared(&terms, &meaningful_terms(allowed)) == terms.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_meet_across_languages_and_endings() {
        for (one, other) in
            [("Save As…", "guardar como"), ("Cancel", "cancelar"), ("Line Numbers", "os números de linha")]
        {
            assert_eq!(terms(one), terms(other));
        }
        for (one, other) in
            [("Save", "Save As"), ("Save", "Don't Save"), ("Ver", "Sair"), ("Install", "Uninstall")]
        {
            assert_ne!(terms(one), terms(other));
        }
        assert_eq!(terms("Save"), ["save"]);
    }
}
