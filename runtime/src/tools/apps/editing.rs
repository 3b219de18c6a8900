//! Selecting and replacing a phrase, wherever in a text it is.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::aim::{Aim, decline, may_see, on_window, send};
use super::family::Apps;
use crate::action::{Action, Gesture, Outcome, Performed};
use crate::gate::typing;
use crate::ids::Platform;
use crate::screen::diff::Change;
use crate::screen::naming::Named;
use crate::screen::readback::{Fate, ReadBack};
use crate::screen::replacement::Replacement;
use crate::screen::search::{Matches, Occurrence, Search, TextAnswer, TextQuery};
use crate::screen::tree::visible;
use crate::screen::{Element, Flags, Role};
use crate::text::{Fault, Text};
use crate::tools::signature::{ELEMENT, MAX_TYPED_CHARS, VERBATIM};
use crate::tools::{About, Context, Done, Family, Found, Goal, Inverse, Kind, Next, Report, Tool, from_json};
use crate::words::{clip, quote, quoted};
use crate::{fault, marking, text};

/// The most places that one call changes, and the most characters that it puts in or takes out of them all.
const MAX_PLACES: usize = 1_000;
const MAX_CHARS_IN_ALL: usize = 200_000;
/// How many places a result quotes, and how much of each.
const MAX_QUOTED: u32 = 5;
const MAX_QUOTED_CHARS: usize = 160;

/// Select a phrase of a document or field, even out of view, so that a command acts on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SelectText {
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub text: String,
    /// Default: the focused one, or the document
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
    /// Which occurrence, from 1
    #[schemars(range(min = 1))]
    pub nth: Option<u32>,
}

impl Tool for SelectText {
    const ABOUT: About = About::new("select_text", &Apps, Kind::Press, ["Select text", "Selecionar texto"]);

    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        Some(from_json(arguments)?).filter(|it: &Self| !it.text.is_empty()).ok_or_else(no_phrase)
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let wanted = self.nth.map_or(0..MAX_QUOTED, |nth| nth.saturating_sub(1)..nth);
        let sought = Sought { element: self.element, phrase: &self.text, wanted };
        let gesture = |target, found: &[Occurrence]| Gesture::SelectText {
            target,
            place: found.first().cloned().unwrap_or_default(),
        };
        sought.resolve(context, found, gesture, |Matches { count, found, .. }| match self.nth {
            None if *count > 1 => Some(text!(
                "Give nth to say which, or more of the words around it.",
                "Indica qual com nth, ou junta mais palavras em redor."
            )),
            Some(nth) if found.is_empty() => {
                Some(text!("There is no occurrence {nth}.", "Não existe a ocorrência {nth}."))
            }
            _ => None,
        })
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let (Some(Gesture::SelectText { place, .. }), Some(report)) =
            (action.gesture(), made(context, action, found))
        else {
            return Apps.check(context, action, found);
        };
        let it = quoted(&clip(&visible(&place.text), MAX_QUOTED_CHARS));
        Report { summary: text!("Selected {it}", "Selecionado {it}", it = it), ..report }.into()
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.text)
    }
}

/// Replace a phrase of a document or field, even out of view. What stays the same keeps its formatting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReplaceText {
    /// Exactly as it is there. It may span paragraphs
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub old: String,
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub new: String,
    /// Default: the focused one, or the document
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
    /// Every occurrence
    #[serde(default)]
    pub all: bool,
}

