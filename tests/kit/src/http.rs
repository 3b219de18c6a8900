//! A loopback HTTP server that logs what it is asked, and a port where nobody answers.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use rustix::net::{AddressFamily, SocketType};

#[derive(Clone, Debug)]
pub struct Hit {
    pub method: String,
    /// With its query.
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: String,
}

impl Hit {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let headers =
            lines.filter_map(|line| line.split_once(": ").map(|(key, value)| (key.into(), value.into())));
        let mut hit = Self {
            method: words.next()?,
            path: words.next()?,
            headers: headers.collect(),
            body: String::new(),
        };
        let length = hit.header("Content-Length").map_or(Some(0), |length| length.parse().ok())?;
        reader.take(length).read_to_string(&mut hit.body).ok()?;
        Some(hit)
    }
}

/// The way back to one client. The response ends when it is dropped.
pub struct Responder(TcpStream);

impl Responder {
    pub fn head(&mut self, status: u16, headers: &[(&str, &str)]) -> io::Result<()> {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.send(format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n{headers}\r\n"))
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.write_all(bytes.as_ref())
    }

    pub fn whole(&mut self, status: u16, content_type: &str, body: &str) -> io::Result<()> {
        self.head(status, &[("Content-Type", content_type), ("Content-Length", &body.len().to_string())])?;
        self.send(body)
    }

    /// Says nothing more until the client leaves.
    pub fn hang(&mut self) -> io::Result<()> {
        io::copy(&mut self.0, &mut io::sink()).map(drop)
    }
}

/// Each request gets a thread and a bare socket, so that a test can stream, stall or break off.
pub struct Server {
    address: SocketAddr,
    log: Arc<Mutex<Vec<Hit>>>,
    closed: Arc<AtomicBool>,
}

impl Server {
    pub fn start(handle: impl Fn(&Hit, &mut Responder) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self::start_on(1, handle)
    }

    /// Serves on 127.0.0.`host`. To Ploy, each such address is another site.
    pub fn start_on(
        host: u8,
        handle: impl Fn(&Hit, &mut Responder) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::new(127, 0, 0, host), 0)).unwrap();
        let server =
            Self { address: listener.local_addr().unwrap(), log: Arc::default(), closed: Arc::default() };
        let (handle, log, closed) = (Arc::new(handle), server.log.clone(), server.closed.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !closed.load(Ordering::SeqCst)) {
                let (handle, log) = (handle.clone(), log.clone());
                thread::spawn(move || {
                    stream.set_nodelay(true).ok()?;
                    let hit = Hit::read(&stream)?;
                    log.lock().unwrap().push(hit.clone());
                    handle(&hit, &mut Responder(stream)).ok()
                });
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn hits(&self) -> Vec<Hit> {
        self.log.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        let _wakes_the_listener = TcpStream::connect(self.address);
    }
}

/// A loopback port that refuses connections. It stays bound, so that no other test's server can get it.
pub struct DeadPort {
    _socket: OwnedFd,
    address: SocketAddr,
}

impl DeadPort {
    pub fn reserve() -> Self {
        let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None).unwrap();
        rustix::io::fcntl_setfd(&socket, rustix::io::FdFlags::CLOEXEC).unwrap();
        rustix::net::bind(&socket, &SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).unwrap();
        let address = rustix::net::getsockname(&socket).unwrap().try_into().unwrap();
        Self { _socket: socket, address }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }
}
