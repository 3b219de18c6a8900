//! The rules that depend on what a conversation has read and done before an action.

use super::browser::{self, Entry};
use super::edits::{Edit, Input};
use super::formulas;
use super::history::{GateContext, site_in};
use super::origin::{Destination, Origin, site_of};
use super::transfer::{self, Findings};
use crate::action::{Action, DesktopAction};
use crate::apps::AppKind;
use crate::files::FileOperation;
use crate::secrets::without_placeholders;
use crate::web::{PageAction, address};

impl GateContext<'_> {
    /// Why an action is sensitive after what came before it.
    pub fn judge(&self, action: &Action) -> Findings {
        match (action, self.screen) {
            (Action::Desktop(DesktopAction::Send(_, gesture)), Some(screen)) => {
                self.on_desktop(&Input::new(gesture, screen, self.platform))
            }
            (Action::Web(operation), _) => self.on_web(&operation.act, &operation.site),
            (Action::ChangeFiles(operation), _) => match &**operation {
                FileOperation::Write { path, text, .. } | FileOperation::Edit { path, new: text, .. } => {
                    let concerns = transfer::placing_secrets(text, &Origin::file(path), true, self)
                        .into_iter()
                        .collect();
                    Findings { concerns, ..Findings::default() }
                }
                _ => Findings::default(),
            },
            _ => Findings::default(),
        }
    }

    fn on_web(&self, act: &PageAction, site: &str) -> Findings {
        match act {
            PageAction::Search { phrase, .. } => {
                transfer::sending("", phrase, &Destination::SearchEngine, self)
            }
            PageAction::Type { text, .. } => {
                let earlier = self.history.recent_at(&Origin::Site(site_in(site)));
                transfer::sending(earlier, text, &Destination::Site(site_in(site)), self)
            }
            PageAction::Open(written) => match address::parse(written) {
                Ok(url) if self.trust.own_part(&url).is_some() => {
                    transfer::sending("", &free_part(&url), &Destination::Site(site_of(&url)), self)
                }
                _ => Findings::default(),
            },
            _ => Findings::default(),
        }
    }

    fn on_desktop(&self, input: &Input) -> Findings {
        let (screen, field) = (input.screen, input.field());
        let place = Origin::of(field, screen);
        let earlier = self.history.recent_at(&place);
        // The Return after an address that was just allowed is the same decision.
        let is_allowed = |address: &String| {
            input.text().is_none() && self.history.allowed_address.as_ref() == Some(address)
        };
        let address = browser::entered(input).filter(|address| !is_allowed(address));
        let entry = address.as_deref().map(Entry::of);
        let in_bar = field.is_some_and(|it| browser::takes_addresses(it, input));
        let to = entry.as_ref().map(Entry::destination).or_else(|| match field.or(screen.focused()) {
            Some(_) if in_bar => Some(Destination::SearchEngine),
            Some(it) if field.is_some() || input.kind == AppKind::Browser => Destination::of(it, screen),
            _ => (input.kind == AppKind::Browser).then(|| Destination::Site(String::new())),
        });
        let text = address.as_deref().or(input.text());

        let mut findings = match (&to, &entry, text) {
            (Some(to), Some(Entry::Address(url)), _) => transfer::sending("", &free_part(url), to, self),
            (Some(to), Some(_), Some(text)) => transfer::sending("", text, to, self),
            (Some(to), None, Some(text)) => transfer::sending(earlier, text, to, self),
            (Some(to), _, None) if input.may(&Edit::Paste) => transfer::pasting(to, self),
            _ => Findings::default(),
        };
        let secrets = text.and_then(|text| {
            let place = match (&entry, &to) {
                (Some(_), Some(Destination::Site(site))) => Origin::Site(site.clone()),
                (Some(_), _) => Origin::Site(String::new()),
                _ => place.clone(),
            };
            transfer::placing_secrets(text, &place, to.is_none() && input.kind != AppKind::Messaging, self)
        });
        let clearance = self.trust.clearance(self.rules);
        let personal = text.filter(|_| to.is_some() && secrets.is_none()).and_then(|text| {
            let whole = if entry.is_some() || text.chars().nth(1).is_some() {
                text.to_owned()
            } else {
                format!("{earlier}{text}")
            };
            let plain = without_placeholders(&whole, |_| true);
            clearance.concern_sending(&plain)
        });
        let others = [
            browser::concern(input, &clearance),
            address.as_deref().and_then(|address| browser::entering(address, input, &clearance)),
            formulas::concern(earlier, input, self),
            secrets,
            personal,
        ];
        findings.concerns.splice(..0, others.into_iter().flatten());
        findings.concerns.extend(self.history.losses.concern(
            input,
            self.history.removal(input),
            self.request,
        ));
        findings
    }
}

/// The part of an address that its site's owner doesn't fix, and that can so carry text.
fn free_part(url: &url::Url) -> String {
    let host = address::host_of(url);
    let owner = url.domain().and_then(|_| psl::domain_str(host)).unwrap_or(host);
    let below = host.strip_suffix(owner).unwrap_or_default().trim_start_matches("www.");
    format!(
        "{} {} {below} {}",
        url.username(),
        url.password().unwrap_or_default(),
        &url[url::Position::BeforePath..]
    )
}
