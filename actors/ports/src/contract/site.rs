//! A few pages on a loopback port, for as long as the browser's checks run.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};

use super::report::PATIENCE;
use crate::Stop;

pub(super) const DOCUMENT: &str = "%PDF-1.4";
const MAX_REQUEST_BYTES: u64 = 16 << 10;

pub(super) struct Site {
    address: SocketAddr,
    /// Each request's first line and headers.
    requests: Arc<Mutex<Vec<String>>>,
    closed: Stop,
}

impl Site {
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let site = Self { address: listener.local_addr()?, requests: Arc::default(), closed: Stop::new() };
        let (requests, closed) = (Arc::clone(&site.requests), site.closed.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok).take_while(|_| !closed.is_cancelled()) {
                let requests = Arc::clone(&requests);
                // A browser opens connections ahead of need, and leaves them silent.
                std::thread::spawn(move || answer(stream, &requests));
            }
        });
        Ok(site)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The latest request for a path.
    pub fn request(&self, path: &str) -> Option<String> {
        let requests = self.requests.lock().unwrap_or_else(PoisonError::into_inner);
        requests.iter().rfind(|request| request.split(' ').nth(1) == Some(path)).cloned()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.closed.cancel();
        // The listener notices at its next connection.
        TcpStream::connect(self.address).ok();
    }
}

fn answer(mut stream: TcpStream, requests: &Mutex<Vec<String>>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let lines = BufReader::new((&stream).take(MAX_REQUEST_BYTES)).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let page = "200 OK\r\nContent-Type: text/html; charset=utf-8";
    let (head, body) = match request.split(' ').nth(1).unwrap_or_default() {
        "" | "/silence" => return Ok(()),
        "/" => {
            (page, "<title>Ploy</title><p>Olá, mundo.</p><a href=/next>Next</a><script>var own = 1</script>")
        }
        "/redirect" => ("302 Found\r\nLocation: /never", ""),
        "/question" => (page, "<script>document.title = confirm('Sure?')</script>"),
        "/tab" => (page, "<a href=/never target=_blank>Tab</a>"),
        // As `localhost`, this site counts as another private one.
        "/parts" => (
            page,
            "<iframe src=/never></iframe><script src=/allowed></script>\
             <script>document.write(`<script src=//localhost:${location.port}/never><\\/script>`)</script>",
        ),
        "/cookie" => {
            ("200 OK\r\nContent-Type: text/html\r\nSet-Cookie: visited=1; Max-Age=600", "<p>Set</p>")
        }
        "/file" => ("200 OK\r\nContent-Type: application/pdf\r\nContent-Disposition: attachment", DOCUMENT),
        _ => (page, " "),
    };
    requests.lock().unwrap_or_else(PoisonError::into_inner).push(request);
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {head}\r\nContent-Length: {length}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n{body}"
    )
}
