//! Puts an action on the web into words for its card and its progress line.

use crate::act::Deed;
use crate::screen::Element;
use crate::screen::naming::{Named, quoted};
use crate::text;
use crate::text::Text;
use crate::tools::naming::{element, plain, plain_element};
use crate::web::{Errand, Navigation, WebAct, address};
use crate::words::quote;

pub fn describe(deed: &Deed) -> Text {
    let Deed::Web(errand) = deed else { return text!("Read the page", "Ler a página") };
    let address = target(errand);
    let at = |it: &Element| {
        Text::join([element(it, Named::in_the), Text::verbatim(whereabouts(it, errand))], ", ")
    };
    match &errand.act {
        WebAct::Search { phrase, .. } => text!("Search for {it}", "Pesquisar {it}", it = quoted(phrase)),
        WebAct::Follow(navigation) if navigation.submits => {
            text!("Submit a form to {address}", "Submeter um formulário para {address}")
        }
        WebAct::Follow(_) => text!("Go on to {address}", "Seguir para {address}"),
        WebAct::Open(_) => text!("Open {address}", "Abrir {address}"),
        WebAct::Read(_) => text!("Read {address}", "Ler {address}"),
        WebAct::Click(target) => text!("Click {it}", "Clicar {it}", it = at(target)),
        WebAct::Type { target, submit: true, .. } => {
            text!("Type and submit in {it}", "Escrever e submeter {it}", it = at(target))
        }
        WebAct::Type { target, .. } => text!("Type in {it}", "Escrever {it}", it = at(target)),
        WebAct::Scroll(_) => text!("Scroll {address}", "Deslocar {address}"),
    }
}

/// The site that a page's element is on, and where it leads.
fn whereabouts(it: &Element, errand: &Errand) -> String {
    let leads_to = errand.form.as_ref().map(|form| &form.address).or(it.url.as_ref());
    format!("{}{}", errand.site, leads_to.map(|url| format!(" → {url}")).unwrap_or_default())
}

pub fn target(errand: &Errand) -> String {
    match &errand.act {
        WebAct::Search { phrase, .. } => quote(phrase),
        // Parsing spells a look-alike host in punycode.
        WebAct::Open(url) | WebAct::Read(url) | WebAct::Follow(Navigation { url, .. }) => {
            address::parse(url).map_or_else(|_| plain(url), String::from)
        }
        WebAct::Click(it) | WebAct::Type { target: it, .. } => {
            format!("{}, {}", plain_element(it), whereabouts(it, errand))
        }
        WebAct::Scroll(_) => errand.site.clone(),
    }
}
