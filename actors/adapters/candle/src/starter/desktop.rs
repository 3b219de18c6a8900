//! Works through a plan on the desktop, one call at a time.
//!
//! Each call notes where in the plan to go on from, so a resumed task needs nothing but its record.

use ploy_decoder::Error;
use ploy_runtime::apps::{App, Resolution};
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::model::{Exchange, Utterance};
use ploy_runtime::screen::{Observation, Role, Sight};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Call, RawCall, parse};
use ploy_runtime::words::{clip, one_line};
use serde_json::{Value, json};

use super::controls::reachable;
use super::plan::{Planner, Step, app_name};
use super::research::{Finding, extract};
use super::sentence::QUOTE;
use super::verbs::Verb;
use super::{Task, sums, terms};
use crate::voice::Voice;

/// The extra argument that holds a step's index and the part of it that comes next.
const BOOKMARK: &str = "then";
const SCREEN_CHARS: usize = 1_200;
const WAIT_MILLIS: u32 = 3_000;

/// What to do about one part of a step.
pub enum Move {
    /// This call finishes the step.
    Last(Call),
    /// This call, and then the step's next part.
    More(Call),
    /// This call, and then the same part again: a look, a wait or a question.
    First(Call),
    /// This part needs no call.
    Skip,
    /// The step needs no more calls.
    Done,
    /// The step can't be done, for this reason.
    Miss(Text),
}

/// One part of one step, and all that is known when it comes up.
pub struct Scene<'a> {
    pub task: &'a Task<'a>,
    pub planner: &'a Planner<'a>,
    pub step: &'a Step,
    pub part: usize,
    pub screen: &'a Observation,
    /// The calls already made for this very part.
    pub tried: &'a [&'a Exchange],
    /// What the web said, when the task looked something up first.
    pub finding: Option<&'a Finding>,
}

impl Scene<'_> {
    pub fn platform(&self) -> Platform {
        self.task.prompt.platform
    }

    /// What the person answered when asked about this part.
    pub fn answer(&self) -> Option<&str> {
        self.tried.iter().find_map(|exchange| exchange.answer.as_deref())
    }

    /// Asks, but only once.
    pub fn ask(&self, question: Text, options: Vec<String>, otherwise: Text) -> Move {
        if self.tried.iter().any(|exchange| matches!(exchange.call, Some(Call::AskPerson { .. }))) {
            return Move::Miss(otherwise);
        }
        Move::First(Call::AskPerson { question: question.get(self.task.lang).to_owned(), options })
    }

    /// Gives what the last action brings up one chance to show.
    pub fn wait_for(&self, text: &str) -> Option<Move> {
        let acted = self.task.calls.last().is_some_and(|last| !only_looks(last));
        let wait = Call::Wait { millis: WAIT_MILLIS, for_text: Some(clip(text, 60)) };
        (acted && self.tried.is_empty() && !text.trim().is_empty()).then_some(Move::First(wait))
    }

    /// A shortcut in which `cmd` is the platform's usual modifier.
    pub fn keys(&self, spelling: &str) -> Option<Call> {
        Shortcut::parse(spelling, self.platform()).ok().map(|keys| Call::PressKeys { keys })
    }

    /// Whether a name may mean the app on screen.
    pub fn is_in_use(&self, name: &str) -> bool {
        let in_use = |app: &App| app.id == self.screen.app.app.id && self.screen.window.is_some();
        match self.planner.catalogue.resolve(name, self.task.lang, None) {
            Resolution::Found(app) => in_use(&app),
            Resolution::Several(apps) | Resolution::Missing(apps) => {
                apps.iter().any(|offer| in_use(&offer.app))
            }
        }
    }

    /// Turns to the window that the step names, if that is not the one on screen.
    fn other_window(&self) -> Option<Move> {
        let (name, screen) = (&self.step.window, self.screen);
        let is_titled = name.is_capitalised(0) || name.position(QUOTE).is_some();
        let title =
            format!("{}, {}", screen.window.as_ref().map_or("", |window| &window.title), screen.app.app.name);
        if !is_titled || self.part > 0 || terms::only(&name.text(), &title) {
            return None;
        }
        let look = Call::Observe { app: None, window: Some(name.text()), from: None, find: None };
        let looked = self.task.calls.last().is_some_and(|last| last.call.as_ref() == Some(&look));
        (!looked).then_some(Move::First(look))
    }

    fn open(&self) -> Move {
        let name = app_name(&self.step.object);
        if self.step.implied && self.is_in_use(&name.text()) {
            return Move::Done;
        }
        Move::Last(Call::OpenApp { name: clip(&one_line(&name.text()), 100) })
    }

    fn decide(&self, voice: &mut dyn Voice) -> Result<Move, Error> {
        let step = self.step;
        if names_an_app(self.planner, step) {
            return Ok(self.open());
        }
        if step.verb != Verb::Open && !matches!(self.screen.sight, Sight::Described | Sight::Undescribed) {
            return Ok(Move::Miss(text!(
                "I can't see a window to do it in. Bring it to the front, or name the app.",
                "Não vejo uma janela onde o fazer. Trá-la para a frente, ou diz o nome da aplicação."
            )));
        }
        if let Some(moved) = self.other_window().or_else(|| self.calculate()).or_else(|| self.on_whole_text())
        {
            return Ok(moved);
        }
        Ok(match step.verb {
            Verb::Open => self.visit().or_else(|| self.open_control()).unwrap_or_else(|| self.open()),
            Verb::Write | Verb::Compose | Verb::Fill => self.write(voice)?,
            Verb::Press | Verb::TurnOn | Verb::TurnOff | Verb::Command => self.press(),
            Verb::Calculate if sums::has_keypad(self.screen) => Move::Miss(not_understood()),
            Verb::Calculate => self.press(),
            Verb::Save => self.save(),
            Verb::Clear => self.clear(),
            Verb::Replace => self.replace(),
            Verb::Scroll => self.scroll(),
            Verb::Search => self.search(),
            Verb::Read | Verb::Refrain => Move::Done,
            Verb::Unknown => self.interpret(voice)?,
        })
    }
}

