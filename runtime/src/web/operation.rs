//! What the browser is asked to do, and what it answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Clearance, Navigation, Page, Phrase};
use crate::files::Stamp;
use crate::screen::Direction;
use crate::screen::Element;
use crate::stored::is_default;
use crate::text::Fault;

/// A web tool's call with its target found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageAction {
    /// `engine` is the search address, with `{query}` for the phrase.
    Search {
        engine: String,
        phrase: String,
    },
    Open(String),
    /// Read the page as it is now. If the browser has lost it, this address is loaded first.
    Read(String),
    Click(Element),
    Type {
        target: Element,
        text: String,
        submit: bool,
        /// What it takes the place of, if not everything.
        #[serde(default, skip_serializing_if = "is_default")]
        old: Option<Phrase>,
    },
    Scroll(Direction),
    /// Let the navigation that is being held go on.
    Follow(Navigation),
    Hover(Element),
    /// Scroll the pane that this element is, or is in.
    ScrollAt {
        target: Element,
        direction: Direction,
    },
    /// Give a file field this version of a file.
    Upload {
        target: Element,
        path: String,
        stamp: Stamp,
    },
    Select {
        target: Element,
        phrase: Phrase,
    },
}

impl PageAction {
    pub fn target(&self) -> Option<&Element> {
        match self {
            Self::Click(target)
            | Self::Hover(target)
            | Self::Type { target, .. }
            | Self::Select { target, .. }
            | Self::Upload { target, .. }
            | Self::ScrollAt { target, .. } => Some(target),
            Self::Search { .. } | Self::Open(_) | Self::Read(_) | Self::Scroll(_) | Self::Follow(_) => None,
        }
    }
}

/// An action, with what the page may do unasked in its wake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageOperation {
    pub act: PageAction,
    pub clearance: Clearance,
    /// The site of the page or the frame that it acts on.
    pub site: String,
    pub form: Option<Outgoing>,
    /// The file that it leads to is saved in the working folder, and not shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saves: bool,
}

impl PageOperation {
    pub fn new(act: PageAction, clearance: Clearance) -> Self {
        Self { act, clearance, site: String::new(), form: None, saves: false }
    }

    /// All the text that it types or submits, and to whom.
    pub fn contents(&self) -> (Option<String>, Vec<String>) {
        let fields = self.form.iter().flat_map(|form| &form.fields);
        let mut lines: Vec<_> = fields.map(|(label, value)| format!("{label}: {value}")).collect();
        if let PageAction::Type { text, .. } | PageAction::Upload { path: text, .. } = &self.act {
            lines.push(text.clone());
        }
        let recipients = self.form.iter().flat_map(|form| form.recipients.clone()).collect();
        ((!lines.is_empty()).then(|| lines.join("\n")), recipients)
    }
}

/// A form that an action submits, for its card.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    pub address: String,
    /// The label and the value of each field that shows.
    pub fields: Vec<(String, String)>,
    pub recipients: Vec<String>,
}

impl Outgoing {
    /// Whether an address carries one of its values. A short one counts only as a whole parameter.
    pub fn is_in(&self, address: &str) -> bool {
        let Ok(url) = url::Url::parse(address) else { return true };
        let after_host = super::address::decoded(&url[url::Position::BeforePath..]).replace('+', " ");
        self.fields.iter().any(|(_, value)| {
            url.query_pairs().any(|(_, sent)| sent == *value)
                || (value.chars().count() > 2 && after_host.contains(&value.replace('+', " ")))
        })
    }
}

/// How a page operation ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visit {
    Shown(Arc<Page>),
    /// The same page as was last shown, which is not stored twice.
    Same,
    /// The operation's clearance doesn't cover this navigation, which waits. `from` is the page that
    /// the operation acted on or had reached.
    Held {
        navigation: Navigation,
        from: Option<String>,
    },
    /// The search engine answered with a bot check.
    Blocked,
    /// The select has no such option, but has these.
    NoOption(Vec<String>),
    Failed(Fault),
    /// The page was acted on, and then couldn't be read.
    Unknown(Fault),
    Stopped,
}

impl Visit {
    pub fn is_a_page(&self) -> bool {
        matches!(self, Self::Shown(_) | Self::Same)
    }
}
