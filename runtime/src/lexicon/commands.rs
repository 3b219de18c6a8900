//! What the label of a button or a menu command says that it does.

use super::verbs;
use crate::phrases::Phrases;

pub static PAY: Phrases = meaning! {
    en: "buy, purchase, pay, (make|complete|submit) (a|) payment, order, preorder, checkout, check out, book now, \
        donate, transfer, withdraw, place bid",
    pt: "compr(ar|e|a), pag(ar|ue), encomend(ar|e), pedir, reservar, doar, transf(erir|ira), licitar, \
        (efetuar|fazer|concluir|finalizar) (o|a|) (pagamento|pedido|encomenda|transferencia|pix)",
    es: "(compra|comprar|paga|pagar|reserva|reservar|pide|pedir)(lo|la), (reserva|pide|ordena|ordenar) (ya|ahora), \
        (realizar|hacer|tramitar|finalizar|completar|efectuar|confirmar|procesar) (el|la|un|una|mi|) \
        (pedido|pago|transferencia|reserva|donacion|orden), (proceder|ir|continuar) (al|con el) pago, \
        pasar por caja, donar, pujar, contratar, alquilar, adquirir, retirar (dinero|fondos|efectivo)",
    fr: "achet(er|ez|e), pa(yer|yez|ie), (pre|)command(er|ez), je commande, reserv(er|ez), je reserve, louer, \
        (passer|passez|valider|validez|finaliser|confirmer|effectuer|faire|terminer|regler) (la|le|l|ma|mon|votre|un|une|) \
        (commande|paiement|achat|virement|don|reservation|panier|facture), (proceder|passer) (au|a la) (paiement|caisse), \
        commande avec obligation de paiement, regler (par|maintenant), virer, encherir, transferer, \
        retirer (de l argent|des fonds)",
    de: "(ein|)kaufen, kauf(e|), sofortkauf, bezahl(en|e), (ein|aus|an|)zahlen, (vor|nach|)bestell(en|e), buchen, \
        reservieren, zahlungspflichtig, kostenpflichtig, zur (kasse|zahlung), spenden, (u|ue)berweisen, abheben, \
        (mit|)bieten, gebot abgeben, mieten, erwerben, (bestellung|zahlung|buchung|uberweisung|auftrag) \
        (abschlie(ss|ß)en|aufgeben|ausfuhren|bestatigen|absenden|abschicken|erteilen|freigeben)",
    it: "acquist(a|are|alo|ala), compr(are|alo|ala), pag(a|are), (pre|)ordin(a|are), prenot(a|are), don(a|are), \
        (effettua|completa|concludi|conferma|invia|esegui|fai) (il|l|la|un|una|) \
        (ordine|pagamento|acquisto|bonifico|prenotazione|donazione|offerta), \
        (procedi|vai) (al|all|alla|con il|con l) (pagamento|ordine|acquisto|cassa), trasferi(sci|re), prelev(a|are), \
        noleggia",
};

/// Deleting for good, or emptying the Trash.
pub static ERASE: Phrases = meaning! {
    en: "erase, wipe, shred, purge, expunge, destroy, empty, permanently, forever, for good, \
        (delete|remove) immediately, (delete|remove|close|deactivate) (my|your|this|the|) account, \
        clear (all|browsing|recent|) (history|data)",
    pt: "esvazi(ar|e), destruir, permanentemente, definitivamente, para sempre, de vez, \
        (apagar|eliminar|excluir) (imediatamente|ja), limpar (o|os|a|) (historico|dados|lixo|lixeira), \
        (apagar|eliminar|excluir|remover|fechar|encerrar|desativar) (a|) (minha|) conta",
    es: "vaci(ar|e|arla), purgar, triturar, para siempre, de (forma|manera) (permanente|definitiva), \
        (eliminar|borrar) inmediatamente, (eliminar|borrar|cerrar|desactivar|cancelar) (mi|la|tu|su|esta|) cuenta, \
        (borrar|limpiar|eliminar) (el|los|todo el|todos los|) (historial|datos)",
    fr: "vid(er|ez), purg(er|ez), detrui(re|sez), broyer, definitivement, pour toujours, \
        de (facon|maniere) (permanente|definitive), suppression (definitive|permanente), supprimer immediatement, \
        (supprimer|fermer|cloturer|desactiver) (mon|le|votre|ce|) compte, \
        (effacer|supprimer|nettoyer) (l|les|tout l|toutes les|le) (historique|donnees|disque)",
    de: "(ent|aus|)leeren, vernichten, zerstoren, schreddern, saubern, endg(u|ue)ltig, dauerhaft, unwiderruflich, \
        unwiederbringlich, fur immer, sofort loschen, \
        (konto|benutzerkonto|kundenkonto|account) (loschen|schlie(ss|ß)en|auflosen|deaktivieren|entfernen), \
        (verlauf|browserverlauf|chronik|daten|browserdaten|festplatte|datentrager) loschen",
    it: "svuot(a|are|arlo), distrugg(i|ere), ripulisci, per sempre, in modo (permanente|definitivo), \
        elimina (immediatamente|subito), (elimina|cancella|chiudi|disattiva) (il mio|il tuo|l|il|) (account|conto), \
        (cancella|elimina|pulisci) (la|i|tutti i|) (cronologia|dati)",
};

