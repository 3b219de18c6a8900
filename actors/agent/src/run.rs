//! One pass over a task. The skills are written as plain sequences of calls and questions, and each reply runs
//! them from the start: what is on record is read back, and the first call that isn't ends the pass. So a resumed
//! task needs only its journal.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use ploy_ports::{Chat, Completion, CompletionError, Message, Sampling, Surroundings};
use ploy_runtime::event::Outcome;
use ploy_runtime::language::language;
use ploy_runtime::model::{Exchange, PlanStep, Prompt, Turn, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::Observation;
use ploy_runtime::screen::sheet::{Address, CellRange};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{Families, Kind, RawCall, about};
use ploy_runtime::web::Page;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::document::Document;
use crate::matching::same;
use crate::plan;
use crate::prompts::{CHECK, FewShot, OPTION};
use crate::step::Step;
use crate::window::shows_a_tip;

/// The most tokens of a reply that is a line or a few.
pub const SHORT: usize = 120;
/// The model's belief in an action above which it is done with no other evidence.
pub const SURE: f32 = 0.7;

/// Why a pass ends early.
pub enum Halt {
    Call(RawCall),
    /// The step can't be done, for this reason.
    Miss(Text),
    Model(CompletionError),
}

pub type Flow<T> = Result<T, Halt>;

pub fn miss<T>(why: Text) -> Flow<T> {
    Err(Halt::Miss(why))
}

pub struct Run<'a> {
    model: &'a mut dyn Completion,
    pub prompt: &'a Prompt,
    pub around: &'a Surroundings<'a>,
    pub request: &'a str,
    /// The request's language.
    pub lang: Lang,
    /// The conversation's earlier requests, each with its answer.
    pub earlier: Vec<(&'a str, &'a str)>,
    /// The last of those answers, unless it only reports what was done.
    pub found_earlier: &'a str,
    /// The window and the page as of the last call that this pass has reached.
    pub screen: Arc<Observation>,
    pub page: Arc<Page>,
    pub document: Document,
    /// The cells that this task last wrote, and those that the one before it did.
    pub written: Option<CellRange>,
    pub written_earlier: Option<CellRange>,
    /// Whatever is selected is this task's doing, and not the person's.
    pub has_selected: bool,
    /// The file that the conversation's earlier tasks last read, and the folder that they last listed.
    pub file_earlier: Option<String>,
    pub folder_earlier: Option<String>,
    pub last_call: Option<&'a Exchange>,
    pub steps: Vec<PlanStep>,
    /// What has been done or found so far, for the answer.
    pub told: Vec<Text>,
    /// The steps that the person has seen.
    shown_steps: Vec<PlanStep>,
    calls: VecDeque<&'a Exchange>,
    recorded: VecDeque<Value>,
    unrecorded: Vec<Value>,
}

impl<'a> Run<'a> {
    pub fn new(model: &'a mut dyn Completion, prompt: &'a Prompt, around: &'a Surroundings<'a>) -> Self {
        let (mut earlier, mut calls, mut lang, mut page) = (Vec::new(), VecDeque::new(), prompt.lang, None);
        let (mut found_earlier, mut file_earlier, mut folder_earlier) = ("", None, None);
        let mut written_earlier = None;
        for turn in &prompt.turns {
            match &**turn {
                Turn::Person(request) => {
                    earlier.push((request.as_str(), ""));
                    lang = language(request, lang);
                    page =
                        calls.drain(..).next_back().map_or(page, |last: &Exchange| last.shown.page.clone());
                }
                Turn::Call(exchange) => calls.push_back(exchange),
                Turn::Answer(answer) => {
                    earlier.last_mut().into_iter().for_each(|last| last.1 = answer.as_str());
                    let acts = |call: &&Exchange| {
                        about(&call.raw.name).is_some_and(|it| matches!(it.kind, Kind::Press | Kind::Write))
                    };
                    let last_path = |tools: &[&str]| {
                        let call = calls.iter().rfind(|it| {
                            it.outcome == Outcome::Done && tools.contains(&it.raw.name.as_str())
                        })?;
                        call.call.as_ref()?.arguments()["path"].as_str().map(str::to_owned)
                    };
                    file_earlier =
                        last_path(&["read_file", "query_table", "edit_file", "write_file"]).or(file_earlier);
                    folder_earlier = calls
                        .iter()
                        .find(|it| it.raw.name == "list_files")
                        .and_then(|it| it.call.as_ref()?.arguments()["path"].as_str().map(str::to_owned));
                    let mut writings = calls.iter().filter(|it| it.raw.name == "write_cells");
                    written_earlier = writings
                        .next()
                        .filter(|_| writings.next().is_none())
                        .and_then(|it| cells_written(it));
                    found_earlier =
                        if calls.iter().any(acts) || plan::is_a_miss(answer) { "" } else { answer };
                }
            }
        }
        let recorded =
            calls.iter().flat_map(|call| serde_json::from_str::<Vec<Value>>(&call.plan).unwrap_or_default());
        let (request, recorded) = (earlier.pop().unwrap_or_default().0, recorded.collect());
        let (screen, last_call, steps, told, shown_steps, unrecorded) = Default::default();
        let page = page.unwrap_or_default();
        Self {
            model,
            prompt,
            around,
            request,
            lang,
            earlier,
            found_earlier,
            screen,
            page,
            document: Document::Window,
            written: None,
            written_earlier,
            has_selected: false,
            file_earlier,
            folder_earlier,
            last_call,
            steps,
            told,
            shown_steps,
            calls,
            recorded,
            unrecorded,
        }
    }

