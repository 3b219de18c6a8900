//! Key combinations. One is parsed once, so that the gate judges the very value that is sent.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::fault;
use crate::ids::Platform;
use crate::text::Fault;
use crate::words::{clip, fold, is_invisible, quote};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Modifiers: u8 {
        const CTRL = 1;
        const ALT = 1 << 1;
        const SHIFT = 1 << 2;
        /// Command on macOS, and the Super or Windows key on Linux.
        const SUPER = 1 << 3;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    /// The key that gives this character. A letter is in lower case.
    Char(char),
    Return,
    Tab,
    Space,
    Escape,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Left,
    Right,
    Up,
    Down,
    /// The context-menu key.
    Menu,
    /// F1 to F24.
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shortcut {
    pub modifiers: Modifiers,
    pub key: Key,
}

/// No real combination is longer, so anything past this is refused before it is read.
const MAX_SPELLING_CHARS: usize = 80;
const FUNCTION_KEYS: RangeInclusive<u8> = 1..=24;

/// Each key's names, folded and with nothing between their words. The first is the canonical one.
const KEY_NAMES: &[(Key, &str)] = &[
    (Key::Return, "return enter ret intro entrar retorno kpenter numpadenter isoenter ↩ ↵ ⏎ ⌤"),
    (Key::Tab, "tab tabulacao tabulador ⇥ ↹"),
    (Key::Space, "space spacebar espaco barradeespaco barradeespacos ␣"),
    (Key::Escape, "escape esc ⎋"),
    (Key::Backspace, "backspace bksp bs retrocesso retroceder ⌫"),
    (Key::Delete, "delete del forwarddelete kpdelete apagar eliminar excluir suprimir supr ⌦"),
    (Key::Insert, "insert ins inserir kpinsert"),
    (Key::Home, "home inicio ↖"),
    (Key::End, "end fim ↘"),
    (Key::PageUp, "pageup pgup prior paginaacima paginaparacima ⇞"),
    (Key::PageDown, "pagedown pgdn pgdown next paginaabaixo paginaparabaixo ⇟"),
    (Key::Left, "left leftarrow arrowleft esquerda setaesquerda setaparaaesquerda setaparaesquerda ←"),
    (Key::Right, "right rightarrow arrowright direita setadireita setaparaadireita setaparadireita →"),
    (Key::Up, "up uparrow arrowup cima setacima setaacima setaparacima ↑"),
    (Key::Down, "down downarrow arrowdown baixo setabaixo setaabaixo setaparabaixo ↓"),
    (Key::Menu, "menu contextmenu apps"),
    (Key::Char('+'), "plus add kpadd mais"),
    (Key::Char('-'), "minus hyphen dash subtract kpsubtract menos hifen −"),
    (Key::Char('='), "equal equals igual"),
    (Key::Char(','), "comma virgula"),
    (Key::Char('.'), "period dot fullstop ponto"),
    (Key::Char('/'), "slash divide kpdivide barra"),
    (Key::Char('\\'), "backslash barrainvertida"),
    (Key::Char('*'), "asterisk multiply kpmultiply asterisco"),
    (Key::Char(';'), "semicolon pontoevirgula"),
    (Key::Char(':'), "colon doispontos"),
    (Key::Char('\''), "apostrophe quote apostrofo"),
    (Key::Char('`'), "grave backquote backtick"),
    (Key::Char('['), "bracketleft leftbracket"),
    (Key::Char(']'), "bracketright rightbracket"),
    (Key::Char('<'), "less"),
    (Key::Char('>'), "greater"),
    (Key::Char('?'), "question"),
    (Key::Char('_'), "underscore"),
];

/// Each modifier's names, with its meaning on macOS and on Linux. The first is the canonical one.
const MODIFIER_NAMES: &[(Modifiers, Modifiers, &str)] = &[
    (Modifiers::CTRL, Modifiers::CTRL, "ctrl control ctl controlo controle ⌃ ^"),
    (Modifiers::ALT, Modifiers::ALT, "alt option opt opcao mod1 ⌥"),
    (Modifiers::SHIFT, Modifiers::SHIFT, "shift maiusculas maiuscula maius ⇧"),
    (Modifiers::SUPER, Modifiers::SUPER, "super win windows meta mod4 ❖"),
    (Modifiers::SUPER, Modifiers::CTRL, "cmd command comando primary mod cmdorctrl commandorcontrol ⌘"),
];

impl Modifiers {
    /// The modifier of an app's everyday commands: Command on macOS, Ctrl on Linux.
    pub fn primary(platform: Platform) -> Self {
        match platform {
            Platform::MacOs => Self::SUPER,
            Platform::Linux => Self::CTRL,
        }
    }

    /// Reads one modifier in any usual spelling, or several as in `ctrl+shift`.
    pub fn parse(spelling: &str, platform: Platform) -> Result<Self, Fault> {
        let named: Option<Self> =
            spelling.split('+').map(|name| Self::named(name.trim(), platform)).collect();
        named.ok_or_else(|| {
            let name = quote(&clip(spelling, 40));
            fault!(
                "{name} is not a modifier. Use ctrl, shift, alt, super or cmd.",
                "{name} não é um modificador. Usa ctrl, shift, alt, super ou cmd."
            )
        })
    }

    /// Their canonical names, which mean the same on either platform.
    pub fn names(self) -> Vec<&'static str> {
        let held = MODIFIER_NAMES.iter().filter(|(mac, linux, _)| mac == linux && self.contains(*mac));
        held.map(|(.., names)| canonical(names)).collect()
    }

    fn named(name: &str, platform: Platform) -> Option<Self> {
        let &(mac, linux, _) = MODIFIER_NAMES.iter().find(|(.., names)| is_among(name, names))?;
        Some(if platform == Platform::MacOs { mac } else { linux })
    }
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        if let Some((key, _)) = KEY_NAMES.iter().find(|(_, names)| is_among(name, names)) {
            return Some(*key);
        }
        let lower: String = name.nfc().flat_map(char::to_lowercase).collect();
        let mut characters = lower.chars();
        match (characters.next()?, characters.as_str()) {
            (character, "") => is_on_a_keyboard(character).then_some(Self::Char(character)),
            ('f', digits) if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                digits.parse().ok().filter(|number| FUNCTION_KEYS.contains(number)).map(Self::Function)
            }
            _ => None,
        }
    }
}

