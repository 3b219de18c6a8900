//! Brings a document into view, or says why it can't be.

use ploy_runtime::screen::document::Document;
use ploy_runtime::screen::{Observation, Visibility, WindowKind};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{RawCall, renumber};
use serde_json::json;

const MAX_CALLS: usize = 6;

/// The calls that were made to find one document.
#[derive(Default)]
pub struct Search(Vec<RawCall>);

impl Search {
    /// Brings its app forward, once, if another is in front.
    pub fn raise(&mut self, document: &Document, now: &Observation) -> Option<RawCall> {
        let call = RawCall::new("open_app", json!({ "name": document.app.app.id }));
        let call = Some(call).filter(|it| now.in_front.is_some() && !self.0.contains(it));
        self.0.extend(call.clone());
        call
    }

    /// The next call to try. `now` is this task's latest list, and `is_in_its_app` says whether a plain look would be.
    pub fn next(
        &mut self,
        document: &Document,
        now: Option<&Observation>,
        is_in_its_app: bool,
    ) -> Result<RawCall, Text> {
        let observe = |arguments| RawCall::new("observe", arguments);
        let Document { app, window, .. } = document;
        let here = now.filter(|now| now.app.pid == app.pid);
        let ways: Vec<_> = match here {
            Some(now) if document.is_in_window_of(now) => {
                let tabs =
                    document.tabs_in(now).filter_map(|tab| renumber(tab, &now.elements, &now.elements).ok());
                tabs.map(|number| RawCall::new("click", json!({ "element": number }))).collect()
            }
            Some(now) => {
                // With another tab in front, its window has another title.
                let mut titles: Vec<_> =
                    now.other_windows.iter().filter(|it| !it.trim().is_empty()).collect();
                titles.sort_by_key(|title| !document.has_title(title));
                titles.into_iter().map(|title| observe(json!({ "window": title }))).collect()
            }
            None if is_in_its_app => vec![observe(json!({}))],
            // Of two processes of one app, its name finds the one on top, and a window's title the other.
            None => [&app.app.id, &window.title]
                .into_iter()
                .filter(|it| !it.is_empty())
                .map(|name| observe(json!({ "app": name })))
                .collect(),
        };
        let call = ways.into_iter().find(|it| !self.0.contains(it) && self.0.len() < MAX_CALLS);
        self.0.extend(call.clone());
        call.ok_or_else(|| why_not(document, here))
    }
}

pub fn shows(document: &Document, now: &Observation) -> bool {
    now.visibility == Visibility::Described && document.is_shown(now)
}

fn why_not(document: &Document, now: Option<&Observation>) -> Text {
    let is_covered = |now: &Observation| {
        now.window.as_ref().is_some_and(|it| it.kind != WindowKind::Main)
            && now.other_windows.iter().any(|it| document.has_title(it))
    };
    match now {
        Some(now) if document.is_in_window_of(now) && now.visibility == Visibility::Described => text!(
            "Its window shows something else now. Bring it back, and undo again.",
            "A sua janela mostra agora outra coisa. Volta a mostrá-lo, e anula de novo."
        ),
        Some(now) if document.is_in_window_of(now) => text!(
            "Its window is out of reach. Bring it forward, and undo again.",
            "A sua janela está inacessível. Trá-la para a frente, e anula de novo."
        ),
        Some(now) if is_covered(now) => text!(
            "A dialog is open over its window. Close that, and undo again.",
            "Há um diálogo aberto sobre a sua janela. Fecha-o, e anula de novo."
        ),
        _ => text!("Its window has closed.", "A sua janela foi fechada."),
    }
}
