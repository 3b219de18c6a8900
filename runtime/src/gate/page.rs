//! Which acts on the web are sensitive, and which are never done.

use url::Url;

use super::icons::split_names;
use super::pressing::{effect, pressing};
use super::{Concern, Risk, Rules};
use crate::labels::Effect;
use crate::lexicon::commands::STEP;
use crate::lexicon::things::{DEFAULT_SUBMIT, PERSONAL_FIELD, RECIPIENT};
use crate::screen::tree::names_payment_details;
use crate::screen::{Element, Flags, Role};
use crate::text::Fault;
use crate::web::address::{self, belongs_to, host_of, is_private};
use crate::web::search::search_address;
use crate::web::trust::{concern, engine};
use crate::web::{
    Clearance, Field, Form, Outgoing, Page, PageAction, PageOperation, Submit, Submitter, Trust,
};
use crate::words::{quote, words};
use crate::{fault, text};

/// What an action on a page is judged against.
pub struct PageContext<'a> {
    /// The page as it is now.
    pub page: &'a Page,
    pub trust: &'a Trust,
    pub rules: &'a Rules,
    /// The conversation has read a screen, a page or a search result.
    pub third_party: bool,
}

/// What the browser is to do for an action, and why it must ask if it must. A fault is a refusal, which no answer can lift.
pub fn judge(act: PageAction, context: &PageContext) -> Result<(PageOperation, Option<Concern>), Fault> {
    let clearance = context.trust.clearance(context.rules);
    let page = context.page;
    let address = act.target().map_or(page.url.as_str(), |target| page.address_at(target.handle));
    let mut judge = Judge { context, address, clearance, concerns: Vec::new(), form: None };
    match &act {
        PageAction::Search { engine, phrase } => {
            search_address(engine, phrase)?;
            judge.sending(phrase);
        }
        PageAction::Open(url) => judge.opening(url)?,
        // Whatever these set off is vetted as the page's own doing.
        PageAction::Read(_) | PageAction::Scroll(_) | PageAction::ScrollAt { .. } | PageAction::Hover(_) => {}
        PageAction::Click(target) => judge.clicking(target)?,
        PageAction::Type { target, text, submit, old } => {
            judge.typing(target, text, *submit)?;
            old.iter().try_for_each(|old| old.place(target).map(drop))?;
        }
        PageAction::Select { target, phrase } => phrase.place(target).map(drop)?,
        PageAction::Upload { target, .. } => judge.uploading(target)?,
        PageAction::Follow(navigation) => {
            let url = address::parse(&navigation.url)?;
            judge.concerns.extend(judge.clearance.concern(navigation));
            judge.clearance.cover_host(&url);
            judge.clearance.cover_text(&navigation.url);
            if navigation.submits {
                // A step that turned out to send something shows what was entered.
                let entered = context.page.elements.iter().find_map(|button| judge.entered_before(button));
                judge.form = entered.map(|form| Outgoing { address: navigation.url.clone(), ..form });
                judge.clearance.submit = Submit::Approved(Some(host_of(&url).to_owned()));
            }
        }
    }
    let concern = Concern::of_all(judge.concerns);
    let site = match act.target() {
        Some(target) => page.site_at(target.handle),
        None if matches!(act, PageAction::Scroll(_)) => page.site(),
        None => String::new(),
    };
    Ok((PageOperation { act, clearance: judge.clearance, site, form: judge.form, saves: false }, concern))
}

struct Judge<'a> {
    context: &'a PageContext<'a>,
    /// That of the page, or of the frame that the target is in.
    address: &'a str,
    clearance: Clearance,
    concerns: Vec<Concern>,
    form: Option<Outgoing>,
}