    /// The reply that a pass comes to.
    pub fn utterance(self, text: String, call: Option<RawCall>) -> Utterance {
        let family = call.as_ref().and_then(|call| about(&call.name)).map(|about| about.family.id());
        Utterance {
            text,
            needs: family.filter(|&it| !self.prompt.families.contains(it)).map(Mode::of),
            calls: Vec::from_iter(call),
            plan: json!(self.unrecorded).to_string(),
            steps: if self.steps == self.shown_steps { Vec::new() } else { self.steps },
            ..Utterance::default()
        }
    }

    pub fn tell(&mut self, report: Text) {
        if !report.en.is_empty() {
            self.told.push(report);
        }
    }

    /// The tools that the task had when it began, which is all that a pass may go by.
    pub fn first_families(&mut self) -> Flow<Families> {
        let held = self.prompt.families.bits();
        self.remember(|_| Ok(held)).map(Families::from_bits_truncate)
    }

    /// Makes a call, however it ends.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Flow<&'a Exchange> {
        let Some(exchange) = self.calls.pop_front() else {
            return Err(Halt::Call(RawCall::new(tool, arguments)));
        };
        if exchange.raw.name != tool {
            return miss(other_version());
        }
        self.screen = exchange.shown.screen.clone().unwrap_or_default();
        self.page = exchange.shown.page.clone().unwrap_or_default();
        self.shown_steps.clone_from(&self.steps);
        self.last_call = Some(exchange);
        self.has_selected |= ["select_text", "select_cells"].contains(&tool);
        Ok(exchange)
    }

    /// Whether the latest call, if there was one, went through.
    pub fn has_gone_well(&self) -> bool {
        self.last_call.is_none_or(|it| it.outcome == Outcome::Done)
    }

    /// Makes a call that the step can't do without.
    pub fn act(&mut self, tool: &str, arguments: Value) -> Flow<&'a Exchange> {
        let tried = self.call(tool, arguments.clone())?;
        // It opens by itself, a moment after its app.
        if tried.outcome == Outcome::Failed && shows_a_tip(&self.screen) {
            done(self.call("press_keys", json!({ "keys": "escape" }))?)?;
            return done(self.call(tool, arguments)?);
        }
        done(tried)
    }

    pub fn click(&mut self, element: u32) -> Flow<()> {
        self.act("click", json!({ "element": element })).map(drop)
    }

    /// `cmd` is the platform's usual modifier.
    pub fn keys(&mut self, keys: &str) -> Flow<()> {
        self.act("press_keys", json!({ "keys": keys })).map(drop)
    }

    /// Waits a little for a text to show, unless the window is already as wanted.
    pub fn await_window(&mut self, text: &str, is_there: impl Fn(&Observation) -> bool) -> Flow<bool> {
        if !is_there(&self.screen) {
            self.call("wait", json!({ "seconds": 4, "for_text": text }))?;
        }
        Ok(is_there(&self.screen))
    }

    /// The person's answer.
    pub fn ask(&mut self, question: &Text, options: &[String]) -> Flow<&'a str> {
        let asked =
            self.call("ask_person", json!({ "question": question.get(self.lang), "options": options }))?;
        asked.answer.as_deref().ok_or_else(|| {
            Halt::Miss(text!(
                "I wasn't sure what you meant, and got no answer.",
                "Não tive a certeza do que querias, e não obtive resposta."
            ))
        })
    }

    /// Asks whether a change is the one that was meant, where only the model's word is for it.
    pub fn confirm(&mut self, question: Text) -> Flow<()> {
        let options = [text!("Yes", "Sim"), text!("No", "Não")].map(|it| it.get(self.lang).to_owned());
        if same(self.ask(&question, &options)?, &options[0]) {
            return Ok(());
        }
        miss(text!(
            "That wasn't what you meant, so I left it.",
            "Não era isso que querias, por isso não o fiz."
        ))
    }

    /// Works something out once, and has every later pass get the same.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        match self.recorded.pop_front() {
            Some(value) => T::deserialize(value).or_else(|_| miss(other_version())),
            None if !self.calls.is_empty() => miss(other_version()),
            None => work(self).inspect(|value| self.unrecorded.push(json!(value))),
        }
    }

    pub fn write(&mut self, prompt: &FewShot, message: &str, max_tokens: usize) -> Flow<String> {
        self.write_on(prompt, &[Message::User(message)], "", Sampling { max_tokens, repeat_penalty: 0.0 })
    }

    /// The model's reply after `prefill`. One that ran out of tokens is never used.
    pub fn write_on(
        &mut self,
        prompt: &FewShot,
        messages: &[Message],
        prefill: &str,
        sampling: Sampling,
    ) -> Flow<String> {
        let (text, cut_off) =
            self.draft(prompt, messages, prefill, sampling, &mut |_| ControlFlow::Continue(()))?;
        if cut_off { miss(too_much()) } else { Ok(text) }
    }

    /// The model's reply, and whether it ran out of tokens.
    pub fn draft(
        &mut self,
        prompt: &FewShot,
        messages: &[Message],
        prefill: &str,
        sampling: Sampling,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Flow<(String, bool)> {
        self.remember(|run| {
            let chat = Chat { messages, prefill, ..prompt.chat() };
            let reply = run.model.complete(&chat, sampling, watch).map_err(Halt::Model)?;
            tracing::debug!(prompt = prompt.name, ?messages, prefill, reply = reply.text);
            Ok((reply.text.trim().to_owned(), reply.cut_off))
        })
    }

    /// The index of the model's choice, and its belief in it.
    pub fn choose(
        &mut self,
        prompt: &FewShot,
        message: &str,
        prefill: &str,
        replies: &[&str],
    ) -> Flow<(usize, f32)> {
        self.remember(|run| {
            let chat = Chat { messages: &[Message::User(message)], prefill, ..prompt.chat() };
            let chosen = run.model.choose(&chat, replies).map_err(Halt::Model)?;
            tracing::debug!(
                prompt = prompt.name,
                asked = message,
                reply = replies[chosen.index],
                chosen.probability
            );
            Ok((chosen.index, chosen.probability))
        })
    }

    /// One of some things, by their names.
    pub fn pick<T: Copy>(&mut self, prompt: &FewShot, message: &str, among: &[(&str, T)]) -> Flow<T> {
        let names: Vec<_> = among.iter().map(|(name, _)| *name).collect();
        let (index, _) = self.choose(prompt, message, "", &names)?;
        among.get(index).map_or_else(|| miss(other_version()), |(_, thing)| Ok(*thing))
    }

    /// The model's choice for a step among some names, which are shown as `lines`, and its belief in it.
    pub fn among(&mut self, step: &Step, lines: &[String], names: &[String]) -> Flow<Option<(usize, f32)>> {
        if names.is_empty() {
            return Ok(None);
        }
        let replies: Vec<_> = names.iter().map(String::as_str).chain(["none"]).collect();
        let chosen =
            self.choose(&OPTION, &format!("{}\n{}", lines.join("\n"), step.asked()), "", &replies)?;
        Ok(Some(chosen).filter(|(index, _)| *index < names.len()))
    }

    /// Whether the model is sure that a request asks for an action.
    pub fn agrees(&mut self, request: &str, action: &str) -> Flow<bool> {
        self.belief_in(request, action).map(|belief| belief >= SURE)
    }

    /// Whether it finds that likelier than not, which is enough to second an action that it proposed.
    pub fn leans_to(&mut self, request: &str, action: &str) -> Flow<bool> {
        self.belief_in(request, action).map(|belief| belief > 0.5)
    }

    fn belief_in(&mut self, request: &str, action: &str) -> Flow<f32> {
        let message = format!("Request: {request}\nAction: {action}");
        self.choose(&CHECK, &message, "", &["yes", "no"])
            .map(|(index, belief)| if index == 0 { belief } else { 1.0 - belief })
    }
}

