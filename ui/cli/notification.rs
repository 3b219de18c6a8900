//! A notification on the person's desktop.

use std::time::Duration;

#[cfg(target_os = "linux")]
use ploy_atspi::notify;

const MAX_WAIT: Duration = Duration::from_secs(3);

/// A desktop that shows none is no fault.
pub async fn show(title: &str, body: &str) {
    match tokio::time::timeout(MAX_WAIT, notify(title, body)).await {
        Ok(Ok(())) => {}
        failure => tracing::debug!(?failure, "no notification was shown"),
    }
}

#[cfg(target_os = "macos")]
async fn notify(title: &str, body: &str) -> std::io::Result<()> {
    // The words are arguments, and never part of the script.
    const SCRIPT: &str =
        "on run given\ndisplay notification (item 2 of given) with title (item 1 of given)\nend run";
    let mut script =
        std::process::Command::new("/usr/bin/osascript").args(["-e", SCRIPT, "--", title, body]).spawn()?;
    tokio::task::spawn_blocking(move || script.wait()).await?.map(drop)
}
