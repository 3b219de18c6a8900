//! The words by which a language is recognised, and those that mean something else in each.

use crate::phrases::Phrases;

/// A language whose labels the gate can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Portuguese,
    Spanish,
    French,
    German,
    Italian,
}

pub struct Profile {
    pub language: Language,
    /// Its ISO 639 codes.
    pub codes: &'static [&'static str],
    /// Words that apps and pages use most, without those that many languages have borrowed.
    pub common: Phrases,
    /// Its harmless words that are sensitive commands in another language.
    pub false_friends: Phrases,
}

/// English comes first, as it wins a tie.
pub static PROFILES: [Profile; 6] = [
    Profile {
        language: Language::English,
        codes: &["en", "eng"],
        common: Phrases::new(
            "the, and, you, your, with, this, that, these, from, are, not, does, will, would, can, cannot, could, has, \
             have, been, which, what, when, where, how, why, who, there, here, into, out, off, only, any, other, \
             all, more, less, about, our, their, its, than, then, before, after, without, again, already, now, please, \
             sure, want, yes, file(s|), edit, view, search, tools, window(s|), new, save(d|), close, quit, exit, \
             cancel, apply, delete(d|), remove, add, copy, cut, paste, undo, redo, select(ed|ion|), replace, insert, \
             print, preview, settings, preferences, properties, bookmark(s|), history, back, forward, next, previous, \
             continue, finish, done, submit, clear, reset, show, hide, create, rename, move, change(s|), choose, click, \
             read, write, learn, get, sign, buy, pay, cart, price(s|), order(s|), shop, accept, reject, confirm, allow, \
             share, reply, message(s|), address, phone, number, amount, page(s|), folder(s|), trash, name, title, size, \
             line(s|), word(s|), row(s|), column(s|), sheet, note(s|), item(s|), user, first, last, left, right, down, \
             today, day(s|), time, year, terms, policy, news, skip, toggle, button, field, box, refresh, reload, \
             minimi(s|z)e, maximi(s|z)e, restore, discard, empty, run, play, step, actions, options, keep, try, use, see, \
             location, height, width, bottom, remember, forget, enable, disable, connect, disconnect, device, leave, \
             fullscreen, increase, decrease, recent, revert, underline, bold, fill, jump, reverse, end, make, find",
        ),
        false_friends: Phrases::new("installer, commander, poster, dona, manda, connexion"),
    },
    Profile {
        language: Language::Portuguese,
        codes: &["pt", "por"],
        common: Phrases::new(
            "nao, sim, uma, com, para, por, que, dos, das, aos, pelo, pela, seu, sua, voce, este, esta, isto, mais, sem, \
             como, sobre, tudo, todos, foi, sao, sera, pode, quer, deseja, pretende, certeza, agora, aqui, ficheiro(s|), \
             arquivo(s|), editar, ver, exibir, ajuda, ferramentas, janela, novo, nova, abrir, guardar, salvar, gravar, \
             fechar, sair, cancelar, aplicar, apagar, eliminar, excluir, remover, adicionar, copiar, cortar, recortar, \
             colar, desfazer, refazer, selecionar, substituir, inserir, imprimir, pesquisa(r|), procurar, localizar, \
             definicoes, configuracoes, preferencias, propriedades, opcoes, marcadores, voltar, avancar, seguinte, \
             anterior, proximo, continuar, enviar, limpar, mostrar, ocultar, criar, mover, alteracoes, comprar, pagar, \
             carrinho, preco(s|), conta, sessao, aceitar, rejeitar, confirmar, partilhar, mensagem, nome, pasta, lixo, \
             pagina, documento, linha, inicio, contacto(s|), contato, noticias, privacidade, termos, produtos",
        ),
        false_friends: Phrases::new("dona"),
    },
    Profile {
        language: Language::Spanish,
        codes: &["es", "spa"],
        common: Phrases::new(
            "una, con, para, por, que, los, las, del, sus, usted, este, esta, esto, mas, sin, como, sobre, todo(s|), \
             hay, sera, puede, quiere(s|), desea(s|), seguro, ahora, aqui, archivo(s|), fichero, editar, edicion, ver, \
             ayuda, herramientas, ventana, nuevo, nueva, abrir, guardar, cerrar, salir, cancelar, aceptar, aplicar, \
             eliminar, borrar, quitar, anadir, agregar, copiar, cortar, pegar, deshacer, rehacer, seleccionar, \
             reemplazar, insertar, imprimir, buscar, busqueda, ajustes, configuracion, preferencias, propiedades, \
             opciones, marcadores, volver, atras, adelante, siguiente, anterior, continuar, enviar, limpiar, mostrar, \
             ocultar, crear, mover, cambios, comprar, pagar, carrito, cesta, precio(s|), cuenta, sesion, rechazar, \
             confirmar, compartir, mensaje, nombre, carpeta, papelera, pagina, documento, linea, inicio, contacto, \
             noticias, privacidad, terminos, productos, equipo, apagar, reiniciar, hora, hoy",
        ),
        false_friends: Phrases::new("fecha(s|), exclu(ir|a), encerrar, dona, remover, poster"),
    },
    Profile {
        language: Language::French,
        codes: &["fr", "fra", "fre"],
        common: Phrases::new(
            "les, des, une, est, sont, pas, vous, votre, vos, nous, avec, pour, dans, sur, par, que, qui, cette, ces, aux, \
             mon, plus, sans, tout(es|), tous, sera, etre, peut, voulez, vraiment, maintenant, ici, oui, non, \
             fichier(s|), edition, modifier, affichage, afficher, aide, outils, fenetre, nouveau, nouvelle, ouvrir, \
             enregistrer, fermer, quitter, annuler, valider, appliquer, supprimer, effacer, ajouter, copier, couper, \
             coller, retablir, selectionner, remplacer, inserer, imprimer, recherche(r|), parametres, proprietes, \
             signets, retour, suivant, precedent, continuer, envoyer, masquer, creer, deplacer, modifications, acheter, \
             payer, panier, prix, compte, connexion, accepter, refuser, confirmer, partager, nom, dossier, corbeille, \
             ligne, accueil, actualites, confidentialite, produits, aller",
        ),
        false_friends: Phrases::new("format(e|), publique, acceder"),
    },
    Profile {
        language: Language::German,
        codes: &["de", "deu", "ger"],
        common: Phrases::new(
            "das, dem, und, oder, ein(e|en|em|er|), ist, sind, nicht, ihr(e|en|), wir, mit, fur, von, auf, aus, zum, zur, \
             nach, uber, diese(r|s|n|), mein, mehr, ohne, alles, wird, werden, wurde, kann, mochten, wollen, soll(en|), \
             wirklich, jetzt, nein, datei(en|), bearbeiten, ansicht, hilfe, extras, werkzeuge, fenster, neu(e|er|es|), \
             offnen, speichern, schlie(ss|ß)en, beenden, abbrechen, anwenden, loschen, entfernen, hinzufugen, kopieren, \
             ausschneiden, einfugen, ruckgangig, wiederholen, auswahlen, ersetzen, drucken, suche(n|), einstellungen, \
             eigenschaften, optionen, lesezeichen, zuruck, weiter, senden, absenden, anzeigen, ausblenden, erstellen, \
             verschieben, anderungen, kaufen, bezahlen, warenkorb, preis(e|), anmelden, akzeptieren, ablehnen, \
             bestatigen, teilen, nachricht(en|), ordner, papierkorb, seite, zeile, startseite, impressum, datenschutz, \
             produkte, gehe(n|), vorschau",
        ),
        false_friends: Phrases::new("format(e|), post(er|)"),
    },
    Profile {
        language: Language::Italian,
        codes: &["it", "ita"],
        common: Phrases::new(
            "gli, una, con, che, del, della, dei, delle, nel, nella, sul, dal, tuo, tua, non, sono, questo, questa, piu, \
             senza, tutt(o|i|e), sara, essere, puo, vuoi, sicuro, davvero, adesso, modifica, visualizza, aiuto, \
             strumenti, finestra, nuovo, nuova, apri, salva(re|), chiudi, esci, annulla, applica, elimina(re|), \
             cancella, rimuovi, aggiungi, copia, taglia, incolla, ripeti, seleziona, sostituisci, inserisci, stampa, \
             cerca, ricerca, trova, impostazioni, preferenze, proprieta, opzioni, segnalibri, indietro, avanti, \
             successivo, precedente, continua, invia, pulisci, mostra, nascondi, crea, sposta, modifiche, acquista, \
             carrello, prezz(o|i), accedi, accetta, rifiuta, conferma, condividi, messaggio, nome, cartella, cestino, \
             pagina, documento, riga, contatti, notizie, prodotti, vai",
        ),
        false_friends: Phrases::new("poster"),
    },
];

