//! Copies what a delegate is given into plain values.

use objc2::runtime::AnyObject;
use objc2_foundation::{NSError, NSHTTPURLResponse, NSString, NSURL, ns_string};
use objc2_web_kit::{WKNavigationAction, WKNavigationResponse, WKNavigationType, WKWebView};

use crate::tab::{Destination, Error, Head, Request};

/// With no address it is empty, which is no web address and so is refused.
pub fn address(url: Option<&NSURL>) -> String {
    url.and_then(NSURL::absoluteString).map(|url| url.to_string()).unwrap_or_default()
}

/// A page's text may have half of a surrogate pair. Its UTF-8 is then null, which `to_string` would read.
pub fn text(text: &NSString) -> String {
    if !text.UTF8String().is_null() {
        return text.to_string();
    }
    let units: Vec<u16> = (0..text.length()).map(|index| text.characterAtIndex(index)).collect();
    String::from_utf16_lossy(&units)
}

pub fn string(value: &AnyObject) -> Option<String> {
    value.downcast_ref::<NSString>().map(text)
}

pub fn request(view: &WKWebView, action: &WKNavigationAction) -> Request {
    // SAFETY: these are getters of live objects, on the main thread. `targetFrame` and `currentItem`
    // may be nil, and are options. `sourceFrame`, which is nil against its declaration, isn't read.
    unsafe {
        let (request, kind) = (action.request(), action.navigationType());
        Request {
            destination: match action.targetFrame() {
                Some(frame) if frame.isMainFrame() => Destination::Tab,
                Some(_) => Destination::Frame,
                None => Destination::NewWindow,
            },
            url: address(request.URL().as_deref()),
            method: request.HTTPMethod().map_or_else(|| "GET".into(), |method| method.to_string()),
            is_form: matches!(kind, WKNavigationType::FormSubmitted | WKNavigationType::FormResubmitted),
            is_reload: kind == WKNavigationType::Reload,
            is_download: action.shouldPerformDownload(),
            current: view.backForwardList().currentItem().map(|item| address(Some(&item.URL()))),
        }
    }
}

pub fn head(answer: &WKNavigationResponse) -> Head {
    // SAFETY: these are getters of a live object, on the main thread, and none gives nil.
    let (response, is_main, can_show) =
        unsafe { (answer.response(), answer.isForMainFrame(), answer.canShowMIMEType()) };
    let http = response.downcast_ref::<NSHTTPURLResponse>();
    let header = |name| http?.valueForHTTPHeaderField(name).map(|value| value.to_string());
    Head {
        is_main,
        can_show,
        url: address(response.URL().as_deref()),
        status: http.and_then(|http| http.statusCode().try_into().ok()).unwrap_or(200),
        content_type: header(ns_string!("Content-Type")),
        content_disposition: header(ns_string!("Content-Disposition")),
        content_length: header(ns_string!("Content-Length")),
        content_language: header(ns_string!("Content-Language")),
    }
}

pub fn error(error: &NSError) -> Error {
    let description = error.localizedDescription().to_string();
    Error { domain: error.domain().to_string(), code: error.code(), description }
}

/// The description of a script's error says only that there was one.
pub fn exception(error: &NSError) -> String {
    let message = error.userInfo().objectForKey(ns_string!("WKJavaScriptExceptionMessage"));
    message.and_then(|message| string(&message)).unwrap_or_else(|| error.localizedDescription().to_string())
}
