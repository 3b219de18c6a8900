//! Standard input and output, a line at a time. The library passes over a line that is not JSON, and its sender
//! would wait for ever, so such a line is answered here.

use std::sync::Arc;
use std::{fmt, io};

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

const MAX_LINE_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 64 << 10;
const PARSE_ERROR: i32 = -32700;

/// The library's end, and a task that ends once that is dropped and all that was written to it is out.
pub fn open() -> (DuplexStream, JoinHandle<io::Result<()>>) {
    let (ours, theirs) = tokio::io::duplex(BUFFER_BYTES);
    let (from_server, mut to_server) = tokio::io::split(ours);
    let output = Arc::new(Mutex::new(tokio::io::stdout()));
    let for_errors = output.clone();
    tokio::spawn(async move {
        // A failure to read is as much the client's leaving as the end of the stream.
        pass_input(&mut to_server, &for_errors).await.ok();
        to_server.shutdown().await
    });
    let writing = tokio::spawn(async move {
        let mut lines = BufReader::new(from_server).lines();
        while let Some(line) = lines.next_line().await? {
            print(&output, line).await?;
        }
        Ok(())
    });
    (theirs, writing)
}

async fn print(output: &Mutex<Stdout>, line: String) -> io::Result<()> {
    let mut output = output.lock().await;
    output.write_all((line + "\n").as_bytes()).await?;
    output.flush().await
}

async fn pass_input(server: &mut (impl AsyncWrite + Unpin), output: &Mutex<Stdout>) -> io::Result<()> {
    let (mut input, mut is_rest) = (BufReader::new(tokio::io::stdin()), false);
    loop {
        let mut bytes = Vec::new();
        if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).await? == 0 {
            return Ok(());
        }
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        // The start of a line that is too long has been answered, as one that is cut.
        if std::mem::replace(&mut is_rest, !bytes.ends_with(b"\n")) || line.is_empty() {
            continue;
        }
        match refusal(line) {
            Some(error) => print(output, error.to_string()).await?,
            None => server.write_all(&[line, b"\n"].concat()).await?,
        }
    }
}

fn refusal(line: &[u8]) -> Option<Value> {
    let error = serde_json::from_slice::<Value>(line).err()?;
    let mut start = RequestStart::default();
    // It keeps what it read before the fault.
    serde_json::Deserializer::from_slice(line).deserialize_map(&mut start).ok();
    let id = start.id.filter(|id| start.has_method && (id.is_string() || id.is_number()));
    let message = format!(
        "Parse error: {error}. Send each message as one line of JSON, of at most {MAX_LINE_BYTES} bytes."
    );
    Some(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": PARSE_ERROR, "message": message } }))
}

/// Finds a request's id. A value that is skipped may be nested to any depth, and hold half a surrogate pair.
#[derive(Default)]
struct RequestStart {
    id: Option<Value>,
    has_method: bool,
}

impl<'de> Visitor<'de> for &mut RequestStart {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            self.has_method |= name == "method";
            if name == "id" {
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