impl Judge<'_> {
    fn sending(&mut self, text: &str) {
        self.concerns.extend(self.clearance.concern_sending(text));
        self.clearance.cover_text(text);
    }

    fn opening(&mut self, written: &str) -> Result<(), Fault> {
        let url = address::parse(written)?;
        self.concerns.extend(self.context.trust.concern_opening(
            &url,
            self.context.rules,
            self.context.third_party,
        ));
        self.clearance.cover_text(written);
        if is_private(&url) {
            self.clearance.cover_host(&url);
        }
        Ok(())
    }

    fn clicking(&mut self, target: &Element) -> Result<(), Fault> {
        usable(target)?;
        if target.is(Flags::TAKES_FILE) {
            return Err(fault!(
                "That field takes a file. Use page_upload.",
                "Esse campo recebe um ficheiro. Usa page_upload."
            ));
        } else if let Some(url) = &target.url {
            self.opening(url)?;
        }
        let form = self.context.page.form_of(target);
        let way = form.and_then(|form| form.submitters.iter().find(|way| way.button == Some(target.handle)));
        if let (Some(form), Some(way)) = (form, way) {
            return self.submitting(form, way);
        }
        let is_pressed = !matches!(target.role, Role::Field | Role::Textarea | Role::Password | Role::Select);
        if let Some(pressed) = pressing(target, self.context.page).filter(|_| is_pressed) {
            self.concerns.push(pressed);
            self.clearance.submit = Submit::Approved(form.and_then(first_host));
        } else {
            self.may_filter(form);
            if let Some(entered) =
                self.entered_before(target).filter(|_| self.clearance.submit == Submit::Nothing)
            {
                (self.form, self.clearance.submit) = (Some(entered), Submit::Step);
            }
        }
        Ok(())
    }

    fn uploading(&mut self, target: &Element) -> Result<(), Fault> {
        usable(target)?;
        if !target.is(Flags::TAKES_FILE) {
            return Err(fault!("That element takes no file.", "Esse elemento não recebe ficheiros."));
        }
        let why = text!(
            "The page gets the whole file at once, before any form is sent.",
            "A página recebe logo o ficheiro inteiro, antes de qualquer formulário ser enviado."
        );
        self.concerns.extend(concern(Risk::Upload, why));
        Ok(())
    }

    fn typing(&mut self, target: &Element, text: &str, submit: bool) -> Result<(), Fault> {
        usable(target)?;
        typable(target, text)?;
        self.sending(text);
        let form = self.context.page.form_of(target);
        match form.zip(form.and_then(|form| form.submitters.first())) {
            Some((form, way)) if submit => {
                self.submitting(form, way)?;
                // What is typed now is one more value for a step's requests to be searched for.
                if let Some(form) = self.form.as_mut().filter(|_| self.clearance.submit == Submit::Step) {
                    form.fields.push((target.label.clone(), text.to_owned()));
                }
            }
            None if submit && !(is_search_box(target) && self.is_trusted(self.address)) => {
                let why = text!(
                    "Return in this field may send what is in it.",
                    "Enter neste campo pode enviar o que lá está."
                );
                self.concerns.extend(concern(Risk::Form, why));
                self.clearance.submit = Submit::Approved(None);
            }
            _ => self.may_filter(form),
        }
        Ok(())
    }

    /// A filter often submits itself as soon as one of its controls changes.
    fn may_filter(&mut self, form: Option<&Form>) {
        if let Some((form, way)) = form.and_then(|form| Some((form, form.submitters.first()?)))
            && let Some(host) = first_host(form).filter(|_| self.is_query(form, way))
        {
            self.clearance.submit = Submit::Query { host, post: way.post };
        }
    }

    fn submitting(&mut self, form: &Form, way: &Submitter) -> Result<(), Fault> {
        if !way.post && form.fields.iter().any(|field| field.kind == "password") {
            return Err(fault!(
                "This form would put a password in an address. Logging in must be done by hand.",
                "Este formulário poria uma palavra-passe num endereço. Iniciar sessão é contigo."
            ));
        }
        let host = Url::parse(&way.action).ok().filter(address::is_web).map(|url| host_of(&url).to_owned());
        self.form = Some(outgoing(&way.action, self.members(form)));
        self.clearance.submit = match host {
            Some(host) if self.is_query(form, way) => Submit::Query { host, post: way.post },
            Some(host)
                if self.is_step(way) && form.fields.is_empty() && !way.post && self.stays_on_site(way) =>
            {
                Submit::Query { host, post: false }
            }
            // Only the browser can tell whether it sends anything. If it does, that is held and asks.
            _ if self.is_step(way) && !self.has_secrets(form) => Submit::Step,
            host => {
                self.concerns
                    .extend(concern(Risk::Form, text!("It submits a form.", "Submete um formulário.")));
                self.concerns.extend(self.button_of(way).and_then(|it| pressing(&it, self.context.page)));
                let values: Vec<_> = self.members(form).map(|member| member.text().to_owned()).collect();
                values.iter().for_each(|value| self.clearance.cover_text(value));
                Submit::Approved(host)
            }
        };
        Ok(())
    }

    fn members(&self, form: &Form) -> impl Iterator<Item = &Element> {
        self.context.page.elements.iter().filter(|element| form.members.contains(&element.handle))
    }

    /// Such as Next or Back, where no question makes more of it.
    fn is_step(&self, way: &Submitter) -> bool {
        STEP.is_all_of(&words(&way.label))
            && self.button_of(way).is_some_and(|button| effect(&button, self.context.page).is_none())
    }

    fn stays_on_site(&self, way: &Submitter) -> bool {
        let origin = |url| Url::parse(url).ok().map(|url| url.origin());
        origin(&way.action).is_some_and(|to| Some(to) == origin(self.address))
    }

    /// Their values are never read, so no request could be told to carry them.
    fn has_secrets(&self, form: &Form) -> bool {
        let mut members = self.members(form);
        form.fields.iter().any(|field| field.kind == "password") || members.any(|it| it.is(Flags::PAYMENT))
    }

    /// What has been entered in the form that a button such as Next steps through, which may have no `form` tag.
    fn entered_before(&self, button: &Element) -> Option<Outgoing> {
        let page = self.context.page;
        if button.role != Role::Button || !STEP.is_all_of(&words(&button.label)) {
            return None;
        }
        let form = page.form_of(button).map(|form| &form.members);
        let is_entry = |it: &&Element| match form {
            Some(members) => members.contains(&it.handle),
            None => matches!(it.role, Role::Field | Role::Textarea) && page.form_of(it).is_none(),
        };
        let entries = page.elements.iter().filter(is_entry).filter(|it| !it.is(Flags::SEARCH));
        Some(outgoing(page.address_at(button.handle), entries)).filter(|entered| !entered.fields.is_empty())
    }

    /// A form's button, which may not be among the listed elements.
    fn button_of(&self, way: &Submitter) -> Option<Element> {
        let listed = self.context.page.elements.iter().find(|element| Some(element.handle) == way.button);
        let unlisted = || Element { role: Role::Button, label: way.label.clone(), ..Element::default() };
        listed.cloned().or_else(|| (!way.label.is_empty()).then(unlisted))
    }

    /// A search box or a GET filter, on the search engine or a named site, that sends to such a site.
    fn is_query(&self, form: &Form, way: &Submitter) -> bool {
        let members = self.members(form);
        let boxes: Vec<_> =
            members.filter(|element| matches!(element.role, Role::Field | Role::Textarea)).collect();
        let is_search = matches!(boxes[..], [only] if is_search_box(only));
        let is_filter = !way.post && form.fields.iter().any(|field| field.kind != "hidden");
        // "Submit" is what a browser calls any form's button that has no label.
        let only_submits = DEFAULT_SUBMIT.is_all_of(&words(&way.label));
        // The form itself says that it searches or filters, where its button can't be read.
        let is_harmless = |effect| is_search && matches!(effect, Effect::Unnamed | Effect::Foreign);
        (is_search || is_filter)
            && !form.fields.iter().any(|field| is_personal(field, is_search))
            && (only_submits
                || self.button_of(way).and_then(|it| effect(&it, self.context.page)).is_none_or(is_harmless))
            && self.is_trusted(self.address)
            && self.is_trusted(&way.action)
    }

    fn is_trusted(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let is_engine = engine(self.context.rules).is_some_and(|engine| {
            let is_default = |url| belongs_to(host_of(url), "duckduckgo.com");
            engine.origin() == url.origin() || (is_default(&engine) && is_default(&url))
        });
        is_engine || self.context.trust.is_named(&url)
    }
}