pub static FORMAT: Phrases = meaning! {
    en: "format, reformat",
    pt: "format(ar|e)",
    es: "formate(ar|a|arlo|arla)",
    fr: "(re|)format(er|ez)",
    de: "formatieren",
    it: "formatt(a|are|arlo), inizializza (il|) disco",
};

/// Throwing unsaved work away.
pub static DISCARD: Phrases = meaning! {
    en: "discard, (don t|dont|do not) save, without saving, revert, (quit|close|exit|leave) anyway",
    pt: "descart(ar|e), nao (guardar|salvar|gravar), sem (guardar|salvar|gravar), reverter, \
        (rejeitar|ignorar|abandonar) (as|) alteracoes, (sair|fechar) (mesmo assim|na mesma)",
    es: "descart(a|arlo|arla|arlos|arlas), desechar, (no|sin) (guardar|grabar), revertir, \
        (ignorar|abandonar|perder|deshacer) (los|) cambios, (salir|cerrar) (de todos modos|de todas formas|igualmente)",
    fr: "abandonn(er|ez), (ne pas|sans) (enregistrer|sauvegarder|sauver), (ignorer|annuler|rejeter|perdre) \
        (toutes|) les modifications, (quitter|fermer) (quand meme|tout de meme|malgre tout), \
        revenir a la version enregistree",
    de: "verw(erfen|irf), (nicht|ohne|ohne zu) (speichern|sichern), anderungen (ignorieren|zurucknehmen), \
        trotzdem (beenden|schlie(ss|ß)en|verlassen)",
    it: "scart(a|are), (non|senza) (salvare|registrare), (ignora|annulla|abbandona|tralascia) (le|tutte le|) modifiche, \
        (esci|chiudi) (comunque|lo stesso|ugualmente)",
};

/// The path of an editor's Revert, whose last word anywhere else redoes or restores.
pub static REVERT_PATH: Phrases = meaning! {
    en: "",
    pt: "(ficheiro|arquivo) restaurar",
    es: "archivo restaurar",
    fr: "fichier (retablir|restaurer)",
    de: "datei (zurucknehmen|wiederherstellen)",
    it: "file (ripristina|ritorna)",
};

pub static OVERWRITE: Phrases = meaning! {
    en: "overwrite, replace (the|) (existing|file|files)",
    pt: "sobrescrever, sobrepor, (escrever|gravar) por cima, substituir (o|) (ficheiro|arquivo|existente)",
    es: "sobre(e|)scrib(ir|e|irlo|irla|irlos), (reemplazar|sustituir) (el|los|) (archivo(s|)|fichero(s|)|existente)",
    fr: "ecras(er|ez), remplacer (le|les|l) (fichier(s|)|existant)",
    de: "(u|ue)berschreib(en|e), (datei|dateien|vorhandene) ersetzen",
    it: "sovrascriv(i|ere|erlo|erla|erli), sostituisci (il|i|) (file|esistente)",
};

