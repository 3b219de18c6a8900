//! Asks model servers what they have, for the app's settings.

use std::thread;
use std::time::Duration;

use ploy_endpoint::Endpoint;
use ploy_ports::Stop;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use crate::session;

/// Those of Ollama, LM Studio, llama.cpp, vLLM and Jan. `PLOY_SERVER_PORTS` names others in their place.
const USUAL_PORTS: &str = "11434,1234,8080,8000,1337";
const MAX_PORTS: usize = 16;
const LOOK_WAIT: Duration = Duration::from_secs(3);
const TEST_WAIT: Duration = Duration::from_secs(15);

pub fn models_at(address: &str) -> Result<Vec<String>, Fault> {
    list(&session::endpoint(address, None, false)?, TEST_WAIT)
}

/// Each address that answers as a model server does, with its models.
pub fn on_this_computer() -> Vec<(String, Vec<String>)> {
    let ports = std::env::var("PLOY_SERVER_PORTS").unwrap_or_else(|_| USUAL_PORTS.to_owned());
    let look = |port: u16| {
        let address = format!("http://127.0.0.1:{port}/v1");
        thread::spawn(move || Some((list(&Endpoint::stranger(&address).ok()?, LOOK_WAIT).ok()?, address)))
    };
    let looks: Vec<_> = ports.split(',').flat_map(|it| it.trim().parse()).take(MAX_PORTS).map(look).collect();
    looks
        .into_iter()
        .filter_map(|look| look.join().ok()?)
        .map(|(models, address)| (address, models))
        .collect()
}

fn list(server: &Endpoint, wait: Duration) -> Result<Vec<String>, Fault> {
    let stop = Stop::new();
    let alarm = stop.clone();
    thread::spawn(move || {
        thread::sleep(wait);
        alarm.cancel();
    });
    server.model_names(&stop).map_err(|fault| match stop.is_cancelled() {
        true => fault!("The server didn't answer in time.", "O servidor não respondeu a tempo."),
        false => fault,
    })
}
