//! Commands on their way to Chromium.

use std::sync::mpsc::Sender;

use serde_json::{Value, json};

/// Sends commands without ever blocking, even on a Chromium that has stopped reading.
pub struct Outbox {
    messages: Sender<String>,
    last_id: u64,
}

impl Outbox {
    pub fn new(messages: Sender<String>) -> Self {
        Self { messages, last_id: 0 }
    }

    /// Returns the id that the answer will have. A null session means the browser itself.
    pub fn send(&mut self, session: &Value, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method});
        message["params"] = params;
        if !session.is_null() {
            message["sessionId"] = session.clone();
        }
        // If the writer is gone so is Chromium, which the reader reports.
        let _ = self.messages.send(format!("{message}\0"));
        self.last_id
    }

    pub fn tell(&mut self, method: &str, params: Value) -> u64 {
        self.send(&Value::Null, method, params)
    }
}
