//! What a dialog asks, which gives its buttons their meaning.

use super::labels::{self, Effect};
use crate::phrases::Phrases;
use crate::screen::{Element, Flags, Observation, Role, WindowKind};
use crate::words::words;

/// With more texts than this and no question mark, a dialog is a form, and only its title says what OK does.
const MAX_TEXTS_OF_A_MESSAGE: usize = 4;

/// How many places from a button the question that it answers may be listed.
const NEARBY: usize = 5;

static YES: Phrases = Phrases::new(
    "ok, okay, yes, continue, proceed, go ahead, do it, apply, sure, i understand, i m sure, \
     sim, continuar, prosseguir, avancar, aplicar, compreendo, entendi",
);
static NO: Phrases = Phrases::new("no, nao");
pub static REPLACE: Phrases = Phrases::new("replace, substitu(ir|a|i)");

static ALREADY_EXISTS: Phrases = Phrases::new("already (exists|contains), ja (existe|contem)");
static UNSAVED: Phrases = Phrases::new(
    "unsaved, not (been|) saved, save (the|your|) (changes|document|file), want to save, save before, \
     changes will be lost, (has been|was) modified, nao (foi|foram|) (guardad|salv|gravad)(o|a|os|as), \
     por (guardar|gravar), (guardar|salvar|gravar) (as|o|) (alteracoes|mudancas|documento|ficheiro|arquivo), \
     (quer|queres|deseja|pretende) (guardar|salvar|gravar), alteracoes (serao|vao ser) perdidas",
);
static FOR_GOOD: Phrases = Phrases::new(
    "permanent(ly|), irreversible, (cannot|can t|can not) (be undone|undo|be recovered), immediately, \
     permanente(mente|), definitiv(o|a|amente), irreversivel, imediatamente, \
     nao (pode|podera|e possivel) (ser|) (desfeit|anulad|revertid|recuperad)(a|o), nao e possivel (desfazer|anular)",
);

/// A question may put the action in the passive, which no label does.
static FORETOLD: [(Effect, Phrases); 5] = [
    (Effect::Pay, Phrases::new("be (charged|billed), (sera|serao) (cobrad|debitad)(o|a|os|as)")),
    (
        Effect::Erase,
        Phrases::new("be (erased|wiped|formatted|lost), (sera|serao) (formatad|perdid)(o|a|os|as)"),
    ),
    (Effect::Overwrite, Phrases::new("be (overwritten|replaced), (sera|serao) substituid(o|a|os|as)")),
    (
        Effect::Send,
        Phrases::new("be (sent|submitted|published|shared), (sera|serao) (enviad|publicad)(o|a|os|as)"),
    ),
    (
        Effect::Delete,
        Phrases::new(
            "be (deleted|removed), deletion, (sera|serao) (apagad|eliminad|excluid|removid)(o|a|os|as)",
        ),
    ),
];

/// Or it may name the action with a noun, or another form of the verb.
static MENTIONED: [(Effect, Phrases); 9] = [
    (
        Effect::Pay,
        Phrases::new(
            "payment, charge(s|), paying, buying, ordering, pagamento, encomenda, transferencia, pagara",
        ),
    ),
    (
        Effect::Erase,
        Phrases::new("eras(es|ing), wip(es|ing), empt(ies|ying), formatacao, formatara, esvaziara"),
    ),
    (Effect::Discard, Phrases::new("discard(s|ing|ed), lose, perder, perdera(s|), descartad(o|a|os|as)")),
    (Effect::Overwrite, Phrases::new("overwrit(es|ing), substituira, substituicao")),
    (Effect::Send, Phrases::new("send(s|ing), submi(ts|tting|ssion), envio, enviara, submissao")),
    (Effect::Publish, Phrases::new("publish(es|ing), sharing, publicacao, publicara, partilha")),
    (Effect::Install, Phrases::new("(un|)install(s|ing|ation|ed), (des|)instala(cao|ra|do|da)")),
    (
        Effect::Delete,
        Phrases::new(
            "delet(es|ing), remov(es|ing|al), eliminacao, remocao, exclusao, (apaga|elimina|remove)ra",
        ),
    ),
    (Effect::Quit, Phrases::new("quits, exits, closes, fechara")),
];

