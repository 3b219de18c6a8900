//! The accessibility API, which any thread may call about another process.

use std::ops::Range;
use std::ptr::{from_mut, from_ref, null};
use std::sync::Once;

use accessibility_sys::*;
use core_foundation::array::CFArray;
use core_foundation::attributed_string::{CFAttributedString, CFAttributedStringGetString};
use core_foundation::base::{CFRange, CFType, CFTypeRef, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_foundation::url::CFURL;
use ploy_ports::platform::{Changes, lock};
use ploy_runtime::screen::Point;

use super::element::{Element, check};
use super::observer::{CHANGES, Observer};
use super::runs::runs;
use super::{Native, cf};
use crate::system::{AxError, PATIENCE, TextRun, Trees, Value};

#[link(name = "ApplicationServices", kind = "framework")]
unsafe extern "C" {
    /// Undocumented, but the only link between an element and the window server, and what every window manager uses.
    fn _AXUIElementGetWindow(element: AXUIElementRef, number: *mut u32) -> AXError;
}

/// What a Copy function writes to its last argument.
///
/// # Safety
///
/// On success, `call` leaves there null or an object that the caller owns.
unsafe fn copied(call: impl FnOnce(*mut CFTypeRef) -> AXError) -> Result<CFType, AxError> {
    let mut object = null();
    check(call(&raw mut object))?;
    // SAFETY: the caller's promise.
    unsafe { cf::owned(object) }.ok_or(AxError::FAILURE)
}

fn array(object: CFType) -> Result<CFArray, AxError> {
    object.downcast_into().ok_or(AxError::FAILURE)
}

fn value(object: CFType) -> Value<Element> {
    if let Some(text) = text(&object) {
        Value::Text(text)
    } else if let Some(number) = cf::number(&object) {
        Value::Number(number)
    } else if let Some((first, second)) = pair(&object) {
        Value::Pair(first, second)
    } else {
        Element::of(object).map_or(Value::Missing, Value::Element)
    }
}

fn text(object: &CFType) -> Option<String> {
    if let Some(url) = object.downcast::<CFURL>() {
        Some(cf::string(&url.get_string()))
    } else if let Some(list) = object.downcast::<CFArray>() {
        Some(cf::items(&list).filter_map(|item| cf::text(&item?)).collect::<Vec<_>>().join(" "))
    } else if object.instance_of::<CFAttributedString>() {
        // SAFETY: the type was checked, and Get lends a string that lives as long as the object.
        cf::text(&unsafe { cf::borrowed(CFAttributedStringGetString(object.as_CFTypeRef().cast()).cast()) }?)
    } else {
        cf::text(object)
    }
}

/// Nothing for the `AXValue` that stands for an error.
fn pair(object: &CFType) -> Option<(f64, f64)> {
    // SAFETY: it takes nothing, and gives a constant.
    if object.type_of() != unsafe { AXValueGetTypeID() } {
        return None;
    }
    let raw: AXValueRef = object.as_CFTypeRef().cast_mut().cast();
    let (mut points, mut range) = ([0.0_f64; 2], CFRange::init(0, 0));
    // SAFETY: the type was checked.
    let kind = unsafe { AXValueGetType(raw) };
    if kind == kAXValueTypeCFRange {
        // SAFETY: the value holds a CFRange, and one is given to write to.
        let is_read = unsafe { AXValueGetValue(raw, kind, from_mut(&mut range).cast()) };
        return is_read.then_some((range.location as f64, range.length as f64));
    }
    let is_pair = kind == kAXValueTypeCGPoint || kind == kAXValueTypeCGSize;
    // SAFETY: a CGPoint and a CGSize are each two doubles.
    (is_pair && unsafe { AXValueGetValue(raw, kind, from_mut(&mut points).cast()) }).then_some(points.into())
}

/// Set on the system-wide element, the limit holds for every message of this process.
fn limit_waits() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let set = Element::system_wide().and_then(|all| {
            // SAFETY: the element is retained throughout the call.
            check(unsafe { AXUIElementSetMessagingTimeout(all.raw(), PATIENCE.as_secs_f32()) })
        });
        if let Err(AxError(code)) = set {
            tracing::warn!("a silent app will be waited for as long as the system likes: error {code}");
        }
    });
}

