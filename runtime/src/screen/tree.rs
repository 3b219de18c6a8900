//! From an app's tree, as an adapter read it, to the list of elements that the model is shown.

mod documents;
mod kinds;
mod labels;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::style::Caret;
use super::{Element, Excerpt, Flags, Handle, MAX_ELEMENTS, MAX_VALUE_CHARS, Rect, Role};
use crate::secrets::holds_secret;
use crate::text;
use crate::text::Lang;
use crate::words::{clip, is_invisible, one_line};

pub use documents::{document_address, language_tag};
pub use kinds::{names_a_password, names_payment_details, window_kind};
pub use labels::icon_name;

/// The most characters of a control's label.
const MAX_LABEL_CHARS: usize = 200;
/// What an element learns from those around it.
const INHERITED: Flags =
    Flags::IN_DIALOG.union(Flags::IN_PAGE).union(Flags::IN_GRID).union(Flags::IN_DEVTOOLS).union(IN_BARS);
const IN_BARS: Flags = Flags::IN_TOOLBAR.union(Flags::IN_STATUS_BAR);

/// One of the buttons that every window has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowButton {
    Close,
    Minimise,
    Maximise,
    FullScreen,
}

impl WindowButton {
    pub fn label(self, lang: Lang) -> String {
        let label = match self {
            Self::Close => text!("Close the window", "Fechar a janela"),
            Self::Minimise => text!("Minimise the window", "Minimizar a janela"),
            Self::Maximise => text!("Maximise the window", "Maximizar a janela"),
            Self::FullScreen => text!("Full screen", "Ecrã inteiro"),
        };
        label.get(lang).to_owned()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Only holds others. Its name or hint may tell them apart.
    #[default]
    Group,
    /// A paragraph or a heading, whose runs of text read as one.
    Paragraph,
    /// A dialog or a sheet.
    Dialog,
    /// An open menu or a drop-down list.
    Popup,
    /// Elements of little interest, such as a spreadsheet's empty cells. They come last.
    Spare,
    /// A large area that draws its content itself, and says nothing of it.
    Undescribed,
    WindowButton(WindowButton),
    Control(Role),
}

/// A node of an app's tree, with the toolkit's own terms already translated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub handle: Handle,
    pub kind: Kind,
    pub name: String,
    /// A tooltip, a description or a placeholder, which serves where there is no name.
    pub hint: String,
    /// What the app's code calls it, such as a form field's `name`, or an icon's class or file.
    pub identifiers: String,
    pub value: Option<Excerpt>,
    /// Several nodes may claim `FOCUSED`. An adapter that knows better clears the others.
    pub flags: Flags,
    pub bounds: Option<Rect>,
    pub cell: Option<(u32, u32)>,
    /// Where a link leads.
    pub url: Option<String>,
    /// The address of the web document that starts here, as the browser gives it.
    pub document: String,
    /// The language that this document declares.
    pub language: String,
    /// As [`Element::selected`], wherever the focus is.
    pub selected: u32,
    pub caret: Option<Box<Caret>>,
    pub children: Vec<Node>,
}

impl Node {
    /// This node and all those under it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// What a person would call it: its name, else the texts on it, else its hint.
    pub fn label(&self) -> String {
        let candidates = [self.name.clone(), self.inner_text(), self.hint.clone()];
        candidates.iter().map(|label| tidy(label)).find(|label| !label.is_empty()).unwrap_or_default()
    }

    fn inner_text(&self) -> String {
        if !self.name.trim().is_empty() || !takes_inner_text(self.kind) {
            return String::new();
        }
        let mut texts = Vec::new();
        self.children.iter().for_each(|child| child.collect_texts(&mut texts));
        texts.dedup();
        texts.join(" ")
    }

