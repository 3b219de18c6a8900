//! Quartz events, which any thread may post, and AppKit's monitors of the keyboard and the mouse.

use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

use block2::RcBlock;
use core_foundation::runloop::{CFRunLoop, kCFRunLoopDefaultMode};
use core_graphics::event::{
    CGEvent, CGEventFlags, CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement,
    CGEventType, CGMouseButton, CallbackResult, EventField, ScrollEventUnit,
};
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::CGPoint;
use dispatch2::{DispatchQueue, MainThreadBound};
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventType};
use objc2_core_graphics::CGEventField;
use ploy_ports::Stop;
use ploy_runtime::action::MouseButton;
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;

use super::{Native, layout, on_main};
use crate::system::{Event, Input, KeyPress, Layout, TheirKey};

/// Marks the events of every Ploy process: "Ploy" in ASCII.
const OURS: i64 = 0x506C_6F79;
const FLAGS: [(Modifiers, CGEventFlags); 4] = [
    (Modifiers::CTRL, CGEventFlags::CGEventFlagControl),
    (Modifiers::ALT, CGEventFlags::CGEventFlagAlternate),
    (Modifiers::SHIFT, CGEventFlags::CGEventFlagShift),
    (Modifiers::SUPER, CGEventFlags::CGEventFlagCommand),
];
const STOP_CHECK: Duration = Duration::from_millis(100);

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    safe fn IsSecureEventInputEnabled() -> u8;
}

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceFlagsState(state: CGEventSourceStateID) -> u64;
    safe fn CGEventSourceButtonState(state: CGEventSourceStateID, button: u32) -> bool;
}

impl Input for Native {
    fn layouts(&self) -> Result<Vec<Layout>, Fault> {
        on_main(layout::current)
    }

    fn post(&self, events: &[Event]) -> Result<(), Fault> {
        let made = CGEventSource::new(CGEventSourceStateID::Private).and_then(|source| {
            events.iter().map(|event| make(event, &source)).collect::<Result<Vec<_>, ()>>()
        });
        let made = made.map_err(|()| {
            fault!(
                "macOS made no key or pointer event. Run Ploy in the session of the person at the screen.",
                "O macOS não criou o evento de teclado ou de ponteiro. Corre o Ploy na sessão da pessoa que está ao ecrã."
            )
        })?;
        for step in made {
            match step {
                Step::Post(event) => event.post(CGEventTapLocation::HID),
                Step::Pause(length) => std::thread::sleep(length),
            }
        }
        Ok(())
    }

    fn held_modifiers(&self) -> Modifiers {
        let held =
            CGEventFlags::from_bits_truncate(CGEventSourceFlagsState(CGEventSourceStateID::HIDSystemState));
        FLAGS.iter().filter(|(_, flag)| held.contains(*flag)).map(|(modifier, _)| *modifier).collect()
    }

    fn stuck_button(&self) -> Option<Point> {
        const LEFT: u32 = 0;
        if !CGEventSourceButtonState(CGEventSourceStateID::CombinedSessionState, LEFT)
            || CGEventSourceButtonState(CGEventSourceStateID::HIDSystemState, LEFT)
        {
            return None;
        }
        self.pointer()
    }

    fn pointer(&self) -> Option<Point> {
        let source = CGEventSource::new(CGEventSourceStateID::CombinedSessionState).ok()?;
        let at = CGEvent::new(source).ok()?.location();
        Some(Point { x: at.x as i32, y: at.y as i32 })
    }

    fn secure_input(&self) -> bool {
        // It is documented as not thread safe. With no answer, keys are held back.
        on_main(|_| IsSecureEventInputEnabled() != 0).unwrap_or(true)
    }

    fn watch_keys(&self, on_press: Box<dyn Fn(KeyPress) + Send>, until: Stop) -> Result<(), Fault> {
        // The mask lets through only key events, the only kind that has a key code.
        watch(NSEventMask::KeyDown, until, move |event, ours| {
            on_press(KeyPress { code: event.keyCode(), repeated: event.isARepeat(), ours })
        })
    }

