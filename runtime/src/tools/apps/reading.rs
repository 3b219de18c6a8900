//! Reading an element's text in pages, with or without its styles.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::{decline, on_window};
use super::editing::text_element;
use super::family::Apps;
use crate::action::{Action, Outcome};
use crate::screen::search::{TextAnswer, TextQuery};
use crate::screen::style::{Style, StyledRun};
use crate::screen::{Excerpt, READING_CHARS, Role};
use crate::text::Fault;
use crate::tools::signature::ELEMENT;
use crate::tools::{About, Context, Family, Found, Kind, Next, Report, Tool};
use crate::words::quote;
use crate::{marking, text};

/// Read a document or another element's value in full, also what is out of view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReadText {
    /// Default: the focused one, or the document
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
    /// A character offset
    #[serde(default)]
    pub from: u32,
    /// Also tell bold, italic, size, alignment and headings
    #[serde(default)]
    pub styles: bool,
}

impl Tool for ReadText {
    const ABOUT: About = About::new("read_text", &Apps, Kind::Look, ["Read", "Ler"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        on_window(context, found, |aim, _| {
            let target = Box::new(text_element(aim, self.element)?);
            if target.role == Role::Password {
                let why = text!("A password is never read.", "Uma palavra-passe nunca é lida.");
                return Ok(decline(context, Outcome::Refused, why).into());
            }
            Ok(Action::Read { target, from: self.from }.into())
        })
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Action::Read { target, from } = action else { return Apps.check(context, action, found) };
        let role = target.role.name();
        let plain = |excerpt: &Excerpt| page(excerpt, &format!("{role}: {}", quote(&excerpt.text)));
        match found {
            Found::Nothing if self.styles => Next::Document(target.handle, TextQuery::Styles(*from)),
            Found::Text(excerpt) => plain(excerpt).into(),
            Found::Document(TextAnswer::Styles(excerpt, runs)) if runs.is_empty() => {
                plain(excerpt).advising("The app tells of no styles in this text.").into()
            }
            Found::Document(TextAnswer::Styles(excerpt, runs)) => page(excerpt, &styled(role, runs)).into(),
            _ => Apps.check(context, action, found),
        }
    }
}

fn page(&Excerpt { start, total, .. }: &Excerpt, lines: &str) -> Report {
    // Its own length says nothing, as invisible marks and secrets have been taken out.
    let end = start.saturating_add(READING_CHARS).min(total);
    let summary = text!("Characters {start} to {end} of {total}", "Caracteres {start} a {end} de {total}");
    let mut view = marking::wrap(lines);
    if end < total {
        view += &format!("\nThere is more: call read_text with from={end}.");
    }
    // The numbers of the last list still hold, so the text goes beside it and doesn't replace it.
    Report::done(summary).quoting(view)
}

/// A line for each run, with how it differs from the longest.
fn styled(role: &str, runs: &[StyledRun]) -> String {
    let usual = runs.iter().max_by_key(|run| run.text.len()).map(|run| run.style.plain()).unwrap_or_default();
    let line = |run: &StyledRun| format!("\n{} {}", quote(&run.text), run.style.compared_to(&usual).en);
    let lines: String = runs.iter().map(|run| line(run).trim_end().to_owned()).collect();
    format!("{role}, in {} unless noted:{lines}", usual.compared_to(&Style::default()).en)
}
