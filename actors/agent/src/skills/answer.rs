//! Answers from a window, a table or the model's memory.

use ploy_ports::{Message, Sampling};
use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Role;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::{Figure, best_passages, figures, sentences, terms, values};
use ploy_runtime::words::{clip, quote, words};

use super::sums;
use crate::amounts::numbers_in;
use crate::document::read;
use crate::listings::listings;
use crate::matching::as_spelt_in;
use crate::prompts::{ANSWER, CHAT};
use crate::run::{Flow, Run, SHORT, miss};
use crate::sheet::Sheet;
use crate::skills::sheets::{cells, questions};
use crate::skills::texts::parts;
use crate::skills::web::comparing::{self, Compared};
use crate::step::{Done, Step};
use crate::tool_calling::stream;
use crate::window::{self, Control, Kind, controls, reachable};

/// How much of a long text the model reads for an answer.
pub const PASSAGE_CHARS: usize = 2_400;
const UNSTATED: &str = "Not stated";
const TALKING: Sampling = Sampling { max_tokens: 600, repeat_penalty: 0.3 };
const MAX_EARLIER: usize = 6;
const EARLIER_CHARS: usize = 1_500;
static PER: Phrases = Phrases::new("a, an, per, each, por, cada, ao");

pub fn language(run: &Run) -> &'static str {
    if run.lang == Lang::Pt { "Português de Portugal" } else { "English" }
}

/// `is_whole` says that the reply is all of the task's answer, and so can be shown as it grows.
pub fn chat(run: &mut Run, step: &Step, is_a_fact: bool, is_whole: bool) -> Flow<Done> {
    let earlier = &run.earlier[run.earlier.len().saturating_sub(MAX_EARLIER)..];
    let earlier: Vec<_> =
        earlier.iter().map(|(asked, said)| [asked, said].map(|it| clip(it, EARLIER_CHARS))).collect();
    let mut messages: Vec<_> =
        earlier.iter().flat_map(|[asked, said]| [Message::User(asked), Message::Assistant(said)]).collect();
    let asked = format!("{}\n({}, {})", step.words, language(run), run.prompt.today);
    messages.push(Message::User(&asked));
    let mut show = stream(run.around);
    let mut watch = |text: &str| show(if is_whole { text } else { "" });
    let (text, cut_off) = run.draft(&CHAT, &messages, "", TALKING, &mut watch)?;
    let remark = match (cut_off, is_a_fact) {
        (true, _) => Some(text!("(Cut off at the model's limit.)", "(Cortado no limite do modelo.)")),
        (_, true) => Some(text!(
            "(From the model's memory, and not looked up.)",
            "(De memória do modelo, sem pesquisa.)"
        )),
        _ => None,
    };
    let done = Done::answer(text);
    Ok(Done { report: Text::join([done.report].into_iter().chain(remark), "\n\n"), ..done })
}

pub fn from_window(run: &mut Run, step: &Step) -> Flow<Done> {
    let content = match window::kind(&run.screen) {
        Kind::Text => {
            let whole = read(run)?;
            if let Some(span) = parts::selection(run, step, &whole)? {
                let asked = format!("{}\n\n{}", quote(&clip(&whole[span], PASSAGE_CHARS)), step.words);
                return chat(run, &Step { words: &asked, ..*step }, false, false);
            }
            if !listings(&whole, step.words).is_empty()
                && let Some(criteria) = comparing::criteria(run, step.words)?
                && let Compared::Answer(answer) = comparing::in_text(run, &criteria, step.words, "", &whole)?
            {
                return Ok(Done::answer(answer));
            }
            counted(step.words, whole)
        }
        Kind::Sheet => {
            let sheet = Sheet::read(run)?;
            if let Some(grid) =
                sheet.grid().filter(|_| cells::first_named(step.words, sheet.cells()).is_none())
                && let Some(done) = questions::answer(run, step, &grid.table)?
            {
                return Ok(done);
            }
            sheet.shown(step.words)
        }
        _ => {
            let mut shown = controls(reachable(&run.screen));
            shown.retain(|it| it.element.role != Role::Menu);
            best_passages(
                step.words,
                &shown.iter().map(Control::line).collect::<Vec<_>>().join("\n"),
                PASSAGE_CHARS,
            )
        }
    };
    match from_text(run, step.words, &content)? {
        Some(answer) => Ok(Done::answer(answer)),
        None => miss(text!("The window doesn't say.", "A janela não o diz.")),
    }
}

/// What bears on a question, under the counts that a model can't make.
pub fn counted(question: &str, whole: String) -> String {
    let (lines, words) =
        (whole.lines().filter(|it| !it.trim().is_empty()).count(), whole.split_whitespace().count());
    let text =
        if whole.len() > PASSAGE_CHARS { best_passages(question, &whole, PASSAGE_CHARS) } else { whole };
    format!("({lines} lines, {words} words)\n{text}")
}

