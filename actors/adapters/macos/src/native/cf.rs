//! Core Foundation's objects, whose types are checked since another process may have chosen them.

use core_foundation::array::CFArray;
use core_foundation::base::{CFRange, CFType, CFTypeRef, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::{CFString, CFStringGetCharacters};

/// Takes what a Create or Copy function gave.
///
/// # Safety
///
/// The pointer is null, or an object of which the caller owns one reference.
pub unsafe fn owned(object: CFTypeRef) -> Option<CFType> {
    // SAFETY: it isn't null, and the caller hands over its reference.
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_create_rule(object) })
}

/// Retains what a Get function gave.
///
/// # Safety
///
/// The pointer is null, or an object that lives throughout the call.
pub unsafe fn borrowed(object: CFTypeRef) -> Option<CFType> {
    // SAFETY: it isn't null, and the caller keeps it alive until it is retained.
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_get_rule(object) })
}

/// A slot may be null, and keeps its place.
pub fn items(array: &CFArray) -> impl Iterator<Item = Option<CFType>> {
    // SAFETY: the arrays that the system gives hold objects, and this one outlives the call.
    array.iter().map(|item| unsafe { borrowed(*item) })
}

pub fn entry(dictionary: &CFDictionary, key: &str) -> Option<CFType> {
    let key = CFString::new(key);
    // SAFETY: the dictionaries that the system gives hold objects, which they keep alive.
    unsafe { borrowed(*dictionary.find(key.as_CFTypeRef())?) }
}

/// The crate's own conversion panics on half of a surrogate pair, which an app's text can have.
pub fn string(string: &CFString) -> String {
    let length = string.char_len();
    let mut units = vec![0_u16; length as usize];
    // SAFETY: the range is the whole string, and the buffer has room for as many units.
    unsafe {
        CFStringGetCharacters(string.as_concrete_TypeRef(), CFRange::init(0, length), units.as_mut_ptr())
    };
    String::from_utf16_lossy(&units)
}

pub fn text(object: &CFType) -> Option<String> {
    object.downcast().as_ref().map(string)
}

/// Also a boolean, as 0 or 1.
pub fn number(object: &CFType) -> Option<f64> {
    let flag = object.downcast::<CFBoolean>().map(|flag| f64::from(bool::from(flag)));
    flag.or_else(|| object.downcast::<CFNumber>()?.to_f64())
}