impl Tool for ReplaceText {
    const ABOUT: About = About::new("replace_text", &Apps, Kind::Write, ["Replace text", "Substituir texto"]);

    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        match from_json(arguments)? {
            Self { old, .. } if old.is_empty() => Err(no_phrase()),
            Self { old, new, .. } if old == new => Err(fault!(
                "\"old\" and \"new\" are the same, so there is nothing to change.",
                "\"old\" e \"new\" são iguais, por isso não há nada a mudar."
            )),
            call => Ok(call),
        }
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let longer = self.old.chars().count().max(self.new.chars().count()).max(1);
        let most = MAX_PLACES.min(MAX_CHARS_IN_ALL / longer) as u32;
        let wanted = 0..if self.all { most } else { MAX_QUOTED };
        let sought = Sought { element: self.element, phrase: &self.old, wanted };
        let gesture = |target, found: &[Occurrence]| Gesture::ReplaceText {
            target,
            replacements: found.iter().map(|it| Replacement::at(it.clone(), &self.old, &self.new)).collect(),
        };
        sought.resolve(context, found, gesture, |&Matches { count, .. }| match self.all {
            false if count > 1 => Some(text!(
                "Give more of the words around it, or \"all\": true for every one.",
                "Junta mais palavras em redor, ou \"all\": true para todas."
            )),
            true if count > most => Some(text!(
                "One call replaces up to {most} of this length. Use the app's own Find and Replace.",
                "Uma chamada substitui até {most} deste tamanho. Usa o Localizar e substituir da aplicação."
            )),
            _ => None,
        })
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let (Some(Gesture::ReplaceText { target, replacements }), Some(mut report)) =
            (action.gesture(), made(context, action, found))
        else {
            return Apps.check(context, action, found);
        };
        let change = |Replacement { old, new }: &Replacement| Change::Value {
            element: Named::of(target),
            value: visible(&format!("…{}…", old.with(&clip(new, MAX_QUOTED_CHARS)))),
        };
        report.changes.splice(..0, replacements.iter().take(MAX_QUOTED as usize).map(change));
        let lines = self.new.lines().map(str::trim).filter(|line| !line.is_empty());
        let read_back = Some(ReadBack::Read(lines.map(|line| (line.to_owned(), Fate::Exact)).collect()));
        let summary = match replacements.len() {
            1 => text!("Replaced, and read back", "Substituído, e confirmado"),
            count => text!(
                "Replaced in {count} places, and read back",
                "Substituído em {count} sítios, e confirmado"
            ),
        };
        Report { summary, read_back, ..report }.into()
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::writing(&self.new)
    }

    fn inverse(&self, done: &Done) -> Inverse {
        super::inverse::replaced(done)
    }
}

fn no_phrase() -> Fault {
    fault!(
        "The phrase to find is empty. Give words that are in the text, or use type_text in an empty one.",
        "A frase a procurar está vazia. Indica palavras que estejam no texto, ou usa type_text se ele estiver vazio."
    )
}

/// The report of a gesture that the executor has read back, less what the look says of its text: that is only the part
/// in view, which has moved.
fn made(context: &Context, action: &Action, found: Found) -> Option<Report> {
    let target = Named::of(action.targets().first()?);
    let (Some(Performed::Sent), Found::Screen(_)) = (&context.progress.performed, found) else { return None };
    let Next::End(mut report) = Apps.check(context, action, found) else { return None };
    report.changes.retain(|change| match change {
        Change::Value { element, .. } => *element != target,
        other => !other.is_minor(),
    });
    Some(Report { advice: Vec::new(), ..*report })
}

/// The element with this number, or else the focused one if it has text, or else the window's one document.
pub(super) fn text_element(aim: &Aim, number: Option<u32>) -> Result<Element, Fault> {
    if let Some(number) = number {
        return aim.element(number);
    }
    let has_text =
        |it: &&Element| matches!(it.role, Role::Field | Role::Textarea | Role::Password | Role::Terminal);
    let documents: Vec<_> = aim.now.elements.iter().filter(|it| it.role == Role::Textarea).collect();
    match (aim.now.focused().filter(has_text), &documents[..]) {
        (Some(only), _) | (None, &[only]) => Ok(only.clone()),
        (None, all) => Err(fault!(
            "No text has the focus, and the window has {count} text areas. Give the element's number.",
            "Nenhum texto tem o foco, e a janela tem {count} áreas de texto. Indica o número do elemento.",
            count = Text::verbatim(all.len().to_string())
        )),
    }
}

