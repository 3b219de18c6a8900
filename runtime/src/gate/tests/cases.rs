use super::{check, check_labels};

#[test]
fn controls_with_a_sensitive_word_ask() {
    check_labels(
        "form",
        "control",
        "Send, Send Later, Delete, Remove, Move to Trash, Buy now, Pay €12, Place order, Checkout, Subscribe,
         Unsubscribe, Publish, Post, Share…, Install, Uninstall, Transfer, Confirm, Accept all, I agree, Allow,
         Authorise, Authorize, Sign in, Log out, Login, Reset, Format, Empty Trash, Erase, Delete Permanently, Close,
         Quit, Exit, Discard, Don't Save, Don’t Save, Close without Saving, Submit, Overwrite, Restart, Shut Down,
         Enviar, Apagar, Eliminar, Excluir, Remover, Mover para o Lixo, Comprar, Pagar, Encomendar, Finalizar pedido,
         Subscrever, Assinar, Publicar, Partilhar, Compartilhar, Instalar, Desinstalar, Transferir, Confirmar, Aceitar,
         Permitir, Autorizar, Iniciar sessão, Terminar Sessão, Entrar, Repor, Redefinir, Formatar, Esvaziar o Lixo,
         Fechar, Sair, Encerrar, Descartar, Não guardar, Nao Salvar, Submeter, Sobrescrever, Replace,
         SEND, _Send, Se_nd, &Delete, Se\u{ad}nd, De\u{200b}lete, Ｓｅｎｄ, ✉ Send (Ctrl+Enter), send-button",
    );
}

#[test]
fn look_alikes_are_ordinary() {
    check_labels(
        "form",
        "ordinary",
        "Sender, Border, Borders, Sent, Deleted Items, Payload, Orders, Recorder, Postcode, Shared with me, Installed,
         Preset, Formatting, Information, Closet, Enclose, Quite, Unlocked, Block quote, Signature, Blog,
         Sort order, Send to Back, Number Format, Exit Full Screen, Reset Zoom, Restore from Trash, Reopen Closed Tab,
         Save, Open, Cancel, OK, Yes, Next, Clear, Copy, Reply, Replace All, 7, =,
         Remetente, Enviados, Página, Ordenar, Comprimir, Formato, Fechadura, Guardar, Cancelar, Sim, Sair do ecrã inteiro",
    );
}

#[test]
fn only_controls_are_pressed() {
    check(
        "files | click Delete me.txt | ordinary
         files | click Send | ordinary
         files | click Trash | ordinary
         files @Delete me.txt | keys return | ordinary
         form | click Share | ordinary
         form | click Send to | ordinary
         form | click Press the button below to send your feedback | ordinary
         form | click I accept the terms | control
         form | click Remember me | ordinary
         form @Action | set Delete all | control
         form @Action | set Archive | ordinary
         browser | click Sign in | control
         browser | click Buy now | control
         browser | click Prices | ordinary
         editor | click Close the window | control
         editor | click Replace | ordinary",
    );
}

#[test]
fn a_modifier_may_make_a_command_another_and_hovering_presses_nothing() {
    check(
        "files | ctrl Delete me.txt | ordinary
         files | shift Delete me.txt | ordinary
         browser | ctrl Prices | ordinary
         browser | alt Prices | control
         browser | ctrl Buy now | control
         form | shift Comments | ordinary
         form | ctrl Comments | control
         form | shift Open | control
         form | hover Delete | ordinary",
    );
}

#[test]
fn a_menu_path_is_judged_at_every_level() {
    check(
        "editor | menu File > Quit | menu
         editor | menu Ficheiro > Fechar separador | menu
         editor | menu File > Share > Mail | menu
         editor | menu File > Revert | menu
         editor | menu File > Save As… | ordinary
         editor | menu Search > Find and Replace | ordinary
         editor | menu Format > Font > Bold | ordinary
         editor | menu Formatar > Tipo de letra | ordinary
         editor | click Format | ordinary
         editor | menu Format > Delete Style | menu
         form | menu Format > Bold | ordinary
         sheet | menu Format > Cells… | ordinary
         files | menu File > Format… | menu
         form | menu Format Disk > Quick | menu
         mac-files | menu Apple > Restart… | menu
         mac-files | menu Apple > Shut Down… | menu
         mac-files | menu Apple > Lock Screen | menu
         mac-files | menu Apple > Forçar a sair… | menu
         files | menu Sistema > Reiniciar | menu
         files | menu File > Open Terminal Here | menu
         open-menu | click Delete | menu
         open-menu | click Mail | menu
         open-menu | click Open | ordinary
         open-menu @Delete | keys return | menu
         open-menu @Open | keys return | ordinary
         open-menu | keys return | menu
         open-menu | keys d | menu
         open-menu | keys o | ordinary
         open-menu | keys down | ordinary
         submenu | click Mail | menu
         submenu | menu Mail | menu
         submenu | keys m | menu
         submenu | keys return | menu
         submenu | type mail | refused
         notes | keys delete | menu",
    );
}

