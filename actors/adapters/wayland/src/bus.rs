//! The session bus, with the desktop's portals on it.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use futures_util::StreamExt;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;
use zbus::{Connection, DynamicType, MessageStream, OwnedObjectPath, OwnedVariant, Type, Variant};

pub const PORTAL: &str = "org.freedesktop.portal.Desktop";
pub const PORTAL_PATH: &str = "/org/freedesktop/portal/desktop";
/// A call may start its service.
const CALL_LIMIT: Duration = Duration::from_secs(15);

pub type Options = HashMap<&'static str, Variant<'static>>;
pub type Results = HashMap<String, OwnedVariant>;

pub struct Bus {
    runtime: Option<Runtime>,
    pub connection: Connection,
}

pub fn failed(error: impl std::fmt::Display) -> Fault {
    fault!(
        "The desktop's services failed ({error}).",
        "Os serviços do ambiente de trabalho falharam ({error})."
    )
}

fn wait<T: Send + 'static>(
    runtime: &Runtime,
    work: impl Future<Output = zbus::Result<T>> + Send + 'static,
) -> Result<T, Fault> {
    let (done, result) = mpsc::channel();
    runtime.spawn(async move { done.send(work.await).is_ok() });
    result.recv_timeout(CALL_LIMIT).map_err(failed)?.map_err(failed)
}

impl Bus {
    pub fn connect() -> Result<Self, Fault> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(failed)?;
        match wait(&runtime, Connection::session()) {
            Ok(connection) => Ok(Self { runtime: Some(runtime), connection }),
            Err(fault) => {
                runtime.shutdown_background();
                Err(fault)
            }
        }
    }

    /// Runs work in the background, for as long as this lives.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.runtime.as_ref().map(|runtime| runtime.spawn(work));
    }

    pub fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = zbus::Result<T>> + Send + 'static,
    ) -> Result<T, Fault> {
        wait(self.runtime.as_ref().ok_or_else(|| failed("closed"))?, work)
    }

    /// `to` is the service, the object and the interface.
    pub fn call<T: DeserializeOwned + Type + Send + 'static>(
        &self,
        [service, path, interface]: [&'static str; 3],
        method: &'static str,
        arguments: impl Serialize + DynamicType + Send + Sync + 'static,
    ) -> Result<T, Fault> {
        let connection = self.connection.clone();
        self.run(async move {
            connection
                .call_method(Some(service), path, Some(interface), method, &arguments)
                .await?
                .body()
                .deserialize()
        })
    }

    /// Whether some program has this name now. It starts none.
    pub fn has(&self, service: &'static str) -> bool {
        const DAEMON: [&str; 3] = ["org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"];
        self.call(DAEMON, "NameHasOwner", service) == Ok(true)
    }

    pub fn has_portal(&self, interface: &'static str) -> bool {
        let properties = [PORTAL, PORTAL_PATH, "org.freedesktop.DBus.Properties"];
        self.call::<OwnedVariant>(properties, "Get", (interface, "version")).is_ok()
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        // A plain drop panics inside another runtime.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// The signals of an interface, from one service alone.
pub async fn signals(connection: &Connection, service: &str, interface: &str) -> zbus::Result<MessageStream> {
    let rule = format!("type='signal',sender='{service}',interface='{interface}'");
    MessageStream::for_match_rule(rule.as_str(), connection, None).await
}

/// Calls a portal's method that may ask the person. It gives nothing if they say no.
pub async fn request(
    connection: &Connection,
    interface: &str,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> zbus::Result<Option<Results>> {
    let mut responses = signals(connection, PORTAL, "org.freedesktop.portal.Request").await?;
    let reply = connection.call_method(Some(PORTAL), PORTAL_PATH, Some(interface), method, arguments).await?;
    let handle: OwnedObjectPath = reply.body().deserialize()?;
    while let Some(response) = responses.next().await.transpose()? {
        if response.header().path().is_some_and(|path| path.as_str() == handle.as_str()) {
            let (code, results): (u32, Results) = response.body().deserialize()?;
            return Ok((code == 0).then_some(results));
        }
    }
    Ok(None)
}

/// Begins a session with a portal.
pub async fn create_session(
    connection: &Connection,
    interface: &str,
    name: &'static str,
) -> zbus::Result<Option<OwnedObjectPath>> {
    let options = Options::from([("session_handle_token", name.into())]);
    let results = request(connection, interface, "CreateSession", &options).await?;
    Ok(results.and_then(|it| text(&it, "session_handle")?.try_into().ok()))
}

pub fn text(results: &Results, key: &str) -> Option<String> {
    results.get(key)?.try_clone().ok()?.try_into().ok()
}