fn outgoing<'a>(address: &str, members: impl Iterator<Item = &'a Element>) -> Outgoing {
    let filled = members.filter(|member| !member.text().is_empty() || member.is(Flags::CHECKED));
    let value = |member: &Element| if member.is(Flags::CHECKED) { "✓" } else { member.text() }.to_owned();
    let fields: Vec<_> = filled.map(|member| (member.label.clone(), value(member))).collect();
    let addressed = fields.iter().filter(|(label, _)| RECIPIENT.is_all_of(&words(label)));
    let recipients = addressed.map(|(_, value)| value.clone()).collect();
    Outgoing { address: address.to_owned(), fields, recipients }
}

fn first_host(form: &Form) -> Option<String> {
    let url = Url::parse(&form.submitters.first()?.action).ok().filter(address::is_web)?;
    Some(host_of(&url).to_owned())
}

fn names_personal_field(name: &str) -> bool {
    let is_personal = |words: Vec<String>| {
        PERSONAL_FIELD.occurs_in(&words) || words.iter().any(|word| word.contains("email"))
    };
    is_personal(words(name)) || is_personal(split_names(name))
}

fn is_search_box(element: &Element) -> bool {
    element.is(Flags::SEARCH) && !names_personal_field(&element.label)
}

/// An e-mail, message or recipient field, or one that no search would have.
fn is_personal(field: &Field, in_search: bool) -> bool {
    let is_addressee = |name: &str| name != "a" && RECIPIENT.is_all_of(&words(name));
    let holds_words = matches!(field.kind.as_str(), "text" | "search" | "hidden" | "textarea");
    matches!(field.kind.as_str(), "email" | "tel" | "password" | "file")
        || (field.kind == "textarea" && !in_search)
        || (holds_words && (is_addressee(&field.name) || is_addressee(&field.label)))
        || names_personal_field(&field.name)
        || names_personal_field(&field.label)
}

