//! Each step in words: what came in, and what was decided from it.

use std::time::Duration;

use ploy_runtime::action::Performed;
use ploy_runtime::apps::Resolution;
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Event, Input, Need, Reply, Step, StopCause};
use ploy_runtime::gate::{Ground, Verdict};
use ploy_runtime::screen::menu::no_option;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::tools::describe;
use ploy_runtime::view::{progress_lines, result_notes};
use ploy_runtime::web::Visit;
use ploy_runtime::words::{clip, one_line, quote};

use crate::task::Replay;

const MAX_QUOTED_CHARS: usize = 120;

/// Whom a task waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Awaited {
    Model,
    /// The desktop or the web, being looked at or acted on.
    World,
    Person,
    /// The task was not running.
    Nobody,
}

pub struct Entry<'a> {
    pub number: usize,
    pub step: &'a Step,
    pub since_start: Duration,
    /// How long its input took to come, and from whom.
    pub wait: (Duration, Awaited),
}

impl Entry<'_> {
    /// The input, and then each decision.
    pub fn lines(&self) -> Vec<Text> {
        let is_noise = |event: &&Event| {
            matches!(event, Event::Shown { .. } | Event::PageShown { .. } | Event::Instructed(_))
        };
        self.step.events.iter().filter(|event| !is_noise(event)).map(describe_event).collect()
    }
}

impl Replay {
    pub fn timeline(&self) -> Vec<Entry<'_>> {
        let start = self.record.steps.first().map(|step| step.at).unwrap_or_default();
        let (mut last, mut awaited) = (start, Awaited::Nobody);
        let entries = self.steps().map(|(number, step)| {
            let party =
                if matches!(step.input(), Some(Input::Resumed { .. })) { Awaited::Nobody } else { awaited };
            let wait = (step.at.since(std::mem::replace(&mut last, step.at)), party);
            for event in &step.events {
                match event {
                    Event::Awaiting(_, Need::Model | Need::ModelReply) => awaited = Awaited::Model,
                    Event::Awaiting(_, Need::Answer(_)) => awaited = Awaited::Person,
                    Event::Awaiting(..) => awaited = Awaited::World,
                    _ => {}
                }
            }
            Entry { number, step, since_start: step.at.since(start), wait }
        });
        entries.collect()
    }
}

pub fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

fn quoted(words: &str) -> String {
    quote(&clip(words, MAX_QUOTED_CHARS))
}

/// Any event, as one line.
pub fn describe_event(event: &Event) -> Text {
    let Text { en, pt } = match event {
        Event::Received(input) => tell_input(input),
        Event::TaskStarted(route) | Event::ModeChanged(route) => route.describe(),
        Event::PlanUpdated(steps) => {
            let (done, all) = (steps.iter().filter(|step| step.done).count(), steps.len());
            text!("The plan has {done} of {all} steps done", "O plano tem {done} de {all} passos feitos")
        }
        Event::Heeded(_) => {
            text!("The model gets what the person wrote", "O modelo recebe o que a pessoa escreveu")
        }
        Event::Instructed(_) => text!("The model gets its instructions", "O modelo recebe as instruções"),
        Event::Awaiting(_, need) => text!("Waits for {it}", "Espera {it}", it = describe_need(need)),
        Event::CallTaken { id, call } => {
            let (id, call) =
                (id.0, call.as_ref().map(|call| format!("{} {}", call.name(), call.arguments())));
            match call.map(|call| clip(&call, 2 * MAX_QUOTED_CHARS)) {
                Some(call) => text!("Call {id}: {call}", "Chamada {id}: {call}"),
                None => text!("Call {id} is malformed", "A chamada {id} está malformada"),
            }
        }
        Event::Judged { action, verdict } => {
            text!(
                "Verdict on {action}: {rule}",
                "Veredicto sobre {action}: {rule}",
                action = describe(action),
                rule = rule(verdict)
            )
        }
        Event::CardAnswered { card, option } => {
            let (card, option) = (card.0, quoted(option));
            text!("Card {card} is answered with {option}", "O cartão {card} é respondido com {option}")
        }
        Event::CardWithdrawn(card) => {
            let card = card.0;
            text!("Card {card} is withdrawn", "O cartão {card} é retirado")
        }
        Event::GrantedForTask(_) => {
            text!("The permission is granted for this task", "A permissão é concedida para esta tarefa")
        }
        Event::TransferAllowed(transfer) => text!(
            "Text from there may go to {it} for the rest of this task",
            "O texto daí pode ir para {it} no resto desta tarefa",
            it = ploy_runtime::gate::transfer::name_destination(&transfer.to)
        ),
        Event::AppChosen(app) => {
            let app = quoted(&app.name);
            text!("The app is {app}", "A aplicação é {app}")
        }
        Event::ActionStarted { action, .. } => text!("Starts: {it}", "Começa: {it}", it = describe(action)),
        Event::ActionContinued(action) => text!("Goes on: {it}", "Continua: {it}", it = describe(action)),
        Event::CardRevised(ticket, card) => {
            let number = ticket.0;
            text!("Card {number} now says: {it}", "O cartão {number} diz agora: {it}", it = card.reason())
        }
        Event::Recalled(url) => {
            let url = quoted(url);
            text!("Takes {url} from memory", "Recupera {url} da memória")
        }
        Event::Shown { .. } | Event::PageShown { .. } | Event::Refreshed(_) => {
            text!("The model gets a fresh list", "O modelo recebe uma lista nova")
        }
        Event::TaskEnded { status, .. } => {
            let status = status.name();
            Text::join(
                [text!("Ends as {status}.", "Termina como {status}.")]
                    .into_iter()
                    .chain(result_notes(event).into_iter().map(|(_, note)| note)),
                " ",
            )
        }
        Event::ActionFinished(_) | Event::TaskSetAside => Text::join(progress_lines(event), " "),
    };
    Text { en: one_line(&en), pt: one_line(&pt) }
}