impl Shortcut {
    /// Reads one combination in any usual spelling: `⌘Q`, `command+q`, `Cmd-Q`, `ctrl++`, `<Primary>s`.
    ///
    /// On Linux, `cmd` means Ctrl. A capital letter doesn't imply Shift.
    pub fn parse(spelling: &str, platform: Platform) -> Result<Self, Fault> {
        if spelling.chars().nth(MAX_SPELLING_CHARS).is_some() {
            return Err(unknown_key(spelling));
        }
        let visible: String = spelling.chars().filter(|&c| !is_invisible(c) && !is_variation(c)).collect();
        match visible.as_str() {
            " " => return Ok(Key::Space.into()),
            "\t" => return Ok(Key::Tab.into()),
            "\n" | "\r" | "\r\n" => return Ok(Key::Return.into()),
            _ => {}
        }
        let mut rest = visible.trim();
        let mut modifiers = Modifiers::empty();
        while let Some((modifier, after)) = leading_modifier(rest, platform) {
            modifiers |= modifier;
            rest = after;
        }
        let bracketed = rest.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        match Key::named(rest).or_else(|| bracketed.and_then(Key::named)) {
            Some(key) => Ok(Self { modifiers, key }),
            None if rest.is_empty() || Modifiers::named(rest.trim_end_matches('+'), platform).is_some() => {
                Err(fault!(
                    "A combination needs a key, after any modifiers, as in ctrl+s.",
                    "Uma combinação precisa de uma tecla, depois dos modificadores, como em ctrl+s."
                ))
            }
            None => Err(unknown_key(rest)),
        }
    }
}

impl From<Key> for Shortcut {
    fn from(key: Key) -> Self {
        Self { modifiers: Modifiers::empty(), key }
    }
}

/// The canonical spelling, which means the same on either platform.
impl fmt::Display for Shortcut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.names().into_iter().try_for_each(|name| write!(formatter, "{name}+"))?;
        match self.key {
            Key::Char(character) => write!(formatter, "{character}"),
            Key::Function(number) => write!(formatter, "f{number}"),
            key => {
                let names = KEY_NAMES.iter().find(|(named, _)| *named == key);
                formatter.write_str(names.map_or("", |(_, names)| canonical(names)))
            }
        }
    }
}

