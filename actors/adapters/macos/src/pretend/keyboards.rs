//! Keyboard layouts, as rows of keys from the digits down. `·` is a dead key.

use crate::system::Layout;

const CODES: [u16; 46] = [
    0x12, 0x13, 0x14, 0x15, 0x17, 0x16, 0x1A, 0x1C, 0x19, 0x1D, 0x1B, 0x18, 0x0C, 0x0D, 0x0E, 0x0F, 0x11,
    0x10, 0x20, 0x22, 0x1F, 0x23, 0x21, 0x1E, 0x00, 0x01, 0x02, 0x03, 0x05, 0x04, 0x26, 0x28, 0x25, 0x29,
    0x27, 0x2A, 0x06, 0x07, 0x08, 0x09, 0x0B, 0x2D, 0x2E, 0x2B, 0x2F, 0x2C,
];
const KEYPAD: [(u16, char); 3] = [(0x45, '+'), (0x51, '='), (0x55, '3')];

#[derive(Clone, Copy, Debug)]
pub struct Keyboard {
    plain: &'static str,
    shifted: &'static str,
    with_option: &'static str,
    /// Where Command moves the keys.
    with_command: Option<&'static str>,
}

const fn keyboard(plain: &'static str, shifted: &'static str, with_option: &'static str) -> Keyboard {
    Keyboard { plain, shifted, with_option, with_command: None }
}

pub const US: Keyboard = keyboard(
    "1234567890-= qwertyuiop[] asdfghjkl;'\\ zxcvbnm,./",
    "!@#$%^&*()_+ QWERTYUIOP{} ASDFGHJKL:\"| ZXCVBNM<>?",
    "············ ············ ············ ··ç·······",
);
pub const PORTUGUESE: Keyboard = keyboard(
    "1234567890'+ qwertyuiopº· asdfghjklç·\\ zxcvbnm,.-",
    "!\"#$%&/()=?* QWERTYUIOPª· ASDFGHJKLÇ·| ZXCVBNM;:_",
    "·@€····[]",
);
pub const FRENCH: Keyboard = keyboard(
    "&é\"'(§è!çà)- azertyuiop·$ qsdfghjklmù· wxcvbn,;:=",
    "1234567890°_ AZERTYUIOP·* QSDFGHJKLM%£ WXCVBN?./+",
    "",
);
pub const GERMAN: Keyboard = keyboard(
    "1234567890ß· qwertzuiopü+ asdfghjklöä# yxcvbnm,.-",
    "!\"§$%&/()=?· QWERTZUIOPÜ* ASDFGHJKLÖÄ' YXCVBNM;:_",
    "",
);
pub const RUSSIAN: Keyboard = keyboard("1234567890-= йцукенгшщзхъ фывапролджэё ячсмитьбю/", "", "");
pub const DVORAK_WITH_QWERTY_COMMANDS: Keyboard = Keyboard {
    with_command: Some(US.plain),
    ..keyboard("1234567890[] ',.pyfgcrl/= aoeuidhtns-\\ ;qjkxbmwvz", "", "")
};

impl Default for Keyboard {
    fn default() -> Self {
        US
    }
}

impl Keyboard {
    /// As `UCKeyTranslate` does, where Command is 1, Shift 2 and Option 8.
    pub fn translate(&self, code: u16, modifiers: u32) -> Option<char> {
        if let Some((_, character)) = KEYPAD.iter().find(|key| key.0 == code) {
            return Some(*character);
        }
        let rows = match modifiers {
            0 => self.plain,
            1 => self.with_command.unwrap_or(self.plain),
            2 | 3 => self.shifted,
            8 => self.with_option,
            _ => "",
        };
        let place = CODES.iter().position(|&listed| listed == code)?;
        rows.chars().filter(|&key| key != ' ').nth(place).filter(|&key| key != '·')
    }

    pub fn layouts(&self) -> Vec<Layout> {
        [self, &US]
            .map(|keyboard| Layout::read(|code, held| keyboard.translate(code, held).map(String::from)))
            .into()
    }
}