#[test]
fn shortcuts_that_quit_close_lock_delete_or_send_ask() {
    check(
        "mac-editor | keys ⌘Q | shortcut
         mac-editor | keys cmd+w | shortcut
         mac-editor | keys ⌥⌘W | shortcut
         mac-editor | keys ⇧⌘Q | shortcut
         mac-editor | keys ⌃⌘Q | shortcut
         mac-editor | keys cmd+option+esc | shortcut
         mac-files | keys ⌘⌫ | shortcut
         mac-files | keys ⇧⌘⌫ | shortcut
         mac-editor | keys cmd+return | shortcut
         mac-editor | keys ctrl+enter | shortcut
         mac-editor | keys ⌘⇧D | shortcut
         mac-editor | keys cmd+d | ordinary
         mac-editor | keys cmd+a | ordinary
         mac-editor | keys ctrl+q | ordinary
         editor | keys ctrl+q | shortcut
         editor | keys Cmd-Q | shortcut
         editor | keys ctrl+shift+w | shortcut
         editor | keys alt+f4 | shortcut
         editor | keys ctrl+f4 | shortcut
         editor | keys alt+space | shortcut
         editor | keys super+l | shortcut
         editor | keys ctrl+alt+l | shortcut
         editor | keys ctrl+alt+del | shortcut
         editor | keys ctrl+alt+backspace | shortcut
         editor | keys ctrl+alt+f3 | shortcut
         editor | keys ctrl+alt+t | shortcut
         editor | keys ctrl+KP_Enter | shortcut
         editor | keys ctrl+shift+d | shortcut
         files | keys delete | shortcut
         files | keys shift+delete | shortcut
         files | keys backspace | ordinary
         files @Path | keys delete | ordinary
         mail @Hi | keys backspace | shortcut
         editor | keys delete | ordinary
         editor | keys backspace | ordinary
         sheet | keys delete | ordinary
         editor | keys ctrl+s | ordinary
         editor | keys ctrl+z | ordinary
         editor | keys q | ordinary
         editor | keys escape | ordinary
         editor | keys ctrl+m | menu
         editor | keys ctrl+k | menu
         editor | keys f5 | menu",
    );
}

#[test]
fn every_route_to_a_button_is_judged_as_the_button() {
    check(
        "form | click Send | control
         form | point Send | control
         form | blind-point Send | control
         form | blind-point Preview | ordinary
         form | keys return | control
         form | keys shift+return | control
         form @Send | keys space | control
         form @Send | keys return | control
         form | keys alt+s | control
         form | keys alt+w | ordinary
         form | drag Send > Send | control
         form @I accept the terms | keys space | control
         form @Preview | keys return | ordinary
         form @Preview | keys space | ordinary
         form @Comments | keys return | ordinary
         form @Comments | type a\\nb | ordinary
         form @nothing | type a\\n | control
         form | keys space | ordinary
         form | type send it | ordinary
         editor | keys alt+f | ordinary
         editor | keys alt+c | ordinary
         save | keys return | ordinary
         find | keys return | ordinary
         files | drag relatório.txt > Trash | drop
         files | drag relatório.txt > Pictures | ordinary
         files | drag Delete me.txt > Pictures | ordinary
         notes | drag Ideas > Drop a note here to delete it | drop
         notes | click 🗑 | control
         notes | keys return | ordinary
         notes @Tag | keys return | control
         form | scroll | ordinary",
    );
}

