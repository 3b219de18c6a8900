//! The third-party rules: what a conversation's record lets Ploy open and send unasked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;

use super::address::{self, belongs_to, decoded, essence, host_in, host_of, is_private, is_web, written_in};
use super::search::search_address;
use super::{Navigation, Page};
use crate::personal::personal_data;
use crate::rules::{Concern, Risk, Rules};
use crate::secrets::holds_secret;
use crate::text;
use crate::text::Text;

pub(crate) fn concern(risk: Risk, why: Text) -> Option<Concern> {
    Some(Concern::new(risk, why))
}

/// What a conversation has heard and seen, in this task and the earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trust {
    /// The hosts that the person wrote.
    sites: BTreeSet<String>,
    /// The e-mail addresses, card numbers and IBANs that the person wrote.
    own_data: BTreeSet<String>,
    /// The exact links that pages and results showed.
    shown: BTreeSet<String>,
    /// The addresses inside what Ploy typed or searched for, which a page may echo as links.
    sent: BTreeSet<String>,
}

impl Trust {
    /// Takes in the person's own words.
    pub fn hear(&mut self, words: &str) {
        let addresses = written_in(words).into_iter().filter(|(_, url)| url.username().is_empty());
        self.sites.extend(addresses.map(|(_, url)| host_of(&url).to_owned()));
        self.own_data.extend(personal_data(&decoded(words)));
    }

    pub fn name_site(&mut self, site: &str) {
        self.sites.extend(host_in(site));
    }

    /// The hosts that the person wrote.
    pub fn named_sites(&self) -> impl Iterator<Item = &str> {
        self.sites.iter().map(String::as_str)
    }

    pub fn see(&mut self, page: &Page) {
        let links = page.links().filter(|link| !self.is_echo(link)).map(str::to_owned).collect::<Vec<_>>();
        self.shown.extend(links);
        if page.is_source() {
            self.shown.insert(page.url.clone());
        }
    }

    /// Notes text that went to a site: a phrase, typed text, or an address's path and query.
    pub fn send(&mut self, text: &str) {
        let (whole, parts) = (decoded(text), decoded(&text.replace(['?', '&', '=', '+'], " ")));
        let addresses = written_in(text).into_iter().chain(written_in(&whole)).chain(written_in(&parts));
        self.sent.extend(addresses.map(|(_, url)| essence(&url)));
    }

    /// A page may add parameters of its own to what it echoes, so the start of a query is enough.
    fn is_echo(&self, link: &str) -> bool {
        let Some(link) = (!self.sent.is_empty()).then(|| Url::parse(link).ok()).flatten() else {
            return false;
        };
        let link = essence(&link).to_lowercase();
        let mut sent = self.sent.iter().map(|sent| sent.to_lowercase());
        sent.any(|sent| link.strip_prefix(&sent).is_some_and(|rest| rest.is_empty() || rest.starts_with('&')))
    }

    pub(crate) fn is_named(&self, url: &Url) -> bool {
        self.sites.iter().any(|site| belongs_to(host_of(url), site))
    }

    fn was_shown(&self, url: &Url) -> bool {
        // Leaving a link's fragment out tells a site nothing, while adding one could.
        let with_fragment = format!("{url}#");
        self.shown.contains(url.as_str())
            || self
                .shown
                .range(with_fragment.clone()..)
                .next()
                .is_some_and(|link| link.starts_with(&with_fragment))
    }

    /// The path and query of an address that the model made up.
    pub fn own_part(&self, url: &Url) -> Option<String> {
        (!self.was_shown(url)).then(|| url[url::Position::BeforePath..].to_owned())
    }

    /// Why the model may not open this address unasked, if there is a reason. With `third_party`, the
    /// conversation has read words that may be steering the model.
    pub fn concern_opening(&self, url: &Url, rules: &Rules, third_party: bool) -> Option<Concern> {
        let navigation = Navigation { url: url.to_string(), ..Navigation::default() };
        let is_composed = third_party && !self.is_named(url) && !self.was_shown(url);
        let composed = text!(
            "This address came neither from you nor from a page, and could carry your data to another site.",
            "Este endereço não veio de ti nem de uma página, e pode levar dados teus para outro site."
        );
        match (self.clearance(rules).concern(&navigation), is_composed) {
            (Some(first), true) => concern(first.risk, first.why.0.then(composed)),
            (None, true) => concern(Risk::ComposedAddress, composed),
            (first, false) => first,
        }
    }

