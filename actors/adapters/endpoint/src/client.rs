//! HTTP with a limit on every wait and size, and a prompt return on Stop.

use std::io::{self, BufRead, BufReader, Read};
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::task::{Context, Wake, Waker};
use std::time::{Duration, Instant};

use ploy_ports::{Progress, Stop};
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};
use ureq::http::{Method, Request};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Proxy};

use crate::address::Address;
use crate::failure::Failure;

const CONNECT_WAIT: Duration = Duration::from_secs(10);
const LIST_WAIT: Duration = Duration::from_secs(30);
/// A server on a CPU is silent for minutes while it reads a long prompt.
const SILENCE_WAIT: Duration = Duration::from_secs(10 * 60);
const REPLY_WAIT: Duration = Duration::from_secs(30 * 60);
const LOADING_WAIT: Duration = Duration::from_secs(5 * 60);
const BUSY_WAIT: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Each token comes wrapped in some 300 bytes.
const MAX_BODY_BYTES: u64 = 64 << 20;
const MAX_ERROR_BYTES: u64 = 16 << 10;

/// Takes one line of a response, and says whether it wants more.
type Sink<'a> = dyn FnMut(&[u8]) -> Result<bool, Failure> + 'a;

enum News {
    Line(Vec<u8>),
    Ended(Result<(), Failure>),
}

/// Ends the wait for news when Stop trips.
struct Alarm(SyncSender<News>);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        // If the channel is full, its reader is about to look at Stop anyway.
        self.0.try_send(News::Ended(Err(Failure::Stopped))).ok();
    }
}

pub struct Client {
    pub address: Address,
    agent: Agent,
    key: String,
}

impl Client {
    pub fn new(address: Address, key: &str) -> Result<Self, Fault> {
        let key = key.trim().to_owned();
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(fault!(
                "The server's key has spaces or characters that a key can't have. Copy the key again.",
                "A chave do servidor tem espaços ou caracteres que uma chave não pode ter. Copia a chave de novo."
            ));
        }
        let tls =
            TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(Proxy::try_from_env().filter(|_| !address.is_this_machine()))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(0)
            .timeout_resolve(Some(CONNECT_WAIT))
            .timeout_connect(Some(CONNECT_WAIT))
            .timeout_per_read(Some(SILENCE_WAIT))
            .timeout_per_write(Some(SILENCE_WAIT));
        Ok(Self { address, agent: config.build().into(), key })
    }

    pub fn explain(&self, failure: Failure) -> Fault {
        failure.explain(&self.address, &self.key)
    }

    /// Posts the body, or with none gets the URL. It tries again while the server is loading or briefly busy.
    pub fn exchange(
        &self,
        url: &str,
        body: Option<String>,
        progress: &dyn Fn(Progress),
        stop: &Stop,
        sink: &mut Sink,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let mut pause = Duration::ZERO;
        loop {
            let result = self.attempt(url, body.as_deref(), pause, stop, sink);
            let patience = match &result {
                Err(Failure::Refused { status: 503, body }) if body.to_lowercase().contains("loading") => {
                    let what =
                        text!("The server is loading its model", "O servidor está a carregar o modelo");
                    progress(Progress::Working { what, done: 0, total: 0, bytes: false });
                    LOADING_WAIT
                }
                Err(Failure::Refused { status: 429 | 502 | 503, .. }) => BUSY_WAIT,
                _ => return result,
            };
            if !pause.is_zero() && started.elapsed() > patience {
                return result;
            }
            pause = RETRY_PAUSE;
        }
    }

    /// The request blocks a thread of its own, which drops the connection once nobody takes its news.
    fn attempt(
        &self,
        url: &str,
        body: Option<&str>,
        pause: Duration,
        stop: &Stop,
        sink: &mut Sink,
    ) -> Result<(), Failure> {
        let (sender, news) = mpsc::sync_channel(64);
        let alarm = Waker::from(Arc::new(Alarm(sender.clone())));
        let mut stopped = pin!(stop.cancelled());
        if stopped.as_mut().poll(&mut Context::from_waker(&alarm)).is_ready()
            || news.recv_timeout(pause).is_ok()
        {
            return Err(Failure::Stopped);
        }

        let (method, limit) =
            if body.is_some() { (Method::POST, REPLY_WAIT) } else { (Method::GET, LIST_WAIT) };
        let mut request = Request::builder().method(method).uri(url);
        if !self.key.is_empty() {
            request = request.header("Authorization", format!("Bearer {}", self.key));
        }
        let (agent, body) = (self.agent.clone(), body.map(str::to_owned));
        std::thread::spawn(move || {
            let response = match body {
                Some(body) => {
                    run(&agent, request.header("Content-Type", "application/json").body(body), limit)
                }
                None => run(&agent, request.body(()), limit),
            };
            sender.send(News::Ended(response.and_then(|response| relay(response, &sender)))).ok();
        });

        loop {
            match news.recv_timeout(limit).map_err(|_| Failure::Silent)? {
                _ if stop.is_cancelled() => return Err(Failure::Stopped),
                News::Line(line) if sink(&line)? => {}
                News::Line(_) => return Ok(()),
                News::Ended(result) => return result,
            }
        }
    }
}

type Response = ureq::http::Response<ureq::Body>;

fn run(
    agent: &Agent,
    request: ureq::http::Result<Request<impl ureq::AsSendBody>>,
    limit: Duration,
) -> Result<Response, Failure> {
    let request = request.map_err(|error| Failure::Unreachable(error.to_string()))?;
    agent.run(agent.configure_request(request).timeout_global(Some(limit)).build()).map_err(|error| {
        match error {
            ureq::Error::Timeout(ureq::Timeout::Connect | ureq::Timeout::Resolve) => {
                Failure::Unreachable(error.to_string())
            }
            ureq::Error::Timeout(_) => Failure::Silent,
            ureq::Error::Protocol(_) => Failure::NotAModelServer,
            ureq::Error::Io(cause) => Failure::Unreachable(cause.to_string()),
            other => Failure::Unreachable(other.to_string()),
        }
    })
}

fn relay(response: Response, sender: &SyncSender<News>) -> Result<(), Failure> {
    let status = response.status();
    let body = response.into_body().into_reader();
    if !status.is_success() {
        let mut bytes = Vec::new();
        body.take(MAX_ERROR_BYTES).read_to_end(&mut bytes).ok();
        return Err(Failure::Refused {
            status: status.as_u16(),
            body: String::from_utf8_lossy(&bytes).into_owned(),
        });
    }
    let mut body = body.take(MAX_BODY_BYTES);
    for line in BufReader::new(&mut body).split(b'\n') {
        let line = line.map_err(|error: io::Error| match ureq::Error::from(error) {
            ureq::Error::Timeout(_) => Failure::Silent,
            _ => Failure::Broken,
        })?;
        sender.send(News::Line(line)).map_err(|_| Failure::Stopped)?;
    }
    if body.limit() == 0 { Err(Failure::Endless) } else { Ok(()) }
}
