//! Finds the control that a step names. Nothing is pressed on a likeness: every word of the step must be
//! accounted for, and every word of a button's label must have been said.

use ploy_runtime::action::MouseButton;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::tools::{Call, ChooseMenu, Click};
use ploy_runtime::words::words;

use super::terms::{Terms, differ_in_gender, meaningful_terms, shared, terms};

use super::verbs::ordinal;

const MAX_OFFERS: usize = 4;
/// Words for kinds of control and for what holds them. A step may say them or not.
const KINDS: &str = "button, checkbox, field, option, menu, tab, link, icon, list, dialog, form, window, switch, mode, now, agora, já";
/// Words of a label that a step need not say.
pub const UNSAID: &str = "show, use, enable, ativar, usar, mode, now, agora, já";

/// Mousepad's menus, for one, show these as plain commands.
const USUAL_SWITCHES: &str =
    "toolbar, statusbar, menubar, sidebar, fullscreen, word wrap, line numbers, auto indent, viewer mode";

static RIGHT: Phrases = Phrases::new("right click, botao direito");
static DOUBLE: Phrases = Phrases::new("double click, duplo clique");

/// An element or a menu command.
#[derive(Clone)]
pub struct Control {
    /// How the person is shown it, and may name it back.
    pub name: String,
    pub flags: Flags,
    /// It has an on and an off.
    pub switches: bool,
    /// It is a switch by its name alone, and the app doesn't say how it stands.
    pub hides_its_state: bool,
    /// `None` for a command in a closed menu.
    pub role: Option<Role>,
    pub call: Call,
    pub label: Terms,
    /// The words of its menu path or its row.
    pub around: Terms,
    /// Its label and its row, word for word.
    pub words: Vec<String>,
}

impl Control {
    pub fn is_on(&self) -> bool {
        self.flags.contains(Flags::CHECKED)
    }

    /// A closed menu's word on it may be out of date, and choosing the command finds out.
    pub fn is_disabled(&self) -> bool {
        self.role.is_some() && self.flags.contains(Flags::DISABLED)
    }

    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.label == other.label && self.role == other.role
    }

    pub fn is_in_a_row(&self) -> bool {
        self.role.is_some() && !self.around.is_empty()
    }

    /// The call that presses it in the way that `words` say.
    pub fn pressed(&self, words: &[String]) -> Call {
        match self.call {
            Call::Click(Click { element, .. }) => Call::Click(Click {
                button: if RIGHT.occurs_in(words) { MouseButton::Right } else { MouseButton::Left },
                count: 1 + u8::from(DOUBLE.occurs_in(words)),
                ..Click::on(element)
            }),
            ref other => other.clone(),
        }
    }
}

/// The elements that take input now, with their numbers: a dialog's, if one is open.
pub fn reachable(screen: &Observation) -> impl Iterator<Item = (u32, &Element)> + Clone {
    let in_dialog = has_dialog(screen);
    screen.numbers().filter(move |(_, element)| !in_dialog || element.is(Flags::IN_DIALOG))
}

/// What comes next in the window, whatever its number.
pub fn after(screen: &Observation, number: u32) -> Option<&Element> {
    screen.numbers().skip_while(|(own, _)| *own != number).nth(1).map(|(_, element)| element)
}

pub fn has_dialog(screen: &Observation) -> bool {
    screen.elements.iter().any(|element| element.is(Flags::IN_DIALOG))
}

pub fn click(element: u32) -> Call {
    Call::Click(Click::on(element))
}

/// "New tab (Ctrl+T)" is called "New tab".
fn without_shortcut(label: &str) -> &str {
    let hint = label.strip_suffix([')', ']']).and_then(|label| label.rsplit_once(['(', '[']));
    let is_keys = |keys: &str| keys.len() > 1 && Shortcut::parse(keys, Platform::Linux).is_ok();
    hint.filter(|(name, keys)| !name.trim().is_empty() && is_keys(keys))
        .map_or(label, |(name, _)| name.trim_end())
}