pub fn names_an_app(planner: &Planner, step: &Step) -> bool {
    step.verb == Verb::Open && planner.is_app(&app_name(&step.object))
}

fn only_looks(exchange: &Exchange) -> bool {
    matches!(exchange.call, Some(Call::Observe { app: None, window: None, .. } | Call::Wait { .. }))
}

fn bookmark(exchange: &Exchange) -> Option<(usize, usize)> {
    serde_json::from_value(serde_json::from_str::<Value>(&exchange.raw.arguments).ok()?[BOOKMARK].take()).ok()
}

fn calling(call: &Call, then: (usize, usize)) -> Utterance {
    let mut arguments = call.arguments();
    arguments[BOOKMARK] = json!(then);
    let raw = RawCall { name: call.name().to_owned(), arguments: arguments.to_string() };
    Utterance { calls: vec![raw], ..Utterance::default() }
}

pub fn reply(
    task: &Task,
    planner: &Planner,
    steps: &[Step],
    finding: Option<&Finding>,
    voice: &mut dyn Voice,
) -> Result<Utterance, Error> {
    let calls: Vec<&Exchange> = task.calls.iter().copied().filter(|call| bookmark(call).is_some()).collect();
    let (mut index, mut part) = calls.last().and_then(|last| bookmark(last)).unwrap_or_default();
    // A wait that ran out, or a look that found no window, is for the step to judge.
    let ends_it = |last: &&&Exchange| {
        last.outcome == Outcome::Refused || (last.outcome != Outcome::Done && !only_looks(last))
    };
    if let Some(last) = calls.last().filter(ends_it) {
        let stayed =
            only_looks(last) || matches!(last.call, Some(Call::AskPerson { .. } | Call::Observe { .. }));
        let step = steps.get(if part == 0 && !stayed { index.saturating_sub(1) } else { index });
        return Ok(task.answer(&admission(step, &failure(last))));
    }
    let has_seen = calls.iter().any(|call| call.outcome == Outcome::Done);
    let unseen = Observation { sight: Sight::NotRunning, ..Observation::default() };
    let screen = task.prompt.screen.as_deref().filter(|_| has_seen).unwrap_or(&unseen);
    while let Some(step) = steps.get(index) {
        let in_conversation = step.implied && task.prompt.screen.is_some();
        if calls.is_empty() && (in_conversation || !names_an_app(planner, step)) {
            let look = Call::Observe { app: None, window: None, from: None, find: None };
            return Ok(calling(&look, (index, part)));
        }
        let here = calls.iter().rev().take_while(|call| bookmark(call) == Some((index, part)));
        let tried: Vec<&Exchange> = here
            .copied()
            .filter(|call| matches!(call.call, Some(Call::Wait { .. } | Call::AskPerson { .. })))
            .collect();
        // A request's words may still make an argument that the tool refuses, such as an empty name.
        let send = |call: Call, then| match parse(&call.to_raw(), task.prompt.mode, task.prompt.platform) {
            Ok(_) => Ok(calling(&call, then)),
            Err(_) => Ok(task.answer(&admission(Some(step), &not_understood()))),
        };
        match (Scene { task, planner, step, part, screen, tried: &tried, finding }).decide(voice)? {
            Move::Last(call) => return send(call, (index + 1, 0)),
            Move::More(call) => return send(call, (index, part + 1)),
            Move::First(call) => return send(call, (index, part)),
            Move::Skip => part += 1,
            Move::Done => (index, part) = (index + 1, 0),
            Move::Miss(reason) => return Ok(task.answer(&admission(Some(step), &reason))),
        }
    }
    Ok(task.answer(&finding.map_or_else(|| conclusion(steps, screen, voice), |finding| Ok(finding.told()))?))
}