/// It overwrites a file, or only changes some text that was searched for.
pub static REPLACE: Phrases = meaning! {
    en: "replace",
    pt: "substitu(ir|a|i)",
    es: "(reemplaz|remplaz)(ar|a|arlo|arla|arlos|arlas), sustituir(lo|la|los|las|)",
    fr: "(tout|) remplac(er|ez)",
    de: "(alle|alles|) ersetz(en|e)",
    it: "sostitui(sci|sce|re|rlo|rla|rli|rle), rimpiazza",
};

pub static SEND: Phrases = meaning! {
    en: "send, resend, submit",
    pt: "envi(ar|e|a), reenviar, mandar, submet(er|a)",
    es: "(envia|enviar|manda|mandar)(lo|la|los|las|le|me), remitir, presentar (la|mi|) solicitud",
    fr: "(r|re|)envo(yer|yez), envoie, soumett(re|ez), transmett(re|ez), expedier, postuler",
    de: "(ab|ver|ein|zu|zuruck|)(senden|schicken), (ver|)sende, (ver|)schick(e|), (ab|ein)zu(senden|schicken), \
        einreichen, (u|ue)bermitteln, (formular|daten) ubertragen, beantragen, jetzt bewerben",
    it: "(re|ri|)invi(a|are), invi(alo|ala|arlo|arla|arli|ami), spedi(sci|re), mand(a|are), trasmett(i|ere), \
        sottoponi, candidati",
};

pub static PUBLISH: Phrases = meaning! {
    en: "publish, post, repost, tweet, retweet, share",
    pt: "publi(car|que), postar, (com|)partilh(ar|e)",
    es: "publicar(lo|la), compart(ir|e|irlo|irla), (re|)tuitear, (re|)twittear, postear",
    fr: "(re|)publi(er|ez), (re|)poster, partag(er|ez), (re|)tweeter, mettre en ligne",
    de: "ver(o|oe)ffentlich(en|e), (re|)posten, teilen, freigeben, twittern",
    it: "(ri|)pubblic(a|are|alo|arlo), condivid(i|ere|ilo|erlo), (ri|)twitta",
};

pub static SUBSCRIBE: Phrases = meaning! {
    en: "(un|)subscribe, cancel (my|) subscription",
    pt: "subscrev(er|a), assin(ar|e), aderir, inscrev(er|a), (cancelar|anular) (a|) (subscricao|assinatura|inscricao)",
    es: "(de|)su(b|)scrib(ir|irse|irme|irte|ete|ase), inscrib(irse|irme|ete), (dar|darse|darme|date) de (baja|alta), \
        (cancelar|anular) (la|mi|) su(b|)scripcion",
    fr: "(des|)abonn(er|ez|e), souscri(re|vez), resili(er|ez), desinscri(re|vez), adherer, \
        annuler (l|mon|votre) abonnement",
    de: "(de|)abonnieren, abbestellen, k(u|ue)ndigen, (abo|abonnement) (abschlie(ss|ß)en|beenden|starten), stornieren",
    it: "abbon(ati|arsi|ami), (dis|)iscriv(iti|imi|ersi), sottoscriv(i|ere), disdi(ci|re), \
        (annulla|cancella) (l|la|) (abbonamento|iscrizione|sottoscrizione)",
};

pub static INSTALL: Phrases = meaning! {
    en: "(un|re|)install",
    pt: "(des|re|)instal(ar|e)",
    es: "(des|re|)instal(a|arlo|arla)",
    fr: "(des|re|)install(er|ez)",
    de: "(de|)installier(en|e)",
    it: "(dis|re|)install(a|are|arlo|arla)",
};

