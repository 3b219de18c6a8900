//! Puts an action on the web into words for its card and its progress line.

use crate::action::Action;
use crate::files::name_of;
use crate::screen::Element;
use crate::screen::naming::Named;
use crate::text;
use crate::text::Text;
use crate::tools::naming::{element, plain, plain_element};
use crate::web::{Navigation, PageAction, PageOperation, address};
use crate::words::{quote, quoted};

pub fn describe(action: &Action) -> Text {
    let Action::Web(operation) = action else { return text!("Read the page", "Ler a página") };
    let address = target(operation);
    let at = |it: &Element| {
        Text::join([element(it, Named::in_the), Text::verbatim(whereabouts(it, operation))], ", ")
    };
    match &operation.act {
        PageAction::Search { phrase, .. } => text!("Search for {it}", "Pesquisar {it}", it = quoted(phrase)),
        PageAction::Follow(navigation) if navigation.submits => {
            text!("Submit a form to {address}", "Submeter um formulário para {address}")
        }
        _ if operation.saves => text!("Download {address}", "Transferir {address}"),
        PageAction::Upload { target, path, .. } => {
            text!(
                "Put the file {file} in {it}",
                "Pôr o ficheiro {file} {it}",
                file = quoted(name_of(path)),
                it = at(target)
            )
        }
        PageAction::Follow(_) => text!("Go on to {address}", "Seguir para {address}"),
        PageAction::Open(_) => text!("Open {address}", "Abrir {address}"),
        PageAction::Read(_) => text!("Read {address}", "Ler {address}"),
        PageAction::Click(target) => text!("Click {it}", "Clicar {it}", it = at(target)),
        PageAction::Type { target, submit: true, .. } => {
            text!("Type and submit in {it}", "Escrever e submeter {it}", it = at(target))
        }
        PageAction::Type { target, .. } => text!("Type in {it}", "Escrever {it}", it = at(target)),
        PageAction::Select { target, .. } => {
            text!("Select text in {it}", "Selecionar texto {it}", it = at(target))
        }
        PageAction::Hover(target) => text!("Hover over {it}", "Pousar o ponteiro {it}", it = at(target)),
        PageAction::Scroll(_) | PageAction::ScrollAt { .. } => {
            text!("Scroll {address}", "Deslocar {address}")
        }
    }
}

/// The site that a page's element is on, and where it leads.
fn whereabouts(it: &Element, operation: &PageOperation) -> String {
    let leads_to = operation.form.as_ref().map(|form| &form.address).or(it.url.as_ref());
    format!("{}{}", operation.site, leads_to.map(|url| format!(" → {url}")).unwrap_or_default())
}

pub fn target(operation: &PageOperation) -> String {
    match &operation.act {
        PageAction::Search { phrase, .. } => quote(phrase),
        // Parsing spells a look-alike host in punycode.
        PageAction::Open(url) | PageAction::Read(url) | PageAction::Follow(Navigation { url, .. }) => {
            address::parse(url).map_or_else(|_| plain(url), String::from)
        }
        PageAction::Click(it)
        | PageAction::Hover(it)
        | PageAction::Type { target: it, .. }
        | PageAction::Select { target: it, .. }
        | PageAction::Upload { target: it, .. }
        | PageAction::ScrollAt { target: it, .. } => {
            format!("{}, {}", plain_element(it), whereabouts(it, operation))
        }
        PageAction::Scroll(_) => operation.site.clone(),
    }
}
