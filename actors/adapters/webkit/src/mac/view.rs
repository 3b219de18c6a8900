//! The web view of Ploy's browser, in a window that nobody sees.

use std::sync::mpsc::Sender;

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2::{MainThreadMarker, Message, msg_send, sel};
use objc2_app_kit::{NSWindow, NSWindowCollectionBehavior};
use objc2_foundation::{NSError, NSPoint, NSString, NSURL, ns_string};
use objc2_web_kit::{
    WKAudiovisualMediaTypes, WKContentRuleList, WKContentRuleListStore, WKContentWorld,
    WKUserContentController, WKUserScript, WKUserScriptInjectionTime, WKWebView, WKWebViewConfiguration,
    WKWebsiteDataStore,
};
use ploy_ports::{Order, USER_AGENT};
use ploy_runtime::text::Fault;
use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::window::{Window, WindowBuilder};
use wry::{
    BackgroundThrottlingPolicy, WebView, WebViewBuilder, WebViewBuilderExtDarwin, WebViewBuilderExtMacos,
    WebViewExtMacOS,
};

use super::camera::Snapshots;
use super::delegate::Delegate;
use super::faults::not_opened;
use crate::private_loads;
use crate::tab::{OWN_WORLD_SCRIPT, PAGE_WORLD_SCRIPTS, Signal, Tab, VIEW_SIZE, WORLD};

const FAR_AWAY: NSPoint = NSPoint::new(-20_000.0, -20_000.0);

pub struct View {
    delegate: Retained<Delegate>,
    // The view goes before its window.
    view: WebView,
    _window: Window,
}

impl View {
    /// Nothing may be loaded until `ready` has been told.
    pub fn open<T>(
        main: MainThreadMarker,
        target: &EventLoopWindowTarget<T>,
        tab: Tab,
        ready: Sender<Result<(), Fault>>,
    ) -> Result<Self, Fault> {
        let window = WindowBuilder::new()
            .with_inner_size(LogicalSize::new(VIEW_SIZE.0, VIEW_SIZE.1))
            .with_decorations(false)
            .with_visible(false)
            .with_focused(false)
            .with_focusable(false)
            .build(target)
            .map_err(not_opened)?;
        // wry ignores `with_incognito` when it is given a configuration.
        // SAFETY: this is the main thread, and the arguments are what the setters declare.
        let configuration = unsafe {
            let configuration = WKWebViewConfiguration::new(main);
            configuration.setWebsiteDataStore(&WKWebsiteDataStore::nonPersistentDataStore(main));
            configuration.setMediaTypesRequiringUserActionForPlayback(WKAudiovisualMediaTypes::All);
            configuration
        };
        let view = WebViewBuilder::new()
            .with_webview_configuration(configuration)
            .with_user_agent(USER_AGENT)
            .with_background_throttling(BackgroundThrottlingPolicy::Disabled)
            .with_autoplay(false)
            .with_allow_link_preview(false)
            .with_devtools(false)
            // A focused view would activate Ploy.
            .with_focused(false)
            .build(&window)
            .map_err(not_opened)?;

        let (native, content) = (view.webview(), view.manager());
        // SAFETY: this is the main thread. The view holds its delegates weakly, and `Self` keeps them.
        // They replace wry's, which can't make a navigation wait, and which open a panel for an upload.
        let delegate = unsafe {
            let world = WKContentWorld::worldWithName(&NSString::from_str(WORLD), main);
            let delegate = Delegate::new(main, tab, &native, &world);
            native.setNavigationDelegate(Some(ProtocolObject::from_ref(&*delegate)));
            native.setUIDelegate(Some(ProtocolObject::from_ref(&*delegate)));
            native.configuration().preferences().setElementFullscreenEnabled(false);
            let handler = ProtocolObject::from_ref(&*delegate);
            content.addScriptMessageHandler_contentWorld_name(handler, &world, &NSString::from_str(WORLD));
            let in_page = PAGE_WORLD_SCRIPTS.iter().map(|script| (*script, WKContentWorld::pageWorld(main)));
            for (script, world) in in_page.chain([(OWN_WORLD_SCRIPT.as_str(), world)]) {
                content.addUserScript(
                    &WKUserScript::initWithSource_injectionTime_forMainFrameOnly_inContentWorld(
                        main.alloc(),
                        &NSString::from_str(script),
                        WKUserScriptInjectionTime::AtDocumentStart,
                        false,
                        &world,
                    ),
                );
            }
            delegate
        };
        show_to_nobody(&view.ns_window(), &native);
        let this = Self { delegate, view, _window: window };
        block_private_loads(main, &content, ready)?;
        Ok(this)
    }