/// Common words and commands of other languages in the Latin alphabet, which none of the six has. Other letters
/// give a language away without a table.
pub static OTHER_LANGUAGES: Phrases = Phrases::new(concat!(
    // Dutch and Afrikaans
    "een, niet, voor, wij, naar, zijn, wordt, deze, jouw, weet, zeker, wilt, meer informatie, \
     bewerken, beeld, zoeken, hulp, openen, opslaan, sluiten, afsluiten, annuleren, toepassen, verwijder(en|), \
     verzend(en|), versturen, verstuur, kopen, koop, betalen, betaal, afrekenen, bevestig(en|), accepteren, akkoord, \
     vervangen, overschrijven, toevoegen, volgende, terug, doorgaan, instellingen, inloggen, aanmelden, \
     afmelden, winkelwagen, prullenbak, leegmaken, nieuw(e|), bericht versturen, plaatsen, bestelling, \
     delen, skrap, stuur, kanselleer, stoor, redigeer,",
    // Swedish, Danish, Norwegian and Icelandic
    "och, inte, ikke, ikkje, denna, denne, nej, arkiv, redigera, rediger, visa alla, hjalp, \
     spara, lagre, gem som, lukk, avsluta, afslut, avslutt, avbryt, annuller, radera, ta bort, slet, slett, \
     fjern, skicka, betala, betal, bestall, bestil(l|), bekrafta, bekreft, godkann, godta, ersatt, erstat(t|), nasta, \
     tillbaka, tilbage, tilbake, fortsatt, fortsett, logga, installningar, indstillinger, innstillinger, oppna, \
     varukorg, papperskorg(en|), papirkurv(en|), ekki, vista sem, loka,",
    // Finnish and Estonian
    "kylla, haluatko, tiedosto, muokkaa, nayta, ohje, avaa, tallenna, sulje, lopeta, peru(uta|) muutokset, peruuta, \
     poista, laheta, osta, maksa, tilaa, vahvista, hyvaksy, korvaa, seuraava, edellinen, takaisin, jatka, kirjaudu, \
     asetukset, etsi, haku, tyhjenna, kustuta, eemalda, saada, salvesta, sulge, loobu, tuhista, kinnita, otsi,",
    // Polish, Czech, Slovak, Slovene and Croatian
    "czy, plik, edycja, widok, pomoc, otworz, zapisz, zamknij, anuluj, usun, wyslij, kup, kupuje, zamow, \
     zamawiam, dalej, wstecz, szukaj, ustawienia, zaloguj, koszyk, skasuj, soubor, subor, upravy, zobrazit, napoveda, \
     smazat, odstranit, odeslat, odoslat, koupit, objednat, zaplatit, potvrdit, hledat, datoteka, uredi, shrani, \
     zapri, zatvori, odustani, ukloni, odstrani, kupi, potvrdi, potrdi,",
    // Hungarian, Romanian and Turkish
    "igen, hogy, vagy, fajl, szerkesztes, nezet, megnyitas, mentes maskent, bezaras, kilepes, megse(m|), torles, \
     eltavolitas, kuldes, elkuld(es|), vasarlas, fizetes, megrendeles, tovabb, vissza, kereses, beallitasok, pentru, \
     fisier, ajutor, deschide, inchide, sterge, trimite, cumpara, anulare, evet, icin, dosya, duzen(le|), \
     gorunum, kaydet, kapat, iptal, vazgec, sil, gonder, onayla, tamam, devam, ayarlar, sepete,",
    // Indonesian, Malay, Tagalog and Swahili
    "untuk, tidak, dengan, anda yakin, berkas, sunting, tampilan, bantuan, buka, simpan, tutup, keluar, batal(kan|), \
     hapus, padam, buang, kirim, hantar, beli, bayar, lanjut(kan|), kembali, masuk, pengaturan, burahin, \
     tanggalin, ipadala, bumili, kanselahin, futa, tuma, nunua, ghairi, hifadhi,",
    // Catalan, Galician, Basque, Welsh, Irish, Lithuanian, Latvian, Albanian and Esperanto
    "aquest(a|), fitxer(s|), visualitza, tanca, surt, suprimeix, esborra(r|), voleu, paperera, \
     unha, axuda, gardar, pechar, xanela, fitxategia, ezabatu, bidali, erosi, gorde, itxi, utzi, ffeil, dileu, \
     anfon, prynu, cadw, diddymu, comhad, scrios, seol, cealaigh, failas, taip, pirkti, datne, atcelt, pirkt, fshi(je|), \
     dergo, ruaj, dosiero, forigi, sendi, nuligi, konservi",
));

