//! The MCP front end. The client stands where a model would, so its calls meet the same gate, journal
//! and stop as any task's.
//!
//! [`server`] speaks the protocol on a runtime of its own, and passes each call to the [`host`], which
//! runs tasks on the main thread.

mod agent;
mod form;
mod host;
mod lines;
mod messages;
mod server;
mod slow_calls;
mod window;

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
    #[cfg(target_os = "linux")]
    join_session()?;
    let quit = Stopper::default();
    let runtime = session::runtime(&quit)?;
    terminal::stop_when_output_closes(quit.clone());
    let (sender, messages) = mpsc::channel();
    let server = Server::new(sender.clone(), context.lang);

    let (leaving, farewell) = (quit.clone(), sender.clone());
    let serving = runtime.spawn(async move {
        let talk = async {
            let (transport, writing) = lines::open();
            let outcome = match server.serve(transport).await {
                Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.to_string()),
            };
            writing.await.ok();
            outcome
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

/// The official clients pass on no display or bus, so this starts Ploy over with those of the person's session.
#[cfg(target_os = "linux")]
fn join_session() -> Result<(), Fault> {
    use std::os::unix::process::CommandExt;

    let variables = ploy_linux::missing_session_variables();
    if variables.is_empty() {
        return Ok(());
    }
    let again = |program| {
        std::process::Command::new(program).args(std::env::args_os().skip(1)).envs(variables).exec()
    };
    let error = std::env::current_exe().map_or_else(|error| error, again);
    Err(fault!(
        "Ploy could not join your desktop session ({error}). Have the client pass on DISPLAY, XAUTHORITY and DBUS_SESSION_BUS_ADDRESS.",
        "O Ploy não conseguiu entrar na tua sessão gráfica ({error}). Faz o cliente passar DISPLAY, XAUTHORITY e DBUS_SESSION_BUS_ADDRESS."
    ))
}
