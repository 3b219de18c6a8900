//! What a control does, from the words on it.

use crate::language::{Detected, is_foreign};
use crate::lexicon::commands;
use crate::lexicon::languages::{Language, PROFILES};
use crate::lexicon::things::DISK;
use crate::phrases::Phrases;
use crate::text;
use crate::text::Text;
use crate::words::words;

/// A sensitive effect, gravest first: a label with several has the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pay,
    /// Deleting for good, or emptying the Trash.
    Erase,
    Format,
    /// Throwing unsaved work away.
    Discard,
    Overwrite,
    Send,
    Publish,
    Subscribe,
    Install,
    SignInOrOut,
    Reset,
    /// Restarting, shutting down, locking or forcing an app to quit.
    Interrupt,
    OpenTerminal,
    Confirm,
    /// Anything: its words are in a language that the gate can't read.
    Foreign,
    /// Anything: no name, icon or description says what.
    Unnamed,
    Delete,
    Quit,
    Close,
}

static COMMANDS: [(Effect, &Phrases); 17] = [
    (Effect::Pay, &commands::PAY),
    (Effect::Erase, &commands::ERASE),
    (Effect::Format, &commands::FORMAT),
    (Effect::Discard, &commands::DISCARD),
    (Effect::Overwrite, &commands::OVERWRITE),
    (Effect::Send, &commands::SEND),
    (Effect::Publish, &commands::PUBLISH),
    (Effect::Subscribe, &commands::SUBSCRIBE),
    (Effect::Install, &commands::INSTALL),
    (Effect::SignInOrOut, &commands::SIGN_IN_OR_OUT),
    (Effect::Reset, &commands::RESET),
    (Effect::Interrupt, &commands::INTERRUPT),
    (Effect::OpenTerminal, &commands::OPEN_TERMINAL),
    (Effect::Confirm, &commands::CONFIRM),
    (Effect::Delete, &commands::DELETE),
    (Effect::Quit, &commands::QUIT),
    (Effect::Close, &commands::CLOSE),
];

/// What a label's surroundings say about its words.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub language: Detected,
    /// "Format" is about text here, unless it names a disk.
    pub formats_text: bool,
    /// The app works on documents or files.
    pub has_documents: bool,
}

/// The gravest effect that a control's label names, matching whole words in any language that the gate reads.
pub fn effect(label: &str) -> Option<Effect> {
    Context::default().effects(label).into_iter().min()
}

/// Whether a label is a Save command, and not one such as "Don't Save".
pub fn saves(label: &str) -> bool {
    let words = plain_words(label);
    commands::SAVE.occurs_in(&words) && !commands::DISCARD.occurs_in(&words)
}

/// A label's words, without the mark of its mnemonic.
pub(crate) fn plain_words(label: &str) -> Vec<String> {
    words(&label.replace(['_', '&'], ""))
}

/// Whether a label has a word, and not only figures, signs or a single letter as on a keypad.
fn has_a_word(label: &str) -> bool {
    words(label).iter().any(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 1)
}

impl Context {
    /// The gravest effect of a command with this label, which in a foreign language may be any.
    pub fn effect(self, label: &str) -> Option<Effect> {
        self.effects(label).into_iter().chain(self.is_foreign(label).then_some(Effect::Foreign)).min()
    }

    pub fn is_foreign(self, label: &str) -> bool {
        (self.language == Detected::Foreign && has_a_word(label)) || is_foreign(label)
    }

    /// Every effect that a label names.
    pub fn effects(self, label: &str) -> Vec<Effect> {
        // An underscore or an ampersand may mark the mnemonic inside a word, or stand between two words.
        let mut found = self.named_in(words(label));
        found.extend(label.contains('🗑').then_some(Effect::Delete));
        if label.contains(['_', '&']) {
            found.extend(self.named_in(plain_words(label)));
        }
        found
    }

    /// Every language's table is tried, as apps and pages mix them. Only the false friends depend on which it is.
    pub(crate) fn named_in(self, words: Vec<String>) -> Vec<Effect> {
        let trashes = commands::SEND_TO_THE_TRASH.occurs_in(&words).then_some(Effect::Delete);
        let formats_text = self.formats_text && !DISK.occurs_in(&words);
        let mut words = commands::HARMLESS.blank(commands::SEND_TO_THE_TRASH.blank(words));
        if let Some(profile) = PROFILES.iter().find(|it| self.language == Detected::Known(it.language)) {
            words = profile.false_friends.blank(words);
        }
        if self.has_documents {
            words = commands::HARMLESS_IN_DOCUMENTS.blank(words);
        }
        let switches_off = self.language == Detected::Known(Language::Spanish)
            && commands::INTERRUPT_IN_SPANISH.occurs_in(&words);
        COMMANDS
            .iter()
            .filter(|(effect, phrases)| {
                phrases.occurs_in(&words) && !(*effect == Effect::Format && formats_text)
            })
            .map(|(effect, _)| *effect)
            .chain(trashes)
            .chain(switches_off.then_some(Effect::Interrupt))
            .collect()
    }
}

impl Effect {
    /// Deleting to the Trash or inside an app, closing and quitting can be undone.
    pub fn is_reversible(self) -> bool {
        matches!(self, Self::Delete | Self::Quit | Self::Close)
    }

    /// What it does, to follow "it may" or "pode".
    pub fn describe(self) -> Text {
        match self {
            Self::Pay => text!("buy, order, pay or transfer", "comprar, encomendar, pagar ou transferir"),
            Self::Erase => text!("erase something for good", "apagar algo definitivamente"),
            Self::Format => text!("format a disk", "formatar um disco"),
            Self::Discard => text!("discard unsaved work", "descartar trabalho não guardado"),
            Self::Overwrite => text!("overwrite a file", "substituir um ficheiro"),
            Self::Send => text!("send or submit something", "enviar ou submeter algo"),
            Self::Publish => text!("publish or share something", "publicar ou partilhar algo"),
            Self::Subscribe => text!("start or end a subscription", "iniciar ou cancelar uma subscrição"),
            Self::Install => text!("install or uninstall software", "instalar ou desinstalar software"),
            Self::SignInOrOut => text!("sign in or out", "iniciar ou terminar sessão"),
            Self::Reset => text!("reset something", "repor algo"),
            Self::Interrupt => {
                text!(
                    "restart, shut down, lock or force a quit",
                    "reiniciar, desligar, bloquear ou forçar a saída"
                )
            }
            Self::OpenTerminal => {
                text!("open a place to run commands", "abrir um sítio onde executar comandos")
            }
            Self::Confirm => {
                text!("confirm, accept or allow something", "confirmar, aceitar ou permitir algo")
            }
            Self::Foreign => text!(
                "do anything, as Ploy can't read this language",
                "fazer qualquer coisa, pois o Ploy não sabe ler esta língua"
            ),
            Self::Unnamed => text!(
                "do anything, as nothing says what it does",
                "fazer qualquer coisa, pois nada diz o que faz"
            ),
            Self::Delete => text!("delete something", "apagar algo"),
            Self::Quit => text!("quit the app", "sair da aplicação"),
            Self::Close => text!("close something", "fechar algo"),
        }
    }
}
