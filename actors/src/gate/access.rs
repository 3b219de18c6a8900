//! Waiting for the system's accessibility permission, while its card is open.

use std::sync::Arc;
use std::time::Duration;

use ploy_ports::Desktop;
use ploy_runtime::card::AccessHint;
use ploy_runtime::event::Reply;
use ploy_runtime::text::Fault;
use tokio::task::spawn_blocking;

const CHECKS: Duration = Duration::from_millis(500);
/// Long enough to find the switch and turn it on.
const BEFORE_A_HINT: Duration = Duration::from_secs(20);

/// Returns once the permission is granted, or can no longer be checked.
pub async fn granted(desktop: Arc<dyn Desktop>) -> Reply {
    let mut checks = tokio::time::interval(CHECKS);
    // One failure is forgiven: a check that was under way when Ploy was suspended runs out of time.
    let mut failed_last = false;
    loop {
        checks.tick().await;
        let desktop = Arc::clone(&desktop);
        match spawn_blocking(move || desktop.has_access()).await {
            Ok(Ok(true)) => return Reply::AccessGranted,
            Ok(Err(fault)) if failed_last => return Reply::Failed(fault),
            Ok(Err(_)) => failed_last = true,
            Ok(Ok(false)) | Err(_) => failed_last = false,
        }
    }
}

/// Another copy of Ploy is named at once, and its mere possibility only after a wait.
pub async fn hint(desktop: Arc<dyn Desktop>) -> Option<AccessHint> {
    let long_enough = tokio::time::sleep(BEFORE_A_HINT);
    let other_copy = spawn_blocking(move || Some(desktop.signed_access()?.other_copy())).await.ok()??;
    if other_copy.is_none() {
        long_enough.await;
    }
    Some(other_copy.map_or(AccessHint::MaybeOtherCopy, AccessHint::OtherCopy))
}

/// Clears the permission and asks for it again.
pub fn reset(desktop: &dyn Desktop) -> Result<(), Fault> {
    desktop.signed_access().map_or(Ok(()), |signed| signed.reset())?;
    desktop.request_access()
}