    pub fn obey(&self, order: Order) {
        self.delegate.obey(order);
    }

    pub fn tick(&self, camera: &Snapshots) {
        self.delegate.hear(Signal::Tick);
        camera.take(&self.view.webview());
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.delegate.obey(Order::Halt);
        let native = self.view.webview();
        // SAFETY: this is the main thread. The message handler is the delegate, which holds the view, so
        // until it is removed neither is freed, and nor are the page's process and its cookies.
        unsafe {
            self.view.manager().removeAllScriptMessageHandlers();
            native.setNavigationDelegate(None);
            native.setUIDelegate(None);
        }
    }
}

/// A page that WebKit takes for hidden gets no animation frames, and one timer a second.
fn show_to_nobody(window: &NSWindow, view: &WKWebView) {
    // It is private API. Without it pages still load, and those drawn by script take longer.
    if view.respondsToSelector(sel!(_setWindowOcclusionDetectionEnabled:)) {
        // SAFETY: the view has this method, which takes a BOOL and returns nothing (WKWebViewPrivate.h).
        let () = unsafe { msg_send![view, _setWindowOcclusionDetectionEnabled: false] };
    }
    window.setAlphaValue(0.0);
    window.setIgnoresMouseEvents(true);
    window.setExcludedFromWindowsMenu(true);
    window.setCanHide(false);
    window.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::Transient
            | NSWindowCollectionBehavior::IgnoresCycle,
    );
    window.setFrameOrigin(FAR_AWAY);
    window.orderBack(None);
}

fn block_private_loads(
    main: MainThreadMarker,
    content: &WKUserContentController,
    ready: Sender<Result<(), Fault>>,
) -> Result<(), Fault> {
    // WebKit compiles the list into a file and maps it, so the folder can go with the block.
    let folder = tempfile::tempdir().map_err(not_opened)?;
    let address = NSURL::from_directory_path(folder.path());
    // SAFETY: this is the main thread, and the address is that of a folder.
    let store =
        address.and_then(|address| unsafe { WKContentRuleListStore::storeWithURL(Some(&address), main) });
    let store = store.ok_or_else(|| not_opened("WKContentRuleListStore"))?;
    let (content, kept) = (content.retain(), (folder, store.clone()));
    let compiled = RcBlock::new(move |list: *mut WKContentRuleList, error: *mut NSError| {
        let _until_compiled = &kept;
        // SAFETY: each is null, or alive during this call, which WebKit makes on the main thread.
        let outcome = unsafe {
            let why =
                || error.as_ref().map(|error| error.localizedDescription().to_string()).unwrap_or_default();
            list.as_ref().map(|list| content.addContentRuleList(list)).ok_or_else(|| not_opened(why()))
        };
        // The opener may have been stopped.
        let _ = ready.send(outcome);
    });
    // SAFETY: no argument is nil, and WebKit copies the block.
    unsafe {
        store.compileContentRuleListForIdentifier_encodedContentRuleList_completionHandler(
            Some(ns_string!("private-loads")),
            Some(&NSString::from_str(&private_loads::rules())),
            Some(&compiled),
        );
    }
    Ok(())
}
