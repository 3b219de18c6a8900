//! Plays a request against a described screen, with a stand-in for the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use ploy_ports::{Stop, Surroundings};
use ploy_runtime::apps::{Catalogue, Declaration, Name};
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::{CallId, Platform};
use ploy_runtime::model::{Data, Exchange, Prompt, Turn};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::menu::{Title, find_option};
use ploy_runtime::screen::{Element, Excerpt, Flags, MenuCommand, Observation, Role, Window};
use ploy_runtime::tools::{
    AskPerson, Call, ChooseMenu, Click, OpenApp, PressKeys, SetValue, TypeText, parse,
};
use serde_json::json;

use crate::planner::sheet::position;
use crate::planner::{AnswerCache, reply};
use crate::tests::StandIn;

/// The sections of a file of cases: each `## heading` with its lines.
pub fn sections(file: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    file.split("\n## ").skip(1).filter_map(|section| {
        let mut lines = section.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
        Some((lines.next()?, lines.collect()))
    })
}

pub fn unescaped(text: &str) -> String {
    text.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t")
}

fn catalogue() -> Catalogue {
    let apps = ["Mousepad", "FeatherPad", "Text Editor", "Galculator", "Thunar", "LibreOffice Calc"];
    let declared = |name: &str| Declaration {
        id: name.to_lowercase(),
        names: vec![Name { locale: String::new(), text: name.to_owned() }],
        ..Declaration::default()
    };
    Catalogue::new(apps.map(declared).into(), BTreeMap::new())
}

pub struct Play<'a> {
    /// The text of screens.txt, which explains its lines.
    screens: &'a str,
    screen: Observation,
    /// The calls that lead to another screen, and its name.
    leads: Vec<(&'a str, &'a str)>,
    /// The selects that refuse all but their options.
    options: Vec<(&'a str, &'a str)>,
    /// How each call that acts turns out.
    pub outcome: Outcome,
}

impl<'a> Play<'a> {
    pub fn on(screens: &'a str, name: &str) -> Self {
        let (leads, options) = Default::default();
        let mut play =
            Self { screens, screen: Observation::default(), leads, options, outcome: Outcome::Done };
        play.turn_to(name);
        play
    }

    fn turn_to(&mut self, name: &str) {
        self.screen = Observation { window: Some(Window::default()), ..Observation::default() };
        self.leads.clear();
        self.describe(name);
    }

    fn describe(&mut self, name: &str) {
        let (_, lines) = sections(self.screens).find(|(heading, _)| *heading == name).expect(name);
        for line in lines {
            let (line, flags) =
                line.strip_suffix('}').and_then(|line| line.rsplit_once(" {")).unwrap_or((line, ""));
            let flags = flags.split_whitespace().map(|flag| Flags::from_name(flag).unwrap()).collect();
            let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
            let (screen, (rest, group)) = (&mut self.screen, rest.split_once(" @ ").unwrap_or((rest, "")));
            let (label, value) =
                rest.split_once(":=").map_or((rest, ""), |(label, value)| (label.trim(), value.trim()));
            match kind {
                "like" => self.describe(rest),
                "after" => self.leads.push((label, value)),
                "options" => self.options.push((label, value)),
                "holds" => {
                    screen.elements.iter_mut().find(|it| it.role == Role::Textarea).unwrap().value =
                        Some(Excerpt::whole(unescaped(rest)))
                }
                "app" => {
                    (screen.app.app.id, screen.app.app.name) = (label.to_lowercase(), label.to_owned());
                    screen.app.app.categories = value.split_whitespace().map(str::to_owned).collect();
                }
                "window" => {
                    let kind = serde_json::from_value(json!(value)).unwrap_or_default();
                    screen.window = Some(Window { title: label.to_owned(), kind, ..Window::default() });
                }
                "commands" | "switches" => {
                    let (menu, titles) = rest.split_once(": ").unwrap();
                    screen.menus.extend(titles.split(" | ").map(|title| MenuCommand {
                        path: menu.split('>').chain([title]).map(str::to_owned).collect(),
                        flags,
                        checkable: kind == "switches",
                        ..MenuCommand::default()
                    }));
                }
                role => screen.elements.extend(label.split(" | ").map(|label| Element {
                    role: serde_json::from_value(json!(role)).unwrap(),
                    label: label.to_owned(),
                    value: (!value.is_empty()).then(|| Excerpt::whole(unescaped(value))),
                    flags,
                    group: group.to_owned(),
                    cell: position(&label.to_lowercase()),
                    ..Element::default()
                })),
            }
        }
    }

    /// Each call that is more than a look, in short, and then "miss" if the answer admits one.
    /// In `said`, `>>` comes before a follow-up, and `??` before the answer to a question.
    pub fn calls(mut self, said: &str) -> String {
        let mut prompt = Prompt { families: Mode::Computer.families(), ..Prompt::default() };
        let tasks: Vec<String> = said.split(" >> ").map(|request| self.task(&mut prompt, request)).collect();
        tasks.join(" >> ")
    }