fn failure(exchange: &Exchange) -> Text {
    match (exchange.outcome, &exchange.call) {
        (_, Some(Call::AskPerson { .. })) => text!(
            "I wasn't sure what you meant, and got no answer.",
            "Não tive a certeza do que querias, e não obtive resposta."
        ),
        (Outcome::Refused, _) => text!("The action was refused.", "A ação foi recusada."),
        (Outcome::Failed, _) => text!("The action failed.", "A ação falhou."),
        _ => text!(
            "I can't tell whether the action took effect, so I didn't repeat it.",
            "Não sei se a ação teve efeito, por isso não a repeti."
        ),
    }
}

pub fn not_understood() -> Text {
    text!(
        "With this small model I need plain steps: what to open, type, press or choose.",
        "Com este modelo pequeno preciso de passos simples: o que abrir, escrever, premir ou escolher."
    )
}

fn admission(step: Option<&Step>, reason: &Text) -> Text {
    let step = step.map(|step| clip(&one_line(&step.whole.trimmed().written()), 80)).unwrap_or_default();
    text!(
        "I couldn't do “{step}”, and stopped there. {reason}",
        "Não consegui fazer «{step}», e parei aí. {reason}",
        reason = reason
    )
}

fn conclusion(steps: &[Step], screen: &Observation, voice: &mut dyn Voice) -> Result<Text, Error> {
    if steps.is_empty() {
        return Ok(text!(
            "I did nothing, since I found no step in that. Tell me what to open, type or press.",
            "Não fiz nada, porque não encontrei aí nenhum passo. Diz-me o que abrir, escrever ou premir."
        ));
    }
    let only_opened = steps.iter().all(|step| step.verb == Verb::Open);
    if let Some(shown) = sums::display(screen).filter(|_| !only_opened && sums::has_keypad(screen)) {
        return Ok(text!("The calculator shows {shown}.", "A calculadora mostra {shown}."));
    }
    let Some(question) = steps.iter().rfind(|step| step.verb == Verb::Read) else {
        return Ok(text!("I carried out the steps that you asked for.", "Fiz os passos que pediste."));
    };
    let shown = clip(&screen_text(screen), SCREEN_CHARS);
    if terms::only(
        &question.object.written(),
        "what, is, does, says, say, written, text, document, screen, window, dialog, que, diz, está, escrito, ecrã",
    ) {
        return Ok(text!("The window says:\n{shown}", "A janela diz:\n{shown}"));
    }
    let question = clip(&question.whole.written(), SCREEN_CHARS);
    Ok(match extract(&format!("Text: {shown}\nQuestion: {question}"), voice)? {
        answer if answer.is_empty() => {
            text!("I couldn't find that in the window.", "Não encontrei isso na janela.")
        }
        answer => Text::verbatim(answer),
    })
}

fn screen_text(screen: &Observation) -> String {
    let lines = reachable(screen).filter_map(|(_, element)| {
        match (element.role, element.label.as_str(), element.text()) {
            (Role::Text | Role::Item | Role::Cell, label, "") => Some(label.to_owned()),
            (_, _, "") => None,
            (_, "", text) | (Role::Textarea, _, text) => Some(text.to_owned()),
            (_, label, text) => Some(format!("{label}: {text}")),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