struct Sought<'a> {
    element: Option<u32>,
    phrase: &'a str,
    wanted: Range<u32>,
}

impl Sought<'_> {
    /// Looks, searches, and makes a gesture of what was found, unless there is an `objection` to how often it was.
    fn resolve(
        self,
        context: &Context,
        found: Found,
        gesture: impl Fn(Element, &[Occurrence]) -> Gesture,
        objection: impl Fn(&Matches) -> Option<Text>,
    ) -> Result<Next, Fault> {
        let (Found::Document(TextAnswer::Matches(matches)), Some(now)) = (found, &context.desktop.latest)
        else {
            return on_window(context, found, |aim, _| {
                let target = self.target(aim)?;
                let search =
                    TextQuery::Search(Search { phrase: self.phrase.to_owned(), wanted: self.wanted });
                Ok(match typing::refusal(&gesture(target.clone(), &[]), aim.now, context.gate.platform) {
                    Some(Fault(why)) => decline(context, Outcome::Refused, why).into(),
                    None => Next::Document(target.handle, search),
                })
            });
        };
        let fix = objection(matches);
        if matches.count > 0 && fix.is_none() {
            return send(context, Found::Screen(now), |aim| Ok(gesture(self.target(aim)?, &matches.found)));
        }
        on_window(context, Found::Screen(now), |aim, _| {
            Ok(match may_see(context) {
                true => self.miss(matches, fix.unwrap_or_default()).into(),
                // What is or isn't in a text may be told only to a model that may read it.
                false => Action::Read { target: Box::new(self.target(aim)?), from: 0 }.into(),
            })
        })
    }

    fn target(&self, aim: &Aim) -> Result<Element, Fault> {
        let target = text_element(aim, self.element)?;
        let is_sheet =
            aim.now.elements.iter().any(|it| it.is(Flags::IN_GRID)) && !target.is(Flags::IN_DIALOG);
        match target.role {
            _ if is_sheet => Err(fault!(
                "A sheet has cells, and no text to search. Use the tools for cells.",
                "Uma folha tem células, e não um texto onde procurar. Usa as ferramentas das células."
            )),
            Role::Field | Role::Textarea | Role::Password => Ok(target),
            _ => Err(fault!(
                "{it} is not a field or a document, so nothing was done.",
                "{it} não é um campo nem um documento, por isso nada foi feito.",
                it = Named::of(&target).subject()
            )),
        }
    }

    fn miss(&self, matches: &Matches, fix: Text) -> Report {
        let (it, Matches { count, total, .. }) = (quoted(&clip(self.phrase, 80)), matches);
        let why = match count {
            0 => text!(
                "{it} is not among the text's {total} characters, so nothing was done.",
                "{it} não está nos {total} caracteres do texto, por isso nada foi feito.",
                it = it
            ),
            1 => text!(
                "{it} is there once, and nothing was done.",
                "{it} aparece uma vez, e nada foi feito.",
                it = it
            )
            .then(fix),
            _ => text!(
                "{it} is there {count} times, and nothing was done.",
                "{it} aparece {count} vezes, e nada foi feito.",
                it = it
            )
            .then(fix),
        };
        let mut report = Report::failed(why);
        if *count == 0 {
            report = report
                .advising("Case, accents and punctuation must match: read_text gives the text as it is.");
        }
        if *count == 0 && matches.is_body {
            report = report.advising("Headers, footers, notes and frames were not searched.");
        }
        let line = |it: &Occurrence| quote(&visible(&it.with(&clip(&it.text, MAX_QUOTED_CHARS))));
        let places = (1..=MAX_QUOTED).zip(&matches.found).map(|(nth, it)| format!("{nth}: {}", line(it)));
        let lines: Vec<_> =
            places.chain(matches.nearest.iter().map(|it| format!("Nearest: {}", line(it)))).collect();
        if lines.is_empty() { report } else { report.quoting(marking::wrap(&lines.join("\n"))) }
    }
}
