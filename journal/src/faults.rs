//! What the person is told when the journal fails.

use std::io;
use std::path::Path;

use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};

use crate::flaw::Flaw;

pub(crate) fn disk(path: &Path, error: &io::Error) -> Fault {
    use io::ErrorKind::{InvalidData, TimedOut, Unsupported};
    let path = path.display();
    match error.kind() {
        _ if crate::disk::is_full(error) => fault!(
            "The disk is full, so the journal in {path} can't be written. What it already holds is safe. Free some space and try again.",
            "O disco está cheio, por isso não é possível escrever no diário em {path}. O que já lá está não se perdeu. Liberta espaço e tenta de novo."
        ),
        InvalidData => fault!(
            "The journal in {path} is damaged ({error}). Restore that folder from a backup, or move it away to start an empty journal.",
            "O diário em {path} está danificado ({error}). Repõe essa pasta de uma cópia de segurança, ou muda-a de sítio para começar um diário vazio."
        ),
        Unsupported => fault!(
            "The journal in {path} was written by a newer Ploy ({error}). Update Ploy. PLOY_HOME can name another folder.",
            "O diário em {path} foi escrito por um Ploy mais recente ({error}). Atualiza o Ploy. PLOY_HOME pode indicar outra pasta."
        ),
        TimedOut => fault!(
            "Another Ploy is keeping the journal in {path} busy. If it is suspended, bring it back or end it, and try again.",
            "Outro Ploy está a ocupar o diário em {path}. Se estiver suspenso, retoma-o ou termina-o, e tenta de novo."
        ),
        _ => fault!(
            "The journal in {path} can't be used: {error}. Check that the folder is yours and can be written. PLOY_HOME can name another.",
            "Não é possível usar o diário em {path}: {error}. Confirma que a pasta é tua e permite escrita. PLOY_HOME pode indicar outra."
        ),
    }
}

pub(crate) fn not_erased(path: &Path) -> Fault {
    let path = path.display();
    fault!(
        "What was to be forgotten is no longer listed, but the disk filled up again before it was erased from {path}. Free 100 kB, and Ploy finishes when it next starts. `ploy journal list` does so at once.",
        "O que era para esquecer já não aparece na lista, mas o disco voltou a encher antes de ser apagado de {path}. Liberta 100 kB, e o Ploy termina no próximo arranque. `ploy journal list` fá-lo de imediato."
    )
}

/// `readable` steps come before the damage.
pub(crate) fn damaged(task: TaskId, readable: usize, why: Flaw) -> Fault {
    let record = readable + 1;
    let fix = match why.needs_newer_ploy() {
        true => text!("Update Ploy.", "Atualiza o Ploy."),
        false => text!(
            "Earlier records and other tasks are unharmed. `ploy journal forget {task}` removes it.",
            "Os registos anteriores e as outras tarefas estão intactos. `ploy journal forget {task}` remove-a."
        ),
    };
    fault!(
        "Task {task} can't be read from record {record} on: {why}. {fix}",
        "Não é possível ler a tarefa {task} a partir do registo {record}: {why}. {fix}",
        why = why.describe(),
        fix = fix
    )
}

pub(crate) fn unknown(name: &str) -> Fault {
    let name = ploy_runtime::words::quote(&ploy_runtime::words::clip(name, 40));
    fault!(
        "The journal has no task {name}. See `ploy journal list`.",
        "O diário não tem nenhuma tarefa {name}. Vê `ploy journal list`."
    )
}

pub(crate) fn running(task: TaskId) -> Fault {
    fault!(
        "Task {task} is running. Wait for it, or stop it. `ploy stop` stops every task.",
        "A tarefa {task} está em curso. Espera que termine, ou para-a. `ploy stop` para todas."
    )
}
