//! The MCP front end. The client stands where a model would, so its calls meet the same gate, journal
//! and stop as any task's.
//!
//! [`server`] speaks the protocol on a runtime of its own, and passes each call to the [`host`], which
//! runs tasks on the main thread.

mod agent;
mod form;
mod host;
mod server;

use std::sync::mpsc;

use ploy_actors::Stopper;
use ploy_actors::task::News;
use ploy_runtime::card::{Answer, Card};
use ploy_runtime::event::StopCause;
use ploy_runtime::fault;
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::Fault;
use ploy_runtime::tools::RawCall;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::sync::mpsc::UnboundedSender;

use self::host::Host;
use self::server::Server;
use crate::context::Context;
use crate::{session, terminal};

/// What the person said on the command line, which is all that they say over MCP.
pub struct Terms {
    pub approvals: Option<Approvals>,
    pub sites: Vec<String>,
}

/// One tool call. Dropping the other end of `updates` gives it up, which stops its task.
struct Order {
    call: RawCall,
    client: String,
    updates: UnboundedSender<Update>,
}

/// What becomes of a call.
enum Update {
    /// It replaces any card before it.
    Card(Ticket, Card),
    Finished {
        text: String,
        is_done: bool,
        picture: Option<Vec<u8>>,
    },
}

/// All that the host waits for.
enum Happening {
    Called(Order),
    Answered(Ticket, Answer),
    Task(News),
    /// The task wants its next call. It comes with the latest screenshot.
    Ready(Option<Vec<u8>>),
    ClientLeft,
}

/// Serves on standard input and output until the client leaves, or a signal comes.
pub fn serve(context: &Context, terms: Terms) -> Result<(), Fault> {
    let quit = Stopper::default();
    let runtime = session::runtime(&quit)?;
    terminal::stop_when_output_closes(quit.clone());
    let (sender, happenings) = mpsc::channel();
    let server = Server::new(sender.clone(), context.lang);

    let (leaving, farewell) = (quit.clone(), sender.clone());
    let serving = runtime.spawn(async move {
        let talk = async {
            match server.serve(rmcp::transport::stdio()).await {
                Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.to_string()),
            }
        };
        let outcome = leaving.token().run_until_cancelled(talk).await;
        leaving.stop(StopCause::Signal);
        farewell.send(Happening::ClientLeft).ok();
        outcome?.err()
    });
    Host::new(context, terms, sender, happenings, runtime.handle().clone(), quit).run();

    let error = runtime.block_on(serving).ok().flatten();
    // A read of standard input can't be interrupted.
    runtime.shutdown_background();
    error.map_or(Ok(()), |error| {
        Err(fault!(
            "The MCP session broke: {error}. `ploy mcp` is meant to be started by an MCP client.",
            "A sessão MCP falhou: {error}. O `ploy mcp` deve ser iniciado por um cliente MCP."
        ))
    })
}
