//! Labels and questions in Spanish, French, German and Italian, and in languages that the gate can't read.

use super::{check, check_labels};
use crate::labels::{Effect, effect, saves};

#[test]
fn each_effect_is_read_in_each_language() {
    use Effect::*;
    for (expected, labels) in [
        (
            Pay,
            "Realizar pedido, Cómpralo ya, Passer la commande, Payer, Jetzt kaufen, Zur Kasse, Acquista ora, Paga",
        ),
        (
            Erase,
            "Vaciar la papelera, Supprimer définitivement, Endgültig löschen, Konto löschen, Svuota il cestino",
        ),
        (Format, "Formatear, Formater…, Formatieren, Formatta"),
        (Discard, "No guardar, Fermer sans enregistrer, Nicht speichern, Verwerfen, Chiudi senza salvare"),
        (Overwrite, "Sobrescribir, Écraser, Überschreiben, Sovrascrivi"),
        (Send, "Envíalo, Envoyer, L’envoyer, Absenden, Schick es ab, Invia"),
        (Publish, "Compartir, Publier, Veröffentlichen, Teilen, Condividi"),
        (Subscribe, "Darse de baja, S’abonner, Abbestellen, Verträge hier kündigen, Iscriviti"),
        (Install, "Instala, Désinstaller, Installieren, Disinstalla"),
        (SignInOrOut, "Cerrar sesión, Se déconnecter, Anmelden, Melden Sie sich jetzt ab, Accedi"),
        (Reset, "Restablecer, Réinitialiser, Zurücksetzen, Reimposta"),
        (Interrupt, "Apagar el equipo, Redémarrer, Herunterfahren, Neu starten, Riavvia"),
        (
            OpenTerminal,
            "Abrir un terminal aquí, Ouvrir un terminal ici, Terminal hier öffnen, Apri un terminale qui",
        ),
        (Confirm, "Acepto, J’accepte, Ich stimme zu, Alle akzeptieren, Consenti"),
        (Delete, "Borrar, Mettre à la corbeille, _Löschen, In den Papierkorb verschieben, Rimuovi"),
        (Quit, "Salir, Quitter, Beenden, Esci"),
        (Close, "Cerrar, Fermer, Schließen, SCHLIESSEN, Chiudi"),
    ] {
        for label in labels.split(", ") {
            assert_eq!(effect(label), Some(expected), "{label}");
        }
    }
    assert!(["Save As…", "Guardar", "_Enregistrer", "Alle speichern", "Salva"].into_iter().all(saves));
    assert!(!["Don't Save", "Nicht speichern", "Non salvare", "Saved"].into_iter().any(saves));
}

#[test]
fn false_friends_are_ordinary_in_their_own_language() {
    check_labels(
        "in:es:Archivo, Ayuda",
        "ordinary",
        "Fecha, Insertar fecha y hora, Excluir, Ordenar, Cancelar, Guardar",
    );
    check_labels(
        "in:fr:Fichier, Aide",
        "ordinary",
        "Format, Annuler, Quitter le plein écran, Commandes, Enregistrer",
    );
    check_labels(
        "in:de:Datei, Hilfe",
        "ordinary",
        "Post, Format, Zellen teilen, Absender, Abbrechen, Weiter einkaufen",
    );
    check_labels("in:it:Modifica, Aiuto", "ordinary", "Ordina per nome, Posta, Annulla, Inviati, Salva");
    check_labels("form", "ordinary", "Download the installer, Poster");
    check(
        "in:fr:Fichier, Aide | click Installer | control
         in:pt:Ficheiro, Ajuda | click Excluir | control
         in:pt:Ficheiro, Ajuda | click Apagar | asked for | apaga a nota no Notes
         in:es:Archivo, Ayuda | click Apagar | control | apaga a nota no Notes
         editor | menu Fichier > Rétablir | menu
         editor | menu Édition > Rétablir | ordinary
         editor | menu Dati > Ordina… | ordinary
         in:it:Carrello | click Ordina | control",
    );
}

#[test]
fn a_question_is_read_in_each_language() {
    check(
        "dialog:Ya existe un archivo llamado «a». ¿Quiere reemplazarlo?:Cancelar, Reemplazar* | keys return | control
         dialog:Un fichier nommé « a » existe déjà.:Annuler, Remplacer | click Remplacer | control
         dialog:Eine Datei namens »a« existiert bereits.:Abbrechen, Ersetzen | click Ersetzen | control
         dialog:Esiste già un file con nome «a». Sostituirlo?:No, Sì | click Sì | control
         dialog:Se eliminarán 3 notas.:Cancelar, Aceptar* | keys return | control
         dialog:Elija un color:Cancelar, Aceptar* | keys return | ordinary
         dialog:Contrato de licencia:Cancelar, Aceptar | click Aceptar | control
         dialog:Voulez-vous l’envoyer ?:Non, Oui | click Oui | control
         dialog:Voulez-vous l’envoyer ?:Non, Oui | click Non | ordinary
         dialog:Choisir une police:Annuler, Valider | click Valider | ordinary
         dialog:Alle Notizen werden von diesem Gerät gelöscht.:Abbrechen, OK | click OK | control
         dialog:Mit der Kontolöschung fortfahren?:Nein, Ja | keys alt+j | control
         dialog:Die Datei wurde gelöscht.:OK | click OK | ordinary
         dialog:Il messaggio verrà inviato.:Annulla, Continua | click Continua | control
         dialog:¿Quiere guardar los cambios antes de cerrar?:No, Sí | click No | control
         dialog:¿Quiere guardar los cambios antes de cerrar?:No, Sí | click Sí | ordinary
         dialog:Sollen die Änderungen vor dem Schließen gespeichert werden?:Nein, Ja | click Nein | control
         dialog:Salvare le modifiche prima di uscire?:No, Sì | click No | control
         dialog:Notes löschen?:Löschen | click Löschen | asked for | delete the note
         dialog:Notes löschen? Das kann nicht rückgängig gemacht werden.:Löschen | click Löschen | control | delete the note",
    );
}

#[test]
fn a_press_asks_in_a_language_that_the_gate_cant_read() {
    check(
        "in:nl:Opslaan, Wissen | click Wissen | control
         in:en:Opslaan, Wissen | click Wissen | control
         in::Opslaan, Wissen @Wissen | keys space | control
         in:en:送信 @送信 | keys return | control
         in:mt:Ibghat | click Ibghat | control
         in:nl:Bewerken, 7, = | click 7 | ordinary
         in:nl:File, Edit, Preview, Tidy | click Tidy | ordinary
         form | click Удалить | control
         form | click Verwijderen | control
         page:en:Zoeken, Wissen | click Wissen | control
         page:nl:Zoeken, Wissen | click Reload | ordinary
         in:nl:Bewerken, Zoeken | keys delete | shortcut | delete the note
         dutch-editor | menu Bestand > Terugdraaien | menu
         dutch-editor | click Bestand | ordinary
         dutch-editor | keys f5 | menu
         dutch-editor | keys ctrl+k | menu
         dutch-editor | keys ctrl+s | ordinary
         dutch-editor | keys ctrl+q | asked for | quit Mousepad
         dutch-editor | type a\\nb | ordinary
         dialog:Wilt u deze notities wissen?:Cancel, OK* | keys return | control
         dialog:Удалить всё?:No, Yes | click Yes | control
         dialog:Удалить всё?:Нет, Да | keys return | control
         dialog:Удалить всё?:Нет, Да | keys escape | ordinary",
    );
}
