//! The MCP front end. The client stands where a model would, so its calls meet the same gate, journal
//! and stop as any task's.
//!
//! [`server`] speaks the protocol on a runtime of its own, and passes each call to the [`host`], which
//! runs tasks on the main thread.

mod agent;
mod form;
mod host;
mod messages;
mod server;

use std::sync::mpsc;

use ploy_actors::Stopper;
use ploy_runtime::event::StopCause;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::host::Host;
pub use self::host::Options;
use self::messages::Message;
use self::server::Server;
use crate::context::Context;
use crate::{session, terminal};

/// Serves on standard input and output until the client leaves, or a signal comes.
pub fn serve(context: &Context, options: Options) -> Result<(), Fault> {
    let quit = Stopper::default();
    let runtime = session::runtime(&quit)?;
    terminal::stop_when_output_closes(quit.clone());
    let (sender, messages) = mpsc::channel();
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
        farewell.send(Message::ClientLeft).ok();
        outcome?.err()
    });
    Host::new(context, options, sender, messages, runtime.handle().clone(), quit).run();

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