/// The same, but each is also a name or a rare word in one of the six.
pub static OTHER_LANGUAGES_PERHAPS: Phrases = Phrases::new(
    "van, het, ook, nee, att, eller, vill, sok, luk, kop, stang, jah, tak, jest, dla, sugo, \
     spremi, yang, pesan, mga, amb, desa, obre, ados",
);

/// Runs of letters that are common in Dutch, Finnish, Hungarian, Polish or the Nordic languages, and rare in the six.
pub const OTHER_SPELLINGS: [&str; 17] = [
    "aa", "uu", "ää", "yy", "kk", "kj", "ijk", "ijn", "ijd", "ijz", "ieuw", "oek", "ëren", "cz", "szt",
    "sze", "szá",
];

/// The letters beyond ASCII that the six languages write, in lower case.
pub const LETTERS: &str = "àáâãäçèéêëìíîïñòóôõöùúûüÿœß";

// The commonest words of a request in each of Ploy's own two languages.

pub static ENGLISH: Phrases = Phrases::new(
    "the, and, an, of, to, in, on, is, are, it, my, you, i, with, about, what, who, how, when, where, which, why, \
     does, did, can, please, open, write, type, click, press, save, add, search, find, hello, hi, thanks, this",
);
pub static PORTUGUESE: Phrases = Phrases::new(
    "o, os, e, um, uma, de, da, das, dos, em, na, com, para, por, que, sobre, qual, quem, como, quando, onde, \
     quant(o|a|os|as), nao, podes, abre, escreve, clica, carrega, guarda, acrescenta, procura, pesquisa, ola, \
     obrigad(o|a), bom, boa, tu, eu, mais, meu, minha",
);