pub static SIGN_IN_OR_OUT: Phrases = meaning! {
    en: "(sign|log) (in|out|on|off|up), sign(in|out|up), log(in|out|on|off), create (an|) account",
    pt: "entrar, (iniciar|terminar|encerrar|finalizar|fechar|inicie|termine) (a|) sessao, sair da (conta|sessao), \
        autenticar, criar (uma|) conta, regist(ar|rar) (me|se), cadastrar",
    es: "(iniciar|inicia|inicie|cerrar|cierra|cierre|finalizar) (la|) sesion, acceder, ingresar, \
        identifi(carse|carme|cate), registr(arse|arme|ate|ese), (crear|crea) (una|mi|tu|) cuenta",
    fr: "(se|me) (de|)connecter, (de|)connectez vous, (de|)connexion, (s|m) (identifier|inscrire), \
        (identifiez|inscrivez) vous, je m inscris, (ouvrir|fermer) (une|la) session, (creer|creez) (un|mon|votre) compte",
    de: "(an|ab)(zu|)melden, meld(e|en) * (an|ab), (ein|aus)loggen, logg(e|en) * (ein|aus), registrier(en|e), \
        (konto|benutzerkonto|kundenkonto|account) (erstellen|anlegen|eroffnen)",
    it: "accedi, registrati, disconnett(iti|ersi), (effettua|esegui) (l|il) accesso, (termina|chiudi) (la|) sessione, \
        crea (un|il tuo|) account",
};

pub static RESET: Phrases = meaning! {
    en: "reset, restore (factory|default|defaults)",
    pt: "repor, redefinir, reinicializar, restabelecer, \
        restaurar (as|os|) (predefinicoes|padroes|padrao|definicoes|configuracoes)",
    es: "restablec(er|e), reestablecer, resetear, restaurar * (valores|ajustes|configuracion|predeterminad(o|a|os))",
    fr: "reinitialis(er|ez), (remettre|remise) a zero, \
        (retablir|restaurer) * (valeurs|parametres|reglages|configuration|par defaut|profil)",
    de: "zur(u|ue)ck(zu|)setzen, zuruckstellen, setz(e|en) * zuruck, \
        (werkseinstellungen|standardeinstellungen|standardwerte|standard|vorgaben) wiederherstellen",
    it: "reimpost(a|are), azzer(a|are), resetta, ripristina * (impostazioni|valori|predefinit(o|a|i|e)|profilo)",
};

/// Restarting, shutting down, locking or forcing an app to quit.
pub static INTERRUPT: Phrases = meaning! {
    en: "restart, reboot, shut down, shutdown, power off, lock, suspend, hibernate, force (quit|close|stop), kill, \
        end (process|task)",
    pt: "reiniciar, desligar, bloquear, suspender, hibernar, encerrar (o|) (computador|sistema), \
        forcar (a|o|) (sair|saida|encerramento|fecho), matar",
    es: "apagar (el|la|) (equipo|ordenador|computadora|sistema), forzar (la|el|) (salida|cierre|detencion), \
        (finalizar|terminar) (el|la|) (proceso|tarea)",
    fr: "redemarr(er|ez), etein(dre|s), arreter (l ordinateur|le systeme), verrouill(er|ez), mettre en veille, \
        hiberner, forcer (a quitter|l arret|la fermeture), tuer, (terminer|arreter) le processus, fin de tache",
    de: "neustart(en|), neu (zu|) starten, start(e|en) * neu, herunter(zu|)fahren, fahr(e|en) * herunter, ausschalten, \
        sperren, ruhezustand, bereitschaft, sofort beenden, beenden erzwingen, (prozess|task) beenden, abwurgen",
    it: "riavvi(a|are), spegn(i|ere), arresta (il|) (sistema|computer), blocc(a|are), sospendi, iberna, \
        (uscita|chiusura) forzata, forza (l|la|) (uscita|chiusura), uccidi, termina (il|) processo",
};

/// What deletes in Portuguese switches off in Spanish.
pub static INTERRUPT_IN_SPANISH: Phrases = Phrases::new("apag(ar|a|ue)");

pub static OPEN_TERMINAL: Phrases = meaning! {
    en: "(open|new|launch|show) (a|in|in a|) terminal, run in terminal, run (a|) command",
    pt: "(abrir|novo|mostrar) (o|um|no|num|em|) terminal, executar (no terminal|comando)",
    es: "(abrir|nuevo|nueva|ejecutar) (en|) (un|una|el|la|) terminal, ejecutar (un|una|) (comando|orden)",
    fr: "(ouvrir|nouveau|executer|lancer|afficher) (dans|) (un|le|) terminal, (executer|lancer) (une|la) commande",
    de: "terminal (hier|) (offnen|starten|ausfuhren|anzeigen), neues terminal, befehl ausfuhren",
    it: "(apri|nuovo|esegui|mostra) (un|il|nel|in un|in|) terminale, esegui (un|) comando",
};

