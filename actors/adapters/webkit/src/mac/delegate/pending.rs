//! What WebKit waits on while the tab decides.

use std::path::PathBuf;

use block2::RcBlock;
use objc2::rc::Retained;
use objc2_web_kit::{WKDownload, WKNavigationActionPolicy, WKNavigationResponsePolicy};

/// WebKit raises an exception if one of these is freed without having been called, or is called twice.
pub enum Question {
    Request(RcBlock<dyn Fn(WKNavigationActionPolicy)>),
    Head(RcBlock<dyn Fn(WKNavigationResponsePolicy)>),
}

pub struct Saving {
    pub path: PathBuf,
    /// WebKit makes it a moment after the decision.
    pub download: Option<Retained<WKDownload>>,
}