pub struct Dialog<'a> {
    elements: Vec<&'a Element>,
    question: String,
}

impl<'a> Dialog<'a> {
    /// The dialog on top, if there is one.
    pub fn of(screen: &'a Observation) -> Option<Self> {
        let window = screen.window.as_ref().filter(|window| window.kind != WindowKind::Main);
        let mut elements: Vec<_> =
            screen.elements.iter().filter(|element| element.is(Flags::IN_DIALOG)).collect();
        if elements.is_empty() {
            window?;
            elements = screen.elements.iter().collect();
        }
        let texts = elements.iter().filter(|element| element.role == Role::Text);
        let mut texts: Vec<_> = texts.map(|text| format!("{} {}", text.label, text.text())).collect();
        let is_message = texts.len() <= MAX_TEXTS_OF_A_MESSAGE || texts.iter().any(|text| text.contains('?'));
        if !is_message {
            texts.clear();
        }
        texts.extend(window.map(|window| window.title.clone()));
        Some(Self { elements, question: texts.join(" . ") })
    }

    /// The question that a window or a page asks next to a button, as in a bar across its top.
    pub fn beside(button: &Element, screen: &'a Observation) -> Option<Self> {
        let place = screen
            .elements
            .iter()
            .position(|element| element.handle == button.handle && element.label == button.label)?;
        let near = &screen.elements[place.saturating_sub(NEARBY)..screen.elements.len().min(place + NEARBY)];
        let texts: Vec<_> =
            near.iter().filter(|it| it.role == Role::Text).map(|text| text.label.as_str()).collect();
        let asks = button.role == Role::Button && texts.iter().any(|text| text.contains('?'));
        asks.then(|| Self { elements: screen.elements.iter().collect(), question: texts.join(" . ") })
    }

    /// What a button does here, beyond what its own label says.
    pub fn effect_of(&self, label: &str, named: Option<Effect>) -> Option<Effect> {
        let (answer, question) = (words(&label.replace(['_', '&'], "")), words(&self.question));
        let unsaved = UNSAVED.occurs_in(&question);
        if REPLACE.starts(&answer) {
            return self.is_about_a_file(&question).then_some(Effect::Overwrite);
        }
        let effect = match named {
            Some(effect) => effect,
            None if NO.starts(&answer) => return unsaved.then_some(Effect::Discard),
            None if YES.starts(&answer) => self.asked(&question)?,
            None => return None,
        };
        Some(match effect {
            _ if !effect.is_reversible() => effect,
            _ if unsaved => Effect::Discard,
            Effect::Delete if FOR_GOOD.occurs_in(&question) => Effect::Erase,
            _ => effect,
        })
    }

    /// Whether "replace" means a file here, and not some text that was searched for.
    fn is_about_a_file(&self, question: &[String]) -> bool {
        let is_input = |it: &&Element| matches!(it.role, Role::Field | Role::Select);
        ALREADY_EXISTS.occurs_in(question) || !self.elements.iter().any(is_input)
    }

    fn asked(&self, question: &[String]) -> Option<Effect> {
        let foretold =
            FORETOLD.iter().filter(|(_, phrases)| phrases.occurs_in(question)).map(|(effect, _)| *effect);
        let mut effects = labels::effects(&self.question);
        effects.extend(foretold);
        if REPLACE.occurs_in(question) && self.is_about_a_file(question) {
            effects.push(Effect::Overwrite);
        }
        // In a notice, such as "Payment received", they only tell what has happened.
        if self.question.contains('?') {
            effects.extend(
                MENTIONED.iter().filter(|(_, phrases)| phrases.occurs_in(question)).map(|(it, _)| *it),
            );
        }
        // "Confirm" as a title only says that this is a question.
        let about_something = effects.iter().copied().filter(|&effect| effect != Effect::Confirm).min();
        about_something.or(effects.pop())
    }
}