/// A verdict, and the rule behind it.
fn rule(verdict: &Verdict) -> Text {
    match verdict {
        Verdict::Allow(ground) => {
            let ground = match ground {
                Ground::Autonomous => {
                    text!("Autonomous mode runs ordinary actions", "o modo autónomo executa as ações comuns")
                }
                Ground::Custom => text!(
                    "Custom mode allows this permission",
                    "o modo personalizado autoriza esta permissão"
                ),
                Ground::StandingGrant => {
                    text!("the permission is granted always", "a permissão foi concedida para sempre")
                }
                Ground::TaskGrant => text!(
                    "the permission is granted for this task",
                    "a permissão foi concedida para esta tarefa"
                ),
                Ground::Requested => {
                    text!("it can be undone and the request asks for it", "é reversível e o pedido pede-o")
                }
                Ground::Approved => text!("the person approved its card", "a pessoa aprovou o cartão"),
            };
            text!("allow, because {ground}", "permitir, porque {ground}", ground = ground)
        }
        Verdict::Ask(None) => text!(
            "ask, because the mode asks and nothing has granted this permission",
            "perguntar, porque o modo pergunta e nada concedeu esta permissão"
        ),
        Verdict::Ask(Some(concern)) => {
            let risk = concern.risk.name();
            text!(
                "ask, because it is sensitive (rule: {risk}). {why}",
                "perguntar, porque é sensível (regra: {risk}). {why}",
                why = concern.why.0
            )
        }
        Verdict::Deny => text!(
            "deny, because Custom mode denies this permission",
            "negar, porque o modo personalizado nega esta permissão"
        ),
    }
}

pub(crate) fn describe_need(need: &Need) -> Text {
    match need {
        Need::Desktop => text!("the desktop", "pelo ambiente de trabalho"),
        Need::Model => text!("the model to be ready", "que o modelo esteja pronto"),
        Need::ModelReply => text!("the model's reply", "pela resposta do modelo"),
        Need::App(name) => {
            let name = quoted(name);
            text!("the app {name} to be looked up", "pela procura da aplicação {name}")
        }
        Need::Look(_) => text!("an observation", "por uma observação"),
        Need::Settle(_) => text!("the action's effect", "pelo efeito da ação"),
        Need::Text { .. } | Need::Document { .. } => text!("an element's text", "pelo texto de um elemento"),
        Need::Cells(_) => text!("a sheet's cells", "pelas células de uma folha"),
        Need::Files(_) => text!("a look at files", "por uma consulta de ficheiros"),
        Need::Answer(card) => text!("the person: {it}", "pela pessoa: {it}", it = card.title()),
        Need::Page { .. } => text!("a reading of the page", "por uma leitura da página"),
        Need::Perform => text!("the action to be carried out", "que a ação seja executada"),
    }
}

fn tell_input(input: &Input) -> Text {
    match input {
        Input::Submitted(submission) => {
            let request = quoted(&submission.request);
            text!("Request {request}", "Pedido {request}")
        }
        Input::Paused(true) => text!("The task is paused", "A tarefa fica em pausa"),
        Input::Resumed { .. } | Input::Paused(false) => text!("The task is resumed", "A tarefa é retomada"),
        Input::Steered(steering) => {
            let words = quoted(&steering.words);
            text!("The person writes {words}", "A pessoa escreve {words}")
        }
        Input::RulesChanged(_) => text!("The settings changed", "As definições mudaram"),
        Input::Stop(StopCause::Signal) => text!("Stop, by a signal", "Paragem, por um sinal"),
        Input::Stop(StopCause::Command) => text!("Stop, by command", "Paragem, por ordem"),
        Input::Stop(StopCause::EscapeTwice) => text!("Stop, by Esc twice", "Paragem, por Esc duas vezes"),
        Input::Replied(_, reply) => tell_reply(reply),
    }
}

