//! A SOCKS5 proxy on loopback, through which the tab makes every connection.
//!
//! Chromium asks about neither WebSockets nor WebRTC, and doesn't say what a name resolved to. Here a name
//! is resolved once, and the address that was judged is the one that is connected to.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use ploy_ports::{Load, LoadFailure, LoadFilter};
use ploy_runtime::web::address::is_private_ip;
use url::Url;

const MAX_CONNECTIONS: usize = 256;
const MAX_FAILURES_KEPT: usize = 64;
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
const CONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long one of a host's addresses has before the next is tried beside it, and how many are.
const HEAD_START: Duration = Duration::from_millis(250);
const MAX_ADDRESSES: usize = 6;

/// It stops listening when it is dropped.
pub struct Proxy {
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    filter: LoadFilter,
    /// The latest hosts and ports that could not be reached. Chromium has one error for them all.
    failures: Mutex<VecDeque<(String, u16, LoadFailure)>>,
    is_closed: AtomicBool,
}

impl Proxy {
    pub fn start(filter: LoadFilter) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let state = Arc::new(State { filter, failures: Mutex::default(), is_closed: AtomicBool::new(false) });
        let proxy = Self { address: listener.local_addr()?, state: Arc::clone(&state) };
        thread::Builder::new().spawn(move || {
            for client in listener.incoming().take_while(|_| !state.is_closed.load(Ordering::SeqCst)) {
                match client {
                    Ok(client) if Arc::strong_count(&state) < MAX_CONNECTIONS => {
                        let state = Arc::clone(&state);
                        drop(thread::Builder::new().spawn(move || state.serve(client)));
                    }
                    Ok(_) => {}
                    // There are no descriptors left, for now.
                    Err(_) => thread::sleep(HEAD_START),
                }
            }
        })?;
        Ok(proxy)
    }

    pub fn url(&self) -> String {
        format!("socks5://{}", self.address)
    }

    /// Why the host of this address could not be reached.
    pub fn failure(&self, url: &str) -> Option<LoadFailure> {
        let url = Url::parse(url).ok()?;
        let wanted = (url.host_str()?.trim_matches(['[', ']']), url.port_or_known_default()?);
        let failures = self.state.failures.lock().unwrap_or_else(PoisonError::into_inner);
        failures.iter().find(|(host, port, _)| (host.as_str(), *port) == wanted).map(|(.., why)| why.clone())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.state.is_closed.store(true, Ordering::SeqCst);
        let _wakes_the_listener = TcpStream::connect_timeout(&self.address, HEAD_START);
    }
}

impl State {
    fn serve(&self, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        client.set_read_timeout(Some(HANDSHAKE_LIMIT))?;
        let (host, port) = handshake(&mut client)?;
        let reply = |code| [5, code, 0, 1, 0, 0, 0, 0, 0, 0];
        match self.reach(&host, port) {
            Ok(server) => {
                client.write_all(&reply(0))?;
                client.set_read_timeout(None)?;
                relay(&client, &server)
            }
            Err(why) => {
                let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
                failures.push_front((host, port, why));
                failures.truncate(MAX_FAILURES_KEPT);
                drop(failures);
                client.write_all(&reply(1))
            }
        }
    }

    fn reach(&self, host: &str, port: u16) -> Result<TcpStream, LoadFailure> {
        let mut addresses = resolve(host, port);
        if addresses.is_empty() {
            return Err(LoadFailure::NoSuchHost);
        }
        let host = if host.contains(':') { format!("[{host}]") } else { host.to_owned() };
        let is_let = |scheme| (self.filter)(&format!("{scheme}://{host}:{port}/"), Load::Private);
        addresses.retain(|address| !is_private_ip(address.ip()) || is_let("http") || is_let("https"));
        if addresses.is_empty() {
            return Err(LoadFailure::Other("ERR_PRIVATE_ADDRESS".into()));
        }
        connect(addresses).map_err(|error| match error.kind() {
            io::ErrorKind::ConnectionRefused => LoadFailure::Refused,
            kind => LoadFailure::Other(kind.to_string()),
        })
    }
}

