//! The strategies, over a stand-in for the model.

mod doubts;
mod macos;
mod skills;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use ploy_ports::{Chosen, Completed, Sampling};
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::CallId;
use ploy_runtime::model::{Exchange, Turn};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::{Observation, PictureFrame, Rect};
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Families, RawCall, parse};

use super::*;

/// Takes three bytes for a token. By default it knows nothing, so that what is done was decided in code.
#[derive(Clone, Default)]
pub struct StandIn {
    pub calls_tools: bool,
    /// What it replies to each kind of prompt, in turn.
    pub script: Option<Arc<Mutex<Vec<Scripted>>>>,
    /// The messages that it last completed.
    pub read: Arc<Mutex<String>>,
}

impl Completion for StandIn {
    fn abilities(&self) -> Abilities {
        Abilities { context_tokens: 8_000, calls_tools: self.calls_tools, vision: true, on_gpu: false }
    }

    fn count_tokens(&mut self, chat: &Chat) -> Result<usize, CompletionError> {
        Ok(format!("{:?}", chat.messages).len() / 3)
    }

    fn complete(
        &mut self,
        chat: &Chat,
        sampling: Sampling,
        _: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Completed, CompletionError> {
        if self.count_tokens(chat)? + sampling.max_tokens > self.abilities().context_tokens {
            return Err(CompletionError::TooLong);
        }
        *self.read.lock().unwrap() = format!("{:?}", chat.messages);
        let text = self.next(chat).unwrap_or_default().to_owned();
        let call = (!chat.tools.is_empty()).then(|| raw("click_at", r#"{"x": 500, "y": 100}"#));
        Ok(Completed { text, call, cut_off: false })
    }

    fn choose(&mut self, chat: &Chat, replies: &[&str]) -> Result<Chosen, CompletionError> {
        let scripted =
            self.next(chat).map(|wanted| replies.iter().position(|it| it.trim() == wanted).unwrap());
        Ok(Chosen { index: scripted.unwrap_or(0), probability: 1.0 })
    }
}

/// A prompt's name, and a reply to it.
pub type Scripted = (&'static str, &'static str);

impl StandIn {
    pub fn scripted(script: &[Scripted]) -> Self {
        Self { script: Some(Arc::new(Mutex::new(script.to_vec()))), ..Self::default() }
    }

    fn next(&self, chat: &Chat) -> Option<&'static str> {
        let mut script = self.script.as_ref()?.lock().unwrap();
        let place = script.iter().position(|(prompt, _)| *prompt == chat.prefix_name);
        Some(script.remove(place.unwrap_or_else(|| panic!("no reply for {}", chat.prefix_name))).1)
    }
}

impl LanguageModel for StandIn {
    fn name(&self) -> String {
        "Stand-in".into()
    }

    fn select(&mut self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<Option<Text>, Fault> {
        Ok(None)
    }

    fn open(&self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<Box<dyn Completion>, Fault> {
        Ok(Box::new(self.clone()))
    }
}

fn raw(name: &str, arguments: &str) -> RawCall {
    RawCall { name: name.into(), arguments: arguments.into() }
}

fn done(raw: RawCall, [remark, plan]: [&str; 2], view: &str) -> Turn {
    let (call, outcome) = (parse(&raw, Families::all(), Default::default()).ok(), Outcome::Done);
    let [remark, plan, told, view] = [remark, plan, "Done.", view].map(String::from);
    Turn::Call(Exchange {
        summary: None,
        id: CallId(1),
        remark,
        plan,
        raw,
        call,
        outcome,
        told,
        view,
        answer: None,
        data: Default::default(),
        shown: Default::default(),
    })
}

/// The reply, and what the model read for it.
fn reply(calls_tools: bool, mode: Mode, turns: &[Turn]) -> Result<(Utterance, String), Fault> {
    let frame = PictureFrame { area: Rect { x: 0, y: 0, width: 1, height: 1 }, width: 1440, height: 500 };
    let screen = Some(Arc::new(Observation { picture: Some(frame), ..Observation::default() }));
    let prompt = Prompt {
        families: mode.families(),
        screen,
        turns: turns.iter().cloned().map(Arc::new).collect(),
        ..Prompt::default()
    };
    let (stop, catalogue, model) =
        (Stop::new(), Default::default(), StandIn { calls_tools, ..StandIn::default() });
    let around =
        Surroundings { catalogue: &catalogue, person: &(), picture: None, progress: &|_| {}, stop: &stop };
    let said = Agent::new(model.clone()).reply(&prompt, &around)?;
    let read = model.read.lock().unwrap().clone();
    Ok((said, read))
}

#[test]
fn the_declared_ability_picks_the_strategy() {
    for (calls_tools, tool) in [(true, "click_at"), (false, "observe")] {
        let mut agent = Agent::new(StandIn { calls_tools, ..StandIn::default() });
        let info = agent.prepare(&|_| {}, &Stop::new()).unwrap();
        assert_eq!((info.vision, info.menus), (calls_tools, !calls_tools));
        let (said, _) = reply(calls_tools, Mode::Computer, &[Turn::Person("click Send".into())]).unwrap();
        assert_eq!(said.calls[0].name, tool);
    }
}

#[test]
fn a_model_gets_back_its_words_and_its_own_point() {
    let request = Turn::Person("draw".into());
    let (mut said, _) = reply(true, Mode::Computer, std::slice::from_ref(&request)).unwrap();
    assert_eq!(said.calls[0].arguments, r#"{"x": 720, "y": 50}"#);
    let beside = ["First the pen.", ""];
    let (_, read) = reply(true, Mode::Computer, &[request, done(said.calls.remove(0), beside, "")]).unwrap();
    assert!(read.contains("First the pen.") && read.contains("500") && !read.contains("720"), "{read}");
}

#[test]
fn pages_and_history_are_shortened_until_they_fit_and_a_request_that_cannot_is_refused() {
    let page = "Uma frase qualquer da página. ".repeat(300);
    let opened = done(raw("open_page", r#"{"url": "https://a.example/"}"#), [""; 2], &page);
    let turns = [vec![Turn::Person("the request".into())], vec![opened; 10]].concat();
    let (_, read) = reply(true, Mode::Search, &turns).unwrap();
    assert!(read.contains("the request") && read.contains("Uma frase"));

    let fault = reply(true, Mode::Chat, &[Turn::Person(page.repeat(3))]).unwrap_err();
    assert!(format!("{fault:?}").contains("more than Stand-in can read"));
}

#[test]
fn a_guess_is_put_to_the_person_and_made_only_on_their_yes() {
    let confirmed = |answer: Option<Option<&str>>| {
        let mut turns = vec![Turn::Person("apaga a linha repetida da tabela".into())];
        if let (Some(answer), Turn::Call(asked)) = (answer, done(raw("ask_person", "{}"), [""; 2], "")) {
            turns.push(Turn::Call(Exchange { answer: answer.map(String::from), ..asked }));
        }
        let prompt = Prompt { turns: turns.into_iter().map(Arc::new).collect(), ..Prompt::default() };
        let (stop, catalogue, mut model) = (Stop::new(), Default::default(), StandIn::default());
        let around = Surroundings {
            catalogue: &catalogue,
            person: &(),
            picture: None,
            progress: &|_| {},
            stop: &stop,
        };
        match Run::new(&mut model, &prompt, &around).confirm(Text::verbatim("Ivo?")) {
            Err(Halt::Call(call)) => call.arguments,
            Err(_) => "left".into(),
            Ok(()) => "made".into(),
        }
    };
    assert!(confirmed(None).contains(r#"["Sim","Não"]"#));
    assert_eq!([Some("sim"), Some("Não"), None].map(|it| confirmed(Some(it))), ["made", "left", "left"]);
}
