//! What the menu bar holds.

use std::ffi::CStr;

use ploy_runtime::text;
use ploy_runtime::text::Text;

/// A key with ⌘.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shortcut {
    pub key: &'static str,
    pub option: bool,
    pub shift: bool,
}

pub enum Item {
    /// AppKit's own action, by its selector. It goes to whatever has the focus.
    System(Text, &'static CStr, Option<Shortcut>),
    /// One of the page's shortcuts.
    Page(Text, Shortcut),
    Separator,
}

const fn command(key: &'static str) -> Shortcut {
    Shortcut { key, option: false, shift: false }
}

/// The first menu is the app's own, and the last one lists its windows.
pub fn menus() -> Vec<(Text, Vec<Item>)> {
    use Item::{Page, Separator, System};
    let with_option = |key| Shortcut { option: true, ..command(key) };
    let app = vec![
        System(text!("About Ploy", "Acerca do Ploy"), c"orderFrontStandardAboutPanel:", None),
        Separator,
        Page(text!("Settings…", "Definições…"), command(",")),
        Separator,
        System(text!("Hide Ploy", "Ocultar o Ploy"), c"hide:", Some(command("h"))),
        System(
            text!("Hide Others", "Ocultar outras aplicações"),
            c"hideOtherApplications:",
            Some(with_option("h")),
        ),
        System(text!("Show All", "Mostrar tudo"), c"unhideAllApplications:", None),
        Separator,
        System(text!("Quit Ploy", "Sair do Ploy"), c"terminate:", Some(command("q"))),
    ];
    let file = vec![
        Page(text!("New Conversation", "Nova conversa"), command("n")),
        Page(text!("Stop", "Parar"), command(".")),
        Separator,
        System(text!("Close", "Fechar"), c"performClose:", Some(command("w"))),
    ];
    // Without these, their shortcuts do nothing in a web view.
    let edit = vec![
        System(text!("Undo", "Desfazer"), c"undo:", Some(command("z"))),
        System(text!("Redo", "Refazer"), c"redo:", Some(Shortcut { shift: true, ..command("z") })),
        Separator,
        System(text!("Cut", "Cortar"), c"cut:", Some(command("x"))),
        System(text!("Copy", "Copiar"), c"copy:", Some(command("c"))),
        System(text!("Paste", "Colar"), c"paste:", Some(command("v"))),
        System(text!("Select All", "Selecionar tudo"), c"selectAll:", Some(command("a"))),
        Separator,
        Page(text!("Search Conversations", "Procurar nas conversas"), command("f")),
    ];
    let view = vec![Page(text!("Browser", "Navegador"), with_option("i"))];
    let window = vec![
        System(text!("Minimise", "Minimizar"), c"performMiniaturize:", Some(command("m"))),
        System(text!("Zoom", "Aumentar/reduzir"), c"performZoom:", None),
    ];
    vec![
        (text!("Ploy", "Ploy"), app),
        (text!("File", "Ficheiro"), file),
        (text!("Edit", "Edição"), edit),
        (text!("View", "Visualização"), view),
        (text!("Window", "Janela"), window),
    ]
}
