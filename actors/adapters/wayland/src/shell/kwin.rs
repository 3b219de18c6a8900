//! KDE's compositor, which loads a script for any program of the session.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use ploy_ports::platform::lock;
use ploy_runtime::text::Fault;
use serde_json::json;
use zbus::{Message, MessageStream};

use super::scripted::{INTERFACE, Script};
use crate::bus::{Bus, failed};

const SCRIPTING: [&str; 3] = ["org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting"];
/// Safely less than the time after which the script unloads itself.
const REUSE_LIMIT: Duration = Duration::from_secs(15);

pub struct KWin(Arc<Bus>, Mutex<Option<Waiting>>);

/// A script that has called for its next order.
struct Waiting {
    calls: MessageStream,
    call: Message,
    since: Instant,
}

impl KWin {
    pub fn find(bus: &Arc<Bus>) -> Option<Self> {
        bus.has(SCRIPTING[0]).then(|| Self(bus.clone(), Mutex::default())).filter(Script::works)
    }

    fn load(&self) -> Result<Waiting, Fault> {
        let mut file = tempfile::Builder::new().prefix("ploy").rand_bytes(16).tempfile().map_err(failed)?;
        let path = file.path().to_string_lossy().into_owned();
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        let connection = self.0.connection.clone();
        let own = connection.unique_name().map(ToString::to_string);
        let script = include_str!("../scripts/kwin.js");
        write!(file, "const PLOY = {}, SCRIPT = {};\n{script}", json!(own), json!(name)).map_err(failed)?;
        let rule = format!("type='method_call',interface='{INTERFACE}',arg0='{name}'");
        let calls = self
            .0
            .run(async move { MessageStream::for_match_rule(rule.as_str(), &connection, None).await })?;
        self.0.call::<i32>(SCRIPTING, "loadScript", (path, name))?;
        self.0.call::<()>(SCRIPTING, "start", ())?;
        self.0.run(next(calls))
    }
}

async fn next(mut calls: MessageStream) -> zbus::Result<Waiting> {
    let call = calls.next().await.ok_or(zbus::Error::InvalidReply)??;
    Ok(Waiting { calls, call, since: Instant::now() })
}

impl Script for KWin {
    fn ask(&self, verb: &'static str, id: String) -> Result<String, Fault> {
        let mut slot = lock(&self.1);
        let waiting = slot.take().filter(|it| it.since.elapsed() < REUSE_LIMIT);
        let Waiting { calls, call, .. } = waiting.map_or_else(|| self.load(), Ok)?;
        let connection = self.0.connection.clone();
        let waiting = self.0.run(async move {
            connection.reply(&call.header(), &(verb, id)).await?;
            next(calls).await
        })?;
        let (_, layout): (String, String) = slot.insert(waiting).call.body().deserialize().map_err(failed)?;
        Ok(layout)
    }
}
