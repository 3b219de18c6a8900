//! What a skill is given, and what it gives back.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::terms;
use ploy_runtime::words::{clip, one_line, words};

use crate::accounts::leans_on_another;

/// What came before a step, when that was to find something out.
pub const FOUND: &str = "look up the answer";
static ELLIPSIS: Phrases = Phrases::new(
    "same, too, as well, again, (what|how) about, answer, result, mesm(o|a), tambem, outra vez, resposta, resultado",
);
static POINTING_BACK: Phrases = Phrases::new(
    "it, its, that, them, those, there, he, him, his, she, her, they, sorry, actually, desculpa, same, too, also, as well, again, instead, (what|how) about, answer, result, \
     isso, (n|d|)ess(e|a)(s|), (n|d|)el(e|a)(s|), l(o|a)(s|), lhe(s|), ai, mesm(o|a), tambem, outra vez, afinal, \
     resposta, resultado",
);

#[derive(Clone, Copy, Default)]
pub struct Step<'a> {
    /// A stretch of the request.
    pub words: &'a str,
    /// What the model takes it to want, in plain English. Until it has said, the same words.
    pub wish: &'a str,
    /// Its words hold other wishes too.
    pub is_one_of_several: bool,
    /// The step or the request before it, which may say what "it" is.
    pub before: &'a str,
    /// The latest thing that was found out, worked out or written.
    pub result: &'a str,
}

impl Step<'_> {
    /// Without the words of other wishes, which a model would mix up with this one's.
    pub fn alone(&self) -> Self {
        let is_enough = self.is_one_of_several && !leans_on_another(self.wish);
        if is_enough { Self { words: self.wish, ..*self } } else { *self }
    }

    /// The line that tells the model what came before, if the step points back to it. Told of it needlessly, a
    /// model does it again.
    pub fn earlier(&self) -> String {
        // In Portuguese a pronoun hangs on its verb.
        let points_back = POINTING_BACK.occurs_in(&words(self.words)) || self.words.contains('-');
        let is_needed = points_back && !self.before.is_empty();
        if is_needed { format!("Earlier: {}\n", clip(self.before, 200)) } else { String::new() }
    }

    /// The same, only if the step says too little without it, as "and the second one too" does.
    pub fn left_unsaid(&self) -> String {
        if self.before == FOUND || ELLIPSIS.occurs_in(&words(self.words)) {
            self.earlier()
        } else {
            String::new()
        }
    }

    /// Whether some words of the model's only repeat what came before.
    pub fn is_repeated_by(&self, words: &str) -> bool {
        let (own, before) = (terms(&self.evidence()), terms(self.before));
        let count = |held: &[String]| terms(words).iter().filter(|term| held.contains(term)).count();
        self.before != FOUND && count(&own) == 0 && count(&before) > 0
    }

    /// The words by which code tells whether something was asked for.
    pub fn evidence(&self) -> String {
        format!("{}\n{}", self.words, self.wish)
    }

    /// As [`Self::asked`], with the model's own account.
    pub fn explained(&self) -> String {
        if self.wish == self.words { self.asked() } else { format!("{} ({})", self.asked(), self.wish) }
    }

    /// The lines that end a message to the model.
    pub fn asked(&self) -> String {
        format!("{}Request: {}", self.earlier(), self.words)
    }
}

pub struct Done {
    /// What happened, in words of Ploy's own, or the answer.
    pub report: Text,
    /// What a later step may carry elsewhere.
    pub text: Option<String>,
}

impl From<Text> for Done {
    fn from(report: Text) -> Self {
        Self { report, text: None }
    }
}

impl Done {
    pub fn answer(text: String) -> Self {
        Self { report: Text::verbatim(&text), text: Some(text) }
    }
}

pub fn no_way() -> Text {
    text!("I found no way to do that in this window.", "Não encontrei forma de o fazer nesta janela.")
}

pub fn unsure_of(name: &str) -> Text {
    text!("I couldn't tell what to do with {it}.", "Não percebi o que fazer com {it}.", it = named(name))
}

/// The question where only the model heard a removal in a request.
pub fn to_delete(what: Text) -> Text {
    text!("Delete {it}?", "Apago {it}?", it = what)
}

/// A name or a short text, as a report quotes it.
pub fn named(words: &str) -> Text {
    let words = clip(&one_line(words), 80);
    text!("“{words}”", "«{words}»")
}
