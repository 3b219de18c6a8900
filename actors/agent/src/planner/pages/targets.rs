//! Finds the element that some words mean: by its label, its kind, its place in order or its row.

use std::ops::Range;

use ploy_runtime::labels::effect;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::web::Page;
use ploy_runtime::words::{fold, words};

use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::terms::{Terms, meaningful_terms, shared, terms};

pub const TEXT_FIELDS: &[Role] = &[Role::Field, Role::Textarea, Role::Password];

/// A page's plain elements are listed as buttons, whatever they look like.
static KINDS: [(&[Role], Phrases); 9] = [
    (
        &[Role::Button, Role::Link, Role::MenuItem],
        Phrases::new("button(s|), icon(s|), bot(ao|oes), icone(s|)"),
    ),
    (&[Role::Link, Role::Button], Phrases::new("link(s|), hyperlink, (hiper|)ligac(ao|oes)")),
    (
        &[Role::Checkbox],
        Phrases::new("checkbox(es|), (check|tick) box(es|), switch, caixa(s|) de (verificacao|selecao)"),
    ),
    (&[Role::Radio], Phrases::new("radio (button|buttons|), bot(ao|oes) de (opcao|radio)")),
    (&[Role::Tab], Phrases::new("tab(s|), section(s|), separador(es|), aba(s|), secc(ao|oes)")),
    (&[Role::Textarea], Phrases::new("textarea(s|), text area(s|), area(s|) de texto")),
    (
        &[Role::Field, Role::Password, Role::Textarea],
        Phrases::new(
            "(text|input|search|) (field|fields), (input|) (textbox|textboxes), (text|input|search) (box|boxes), (text|) input(s|), \
             spinner, stepper, campo(s|) (de texto|), caixa(s|) de (texto|pesquisa)",
        ),
    ),
    (
        &[Role::Select],
        Phrases::new("list, listbox, dropdown, drop down (list|menu|), combo box, lista (pendente|)"),
    ),
    (&[Role::Slider], Phrases::new("slider, cursor, deslizador")),
];
/// Words that say nothing of which element it is.
const IDLE: &str = "below, above, here, there, page, item, option, element, control, widget, one, box, dialog, form, menu, \
    when, done, finished, once, you, are, abaixo, acima, aqui, elemento, quando, terminares, acabares, fim";
static NAMED: Phrases = Phrases::new("named, called, label(l|)ed, titled, chamad(o|a), com o nome");
static ANY: Phrases = Phrases::new("a, an, any, um, uma, qualquer");
const ORDINALS: [&str; 10] = [
    "first primeiro primeira",
    "second segundo segunda",
    "third terceiro terceira",
    "fourth quarto quarta",
    "fifth quinto quinta",
    "sixth sexto sexta",
    "seventh setimo setima",
    "eighth oitavo oitava",
    "ninth nono nona",
    "tenth decimo decima",
];

#[derive(Clone, Copy)]
pub enum Ordinal {
    Nth(usize),
    Last,
}

impl Ordinal {
    pub fn read(word: &str) -> Option<Self> {
        let digits = ["st", "nd", "rd", "th", "o", "a"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending)?.parse::<usize>().ok());
        let spelled = || ORDINALS.iter().position(|names| names.split(' ').any(|name| name == word));
        match word {
            "last" | "ultimo" | "ultima" => Some(Self::Last),
            _ => digits.map_or_else(spelled, |number| number.checked_sub(1)).map(Self::Nth),
        }
    }

    pub fn of<T: Copy>(self, items: &[T]) -> Option<T> {
        match self {
            Self::Nth(index) => items.get(index).copied(),
            Self::Last => items.last().copied(),
        }
    }
}

/// The roles that the last kind of control in these words stands for, the likeliest first.
pub fn kinds_in(said: &Sentence) -> &'static [Role] {
    without_kinds(said).1
}

fn without_kinds(said: &Sentence) -> (Sentence, &'static [Role]) {
    let (mut rest, mut roles, mut index) = (said.clone(), &[][..], 0);
    while index < rest.len() {
        let ends = KINDS.iter().filter_map(|(roles, names)| Some((rest.end_of(names, index)?, *roles)));
        match ends.max_by_key(|(end, _)| *end) {
            Some((end, kind)) => (rest, roles) = (rest.without(index..end), kind),
            None => index += 1,
        }
    }
    (rest, roles)
}

/// What the words say apart from a label.
struct Rest {
    roles: &'static [Role],
    ordinal: Option<Ordinal>,
    terms: Terms,
}

impl Rest {
    fn of(said: &Sentence) -> Self {
        let (mut rest, roles) = without_kinds(said);
        let place = rest.words.iter().position(|word| Ordinal::read(word).is_some());
        let ordinal = place.and_then(|index| Ordinal::read(&rest.words[index]));
        if let Some(index) = place {
            rest = rest.without(index..index + 1);
        }
        let idle = meaningful_terms(IDLE);
        let mut terms = meaningful_terms(&rest.written());
        terms.retain(|term| !idle.contains(term));
        Self { roles, ordinal, terms }
    }
}

