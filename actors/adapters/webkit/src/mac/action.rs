//! A closure as the target of a button or a menu item.

use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObject, Sel};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel};

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Box<dyn Fn()>]
    /// A control doesn't retain its target, so the control's owner must.
    pub struct Action;

    impl Action {
        // SAFETY: an action takes its sender, which may be nil, and returns nothing.
        #[unsafe(method(act:))]
        fn act(&self, _sender: Option<&AnyObject>) {
            self.ivars()();
        }
    }
);

impl Action {
    pub fn new(main: MainThreadMarker, act: impl Fn() + 'static) -> Retained<Self> {
        let this = Self::alloc(main).set_ivars(Box::new(act));
        // SAFETY: this is the signature of NSObject's `init`, which never fails.
        unsafe { msg_send![super(this), init] }
    }

    pub fn selector() -> Sel {
        sel!(act:)
    }
}
