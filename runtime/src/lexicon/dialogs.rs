//! What a dialog asks, and how its buttons answer.

use crate::phrases::Phrases;

/// An answer that lets the dialog do what it asks about.
pub static YES: Phrases = meaning! {
    with: [OK_OR_CONFIRM],
    en: "ok, okay, yes, continue, proceed, go ahead, do it, apply, sure, i understand, i m sure",
    pt: "sim, continuar, prosseguir, avancar, aplicar, compreendo, entendi",
    es: "si, vale, de acuerdo, adelante, proceder, entendido, entiendo, restaurar",
    fr: "oui, d accord, continuer, poursuivre, appliquer, (j ai|) compris, je comprends, retablir",
    de: "ja, weiter, fortfahren, fortsetzen, anwenden, ubernehmen, verstanden, ich verstehe, in ordnung, \
        trotzdem, wiederherstellen, zurucknehmen",
    it: "va bene, continua, procedi, prosegui, avanti, applica, ho capito, ripristina, ritorna",
};
/// The plain OK of Spanish and French dialogs. Anywhere else these accept or confirm.
pub static OK_OR_CONFIRM: Phrases = Phrases::new("aceptar, valider");
pub static NO: Phrases = meaning! {
    en: "no",
    pt: "nao",
    es: "no",
    fr: "non",
    de: "nein",
    it: "no",
};

/// What a dialog's OK would be agreeing to.
pub static TERMS: Phrases = meaning! {
    en: "terms (of|and), licen(c|s)e agreement",
    pt: "termos (de|e), contrato de licenca",
    es: "terminos, condiciones (de uso|generales|del servicio), licencia, contrato, permiso(s|), cookies",
    fr: "conditions (generales|d utilisation), licence, contrat, autorisation(s|)",
    de: "(nutzungs|geschafts|lizenz)bedingungen, agb, lizenzvereinbarung",
    it: "termini (e|di), contratto di licenza",
};

pub static ALREADY_EXISTS: Phrases = meaning! {
    en: "already (exists|contains)",
    pt: "ja (existe|contem)",
    es: "ya (existe|existen|contiene|hay)",
    fr: "(existe|existent|contient) deja, deja existant",
    de: "(existiert|existieren|enthalt|besteht|gibt es) (bereits|schon), (bereits|schon) vorhanden",
    it: "(esiste|esistono|contiene) gia, gia (esistente|presente)",
};

pub static UNSAVED: Phrases = meaning! {
    en: "unsaved, not (been|) saved, save (the|your|) (changes|document|file), want to save, save before, \
        changes will be lost, (has been|was) modified",
    pt: "nao (foi|foram|) (guardad|salv|gravad)(o|a|os|as), por (guardar|gravar), \
        (guardar|salvar|gravar) (as|o|) (alteracoes|mudancas|documento|ficheiro|arquivo), \
        (quer|queres|deseja|pretende) (guardar|salvar|gravar), alteracoes (serao|vao ser) perdidas",
    es: "sin guardar, no (se ha|se han|) guardad(o|a|os|as), guardar (los|el|sus|) (cambios|documento|archivo), \
        (quiere|quieres|desea|deseas) guardar(lo|la|los|), perderan (los|sus|todos los) cambios, \
        cambios * se perderan, (se ha|ha sido) modificado",
    fr: "(non|pas|pas ete) (enregistr|sauvegard)(e|ee|es|ees), (voulez|souhaitez) vous (l|les|) (enregistrer|sauvegarder), \
        (enregistrer|sauvegarder) (les|le|vos) (modifications|changements|document|fichier), \
        modifications * perdues, a ete modifie(e|)",
    de: "un(gespeichert|gesichert)(e|en|es|), nicht (gespeichert|gesichert)(e|en|es|), \
        (anderungen|dokument|datei|mochten sie|wollen sie) * (speichern|sichern|gespeichert werden), \
        anderungen * verloren, wurde (geandert|verandert)",
    it: "non (e stato|sono state|) salvat(o|a|e|i), salvare (le|il|i) (modifiche|documento|file|cambiamenti), \
        (vuoi|desideri|si desidera) salvar(e|lo|le), modifiche * (perse|perdute), e stato modificato",
};

