//! Events and cards as lines of text.

use crate::card::Card;
use crate::event::{Event, Input, Outcome, Reply, Status};
use crate::notes::{NoteKind, word_note};
use crate::text;
use crate::text::Text;
use crate::tools::describe;
use crate::words::{one_line, quote};

/// What the person sees of an event as it happens. A card and the final answer are shown apart.
pub fn progress_lines(event: &Event) -> Vec<Text> {
    match event {
        Event::TaskStarted(route) | Event::ModeChanged(route) => {
            vec![text!("Mode: {it}", "Modo: {it}", it = route.mode.label())]
        }
        Event::Received(Input::Paused(true)) => vec![text!("Paused", "Em pausa")],
        Event::Received(Input::Resumed { .. } | Input::Paused(false)) => {
            vec![text!("Resuming the task", "A retomar a tarefa")]
        }
        Event::Received(Input::Replied(_, Reply::ModelReady(model))) if !model.name.is_empty() => {
            let name = one_line(&model.name);
            vec![Text::join(
                [text!("Model: {name}", "Modelo: {name}")].into_iter().chain(model.notice.clone()),
                ". ",
            )]
        }
        Event::Received(Input::Replied(_, Reply::AccessGranted)) => {
            vec![text!("Permission granted", "Permissão concedida")]
        }
        Event::Heeded(messages) => {
            let line = |words: String| text!("You added: {words}", "Acrescentaste: {words}");
            messages.iter().map(|words| line(quote(words))).collect()
        }
        Event::ActionStarted { action, .. } => vec![text!("→ {it}", "→ {it}", it = describe(action))],
        Event::ActionFinished(finish) => {
            let tool = one_line(&finish.tool);
            let mark = match finish.outcome {
                Outcome::Done => Text::verbatim("  ✓"),
                Outcome::Refused => text!("  ✗ Refused ({tool}):", "  ✗ Recusado ({tool}):"),
                Outcome::Failed => text!("  ✗ Failed ({tool}):", "  ✗ Falhou ({tool}):"),
                Outcome::Unknown => text!("  ? Unknown:", "  ? Desconhecido:"),
                Outcome::Stopped => Text::verbatim("  ■"),
            };
            let diff = finish.diff.0.lines().map(|line| Text::verbatim(format!("    │ {line}")));
            [mark.then(finish.summary.0.clone())].into_iter().chain(diff).collect()
        }
        Event::TaskSetAside => vec![text!(
            "Nobody answered for 15 minutes, so the task was set aside. `ploy resume` goes on with it.",
            "Ninguém respondeu durante 15 minutos, por isso a tarefa foi posta de lado. `ploy resume` retoma-a."
        )],
        Event::TaskEnded { status, .. } => {
            let heading = match status {
                Status::Unverified => Some(text!("Unverified", "Por verificar")),
                Status::Verified => Some(text!("Verified", "Verificado")),
                Status::Answered => None,
                Status::Failed => Some(text!("Failed", "Falhou")),
                Status::Stopped => Some(text!("Stopped", "Parada")),
            };
            let line = |(kind, note)| match kind {
                NoteKind::Doubt => text!("  ! {it}", "  ! {it}", it = note),
                _ => text!("  {it}", "  {it}", it = note),
            };
            heading.into_iter().chain(result_notes(event).into_iter().map(line)).collect()
        }
        _ => Vec::new(),
    }
}

/// All that a card says, without its options. Outside text is quoted or set behind a bar.
pub fn card_lines(card: &Card) -> Vec<Text> {
    let barred =
        |words: &str| words.lines().map(|line| Text::verbatim(format!("  │ {line}"))).collect::<Vec<_>>();
    let mut lines = match card {
        Card::Question { question, .. } => {
            [vec![text!("The model asks:", "O modelo pergunta:")], barred(question)].concat()
        }
        _ if card.is_sensitive() => {
            vec![text!("Sensitive action: {it}", "Ação sensível: {it}", it = card.title())]
        }
        _ => vec![card.title()],
    };
    if let Card::Approval(approval) = card {
        let app = approval.app.iter().map(|app| quote(&app.name));
        lines.extend(app.map(|app| text!("  App: {app}", "  Aplicação: {app}")));
        let recipients = approval.recipients.iter().map(|name| quote(name));
        lines.extend(recipients.map(|name| text!("  To: {name}", "  Para: {name}")));
        lines.extend(approval.text.iter().flat_map(|words| barred(words)));
    }
    lines.push(text!("  {it}", "  {it}", it = card.reason()));
    lines
}

/// The notes of the event that ends a task: why it ended, then the doubts, then the rest.
pub fn result_notes(event: &Event) -> Vec<(NoteKind, Text)> {
    let Event::TaskEnded { notes, findings, .. } = event else { return Vec::new() };
    let mut found: Vec<_> = findings.0.iter().map(|note| (note.kind(), word_note(note))).collect();
    found.sort_by_key(|(kind, _)| *kind != NoteKind::Doubt);
    notes.0.iter().map(|words| (NoteKind::Plain, words.clone())).chain(found).collect()
}