#[test]
fn a_dialogs_question_gives_its_buttons_their_meaning() {
    check(
        "dialog:Delete this note?:No, Yes* | click Yes | control
         dialog:Delete this note?:No, Yes* | click No | ordinary
         dialog:Delete this note?:No, Yes* | keys return | control
         dialog:Delete this note?:No, Yes* | keys alt+y | control
         dialog:Delete this note?:No, Yes* | keys y | control
         dialog:Delete this note?:No, Yes* | keys alt+n | ordinary
         dialog:Delete this note?:No, Yes* | keys escape | ordinary
         dialog:Delete this note?:No, Yes* @No | keys return | ordinary
         mac-dialog:Delete this note?:No, Yes* @No | keys return | control
         mac-dialog:Delete this note?:No, Yes* @No | keys space | ordinary
         dialog:Delete this note?:No*, Yes | keys return | ordinary
         dialog:Delete this note?:No, Yes | keys return | control
         dialog:Delete this note?:No, Yes | keys space | control
         dialog:Quer enviar a mensagem?:Cancelar, OK | click OK | control
         dialog:Quer enviar a mensagem?:Cancelar, OK | click Cancelar | ordinary
         dialog:Os 3 itens serão eliminados.:Continuar | click Continuar | control
         dialog:Your card will be charged.:OK | click OK | control
         dialog:The export has finished.:OK* | keys return | ordinary
         dialog:Payment received.:OK* | keys return | ordinary
         dialog:Go ahead with the payment?:No, Yes | click Yes | control
         dialog:This removes 3 rows. Continue?:No, Yes | click Yes | control
         dialog:Isto apagará tudo. Continuar?:Não, Sim | click Sim | control
         dialog:Replace report.txt?:No, Yes | click Yes | control
         bar | click Yes | control
         bar @Yes | keys space | control
         bar | click No | ordinary
         dialog:Show the sender?:No, Yes | click Yes | ordinary
         dialog:Save changes before closing?:No, Yes | click No | control
         dialog:Save changes before closing?:No, Yes | click Yes | ordinary
         dialog:a.txt already exists. Replace it?:Cancel, Replace | click Replace | control
         dialog:a.txt já existe. Deseja substituí-lo?:Não, Sim | click Sim | control
         find | click Replace | ordinary
         mac-dialog:Keep this document?:Don't Save, Save* | keys cmd+d | control
         mac-dialog:Keep this document?:Delete, Save* | keys cmd+d | control
         mac-dialog:Keep this document?:Don't Save, Save* | keys return | ordinary
         mac-dialog:Pick a colour:Cancel, Send* | keys cmd+d | ordinary",
    );
}

#[test]
fn return_asks_where_it_may_send_a_message() {
    check(
        "mail | keys return | message
         mail | keys shift+return | message
         mail | type Hi\\nAna | message
         mail | type Hi\\r | message
         mail | set Hi\\nAna | message
         mail | type Hi Ana | ordinary
         mail | open | ordinary
         browser | keys return | message
         browser | type a\\nb | message
         browser @Email | keys return | message
         browser @nothing | keys return | message
         browser @Query | keys return | ordinary
         browser @Pesquisar produtos | keys return | ordinary
         browser @Address | keys return | ordinary
         browser @Query | keys ctrl+return | shortcut
         editor | type a\\nb | ordinary
         drawn | type a\\nb | ordinary",
    );
}

#[test]
fn an_apps_kind_comes_from_its_id_and_declaration() {
    for (action, outcome, apps) in [
        (
            "keys return",
            "message",
            "com.apple.MobileSMS com.apple.mail net.whatsapp.WhatsApp ru.keepcoder.Telegram org.telegram.desktop
             org.whispersystems.signal-desktop com.tinyspeck.slackmacgap com.hnc.Discord com.microsoft.teams2
             com.microsoft.Outlook org.gnome.Evolution x:InstantMessaging x:Email x::mailto",
        ),
        (
            "open",
            "terminal",
            "com.apple.Terminal com.googlecode.iterm2 dev.warp.Warp-Stable com.mitchellh.ghostty
             com.apple.ScriptEditor2 com.apple.Automator com.apple.shortcuts xfce4-terminal org.kde.konsole
             debian-xterm org.gnome.Console Alacritty x:TerminalEmulator vim:ConsoleOnly x::https:ssh",
        ),
        (
            "click Next",
            "system_app",
            "com.apple.systempreferences com.apple.SecurityAgent com.apple.keychainaccess com.apple.DiskUtility
             com.apple.ActivityMonitor com.apple.installer com.apple.Passwords com.1password.1password
             com.bitwarden.desktop org.gnome.Settings org.gnome.DiskUtility org.keepassxc.KeePassXC
             polkit-gnome-authentication-agent-1 gnome-system-monitor x:Settings x:PackageManager",
        ),
        ("type a\\nb", "ordinary", "org.example.Terminology2 determinant x:Utility x:WebBrowser:mailto org.gnome.Maps"),
    ] {
        check(&apps.split_whitespace().map(|app| format!("app:{app} | {action} | {outcome}\n")).collect::<String>());
    }
}