/// The closing that follows a save, which is not what the question asks about.
pub static BEFORE_CLOSING: Phrases = meaning! {
    en: "before (you|) (close|quit|exit)",
    pt: "antes de (o|a|) (fechar|sair)",
    es: "antes de (cerrar(lo|la|)|salir)",
    fr: "avant de (le|la|) (fermer|quitter)",
    de: "vor dem (schlie(ss|ß)en|beenden)",
    it: "prima di (chiuder(e|lo|la)|uscire)",
};

pub static FOR_GOOD: Phrases = meaning! {
    en: "permanent(ly|), irreversible, (cannot|can t|can not) (be undone|undo|be recovered), immediately",
    pt: "permanente(mente|), definitiv(o|a|amente), irreversivel, imediatamente, \
        nao (pode|podera|e possivel) (ser|) (desfeit|anulad|revertid|recuperad)(a|o), nao e possivel (desfazer|anular)",
    es: "para siempre, inmediatamente, no (se|) (puede|pueden|podra|podran|podras) (deshacer|recuperar|revertir)(se|lo|la|)",
    fr: "definiti(f|ve|vement), pour toujours, immediatement, \
        (pas|plus) (etre|) (annul|recuper|restaur)(e|ee|es|ees|er), impossible d annuler",
    de: "endgultig(e|), dauerhaft(e|), unwiderruflich, unwiederbringlich, fur immer, sofort, \
        nicht (mehr|) (ruckgangig|wiederhergestellt|wiederherstellbar|umkehrbar)",
    it: "irreversibile, per sempre, immediatamente, \
        non (puo|potra|e|sara) (essere|possibile|) (annulla|recupera)(ta|to|re|bile)",
};

// A question may put the action in the passive or the future, which no label does.

pub static WILL_PAY: Phrases = meaning! {
    en: "be (charged|billed)",
    pt: "(sera|serao) (cobrad|debitad)(o|a|os|as)",
    es: "se (le|te|) (cobrar|cargaran en|cargara en|facturar)(a|an|), se (realizara|hara) un cargo",
    fr: "(sera|seront|serez) (debit|factur|prelev)(e|ee|es|ees)",
    de: "(wird|werden) * (belastet|abgebucht|in rechnung gestellt|uberwiesen)",
    it: "(sara|saranno|verra|verranno) addebitat(o|a|i|e)",
};
pub static WILL_ERASE: Phrases = meaning! {
    en: "be (erased|wiped|formatted|lost)",
    pt: "(sera|serao) (formatad|perdid)(o|a|os|as)",
    es: "se (perder|formatear|vaciar|destruir)(a|an), seran perdid(os|as)",
    fr: "(sera|seront|va etre|vont etre) (perdu|formate|detruit|vide)(|e|s|es)",
    de: "(wird|werden) * (formatiert|geleert|vernichtet), (geht|gehen) * verloren, verloren (gehen|geht)",
    it: "(sara|saranno|verra|verranno|andra|andranno) (pers|perdut|formattat|svuotat)(o|a|i|e)",
};
pub static WILL_OVERWRITE: Phrases = meaning! {
    en: "be (overwritten|replaced)",
    pt: "(sera|serao) substituid(o|a|os|as)",
    es: "(sobrescribir|sobreescribir|reemplazar|sustituir)(a|an), (sera|seran) (reemplazad|sobrescrit)(o|a|os|as)",
    fr: "(sera|seront|va etre|vont etre) (ecras|remplac)(e|ee|es|ees), ecrasera",
    de: "(wird|werden) * (uberschrieben|ersetzt)",
    it: "(sara|saranno|verra|verranno) (sovrascritt|sostituit)(o|a|i|e), sovrascrivera",
};
pub static WILL_SEND: Phrases = meaning! {
    en: "be (sent|submitted|published|shared)",
    pt: "(sera|serao) (enviad|publicad)(o|a|os|as)",
    es: "se (enviar|publicar|compartir)(a|an), seran (enviad|publicad)(os|as)",
    fr: "(sera|seront|va etre|vont etre) (envoye|publie|partage|transmis|soumis)(|e|s|es)",
    de: "(wird|werden) * (gesendet|versendet|versandt|verschickt|abgeschickt|ubermittelt|veroffentlicht|geteilt)",
    it: "(sara|saranno|verra|verranno) (inviat|spedit|pubblicat|condivis)(o|a|i|e)",
};
pub static WILL_DELETE: Phrases = meaning! {
    en: "be (deleted|removed), deletion",
    pt: "(sera|serao) (apagad|eliminad|excluid|removid)(o|a|os|as)",
    es: "se (eliminar|borrar|quitar|suprimir)(a|an), (sera|seran) (eliminad|borrad)(o|a|os|as)",
    fr: "(sera|seront|va etre|vont etre) (supprim|effac|retir)(e|ee|es|ees)",
    de: "(wird|werden) * (geloscht|entfernt)",
    it: "(sara|saranno|verra|verranno) (eliminat|cancellat|rimoss)(o|a|i|e)",
};

