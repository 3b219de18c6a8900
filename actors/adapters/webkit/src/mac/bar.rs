//! The request bar: a panel that takes keys without activating Ploy, so that the app under it keeps its selection.

use std::rc::Rc;

use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject, Sel};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel};
use objc2_app_kit::{
    NSAccessibility, NSBackingStoreType, NSColor, NSControl, NSControlTextEditingDelegate, NSFocusRingType,
    NSFont, NSPanel, NSStatusWindowLevel, NSTextField, NSTextFieldDelegate, NSTextView, NSView,
    NSWindowCollectionBehavior, NSWindowDelegate, NSWindowStyleMask, NSWindowTitleVisibility,
};
use objc2_foundation::{NSNotification, NSPoint, NSRange, NSRect, NSSize, NSString};
use ploy_ports::{BarWords, WindowNews};

const SIZE: NSSize = NSSize::new(640.0, 120.0);
const MARGIN: f64 = 18.0;
const HINT_HEIGHT: f64 = 18.0;

pub struct Parts {
    panel: Retained<NSPanel>,
    field: Retained<NSTextField>,
    hint: Retained<NSTextField>,
    hear: Rc<dyn Fn(WindowNews)>,
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Parts]
    /// It is its panel's and its field's delegate, which they hold weakly.
    pub struct Bar;

    // SAFETY: these protocols have no required method, and each method here has its protocol's signature.
    unsafe impl NSObjectProtocol for Bar {}

    unsafe impl NSWindowDelegate for Bar {
        #[unsafe(method(windowDidResignKey:))]
        fn lost_the_keys(&self, _: &NSNotification) {
            self.hide();
        }
    }

    unsafe impl NSControlTextEditingDelegate for Bar {
        #[unsafe(method(controlTextDidChange:))]
        fn changed(&self, _: &NSNotification) {
            (self.ivars().hear)(WindowNews::BarTyped(self.ivars().field.stringValue().to_string()));
        }

        #[unsafe(method(control:textView:doCommandBySelector:))]
        fn takes_command(&self, _: &NSControl, _: &NSTextView, command: Sel) -> bool {
            let (sends, closes) = (command == sel!(insertNewline:), command == sel!(cancelOperation:));
            if sends || closes {
                self.hide();
            }
            if sends {
                (self.ivars().hear)(WindowNews::BarSent);
            }
            sends || closes
        }
    }

    unsafe impl NSTextFieldDelegate for Bar {}
);

impl Bar {
    pub fn new(main: MainThreadMarker, hear: Rc<dyn Fn(WindowNews)>) -> Retained<Self> {
        // Only a panel with a title can have the keys, so it has one that doesn't show.
        let panel = NSPanel::initWithContentRect_styleMask_backing_defer(
            main.alloc(),
            NSRect::new(NSPoint::ZERO, SIZE),
            NSWindowStyleMask::Titled
                | NSWindowStyleMask::FullSizeContentView
                | NSWindowStyleMask::NonactivatingPanel,
            NSBackingStoreType::Buffered,
            false,
        );
        // SAFETY: `Retained` releases it, so closing must not.
        unsafe { panel.setReleasedWhenClosed(false) };
        panel.setTitleVisibility(NSWindowTitleVisibility::Hidden);
        panel.setTitlebarAppearsTransparent(true);
        panel.setLevel(NSStatusWindowLevel);
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces | NSWindowCollectionBehavior::FullScreenAuxiliary,
        );
        panel.setHidesOnDeactivate(false);
        panel.setCanHide(false);

        let content = NSView::new(main);
        let add_row = |bottom: f64, height: f64| {
            let row = NSTextField::wrappingLabelWithString(&NSString::new(), main);
            row.setFrame(NSRect::new(
                NSPoint::new(MARGIN, bottom),
                NSSize::new(SIZE.width - 2.0 * MARGIN, height),
            ));
            content.addSubview(&row);
            row
        };
        let hint = add_row(MARGIN / 2.0, HINT_HEIGHT);
        hint.setTextColor(Some(&NSColor::secondaryLabelColor()));
        hint.setSelectable(false);
        let field = add_row(MARGIN + HINT_HEIGHT, SIZE.height - 2.0 * MARGIN - HINT_HEIGHT);
        field.setEditable(true);
        field.setFocusRingType(NSFocusRingType::None);
        field.setFont(Some(&NSFont::systemFontOfSize(16.0)));
        panel.setContentView(Some(&content));

        let this = Self::alloc(main).set_ivars(Parts { panel, field, hint, hear });
        // SAFETY: this is the signature of NSObject's `init`, which never fails.
        let this: Retained<Self> = unsafe { msg_send![super(this), init] };
        this.ivars().panel.setDelegate(Some(ProtocolObject::from_ref(&*this)));
        // SAFETY: the delegate owns the field, and so outlives it.
        unsafe { this.ivars().field.setDelegate(Some(ProtocolObject::from_ref(&*this))) };
        this
    }

    pub fn show(&self, words: &BarWords) {
        let (Parts { panel, field, hint, .. }, title) = (self.ivars(), NSString::from_str(&words.title));
        panel.setTitle(&title);
        hint.setStringValue(&NSString::from_str(&words.hint));
        field.setAccessibilityLabel(Some(&title));
        field.setPlaceholderString(Some(&NSString::from_str(&words.invitation)));
        field.setStringValue(&NSString::from_str(&words.draft));
        panel.center();
        panel.makeKeyAndOrderFront(None);
        panel.makeFirstResponder(Some(field));
        // A field selects its text as it takes the keys, and the first of them would replace the draft.
        if let Some(editor) = field.currentEditor() {
            editor.setSelectedRange(NSRange::new(field.stringValue().length(), 0));
        }
    }

    pub fn hide(&self) {
        self.ivars().panel.orderOut(None);
    }
}
