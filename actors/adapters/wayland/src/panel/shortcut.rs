//! A key that stops Ploy, through the GlobalShortcuts portal. The desktop asks the person which, and remembers it.

use futures_util::StreamExt;
use ploy_ports::PanelButton;
use zbus::Connection;

use super::Presses;
use crate::bus::{Bus, Options, PORTAL, create_session, request, signals};

const INTERFACE: &str = "org.freedesktop.portal.GlobalShortcuts";
const PREFERRED: &str = "CTRL+ALT+Escape";

/// It does nothing where there is no such portal.
pub fn bind(bus: &Bus, description: String, presses: Presses) {
    let connection = bus.connection.clone();
    bus.spawn(async move {
        listen(&connection, description, presses)
            .await
            .inspect_err(|it| tracing::info!("no key to stop: {it}"))
            .ok();
    });
}

async fn listen(connection: &Connection, description: String, presses: Presses) -> zbus::Result<()> {
    let Some(session) = create_session(connection, INTERFACE, "ploy_stop").await? else { return Ok(()) };
    let mut news = signals(connection, PORTAL, INTERFACE).await?;
    let stop = Options::from([("description", description.into()), ("preferred_trigger", PREFERRED.into())]);
    request(connection, INTERFACE, "BindShortcuts", &(&session, vec![("stop", stop)], "", Options::new()))
        .await?;
    while let Some(signal) = news.next().await.transpose()? {
        if signal.header().member().is_some_and(|member| member.as_str() == "Activated") {
            presses.send(PanelButton::Stop).ok();
        }
    }
    Ok(())
}
