//! Sets up the session of the tab, or of a frame in another process, before any of its scripts run.

use ploy_ports::{PROBE_SCRIPT, SECRETS_SCRIPT};
use serde_json::{Value, json};

use crate::outbox::Outbox;
use crate::worlds::WORLD;

/// The function in Ploy's isolated world that takes the page's secrets.
const SECRETS_BINDING: &str = "ployTakeSecrets";

/// `own_agent` is the user agent that this Chromium has by itself.
pub fn prepare(session: &Value, own_agent: &str, out: &mut Outbox) {
    let watch_secrets = format!("{SECRETS_SCRIPT}({SECRETS_BINDING})");
    // It is the same browser with or without a window. The brands and versions that are left out stay its own.
    let architecture = if cfg!(target_arch = "aarch64") { "arm" } else { "x86" };
    let identity = json!({
        "userAgent": own_agent.replace("HeadlessChrome", "Chrome"),
        "userAgentMetadata": {"platform": "Linux", "platformVersion": "", "architecture": architecture, "model": "", "mobile": false},
    });
    for (method, params) in [
        ("Page.enable", json!({})),
        ("Page.addScriptToEvaluateOnNewDocument", json!({"source": PROBE_SCRIPT})),
        ("Runtime.enable", json!({})),
        ("Runtime.addBinding", json!({"name": SECRETS_BINDING, "executionContextName": WORLD})),
        ("Page.addScriptToEvaluateOnNewDocument", json!({"source": watch_secrets, "worldName": WORLD})),
        ("Inspector.enable", json!({})),
        (
            "Network.enable",
            json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0}),
        ),
        // A service worker could answer a navigation before it is vetted.
        ("Network.setBypassServiceWorker", json!({"bypass": true})),
        ("Emulation.setUserAgentOverride", identity),
        ("Emulation.setFocusEmulationEnabled", json!({"enabled": true})),
        ("Page.setInterceptFileChooserDialog", json!({"enabled": true, "cancel": true})),
        // Each frame and worker that gets a session waits until it is told to run.
        (
            "Target.setAutoAttach",
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}),
        ),
    ] {
        out.send(session, method, params);
    }
}
