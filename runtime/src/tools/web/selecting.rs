//! Selecting a phrase of a page's field or editor.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::aim::on_element;
use super::family::Web;
use super::rerun;
use crate::text::Fault;
use crate::tools::signature::{ELEMENT, MAX_TYPED_CHARS, VERBATIM};
use crate::tools::{About, Context, Found, Goal, Kind, Misfit, Next, Present, Recorded, Tool};
use crate::web::{PageAction, Phrase};

/// Select a phrase in a field or editor of the open page, so that a toolbar's button acts on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageSelect {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[schemars(length(max = MAX_TYPED_CHARS), extend("format" = VERBATIM))]
    pub text: String,
    /// Which occurrence, from 1
    #[schemars(range(min = 1))]
    pub nth: Option<u32>,
}

impl Tool for PageSelect {
    const ABOUT: About = About::new("page_select", &Web, Kind::Browse, ["Select text", "Selecionar texto"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let phrase = Phrase { text: self.text.clone(), nth: self.nth };
        on_element(context, found, self.element, |target, _| PageAction::Select { target, phrase })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.text)
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_element(self.element, then, now)
    }
}