// Or it may name the action with a noun, or another form of the verb.

pub static PAYING: Phrases = meaning! {
    en: "payment, charge(s|), paying, buying, ordering",
    pt: "pagamento, encomenda, transferencia, pagara",
    es: "pago, pedido, cobro, cargo",
    fr: "paiement, achat, virement, (la|votre|cette) commande, prelevement",
    de: "(be|)zahlung, bestellung, buchung, uberweisung, kauf(abschluss|vertrag), zahlungs(vorgang|auftrag), \
        bestellvorgang, (gekauft|bezahlt|bestellt|gebucht|uberwiesen|abgebucht) werden",
    it: "acquisto, bonifico, addebito, (l|dell|con l) ordine, prenotazione",
};
pub static ERASING: Phrases = meaning! {
    en: "eras(es|ing), wip(es|ing), empt(ies|ying)",
    pt: "formatacao, formatara, esvaziara",
    es: "formateo, formateara, vaciara, vaciado",
    fr: "effacement, videra, formatera, detruira",
    de: "(geleert|formatiert|vernichtet) werden, leert, vernichtet",
    it: "svuotamento, svuotera, formattera",
};
pub static DISCARDING: Phrases = meaning! {
    en: "discard(s|ing|ed), lose",
    pt: "perder, perdera(s|), descartad(o|a|os|as)",
    es: "descartara(n|), perderan",
    fr: "perd(re|rez|us|ues), abandon",
    de: "verworfen, verlieren, verloren, datenverlust",
    it: "perder(e|ai), scartat(o|a|i|e)",
};
pub static OVERWRITING: Phrases = meaning! {
    en: "overwrit(es|ing)",
    pt: "substituira, substituicao",
    es: "sobrescritura",
    fr: "ecrasement, remplacera",
    de: "uberschreibt, uberschrieben, ersetzt werden",
    it: "sovrascrittura, sovrascrive",
};
pub static SENDING: Phrases = meaning! {
    en: "send(s|ing), submi(ts|tting|ssion)",
    pt: "envio, enviara, submissao",
    es: "enviaran",
    fr: "envoi, enverra",
    de: "versand, sendet, ubermittlung, (gesendet|versendet|versandt|verschickt|abgeschickt|ubermittelt) werden",
    it: "(l|dell) invio, inviera, spedizione",
};
pub static PUBLISHING: Phrases = meaning! {
    en: "publish(es|ing), sharing",
    pt: "publicacao, publicara, partilha",
    es: "publicacion, compartira",
    fr: "publiera, partage, la publication",
    de: "veroffentlichung, freigabe, (veroffentlicht|geteilt|freigegeben) werden",
    it: "pubblicazione, condivisione",
};
pub static INSTALLING: Phrases = meaning! {
    en: "(un|)install(s|ing|ation|ed)",
    pt: "(des|)instala(cao|ra|do|da)",
    es: "(des|)instala(cion|ran)",
    fr: "desinstallation, (des|)install(e|es|era)",
    de: "deinstallation, (de|)installiert",
    it: "(dis|)installa(zione|to|ti)",
};
pub static DELETING: Phrases = meaning! {
    en: "delet(es|ing), remov(es|ing|al)",
    pt: "eliminacao, remocao, exclusao, (apaga|elimina|remove)ra",
    es: "eliminacion, borrado, borrara(n|), eliminaran, quitara",
    fr: "suppression, supprimera, effacera",
    de: "(konto|daten|datei|)loschung, loschvorgang, loscht, entfernt, geloscht",
    it: "eliminazione, cancellazione, rimozione, eliminera, cancellera, rimuovera",
};
pub static QUITTING: Phrases = meaning! {
    en: "quits, exits, closes",
    pt: "fechara",
    es: "cerrara(n|)",
    fr: "fermera, fermeture",
    de: "(geschlossen|beendet) werden",
    it: "chiudera, chiusura",
};
