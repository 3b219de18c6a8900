//! All the delegates of the browser's view, as one object that turns WebKit's calls into signals.
//!
//! What it doesn't implement, WebKit refuses: a request for a password or for the location.

mod commands;
mod pending;
mod read;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ptr::null_mut;

use block2::DynBlock;
use objc2::rc::Retained;
use objc2::runtime::{Bool, NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, Message, define_class, msg_send};
use objc2_foundation::{NSArray, NSData, NSError, NSString, NSURL, NSURLResponse};
use objc2_web_kit::{
    WKContentWorld, WKDownload, WKDownloadDelegate, WKFrameInfo, WKMediaCaptureType, WKNavigation,
    WKNavigationAction, WKNavigationActionPolicy, WKNavigationDelegate, WKNavigationResponse,
    WKNavigationResponsePolicy, WKOpenPanelParameters, WKPermissionDecision, WKScriptMessage,
    WKScriptMessageHandler, WKSecurityOrigin, WKUIDelegate, WKUserContentController, WKWebView,
    WKWebViewConfiguration, WKWindowFeatures,
};

use crate::tab::{Signal, Tab};
use pending::{Question, Saving};

pub struct State {
    tab: RefCell<Tab>,
    view: Retained<WKWebView>,
    world: Retained<WKContentWorld>,
    questions: RefCell<HashMap<u64, Question>>,
    saving: RefCell<Option<Saving>>,
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`. Each method has the
    // signature that its protocol declares, and WebKit calls them all on the main thread.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = State]
    pub struct Delegate;

    unsafe impl NSObjectProtocol for Delegate {}

    unsafe impl WKNavigationDelegate for Delegate {
        #[unsafe(method(webView:decidePolicyForNavigationAction:decisionHandler:))]
        fn requested(
            &self,
            view: &WKWebView,
            action: &WKNavigationAction,
            answer: &DynBlock<dyn Fn(WKNavigationActionPolicy)>,
        ) {
            self.hear(Signal::Request(
                self.keep(Question::Request(answer.copy())),
                read::request(view, action),
            ));
        }

        #[unsafe(method(webView:decidePolicyForNavigationResponse:decisionHandler:))]
        fn answered(
            &self,
            _: &WKWebView,
            response: &WKNavigationResponse,
            answer: &DynBlock<dyn Fn(WKNavigationResponsePolicy)>,
        ) {
            self.hear(Signal::Head(self.keep(Question::Head(answer.copy())), read::head(response)));
        }

        #[unsafe(method(webView:didStartProvisionalNavigation:))]
        fn started(&self, _: &WKWebView, _: Option<&WKNavigation>) {
            self.hear(Signal::Started);
        }

        #[unsafe(method(webView:didReceiveServerRedirectForProvisionalNavigation:))]
        fn redirected(&self, _: &WKWebView, _: Option<&WKNavigation>) {
            self.hear(Signal::Started);
        }

        #[unsafe(method(webView:didCommitNavigation:))]
        fn committed(&self, view: &WKWebView, _: Option<&WKNavigation>) {
            // SAFETY: a getter, on the main thread.
            self.hear(Signal::Committed(read::address(unsafe { view.URL() }.as_deref())));
        }

        #[unsafe(method(webView:didFinishNavigation:))]
        fn finished(&self, _: &WKWebView, _: Option<&WKNavigation>) {
            self.hear(Signal::Finished);
        }

        #[unsafe(method(webView:didFailProvisionalNavigation:withError:))]
        fn failed_before_commit(&self, _: &WKWebView, _: Option<&WKNavigation>, error: &NSError) {
            self.hear(Signal::FailedBeforeCommit(read::error(error)));
        }

        #[unsafe(method(webView:didFailNavigation:withError:))]
        fn failed_after_commit(&self, _: &WKWebView, _: Option<&WKNavigation>, error: &NSError) {
            self.hear(Signal::FailedAfterCommit(read::error(error)));
        }

        #[unsafe(method(webViewWebContentProcessDidTerminate:))]
        fn crashed(&self, _: &WKWebView) {
            self.hear(Signal::Crashed);
        }

        #[unsafe(method(webView:navigationResponse:didBecomeDownload:))]
        fn became_download(&self, _: &WKWebView, _: &WKNavigationResponse, download: &WKDownload) {
            let mut saving = self.ivars().saving.borrow_mut();
            // WebKit cancels a download that has no delegate.
            if let Some(saving) = saving.as_mut().filter(|saving| saving.download.is_none()) {
                saving.download = Some(download.retain());
                // SAFETY: this is the main thread, and the download holds its delegate weakly.
                unsafe { download.setDelegate(Some(ProtocolObject::from_ref(self))) };
            }
        }
    }

    unsafe impl WKDownloadDelegate for Delegate {
        #[unsafe(method(download:decideDestinationUsingResponse:suggestedFilename:completionHandler:))]
        fn destination(
            &self,
            _: &WKDownload,
            _: &NSURLResponse,
            _: &NSString,
            answer: &DynBlock<dyn Fn(*mut NSURL)>,
        ) {
            let file =
                self.ivars().saving.borrow().as_ref().and_then(|saving| NSURL::from_file_path(&saving.path));
            // The address is lent for the call. Nil cancels.
            answer.call((file.as_ref().map_or(null_mut(), |file| Retained::as_ptr(file).cast_mut()),));
        }

        #[unsafe(method(downloadDidFinish:))]
        fn saved(&self, _: &WKDownload) {
            let _ended = self.ivars().saving.take();
            self.hear(Signal::Saved(Ok(())));
        }

        #[unsafe(method(download:didFailWithError:resumeData:))]
        fn not_saved(&self, _: &WKDownload, error: &NSError, _: Option<&NSData>) {
            let _ended = self.ivars().saving.take();
            self.hear(Signal::Saved(Err(read::error(error))));
        }
    }

    unsafe impl WKUIDelegate for Delegate {
        #[unsafe(method_id(webView:createWebViewWithConfiguration:forNavigationAction:windowFeatures:))]
        fn pop_up(
            &self,
            view: &WKWebView,
            _: &WKWebViewConfiguration,
            action: &WKNavigationAction,
            _: &WKWindowFeatures,
        ) -> Option<Retained<WKWebView>> {
            self.hear(Signal::PopUp(read::request(view, action).url));
            None
        }

        #[unsafe(method(webView:runJavaScriptAlertPanelWithMessage:initiatedByFrame:completionHandler:))]
        fn alert(&self, _: &WKWebView, words: &NSString, _: &WKFrameInfo, answer: &DynBlock<dyn Fn()>) {
            self.hear(Signal::Dialog(read::text(words)));
            answer.call(());
        }

        #[unsafe(method(webView:runJavaScriptConfirmPanelWithMessage:initiatedByFrame:completionHandler:))]
        fn confirm(&self, _: &WKWebView, words: &NSString, _: &WKFrameInfo, answer: &DynBlock<dyn Fn(Bool)>) {
            self.hear(Signal::Dialog(read::text(words)));
            answer.call((Bool::NO,));
        }

        #[unsafe(method(webView:runJavaScriptTextInputPanelWithPrompt:defaultText:initiatedByFrame:completionHandler:))]
        fn prompt(
            &self,
            _: &WKWebView,
            words: &NSString,
            _: Option<&NSString>,
            _: &WKFrameInfo,
            answer: &DynBlock<dyn Fn(*mut NSString)>,
        ) {
            self.hear(Signal::Dialog(read::text(words)));
            answer.call((null_mut(),));
        }

        #[unsafe(method(webView:runOpenPanelWithParameters:initiatedByFrame:completionHandler:))]
        fn upload(
            &self,
            _: &WKWebView,
            _: &WKOpenPanelParameters,
            _: &WKFrameInfo,
            answer: &DynBlock<dyn Fn(*mut NSArray<NSURL>)>,
        ) {
            answer.call((null_mut(),));
        }

        #[unsafe(method(webView:requestMediaCapturePermissionForOrigin:initiatedByFrame:type:decisionHandler:))]
        fn camera_or_microphone(
            &self,
            _: &WKWebView,
            _: &WKSecurityOrigin,
            _: &WKFrameInfo,
            _: WKMediaCaptureType,
            answer: &DynBlock<dyn Fn(WKPermissionDecision)>,
        ) {
            answer.call((WKPermissionDecision::Deny,));
        }
    }

    unsafe impl WKScriptMessageHandler for Delegate {
        #[unsafe(method(userContentController:didReceiveScriptMessage:))]
        fn message(&self, _: &WKUserContentController, message: &WKScriptMessage) {
            // SAFETY: a getter, on the main thread. Only Ploy's script can post, and it posts strings.
            let body = unsafe { message.body() };
            self.hear(Signal::Message(read::string(&body).unwrap_or_default()));
        }
    }
);

impl Delegate {
    pub fn new(main: MainThreadMarker, tab: Tab, view: &WKWebView, world: &WKContentWorld) -> Retained<Self> {
        let (view, world, (questions, saving)) = (view.retain(), world.retain(), Default::default());
        let this =
            Self::alloc(main).set_ivars(State { tab: RefCell::new(tab), view, world, questions, saving });
        // SAFETY: this is the signature of NSObject's `init`, which never fails.
        unsafe { msg_send![super(this), init] }
    }
}