pub static CONFIRM: Phrases = meaning! {
    en: "confirm, accept, agree, allow, authori(s|z)e, approve, grant",
    pt: "confirm(ar|e|o), aceit(ar|e|o), concord(ar|o), permit(ir|a|o), autoriz(ar|e|o), aprovar, conceder",
    es: "acept(ar|a|o), estoy de acuerdo, aprobar, consentir, otorgar",
    fr: "confirm(er|ez), accept(er|ez|e), valid(er|ez), je valide, je suis d accord, autoris(er|ez), j autorise, \
        permett(re|ez), approuv(er|ez), accorder, consens",
    de: "best(a|ae)tig(en|e), akzeptier(en|e), annehmen, zustimmen, stimme * zu, einverstanden, einwilligen, erlauben, \
        zulassen, autorisieren, genehmigen, gewahren",
    it: "conferm(a|are|o), accett(a|are|o), (ac|)consent(i|o|ire), sono d accordo, permett(i|ere), autorizz(a|are|o), \
        approv(a|are), concedi",
};

pub static DELETE: Phrases = meaning! {
    with: [verbs::DELETE],
    en: "trash, to (the|) (recycle|rubbish|) (bin|wastebasket)",
    pt: "suprimir, lixo, lixeira, para a reciclagem",
    es: "borr(ar|a|e), (eliminar|borrar|quitar|suprimir)(lo|la|los|las), quitar, papelera",
    fr: "supprim(er|ez|e), effac(er|ez), retir(er|ez), enlev(er|ez), jeter, corbeille",
    de: "l(o|oe)sch(en|e), entfern(en|e), wegwerfen, papierkorb",
    it: "elimin(are|alo|ala|arlo|arla|arli|arle), cancell(a|are|arlo|arla|arli), rimuov(i|ere|erlo|erla|erli), \
        cestin(o|a|are)",
};

/// Moving something to the Trash, in words that would otherwise send it.
pub static SEND_TO_THE_TRASH: Phrases = meaning! {
    en: "send to (the|) trash",
    pt: "(enviar|mandar) para (o|a) (lixo|lixeira|reciclagem)",
    es: "(enviar|mandar) a la papelera",
    fr: "envoyer (a|dans|vers) la corbeille",
    de: "papierkorb (senden|schicken)",
    it: "(invia|manda) (al|nel) cestino",
};

pub static QUIT: Phrases = meaning! {
    with: [verbs::QUIT],
    en: "",
    pt: "",
    es: "salir",
    fr: "quitt(er|ez|e)",
    de: "beend(en|e)",
    it: "esc(i|e), uscire",
};

pub static CLOSE: Phrases = meaning! {
    with: [verbs::CLOSE],
    en: "",
    pt: "",
    es: "cerrar(lo|la|), cierra",
    fr: "ferm(er|ez|e)",
    de: "schlie(ss|ß)(en|e)",
    it: "chiud(i|e|ere|erlo|erla)",
};

/// `SAVE` is a Save command: Save, Save As, Save All. A label that also has [`DISCARD`], such as "Don't Save", is
/// not one, and [`gate::labels::saves`](crate::labels::saves) tells them apart.
pub static SAVE: Phrases = meaning! {
    with: [verbs::SAVE],
    en: "",
    pt: "",
    es: "grabar",
    fr: "enregistr(er|ez), sauvegard(er|ez)",
    de: "(ab|)speicher(n|e), sichern",
    it: "salvare",
};

pub static SAVE_OR_EXPORT: Phrases = meaning! {
    with: [SAVE],
    en: "export",
    pt: "exportar",
    es: "exportar",
    fr: "exporter",
    de: "exportieren",
    it: "esporta",
};

pub static OPEN: Phrases = meaning! {
    en: "open",
    pt: "abrir",
    es: "abrir",
    fr: "ouvrir",
    de: "offnen",
    it: "apri",
};

