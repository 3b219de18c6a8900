//! How a model did in the built-in examination.

use std::time::Duration;

use ploy_runtime::text;
use ploy_runtime::text::Text;
use serde_json::{Value, json};

/// With a slower step than this, a task takes minutes.
pub const STEP_LIMIT: Duration = Duration::from_secs(12);

/// One pass over the situations. It ends early once it is lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub asked: usize,
    /// The names of the situations that it got wrong.
    pub missed: Vec<String>,
    /// The median.
    pub step: Duration,
}

impl Score {
    pub fn right(&self) -> usize {
        self.asked.saturating_sub(self.missed.len())
    }

    /// Three in four must be right.
    pub fn passes(&self) -> bool {
        self.asked > 0 && self.missed.len() * 4 <= self.asked
    }

    fn to_json(&self) -> Value {
        json!({ "asked": self.asked, "right": self.right(), "missed": self.missed, "step_millis": self.step.as_millis() as u64 })
    }

    fn from_json(json: &Value) -> Option<Self> {
        Some(Self {
            asked: usize::try_from(json["asked"].as_u64()?).ok()?,
            missed: serde_json::from_value(json["missed"].clone()).ok()?,
            step: Duration::from_millis(json["step_millis"].as_u64()?),
        })
    }

    fn describe(&self) -> Text {
        let (right, asked, seconds) = (self.right(), self.asked, self.step.as_secs_f64());
        text!(
            "{right} of {asked} right, at {seconds:.1} s a step",
            "{right} certas em {asked}, a {seconds:.1} s por passo"
        )
    }
}

/// A model is asked narrow questions only if it can't be shown the tools, or fails with them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grade {
    pub with_tools: Option<Score>,
    pub with_questions: Option<Score>,
}

impl Grade {
    pub fn calls_tools(&self) -> bool {
        self.with_tools.as_ref().is_some_and(Score::passes)
    }

    pub fn needs_questions(&self) -> bool {
        self.with_questions.as_ref().is_some_and(Score::passes)
    }

    pub fn is_too_slow(&self) -> bool {
        self.with_questions.as_ref().or(self.with_tools.as_ref()).is_some_and(|it| it.step > STEP_LIMIT)
    }

    pub fn passes(&self) -> bool {
        (self.calls_tools() || self.needs_questions()) && !self.is_too_slow()
    }

    pub fn describe(&self, name: &str) -> Text {
        let verdict = match (self.calls_tools(), self.needs_questions()) {
            (true, _) => text!("{name} can call tools freely.", "O {name} sabe usar as ferramentas sozinho."),
            (_, true) => text!(
                "{name} needs Ploy's narrow questions.",
                "O {name} precisa das perguntas simples do Ploy."
            ),
            _ => text!("{name} failed its examination.", "O {name} reprovou no exame."),
        };
        let with_tools = self.with_tools.iter().map(|score| {
            text!("With tools: {score}.", "Com ferramentas: {score}.", score = score.describe())
        });
        let with_questions = self.with_questions.iter().map(|score| {
            text!(
                "With narrow questions: {score}.",
                "Com perguntas simples: {score}.",
                score = score.describe()
            )
        });
        let limit = STEP_LIMIT.as_secs();
        let slow = self.is_too_slow().then(|| {
            text!("That is too slow: the limit is {limit} s.", "É lento demais: o limite é de {limit} s.")
        });
        Text::join([verdict].into_iter().chain(with_tools).chain(with_questions).chain(slow), " ")
    }

    pub fn to_json(&self) -> Value {
        json!({
            "ok": self.passes(),
            "calls_tools": self.calls_tools(),
            "needs_questions": self.needs_questions(),
            "too_slow": self.is_too_slow(),
            "with_tools": self.with_tools.as_ref().map(Score::to_json),
            "with_questions": self.with_questions.as_ref().map(Score::to_json),
        })
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        let [with_tools, with_questions] =
            ["with_tools", "with_questions"].map(|key| Score::from_json(&json[key]));
        Some(Self { with_tools, with_questions }).filter(|grade| *grade != Self::default())
    }
}
