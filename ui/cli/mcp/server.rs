//! The protocol: listing the tools, and seeing one call through its cards to its result.

use std::sync::mpsc::Sender;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ploy_runtime::card::Card;
use ploy_runtime::ids::Ticket;
use ploy_runtime::marking;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::{Families, RawCall, specs};
use ploy_runtime::words::{clip, one_line};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ClientResult,
    ContentBlock, ElicitRequest, ElicitResult, Implementation, InputRequest, InputRequiredResult,
    ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig,
    ServerRequest, Tool,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::form;
use super::messages::{Message, PendingCall, Update};

const INSTRUCTIONS: &str = "Ploy operates this computer's apps, and reads the web in a browser of its own. \
    Make one call at a time. Each result says what changed and lists elements by number; a number refers to \
    the latest list, desktop and web apart. `observe` also returns a screenshot. The person approves anything \
    risky: if a call is refused, don't try to reach the same effect another way. Never type passwords or \
    payment details.";
/// The key of the one form in a request for input.
const FORM: &str = "card";

type Updates = UnboundedReceiver<Update>;

/// A call that has gone back to the client for a card's answer, and will be made again with it.
struct SuspendedCall {
    state: String,
    ticket: Ticket,
    card: Card,
    updates: Updates,
}

pub struct Server {
    host: Sender<Message>,
    lang: Lang,
    suspended: Mutex<Option<SuspendedCall>>,
}

impl Server {
    pub fn new(host: Sender<Message>, lang: Lang) -> Self {
        Self { host, lang, suspended: Mutex::default() }
    }

    fn submit(&self, request: CallToolRequestParams, context: &RequestContext<RoleServer>) -> Updates {
        let arguments = Value::from(request.arguments.unwrap_or_default()).to_string();
        let call = RawCall { name: request.name.into_owned(), arguments };
        let client =
            context.client_info().map(|client| one_line(&clip(&client.name, 60))).unwrap_or_default();
        let (updates, receiver) = mpsc::unbounded_channel();
        self.host.send(Message::Called(PendingCall { call, client, updates })).ok();
        receiver
    }

    /// An answer counts once, and only for the card that was sent with this state.
    async fn resume(&self, request: CallToolRequestParams) -> Result<Updates, ErrorData> {
        let suspended = self
            .suspended
            .lock()
            .await
            .take_if(|suspended| Some(&suspended.state) == request.request_state.as_ref());
        let suspended =
            suspended.ok_or_else(|| ErrorData::invalid_params("That card is no longer open.", None))?;
        let result = request
            .input_responses
            .and_then(|mut results| serde_json::from_value(results.remove(FORM)?).ok());
        self.answer(suspended.ticket, &suspended.card, result);
        Ok(suspended.updates)
    }

    fn answer(&self, ticket: Ticket, card: &Card, result: Option<ElicitResult>) {
        let answer = form::answer(card, result);
        if card.accepts(&answer) {
            self.host.send(Message::Answered(ticket, answer)).ok();
        }
    }

    async fn see_through(
        &self,
        mut updates: Updates,
        context: &RequestContext<RoleServer>,
    ) -> Option<CallToolResponse> {
        let elicitation = context.client_capabilities().and_then(|client| client.elicitation);
        let takes_forms = elicitation.is_some_and(|kinds| kinds.supports_form());
        // From this version on a server sends no requests: it returns the form, and the client calls again.
        let returns_forms = context
            .protocol_version()
            .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
        let mut update = updates.recv().await?;
        loop {
            let (ticket, card) = match update {
                Update::Finished { text, is_done, picture } => {
                    return Some(result(text, is_done, picture).into());
                }
                Update::Card(ticket, card) => (ticket, card),
            };
            update = match form::request(&card, self.lang).filter(|_| takes_forms) {
                Some(form) if returns_forms => {
                    let state = format!("{}/{}", context.id, ticket.0);
                    *self.suspended.lock().await =
                        Some(SuspendedCall { state: state.clone(), ticket, card, updates });
                    let forms = [(FORM.to_owned(), InputRequest::Elicitation(form))].into();
                    return Some(CallToolResponse::InputRequired(InputRequiredResult::new(
                        Some(forms),
                        Some(state),
                    )));
                }
                Some(form) => self.ask(form, ticket, &card, &mut updates, context).await?,
                None => {
                    self.answer(ticket, &card, None);
                    updates.recv().await?
                }
            };
        }
    }

    /// Shows a form until it is answered or its card closes, and gives the next update.
    async fn ask(
        &self,
        form: ElicitRequest,
        ticket: Ticket,
        card: &Card,
        updates: &mut Updates,
        context: &RequestContext<RoleServer>,
    ) -> Option<Update> {
        let request = ServerRequest::ElicitRequest(form);
        let shown =
            context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
        let withdrawal = CancelledNotificationParam::new(Some(shown.id.clone()), None);
        tokio::select! {
            response = shown.await_response() => {
                let result = match response {
                    Ok(ClientResult::ElicitResult(result)) => Some(result),
                    _ => None,
                };
                self.answer(ticket, card, result);
                updates.recv().await
            }
            update = updates.recv() => {
                context.peer.notify_cancelled(withdrawal).await.ok();
                update
            }
        }
    }
}

fn result(text: String, is_done: bool, picture: Option<Vec<u8>>) -> CallToolResult {
    let picture = picture.map(|png| ContentBlock::image(STANDARD.encode(png), "image/png"));
    let content = [ContentBlock::text(text)].into_iter().chain(picture).collect();
    if is_done { CallToolResult::success(content) } else { CallToolResult::error(content) }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ploy", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{INSTRUCTIONS} {}", marking::INSTRUCTION))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = specs(Families::OFFERED, true).into_iter().map(|spec| {
            Tool::new(spec.name, spec.description, spec.schema.as_object().cloned().unwrap_or_default())
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let updates = match request.request_state {
            Some(_) => self.resume(request).await?,
            None => self.submit(request, &context),
        };
        let response = context.ct.run_until_cancelled(self.see_through(updates, &context)).await;
        response.flatten().ok_or_else(|| ErrorData::internal_error("The call was given up.", None))
    }
}