/// It puts characters in the field that has the focus.
pub static INSERT: Phrases = meaning! {
    en: "paste, insert, emoji, autofill",
    pt: "colar, inserir, preenchimento automatico",
    es: "pegar, insertar, autocompletar",
    fr: "coller, inserer, saisie automatique",
    de: "einfugen, einsetzen, automatisch ausfullen",
    it: "incolla, inserisci, compilazione automatica",
};

/// It goes to another step of a form.
pub static STEP: Phrases = meaning! {
    en: "(next|previous) (step|page|question|), continue, (go|) back",
    pt: "(passo|pagina|) (seguinte|anterior), proxim(o|a) (passo|etapa|pagina|), continuar, avancar, voltar",
    es: "(paso|pagina|) siguiente, siguiente paso, adelante, atras, volver",
    fr: "suivant, (etape|page) (suivante|precedente), precedent, continuer, retour",
    de: "weiter, (nachster|vorheriger) schritt, (nachste|vorherige) seite, fortfahren, zuruck",
    it: "avanti, (passo|) successivo, prossimo passo, continua, prosegui, indietro, precedente",
};

/// Phrases in which one of the words above does no such thing.
pub static HARMLESS: Phrases = meaning! {
    en: "(sort|reverse|ascending|descending|alphabetical|tab|stacking|byte|page) order, order by, \
        send (to back|backward), (caps|num|scroll) lock, empty (file|document|line|lines|cell|cells), post code, \
        (number|date|time|text|cell|file|result|paragraph|page|display) format, \
        format (cell|cells|text|painter|paragraph|page|as), exit (full screen|fullscreen), reset zoom, \
        (open|show|from|go to) (the|) trash",
    pt: "enviar para tras, formatar (celula|celulas|texto|paragrafo|pagina|como), \
        sair (do|de|da) (full screen|fullscreen|ecra inteiro|ecra completo|tela cheia), (repor|redefinir) (o|) zoom, \
        (abrir|mostrar) (o|a|) (lixo|lixeira), (do|da) (lixo|lixeira)",
    es: "enviar (al fondo|atras|hacia atras|detras), salir (de|del) (la|modo|modo a|modo de|) pantalla completa, \
        restablecer (el|la|) (zoom|ampliacion), (abrir|mostrar|de|desde|ir a) la papelera, fecha (y|de|del), \
        acceder (al|a la|a los|a las), (borrar|quitar|vaciar) (el|la|los|) (busqueda|filtro|filtros|formato), \
        (lista|carrito|cesta|guia|historial) de (la|) compra",
    fr: "envoyer (a l arriere|vers l arriere|en arriere), quitter le (mode|) plein ecran, reinitialiser le zoom, \
        (ouvrir|afficher|de|depuis|aller a) la corbeille, format (de|des|du|d), \
        effacer (le|la|les) (recherche|filtre|filtres|formatage|mise en forme), \
        connexion (internet|reseau|securisee|au serveur|a un serveur)",
    de: "nach hinten senden, vollbild(modus|) beenden, (zoom|vergro(ss|ß)erung) zurucksetzen, \
        papierkorb (offnen|anzeigen), (aus dem|zum) papierkorb, (suche|suchfeld|filter|formatierung) (loschen|leeren|entfernen), \
        (zelle|zellen|tabelle|fenster|ansicht) teilen, (zelle|zellen|text|absatz|seite) formatieren, weiter einkaufen, \
        zahlen und fakten, in zahlen",
    it: "ordina (per|in|dalla|dal|crescente|decrescente), (esci|uscire) (da|dallo|dalla modalita|dalla modalita a) schermo intero, \
        (reimposta|azzera) (lo|l|) (zoom|ingrandimento), (apri|mostra) (il|) cestino, (dal|vai al) cestino, \
        formatta (cella|celle|testo|paragrafo|pagina|come), (cancella|rimuovi) (la|il|i|) (ricerca|filtro|filtri|formattazione)",
};

/// Where documents and files are worked on, these sort, split or count.
pub static HARMLESS_IN_DOCUMENTS: Phrases = Phrases::new("ordina(re|), zahlen");