fn range_value(start: usize, end: usize) -> Result<CFType, AxError> {
    let range = CFRange::init(start as isize, (end - start) as isize);
    // SAFETY: it copies a CFRange from the pointer, and Create gives a reference that is ours.
    let value =
        unsafe { cf::owned(AXValueCreate(kAXValueTypeCFRange, from_ref(&range).cast()).cast_const().cast()) };
    value.ok_or(AxError::FAILURE)
}

fn for_range(of: &Element, name: &str, start: usize, end: usize) -> Result<CFType, AxError> {
    let (name, range) = (CFString::new(name), range_value(start, end)?);
    // SAFETY: the arguments outlive the call, and Copy gives an object that is ours.
    unsafe {
        copied(|out| {
            AXUIElementCopyParameterizedAttributeValue(
                of.raw(),
                name.as_concrete_TypeRef(),
                range.as_CFTypeRef(),
                out,
            )
        })
    }
}

impl Trees for Native {
    type Element = Element;

    fn is_trusted(&self) -> bool {
        // SAFETY: it takes nothing.
        unsafe { AXIsProcessTrusted() }
    }

    fn ask_for_trust(&self) {
        // SAFETY: the key is a constant of the framework, never null.
        let prompt = unsafe { CFString::wrap_under_get_rule(kAXTrustedCheckOptionPrompt) };
        let options = CFDictionary::from_CFType_pairs(&[(prompt, CFBoolean::true_value())]);
        // SAFETY: the dictionary outlives the call.
        unsafe { AXIsProcessTrustedWithOptions(options.as_concrete_TypeRef()) };
    }

    fn application(&self, pid: u32) -> Result<Element, AxError> {
        limit_waits();
        // SAFETY: any number is allowed, and Create gives a reference that is ours.
        let created = unsafe { cf::owned(AXUIElementCreateApplication(pid as pid_t).cast_const().cast()) };
        created.and_then(Element::of).ok_or(AxError::FAILURE)
    }

    fn attributes(&self, of: &Element, names: &[&str]) -> Result<Vec<Value<Element>>, AxError> {
        let names = CFArray::from_CFTypes(&names.iter().map(|name| CFString::new(name)).collect::<Vec<_>>());
        // SAFETY: the arguments outlive the call, and Copy gives an array that is ours. With no options, an
        // attribute that fails leaves an error or CFNull in its slot.
        let values = unsafe {
            copied(|out| {
                AXUIElementCopyMultipleAttributeValues(of.raw(), names.as_concrete_TypeRef(), 0, out.cast())
            })
        };
        Ok(cf::items(&array(values?)?).map(|item| item.map_or(Value::Missing, value)).collect())
    }

    fn count(&self, of: &Element, name: &str) -> Result<usize, AxError> {
        let (name, mut count) = (CFString::new(name), 0);
        // SAFETY: the arguments outlive the call, and `count` is writable.
        check(unsafe {
            AXUIElementGetAttributeValueCount(of.raw(), name.as_concrete_TypeRef(), &raw mut count)
        })?;
        Ok(count.max(0) as usize)
    }

    fn part(&self, of: &Element, name: &str, places: Range<usize>) -> Result<Vec<Element>, AxError> {
        let name = CFString::new(name);
        // SAFETY: the arguments outlive the call, and Copy gives an array that is ours.
        let list = unsafe {
            copied(|out| {
                AXUIElementCopyAttributeValues(
                    of.raw(),
                    name.as_concrete_TypeRef(),
                    places.start as isize,
                    places.len() as isize,
                    out.cast(),
                )
            })
        };
        Ok(cf::items(&array(list?)?).filter_map(|item| Element::of(item?)).collect())
    }

    fn text_between(&self, of: &Element, start: usize, end: usize) -> Result<String, AxError> {
        text(&for_range(of, "AXStringForRange", start, end)?).ok_or(AxError::FAILURE)
    }

