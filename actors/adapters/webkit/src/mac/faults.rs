//! Why a window or a web view can't be had.

use objc2_foundation::NSProcessInfo;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

/// The page scripts need Safari 17, which came with it.
const OLDEST_MACOS: isize = 14;

pub fn no_answer() -> Fault {
    fault!(
        "macOS's window system did not answer. Run Ploy in a session that is logged in at the screen.",
        "O sistema de janelas do macOS não respondeu. Executa o Ploy numa sessão iniciada no ecrã."
    )
}

pub fn require_recent_macos() -> Result<(), Fault> {
    let found = NSProcessInfo::processInfo().operatingSystemVersion().majorVersion;
    if found < OLDEST_MACOS {
        return Err(fault!(
            "Ploy's window and browser need macOS {OLDEST_MACOS} or later, and this is macOS {found}. Update it in System Settings.",
            "A janela e o navegador do Ploy precisam do macOS {OLDEST_MACOS} ou posterior, e este é o macOS {found}. Atualiza-o nas Definições do Sistema."
        ));
    }
    Ok(())
}

pub fn not_opened(error: impl std::fmt::Display) -> Fault {
    fault!(
        "macOS could not open a web view ({error}). Quit Ploy and start it again.",
        "O macOS não conseguiu abrir uma vista web ({error}). Sai do Ploy e volta a abri-lo."
    )
}
