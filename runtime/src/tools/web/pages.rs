//! Searching, and opening, reading and using a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::aim::{judge, on_element, open_page, unless_held};
use super::family::Web;
use super::{effects, rerun};
use crate::action::{Action, Direction};
use crate::fault;
use crate::text::Fault;
use crate::tools::signature::{ELEMENT, MAX_TYPED_CHARS, VERBATIM};
use crate::tools::{About, Context, Found, Goal, Kind, Misfit, Next, Present, Recorded, Tool};
use crate::web::reading::Part;
use crate::web::{self, PageAction, Phrase};

/// Search the web.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WebSearch {
    pub query: String,
}

impl Tool for WebSearch {
    const ABOUT: About = About::new("web_search", &Web, Kind::Browse, ["Search the web", "Pesquisar na web"]);

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        let act =
            PageAction::Search { engine: context.gate.rules.search_url.clone(), phrase: self.query.clone() };
        let is_known = context.web.results_for(&self.query).is_some();
        Ok(if is_known { Action::Recall.into() } else { judge(context, act) })
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        match context.web.results_for(&self.query).filter(|_| *action == Action::Recall) {
            Some(results) => effects::recall(results, false, &Part::default()),
            None => effects::check(context, action, found, false, |_| Part::default()),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.query)
    }

    fn refit(&self, _: &Recorded, _: &Present) -> Result<Value, Misfit> {
        Ok(Value::Null)
    }
}

/// Open a web page and read its text and numbered elements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OpenPage {
    /// An http or https address
    #[schemars(length(max = 8_000))]
    pub url: String,
}

impl Tool for OpenPage {
    const ABOUT: About = About::new("open_page", &Web, Kind::Browse, ["Open a page", "Abrir uma página"]);

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        Ok(judge(context, PageAction::Open(self.url.clone())))
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal { address: Some(&self.url), ..Goal::named(&Self::ABOUT, &self.url) }
    }

    fn refit(&self, _: &Recorded, _: &Present) -> Result<Value, Misfit> {
        Ok(Value::Null)
    }
}

/// Read more of the open page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReadPage {
    /// A character offset, as the last reading named
    pub from: Option<u32>,
    /// List from this element number
    pub elements_from: Option<u32>,
    /// Text to look for
    pub find: Option<String>,
}

impl Tool for ReadPage {
    const ABOUT: About = About::new("read_page", &Web, Kind::Browse, ["Read", "Ler"]);

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        open_page(context).map(|page| unless_held(context, page, PageAction::Read(page.url.clone())))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Self { from, elements_from, find } = self.clone();
        effects::check(context, action, found, false, |_| Part { from, elements_from, find })
    }
}

/// Click a link or button of the open page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageClick {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
}

impl Tool for PageClick {
    const ABOUT: About = About::new("page_click", &Web, Kind::Press, ["Click", "Clicar"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        // A search result is only an address.
        on_element(context, found, self.element, |target, is_live| match is_live {
            true => PageAction::Click(target),
            false => PageAction::Open(target.url.unwrap_or_default()),
        })
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_element(self.element, then, now)
    }
}

/// Fill a field of the open page. In a select, choose the option with that text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageType {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub text: String,
    /// Then submit its form
    #[serde(default)]
    pub submit: bool,
    /// Replace only this phrase of it. The rest keeps its formatting
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub old: Option<String>,
}

impl Tool for PageType {
    const ABOUT: About = About::new("page_type", &Web, Kind::Write, ["Type", "Escrever"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Self { element, text, submit, old } = self.clone();
        let old = old.filter(|text| !text.is_empty()).map(|text| Phrase { text, nth: None });
        on_element(context, found, element, |target, _| PageAction::Type { target, text, submit, old })
    }

    /// Typing that was to submit a form is not made up for by the typing alone.
    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal { kind: self.submit.then_some(Kind::Press), ..Goal::writing(&self.text) }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_element(self.element, then, now)
    }
}

/// Hold the pointer over an element of the open page, to show its submenu or its row's buttons.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageHover {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
}

impl Tool for PageHover {
    const ABOUT: About = About::new("page_hover", &Web, Kind::Browse, ["Hover", "Pousar o ponteiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        if open_page(context)?.kind != web::Kind::Html {
            return Err(fault!(
                "Results and documents show nothing under the pointer. Open a web page first.",
                "Resultados e documentos não mostram nada sob o ponteiro. Abre primeiro uma página."
            ));
        }
        on_element(context, found, self.element, |target, _| PageAction::Hover(target))
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_element(self.element, then, now)
    }
}

/// Scroll the open page, or one part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageScroll {
    pub direction: Direction,
    /// The part to scroll, or an element in it. Default: where the focus is
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
}

impl Tool for PageScroll {
    const ABOUT: About = About::new("page_scroll", &Web, Kind::Browse, ["Scroll", "Deslocar"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let (page, direction) = (open_page(context)?, self.direction);
        match self.element.filter(|_| page.kind == web::Kind::Html) {
            Some(number) => {
                on_element(context, found, number, |target, _| PageAction::ScrollAt { target, direction })
            }
            None => Ok(unless_held(context, page, PageAction::Scroll(direction))),
        }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        match self.element.filter(|_| then.page.kind == web::Kind::Html) {
            Some(number) => rerun::on_element(number, then, now),
            None => rerun::on_site(then, now, |_| Ok(Value::Null)),
        }
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        effects::check(context, action, found, false, Part::in_view)
    }
}

/// Go back to the previous page.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PageBack {}

impl Tool for PageBack {
    const ABOUT: About = About::new("page_back", &Web, Kind::Browse, ["Go back", "Voltar atrás"]);

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        let none = || fault!("There is no earlier page.", "Não há nenhuma página anterior.");
        let earlier = context.web.trail.last().ok_or_else(none)?;
        Ok(unless_held(context, earlier, PageAction::Open(earlier.url.clone())))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        effects::check(context, action, found, true, |_| Part::default())
    }
}
