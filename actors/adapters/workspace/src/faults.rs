//! What goes wrong with a file, in words that name it.

use std::io::{self, ErrorKind};
use std::path::Path;

use ploy_runtime::fault;
use ploy_runtime::files::Scope;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::{clip, quoted};
use rustix::io::Errno;

pub fn named(scope: &Scope, path: impl AsRef<Path>) -> Text {
    quoted(&clip(&scope.short(&path.as_ref().to_string_lossy()), 200))
}

pub fn of(scope: &Scope, path: impl AsRef<Path>, error: &io::Error) -> Fault {
    let it = named(scope, path);
    match error.kind() {
        ErrorKind::NotFound => {
            fault!("{it} doesn't exist. Check its name.", "{it} não existe. Confirma o nome.", it = it)
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => fault!(
            "The system doesn't allow that on {it}. Check its permissions.",
            "O sistema não o permite em {it}. Confirma as permissões.",
            it = it
        ),
        ErrorKind::AlreadyExists | ErrorKind::DirectoryNotEmpty => fault!(
            "{it} already exists, and was left as it is. Use another name.",
            "{it} já existe, e ficou como está. Usa outro nome.",
            it = it
        ),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => fault!(
            "The disk has no room for {it}. Free some space, and try again.",
            "O disco não tem espaço para {it}. Liberta algum, e tenta de novo.",
            it = it
        ),
        ErrorKind::IsADirectory => {
            fault!("{it} is a folder, not a file.", "{it} é uma pasta, e não um ficheiro.", it = it)
        }
        ErrorKind::Unsupported => {
            fault!(
                "{it} is a device, a pipe or a socket, not a file.",
                "{it} é um dispositivo, um canal ou um socket, e não um ficheiro.",
                it = it
            )
        }
        ErrorKind::Interrupted => ploy_ports::faults::stopped(),
        _ if error.kind() == ErrorKind::NotADirectory || Errno::from_io_error(error) == Some(Errno::LOOP) => {
            fault!(
                "A part of {it} is a file or a link, where a folder was expected.",
                "Uma parte de {it} é um ficheiro ou uma ligação, onde se esperava uma pasta.",
                it = it
            )
        }
        _ => fault!("{it} could not be used: {error}.", "Não foi possível usar {it}: {error}.", it = it),
    }
}

pub fn unkept(error: &io::Error) -> Fault {
    fault!(
        "Ploy could not keep the copy that would undo this ({error}), so it changed nothing. Free some space, and try again.",
        "O Ploy não conseguiu guardar a cópia que anularia isto ({error}), por isso nada mudou. Liberta espaço, e tenta de novo."
    )
}

pub fn binary(scope: &Scope, path: &str) -> Fault {
    fault!(
        "{it} is a binary file. Ploy reads text, PDF, DOCX, ODT, XLSX, ODS and pictures.",
        "{it} é um ficheiro binário. O Ploy lê texto, PDF, DOCX, ODT, XLSX, ODS e imagens.",
        it = named(scope, path)
    )
}

pub fn not_utf8(scope: &Scope, path: &str) -> Fault {
    fault!(
        "The encoding of {it} is not UTF-8. Save it again as UTF-8 (in Excel, \"CSV UTF-8\").",
        "A codificação de {it} não é UTF-8. Volta a guardá-lo em UTF-8 (no Excel, \"CSV UTF-8\").",
        it = named(scope, path)
    )
}

pub fn too_large(scope: &Scope, path: &str, limit: u64) -> Fault {
    let limit = ploy_runtime::files::size_in_words(limit);
    fault!(
        "{it} is larger than {limit}, which is the most that Ploy takes for this. Use a part of it.",
        "{it} tem mais de {limit}, que é o máximo que o Ploy aceita para isto. Usa uma parte.",
        it = named(scope, path)
    )
}
