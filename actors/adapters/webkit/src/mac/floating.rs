//! The floating panel: an NSPanel over every app and on every Space, which never activates Ploy.

use std::sync::mpsc;
use std::thread;

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{
    NSBackingStoreType, NSButton, NSColor, NSFont, NSLineBreakMode, NSPanel, NSScreen, NSStatusWindowLevel,
    NSTextField, NSView, NSWindowCollectionBehavior, NSWindowSharingType, NSWindowStyleMask,
};
use objc2_foundation::{NSPoint, NSRect, NSSize, NSString};
use ploy_ports::{OnPress, PanelButton, PanelWords};

use super::action::Action;
use crate::placement::{Area, PANEL_HEIGHT, PANEL_WIDTH};

const MARGIN: f64 = 14.0;
const BUTTON_WIDTH: f64 = 84.0;

pub struct Floating {
    panel: Retained<NSPanel>,
    line: Retained<NSTextField>,
    /// The button, and its labels before and during a pause.
    pause: Option<(Retained<NSButton>, [String; 2])>,
    _actions: Vec<Retained<Action>>,
}

fn rect(x: f64, y: f64, width: f64, height: f64) -> NSRect {
    NSRect::new(NSPoint::new(x, y), NSSize::new(width, height))
}

fn area(screen: &NSScreen) -> Area {
    let NSRect { origin, size } = screen.visibleFrame();
    Area { left: origin.x, bottom: origin.y, width: size.width, height: size.height }
}

impl Floating {
    pub fn open(main: MainThreadMarker, words: &PanelWords, on_press: OnPress) -> Self {
        // The main screen is the one with the focus. A Mac with no display has none.
        let (x, y) = NSScreen::mainScreen(main).map_or((0.0, 0.0), |screen| area(&screen).top_place());
        let panel = NSPanel::initWithContentRect_styleMask_backing_defer(
            main.alloc(),
            rect(x, y, PANEL_WIDTH, PANEL_HEIGHT),
            NSWindowStyleMask::Borderless | NSWindowStyleMask::NonactivatingPanel,
            NSBackingStoreType::Buffered,
            false,
        );
        // SAFETY: `Retained` releases it, so closing must not.
        unsafe { panel.setReleasedWhenClosed(false) };
        panel.setLevel(NSStatusWindowLevel);
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::Stationary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        // By default a panel shows only while its app is active and not hidden.
        panel.setHidesOnDeactivate(false);
        panel.setCanHide(false);
        panel.setBecomesKeyOnlyIfNeeded(true);
        panel.setSharingType(NSWindowSharingType::None);
        panel.setHasShadow(true);
        panel.setTitle(&NSString::from_str(&words.heading));

        let label = |words: &str, y| {
            let label = NSTextField::labelWithString(&NSString::from_str(words), main);
            label.setFrame(rect(MARGIN, y, PANEL_WIDTH - 2.0 * BUTTON_WIDTH - 3.0 * MARGIN, 18.0));
            label.setLineBreakMode(NSLineBreakMode::ByTruncatingTail);
            label
        };
        let (heading, line) = (label(&words.heading, 29.0), label("", 9.0));
        heading.setFont(Some(&NSFont::boldSystemFontOfSize(NSFont::systemFontSize())));
        line.setTextColor(Some(&NSColor::secondaryLabelColor()));

        // Stopping waits for other processes, and for tasks that may be waiting for this thread.
        let (press, presses) = mpsc::channel();
        thread::spawn(move || presses.iter().for_each(on_press));
        let (content, mut actions) = (NSView::new(main), Vec::new());
        let mut add_button = |which: PanelButton, title: &str, from_right: f64| {
            let press = press.clone();
            let action = Action::new(main, move || {
                press
                    .send(which)
                    .unwrap_or_else(|_| tracing::warn!("a button of the panel has failed before"))
            });
            let title = NSString::from_str(title);
            // SAFETY: the target has this selector, and `Floating` keeps it until the panel is closed.
            let button = unsafe {
                NSButton::buttonWithTitle_target_action(&title, Some(&action), Some(Action::selector()), main)
            };
            button.setFrame(rect(PANEL_WIDTH - from_right * BUTTON_WIDTH - MARGIN, 12.0, BUTTON_WIDTH, 32.0));
            content.addSubview(&button);
            actions.push(action);
            button
        };
        add_button(PanelButton::Stop, &words.stop, 1.0);
        let pause =
            words.pause.clone().map(|labels| (add_button(PanelButton::Pause, &labels[0], 2.0), labels));
        content.addSubview(&heading);
        content.addSubview(&line);
        panel.setContentView(Some(&content));
        panel.orderFrontRegardless();
        Self { panel, line, pause, _actions: actions }
    }

    pub fn show(&self, action: &str) {
        self.line.setStringValue(&NSString::from_str(action));
    }

    pub fn show_paused(&self, is_paused: bool) {
        if let Some((button, labels)) = &self.pause {
            button.setTitle(&NSString::from_str(&labels[usize::from(is_paused)]));
        }
    }

    /// Says whether it had to move.
    pub fn leave(&self, main: MainThreadMarker, point: (f64, f64)) -> bool {
        let now = self.panel.frame().origin;
        let screens = self.panel.screen().zip(NSScreen::screens(main).firstObject());
        let place = screens.and_then(|(own, first)| {
            area(&own).place_clear_of((now.x, now.y), point, first.frame().size.height)
        });
        place.inspect(|&(x, y)| self.panel.setFrameOrigin(NSPoint::new(x, y))).is_some()
    }
}

impl Drop for Floating {
    fn drop(&mut self) {
        self.panel.close();
    }
}
