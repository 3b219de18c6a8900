//! The keyboard's state, which changes what a key or a click means: locks, latches, and the filters of slow and
//! bouncing keys.

use ploy_display::keysyms::modifier_bits;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::text::Fault;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{BoolCtrl, ConnectionExt as _, Control, DeviceSpec, Group, SetControlsRequest};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, ModMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::link::{Link, failed, reply};

pub(super) const CORE_KEYBOARD: DeviceSpec = 0x100;
/// Num Lock changes only the keypad, which is never used.
pub(super) const NUM_LOCK: ModMask = ModMask::M2;

/// The bits by which apps know these modifiers.
pub(super) fn mask(held: Modifiers) -> ModMask {
    modifier_bits(held).into()
}

impl Link {
    /// Locks these of the affected modifiers, and unlocks the others.
    pub fn lock(&self, affected: ModMask, locked: ModMask) -> Result<(), Fault> {
        self.set_state(affected, locked, ModMask::default())
    }

    /// Ends latches, which sticky keys leave for the next key or click.
    pub fn unlatch(&self, modifiers: ModMask) -> Result<(), Fault> {
        self.set_state(ModMask::default(), ModMask::default(), modifiers)
    }

    fn set_state(&self, affected: ModMask, locked: ModMask, unlatched: ModMask) -> Result<(), Fault> {
        let request = self.x.xkb_latch_lock_state(
            CORE_KEYBOARD,
            affected,
            locked,
            false,
            Group::M1,
            unlatched,
            false,
            0,
        );
        request.map(drop).map_err(failed)
    }

    pub fn unlock(&self, modifiers: ModMask) -> Result<(), Fault> {
        self.lock(modifiers, ModMask::default())
    }

    pub fn controls(&self) -> Result<BoolCtrl, Fault> {
        Ok(reply(self.x.xkb_get_controls(CORE_KEYBOARD))?.enabled_controls)
    }

    /// Slow keys would drop every key, and bounce keys each repeated one. The core keyboard filters simulated keys
    /// too, so its filters pause, with a note on the display in case this process is killed.
    pub fn pause_filters(&self, enabled: BoolCtrl) -> Result<(), Fault> {
        let filters = u32::from(enabled) & u32::from(BoolCtrl::SLOW_KEYS | BoolCtrl::BOUNCE_KEYS);
        if filters == 0 {
            return Ok(());
        }
        let note = self.atoms._PLOY_PAUSED_FILTERS;
        self.x
            .change_property32(PropMode::REPLACE, self.root, note, AtomEnum::CARDINAL, &[filters])
            .map_err(failed)?;
        self.set_controls(filters, 0)
    }

    pub fn resume_filters(&self) -> Result<(), Fault> {
        let note = self.atoms._PLOY_PAUSED_FILTERS;
        let Some(filters) = self.property(self.root, note)?.number() else { return Ok(()) };
        self.set_controls(filters, filters)?;
        self.x.delete_property(self.root, note).map(drop).map_err(failed)
    }

    fn set_controls(&self, affected: u32, enabled: u32) -> Result<(), Fault> {
        let request = SetControlsRequest {
            device_spec: CORE_KEYBOARD,
            affect_enabled_controls: affected.into(),
            enabled_controls: enabled.into(),
            change_controls: Control::CONTROLS_ENABLED,
            ..SetControlsRequest::default()
        };
        self.x.send_trait_request_without_reply(request).map_err(failed)?.check().map_err(failed)
    }
}
