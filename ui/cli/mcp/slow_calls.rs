//! Calls that outlast a client's patience. Clients give a call up after 60 s, most of them whatever progress it
//! reports, and that would stop the task. So a slow call is answered with "still waiting", and goes on.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ploy_runtime::tools::RawCall;
use ploy_runtime::words::{clip, quote};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use tokio::task::JoinHandle;

pub const PATIENCE: Duration = Duration::from_secs(45);
const STILL_WAITING: &str = "Still waiting, most likely for the person to answer a card. This call has not been \
    given up. Make the very same call again to wait for its result: it will not be done twice.";

/// A call on its way to a response. Dropping it gives the call up.
pub struct Work(pub JoinHandle<Option<CallToolResponse>>);

impl Drop for Work {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The host limits how many calls wait, and each response clears those that have finished.
#[derive(Default)]
pub struct SlowCalls(Mutex<Vec<(RawCall, Work)>>);

impl SlowCalls {
    fn all(&self) -> MutexGuard<'_, Vec<(RawCall, Work)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps a call going, and gives what to tell the client meanwhile.
    pub fn keep(&self, call: RawCall, work: Work) -> CallToolResponse {
        self.all().push((call, work));
        CallToolResult::error(vec![ContentBlock::text(STILL_WAITING)]).into()
    }

    pub fn take(&self, call: &RawCall) -> Option<Work> {
        let mut all = self.all();
        let place = all.iter().position(|(kept, _)| kept == call)?;
        Some(all.remove(place).1)
    }

    /// The results that the client went on without, since it must know what was done.
    pub async fn untold(&self) -> Vec<ContentBlock> {
        let finished: Vec<_> = self.all().extract_if(.., |(_, work)| work.0.is_finished()).collect();
        let mut told = Vec::new();
        for (call, mut work) in finished {
            match (&mut work.0).await.ok().flatten() {
                Some(CallToolResponse::Complete(result)) => {
                    let name = quote(&clip(&call.name, 40));
                    told.push(ContentBlock::text(format!("Your earlier call to {name} has since ended so:")));
                    told.extend(result.content);
                }
                // A form is for that call alone.
                Some(form) => self.all().push((call, Work(tokio::spawn(async { Some(form) })))),
                None => {}
            }
        }
        told
    }
}
