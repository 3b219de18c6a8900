//! Decides the next move for one step on the desktop.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::apps::{App, Resolution};
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::model::Exchange;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Observation, Role, Visibility};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{AskPerson, Call, Observe, OpenApp, PressKeys, Wait};
use ploy_runtime::words::{clip, one_line, words};

use super::conditions::is_put_off;
use super::controls::{Control, Found, Naming, controls, has_dialog};
use super::fields::Fields;
use super::plan::{Planner, app_name, window_name};
use super::plan_step::PlanStep;
use super::research::Finding;
use super::sentence::{QUOTE, Sentence};
use super::verbs::Verb;
use super::writing::names_a_kind;
use super::{Task, keypad, terms};

const WAIT_MILLIS: u32 = 3_000;

/// "In the editor" means the one on screen, whichever is the default.
static KINDS_OF_APP: [(&str, Phrases); 4] = [
    ("TextEditor", Phrases::new("(text|) editor, editor de texto")),
    ("Calculator", Phrases::new("calculator, calculadora")),
    ("FileManager", Phrases::new("file manager, gestor de ficheiros")),
    ("Spreadsheet", Phrases::new("spreadsheet, folha de calculo")),
];
static TIP: Phrases = Phrases::new("tip of the day, (dica|sugestao) do dia");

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
pub struct StepOnScreen<'a> {
    pub task: &'a Task<'a>,
    pub planner: &'a Planner<'a>,
    pub step: &'a PlanStep,
    pub part: usize,
    pub screen: &'a Observation,
    /// The calls already made for this very part, the latest first.
    pub tried: &'a [&'a Exchange],
    /// What the web said, when the task looked something up first.
    pub finding: Option<&'a Finding>,
}