/// The model's answer from a text, if it has one whose figures stand in the text or are worked out from it by code.
pub fn from_text(run: &mut Run, question: &str, text: &str) -> Flow<Option<String>> {
    let message = format!("{text}\n---\nQuestion: {question}\n({})", language(run));
    let known = [values(&message), numbers_in(text)].concat();
    let is_grounded = |reply: &str| {
        figures(reply).iter().all(|it| {
            known.contains(&it.value)
                || (!it.parts.is_empty() && it.parts.iter().all(|part| known.contains(part)))
        })
    };
    let reply = run.write(&ANSWER, &message, 3 * SHORT)?;
    // A reply with no figure of its own may have a range in brackets.
    let sum = match sum_in(&reply)
        .filter(|it| !is_grounded(&reply) || !reply.contains(&format!("({it})")) || reply.contains('='))
    {
        Some(sum) => sum.to_owned(),
        None if reply.is_empty() || reply.starts_with(UNSTATED) => return Ok(None),
        None if is_grounded(&reply) && !is_only_a_rate(question, &reply, text) => {
            return Ok(Some(as_spelt_in(&message, reply.trim_start_matches(['=', ' ']))));
        }
        None => {
            let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
            let again = run.write_on(&ANSWER, &[Message::User(&message)], "=", sampling)?;
            let Some(sum) = sum_in(&format!("={again}")).map(str::to_owned) else { return Ok(None) };
            sum
        }
    };
    if !is_grounded(&sum) {
        return Ok(None);
    }
    let worked = sums::result(run, &sum.replace(['€', '£', '$'], ""))?;
    let bears_it_out = |it: &Figure| known.contains(&it.value) || values(&worked).contains(&it.value);
    let has_it = values(&reply).iter().any(|it| values(&worked).contains(it));
    let is_right = !reply.starts_with('=') && has_it && figures(&reply).iter().all(bears_it_out);
    // What stands before the sum says whose it is.
    let lead = reply.split_once(&sum).map_or("", |(lead, _)| lead.trim_end_matches(['=', ' ', '\n', ':']));
    // Before brackets stands the model's own result.
    let lead = if lead.ends_with('(') { "" } else { lead };
    Ok(Some(match lead {
        _ if is_right => reply,
        "" => format!("{sum} = {worked}"),
        _ => format!("{lead}: {sum} = {worked}"),
    }))
}

/// The arithmetic in a reply such as `= 2 + 3` or `Ann: 2 + 3 = 6`. A model goes on to work it out itself.
fn sum_in(reply: &str) -> Option<&str> {
    let is_bare =
        !reply.contains(char::is_alphabetic) && [" + ", " * "].iter().any(|sign| reply.contains(sign));
    let in_brackets = reply.split_once('(').and_then(|it| it.1.split_once(')')).map(|it| it.0);
    let is_a_sum = |it: &&str| {
        !it.contains(char::is_alphabetic) && [" + ", " - ", " * ", " / "].iter().any(|sign| it.contains(sign))
    };
    let line = reply.lines().find(|line| line.contains('=') || is_bare).or(in_brackets.filter(is_a_sum))?;
    let sum = line.trim_start_matches('=').split('=').next()?.rsplit(": ").next()?.trim();
    let is_one = sum.contains(['+', '-', '*', '/']) && figures(sum).len() > 1;
    (is_one && (line.starts_with('=') || !sum.contains(char::is_alphabetic))).then_some(sum)
}

/// Whether a reply gives the price of one hour, say, where the question is of three.
fn is_only_a_rate(question: &str, reply: &str, text: &str) -> bool {
    let (asked, given) = (words(question), values(reply));
    let is_several = |word: &str| number(word).is_some_and(|it| it > 1 && !given.contains(&it.to_string()));
    let counted: Vec<_> =
        asked.windows(2).filter(|pair| is_several(&pair[0])).flat_map(|pair| terms(&pair[1])).collect();
    let has_a_rate = |sentence: &str| {
        words(sentence)
            .windows(2)
            .any(|pair| PER.is_all_of(&pair[..1]) && terms(&pair[1]).iter().any(|it| counted.contains(it)))
    };
    sentences(text)
        .into_iter()
        .any(|it| given.iter().any(|figure| values(it).contains(figure)) && has_a_rate(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_taken_without_the_models_own_result() {
        for reply in ["= 2 + 3", "= 2 + 3 = 6\nSo 6.", "Ann: 2 + 3 = 6", "2 + 3", "Ann has 6 (2 + 3)."] {
            assert_eq!(sum_in(reply), Some("2 + 3"), "{reply}");
        }
        assert_eq!(["= 5", "9-12 May", "x = 2 + 3"].map(sum_in), [None; 3]);
    }

    #[test]
    fn a_rate_is_no_answer_for_several() {
        let is_one = |question| is_only_a_rate(question, "£6", "A locker is £6 a day. A week's pass is £20.");
        assert!(
            is_one("a locker for three days?") && !is_one("a locker for a day?") && !is_one("for 2 people?")
        );
    }
}
