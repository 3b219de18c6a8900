//! Which key gives a symbol, and lending spare keys to the symbols that the layout lacks.
//!
//! Simulated keys come from a keyboard of their own, whose layout may differ from the person's. That is
//! the one read here, and the only one ever changed.

use std::collections::HashMap;

use ploy_display::keysyms::SHIFT;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{
    self, ConnectionExt as _, GetMapRequest, KeySymMap, KeyType, MapPart, SetMapAux, SetMapFlags, VMod,
};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Keycode, Keysym, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::x11_utils::{Serialize, TryParse};

use super::link::{Link, failed, reply};

const ALT_GR: Keysym = 0xfe03;
/// XKB's fixed index for the type of key whose second symbol comes with Shift.
const TWO_LEVEL: u8 = 1;
/// Above this are media keys and oddities, which some apps treat by position and not by symbol.
const LAST_ORDINARY_KEY: Keycode = 135;
/// F13 to F24, which are borrowed from a layout that has no empty keys.
const RARE_KEYS: std::ops::RangeInclusive<Keycode> = 191..=202;

/// A key, and the modifier keys to hold with it.
#[derive(Clone, Debug)]
pub(super) struct Stroke {
    pub held: Vec<Keycode>,
    pub key: Keycode,
}

pub(super) struct Keymap {
    device: xkb::DeviceSpec,
    first_key: Keycode,
    last_key: Keycode,
    types: Vec<KeyType>,
    /// As they were found.
    keys: Vec<KeySymMap>,
    /// The modifier bits that each modifier key sets.
    modifiers: HashMap<Keycode, u16>,
    spare: Vec<Keycode>,
    /// The symbols now on the spare keys: one for each key, then a second for each.
    lent: Vec<Keysym>,
    /// The strokes of each group that has been asked about.
    strokes: [std::cell::OnceCell<HashMap<Keysym, Stroke>>; 4],
}

impl Keymap {
    pub fn read(link: &Link) -> Result<Self, Fault> {
        let unusable = || {
            fault!(
                "This display doesn't accept simulated keys. Turn on its XTEST extension.",
                "Este ecrã não aceita teclas simuladas. Ativa a sua extensão XTEST."
            )
        };
        let device = link.simulated_keyboards()?.first().ok_or_else(unusable)?.deviceid;
        let full = MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP;
        let request = GetMapRequest { device_spec: device, full, ..GetMapRequest::default() };
        let found = reply(link.x.send_trait_request_with_reply(request))?;
        let keys = found.map.syms_rtrn.ok_or_else(unusable)?;
        let modifiers = found.map.modmap_rtrn.unwrap_or_default().into_iter();
        let modifiers: HashMap<_, _> = modifiers.map(|key| (key.keycode, key.mods.into())).collect();
        // The lowest code stands for "no key" in toolkits that count from it.
        let empty = (found.min_key_code..=found.max_key_code).zip(&keys).skip(1).filter(|(code, key)| {
            key.syms.iter().all(|&symbol| symbol == x11rb::NO_SYMBOL) && !modifiers.contains_key(code)
        });
        let mut spare: Vec<_> = empty.map(|(code, _)| code).collect();
        if spare.is_empty() {
            spare.extend(RARE_KEYS.filter(|&code| code <= found.max_key_code));
        }
        Ok(Self {
            device,
            first_key: found.min_key_code,
            last_key: found.max_key_code,
            types: found.map.types_rtrn.ok_or_else(unusable)?,
            keys,
            modifiers,
            spare,
            lent: Vec::new(),
            strokes: Default::default(),
        })
    }

    /// How to get a symbol while one of the layout's groups is active.
    pub fn stroke(&self, symbol: Keysym, group: xkb::Group) -> Option<Stroke> {
        if let Some(slot) = self.lent.iter().position(|&lent| lent == symbol) {
            let held = if slot < self.spare.len() { Vec::new() } else { vec![self.modifier_key(SHIFT)?] };
            return Some(Stroke { held, key: self.spare[slot % self.spare.len()] });
        }
        self.layout(group).get(&symbol).cloned()
    }

    pub fn has(&self, symbol: Keysym, group: xkb::Group) -> bool {
        self.layout(group).contains_key(&symbol)
    }

    /// Whether a key gives this symbol also while these modifiers are on.
    pub fn gives(&self, code: Keycode, symbol: Keysym, group: xkb::Group, modifiers: u16) -> bool {
        self.numbered()
            .any(|(it, key)| it == code && self.symbol(key, group.into(), modifiers) == Some(symbol))
    }

    pub fn modifier_key(&self, symbol: Keysym) -> Option<Keycode> {
        let mut keys = self.numbered().filter(|(_, key)| key.syms.first() == Some(&symbol));
        keys.find(|(code, _)| self.modifiers.contains_key(code)).map(|(code, _)| code)
    }

    /// The modifier bits that these keys set.
    pub fn bits(&self, keys: &[Keycode]) -> u16 {
        keys.iter().filter_map(|key| self.modifiers.get(key)).fold(0, |all, bits| all | bits)
    }

    /// The same when they go down in turn, unless one then does something else, as when Ctrl+Shift switches layouts.
    pub fn combine(&self, keys: &[Keycode], group: xkb::Group) -> Option<u16> {
        let keeps_its_meaning = |(index, &code): (usize, &Keycode)| {
            let alone = self.numbered().find(|it| it.0 == code).and_then(|(_, key)| key.syms.first());
            alone.is_some_and(|&symbol| self.gives(code, symbol, group, self.bits(&keys[..index])))
        };
        keys.iter().enumerate().all(keeps_its_meaning).then(|| self.bits(keys))
    }

