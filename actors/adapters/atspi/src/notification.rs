//! A notification on the desktop. It is here since this crate alone speaks D-Bus.

pub async fn notify(title: &str, body: &str) -> zbus::Result<()> {
    const SERVICE: &str = "org.freedesktop.Notifications";
    // A body is read as markup.
    let body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let hints = std::collections::HashMap::from([("desktop-entry", zbus::Variant::from("ploy"))]);
    let arguments = ("Ploy", 0u32, "ploy", title, body, Vec::<&str>::new(), hints, -1i32);
    let bus = zbus::Connection::session().await?;
    bus.call_method(Some(SERVICE), "/org/freedesktop/Notifications", Some(SERVICE), "Notify", &arguments)
        .await
        .map(drop)
}