    fn divert_keys(
        &self,
        route: Box<dyn Fn(TheirKey) -> Option<u32> + Send>,
        until: Stop,
    ) -> Result<(), Fault> {
        const ESCAPE: i64 = 0x35;
        let screen = move |_, kind, event: &CGEvent| {
            let field = |name| event.get_integer_value_field(name);
            // A tap is also told when it has been turned off for being slow.
            if !matches!(kind, CGEventType::KeyDown | CGEventType::KeyUp)
                || field(EventField::EVENT_SOURCE_USER_DATA) == OURS
            {
                return CallbackResult::Keep;
            }
            let commands = CGEventFlags::CGEventFlagCommand | CGEventFlags::CGEventFlagControl;
            let is_a_command =
                event.get_flags().intersects(commands) || field(EventField::KEYBOARD_EVENT_KEYCODE) == ESCAPE;
            let bound_for = field(EventField::EVENT_TARGET_UNIX_PROCESS_ID) as u32;
            let Some(pid) = route(TheirKey { bound_for, is_a_command }) else { return CallbackResult::Keep };
            // Marked, it is not asked about again.
            event.set_integer_value_field(EventField::EVENT_SOURCE_USER_DATA, OURS);
            event.post_to_pid(pid.cast_signed());
            CallbackResult::Drop
        };
        let (started, has_started) = mpsc::channel();
        std::thread::spawn(move || {
            let (place, keys) =
                (CGEventTapLocation::AnnotatedSession, vec![CGEventType::KeyDown, CGEventType::KeyUp]);
            CGEventTap::with_enabled(
                place,
                CGEventTapPlacement::HeadInsertEventTap,
                CGEventTapOptions::Default,
                keys,
                screen,
                || {
                    started.send(()).ok();
                    while !until.is_cancelled() {
                        // SAFETY: the mode is a constant of Core Foundation's.
                        CFRunLoop::run_in_mode(unsafe { kCFRunLoopDefaultMode }, STOP_CHECK, false);
                    }
                },
            )
        });
        has_started.recv().map_err(|_| unwatched())
    }