fn usable(target: &Element) -> Result<(), Fault> {
    let label = quote(&target.label);
    match target.is(Flags::DISABLED) {
        true => Err(fault!("{label} is disabled.", "{label} está desativado.")),
        false => Ok(()),
    }
}

fn typable(target: &Element, text: &str) -> Result<(), Fault> {
    let label = quote(&target.label);
    let breaks_lines = text.contains(['\n', '\r']);
    Err(match target.role {
        Role::Password => fault!(
            "Ploy never types in a password field. Logging in must be done by hand, in a browser that the request names.",
            "O Ploy nunca escreve num campo de palavra-passe. Iniciar sessão é contigo: podes indicar o teu próprio navegador."
        ),
        _ if target.is(Flags::PAYMENT) || names_payment_details(&target.label) => fault!(
            "Ploy never types a card number or a security code. Paying must be done by hand.",
            "O Ploy nunca escreve um número de cartão nem um código de segurança. Pagar é contigo."
        ),
        _ if target.is(Flags::READ_ONLY) => {
            fault!(
                "{label} can't be typed in. A click on it may offer choices.",
                "Não é possível escrever em {label}. Um clique pode mostrar opções."
            )
        }
        Role::Field if breaks_lines => fault!(
            "{label} takes one line. Leave the line breaks out, and use submit to press Return.",
            "{label} só aceita uma linha. Tira as quebras de linha, e usa submit para carregar em Enter."
        ),
        Role::Field | Role::Textarea | Role::Select | Role::Slider => return Ok(()),
        _ => fault!(
            "{label} takes no text. Choose a field, or use page_click.",
            "{label} não aceita texto. Escolhe um campo, ou usa page_click."
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Handle;
    use crate::web::Frame;

    fn risk(act: PageAction, page: &Page) -> Option<Risk> {
        let mut trust = Trust::default();
        trust.hear("procura em shop.pt");
        trust.see(page);
        judge(act, &PageContext { page, trust: &trust, rules: &Rules::default(), third_party: true })
            .unwrap()
            .1
            .map(|concern| concern.risk)
    }

    /// The risk of submitting a form, which must be the same by its button and by Return.
    fn submitting(site: &str, action: &str, post: bool, fields: &[&str], button: &str) -> Option<Risk> {
        let field = |spec: &&str| {
            let (kind, name) = spec.split_once(' ').unwrap();
            Field { kind: kind.into(), name: name.into(), label: String::new() }
        };
        let flags = if fields[0] == "text q" { Flags::SEARCH } else { Flags::empty() };
        let target = Element { handle: Handle(1), role: Role::Field, flags, ..Element::default() };
        let pushed =
            Element { handle: Handle(2), role: Role::Button, label: button.into(), ..Element::default() };
        let way = Submitter {
            button: Some(Handle(2)),
            label: button.into(),
            action: format!("https://{action}/"),
            post,
        };
        let form = Form {
            fields: fields.iter().map(field).collect(),
            members: vec![Handle(1), Handle(2)],
            submitters: vec![way],
        };
        let elements = vec![target.clone(), pushed.clone()];
        let page = Page { url: format!("https://{site}/"), elements, forms: vec![form], ..Page::default() };
        let by_return = risk(PageAction::Type { target, text: "chá".into(), submit: true, old: None }, &page);
        assert_eq!(risk(PageAction::Click(pushed), &page), by_return);
        by_return
    }

    #[test]
    fn only_searches_and_filters_on_trusted_sites_submit_unasked() {
        assert_eq!(
            submitting("shop.pt", "www.shop.pt", false, &["number max", "select-one sort"], "Submit"),
            None
        );
        assert_eq!(submitting("duckduckgo.com", "html.duckduckgo.com", true, &["text q"], "Search"), None);
        for asked in [
            submitting("other.pt", "other.pt", false, &["text q"], "Search"),
            submitting("shop.pt", "other.pt", false, &["text q"], "Search"),
            submitting("other.pt", "shop.pt", false, &["text q"], "Search"),
            submitting("shop.pt", "shop.pt", true, &["number max"], "Go"),
            submitting("shop.pt", "shop.pt", false, &["number quantity"], "Comprar"),
            submitting("shop.pt", "shop.pt", false, &["hidden id"], "Go"),
        ] {
            assert_eq!(asked, Some(Risk::Form));
        }
        for personal in ["email x", "text userEmail", "text mensagem", "hidden recipient", "text to"] {
            assert_eq!(
                submitting("shop.pt", "shop.pt", false, &["text q", personal], "Go"),
                Some(Risk::Form),
                "{personal}"
            );
        }
    }

    #[test]
    fn a_frame_is_judged_as_its_own_site() {
        let target =
            Element { handle: Handle(1), role: Role::Field, flags: Flags::SEARCH, ..Element::default() };
        for (page, frame, expected) in
            [("shop.pt", "other.pt", Some(Risk::Form)), ("other.pt", "shop.pt", None)]
        {
            let page = Page {
                url: format!("https://{page}/"),
                elements: vec![target.clone()],
                read_frames: vec![Frame { url: format!("https://{frame}/"), members: vec![Handle(1)] }],
                ..Page::default()
            };
            let act =
                PageAction::Type { target: target.clone(), text: "chá".into(), submit: true, old: None };
            assert_eq!(risk(act, &page), expected, "{frame}");
        }
    }

    #[test]
    fn a_step_is_left_to_the_browser_unless_its_form_has_a_password() {
        for button in ["Next", "Weiter", "Étape suivante →", "Back"] {
            assert_eq!(submitting("other.pt", "other.pt", true, &["text name"], button), None, "{button}");
        }
        for (field, button) in
            [("password key", "Next"), ("text name", "Continue and pay"), ("text name", "Finish")]
        {
            assert_eq!(
                submitting("shop.pt", "shop.pt", true, &[field], button),
                Some(Risk::Form),
                "{button}"
            );
        }
    }

    #[test]
    fn labels_are_sensitive_apart_from_closing_a_pop_up_and_headlines() {
        let asks = |label: &str, url: Option<&str>| {
            let target = Element {
                role: if url.is_some() { Role::Link } else { Role::Button },
                label: label.into(),
                url: url.map(Into::into),
                ..Element::default()
            };
            risk(PageAction::Click(target), &Page::default()).is_some()
        };
        assert!(asks("Aceitar tudo", None) && asks("Close ticket", None) && asks("Accept and close", None));
        assert!(!asks("Fechar a janela", None) && !asks("Rejeitar", None));
        let link = Some("https://shop.pt/a");
        assert!(asks("Delete", link) && asks("Buy this fine kettle for half the price", link));
        assert!(!asks("Why so many people now buy their tea online", link));
    }
}
