//! `ploy run`.

use std::path::PathBuf;
use std::process::ExitCode;

use ploy_actors::history;
use ploy_actors::home::Home;
use ploy_actors::settings::SettingsFile;
use ploy_actors::task::{Attachment, MAX_ATTACHMENTS, Start, TaskSpec};
use ploy_ports::{Folder, Workspace};
use ploy_runtime::card::MAX_MESSAGE_CHARS;
use ploy_runtime::event::Driver;
use ploy_runtime::files::FolderSource;
use ploy_runtime::gate::Approvals;
use ploy_runtime::route::Mode;
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ploy_runtime::words::fold;

use crate::context::{Context, help};
use crate::{session, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, help = help(text!("What to do, in Portuguese or English", "O que fazer, em português ou inglês")))]
    request: Vec<String>,
    #[arg(long, ignore_case = true, default_value = "auto", help = help(text!("Which tools the task gets", "Que ferramentas tem a tarefa")))]
    mode: ModeName,
    #[command(flatten)]
    approvals: ApprovalsOption,
    #[command(flatten)]
    folder: FolderOption,
    #[arg(long, value_name = "FILE", help = help(text!("A file that comes with the request. It may be repeated", "Um ficheiro que acompanha o pedido. Pode repetir-se")))]
    attach: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
    #[arg(long = "continue", value_name = "TASK", help = help(text!("Add to that task's conversation", "Continua a conversa dessa tarefa")))]
    after: Option<String>,
    #[arg(long, help = help(text!("Print events as JSON lines, and read answers likewise", "Escreve os eventos em linhas JSON, e lê assim as respostas")))]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    Auto,
    Computer,
    Search,
    Both,
    Code,
    Chat,
}

#[derive(clap::Args)]
pub struct FolderOption {
    #[arg(long, value_name = "DIR", help = help(text!("The working folder. Default: the current one", "A pasta de trabalho. Por omissão: a atual")))]
    folder: Option<PathBuf>,
}

impl FolderOption {
    /// A folder or an attachment that isn't there is wrong usage, and is reported before any wait.
    pub fn checked(self, attached: &[PathBuf], home: &Home, context: &Context) -> Result<Folder, ExitCode> {
        let folder = self.folder.map_or(Folder::Current, Folder::Given);
        let found = context.workspace().scope(&folder, home.path(), &[], attached);
        found.map(|_| folder).map_err(|fault| context.misuse(&fault.0))
    }
}

#[derive(clap::Args)]
pub struct ApprovalsOption {
    #[arg(long, ignore_case = true, help = help(text!("When to ask. Default: the setting, which starts as confirm", "Quando perguntar. Por omissão: a definição, que começa em confirm")))]
    approvals: Option<ApprovalsName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ApprovalsName {
    Confirm,
    Custom,
    Autonomous,
}

impl ApprovalsOption {
    pub fn get(&self) -> Option<Approvals> {
        self.approvals.map(|name| match name {
            ApprovalsName::Confirm => Approvals::Confirm,
            ApprovalsName::Custom => Approvals::Custom,
            ApprovalsName::Autonomous => Approvals::Autonomous,
        })
    }
}

#[derive(clap::Args)]
pub struct ModelOptions {
    #[arg(long, help = help(text!("auto, a model's name, a hub id, a path, or a server's base URL", "auto, o nome de um modelo, um id no hub, um caminho, ou o URL base de um servidor")))]
    model: Option<String>,
    #[arg(long, value_name = "NAME", help = help(text!("Which of a server's models. Default: the first", "Qual dos modelos do servidor. Por omissão: o primeiro")))]
    model_name: Option<String>,
    #[arg(long, help = help(text!("The server's model takes pictures", "O modelo do servidor aceita imagens")))]
    vision: bool,
}

impl ModelOptions {
    /// The model that these options name, and otherwise the usual one.
    pub fn or(
        self,
        usual: &str,
        usual_name: Option<String>,
        usual_vision: bool,
    ) -> (String, Option<String>, bool) {
        match self.model.filter(|choice| choice != usual) {
            Some(choice) => (choice, self.model_name, self.vision),
            None => (usual.to_owned(), self.model_name.or(usual_name), self.vision || usual_vision),
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let request =
        args.request.join(" ").replace("\r\n", "\n").trim_start_matches('\u{feff}').trim().to_owned();
    if request.chars().count() > MAX_MESSAGE_CHARS {
        return Ok(context.misuse(&text!(
            "The request is longer than {MAX_MESSAGE_CHARS} characters. Shorten it, or send it in parts with --continue.",
            "O pedido tem mais de {MAX_MESSAGE_CHARS} caracteres. Encurta-o, ou envia-o por partes com --continue."
        )));
    }
    if fold(&request).is_empty() {
        return Ok(context.misuse(&text!(
            "The request is empty. Say what to do, as in: ploy run \"open the text editor\"",
            "O pedido está vazio. Diz o que fazer, por exemplo: ploy run \"abre o editor de texto\""
        )));
    }
    let context = &context.following(&request);
    let home = Home::locate()?;
    if args.attach.len() > MAX_ATTACHMENTS {
        return Ok(context.misuse(&text!(
            "A request takes up to {MAX_ATTACHMENTS} attachments. For more, give their folder with --folder.",
            "Um pedido aceita até {MAX_ATTACHMENTS} anexos. Para mais, indica a pasta deles com --folder."
        )));
    }
    let mut folder = match args.folder.checked(&args.attach, &home, context) {
        Ok(folder) => folder,
        Err(code) => return Ok(code),
    };
    let file = SettingsFile::read(home.path())?;
    file.unknown.iter().for_each(|key| context.warn(&key.notice()));
    let settings = file.settings();
    let (choice, served_name, vision) = args.model.or(&settings.model, settings.model_name, false);
    let model = match session::model(&choice, served_name.clone(), vision) {
        Err(fault) if session::is_server(&choice) => return Ok(context.misuse(&fault.0)),
        model => model?,
    };
    let (after, earlier) =
        args.after.map(|task| history::conversation(home.path(), &task)).transpose()?.unzip();
    // A conversation goes on in the folder that it was given.
    let given = earlier
        .iter()
        .flatten()
        .filter_map(|it| Some(&it.submission()?.scope))
        .rfind(|it| it.source == FolderSource::Given);
    if let (Folder::Current, Some(scope)) = (&folder, given) {
        folder = Folder::Chosen(scope.working.clone().into());
    }
    let mode = match args.mode {
        ModeName::Auto => None,
        ModeName::Computer => Some(Mode::Computer),
        ModeName::Search => Some(Mode::Search),
        ModeName::Both => Some(Mode::Both),
        ModeName::Code => Some(Mode::Code),
        ModeName::Chat => Some(Mode::Chat),
    };
    let spec = TaskSpec {
        start: Start::New {
            request,
            mode,
            after,
            folder,
            attachments: args.attach.into_iter().map(Attachment::File).collect(),
        },
        driver: Driver::Model { choice, served_name, vision },
        approvals: args.approvals.get(),
        lang: context.lang,
    };
    terminal::run(context, spec, model, args.json)
}