    fn watch_person(&self, on_input: Box<dyn Fn(bool) + Send>, until: Stop) -> Result<(), Fault> {
        let clicks = NSEventMask::LeftMouseDown | NSEventMask::RightMouseDown | NSEventMask::OtherMouseDown;
        let moves = NSEventMask::MouseMoved | NSEventMask::LeftMouseDragged | NSEventMask::ScrollWheel;
        watch(NSEventMask::KeyDown | clicks | moves, until, move |event, ours| {
            if !ours {
                on_input(matches!(event.r#type(), NSEventType::LeftMouseDown | NSEventType::RightMouseDown));
            }
        })
    }
}

fn unwatched() -> Fault {
    fault!("macOS doesn't let Ploy watch the keyboard.", "O macOS não deixa o Ploy vigiar o teclado.")
}

/// Hands each event of some kinds to `hear`, with whether a Ploy sent it, until `until` trips.
fn watch(
    mask: NSEventMask,
    until: Stop,
    hear: impl Fn(&NSEvent, bool) + Send + 'static,
) -> Result<(), Fault> {
    let monitors = on_main(move |main| Monitors::add(mask, hear, main))?.ok_or_else(unwatched)?;
    std::thread::spawn(move || {
        while !until.is_cancelled() {
            std::thread::sleep(STOP_CHECK);
        }
        // Dropped here, it would wait for the main thread, which may have left its loop.
        DispatchQueue::main().exec_async(move || drop(monitors));
    });
    Ok(())
}

enum Step {
    Post(CGEvent),
    Pause(Duration),
}

fn make(event: &Event, source: &CGEventSource) -> Result<Step, ()> {
    let place = |point: Point| CGPoint::new(point.x.into(), point.y.into());
    let mouse = |kind, at, button| CGEvent::new_mouse_event(source.clone(), kind, place(at), button);
    let flags_of =
        |held: Modifiers| FLAGS.into_iter().filter(move |it| held.contains(it.0)).map(|(_, flag)| flag);
    let mut flags = CGEventFlags::empty();
    let made = match *event {
        Event::Pause(length) => return Ok(Step::Pause(length)),
        Event::Key { code, down, held, ref text } => {
            let key = CGEvent::new_keyboard_event(source.clone(), code, down)?;
            // Arrows, function keys and the keypad come with flags of their own, which shortcuts expect.
            flags = key.get_flags()
                & (CGEventFlags::CGEventFlagSecondaryFn | CGEventFlags::CGEventFlagNumericPad);
            flags.extend(flags_of(held));
            text.iter().for_each(|text| key.set_string(text));
            key
        }
        Event::Move(at) => mouse(CGEventType::MouseMoved, at, CGMouseButton::Left)?,
        Event::DragTo(at) => mouse(CGEventType::LeftMouseDragged, at, CGMouseButton::Left)?,
        Event::Button { button, down, at, count, held } => {
            flags.extend(flags_of(held));
            let click = match (button, down) {
                (MouseButton::Left, true) => mouse(CGEventType::LeftMouseDown, at, CGMouseButton::Left),
                (MouseButton::Left, false) => mouse(CGEventType::LeftMouseUp, at, CGMouseButton::Left),
                (MouseButton::Right, true) => mouse(CGEventType::RightMouseDown, at, CGMouseButton::Right),
                (MouseButton::Right, false) => mouse(CGEventType::RightMouseUp, at, CGMouseButton::Right),
            }?;
            click.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, count.into());
            click
        }
        Event::Wheel { at, vertical, horizontal } => {
            let turn =
                CGEvent::new_scroll_event(source.clone(), ScrollEventUnit::LINE, 2, vertical, horizontal, 0)?;
            turn.set_location(place(at));
            turn
        }
    };
    made.set_flags(flags);
    made.set_integer_value_field(EventField::EVENT_SOURCE_USER_DATA, OURS);
    Ok(Step::Post(made))
}

/// One monitor hears other apps and one hears Ploy. Unlike a tap that only listens, they need only Accessibility.
struct Monitors(Vec<Retained<AnyObject>>);

impl Monitors {
    fn add(
        mask: NSEventMask,
        on_event: impl Fn(&NSEvent, bool) + 'static,
        main: MainThreadMarker,
    ) -> Option<MainThreadBound<Self>> {
        let hear = Rc::new(move |event: NonNull<NSEvent>| {
            // SAFETY: AppKit lends the event for the length of the handler.
            let event = unsafe { event.as_ref() };
            let mark = |event: Retained<objc2_core_graphics::CGEvent>| {
                objc2_core_graphics::CGEvent::integer_value_field(
                    Some(&event),
                    CGEventField::EventSourceUserData,
                )
            };
            on_event(event, event.CGEvent().map(mark) == Some(OURS));
        });
        let hear_here = Rc::clone(&hear);
        let elsewhere = RcBlock::new(move |event| hear(event));
        let here = RcBlock::new(move |event: NonNull<NSEvent>| {
            hear_here(event);
            event.as_ptr()
        });
        let mut monitors =
            Self(vec![NSEvent::addGlobalMonitorForEventsMatchingMask_handler(mask, &elsewhere)?]);
        // SAFETY: the handler gives back the event that it was given, which is valid. AppKit copies the block.
        monitors.0.push(unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(mask, &here) }?);
        Some(MainThreadBound::new(monitors, main))
    }
}

impl Drop for Monitors {
    fn drop(&mut self) {
        for monitor in &self.0 {
            // SAFETY: each came from adding a monitor, and is removed once, on the main thread that it is bound to.
            unsafe { NSEvent::removeMonitor(monitor) };
        }
    }
}