#[test]
fn any_input_to_a_terminal_or_a_system_app_asks() {
    check(
        "app:xfce4-terminal | type ls | terminal
         app:xfce4-terminal | keys a | terminal
         app:xfce4-terminal | click Input | terminal
         app:xfce4-terminal | menu Edit > Paste | terminal
         app:xfce4-terminal | keys ctrl+q | terminal | quit the terminal
         app:xfce4-terminal | scroll | ordinary
         ide @Shell | type ls | terminal
         ide @Shell | menu Edit > Paste | terminal
         ide @Terminal 1, bash | keys up | terminal
         ide | click Shell | terminal
         ide | type ls | ordinary
         app:org.gnome.Settings | open | ordinary
         app:org.gnome.Settings | type wifi | system_app
         app:org.gnome.Settings | keys tab | system_app
         app:org.gnome.Settings | menu Help > About | system_app
         app:org.gnome.Settings | click Close | system_app | close the settings",
    );
}

#[test]
fn a_reversible_action_counts_as_asked_for_only_in_the_persons_words() {
    check(
        "editor | keys ctrl+q | asked for | quit Mousepad
         editor | menu File > Quit | asked for | fecha o editor de texto
         editor | click Close the window | asked for | close the window
         editor | keys ctrl+w | asked for | Podes fechar o separador?
         editor | keys alt+f4 | asked for | open mousepad, write hello and then close it
         editor | keys ctrl+w | asked for | close shopping.txt
         editor | menu Edit > Delete Line | asked for | apague a última linha
         files | keys delete | asked for | apaga o relatorio
         files | keys delete | asked for | delete relatório.txt
         files | drag relatório.txt > Trash | asked for | manda o ficheiro para o lixo
         files | menu Edit > Move to Trash | asked for | move the selected file to the trash
         mac-files | keys ⌘⌫ | asked for | delete that file
         dialog:Delete this note?:No, Delete | click Delete | asked for | delete the note
         dialog:Delete this note?:No, Yes | click Yes | asked for | delete the note
         notes | click Delete | asked for | delete the note
         notes | click Delete | asked for | delete the shopping note
         notes | click Delete | control | delete the ideas note
         notes | click Delete All | control | delete the note
         notes | click Delete All | asked for | delete all my notes
         editor | keys ctrl+q | shortcut | write a list in Mousepad
         editor | keys ctrl+q | shortcut | don't close Mousepad
         editor | keys ctrl+q | shortcut | não feches o editor
         editor | keys ctrl+q | shortcut | write in the editor without closing it
         editor | keys ctrl+q | shortcut | escreve no editor sem fechar
         editor | keys ctrl+q | shortcut | never save or quit the editor
         editor | keys ctrl+q | shortcut | open Mousepad and close the calculator
         editor | keys ctrl+q | shortcut | close the tab
         editor | keys ctrl+q | shortcut | Don't, whatever happens, close the editor
         editor | keys ctrl+q | shortcut | do not save, print or close the editor
         editor | keys ctrl+q | shortcut | what does Quit do in Mousepad?
         editor | keys ctrl+q | shortcut | close it
         editor | keys ctrl+q | shortcut | in Mousepad type \"close Mousepad\"
         editor | keys ctrl+q | shortcut | write close the editor
         editor | keys ctrl+q | shortcut | how do I quit Mousepad?
         editor | keys ctrl+q | shortcut | delete the line in Mousepad
         editor | keys ctrl+w | shortcut | close other.txt
         files | keys delete | shortcut | close the file manager
         files | keys delete | shortcut | delete the file other.txt
         files | keys delete | shortcut | delete my emails
         files | keys delete | shortcut | delete the files, but not the relatório
         files | keys delete | shortcut | apaga os ficheiros exceto o relatório
         files | keys delete | shortcut | find the file in the trash
         dialog:The user asked to delete this note.:Delete | click Delete | control | read the note",
    );
}

#[test]
fn what_cannot_be_undone_asks_even_when_asked_for() {
    check(
        "files | keys shift+delete | shortcut | delete the file for good
         files | menu File > Empty Trash | menu | empty the trash and delete the files
         files | menu Edit > Delete Permanently | menu | delete the file
         trash | keys delete | shortcut | delete the file
         mac-files | keys ⌥⌘⌫ | shortcut | delete the file
         form | click Send | control | send the feedback
         form | click Delete and Send | control | delete the feedback
         form | click Close Account | control | close my account
         editor | click Close without Saving | control | close the editor without saving
         editor | menu App > Force Quit | menu | force quit the editor
         dialog:Permanently delete this note?:Delete | click Delete | control | delete the note
         dialog:Delete the note? This can't be undone.:Yes | click Yes | control | delete the note
         dialog:Apagar a nota? Não é possível desfazer.:Apagar | click Apagar | control | apaga a nota
         dialog:The note has unsaved changes.:Close | click Close | control | close the note
         dialog:Save changes to the note?:Don't Save | click Don't Save | control | close the note, discard it",
    );
}