    fn runs_between(&self, of: &Element, start: usize, end: usize) -> Result<Vec<TextRun>, AxError> {
        let string = for_range(of, "AXAttributedStringForRange", start, end)?;
        // SAFETY: the type is checked first, and the object outlives the call.
        let string = string
            .instance_of::<CFAttributedString>()
            .then(|| unsafe { CFAttributedString::wrap_under_get_rule(string.as_CFTypeRef().cast()) });
        string.as_ref().map(runs).ok_or(AxError::FAILURE)
    }

    fn is_settable(&self, of: &Element, name: &str) -> Result<bool, AxError> {
        let (name, mut settable) = (CFString::new(name), 0);
        // SAFETY: the arguments outlive the call, and `settable` is writable.
        check(unsafe {
            AXUIElementIsAttributeSettable(of.raw(), name.as_concrete_TypeRef(), &raw mut settable)
        })?;
        Ok(settable != 0)
    }

    fn set_flag(&self, of: &Element, name: &str, on: bool) -> Result<(), AxError> {
        of.set(name, &CFBoolean::from(on).as_CFType())
    }

    fn set_number(&self, of: &Element, name: &str, number: f64) -> Result<(), AxError> {
        of.set(name, &CFNumber::from(number).as_CFType())
    }

    fn set_text(&self, of: &Element, name: &str, text: &str) -> Result<(), AxError> {
        of.set(name, &CFString::new(text).as_CFType())
    }

    fn set_range(&self, of: &Element, name: &str, start: usize, end: usize) -> Result<(), AxError> {
        of.set(name, &range_value(start, end)?)
    }

    fn set_list(&self, of: &Element, name: &str, list: &[Element]) -> Result<(), AxError> {
        of.set(
            name,
            &CFArray::from_CFTypes(&list.iter().map(Element::object).collect::<Vec<_>>()).as_CFType(),
        )
    }

    fn actions(&self, of: &Element) -> Result<Vec<String>, AxError> {
        // SAFETY: the element is retained, and Copy gives an array that is ours.
        let names = unsafe { copied(|out| AXUIElementCopyActionNames(of.raw(), out.cast())) };
        Ok(cf::items(&array(names?)?).filter_map(|name| cf::text(&name?)).collect())
    }

    fn perform(&self, on: &Element, action: &str) -> Result<(), AxError> {
        let action = CFString::new(action);
        // SAFETY: the arguments outlive the call.
        check(unsafe { AXUIElementPerformAction(on.raw(), action.as_concrete_TypeRef()) })
    }

    fn window_number(&self, of: &Element) -> Result<u32, AxError> {
        let mut number = 0;
        // SAFETY: the element is retained, and `number` is writable.
        check(unsafe { _AXUIElementGetWindow(of.raw(), &raw mut number) })?;
        Some(number).filter(|&number| number != 0).ok_or(AxError::FAILURE)
    }

    fn process_at(&self, point: Point) -> Result<u32, AxError> {
        let all = Element::system_wide()?;
        // SAFETY: the element is retained, and Copy gives an element that is ours.
        let found = unsafe {
            copied(|out| {
                AXUIElementCopyElementAtPosition(all.raw(), point.x as f32, point.y as f32, out.cast())
            })
        };
        Element::of(found?).ok_or(AxError::FAILURE)?.pid()
    }

    fn keyboard_owner(&self) -> Result<u32, AxError> {
        let (all, name) = (Element::system_wide()?, CFString::new("AXFocusedApplication"));
        // SAFETY: the arguments outlive the call, and Copy gives an object that is ours.
        let app = unsafe {
            copied(|out| AXUIElementCopyAttributeValue(all.raw(), name.as_concrete_TypeRef(), out))
        };
        Element::of(app?).ok_or(AxError::FAILURE)?.pid()
    }

    fn watch(&self, pid: u32, notifications: &[&str]) -> Result<(), AxError> {
        let observer = Observer::start(pid, &self.application(pid)?, notifications)?;
        *lock(&self.observer) = Some(observer);
        Ok(())
    }

    fn changes(&self) -> &Changes {
        &CHANGES
    }
}
