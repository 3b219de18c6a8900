//! A result's notes in words.

use super::note::{Held, Note, Sample, Setback, Unchecked};
use crate::text;
use crate::text::Text;
use crate::words::{quote, quoted};

pub fn word_note(note: &Note) -> Text {
    match note {
        Note::AnswerCutOff => {
            text!(
                "The answer was cut off at the model's limit.",
                "A resposta foi cortada no limite do modelo."
            )
        }
        Note::NotDone { action, cause } => {
            text!("{why}: {it}", "{why}: {it}", why = setback(*cause), it = action)
        }
        Note::MoreNotDone(count) => {
            text!(
                "Other actions that didn't go through: {count}",
                "Outras ações que ficaram por fazer: {count}"
            )
        }
        Note::NothingChanged { .. } => {
            text!("Nothing was changed in this task.", "Nada foi alterado nesta tarefa.")
        }
        Note::NoVisibleEffect => text!(
            "No action had a visible effect, so it may be that nothing was changed.",
            "Nenhuma ação teve efeito visível, por isso pode ser que nada tenha sido alterado."
        ),
        Note::CheckTheScreen => text!(
            "Ploy can't be sure that the whole request was met. Check the screen.",
            "O Ploy não pode garantir que todo o pedido foi cumprido. Confirma no ecrã."
        ),
        Note::ReadBack(typed) => {
            text!("Read back from the app: {it}", "Confirmado na aplicação: {it}", it = lines(typed))
        }
        Note::Missing(typed) => text!(
            "The text is incomplete. Missing: {it}",
            "O texto está incompleto. Falta: {it}",
            it = lines(typed)
        ),
        Note::Adjusted(held) => text!(
            "The app corrected, formatted or worked out some text: {it}",
            "A aplicação corrigiu, formatou ou calculou parte do texto: {it}",
            it = pairs(held)
        ),
        Note::Changed(held) => text!(
            "The app holds something other than what was typed: {it}",
            "A aplicação ficou com algo diferente do que foi escrito: {it}",
            it = pairs(held)
        ),
        Note::NotReadBack => {
            text!(
                "Some typed text could not be read back.",
                "Parte do texto escrito não pôde ser confirmada."
            )
        }
        Note::LookUps(count) => match count {
            1 => text!("Ploy made 1 web look-up.", "O Ploy fez 1 consulta na web."),
            _ => text!("Ploy made {count} web look-ups.", "O Ploy fez {count} consultas na web."),
        }
        .then(text!("Confirm the answer in the sources.", "Confirma a resposta nas fontes.")),
        Note::PageRead { title, url } => {
            let title = quote(title);
            text!("Page read: {title} {url}", "Página lida: {title} {url}")
        }
        Note::Undone(what) => text!("Put back as it was: {it}", "Reposto como estava: {it}", it = what),
        Note::AlreadyUndone(what) => text!("Already undone: {it}", "Já estava anulado: {it}", it = what),
        Note::NotUndone { what, why } => {
            text!("Not undone: {it}. {why}", "Não anulado: {it}. {why}", it = what, why = why)
        }
        Note::CheckTheStyle => text!(
            "Words that were put back have the style of their place. Check their formatting.",
            "As palavras repostas têm o estilo do sítio onde estão. Confirma a formatação."
        ),
        Note::FileChanged(change) => change.clone(),
        Note::MoreFilesChanged(count) => {
            text!("Other changes to files: {count}", "Outras alterações a ficheiros: {count}")
        }
        Note::Checked(command) => {
            text!(
                "{it} passed after the last change.",
                "{it} passou depois da última alteração.",
                it = quoted(command)
            )
        }
        Note::Unchecked { command, why } => match why {
            Unchecked::NotRun => text!(
                "{it} was not run after the last change.",
                "{it} não foi executado depois da última alteração.",
                it = quoted(command)
            ),
            Unchecked::Failed => text!(
                "{it} failed, or ran no test.",
                "{it} falhou, ou não executou nenhum teste.",
                it = quoted(command)
            ),
            Unchecked::TestsChanged => text!(
                "{it} passed, but the tests or what runs them were changed.",
                "{it} passou, mas os testes, ou o que os executa, foram alterados.",
                it = quoted(command)
            ),
        },
        Note::NarrowerSearch => text!(
            "The search was narrower than usual: the engine was blocked, so only Wikipedia was asked.",
            "A pesquisa foi mais limitada do que o habitual: o motor estava bloqueado, e só a Wikipédia foi consultada."
        ),
        Note::NoPageRead => text!("No page was read.", "Não foi lida nenhuma página."),
        Note::CitedUnread(address) => {
            text!("Cited but not read: {address}", "Citado mas não lido: {address}")
        }
        Note::QuotationNotFound(words) => {
            let words = quote(words);
            text!(
                "Quotation not found in the pages read: {words}",
                "Citação não encontrada nas páginas lidas: {words}"
            )
        }
        Note::FigureNotFound(figure) => text!(
            "Figure not found in the pages read: {figure}",
            "Número não encontrado nas páginas lidas: {figure}"
        ),
        Note::FigureFound { figure, url, sentence } => {
            let sentence = quote(sentence);
            text!("{figure} comes from {url}: {sentence}", "{figure} vem de {url}: {sentence}")
        }
    }
}

fn setback(cause: Setback) -> Text {
    match cause {
        Setback::RefusedByPerson => {
            text!("Not done, because you refused it", "Não foi feito, porque recusaste")
        }
        Setback::RefusedBySettings => {
            text!(
                "Not done, because the settings refused it",
                "Não foi feito, porque as definições o recusaram"
            )
        }
        Setback::NobodyToAsk => text!(
            "Not done, and refused because nobody was there to ask",
            "Não foi feito, e foi recusado por não haver a quem perguntar"
        ),
        Setback::RefusedByRule => {
            text!("Not done, because Ploy refused it", "Não foi feito, porque o Ploy o recusou")
        }
        Setback::NotRun => {
            text!(
                "Not done, because the step before it wasn't",
                "Não foi feito, porque o passo anterior não o foi"
            )
        }
        Setback::Failed => text!("Failed", "Falhou"),
        Setback::Unknown => text!("Unknown whether it happened", "Não se sabe se aconteceu"),
    }
}

fn lines(sample: &Sample<String>) -> Text {
    let quoted: Vec<_> = sample.first.iter().map(|line| quote(line)).collect();
    Text::some_of(&quoted, sample.total as usize)
}

fn pairs(sample: &Sample<Held>) -> Text {
    let pair = |held: &Held| format!("{} → {}", quote(&held.typed), quote(&held.shown));
    Text::some_of(&sample.first.iter().map(pair).collect::<Vec<_>>(), sample.total as usize)
}