/// Reads a request to connect, as in RFC 1928. Chromium sends every host as a name, even an IP address.
fn handshake(client: &mut (impl Read + Write)) -> io::Result<(String, u16)> {
    fn read(client: &mut impl Read, count: u8) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count.into()];
        client.read_exact(&mut bytes).map(|()| bytes)
    }
    let unknown = || io::Error::from(io::ErrorKind::InvalidData);
    let [5, methods] = read(client, 2)?[..] else { return Err(unknown()) };
    read(client, methods)?;
    client.write_all(&[5, 0])?;
    let [5, 1, 0, 3, length] = read(client, 5)?[..] else { return Err(unknown()) };
    let host = String::from_utf8(read(client, length)?).map_err(|_| unknown())?;
    let [high, low] = read(client, 2)?[..] else { return Err(unknown()) };
    Ok((host, u16::from_be_bytes([high, low])))
}

fn resolve(host: &str, port: u16) -> Vec<SocketAddr> {
    // Browsers take these for loopback, and not every system's resolver does.
    if host.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
        return vec![(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()];
    }
    (host, port).to_socket_addrs().into_iter().flatten().collect()
}

/// The first address to answer. The two families take turns, since a network may drop all of one.
fn connect(addresses: Vec<SocketAddr>) -> io::Result<TcpStream> {
    let family = addresses.first().map(SocketAddr::is_ipv6);
    let (first, second): (Vec<_>, Vec<_>) =
        addresses.into_iter().partition(|it| Some(it.is_ipv6()) == family);
    let in_turns = (0..MAX_ADDRESSES).flat_map(|index| [first.get(index), second.get(index)]).flatten();
    let (sender, attempts) = mpsc::channel();
    let mut error = None;
    for &address in in_turns.take(MAX_ADDRESSES) {
        let sender = sender.clone();
        thread::Builder::new()
            .spawn(move || drop(sender.send(TcpStream::connect_timeout(&address, CONNECT_LIMIT))))?;
        match attempts.recv_timeout(HEAD_START) {
            Ok(Ok(server)) => return Ok(server),
            Ok(Err(failed)) => error = error.or(Some(failed)),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
        }
    }
    drop(sender);
    for attempt in attempts {
        match attempt {
            Ok(server) => return Ok(server),
            Err(failed) => error = error.or(Some(failed)),
        }
    }
    Err(error.unwrap_or_else(|| io::ErrorKind::TimedOut.into()))
}

/// Copies both ways until the client leaves.
fn relay(client: &TcpStream, server: &TcpStream) -> io::Result<()> {
    server.set_nodelay(true)?;
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            // A failure on either side ends the connection, just as its closing does.
            let _ = io::copy(&mut &*server, &mut &*client);
            client.shutdown(Shutdown::Write)
        })?;
        let _ = io::copy(&mut &*client, &mut &*server);
        server.shutdown(Shutdown::Both)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The connection, if the proxy makes it.
    fn through(proxy: &Proxy, host: &str, port: u16) -> Option<TcpStream> {
        let mut client = TcpStream::connect(proxy.address).unwrap();
        let request = [&[5, 1, 0, 5, 1, 0, 3, host.len() as u8][..], host.as_bytes(), &port.to_be_bytes()];
        client.write_all(&request.concat()).unwrap();
        let mut replies = [0; 12];
        client.read_exact(&mut replies).unwrap();
        (replies[3] == 0).then_some(client)
    }

    #[test]
    fn a_host_is_judged_by_the_address_that_it_resolves_to() {
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = server.local_addr().unwrap().port();
        let filter =
            |url: &str, load: Load| load != Load::Private || url.starts_with("https://named.localhost:");
        let proxy = Proxy::start(Arc::new(filter)).unwrap();
        for host in ["127.0.0.1", "localhost", "other.localhost", "::ffff:127.0.0.1", "2130706433"] {
            assert!(through(&proxy, host, port).is_none(), "{host}");
        }
        let refusal = LoadFailure::Other("ERR_PRIVATE_ADDRESS".into());
        assert_eq!(proxy.failure(&format!("http://other.localhost:{port}/a")), Some(refusal));

        let mut client = through(&proxy, "named.localhost", port).unwrap();
        // No connection came before this one.
        server.accept().unwrap().0.write_all(b"hello").unwrap();
        assert_eq!(io::read_to_string(&mut client).unwrap(), "hello");
    }
}
