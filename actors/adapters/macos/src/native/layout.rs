//! Keyboard layouts. Text Input Sources abort the process when they are called off the main thread.

use std::ffi::c_ulong;

use core_foundation::base::{CFType, CFTypeRef, TCFType};
use core_foundation::data::CFData;
use core_foundation::string::CFStringRef;
use objc2::MainThreadMarker;

use super::cf;
use crate::system::Layout;

const KEY_DOWN: u16 = 0;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: CFStringRef;
    fn TISCopyCurrentKeyboardLayoutInputSource() -> CFTypeRef;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> CFTypeRef;
    fn TISGetInputSourceProperty(source: CFTypeRef, key: CFStringRef) -> CFTypeRef;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        room: c_ulong,
        length: *mut c_ulong,
        units: *mut u16,
    ) -> i32;
}

/// The layout in use and the Latin one. A source with no table is a layout with no keys.
pub fn current(_: MainThreadMarker) -> Vec<Layout> {
    // SAFETY: this is the main thread, and Copy gives references that are ours.
    let sources = unsafe {
        [
            cf::owned(TISCopyCurrentKeyboardLayoutInputSource()),
            cf::owned(TISCopyCurrentASCIICapableKeyboardLayoutInputSource()),
        ]
    };
    sources.iter().map(|source| source.as_ref().and_then(read).unwrap_or_default()).collect()
}

fn read(source: &CFType) -> Option<Layout> {
    // SAFETY: only `current` calls this. Get lends the table, or null, for as long as the source lives.
    let table = unsafe {
        cf::borrowed(TISGetInputSourceProperty(source.as_CFTypeRef(), kTISPropertyUnicodeKeyLayoutData))
    };
    // An empty one has a null pointer for its bytes.
    let table = table?.downcast_into::<CFData>().filter(|table| !table.is_empty())?;
    Some(Layout::read(|code, modifiers| {
        let (mut dead, mut length, mut units) = (0, 0, [0_u16; 8]);
        // SAFETY: the table is retained, the outputs are writable, and the room given is the buffer's.
        let status = unsafe {
            let (table, kind, room) = (table.bytes().as_ptr(), LMGetKbdType().into(), units.len() as c_ulong);
            UCKeyTranslate(
                table,
                code,
                KEY_DOWN,
                modifiers,
                kind,
                0,
                &raw mut dead,
                room,
                &raw mut length,
                units.as_mut_ptr(),
            )
        };
        String::from_utf16(units.get(..length as usize).filter(|_| status == 0)?).ok()
    }))
}