impl StepOnScreen<'_> {
    pub fn platform(&self) -> Platform {
        self.task.prompt.platform
    }

    /// What the person answered when asked about this part.
    pub fn answer(&self) -> Option<&str> {
        self.tried.iter().find_map(|exchange| exchange.answer.as_deref())
    }

    /// Asks, but only once.
    pub fn ask(&self, question: Text, options: Vec<String>, otherwise: Text) -> Move {
        if self.tried.iter().any(|exchange| matches!(exchange.call, Some(Call::AskPerson(_)))) {
            return Move::Miss(otherwise);
        }
        Move::First(Call::AskPerson(AskPerson { question: question.get(self.task.lang).to_owned(), options }))
    }

    /// Gives what the last action brings up one chance to show.
    pub fn wait_for(&self, text: &str) -> Option<Move> {
        let acted = self.task.calls.last().is_some_and(|last| !only_looks(last));
        let wait = Call::Wait(Wait { millis: WAIT_MILLIS, for_text: Some(clip(text, 60)) });
        (acted && self.tried.is_empty() && !text.trim().is_empty()).then_some(Move::First(wait))
    }

    /// A shortcut in which `cmd` is the platform's usual modifier.
    pub fn keys(&self, spelling: &str) -> Option<Call> {
        Shortcut::parse(spelling, self.platform()).ok().map(|keys| Call::PressKeys(PressKeys { keys }))
    }

    /// Whether a name may mean the app on screen.
    pub fn is_in_use(&self, name: &str) -> bool {
        let in_use = |app: &App| app.id == self.screen.app.app.id && self.screen.window.is_some();
        let is_its_kind =
            |(category, names): &(&str, Phrases)| self.declares(category) && names.is_all_of(&words(name));
        match self.planner.catalogue.resolve(name, self.task.lang, None) {
            _ if self.screen.window.is_some() && KINDS_OF_APP.iter().any(is_its_kind) => true,
            Resolution::Found(app) => in_use(&app),
            Resolution::Several(apps) | Resolution::Missing(apps) => {
                apps.iter().any(|offer| in_use(&offer.app))
            }
        }
    }

    pub fn declares(&self, category: &str) -> bool {
        self.screen.app.app.categories.iter().any(|other| other == category)
    }

    /// Puts away the tip that an app shows as it starts, unless the step is about it.
    fn past_a_tip(&self) -> Option<Move> {
        let escape =
            self.keys("escape").filter(|escape| shows_a_tip(self.screen) && !self.has_tried(escape))?;
        let is_answered = matches!(self.find(&self.step.object, &controls(self.screen)), Found::One(_));
        (!is_answered && self.step.verb != Verb::Read).then_some(Move::First(escape))
    }

    pub fn has_tried(&self, call: &Call) -> bool {
        self.tried.iter().any(|exchange| exchange.call.as_ref() == Some(call))
    }

    /// The title of the window on screen, and its app's name.
    pub fn title(&self) -> String {
        format!(
            "{}, {}",
            self.screen.window.as_ref().map_or("", |window| &window.title),
            self.screen.app.app.name
        )
    }

    fn is_on_screen(&self, name: &Sentence) -> bool {
        !terms::meaningful_terms(&name.text()).is_empty() && terms::only(&name.text(), &self.title())
    }

    /// Turns to the window that the step names, if that is not the one on screen.
    fn other_window(&self) -> Option<Move> {
        let name = &self.step.window;
        let is_titled = name.is_capitalised(0) || name.position(QUOTE).is_some();
        if !is_titled || self.part > 0 || self.is_on_screen(name) {
            return None;
        }
        let is_own = self.screen.other_windows.iter().any(|title| terms::only(&name.text(), title));
        let (app, window) = if is_own { (None, Some(name.text())) } else { (Some(name.text()), None) };
        let look = Call::Observe(Observe { app, window, from: None, find: None });
        (!self.has_tried(&look)).then_some(Move::First(look))
    }

    /// Turns to the tab that the step names.
    fn other_tab(&self) -> Option<Move> {
        let name = Some(&self.step.tab).filter(|name| !name.is_empty() && self.part == 0)?;
        let controls = controls(self.screen);
        let tabs = controls.iter().filter(|control| control.role == Some(Role::Tab));
        match Naming::new(&name.text(), "").find(tabs, &[]) {
            Found::One(tab) if tab.flags.contains(Flags::SELECTED) || self.has_tried(&tab.call) => None,
            Found::One(tab) => Some(Move::First(tab.call.clone())),
            Found::Perhaps(_) => {
                Some(Move::Miss(text!("I found no such tab.", "Não encontrei esse separador.")))
            }
        }
    }

    fn open(&self) -> Move {
        let name = app_name(&self.step.object);
        // An app with no declaration can't be opened, but may be there already.
        let is_there =
            self.screen.window.is_some() && !self.planner.is_app(&name) && self.is_on_screen(&name);
        if is_there || (self.step.implied && self.is_in_use(&name.text())) {
            return Move::Done;
        }
        Move::Last(Call::OpenApp(OpenApp { name: clip(&one_line(&name.text()), 100) }))
    }

    pub fn decide(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let step = self.step;
        if names_an_app(self.planner, step) {
            return Ok(self.open());
        }
        if step.verb == Verb::Refrain {
            let controls = controls(self.screen);
            let says_it = |control: &&Control| {
                control.role == Some(Role::Button)
                    && terms::terms(&control.name) == terms::terms(&step.whole.written())
            };
            let button =
                controls.iter().find(says_it).filter(|_| self.task.calls.iter().all(|call| only_looks(call)));
            return Ok(button.map_or(Move::Done, |button| Move::Last(button.call.clone())));
        }
        if is_put_off(step) {
            return Ok(Move::Miss(text!(
                "With this small model I can't weigh a condition or wait for a time. Ask me when it holds.",
                "Com este modelo pequeno não avalio condições nem espero por uma hora marcada. Pede-me na altura."
            )));
        }
        if let Some(moved) = self.other_window() {
            return Ok(moved);
        }
        if let Some(moved) = self.past_a_tip().or_else(|| self.on_files()) {
            return Ok(moved);
        }
        if self.is_on_screen(&step.place) && Fields::on(self.screen).named(&step.place).is_none() {
            return StepOnScreen { step: &PlanStep { place: Sentence::default(), ..step.clone() }, ..*self }
                .decide(model);
        }
        if step.verb != Verb::Open
            && !matches!(self.screen.visibility, Visibility::Described | Visibility::Undescribed)
        {
            return Ok(Move::Miss(text!(
                "I can't see a window to do it in. Bring it to the front, or name the app.",
                "Não vejo uma janela onde o fazer. Trá-la para a frente, ou diz o nome da aplicação."
            )));
        }
        let readings = [
            Self::other_tab,
            Self::calculate,
            Self::on_whole_text,
            Self::edit,
            Self::command_with_a_value,
            Self::as_a_label,
        ];
        if let Some(moved) = readings.iter().find_map(|reading| reading(self)) {
            return Ok(moved);
        }
        if let Some(moved) = self.on_sheet(model)? {
            return Ok(moved);
        }
        Ok(match step.verb {
            Verb::Press | Verb::Open | Verb::TurnOn if self.chooses_values() => self.write(model)?,
            // "Go to the Order window."
            Verb::Open if window_name(&step.object).is_some_and(|name| self.is_on_screen(&name)) => {
                Move::Done
            }
            Verb::Open => self.visit().or_else(|| self.open_control()).unwrap_or_else(|| self.open()),
            Verb::Write | Verb::Compose | Verb::Fill => self.write(model)?,

            Verb::TurnOn | Verb::TurnOff | Verb::Command => match self.closing_order() {
                Some((head, _)) if self.part == 0 => goes_on(StepOnScreen { step: &head, ..*self }.press()),
                Some((_, tail)) => StepOnScreen { step: &tail, part: self.part - 1, ..*self }.press(),
                None => self.press(),
            },
            Verb::Press => self.press(),
            Verb::Calculate if keypad::has_keypad(self.screen) => Move::Miss(not_understood()),
            // "Do a note to the dairy."
            Verb::Calculate if names_a_kind(&step.object) => {
                StepOnScreen { step: &PlanStep { verb: Verb::Compose, ..step.clone() }, ..*self }
                    .write(model)?
            }
            Verb::Calculate => self.press(),
            Verb::Save => self.save(),
            Verb::Clear | Verb::Replace => self.press(),
            Verb::Scroll => self.scroll(),
            Verb::Search => self.search(),
            Verb::Read | Verb::Refrain => Move::Done,
            Verb::Unknown => self.interpret(model)?,
        })
    }
}