/// The modifier that a spelling starts with and what follows it, if anything does.
fn leading_modifier(spelling: &str, platform: Platform) -> Option<(Modifiers, &str)> {
    let first = spelling.chars().next()?;
    let (name, after) = match first {
        '<' => spelling[1..].split_once('>')?,
        _ if first.is_alphanumeric() => spelling.split_at(spelling.find(is_separator)?),
        _ => spelling.split_at(first.len_utf8()),
    };
    let modifier = Modifiers::named(name, platform)?;
    let after = after.trim_start();
    let rest = match after.strip_prefix(['+', '-', '_']).map(str::trim_start) {
        Some(rest) if !rest.is_empty() => rest,
        // "⌘+" names the plus key, but "ctrl+" lacks its key.
        Some(_) if first.is_alphanumeric() && after.starts_with('+') => return None,
        _ => after,
    };
    (!rest.is_empty()).then_some((modifier, rest))
}

fn is_separator(character: char) -> bool {
    matches!(character, '+' | '-' | '_') || character.is_whitespace()
}

/// Marks that only pick a symbol's style, as in `↩︎`.
fn is_variation(character: char) -> bool {
    matches!(character, '\u{fe0e}' | '\u{fe0f}')
}

fn is_among(name: &str, names: &str) -> bool {
    let squeezed = fold(name).replace(is_separator, "");
    names.split(' ').any(|known| known == squeezed)
}

fn canonical(names: &str) -> &str {
    names.split(' ').next().unwrap_or(names)
}

/// Printable ASCII, and the letters and signs of Latin, Greek and Cyrillic layouts.
fn is_on_a_keyboard(character: char) -> bool {
    matches!(character, '!'..='~' | '¡'..='ÿ' | '€') || matches!(character, 'Ā'..='ſ' | 'α'..='ω' | 'а'..='џ')
}

