//! A reference to something in another process.

use std::hash::{Hash, Hasher};

use accessibility_sys::*;
use core_foundation::base::{CFHash, CFType, TCFType};
use core_foundation::string::CFString;

use super::cf;
use crate::system::AxError;

/// An `AXUIElement`, retained.
#[derive(Clone, PartialEq)]
pub struct Element(CFType);

// SAFETY: it is an immutable token for something in another process, and retain and release are atomic.
unsafe impl Send for Element {}

impl Eq for Element {}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the object is retained. Objects that `CFEqual` finds equal have one hash.
        unsafe { CFHash(self.0.as_CFTypeRef()) }.hash(state);
    }
}

impl Element {
    pub(super) fn of(object: CFType) -> Option<Self> {
        // SAFETY: it takes nothing, and gives a constant.
        (object.type_of() == unsafe { AXUIElementGetTypeID() }).then_some(Self(object))
    }

    /// Valid while `self` is.
    pub(super) fn raw(&self) -> AXUIElementRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }

    pub(super) fn object(&self) -> CFType {
        self.0.clone()
    }

    pub(super) fn system_wide() -> Result<Self, AxError> {
        // SAFETY: Create gives a reference that is ours.
        unsafe { cf::owned(AXUIElementCreateSystemWide().cast_const().cast()) }
            .and_then(Self::of)
            .ok_or(AxError::FAILURE)
    }

    pub(super) fn pid(&self) -> Result<u32, AxError> {
        let mut pid = 0;
        // SAFETY: the element is retained, and `pid` is writable.
        check(unsafe { AXUIElementGetPid(self.raw(), &raw mut pid) }).map(|()| pid as u32)
    }

    pub(super) fn set(&self, name: &str, value: &CFType) -> Result<(), AxError> {
        let name = CFString::new(name);
        // SAFETY: all three are retained throughout the call, which keeps none of them.
        check(unsafe {
            AXUIElementSetAttributeValue(self.raw(), name.as_concrete_TypeRef(), value.as_CFTypeRef())
        })
    }
}

pub(super) fn check(code: AXError) -> Result<(), AxError> {
    if code == kAXErrorSuccess { Ok(()) } else { Err(AxError(code)) }
}