    fn collect_texts<'a>(&'a self, texts: &mut Vec<&'a str>) {
        match self.kind {
            Kind::Control(Role::Text) => texts.push(&self.name),
            Kind::Group | Kind::Paragraph => {
                self.children.iter().for_each(|child| child.collect_texts(texts))
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Described {
    pub elements: Vec<Element>,
    /// There were more than [`MAX_ELEMENTS`].
    pub truncated: bool,
    /// That of the web page on show, unless one of the app's own dialogs is over it.
    pub language: Option<String>,
}

/// Lists the elements of some windows' trees: open menus, then dialogs, then the rest in the app's order.
pub fn describe(roots: &[Node], lang: Lang) -> Described {
    let mut flat = Flat { lang, ..Flat::default() };
    roots.iter().for_each(|root| flat.add(root, Context::default()));
    labels::name_fields(&mut flat);
    flat.entries
        .iter_mut()
        .for_each(|entry| kinds::guard_secret(&mut entry.element, [entry.identifiers, entry.hint]));
    labels::tell_twins_apart(&mut flat);

    flat.entries.sort_by_key(|entry| entry.layer);
    let mut elements: Vec<Element> = flat.entries.into_iter().map(|entry| entry.element).collect();
    let focused = keep_one_focus(&mut elements);
    let truncated = elements.len() > MAX_ELEMENTS;
    if let Some(late) = focused.filter(|&index| index >= MAX_ELEMENTS) {
        elements.swap(late, MAX_ELEMENTS - 1);
    }
    elements.truncate(MAX_ELEMENTS);
    let is_covered = elements.iter().any(|it| it.is(Flags::IN_DIALOG) && !it.is(Flags::IN_PAGE));
    Described { elements, truncated, language: flat.language.filter(|_| !is_covered) }
}

/// The text without the characters that draw nothing.
pub fn visible(text: &str) -> String {
    text.chars().filter(|&character| !is_invisible(character)).collect()
}

/// The words at a caret may be a part of a secret, which is known as one only in the text around them.
fn shown_caret(node: &Node) -> Option<Box<Caret>> {
    let (caret, value) = (node.caret.as_deref()?, &node.value.as_ref()?.text);
    let is_safe = value.contains(&caret.before) && value.contains(&caret.selected) && !holds_secret(value);
    let before = caret.before.rsplit('\n').next().unwrap_or_default();
    let [before, selected] = [before, &caret.selected].map(|words| match words {
        "" => String::new(),
        _ if is_safe => visible(words),
        _ => "…".to_owned(),
    });
    Some(Box::new(Caret { before, selected, style: caret.style.clone() }))
}

fn tidy(text: &str) -> String {
    one_line(&visible(text))
}

/// Shortens a text without leaving part of a long word, which could be a key that is no longer known as one.
fn cut(text: &str, limit: usize) -> String {
    const LONG_WORD: usize = 12;
    let clipped = clip(text, limit);
    let is_key_like = |sign: char| sign.is_ascii_alphanumeric() || matches!(sign, '-' | '_');
    let Some(kept) = clipped.strip_suffix('…').filter(|_| clipped != text) else { return clipped };
    let whole_words = kept.trim_end_matches(is_key_like);
    if kept.len() - whole_words.len() > LONG_WORD { format!("{whole_words}…") } else { clipped }
}

/// Whether the texts drawn on such a control are its label, and no elements of their own.
fn takes_inner_text(kind: Kind) -> bool {
    use Role::*;
    matches!(kind, Kind::Control(Button | Link | Checkbox | Radio | Menu | MenuItem | Tab | Cell | Item))
}

/// The parts of a list, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Popup,
    Dialog,
    #[default]
    Window,
    WindowButtons,
    Spare,
}

struct Entry<'a> {
    element: Element,
    layer: Layer,
    /// The innermost span that holds it.
    span: Option<usize>,
    hint: &'a str,
    identifiers: &'a str,
}

/// The entries under one node.
struct Span<'a> {
    entries: Range<usize>,
    name: &'a str,
    parent: Option<usize>,
}