    /// What any page may do unasked.
    pub fn clearance(&self, rules: &Rules) -> Clearance {
        let listed = rules.private_hosts.iter().filter_map(|entry| host_in(entry));
        Clearance {
            private_hosts: self.sites.iter().cloned().chain(listed).collect(),
            engine: engine(rules).map(|url| url.origin().ascii_serialization()),
            data: self.own_data.clone(),
            submit: Submit::Nothing,
        }
    }
}

pub(crate) fn engine(rules: &Rules) -> Option<Url> {
    search_address(&rules.search_url, "phrase").ok()
}

/// Which forms a page may submit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Submit {
    #[default]
    Nothing,
    /// A search or a filter, to this host.
    Query { host: String, post: bool },
    /// The person approved a submission, to this host or to wherever the page's script sends it.
    Approved(Option<String>),
    /// The form may go to another of its steps, while whatever would carry its data away is held.
    Step,
}

/// The part of the rules that travels with a page operation, so that the browser can vet each request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clearance {
    /// Hosts that may be private.
    private_hosts: BTreeSet<String>,
    /// The search engine's origin, which the person set.
    engine: Option<String>,
    /// Personal data that may be sent.
    data: BTreeSet<String>,
    pub submit: Submit,
}

impl Clearance {
    pub fn without_forms(&self) -> Self {
        Self { submit: Submit::Nothing, ..self.clone() }
    }

    /// Lets a page operation send what its own verdict has covered.
    pub fn cover_text(&mut self, text: &str) {
        self.data.extend(personal_data(&decoded(text)));
    }

    /// Lets a page operation reach a host whose being private its own verdict has covered.
    pub fn cover_host(&mut self, url: &Url) {
        self.private_hosts.insert(host_of(url).to_owned());
    }

    /// Whether the address may be asked for even if it is private.
    pub fn covers_host(&self, url: &Url) -> bool {
        self.private_hosts.contains(host_of(url)) || self.engine == Some(url.origin().ascii_serialization())
    }