pub fn controls(screen: &Observation) -> Vec<Control> {
    use Role::*;
    let pressable = reachable(screen).filter(|(_, element)| {
        matches!(
            element.role,
            Button | Link | Checkbox | Radio | Menu | MenuItem | Tab | Cell | Item | Field | Select
        )
    });
    let mut controls: Vec<Control> = pressable
        .map(|(number, element)| {
            let label = match element.role {
                _ if !element.label.is_empty() => without_shortcut(&element.label),
                // A box in a table is known by its row.
                Checkbox | Radio => &element.group,
                Cell | Item => element.text(),
                _ => "",
            };

            Control {
                name: match element.group.as_str() {
                    group if !group.is_empty() && group != label => format!("{label} ({group})"),
                    _ => label.to_owned(),
                },
                flags: element.flags,
                switches: matches!(element.role, Checkbox | Radio) || element.is(Flags::CHECKED),
                hides_its_state: false,
                role: Some(element.role),
                call: click(number),
                label: terms(label),
                around: meaningful_terms(&element.group),
                words: words(&format!("{label} {}", element.group)),
            }
        })
        .collect();
    let tells_states = screen.menus.iter().any(|command| command.checkable);
    let usual_switches: Vec<Terms> = USUAL_SWITCHES.split(", ").map(terms).collect();
    let commands = screen.menus.iter().filter(|_| !has_dialog(screen));
    controls.extend(commands.filter_map(|command| {
        let (title, parents) = command.path.split_last()?;
        // "Duplicate Line / Selection" may be called by its start.
        let (title, other) = title.split_once(" / ").unwrap_or((title, ""));
        let hides_its_state = !tells_states && parents.len() == 1 && usual_switches.contains(&terms(title));
        Some(Control {
            name: command.path.join(" > "),
            flags: command.flags,
            switches: command.checkable || hides_its_state,
            hides_its_state,
            role: None,
            call: Call::ChooseMenu(ChooseMenu { path: command.path.clone() }),
            label: terms(title),
            around: meaningful_terms(&format!("{}, {other}", parents.join(", "))),
            words: Vec::new(),
        })
    }));
    controls
}

/// What a step says of its control.
pub struct Naming {
    /// Each must be in the control's label, path or row.
    needed: Terms,
    /// These may be.
    spare: Terms,
    kind: Option<Role>,
    /// Part of a switch's label is enough, if no other has that part.
    loose: bool,
    words: Vec<String>,
    /// The step's verb. What the window's texts say may be its object: "archive the draft".
    action: Terms,
    /// "Second" or "last", to choose among equals.
    ordinal: Option<String>,
}

