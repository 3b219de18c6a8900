//! Running a command.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::family::COMMANDS;
use crate::files::{
    Command, FileAnswer, FileOperation, FileQuery, MAX_KEPT_BYTES, MAX_KEPT_FILES, size_in_words,
};
use crate::gate::{Concern, Risk};
use crate::secrets::holds_secret;
use crate::text;
use crate::text::Fault;
use crate::tools::{About, Context, Found, Goal, Kind, Next, Tool};

const USUAL_SECONDS: u32 = 120;
const MAX_SECONDS: u32 = 1_800;

/// Run a shell command in the working folder. It can write nowhere else but /tmp, and takes no input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RunCommand {
    #[schemars(length(max = 20_000))]
    pub command: String,
    /// When it is ended. Default: 120
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    pub seconds: Option<u32>,
    /// It needs the network
    #[serde(default)]
    pub network: bool,
}

impl Tool for RunCommand {
    const ABOUT: About =
        About::new("run_command", &COMMANDS, Kind::Press, ["Run a command", "Executar um comando"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Found::Files(FileAnswer::Surveyed(survey)) = found else {
            return Ok(Next::Files(Box::new(FileQuery::Survey)));
        };
        let size = size_in_words(MAX_KEPT_BYTES);
        let unconfined = survey.unconfined.as_ref().map(|why| {
            text!(
                "There is no sandbox, so it can reach all your files and the network. {why}",
                "Não há isolamento, por isso pode chegar a todos os teus ficheiros e à rede. {why}",
                why = why
            )
        });
        let network = text!(
            "It would use the network, and could send anything that is in the folder.",
            "Usaria a rede, e poderia enviar tudo o que está na pasta."
        );
        let influenced = text!(
            "This conversation has read a page, a screen, a document or an attachment, which could have asked for this command.",
            "Esta conversa leu uma página, um ecrã, um documento ou um anexo, que pode ter pedido este comando."
        );
        let too_large = text!(
            "Ploy couldn't undo it: the folder holds more than {size}, or more than {MAX_KEPT_FILES} files.",
            "O Ploy não o conseguiria anular: a pasta tem mais de {size}, ou mais de {MAX_KEPT_FILES} ficheiros."
        );
        let secret = text!("It holds a key or a token.", "Contém uma chave ou um token.");
        let concerns = [
            (Risk::Unconfined, unconfined),
            (Risk::Network, self.network.then_some(network)),
            (Risk::Influenced, context.has_read_foreign.then_some(influenced)),
            (Risk::NoUndo, survey.is_too_large.then_some(too_large)),
            (Risk::Data, holds_secret(&self.command).then_some(secret)),
        ];
        let command = Command {
            line: self.command.clone(),
            seconds: self.seconds.unwrap_or(USUAL_SECONDS),
            network: self.network,
            is_confined: survey.unconfined.is_none(),
            is_undoable: !survey.is_too_large,
        };
        let concerns = concerns.into_iter().filter_map(|(risk, why)| Some(Concern::new(risk, why?)));
        Ok(Next::Do(Box::new(FileOperation::Run(command).into()), Concern::of_all(concerns)))
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.command)
    }
}
