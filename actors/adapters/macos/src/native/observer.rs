//! An app's notifications, which arrive on the main thread's run loop.

use std::ffi::c_void;
use std::ptr::null_mut;

use accessibility_sys::*;
use core_foundation::base::{CFType, TCFType};
use core_foundation::runloop::{CFRunLoop, CFRunLoopSource, kCFRunLoopCommonModes};
use core_foundation::string::{CFString, CFStringRef};
use dispatch2::DispatchQueue;
use ploy_ports::platform::Changes;

use super::cf;
use super::element::{Element, check};
use crate::system::{AxError, QUIET};

/// Static, so that a late callback has no pointer to outlive.
pub static CHANGES: Changes = Changes::new(QUIET);

extern "C" fn hear(_: AXObserverRef, _: AXUIElementRef, _: CFStringRef, _: *mut c_void) {
    CHANGES.note();
}

/// It listens until it is dropped.
pub struct Observer(Option<Parts>);

struct Parts {
    source: CFRunLoopSource,
    _observer: CFType,
}

// SAFETY: one thread at a time holds them, and the run loop's functions may be called from any.
unsafe impl Send for Parts {}

impl Observer {
    pub fn start(pid: u32, app: &Element, notifications: &[&str]) -> Result<Self, AxError> {
        let mut raw = null_mut();
        // SAFETY: `raw` is writable, and the callback has the declared signature and doesn't unwind.
        check(unsafe { AXObserverCreate(pid as pid_t, hear, &raw mut raw) })?;
        // SAFETY: Create gave a reference that is ours.
        let observer = unsafe { cf::owned(raw.cast_const().cast()) }.ok_or(AxError::FAILURE)?;
        for notification in notifications {
            let name = CFString::new(notification);
            // SAFETY: the observer, the app and the name are retained, and the callback reads no context.
            let added = check(unsafe {
                AXObserverAddNotification(raw, app.raw(), name.as_concrete_TypeRef(), null_mut())
            });
            // No app sends every kind.
            if let Err(silence @ (AxError::CANNOT_COMPLETE | AxError::API_DISABLED)) = added {
                return Err(silence);
            }
        }
        // SAFETY: Get lends a source that lives as long as the observer, which is retained.
        let source = unsafe { cf::borrowed(AXObserverGetRunLoopSource(raw).cast_const().cast()) };
        let source = source.and_then(CFType::downcast_into).ok_or(AxError::FAILURE)?;
        // SAFETY: the mode is a constant of the framework.
        CFRunLoop::get_main().add_source(&source, unsafe { kCFRunLoopCommonModes });
        Ok(Self(Some(Parts { source, _observer: observer })))
    }
}

impl Parts {
    fn release(self) {
        // SAFETY: the mode is a constant of the framework.
        CFRunLoop::get_main().remove_source(&self.source, unsafe { kCFRunLoopCommonModes });
    }
}

impl Drop for Observer {
    /// On the main thread, where no callback can be under way.
    fn drop(&mut self) {
        if let Some(parts) = self.0.take() {
            DispatchQueue::main().exec_async(move || parts.release());
        }
    }
}
