//! The protocol: listing the tools, and seeing one call through its cards to its result.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ploy_runtime::card::Card;
use ploy_runtime::ids::Ticket;
use ploy_runtime::marking;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::{About, Families, Kind, RawCall, about, specs};
use ploy_runtime::words::{clip, one_line};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ClientResult,
    ContentBlock, ElicitRequest, ElicitResult, Implementation, InputRequest, InputRequiredResult,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ServerCapabilities,
    ServerConfig, ServerRequest, Tool, ToolAnnotations,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::form;
use super::messages::{Message, PendingCall, Update};
use super::slow_calls::{PATIENCE, SlowCalls, Work};

const INSTRUCTIONS: &str = "Ploy operates this computer's apps, reads the web in a browser of its own, and \
    works on files, with paths taken from its working folder. Make one call at a time. Each result says what \
    changed and lists elements by number; a number refers to the latest list, desktop and web apart. `observe` \
    also returns a screenshot. The person approves anything risky: if a call is refused, don't try to reach the \
    same effect another way. Never type passwords or payment details.";
/// The key of the one form in a request for input.
const FORM: &str = "card";
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

type Updates = UnboundedReceiver<Update>;

/// A call that has gone back to the client for a card's answer, and will be made again with it.
struct SuspendedCall {
    state: String,
    ticket: Ticket,
    card: Card,
    updates: Updates,
}

#[derive(Clone)]
pub struct Server {
    host: Sender<Message>,
    lang: Lang,
    suspended: Arc<Mutex<Option<SuspendedCall>>>,
    slow: Arc<SlowCalls>,
}

impl Server {
    pub fn new(host: Sender<Message>, lang: Lang) -> Self {
        Self { host, lang, suspended: Arc::default(), slow: Arc::default() }
    }

    fn submit(&self, call: RawCall, context: &RequestContext<RoleServer>) -> Updates {
        let client =
            context.client_info().map(|client| one_line(&clip(&client.name, 60))).unwrap_or_default();
        let (updates, receiver) = mpsc::unbounded_channel();
        self.host
            .send(Message::Called(PendingCall { call, client, takes_forms: takes_forms(context), updates }))
            .ok();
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

    fn start(&self, updates: Updates, context: &RequestContext<RoleServer>) -> Work {
        let (server, context) = (self.clone(), context.clone());
        Work(tokio::spawn(async move { server.see_through(updates, &context).await }))
    }

    async fn see_through(
        &self,
        mut updates: Updates,
        context: &RequestContext<RoleServer>,
    ) -> Option<CallToolResponse> {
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
            update = match form::request(&card, self.lang).filter(|_| takes_forms(context)) {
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

fn takes_forms(context: &RequestContext<RoleServer>) -> bool {
    let elicitation = context.client_capabilities().and_then(|client| client.elicitation);
    elicitation.is_some_and(|kinds| kinds.supports_form())
}

/// Ends when the client's patience is about to, and until then reports progress if that was asked for.
async fn keep_company(context: &RequestContext<RoleServer>) {
    for beat in 1..=PATIENCE.as_secs() / PROGRESS_EVERY.as_secs() {
        tokio::time::sleep(PROGRESS_EVERY).await;
        if let Some(token) = context.meta.get_progress_token() {
            context.peer.notify_progress(ProgressNotificationParam::new(token, beat as f64)).await.ok();
        }
    }
}

/// Any press or typing may destroy something, since that depends on the app.
fn annotations(about: &About) -> ToolAnnotations {
    let only_reads = matches!(about.kind, Kind::Look | Kind::Browse | Kind::Ask);
    ToolAnnotations::with_title(about.title().en)
        .read_only(only_reads)
        .destructive(!only_reads && about.kind != Kind::Open)
        .idempotent(about.kind == Kind::Open)
        .open_world(about.family.permission().is_some())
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
            let schema = spec.schema.as_object().cloned().unwrap_or_default();
            let mut tool = Tool::new(spec.name, spec.description, schema);
            tool.annotations = about(spec.name).map(annotations);
            tool
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::from(request.arguments.clone().unwrap_or_default()).to_string();
        let call = RawCall { name: request.name.to_string(), arguments };
        let mut work = match (self.slow.take(&call), &request.request_state) {
            (Some(work), _) => work,
            (None, Some(_)) => self.start(self.resume(request).await?, &context),
            (None, None) => self.start(self.submit(call.clone(), &context), &context),
        };
        let response = tokio::select! {
            response = &mut work.0 => response.ok().flatten(),
            () = keep_company(&context) => return Ok(self.slow.keep(call, work)),
            () = context.ct.cancelled() => None,
        };
        let mut response =
            response.ok_or_else(|| ErrorData::internal_error("The call was given up.", None))?;
        if let CallToolResponse::Complete(result) = &mut response {
            result.content.extend(self.slow.untold().await);
        }
        Ok(response)
    }
}