fn cells_written(exchange: &Exchange) -> Option<CellRange> {
    let arguments = exchange.call.as_ref().filter(|_| exchange.outcome == Outcome::Done)?.arguments();
    let (first, rows) =
        (CellRange::parse(arguments["at"].as_str()?).ok()?.first, arguments["rows"].as_array()?);
    let more = |count: usize| u32::try_from(count.checked_sub(1)?).ok();
    let (row, column) =
        (first.row + more(rows.len())?, first.column + more(rows.first()?.as_array()?.len())?);
    Some(CellRange { first, last: Address { row, column } })
}

/// The exchange, if its call went through. The task's notes and progress lines give the cause if not.
pub fn done(exchange: &Exchange) -> Flow<&Exchange> {
    match exchange.outcome {
        Outcome::Done => Ok(exchange),
        Outcome::Refused => miss(text!("The action was refused.", "A ação foi recusada.")),
        Outcome::Failed => {
            tracing::debug!(tool = exchange.raw.name, told = exchange.told, "a call failed");
            miss(exchange.summary.clone().unwrap_or_else(|| text!("The action failed.", "A ação falhou.")))
        }
        Outcome::Unknown | Outcome::Stopped => miss(text!(
            "I can't tell whether the action took effect, so I didn't repeat it.",
            "Não sei se a ação teve efeito, por isso não a repeti."
        )),
    }
}

pub fn too_much() -> Text {
    text!(
        "That is more than this model can write at once. Ask for it in parts.",
        "Isso é mais do que este modelo consegue escrever de uma vez. Pede-o por partes."
    )
}

fn other_version() -> Text {
    text!(
        "Another version of Ploy or another model began this task. Check the screen, and ask again for what is left.",
        "Esta tarefa foi começada por outra versão do Ploy ou por outro modelo. Vê o ecrã, e volta a pedir o que falta."
    )
}
