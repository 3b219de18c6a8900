//! Fits a recorded call to the page as it is now.

use serde_json::{Value, json};

use crate::action::Action;
use crate::screen::Element;
use crate::screen::target::listed;
use crate::text;
use crate::text::Text;
use crate::tools::naming::renumber;
use crate::tools::{Misfit, Present, RawCall, Recorded};
use crate::web::{Kind, Page};
use crate::words::clip;

/// Fits a call to the open page, if that is of the same site.
pub fn on_site(
    then: &Recorded,
    now: &Present,
    fit: impl FnOnce(&Page) -> Result<Value, Text>,
) -> Result<Value, Misfit> {
    let look = match (now.page, then.page.kind) {
        (Some(_), _) => RawCall::new("read_page", json!({})),
        (None, Kind::Results) => RawCall::new("web_search", json!({ "query": then.page.title })),
        (None, _) => RawCall::new("open_page", json!({ "url": then.page.url })),
    };
    let page = now.page.filter(|now| now.site() == then.page.site()).ok_or_else(|| {
        let site = clip(&then.page.site(), 200);
        text!("The page is not one of {site}.", "A página não é de {site}.")
    });
    page.and_then(fit).map_err(|why| Misfit::new(why, vec![look]))
}

/// The same, for a call to the element that had this number.
pub fn on_element(number: u32, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
    let Action::Web(operation) = then.action else { return on_site(then, now, |_| Ok(Value::Null)) };
    on_site(then, now, |now| {
        let first =
            |is_it: &dyn Fn(&Element) -> bool| now.elements.iter().position(is_it).map(|it| it as u32 + 1);
        let element = match operation.act.target() {
            // Links that read the same and lead to the same address are one target.
            Some(target) => {
                first(&|it| it.url.is_some() && (&it.url, &it.label) == (&target.url, &target.label))
                    .map_or_else(|| renumber(target, &then.page.elements, &now.elements), Ok)?
            }
            // A search result is only an address.
            None => {
                let url = listed(number, &then.page.elements).ok().and_then(|it| it.url.clone());
                first(&|it| it.url == url).ok_or_else(|| {
                    let url = clip(url.as_deref().unwrap_or_default(), 200);
                    text!("{url} is not among the results.", "{url} não está entre os resultados.")
                })?
            }
        };
        let site = now.site_at(listed(element, &now.elements).map_err(|fault| fault.0)?.handle);
        if operation.act.target().is_some() && site != operation.site {
            let site = clip(&operation.site, 200);
            return Err(text!("The element is not one of {site}.", "O elemento não é de {site}."));
        }
        Ok(json!({ "element": element }))
    })
}
