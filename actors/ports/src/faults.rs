//! What goes wrong on any desktop, in the same words on each.

use ploy_runtime::fault;
use ploy_runtime::screen::Element;
use ploy_runtime::screen::naming::Named;
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;

/// Titles, quoted and joined for a message.
pub fn listed(titles: &[&str]) -> String {
    titles.iter().map(|title| quote(title)).collect::<Vec<_>>().join(", ")
}

pub fn stopped() -> Fault {
    fault!("The task was stopped.", "A tarefa foi parada.")
}

pub fn not_responding() -> Fault {
    fault!("The app is not responding.", "A aplicação não está a responder.")
}

pub fn app_closed() -> Fault {
    fault!("The app has closed.", "A aplicação fechou.")
}

pub fn uninstalled(name: &str) -> Fault {
    let name = quote(name);
    fault!("{name} is no longer installed.", "A aplicação {name} já não está instalada.")
}

pub fn gone() -> Fault {
    fault!("That element is no longer there. Look again.", "Esse elemento já não existe. Observa de novo.")
}

/// `left` has the titles of the app's other windows.
pub fn window_closed(title: &str, left: &[&str]) -> Fault {
    let (title, titles) = (quote(title), listed(left));
    match left {
        [] => fault!(
            "The window {title} has closed, and the app has no other.",
            "A janela {title} fechou, e a aplicação não tem outra."
        ),
        _ => fault!(
            "The window {title} has closed. The app has: {titles}.",
            "A janela {title} fechou. A aplicação tem: {titles}."
        ),
    }
}

pub fn in_the_way(dialog_title: &str) -> Fault {
    let title = quote(dialog_title);
    fault!(
        "The dialog {title} is in the way. Answer or close it first.",
        "O diálogo {title} está à frente. Responde-lhe ou fecha-o primeiro."
    )
}

pub fn out_of_view(element: &Element) -> Fault {
    fault!(
        "{it} is out of view. Scroll to it first.",
        "{it} está fora de vista. Desloca primeiro o conteúdo até lá.",
        it = Named::of(element).subject()
    )
}

pub fn disabled(element: &Element) -> Fault {
    fault!("{it} is disabled now.", "{it} já não se pode usar.", it = Named::of(element).subject())
}

pub fn not_a_menu(title: &str, next: &str) -> Fault {
    let (title, next) = (quote(title), quote(next));
    fault!(
        "{title} is a command, and has no {next} under it.",
        "{title} é um comando, e não tem {next} lá dentro."
    )
}

pub fn no_value_to_set() -> Fault {
    fault!(
        "Only a select, a slider or a stepper has a value to set. Type in a field, and click anything else.",
        "Só uma lista de opções, um cursor ou um contador tem um valor para definir. Escreve num campo, e clica no resto."
    )
}

pub fn secret_unread() -> Fault {
    fault!(
        "Ploy doesn't read passwords or payment details.",
        "O Ploy não lê palavras-passe nem dados de pagamento."
    )
}

pub fn on_secret() -> Fault {
    fault!(
        "The focus is on a password or payment field, where Ploy types nothing. That step must be done by hand.",
        "O foco está num campo de palavra-passe ou de pagamento, onde o Ploy não escreve. Esse passo é contigo."
    )
}

pub fn moved_to(element: &Element) -> Fault {
    fault!(
        "The focus has moved to {it}. Look again.",
        "O foco passou para {it}.",
        it = Named::of(element).the()
    )
}

pub fn unfocused(element: &Element) -> Fault {
    fault!(
        "{it} didn't take the focus, so nothing was typed.",
        "{it} não recebeu o foco, por isso nada foi escrito.",
        it = Named::of(element).subject()
    )
}

pub fn cell_left_open() -> Fault {
    fault!("The last cell may still be open for editing.", "A última célula pode ainda estar em edição.")
}

pub fn no_such_key() -> Fault {
    fault!(
        "The keyboard layout has no such key. To write a character, type it as text.",
        "O esquema do teclado não tem essa tecla. Para escrever um carácter, escreve-o como texto."
    )
}

pub fn modifier_held() -> Fault {
    fault!(
        "A key such as Ctrl or Shift is being held, and would change what Ploy sends. Release it.",
        "Uma tecla como Ctrl ou Shift está premida, e mudaria o que o Ploy envia. Solta-a."
    )
}

pub fn button_held() -> Fault {
    fault!(
        "A mouse button is being held, and would change what Ploy sends. Release it.",
        "Um botão do rato está premido, e mudaria o que o Ploy envia. Solta-o."
    )
}

pub fn not_raised() -> Fault {
    fault!(
        "The window could not be brought to the front: a dialog, a locked screen or another app is keeping the focus. \
         Look again: it may have to be brought forward by hand.",
        "Não foi possível trazer a janela para a frente: uma caixa de diálogo, o ecrã bloqueado ou outra aplicação \
         mantém o foco. Podes ter de a trazer à mão."
    )
}

pub fn outside_window() -> Fault {
    fault!(
        "That point is outside the window or off the screen. Scroll it into view first.",
        "Esse ponto está fora da janela ou do ecrã. Desloca primeiro o conteúdo até ele ficar visível."
    )
}

pub fn point_covered() -> Fault {
    fault!(
        "Another window covers that point. Use the keyboard, or have it moved by hand.",
        "Outra janela tapa esse ponto. Afasta-a, ou usa o teclado."
    )
}

pub fn places_unknown() -> Fault {
    fault!(
        "This desktop doesn't tell where windows are, so Ploy can't aim the pointer or take pictures. Plain clicks on \
         controls, menus and keys still work. On GNOME, `ploy doctor --gnome-extension` adds the rest.",
        "Este ambiente de trabalho não diz onde estão as janelas, por isso o Ploy não consegue apontar nem capturar \
         imagens. Os cliques simples em controlos, os menus e as teclas continuam a funcionar. No GNOME, \
         `ploy doctor --gnome-extension` acrescenta o resto."
    )
}
