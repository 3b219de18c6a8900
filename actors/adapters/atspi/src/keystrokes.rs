//! The keys that apps ask about before they act on them, as they do for a screen reader. GTK 4 doesn't ask: see `strays`.

use std::sync::mpsc;

use futures_util::StreamExt;
use futures_util::future::try_join_all;
use ploy_ports::Stop;
use ploy_ports::platform::Keystroke;
use ploy_runtime::text::Fault;
use zbus::connection::Builder;
use zbus::{Connection, MessageStream, ObjectPath};

use crate::bus::no_service;
use crate::wire::{PATIENCE, Reactor};

const SHIFT: u32 = 1;
/// Shift, Caps Lock, Num Lock and AltGr. A listener is for one exact set of modifiers.
const TYPING_MODIFIERS: u32 = SHIFT | 1 << 1 | 1 << 4 | 1 << 7;
const PRESSED: u32 = 0;
const PRESSES_AND_RELEASES: u32 = 0b11;
/// Apps wait for it and obey it, and it grabs nothing at the display.
const MODE: (bool, bool, bool) = (true, true, false);

/// Its kind, symbol, code, modifiers, time and text, and whether that is a character.
type DeviceEvent<'a> = (u32, i32, u32, u32, i32, &'a str, bool);

/// Answers on a thread of its own until `until` trips. The registry forgets a listener whose connection closes.
pub fn screen(
    address: String,
    withholds: Box<dyn Fn(Keystroke) -> bool + Send>,
    until: Stop,
) -> Result<(), Fault> {
    let (ready, is_ready) = mpsc::channel();
    let listen = move || {
        let reactor = Reactor::new().ok()?;
        let mut calls = reactor.within(PATIENCE, &until, register(&address)).ok()?.ok()?;
        let connection = Connection::from(&calls);
        ready.send(()).ok()?;
        let answer = async {
            while let Some(Ok(call)) = calls.next().await {
                let (header, body) = (call.header(), call.body());
                if header.member().is_some_and(|member| member.as_str() == "NotifyEvent") {
                    let event = body.deserialize::<(DeviceEvent,)>();
                    let is_withheld = event.is_ok_and(|(event,)| withholds(keystroke(event)));
                    connection.reply(&header, &is_withheld).await.ok();
                }
            }
        };
        reactor.until(&until, answer).ok()
    };
    std::thread::Builder::new().name("keystrokes".into()).spawn(listen).map_err(|_| no_service())?;
    is_ready.recv().map_err(|_| no_service())
}

fn keystroke((kind, symbol, _, modifiers, time, ..): DeviceEvent) -> Keystroke {
    Keystroke {
        symbol: symbol.cast_unsigned(),
        is_down: kind == PRESSED,
        has_shift: modifiers & SHIFT != 0,
        time,
    }
}

async fn register(address: &str) -> zbus::Result<MessageStream> {
    let calls = Builder::address(address).build_message_stream().await?;
    let (connection, listener) =
        (Connection::from(&calls), ObjectPath::try_from("/org/a11y/atspi/listeners/0")?);
    let register = async |modifiers: u32| {
        let any_key: &[(i32, i32, &str, i32)] = &[];
        connection
            .call_method(
                Some("org.a11y.atspi.Registry"),
                "/org/a11y/atspi/registry/deviceeventcontroller",
                Some("org.a11y.atspi.DeviceEventController"),
                "RegisterKeystrokeListener",
                &(&listener, any_key, modifiers, PRESSES_AND_RELEASES, MODE),
            )
            .await
    };
    try_join_all((0..=TYPING_MODIFIERS).filter(|it| it & !TYPING_MODIFIERS == 0).map(register)).await?;
    Ok(calls)
}