    /// What the person is told at the end.
    pub fn answer(mut self, request: &str) -> String {
        let mut prompt = Prompt { families: Mode::Computer.families(), ..Prompt::default() };
        self.task(&mut prompt, request);
        let Some(Turn::Answer(answer)) = prompt.turns.last().map(|turn| &**turn) else { panic!("no answer") };
        answer.clone()
    }

    fn task(&mut self, prompt: &mut Prompt, said: &str) -> String {
        let (request, answer) =
            said.split_once(" ?? ").map_or((said, None), |(request, answer)| (request, Some(answer)));
        let (catalogue, stop, mut told) = (catalogue(), Stop::new(), Vec::new());
        let around = Surroundings { catalogue: &catalogue, picture: None, progress: &|_| {}, stop: &stop };
        prompt.turns.push(Arc::new(Turn::Person(request.into())));
        for _ in 0..120 {
            let said = reply(
                &mut StandIn { echoes: true, ..StandIn::default() },
                &mut AnswerCache::new(),
                prompt,
                &around,
            )
            .unwrap();
            let Some(raw) = said.calls.into_iter().next() else {
                let missed = ["I couldn't", "Não consegui", "I did nothing", "Não fiz nada"]
                    .iter()
                    .any(|words| said.text.starts_with(words));
                told.extend(missed.then(|| "miss".to_owned()));
                prompt.turns.push(Arc::new(Turn::Answer(said.text)));
                return told.join(" | ");
            };
            let call = parse(&raw, Mode::Computer.families(), Platform::Linux).unwrap();
            let refusal = self.refusal(&call);
            let short = refusal.is_none().then(|| self.apply(&call)).flatten();
            let (outcome, answer) = match call {
                _ if refusal.is_some() => (Outcome::Failed, None),
                Call::AskPerson(_) => (answer.map_or(Outcome::Refused, |_| Outcome::Done), answer),
                _ => (short.as_ref().map_or(Outcome::Done, |_| self.outcome), None),
            };
            told.extend(short);
            let (told, view, answer) = (String::new(), String::new(), answer.map(str::to_owned));
            let exchange = Exchange {
                id: CallId(0),
                remark: String::new(),
                plan: said.plan,
                raw,
                call: Some(call),
                outcome,
                told,
                view,
                answer,
                data: refusal.map_or(Data::None, Data::Options),
                shown: Default::default(),
            };
            prompt.turns.push(Arc::new(Turn::Call(exchange)));
            prompt.screen = Some(Arc::new(self.screen.clone()));
        }
        panic!("{request:?} never ended");
    }

    /// A select's options, when it lacks the one asked for.
    fn refusal(&self, call: &Call) -> Option<Vec<String>> {
        let Call::SetValue(SetValue { element, value }) = call else { return None };
        let label = &self.screen.numbered(*element)?.label;
        let (_, options) = self.options.iter().find(|(select, _)| select == label)?;
        let titles: Vec<_> =
            options.split(" | ").map(|text| Title { text: text.into(), enabled: true }).collect();
        find_option(&titles, value).unwrap().is_none().then(|| titles.into_iter().map(|it| it.text).collect())
    }

    fn apply(&mut self, call: &Call) -> Option<String> {
        let label = |number: &u32| {
            let Element { label, group, .. } = self.screen.numbered(*number).unwrap();
            if group.is_empty() { label.clone() } else { format!("{label} ({group})").trim().to_owned() }
        };
        let short = match call {
            Call::Observe(_) | Call::Wait(_) => return None,
            Call::OpenApp(OpenApp { name }) => format!("open {name}"),
            Call::Click(Click { element, count, .. }) => {
                label(element) + if *count > 1 { " twice" } else { "" }
            }
            Call::TypeText(TypeText { text, element, .. }) => {
                format!("{}={text}", element.as_ref().map(label).unwrap_or_default())
            }
            Call::SetValue(SetValue { element, value }) => format!("{}={value}", label(element)),
            Call::PressKeys(PressKeys { keys }) => keys.to_string(),
            Call::ChooseMenu(ChooseMenu { path }) => path.join(">"),
            Call::AskPerson(AskPerson { options, .. }) => {
                format!("ask {}", options.join(",")).trim().to_owned()
            }
            other => other.name().to_owned(),
        };
        if let Call::TypeText(TypeText { text, element, replace }) = call {
            let mut fields = (1..).zip(&mut self.screen.elements);
            let target =
                fields.find(|(number, field)| element.map_or(field.is(Flags::FOCUSED), |it| it == *number));
            if let Some((_, field)) = target {
                field.value =
                    Some(Excerpt::whole(if *replace { text.clone() } else { [field.text(), text].concat() }));
            }
        }
        if let Call::Click(Click { element, .. }) = call {
            let clicked = &mut self.screen.elements[*element as usize - 1];
            if clicked.role == Role::Checkbox {
                clicked.flags.toggle(Flags::CHECKED);
            }
        }
        if let Some((_, next)) = self.leads.iter().find(|(call, _)| *call == short) {
            self.turn_to(next);
        }
        Some(short)
    }
}
