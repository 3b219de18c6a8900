//! What apps and pages call their places, fields and parts.

use crate::phrases::Phrases;

pub static TRASH: Phrases = meaning! {
    en: "trash, (recycle|rubbish|) bin, wastebasket, deleted (items|messages), recently deleted",
    pt: "lixo, lixeira, reciclagem, caixote do lixo, itens (eliminados|excluidos)",
    es: "papelera, elementos eliminados, eliminado recientemente",
    fr: "corbeille, elements supprimes, supprimes recemment",
    de: "papierkorb, mulleimer, geloschte (elemente|objekte), zuletzt geloscht",
    it: "cestino, posta eliminata, eliminati di recente",
};

pub static DISK: Phrases = meaning! {
    en: "disk, drive, volume, partition, device, card, usb",
    pt: "disco, unidade, particao, dispositivo, cartao, pen",
    es: "unidad, volumen, particion, tarjeta",
    fr: "disque, lecteur, peripherique, carte",
    de: "festplatte, laufwerk, datentrager, gerat, (speicher|)karte",
    it: "unita, partizione, scheda sd",
};

pub static SEARCH_BOX: Phrases = meaning! {
    en: "search, find",
    pt: "pesquis(a|ar|e), procurar, bus(ca|car|que)",
    es: "busqueda",
    fr: "(re|)cherch(er|e|ez)",
    de: "(durch|)such(e|en), such(begriff|feld|text), finden",
    it: "(ri|)cerca, trova",
};

pub static TERMINAL: Phrases = Phrases::new("terminal(e|)");

pub static RECIPIENT: Phrases = meaning! {
    en: "to, cc, bcc, (to|cc|bcc|) recipient(s|), send to",
    pt: "para, cco, destinatario(s|), enviar para",
    es: "enviar a",
    fr: "a, pour, cci, destinataire(s|), envoyer a",
    de: "an, kopie, blindkopie, empfanger, senden an",
    it: "ccn, destinatari, invia a",
};

/// A word in the name of a field that no search or filter would have.
pub static PERSONAL_FIELD: Phrases = meaning! {
    en: "email, mail, message, msg, body, comment(s|), recipient(s|), cc, bcc",
    pt: "correio, mensagem, comentario(s|), destinatario(s|)",
    es: "correo, mensaje",
    fr: "courriel, commentaire(s|), destinataire(s|)",
    de: "nachricht, mitteilung, kommentar(e|), empf(a|ae)nger",
    it: "messaggio, comment(o|i), destinatari",
};

/// What a browser calls a form's button that has no label.
pub static DEFAULT_SUBMIT: Phrases = Phrases::new("submit, submeter");

/// Beside "close", these name no more than a dialog or a pop-up.
pub static POP_UP: Phrases = meaning! {
    en: "x, this, the, pop up, popup, window, dialog, modal, banner, notice, message, ad, menu, panel, button",
    pt: "a, o, esta, este, janela, (caixa de|) dialogo, aviso, mensagem, anuncio, painel, botao",
    es: "el, la, ventana (emergente|), cuadro de dialogo, mensaje",
    fr: "le, cette, ce, fenetre, (boite de|) dialogue, banniere, bandeau, publicite, panneau",
    de: "das, den, dieses, diesen, (dialog|)fenster, hinweis, meldung, werbung, anzeige",
    it: "il, l, questa, questo, finestra (di dialogo|), avviso, messaggio, annuncio, pannello",
};

pub static EVERYTHING: Phrases = meaning! {
    en: "all, every(thing|), other(s|)",
    pt: "tudo, tod(o|a)s, outr(o|a)s",
    es: "todo, otr(o|a)s, demas",
    fr: "tout(es|), tous, autres",
    de: "alle(s|), andere(n|)",
    it: "tutt(o|i|e), altr(i|e)",
};

pub static CHAT_BOX: Phrases = meaning! {
    en: "message, chat, reply, comment",
    pt: "mensagem, conversa, resposta, comentario",
    es: "mensaje, respuesta",
    fr: "reponse, commentaire",
    de: "nachricht, antwort, kommentar",
    it: "messaggio, risposta, commento",
};

pub static PASSWORD: Phrases = meaning! {
    en: "password, passphrase, passcode, pin",
    pt: "senha, palavra passe, frase passe",
    es: "contrasena, clave de acceso",
    fr: "mot de passe, phrase secrete",
    de: "passwort, kennwort",
    it: "parola d ordine",
};

/// A field that is about a password without holding one.
pub static NOT_THE_PASSWORD: Phrases = meaning! {
    en: "hint, search, length",
    pt: "dica, pesquisar, procurar, comprimento",
    es: "pista, buscar, longitud",
    fr: "indice, rechercher, longueur",
    de: "hinweis, suchen, lange",
    it: "suggerimento, cerca, lunghezza",
};

/// A card's number or its security code.
pub static PAYMENT_CARD: Phrases = meaning! {
    en: "card (number|no|num), cardnumber, (credit|debit) card, creditcard, cc (number|num|csc), ccnumber, cvv(2|), \
        cvc(2|), csc, security code, securitycode, card (verification|code)",
    pt: "(numero|num|n|no|n o) (do|de|) cartao, cartao de (credito|debito), codigo de (seguranca|verificacao do cartao)",
    es: "numero de (la|) tarjeta, tarjeta de (credito|debito), codigo de seguridad",
    fr: "numero de (la|) carte, carte (bancaire|de credit), cryptogramme, code de securite",
    de: "kartennummer, kreditkarte, kreditkartennummer, kartenprufnummer, sicherheitscode",
    it: "numero (della|di|) carta, carta di (credito|debito), codice di sicurezza",
};