fn tell_reply(reply: &Reply) -> Text {
    match reply {
        Reply::Failed(Fault(why)) => text!("It failed: {why}", "Falhou: {why}", why = why),
        Reply::DesktopReady => text!("The desktop is there", "O ambiente de trabalho está disponível"),
        Reply::ModelReady(model) if model.name.is_empty() => {
            text!("The record is ready", "O registo está pronto")
        }
        Reply::ModelReady(model) => {
            let name = quoted(&model.name);
            text!("The model {name} is ready", "O modelo {name} está pronto")
        }
        Reply::Said(said) if said.calls.is_empty() => {
            let words = quoted(&said.text);
            text!("The model answers {words}", "O modelo responde {words}")
        }
        Reply::Said(said) => {
            let names: Vec<_> = said.calls.iter().map(|call| quoted(&call.name)).collect();
            let names = names.join(", ");
            text!("The model calls {names}", "O modelo chama {names}")
        }
        Reply::AppFound(Resolution::Found(app)) => {
            let app = quoted(&app.name);
            text!("The catalogue has {app}", "O catálogo tem {app}")
        }
        Reply::AppFound(_) => {
            text!(
                "The catalogue has no single app of that name",
                "O catálogo não tem uma única aplicação com esse nome"
            )
        }
        Reply::Saw(seen) => {
            let (app, count) = (quoted(&seen.app.app.name), seen.elements.len());
            text!("Sees {count} elements in {app}", "Vê {count} elementos em {app}")
        }
        Reply::SawSame => text!("Sees the same as before", "Vê o mesmo que antes"),
        Reply::Document(answer) => {
            let words = quoted(&answer.quoted());
            text!("Reads {words}", "Lê {words}")
        }
        Reply::Read(excerpt) => {
            let words = quoted(&excerpt.text);
            text!("Reads {words}", "Lê {words}")
        }
        Reply::Cells(read) => {
            let (range, count) = (read.range, read.cells.len());
            text!("Reads {count} filled cells in {range}", "Lê {count} células preenchidas em {range}")
        }
        Reply::Files(_) => text!("The disk answers", "O disco responde"),
        Reply::Changed(changed) => {
            let count = changed.total;
            text!("Files and folders changed: {count}", "Ficheiros e pastas alterados: {count}")
        }
        Reply::Performed(Performed::Deferred) => text!("Waited for the person", "Esperou pela pessoa"),
        Reply::Performed(Performed::Sent) => text!("It was sent", "Foi enviado"),
        Reply::Performed(Performed::NotSent(Fault(why))) => {
            text!("Not sent: {why}", "Não enviado: {why}", why = why)
        }
        Reply::Performed(Performed::NoOption { wanted, options }) => no_option(wanted, options),
        Reply::Performed(Performed::Unknown(Fault(why))) => {
            text!("Perhaps sent: {why}", "Talvez enviado: {why}", why = why)
        }
        Reply::Performed(Performed::FrontChanged { typed } | Performed::Stopped { typed }) => {
            text!("Cut short after {typed} characters", "Interrompido ao fim de {typed} caracteres")
        }
        Reply::Answered(Answer::Option(words) | Answer::Words(words)) => {
            let words = quoted(words);
            text!("The person answers {words}", "A pessoa responde {words}")
        }
        Reply::Answered(Answer::Nobody) => {
            text!("Nobody is there to answer", "Não está ninguém para responder")
        }
        Reply::NoConsent => {
            text!("The desktop asks about the keyboard", "O ambiente de trabalho pergunta pelo teclado")
        }
        Reply::NoAccess => {
            text!("The accessibility permission is missing", "Falta a permissão de acessibilidade")
        }
        Reply::TimedOut => text!("The card has waited too long", "O cartão esperou demasiado tempo"),
        Reply::AccessGranted => text!("The permission is granted", "A permissão é concedida"),
        Reply::AccessHint(_) => {
            text!("There is more to say of the permission", "Há mais a dizer sobre a permissão")
        }
        Reply::Visited(visit) => tell_visit(visit),
    }
}

fn tell_visit(visit: &Visit) -> Text {
    match visit {
        Visit::Shown(page) => {
            let (url, status, count) = (quoted(&page.url), page.status, page.elements.len());
            text!(
                "Sees {count} elements at {url} (HTTP {status})",
                "Vê {count} elementos em {url} (HTTP {status})"
            )
        }
        Visit::Same => text!("Sees the same page as before", "Vê a mesma página que antes"),
        Visit::Held { navigation, .. } => {
            let url = quoted(&navigation.url);
            text!("Holds the page's request for {url}", "Retém o pedido da página para {url}")
        }
        Visit::Blocked => {
            text!("The search engine asks for a bot check", "O motor de pesquisa pede uma verificação")
        }
        Visit::NoOption(_) => text!("The list has no such option", "A lista não tem essa opção"),
        Visit::Failed(Fault(why)) => text!("It failed: {why}", "Falhou: {why}", why = why),
        Visit::Unknown(Fault(why)) => text!("Perhaps sent: {why}", "Talvez enviado: {why}", why = why),
        Visit::Stopped => text!("The load was stopped", "O carregamento foi parado"),
    }
}