pub fn names_an_app(planner: &Planner, step: &PlanStep) -> bool {
    step.verb == Verb::Open && planner.is_app(&app_name(&step.object))
}

pub fn only_looks(exchange: &Exchange) -> bool {
    matches!(exchange.call, Some(Call::Observe(Observe { app: None, window: None, .. }) | Call::Wait(_)))
}

pub fn shows_a_tip(screen: &Observation) -> bool {
    has_dialog(screen) && screen.window.as_ref().is_some_and(|window| TIP.occurs_in(&words(&window.title)))
}

pub fn failure(exchange: &Exchange) -> Text {
    match (exchange.outcome, &exchange.call) {
        (_, Some(Call::AskPerson(_))) => text!(
            "I wasn't sure what you meant, and got no answer.",
            "Não tive a certeza do que querias, e não obtive resposta."
        ),
        (_, Some(Call::OpenApp(_))) => {
            text!("No such app was opened.", "Não foi aberta nenhuma aplicação com esse nome.")
        }
        (_, Some(Call::Observe(_))) => text!("I can't see that window.", "Não vejo essa janela."),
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

pub fn admission(step: Option<&PlanStep>, reason: &Text) -> Text {
    let step = step.map(|step| clip(&one_line(&step.whole.trimmed().written()), 80)).unwrap_or_default();
    text!(
        "I couldn't do “{step}”, and stopped there. {reason}",
        "Não consegui fazer «{step}», e parei aí. {reason}",
        reason = reason
    )
}

/// The move for one item of several.
pub fn goes_on(moved: Move) -> Move {
    match moved {
        Move::Last(call) => Move::More(call),
        Move::Done => Move::Skip,
        other => other,
    }
}
