//! What a control does, from the words on it.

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
    Delete,
    Quit,
    Close,
}

static LABELS: [(Effect, Phrases); 17] = [
    (
        Effect::Pay,
        Phrases::new(
            "buy, purchase, pay, (make|complete|submit) (a|) payment, order, preorder, checkout, check out, \
             book now, donate, transfer, withdraw, place bid, compr(ar|e|a), pag(ar|ue), \
             (efetuar|fazer|concluir|finalizar) (o|a|) (pagamento|pedido|encomenda|transferencia|pix), \
             encomend(ar|e), pedir, reservar, doar, transf(erir|ira), licitar",
        ),
    ),
    (
        Effect::Erase,
        Phrases::new(
            "erase, wipe, shred, purge, expunge, destroy, empty, permanently, forever, for good, \
             (delete|remove) immediately, (delete|remove|close|deactivate) (my|your|this|the|) account, \
             clear (all|browsing|recent|) (history|data), esvazi(ar|e), destruir, permanentemente, \
             definitivamente, para sempre, de vez, (apagar|eliminar|excluir) (imediatamente|ja), \
             (apagar|eliminar|excluir|remover|fechar|encerrar|desativar) (a|) (minha|) conta, \
             limpar (o|os|a|) (historico|dados|lixo|lixeira)",
        ),
    ),
    (Effect::Format, Phrases::new("format, reformat, format(ar|e)")),
    (
        Effect::Discard,
        Phrases::new(
            "discard, (don t|dont|do not) save, without saving, revert, (quit|close|exit|leave) anyway, \
             descart(ar|e), nao (guardar|salvar|gravar), sem (guardar|salvar|gravar), reverter, \
             (rejeitar|ignorar|abandonar) (as|) alteracoes, (sair|fechar) (mesmo assim|na mesma)",
        ),
    ),
    (
        Effect::Overwrite,
        Phrases::new(
            "overwrite, replace (the|) (existing|file|files), sobrescrever, sobrepor, (escrever|gravar) por cima, \
             substituir (o|) (ficheiro|arquivo|existente)",
        ),
    ),
    (Effect::Send, Phrases::new("send, resend, submit, envi(ar|e|a), reenviar, mandar, submet(er|a)")),
    (
        Effect::Publish,
        Phrases::new(
            "publish, post, repost, tweet, retweet, share, publi(car|que), postar, (com|)partilh(ar|e)",
        ),
    ),
    (
        Effect::Subscribe,
        Phrases::new(
            "(un|)subscribe, cancel (my|) subscription, subscrev(er|a), assin(ar|e), aderir, inscrev(er|a), \
             (cancelar|anular) (a|) (subscricao|assinatura|inscricao)",
        ),
    ),
    (Effect::Install, Phrases::new("(un|re|)install, (des|re|)instal(ar|e)")),
    (
        Effect::SignInOrOut,
        Phrases::new(
            "(sign|log) (in|out|on|off|up), sign(in|out|up), log(in|out|on|off), create (an|) account, entrar, \
             (iniciar|terminar|encerrar|finalizar|fechar|inicie|termine) (a|) sessao, sair da (conta|sessao), \
             autenticar, criar (uma|) conta, regist(ar|rar) (me|se), cadastrar",
        ),
    ),
    (
        Effect::Reset,
        Phrases::new(
            "reset, restore (factory|default|defaults), repor, redefinir, reinicializar, restabelecer, \
             restaurar (as|os|) (predefinicoes|padroes|padrao|definicoes|configuracoes)",
        ),
    ),
    (
        Effect::Interrupt,
        Phrases::new(
            "restart, reboot, shut down, shutdown, power off, lock, suspend, hibernate, force (quit|close|stop), \
             kill, end (process|task), reiniciar, desligar, bloquear, suspender, hibernar, \
             encerrar (o|) (computador|sistema), forcar (a|o|) (sair|saida|encerramento|fecho), matar",
        ),
    ),
    (
        Effect::OpenTerminal,
        Phrases::new(
            "(open|new|launch|show) (a|in|in a|) terminal, run in terminal, run (a|) command, \
             (abrir|novo|mostrar) (o|um|no|num|em|) terminal, executar (no terminal|comando)",
        ),
    ),
    (
        Effect::Confirm,
        Phrases::new(
            "confirm, accept, agree, allow, authori(s|z)e, approve, grant, confirm(ar|e|o), aceit(ar|e|o), \
             concord(ar|o), permit(ir|a|o), autoriz(ar|e|o), aprovar, conceder",
        ),
    ),
    (
        Effect::Delete,
        Phrases::new(
            "delete, remove, trash, to (the|) (recycle|rubbish|) (bin|wastebasket), apag(ar|ue|a), elimin(ar|e|a), \
             exclu(ir|a), remov(er|a), deletar, suprimir, lixo, lixeira, para a reciclagem",
        ),
    ),
    (Effect::Quit, Phrases::new("quit, exit, sair, encerrar")),
    (Effect::Close, Phrases::new("close, fech(ar|e|a)")),
];

/// Phrases in which one of those words does no such thing.
static HARMLESS: Phrases = Phrases::new(
    "(sort|reverse|ascending|descending|alphabetical|tab|stacking|byte|page) order, order by, send (to back|backward), \
     enviar para tras, (caps|num|scroll) lock, empty (file|document|line|lines|cell|cells), post code, \
     (number|date|time|text|cell|file|result|paragraph|page|display) format, \
     format (cell|cells|text|painter|paragraph|page|as), formatar (celula|celulas|texto|paragrafo|pagina|como), \
     (exit|sair do|sair de|sair da) (full screen|fullscreen|ecra inteiro|ecra completo|tela cheia), \
     reset zoom, (repor|redefinir) (o|) zoom, (open|show|from|go to) (the|) trash, (abrir|mostrar) (o|a|) (lixo|lixeira), \
     (do|da) (lixo|lixeira)",
);

/// Words that make moving something "send" it: "Enviar para o lixo" deletes, and sends nothing.
static TO_THE_TRASH: Phrases =
    Phrases::new("send to (the|) trash, (enviar|mandar) para (o|a) (lixo|lixeira|reciclagem)");

/// The gravest effect that a control's label names, matching whole words in either language.
pub fn effect(label: &str) -> Option<Effect> {
    effects(label).into_iter().min()
}

/// Every effect that a label names.
pub fn effects(label: &str) -> Vec<Effect> {
    // An underscore or an ampersand may mark the mnemonic inside a word, or stand between two words.
    let mut found = named_in(words(label));
    found.extend(label.contains('🗑').then_some(Effect::Delete));
    if label.contains(['_', '&']) {
        found.extend(named_in(words(&label.replace(['_', '&'], ""))));
    }
    found
}

fn named_in(words: Vec<String>) -> Vec<Effect> {
    let trashes = TO_THE_TRASH.occurs_in(&words).then_some(Effect::Delete);
    let words = HARMLESS.blank(TO_THE_TRASH.blank(words));
    LABELS
        .iter()
        .filter(|(_, phrases)| phrases.occurs_in(&words))
        .map(|(effect, _)| *effect)
        .chain(trashes)
        .collect()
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
            Self::Delete => text!("delete something", "apagar algo"),
            Self::Quit => text!("quit the app", "sair da aplicação"),
            Self::Close => text!("close something", "fechar algo"),
        }
    }
}