/// Where the words spell a label out, and whether they do so to the letter.
fn spelling(said: &Sentence, label: &str) -> Option<(Range<usize>, bool)> {
    let quotes = (0..said.len()).filter(|index| said.words[*index] == QUOTE).map(|index| index..index + 1);
    let wanted = Sentence::read(label);
    let plain = [wanted.len(), wanted.trimmed().len()]
        .into_iter()
        .filter(|length| (1..=said.len()).contains(length))
        .flat_map(|length| {
            let wanted = &wanted.words[..length];
            (0..=said.len() - length)
                .filter(move |start| said.words[*start..].starts_with(wanted))
                .map(move |start| start..start + length)
        });
    let bare = |text: &str| fold(text.trim_end_matches(['.', ',', ':', '…', '*', ' ']));
    let places = quotes
        .filter(|place| bare(&said.part(place.clone()).text()) == bare(label) && !label.is_empty())
        .chain(plain);
    places
        .map(|place| (said.part(place.clone()).text() == label, place))
        .max_by_key(|(is_exact, _)| *is_exact)
        .map(|(is_exact, place)| (place, is_exact))
}

/// Its label, or for a control that has none its icon's name.
pub fn name_of(element: &Element) -> &str {
    let icon = element.clues.split(", ").next().filter(|_| element.label.is_empty());
    icon.unwrap_or(&element.label)
}

/// A description of one element.
pub struct Target<'a> {
    pub said: &'a Sentence,
    /// The roles that will do. With none, any will.
    pub roles: &'a [Role],
    /// Words from elsewhere in the request that may name its row.
    pub context: &'a [String],
}

impl Target<'_> {
    /// The element's number. Nothing is taken on a likeness: each word must be accounted for.
    pub fn on(&self, page: &Page) -> Option<u32> {
        let elements: Vec<_> = (1..)
            .zip(&page.elements)
            .filter(|(_, it)| self.roles.is_empty() || self.roles.contains(&it.role))
            .collect();
        self.by_label(&elements).or_else(|| self.by_kind(&elements))
    }

    /// In "the folder named Music", what comes before the name only says what sort of thing it is.
    fn beside(&self, label: &Range<usize>) -> Rest {
        let rest = Rest::of(&self.said.without(label.clone()));
        match self.said.start_of(&NAMED, label.start) {
            Some(_) => Rest { terms: Rest::of(&self.said.part(label.end..)).terms, ..rest },
            None => rest,
        }
    }

    fn by_label(&self, elements: &[(u32, &Element)]) -> Option<u32> {
        let (whole, said_terms) = (Rest::of(self.said), terms(&self.said.written()));
        let rank = |element: &Element| {
            let label = terms(name_of(element));
            let (rest, closeness) = match spelling(self.said, name_of(element)) {
                Some((place, is_exact)) => (self.beside(&place), (2, place.len(), is_exact)),
                None => {
                    let named = shared(&label, &said_terms);
                    // Part of a label is enough for what only takes a value.
                    let is_harmless = !matches!(element.role, Role::Button | Role::Link | Role::MenuItem);
                    let is_whole = named == label.len();
                    if named == 0 || !(is_whole || (is_harmless && shared(&label, &whole.terms) > 0)) {
                        return None;
                    }
                    let terms = whole.terms.iter().filter(|term| !label.contains(term)).cloned().collect();
                    (Rest { terms, ..whole }, (u8::from(is_whole), named, false))
                }
            };
            let row = meaningful_terms(&element.group);
            let fits_kind = rest.roles.is_empty() || rest.roles.contains(&element.role);
            (shared(&rest.terms, &row) == rest.terms.len()).then_some((
                (fits_kind, closeness, shared(self.context, &row), !element.is(Flags::DISABLED)),
                rest.ordinal,
            ))
        };
        let ranked: Vec<_> = elements
            .iter()
            .filter_map(|&(number, element)| Some((rank(element)?, number, element)))
            .collect();
        let ((best, ordinal), _, first) = *ranked.iter().rev().max_by_key(|((rank, _), ..)| *rank)?;
        let tied: Vec<_> = ranked.iter().filter(|((rank, _), ..)| *rank == best).collect();
        // Twins that are as good as each other, such as "Next" above and below a list.
        let are_alike =
            tied.iter().all(|(_, _, other)| name_of(other) == name_of(first) && other.url == first.url)
                && !TEXT_FIELDS.contains(&first.role)
                && effect(name_of(first)).is_none();
        let ordinal = ordinal.or((tied.len() == 1 || are_alike).then_some(Ordinal::Nth(0)))?;
        ordinal.of(&tied).map(|(_, number, _)| *number)
    }

    /// "The second checkbox", "the button", "a link".
    fn by_kind(&self, elements: &[(u32, &Element)]) -> Option<u32> {
        let unquoted = Sentence::read(&words(&self.said.written()).join(" "));
        let mut rest = Rest::of(&unquoted);
        if rest.roles.is_empty() && rest.terms == ["text"] {
            (rest.roles, rest.terms) = (TEXT_FIELDS, Terms::new());
        }
        let roles = if rest.roles.is_empty() { self.roles } else { rest.roles };
        let of_role = |role: &Role| {
            elements.iter().filter(|(_, it)| it.role == *role).map(|(number, _)| *number).collect::<Vec<_>>()
        };
        let numbers = roles
            .iter()
            .map(of_role)
            .find(|numbers| !numbers.is_empty())
            .filter(|_| rest.terms.is_empty())?;
        let is_any = numbers.len() == 1 || (ANY.occurs_in(&unquoted.words) && !unquoted.is_empty());
        rest.ordinal.or(is_any.then_some(Ordinal::Nth(0)))?.of(&numbers)
    }
}