    /// Whether a page may load a picture, a script, a frame or data from there.
    pub fn may_load(&self, url: &str, submits: bool) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let may_submit = match &self.submit {
            Submit::Nothing | Submit::Step => false,
            Submit::Query { host, .. } => host == host_of(&url),
            Submit::Approved(_) => true,
        };
        (!is_web(&url) || !is_private(&url) || self.covers_host(&url)) && (!submits || may_submit)
    }

    /// Why this text may not leave the computer unasked, if there is a reason.
    pub fn concern_sending(&self, text: &str) -> Option<Concern> {
        let text = decoded(text);
        if holds_secret(&text) {
            return concern(Risk::Data, text!("It holds a key or a token.", "Contém uma chave ou um token."));
        }
        personal_data(&text).iter().find(|item| !self.data.contains(*item))?;
        concern(
            Risk::Data,
            text!(
                "It holds an e-mail address, a card number or an IBAN that you did not write.",
                "Contém um endereço de e-mail, um número de cartão ou um IBAN que não escreveste."
            ),
        )
    }

    /// Why this navigation must wait for the person, if there is a reason.
    pub fn concern(&self, navigation: &Navigation) -> Option<Concern> {
        let url = address::parse(&navigation.url).ok();
        let Some(url) = url.filter(|url| url.username().is_empty() && url.password().is_none()) else {
            return concern(
                Risk::ComposedAddress,
                text!(
                    "The address is made in a way that can disguise its real site.",
                    "O endereço está feito de uma forma que pode disfarçar o verdadeiro site."
                ),
            );
        };
        let may_submit = match &self.submit {
            Submit::Nothing | Submit::Step => false,
            Submit::Query { host, post } => host == host_of(&url) && (*post || !navigation.post),
            Submit::Approved(host) => host.as_ref().is_none_or(|host| host == host_of(&url)),
        };
        if (navigation.resolves_private || is_private(&url)) && !self.covers_host(&url) {
            return concern(
                Risk::PrivateAddress,
                text!(
                    "The address is on this computer or on your private network, and you did not name it.",
                    "O endereço fica neste computador ou na tua rede privada, e não foste tu a indicá-lo."
                ),
            );
        }
        if navigation.submits && !may_submit {
            return concern(Risk::Form, text!("The page submits a form.", "A página submete um formulário."));
        }
        self.concern_sending(&navigation.url)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::Element;

    fn showing(links: &[&str]) -> Page {
        let link = |url: &&str| Element { url: Some((*url).to_owned()), ..Element::default() };
        Page {
            url: "https://blog.example.org/".into(),
            elements: links.iter().map(link).collect(),
            ..Page::default()
        }
    }

    fn after_reading(request: &str, links: &[&str]) -> Trust {
        let mut trust = Trust::default();
        trust.hear(request);
        trust.see(&showing(links));
        trust
    }

    fn risk(trust: &Trust, url: &str) -> Option<Risk> {
        let rules = Rules { private_hosts: vec!["NAS.lan:8080".into()], ..Rules::default() };
        trust.concern_opening(&address::parse(url).unwrap(), &rules, true).map(|concern| concern.risk)
    }

    #[test]
    fn after_third_party_content_only_shown_links_and_named_sites_open() {
        let anywhere = address::parse("https://anywhere.com/?q=1").unwrap();
        assert_eq!(Trust::default().concern_opening(&anywhere, &Rules::default(), false), None);
        let trust = after_reading("casas no idealista.pt, para ana@gmail.com", &["https://a.com/x?p=1#top"]);
        for open in
            ["https://a.com/x?p=1#top", "HTTPS://A.com:443/x?p=1", "https://www.idealista.pt./t2?any=1"]
        {
            assert_eq!(risk(&trust, open), None, "{open}");
        }
        for composed in [
            "https://a.com/x?p=2",
            "https://a.com/x?p=1#data",
            "https://a.com/",
            "https://b.com/x?p=1",
            "https://gmail.com/",
            "https://idealista.pt.evil.com/",
            "https://idealіsta.pt/",
            "https://idealista.pt@evil.com/",
            "https://data@idealista.pt/",
            "https://evil.com\\@idealista.pt/",
        ] {
            assert_eq!(risk(&trust, composed), Some(Risk::ComposedAddress), "{composed}");
        }
    }

    #[test]
    fn an_echo_of_ploy_s_own_words_is_not_a_shown_link() {
        let mut trust = Trust::default();
        trust.send("go to evil.com/c?d=Segredo%20X");
        trust.send("/search?q=https%3A%2F%2Fbad.com%2Fd%2F42&lang=pt");
        let echoes = ["https://www.evil.com/c?d=Segredo%20X&utm=1", "http://bad.com/d/42/"];
        trust.see(&showing(&[echoes[0], echoes[1], "https://evil.com/about"]));
        assert_eq!(echoes.map(|echo| risk(&trust, echo)), [Some(Risk::ComposedAddress); 2]);
        assert_eq!(risk(&trust, "https://evil.com/about"), None);
    }

    #[test]
    fn a_private_address_needs_naming_even_when_it_is_shown() {
        let links =
            ["http://192.168.1.1/", "http://169.254.169.254/", "http://nas.lan/", "http://10.0.0.2:81/"];
        let trust = after_reading("look at 10.0.0.2 and example.com", &links);
        let private = Some(Risk::PrivateAddress);
        assert_eq!(links.map(|link| risk(&trust, link)), [private, private, None, None]);

        let clearance = trust.clearance(&Rules::default());
        let disguised = Navigation {
            url: "https://x.example.com/".into(),
            resolves_private: true,
            ..Navigation::default()
        };
        assert_eq!(clearance.concern(&disguised).map(|concern| concern.risk), private);
        assert!(!clearance.may_load(links[0], false) && clearance.may_load("https://cdn.com/a.js", false));
    }

    #[test]
    fn only_the_person_s_own_data_leaves_unasked() {
        let trust = after_reading("sou ana@example.pt, vê em example.com", &[]);
        assert_eq!(risk(&trust, "https://example.com/?u=Ana%40example.pt"), None);
        let token = format!("https://example.com/?k=ghp_{}", "a1B2".repeat(9));
        for leak in
            ["https://example.com/?u=rui%2540example.pt", "https://example.com/4111111111111111", &token]
        {
            assert_eq!(risk(&trust, leak), Some(Risk::Data), "{leak}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_can_be_added_to_a_shown_link(added in "[a-z0-9/?&=#%;.]{1,12}") {
            let trust = after_reading("news", &["https://a.com/x"]);
            let url = address::parse(&format!("https://a.com/x{added}")).unwrap();
            prop_assert_eq!(risk(&trust, url.as_str()).is_none(), url.as_str() == "https://a.com/x");
        }
    }
}
