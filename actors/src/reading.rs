//! Reading and searching an element's text, with its secrets concealed.

use ploy_runtime::screen::search::{Matches, TextAnswer, TextQuery};
use ploy_runtime::screen::{Excerpt, Handle, READING_CHARS};
use ploy_runtime::secrets::{SecretStore, holds_secret};
use ploy_runtime::text::Fault;

use crate::environment::Environment;

/// How much is read on each side of a piece of text, to know a secret that its edge cuts. A private key fits.
const MARGIN_CHARS: u32 = 8_000;

pub(crate) fn page(
    element: Handle,
    from: u32,
    env: &Environment,
    secrets: &mut SecretStore,
) -> Result<Excerpt, Fault> {
    Ok(Page::read(element, from, env)?.concealed(secrets))
}

pub(crate) fn answer(
    element: Handle,
    query: &TextQuery,
    env: &Environment,
    secrets: &mut SecretStore,
) -> Result<TextAnswer, Fault> {
    let Environment { desktop, stop, .. } = env;
    match query {
        TextQuery::Search(search) => {
            let whole = desktop.read_whole(element, stop)?;
            Ok(TextAnswer::Matches(Matches { is_body: whole.is_body, ..search.run(&whole.text, secrets)? }))
        }
        TextQuery::Styles(from) => {
            let page = Page::read(element, *from, env)?;
            let mut runs = desktop.read_styles(element, *from, READING_CHARS, stop)?;
            // A secret may be in several styles.
            let within: String = runs.iter().map(|run| run.text.as_str()).collect();
            let (whole, mut start) =
                ([page.before.as_str(), &within, &page.after].concat(), page.before.len());
            let has_secret = holds_secret(&whole);
            for run in &mut runs {
                let part = start..start + run.text.len();
                start = part.end;
                if has_secret {
                    run.text = secrets.conceal_part(&whole, part).into_owned();
                }
                secrets.conceal_all([&mut run.style.font, &mut run.style.paragraph]);
            }
            Ok(TextAnswer::Styles(page.concealed(secrets), runs))
        }
    }
}

struct Page {
    before: String,
    excerpt: Excerpt,
    after: String,
}

impl Page {
    fn read(
        element: Handle,
        from: u32,
        Environment { desktop, stop, .. }: &Environment,
    ) -> Result<Self, Fault> {
        let excerpt = desktop.read_text(element, from, READING_CHARS, stop)?;
        let margin = |from: u32, length: u32| match length {
            0 => Ok(String::new()),
            _ => desktop.read_text(element, from, length, stop).map(|margin| margin.text),
        };
        let (lead, end) = (excerpt.start.min(MARGIN_CHARS), excerpt.start.saturating_add(READING_CHARS));
        let before = margin(excerpt.start - lead, lead)?;
        let after = margin(end, excerpt.total.saturating_sub(end).min(MARGIN_CHARS))?;
        Ok(Self { before, excerpt, after })
    }

    fn concealed(self, secrets: &mut SecretStore) -> Excerpt {
        let Self { before, excerpt, after } = self;
        let (part, whole) =
            (before.len()..before.len() + excerpt.text.len(), before + &excerpt.text + &after);
        Excerpt { text: secrets.conceal_part(&whole, part).into_owned(), ..excerpt }
    }
}