/// The tree's elements in the app's order, and how they were nested.
#[derive(Default)]
struct Flat<'a> {
    lang: Lang,
    entries: Vec<Entry<'a>>,
    spans: Vec<Span<'a>>,
    language: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    flags: Flags,
    layer: Layer,
    span: Option<usize>,
    /// The tooltip of a wrapper that holds nothing else.
    hint: &'a str,
    /// The label of the control that this is drawn on.
    on: Option<&'a str>,
    /// The address of the web document that holds it.
    document: Option<&'a str>,
}

impl<'a> Flat<'a> {
    fn add(&mut self, node: &'a Node, context: Context<'_>) {
        let document = Some(&node.document).filter(|it| !it.is_empty()).and_then(|it| document_address(it));
        let mut context = Context { document: document.as_deref().or(context.document), ..context };
        context.flags |= node.flags & INHERITED;
        if document.as_deref().is_some_and(documents::is_devtools) {
            context.flags |= Flags::IN_DEVTOOLS;
        }
        if self.language.is_none() && !node.language.is_empty() && !context.flags.contains(Flags::IN_DEVTOOLS)
        {
            self.language = language_tag(&node.language);
        }
        match node.kind {
            Kind::Dialog => {
                context.flags = (context.flags - IN_BARS) | Flags::IN_DIALOG;
                (context.layer, context.on) = (context.layer.min(Layer::Dialog), None);
            }
            Kind::Popup => {
                context.flags = (context.flags - IN_BARS) | Flags::IN_POPUP;
                (context.layer, context.on) = (Layer::Popup, None);
            }
            Kind::Spare => context.layer = Layer::Spare,
            _ => {}
        }
        let start = self.entries.len();
        let label = self.add_element(node, context);
        if node.kind == Kind::Control(Role::Page) {
            context.flags |= Flags::IN_PAGE;
        }
        if node.children.is_empty() {
            return;
        }

        let span = self.spans.len();
        self.spans.push(Span { entries: start..start, name: &node.name, parent: context.span });
        let wraps = node.kind == Kind::Group && node.children.len() == 1;
        let inner = Context {
            span: Some(span),
            hint: if wraps && node.hint.is_empty() {
                context.hint
            } else if wraps {
                &node.hint
            } else {
                ""
            },
            on: if takes_inner_text(node.kind) { label.as_deref() } else { context.on },
            ..context
        };
        let mut run_before = None;
        for child in &node.children {
            let is_run = node.kind == Kind::Paragraph && child.kind == Kind::Control(Role::Text);
            let count = self.entries.len();
            match run_before.take().filter(|_| is_run) {
                Some(before) if self.extend_text(before, child) => run_before = Some(child.name.as_str()),
                _ => {
                    self.add(child, inner);
                    run_before = (is_run && self.entries.len() == count + 1).then_some(child.name.as_str());
                }
            }
        }
        self.spans[span].entries.end = self.entries.len();
    }