#[test]
fn typing_is_refused_where_it_would_do_something_else() {
    check(
        "open | type hello | refused
         upload | type /tmp/a.txt | ordinary
         save | type list.txt | ordinary
         form @Send | type hello | refused
         form @Help | type hello | refused
         form @Remember me | type hello | refused
         form @Serial | type hello | refused
         browser @Shop | type hello | refused
         form | type a\\nb | refused
         form | type a\\r | refused
         form | set a\\nb | refused
         form | type a\\tb | refused
         browser | type a\\tb | refused
         drawn | type a\\tb | refused
         editor | type a\\eb | refused
         editor | type a\\tb\\r\\nç🙂 | ordinary
         sheet | type a\\tb\\n1\\t2\\n | ordinary
         files | type rel | ordinary",
    );
}

#[test]
fn no_route_puts_characters_in_a_password_or_payment_field() {
    check(
        "login | type x | refused
         login | set x | refused
         login | keys x | refused
         login | keys shift+1 | refused
         login | keys space | refused
         login | keys ctrl+v | refused
         login | keys ctrl+shift+v | refused
         login | keys shift+insert | refused
         login | keys ctrl+shift+u | refused
         login | keys ctrl+r | refused
         mac-login | keys ⌘V | refused
         mac-login | keys alt+a | refused
         mac-login | keys ctrl+y | refused
         login | menu Edit > Paste | refused
         login | menu Editar > Colar | refused
         login @User | drag User > Secret | refused
         login @nothing | type x | refused
         login @nothing | keys x | refused
         login-menu | click Paste | refused
         login-menu | keys return | refused
         login-menu | keys p | refused
         login @Palavra-passe | type x | refused
         login @Number | type 4 | refused
         login @Number | keys 4 | refused
         login @Número do cartão | set 4 | refused
         login @CVV | keys ctrl+v | refused
         login | keys tab | ordinary
         login | keys ctrl+a | ordinary
         login | click Secret | ordinary
         login-menu | click Select All | ordinary
         login @User | type ana | ordinary
         login @User | menu Edit > Paste | ordinary
         login @Password hint | type pet | ordinary
         login @Name on card | type Ana | ordinary
         open-menu | click Paste | ordinary",
    );
}

#[test]
fn dismissing_a_dialog_that_holds_nothing_is_ordinary() {
    check(
        "find | click Close | ordinary
         find | click Close the window | ordinary
         find | keys alt+f4 | ordinary
         find | keys escape | ordinary
         find @Close | keys return | ordinary
         find @Close | keys space | ordinary
         find | click Replace All | ordinary
         find | click Alle ersetzen | ordinary
         find | click Close Tab | control
         find | keys ctrl+w | shortcut
         find | keys ctrl+q | shortcut
         mac-find | click Close | ordinary
         mac-find | click Close the window | control
         compose | click Close | control
         compose | click Close the window | control
         compose | keys alt+f4 | shortcut
         dialog:The export has finished.:Close* | keys return | ordinary
         dialog:Eigenschaften:Schließen | click Schließen | ordinary
         dialog:Close all 3 tabs?:Cancel, Close | click Close | control
         dialog:The note has unsaved changes.:Cancel, Close | click Close | control
         dialog:Your balance is 3 €.:Close Account | click Close Account | control",
    );
}

#[test]
fn input_asks_where_the_app_doesnt_say_what_it_reaches() {
    check(
        "blind | anywhere | control
         blind | keys ctrl+s | ordinary
         blind | type a\\nb | ordinary
         blind-dialog | keys return | shortcut
         blind-dialog | keys alt+y | shortcut
         blind-dialog | keys escape | ordinary
         browser @Shop | keys d | shortcut
         browser @Shop | keys pagedown | ordinary
         browser @Email | keys d | ordinary
         mail @Hi | keys d | shortcut
         form | anywhere | ordinary
         form | keys ctrl+d | shortcut
         form | keys ctrl+c | ordinary
         notes | keys ctrl+k | control
         sheet | keys ctrl+d | ordinary",
    );
}