pub enum Found<'a> {
    One(&'a Control),
    /// Not sure enough to press. They are the likeliest first, and there may be none.
    Perhaps(Vec<&'a Control>),
}

impl Naming {
    pub fn new(said: &str, spare: &str) -> Self {
        let (all, kinds, spare) = (terms(said), meaningful_terms(KINDS), meaningful_terms(spare));
        let says = |kind: &str| shared(&terms(kind), &all) > 0;
        let roles = [
            ("button", Role::Button),
            ("checkbox", Role::Checkbox),
            ("tab", Role::Tab),
            ("link", Role::Link),
        ];
        let kind = roles.into_iter().find(|(word, _)| says(word)).map(|(_, role)| role);
        let (extra, mut needed): (Terms, Terms) =
            all.into_iter().partition(|term| kinds.contains(term) || spare.contains(term));
        if needed.is_empty() && shared(&extra, &kinds) == extra.len() {
            // "The No button" and "the + button": what is left of the words is the label.
            let rest = said.split_whitespace().filter(|word| shared(&terms(word), &kinds) == 0);
            needed =
                terms(&rest.filter(|word| word.starts_with(|c: char| !c.is_lowercase())).collect::<String>());
        }
        Self {
            needed,
            spare: [extra, spare].concat(),
            kind,
            loose: true,
            words: words(said),
            action: Terms::new(),
            ordinal: None,
        }
    }

    pub fn doing(self, action: &str) -> Self {
        Self { action: meaningful_terms(action), ..self }
    }

    pub fn counting(self, ordinal: Option<String>) -> Self {
        Self { ordinal, ..self }
    }

    pub fn strict(self) -> Self {
        Self { loose: false, ..self }
    }

    /// `captions` are the words of the texts on screen, which may head a group of switches.
    pub fn find<'a>(
        &self,
        controls: impl IntoIterator<Item = &'a Control>,
        captions: &[String],
    ) -> Found<'a> {
        let (unsaid, negation) = (meaningful_terms(UNSAID), terms("not"));
        let (mut exact, mut fuller, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for control in controls {
            let is_said = |term: &&String| self.needed.contains(term) || self.spare.contains(term);
            let hits = control.label.iter().filter(is_said).count();
            let missing: Terms = control
                .label
                .iter()
                .filter(|term| !is_said(term) && !unsaid.contains(term))
                .cloned()
                .collect();
            let takes_captions = control.switches
                || (control.role == Some(Role::Button)
                    && shared(&self.action, &control.label) > 0
                    && control.around.is_empty());
            // "Reminder" may name the switch "Remind me".
            let is_akin = |one: &str, other: &str| {
                one.len().min(other.len()) >= 5 && (one.starts_with(other) || other.starts_with(one))
            };
            let in_label = |term: &String| {
                control.label.iter().any(|word| {
                    word == term || (control.switches && self.action.is_empty() && is_akin(word, term))
                })
            };
            let explains = |term: &String| {
                in_label(term) || control.around.contains(term) || (takes_captions && captions.contains(term))
            };
            let explained =
                self.needed.iter().all(explains) && !differ_in_gender(&self.words, &control.words);
            let named = self.needed.iter().filter(|term| in_label(term)).count();
            // A step that only says "the File menu" doesn't name what is inside it.
            let about_it = hits > 0 && (named > 0 || self.needed.is_empty());
            if about_it && explained && missing.is_empty() {
                let rank = (
                    hits,
                    self.kind.is_some() && self.kind == control.role,
                    !control.flags.contains(Flags::DISABLED),
                    !control.flags.contains(Flags::WINDOW_BUTTON),
                    control.role.is_some(),
                    control.role == Some(Role::Button),
                    control.switches,
                );
                exact.push((rank, control));
            } else if named > 0 {
                let harmless =
                    control.switches || matches!(control.role, Some(Role::Tab | Role::Cell | Role::Item));
                // "Send it" doesn't tick "Send me a copy".
                let has_object = named > shared(&self.action, &control.label);
                if self.loose && explained && harmless && has_object && shared(&negation, &missing) == 0 {
                    fuller.push(control);
                }
                near.push((usize::from(explained) + named, std::cmp::Reverse(missing.len()), control));
            }
        }
        let best = exact.iter().map(|(rank, _)| *rank).max();
        let mut found: Vec<&Control> =
            exact.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, control)| control).collect();
        if found.is_empty() && fuller.len() == 1 {
            found = fuller;
        }
        if let Some(index) =
            self.ordinal.as_ref().filter(|_| found.len() > 1).and_then(|word| ordinal(word, found.len()))
        {
            return Found::One(found[index]);
        }
        if let [one] = found[..] {
            return Found::One(one);
        }
        if found.is_empty() {
            near.sort_by_key(|&(likeness, brevity, _)| std::cmp::Reverse((likeness, brevity)));
            found = near.into_iter().map(|(.., control)| control).collect();
            found.retain(|control| {
                !control.flags.contains(Flags::DISABLED) && control.role != Some(Role::Menu)
            });
        }
        found.truncate(MAX_OFFERS);
        Found::Perhaps(found)
    }
}
