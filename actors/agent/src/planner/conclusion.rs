//! What to tell the person once every step is done, or what they asked to be read.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::clip;

use super::controls::{has_dialog, reachable};
use super::fields::usual_target;
use super::plan_step::PlanStep;
use super::research::extract;
use super::verbs::Verb;
use super::{keypad, terms};

const ASKING: &str = "what, is, does, says, say, written, back, aloud, que, diz, é, está, escrito";
const SCREEN_CHARS: usize = 1_200;

pub fn conclusion(
    steps: &[PlanStep],
    screen: &Observation,
    acted: bool,
    model: &mut dyn Completion,
) -> Result<Text, CompletionError> {
    if steps.iter().all(|step| step.verb == Verb::Refrain) && !acted {
        return Ok(text!(
            "I did nothing, since I found no step in that. Tell me what to open, type or press.",
            "Não fiz nada, porque não encontrei aí nenhum passo. Diz-me o que abrir, escrever ou premir."
        ));
    }
    let may_be_asked = steps.last().is_some_and(|step| matches!(step.verb, Verb::Clear | Verb::Command));
    if may_be_asked && has_dialog(screen) {
        return Ok(text!(
            "I carried out the steps, and the app now shows a dialog. That is yours to answer.",
            "Fiz os passos, e a aplicação mostra agora um diálogo. A resposta é tua."
        ));
    }
    let only_opened = steps.iter().all(|step| step.verb == Verb::Open);
    if let Some(shown) = keypad::display(screen).filter(|_| !only_opened && keypad::has_keypad(screen)) {
        return Ok(text!("The calculator shows {shown}.", "A calculadora mostra {shown}."));
    }
    let Some(question) = steps.iter().rfind(|step| step.verb == Verb::Read) else {
        return Ok(match acted {
            true => text!("I carried out the steps that you asked for.", "Fiz os passos que pediste."),
            false => text!(
                "It was already as you asked, so I changed nothing.",
                "Já estava como pediste, por isso não mudei nada."
            ),
        });
    };
    let document =
        usual_target(screen).filter(|(_, area)| area.role == Role::Textarea).map(|(_, area)| area.text());
    let (asked, shown) = (question.object.written(), clip(&screen_text(screen), SCREEN_CHARS));
    let is_about = |things: &str| terms::only(&asked, &format!("{ASKING}, {things}"));
    if let Some(document) = document.filter(|_| is_about("text, document, file, note, editor")) {
        let document = clip(document, SCREEN_CHARS);
        return Ok(text!("The document says:\n{document}", "O documento diz:\n{document}"));
    }
    if is_about("text, screen, window, dialog, message, ecrã") {
        return Ok(text!("The window says:\n{shown}", "A janela diz:\n{shown}"));
    }
    if let Some(document) =
        document.filter(|_| is_about("line, word, many, there, has, have, tem, há, document, text"))
    {
        let (lines, words) = (document.lines().count(), document.split_whitespace().count());
        return Ok(text!("Lines: {lines}. Words: {words}.", "Linhas: {lines}. Palavras: {words}."));
    }
    let asked_of = |field: &Element| {
        !terms::meaningful_terms(&field.label).is_empty()
            && is_about(&format!("{}, field, cell, value, valor, select", field.label))
    };
    let mut fields = reachable(screen).filter(|(_, field)| !field.text().is_empty() && asked_of(field));
    if let Some((_, field)) = fields.next().filter(|_| fields.next().is_none()) {
        return Ok(Text::verbatim(format!("{}: {}", field.label, clip(field.text(), SCREEN_CHARS))));
    }

    let question = clip(&question.whole.written(), SCREEN_CHARS);
    Ok(match extract(&format!("Text: {shown}\nQuestion: {question}"), model)? {
        answer if answer.is_empty() => {
            text!("I couldn't find that in the window.", "Não encontrei isso na janela.")
        }
        answer => Text::verbatim(answer),
    })
}

fn screen_text(screen: &Observation) -> String {
    let lines = reachable(screen).filter_map(|(_, element)| {
        match (element.role, element.label.as_str(), element.text()) {
            (Role::Text | Role::Item | Role::Cell, label, "") if !element.is(Flags::IN_GRID) => {
                Some(label.to_owned())
            }
            (Role::Checkbox | Role::Radio, label, _) => {
                Some(format!("{label}: {}", if element.is(Flags::CHECKED) { "on" } else { "off" }))
            }
            (_, _, "") => None,
            (_, "", text) | (Role::Textarea, _, text) => Some(text.to_owned()),
            (_, label, text) => Some(format!("{label}: {text}")),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