    /// Adds the node itself if it is worth listing, and returns its label.
    fn add_element(&mut self, node: &'a Node, context: Context<'_>) -> Option<String> {
        let mut flags = node.flags | context.flags;
        let (role, mut label, layer) = match node.kind {
            Kind::Control(role) if labels::is_input(role) => {
                (role, labels::input_label(&node.name), context.layer)
            }
            Kind::Control(role) => (role, node.label(), context.layer),
            Kind::WindowButton(button) => {
                flags |= Flags::WINDOW_BUTTON;
                (Role::Button, button.label(self.lang), Layer::WindowButtons)
            }
            _ => return None,
        };
        if label.is_empty() && role == Role::Button {
            label = tidy(context.hint);
        }
        let value = node.value.as_ref().map(|value| Excerpt { text: visible(&value.text), ..*value });
        let is_decoration = matches!(role, Role::Text | Role::Image);
        let is_blank = label.is_empty() && value.is_none() && node.cell.is_none();
        let is_repeated = context.on.is_some_and(|outer| outer.contains(&label));
        let says_nothing = match role {
            _ if is_decoration => is_blank || is_repeated,
            Role::Cell | Role::Item | Role::Tab | Role::Menu | Role::MenuItem => is_blank,
            _ => false,
        };
        if says_nothing && !flags.contains(Flags::FOCUSED) {
            return None;
        }

        let limit = if role == Role::Text { MAX_VALUE_CHARS } else { MAX_LABEL_CHARS };
        let url = match role {
            _ if labels::is_input(role) || matches!(role, Role::Page | Role::Terminal) => {
                context.document.map(str::to_owned)
            }
            _ => node.url.as_deref().map(documents::without_password),
        };
        let mut element = Element {
            options: Vec::new(),
            handle: node.handle,
            number: 0,
            description: String::new(),
            role,
            label: cut(&label, limit),
            value,
            flags,
            group: String::new(),
            bounds: node.bounds,
            cell: node.cell,
            url,
            clues: String::new(),
            selected: node.selected,
            caret: shown_caret(node),
        };
        if element.is_control() && !label.contains(char::is_alphanumeric) {
            element.clues = labels::clues(node);
        }
        if flags.contains(Flags::IN_TOOLBAR) {
            let mut tooltips = [node.hint.as_str(), context.hint].into_iter().map(tidy);
            let tooltip = tooltips.find(|tooltip| !tooltip.is_empty() && *tooltip != label);
            element.description = cut(&tooltip.unwrap_or_default(), MAX_LABEL_CHARS);
        }
        if role == Role::Text && element.label != label {
            // As a value, a long text says how long it is and can be read in full.
            let text = label.chars().take(MAX_VALUE_CHARS).collect();
            element.value = Some(Excerpt { text, ..Excerpt::whole(node.name.as_str()) });
            element.label = cut(&label, 60);
        }
        let (hint, identifiers) = (node.hint.as_str(), node.identifiers.as_str());
        self.entries.push(Entry { element, layer, span: context.span, hint, identifiers });
        Some(label)
    }

    /// Joins a run of text to the last entry, whose last run was `before`, unless that gets too long.
    fn extend_text(&mut self, before: &str, run: &Node) -> bool {
        let Some(Entry { element, .. }) = self.entries.last_mut() else { return false };
        let spaced = before.ends_with(char::is_whitespace) || run.name.starts_with(char::is_whitespace);
        let joined = tidy(&[element.label.as_str(), if spaced { " " } else { "" }, &run.name].concat());
        let fits = element.value.is_none() && joined.chars().count() <= MAX_VALUE_CHARS;
        if fits {
            element.label = joined;
        }
        fits
    }
}

/// Leaves the focus with the element that most likely has it, and returns its index.
fn keep_one_focus(elements: &mut [Element]) -> Option<usize> {
    // A password wins a doubt, so that nothing is typed in it. Pages and tabs claim the focus of what they hold.
    let likelihood = |element: &Element| match element.role {
        Role::Password => 4,
        Role::Field | Role::Textarea | Role::Terminal => 3,
        Role::Page | Role::Tab => 0,
        Role::Text | Role::Item | Role::Select => 1,
        _ => 2,
    };
    let claims = elements.iter().enumerate().filter(|(_, element)| element.is(Flags::FOCUSED));
    let best = claims.rev().max_by_key(|(_, element)| (element.is(Flags::IN_DIALOG), likelihood(element)));
    // A select that can be typed in leaves the keys to the field inside it.
    let is_inside = |field: &Element, select: &Element| {
        let areas = field
            .bounds
            .zip(select.bounds)
            .filter(|_| (field.role, select.role) == (Role::Field, Role::Select));
        areas.is_some_and(|(field, select)| select.contains(field.centre()))
    };
    let best = best.map(|(index, it)| {
        index + usize::from(elements.get(index + 1).is_some_and(|next| is_inside(next, it)))
    });
    for (index, element) in elements.iter_mut().enumerate() {
        element.flags.set(Flags::FOCUSED, Some(index) == best);
        if Some(index) != best {
            (element.selected, element.caret) = (0, None);
        }
    }
    best
}