    fn numbered(&self) -> impl Iterator<Item = (Keycode, &KeySymMap)> {
        (self.first_key..=self.last_key).zip(&self.keys)
    }

    fn layout(&self, group: xkb::Group) -> &HashMap<Keysym, Stroke> {
        let group = u8::from(group) % 4;
        self.strokes[usize::from(group)].get_or_init(|| {
            let (shift, alt_gr) = (self.modifier_key(SHIFT), self.modifier_key(ALT_GR));
            let mut strokes = HashMap::new();
            for ordinary in [true, false] {
                for held in [[None, None], [shift, None], [alt_gr, None], [shift, alt_gr]] {
                    let held: Vec<_> = held.into_iter().flatten().collect();
                    let bits = self.bits(&held);
                    for (code, key) in self.numbered() {
                        if (code <= LAST_ORDINARY_KEY) == ordinary
                            && !self.spare.contains(&code)
                            && let Some(symbol) = self.symbol(key, group, bits)
                        {
                            strokes.entry(symbol).or_insert_with(|| Stroke { held: held.clone(), key: code });
                        }
                    }
                }
            }
            strokes
        })
    }

    fn symbol(&self, key: &KeySymMap, group: u8, modifiers: u16) -> Option<Keysym> {
        let group = usize::from(group.checked_rem(key.group_info & 0x0f)?);
        let kind = self.types.get(usize::from(*key.kt_index.get(group)?))?;
        let relevant = modifiers & u16::from(kind.mods_mask);
        let entry = kind.map.iter().find(|entry| entry.active && u16::from(entry.mods_mask) == relevant);
        let level = entry.map_or(0, |entry| usize::from(entry.level));
        key.syms.get(group * usize::from(key.width) + level).copied()
    }

    pub fn is_changed(&self) -> bool {
        !self.lent.is_empty()
    }

    /// Puts on the spare keys as many of these symbols as fit, in place of those that were there.
    pub fn lend(&mut self, link: &Link, symbols: impl Iterator<Item = Keysym>) -> Result<(), Fault> {
        if !self.is_changed() {
            self.note_loan(link)?;
        }
        self.lent.clear();
        for symbol in symbols {
            if self.lent.len() == 2 * self.spare.len() {
                break;
            }
            if !self.lent.contains(&symbol) {
                self.lent.push(symbol);
            }
        }
        self.write(link)
    }

    pub fn restore(&mut self, link: &Link) -> Result<(), Fault> {
        self.lent.clear();
        self.write(link)?;
        link.x.delete_property(link.root, link.atoms._PLOY_LENT_KEYS).map(drop).map_err(failed)
    }

    /// Leaves on the display each spare key's code and what it holds, in case this process is killed.
    fn note_loan(&self, link: &Link) -> Result<(), Fault> {
        let mut note = Vec::new();
        for (code, key) in self.numbered().filter(|(code, _)| self.spare.contains(code)) {
            note.push(code);
            key.serialize_into(&mut note);
        }
        let name = link.atoms._PLOY_LENT_KEYS;
        link.x
            .change_property8(PropMode::REPLACE, link.root, name, AtomEnum::CARDINAL, &note)
            .map(drop)
            .map_err(failed)
    }

    /// Ends the loan of a process that was killed. A key that has been given another use since is left alone.
    pub fn take_back(link: &Link) -> Result<(), Fault> {
        let note = link.property(link.root, link.atoms._PLOY_LENT_KEYS)?;
        let mut rest = note.bytes();
        if rest.is_empty() {
            return Ok(());
        }
        let mut keymap = Self::read(link)?;
        keymap.spare.clear();
        while let Some((&code, bytes)) = rest.split_first()
            && let Ok((original, bytes)) = KeySymMap::try_parse(bytes)
        {
            let key =
                code.checked_sub(keymap.first_key).and_then(|index| keymap.keys.get_mut(usize::from(index)));
            if let Some(key) =
                key.filter(|key| (key.kt_index[0], key.group_info, key.width) == (TWO_LEVEL, 1, 2))
            {
                *key = original;
                keymap.spare.push(code);
            }
            rest = bytes;
        }
        keymap.spare.sort_unstable();
        keymap.restore(link)
    }

    /// Every app and the window manager reread the layout after each change, so it goes in one request.
    fn write(&self, link: &Link) -> Result<(), Fault> {
        let (Some(&first), Some(&last)) = (self.spare.first(), self.spare.last()) else { return Ok(()) };
        let span = self.numbered().filter(|(code, _)| (first..=last).contains(code));
        let keys: Vec<_> =
            span.map(|(code, key)| self.lent_key(code).unwrap_or_else(|| key.clone())).collect();
        let total = keys.iter().map(|key| key.syms.len()).sum::<usize>().try_into().map_err(failed)?;
        let values = SetMapAux::new().syms(keys);
        #[rustfmt::skip]
        let request = link.x.xkb_set_map(
            self.device, SetMapFlags::from(0u16), self.first_key, self.last_key, 0, 0,
            first, last - first + 1, total,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, VMod::from(0u16), &values,
        );
        request.map_err(failed)?.check().map_err(failed)
    }

    fn lent_key(&self, code: Keycode) -> Option<KeySymMap> {
        let slot = self.spare.iter().position(|&spare| spare == code)?;
        let plain = *self.lent.get(slot)?;
        let shifted = self.lent.get(slot + self.spare.len()).copied().unwrap_or(plain);
        Some(KeySymMap {
            kt_index: [TWO_LEVEL, 0, 0, 0],
            group_info: 1,
            width: 2,
            syms: vec![plain, shifted],
        })
    }
}
