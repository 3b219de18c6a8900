//! A reply with no tools. Asked to act, a small model says that it has, so code answers those requests.

use ploy_ports::{Completion, CompletionError, Sampling, Surroundings};
use ploy_runtime::model::Utterance;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;

use super::examples;
use super::sentence::{QUOTE, Sentence};
use super::task::Task;
use super::verbs::{ARTICLES, OPENERS};
use crate::few_shot::Question;
use crate::tool_calling::stream;

const WRITING: Sampling = Sampling { max_tokens: 400, repeat_penalty: 0.4 };

/// Orders that talk can't carry out.
static ACTING: Phrases = Phrases::new(
    "click, press, hit, tick, untick, uncheck, (turn|switch) (on|off), enable, disable, hide, save, send, submit, print, \
     archive, install, uninstall, download, upload, delete (my|all|the|everything), restart, reboot, shut down, book (a|me), \
     order (a|me), buy, call (my|the), remind me, set (a|an|the) (timer|alarm|reminder), (run|execute) (the|this|a) (command|script), \
     cli(ca|que), desmar(ca|que), (des|)ativ(a|e), (des|)lig(a|ue), escond(e|a), guard(a|e), grav(a|e), envi(a|e), submet(e|a), \
     imprim(e|a), arquiv(a|e), (des|)instal(a|e), descarreg(a|ue), apag(a|ue), elimin(a|e), reinici(a|e), reserv(a|e), compr(a|e), \
     lembra me, (corre|executa) (o|este) (comando|script)",
);
static HANDLING: Phrases = Phrases::new(
    "create, make, edit, fix, read, change, copy, move, rename, list, cri(a|e), faz, edit(a|e), corrig(e|ir), le, alter(a|e), copi(a|e), list(a|e)",
);
static FILES: Phrases = Phrases::new(
    "(new|text|) (file|folder|directory), files, (novo|nova|) (ficheiro|arquivo|pasta), ficheiros",
);

fn asks_to_act(request: &Sentence) -> bool {
    let order = request.after(&OPENERS).trimmed_start().after(&OPENERS);
    let on_a_file =
        order.end_of(&HANDLING, 0).is_some_and(|end| FILES.starts(&order.part(end..).after(&ARTICLES).words));
    // A text that comes with the request can be worked on here.
    let brings_text = [":", "\n", QUOTE].iter().any(|mark| order.position(mark).is_some());
    on_a_file || (ACTING.starts(&order.words) && !brings_text)
}

fn abilities() -> Text {
    text!(
        "I did nothing, since in a chat I can only talk. I can use your apps if you name the app (“in Mousepad, …”) or choose \
         the Computer mode, and I can search the web. I have no tools for files or commands.",
        "Não fiz nada, porque numa conversa só posso falar. Posso usar as tuas aplicações se disseres qual («no Mousepad, …») ou \
         escolheres o modo Computador, e posso pesquisar na web. Não tenho ferramentas para ficheiros nem para comandos."
    )
}

pub fn reply(
    task: &Task,
    model: &mut dyn Completion,
    around: &Surroundings,
) -> Result<Utterance, CompletionError> {
    if asks_to_act(&Sentence::read(task.request)) {
        return Ok(task.answer(&abilities()));
    }
    let question =
        Question { prompt: examples::chat(task.lang), history: &task.history(), message: task.request };
    let (text, cut_off) = question.write(model, WRITING, &mut stream(around))?;
    Ok(Utterance { text, cut_off, ..Utterance::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_are_told_from_talk() {
        for order in [
            "Please turn on line numbers",
            "cria um ficheiro com a lista",
            "could you send it?",
            "apaga a conta",
        ] {
            assert!(asks_to_act(&Sentence::read(order)), "{order}");
        }
        for talk in [
            "how do I save a file?",
            "make a list of rivers",
            "delete the commas: a, b",
            "o que é um ficheiro?",
        ] {
            assert!(!asks_to_act(&Sentence::read(talk)), "{talk}");
        }
    }
}
