//! A keyboard layout, as the system translates it.

use ploy_runtime::keys::Modifiers;

/// What a keyboard layout gives for each key. Dead keys give nothing, and so are never pressed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout(pub(crate) Vec<(u16, Modifiers, char)>);

impl Layout {
    /// `translate` gets a key code and Carbon's modifier bits, as `UCKeyTranslate` takes them.
    pub fn read(mut translate: impl FnMut(u16, u32) -> Option<String>) -> Self {
        let (shift, option, command) = (Modifiers::SHIFT, Modifiers::ALT, Modifiers::SUPER);
        let states = [
            (Modifiers::empty(), 0),
            (command, 1),
            (shift, 2),
            (command | shift, 3),
            (option, 8),
            (option | shift, 10),
        ];
        let mut keys = Vec::new();
        for (held, bits) in states {
            // The main keys, then the keypad's, then the two that only a Japanese keyboard has.
            for code in (0..=0x32).chain(0x41..=0x5E) {
                let text = translate(code, bits).unwrap_or_default();
                if let [character] = text.chars().collect::<Vec<_>>()[..] {
                    keys.push((code, held, character));
                }
            }
        }
        Self(keys)
    }
}