fn unknown_key(name: &str) -> Fault {
    let name = quote(&clip(name, 30));
    let named = KEY_NAMES.iter().filter(|(key, _)| !matches!(key, Key::Char(_)));
    let keys = named.map(|(_, names)| canonical(names)).collect::<Vec<_>>().join(", ");
    fault!(
        "There is no key {name}. Give one combination, such as ctrl+s: any of ctrl, alt, shift and cmd, then \
         a letter, a digit, a sign, f1 to f24, or one of {keys}. For text, use type_text.",
        "Não existe a tecla {name}. Indica uma só combinação, como ctrl+s: ctrl, alt, shift ou cmd, e depois \
         uma letra, um algarismo, um sinal, f1 a f24, ou uma de {keys}. Para texto, usa type_text."
    )
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn read(spelling: &str, platform: Platform) -> String {
        Shortcut::parse(spelling, platform).map_or_else(|fault| fault.to_string(), |keys| keys.to_string())
    }

    #[test]
    fn usual_spellings_are_read() {
        for (spelling, on_mac, on_linux) in [
            ("⌘Q", "super+q", "ctrl+q"),
            ("command+q", "super+q", "ctrl+q"),
            ("Cmd-Q", "super+q", "ctrl+q"),
            (" CMD + Q\r\n", "super+q", "ctrl+q"),
            ("\u{feff}comando q", "super+q", "ctrl+q"),
            ("<Primary>s", "super+s", "ctrl+s"),
            ("<Control><Shift>Page_Up", "ctrl+shift+pageup", "ctrl+shift+pageup"),
            ("⇧⌘⌫", "shift+super+backspace", "ctrl+shift+backspace"),
            ("⌘↩︎", "super+return", "ctrl+return"),
            ("⌘+", "super++", "ctrl++"),
            ("⌘+Q", "super+q", "ctrl+q"),
            ("win+L", "super+l", "super+l"),
        ] {
            assert_eq!(read(spelling, Platform::MacOs), on_mac, "{spelling}");
            assert_eq!(read(spelling, Platform::Linux), on_linux, "{spelling}");
        }
        for (spelling, canonical) in [
            ("ctrl++", "ctrl++"),
            ("ctrl + +", "ctrl++"),
            ("Ctrl--", "ctrl+-"),
            ("ctrl+plus", "ctrl++"),
            ("+", "+"),
            ("<", "<"),
            ("^", "^"),
            ("^C", "ctrl+c"),
            ("<Enter>", "return"),
            ("KP_Enter", "return"),
            ("\n", "return"),
            (" ", "space"),
            ("Page Down", "pagedown"),
            ("Alt+F4", "alt+f4"),
            ("Controlo+Maiúsculas+Espaço", "ctrl+shift+space"),
            ("seta para baixo", "down"),
            ("ctrl+Ç", "ctrl+ç"),
            ("ctrl+c\u{327}", "ctrl+ç"),
        ] {
            assert_eq!(read(spelling, Platform::Linux), canonical, "{spelling}");
        }
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_the_real_ones() {
        let long = "ctrl+".repeat(10_000) + "a";
        for spelling in
            ["ctrl+🙂", "hyper+a", "ctrl+banana", "f25", "f0", "f+1", "ctrl+a+b", "ctrl+c ctrl+v", &long]
        {
            let told = read(spelling, Platform::Linux);
            assert!(told.starts_with("There is no key") && told.contains("pagedown"), "{told}");
        }
    }

    #[test]
    fn modifiers_alone_are_no_combination() {
        for spelling in ["", "  ", "ctrl", "ctrl+", "ctrl+shift", "⌘"] {
            assert!(read(spelling, Platform::MacOs).contains("needs a key"), "{spelling}");
        }
    }

    pub(crate) fn any_shortcut() -> impl Strategy<Value = Shortcut> {
        let key = prop_oneof![
            select(KEY_NAMES).prop_map(|(key, _)| key),
            proptest::char::range('!', '~').prop_map(|sign| Key::Char(sign.to_ascii_lowercase())),
            FUNCTION_KEYS.prop_map(Key::Function),
        ];
        (0..16u8, key)
            .prop_map(|(bits, key)| Shortcut { modifiers: Modifiers::from_bits_truncate(bits), key })
    }

    /// Some way to write a shortcut, chosen by `choices`.
    pub(crate) fn spell(keys: Shortcut, platform: Platform, choices: [usize; 7]) -> String {
        let pick = |names: Vec<&str>, choice: usize| names[choice % names.len()].to_owned();
        let mut parts = Vec::new();
        for (modifier, choice) in keys.modifiers.iter().zip(choices) {
            let names = MODIFIER_NAMES.iter().flat_map(|(.., names)| names.split(' '));
            parts.push(pick(
                names.filter(|name| Modifiers::named(name, platform) == Some(modifier)).collect(),
                choice,
            ));
        }
        if choices[4].is_multiple_of(2) {
            parts.reverse();
        }
        parts.push(match KEY_NAMES.iter().find(|(key, _)| *key == keys.key) {
            Some((_, names)) => pick(names.split(' ').collect(), choices[5]),
            None => Shortcut::from(keys.key).to_string(),
        });
        let spelling = parts.join(&pick(vec!["+", "-", " + ", " "], choices[6]));
        if choices[4].is_multiple_of(3) { spelling.to_uppercase() } else { spelling }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1_000, ..crate::seeded() })]

        #[test]
        fn every_spelling_reads_as_the_same_shortcut(keys in any_shortcut(), choices: [usize; 7]) {
            for platform in [Platform::Linux, Platform::MacOs] {
                prop_assert_eq!(Shortcut::parse(&keys.to_string(), platform), Ok(keys));
                let spelling = spell(keys, platform, choices);
                prop_assert_eq!(Shortcut::parse(&spelling, platform), Ok(keys), "{}", spelling);
            }
        }

        #[test]
        fn whatever_is_accepted_has_a_spelling_that_reads_back(
            spelling in "(ctrl|Cmd|shift|<Primary>|⌘|F1|del|[-+_<> ^]|[ -ſ]|\\PC){0,4}"
        ) {
            if let Ok(keys) = Shortcut::parse(&spelling, Platform::Linux) {
                prop_assert_eq!(Shortcut::parse(&keys.to_string(), Platform::MacOs), Ok(keys));
            }
        }
    }
}
