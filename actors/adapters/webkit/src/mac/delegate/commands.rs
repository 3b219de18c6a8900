//! Carries out the tab's commands on the view.

use block2::RcBlock;
use objc2::DefinedClass;
use objc2::rc::Weak;
use objc2::runtime::AnyObject;
use objc2_foundation::{NSDictionary, NSError, NSString, NSURL, NSURLRequest, ns_string};
use objc2_web_kit::{WKNavigationActionPolicy, WKNavigationResponsePolicy};
use ploy_ports::Order;

use super::pending::{Question, Saving};
use super::{Delegate, read};
use crate::tab::{Command, EVALUATOR, Policy, Signal};

impl Delegate {
    pub fn obey(&self, order: Order) {
        // The borrow ends here, since a command can make WebKit call the delegate at once.
        let commands = self.ivars().tab.borrow_mut().obey(order);
        commands.into_iter().for_each(|command| self.carry_out(command));
    }

    pub fn hear(&self, signal: Signal) {
        let commands = self.ivars().tab.borrow_mut().hear(signal);
        commands.into_iter().for_each(|command| self.carry_out(command));
    }

    /// Keeps a question until the tab decides, and gives its id.
    pub(super) fn keep(&self, question: Question) -> u64 {
        let id = crate::mac::event_loop::new_id();
        self.ivars().questions.borrow_mut().insert(id, question);
        id
    }

    fn carry_out(&self, command: Command) {
        match command {
            Command::Load(url) => self.load(&url),
            // SAFETY: this is the main thread.
            Command::StopLoading => unsafe { self.ivars().view.stopLoading() },
            Command::Evaluate(id, script) => self.evaluate(id, &script),
            Command::Decide(id, policy) => self.decide(id, policy),
            Command::StopSaving => {
                if let Some(download) = self.ivars().saving.take().and_then(|saving| saving.download) {
                    // SAFETY: this is the main thread, and both take nil.
                    unsafe {
                        download.setDelegate(None);
                        download.cancel(None);
                    }
                }
            }
        }
    }

    fn load(&self, url: &str) {
        match NSURL::URLWithString(&NSString::from_str(url)) {
            // SAFETY: this is the main thread. What it returns may be nil, and is an option.
            Some(url) => drop(unsafe { self.ivars().view.loadRequest(&NSURLRequest::requestWithURL(&url)) }),
            None => self.hear(Signal::BadAddress),
        }
    }

    fn evaluate(&self, id: u64, script: &str) {
        // A page that never answers must not keep its view alive.
        let this = Weak::new(self);
        let answered = RcBlock::new(move |value: *mut AnyObject, error: *mut NSError| {
            // SAFETY: each is null, or alive during this call, which WebKit makes on the main thread.
            let (value, error) = unsafe { (value.as_ref(), error.as_ref()) };
            let why = || error.map_or_else(|| "the result is no string".into(), read::exception);
            if let Some(this) = this.load() {
                this.hear(Signal::Evaluated(id, value.and_then(read::string).ok_or_else(why)));
            }
        });
        let script = NSString::from_str(script);
        let arguments = NSDictionary::<NSString, AnyObject>::from_slices(&[ns_string!("script")], &[&script]);
        // SAFETY: this is the main thread, the one argument is a string, no frame means the main
        // one, and WebKit copies the block.
        unsafe {
            self.ivars().view.callAsyncJavaScript_arguments_inFrame_inContentWorld_completionHandler(
                &NSString::from_str(EVALUATOR),
                Some(&arguments),
                None,
                &self.ivars().world,
                Some(&answered),
            );
        }
    }

    fn decide(&self, id: u64, policy: Policy) {
        let question = self.ivars().questions.borrow_mut().remove(&id);
        match (question, policy) {
            (Some(Question::Request(answer)), Policy::Allow) => {
                answer.call((WKNavigationActionPolicy::Allow,))
            }
            (Some(Question::Request(answer)), _) => answer.call((WKNavigationActionPolicy::Cancel,)),
            (Some(Question::Head(answer)), Policy::Allow) => {
                answer.call((WKNavigationResponsePolicy::Allow,))
            }
            (Some(Question::Head(answer)), Policy::Cancel) => {
                answer.call((WKNavigationResponsePolicy::Cancel,))
            }
            (Some(Question::Head(answer)), Policy::Save(path)) => {
                self.ivars().saving.replace(Some(Saving { path, download: None }));
                answer.call((WKNavigationResponsePolicy::Download,));
            }
            (None, _) => tracing::warn!("question {id} was answered twice"),
        }
    }
}
