//! Keeps keys and tokens away from the model and the journal.
//!
//! A secret becomes a placeholder such as `[secret:github-token:5f0c…]`. Its tag is a salted hash of the
//! value, so text can't spell a working placeholder without knowing the secret, and a placeholder from
//! before a restart can't come to mean another secret.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fault;
use crate::text::Fault;

/// Each format's kind, what must stand before the secret, and the secret. No pattern captures, and none
/// takes a quotation mark or half an escape, so JSON text stays JSON.
const FORMATS: &[(&str, &str, &str)] = &[
    (
        "private-key",
        "",
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?:[\w+/=:,.\s-]|\\[nr/])*?-----END [A-Z0-9 ]+-----|(?:(?:\s|\\[nr])*[\w+/=]{16,})+)",
    ),
    ("anthropic-key", "", r"sk-ant-[\w-]{20,}"),
    ("openai-key", "", r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("github-token", "", r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,}"),
    ("gitlab-token", "", r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}"),
    ("aws-key", "", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}"),
    ("aws-secret", r#"(?i:secret_?access_?key)[\\"' ]*[=:][\\"' ]*"#, r"[A-Za-z0-9+/]{40,}"),
    ("google-key", "", r"AIza[\w-]{35,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    ("slack-token", "", r"(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{10,}"),
    ("slack-webhook", r"hooks\.slack\.com/services/", r"T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{16,}"),
    ("stripe-key", "", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    ("huggingface-token", "", r"hf_[A-Za-z0-9]{30,}"),
    ("npm-token", "", r"npm_[A-Za-z0-9]{36,}"),
    ("pypi-token", "", r"pypi-AgE[\w-]{40,}"),
    ("sendgrid-key", "", r"SG\.[\w-]{20,}\.[\w-]{30,}"),
    ("telegram-token", "", r"[0-9]{8,10}:AA[\w-]{33,}"),
    ("age-key", "", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("api-key", "", r"(?:gsk_|xai-|pplx-|r8_|do[opr]_v1_|shp(?:at|ss|ca)_)[A-Za-z0-9]{32,}"),
    ("jwt", "", r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    ("bearer-token", r"Bearer ", r"[\w.~+/-]{24,}=*"),
    ("address-password", r"[\w./:-]*[?&](?i:pass(?:word|wd|)|pwd|senha)=", r"[\w.~%+!-]+"),
    // In an address, as it is or escaped inside another. An at sign must follow.
    ("password", r#"[A-Za-z]+://[^\s/?#@:\[\]"\\]*:"#, r#"[^\s/?#\[\]<>"\\]+"#),
    ("password", r"[A-Za-z]+(?i:%3A%2F%2F[\w.~-]*%3A)", r"(?i:[\w.~!*-]|%[013-9A-F][0-9A-F]|%2[0-9A-E])+"),
];

/// No format is shorter, which spares most labels the search.
const SHORTEST: usize = 10;

/// A secret starts a word, or follows an escape of JSON or of an address.
const BOUNDARY: &str = r"(?:^|[^A-Za-z0-9]|\\[nrtbf]|\\u[0-9A-Fa-f]{4}|%[0-9A-Fa-f]{2})";

static SECRETS: LazyLock<Regex> = LazyLock::new(|| {
    let after = |kind: &str| if kind == "password" { "(?:@|%40)" } else { "" };
    let formats: Vec<_> =
        FORMATS.iter().map(|(kind, before, secret)| format!("{before}({secret}){}", after(kind))).collect();
    ascii(&format!("{BOUNDARY}(?:{})", formats.join("|")))
});

static PLACEHOLDERS: LazyLock<Regex> = LazyLock::new(|| ascii(r"\[secret:[a-z-]+:[0-9a-f]{16}\]"));

fn ascii(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the patterns are constants")
}

/// The values behind placeholders. They are in memory only.
#[derive(Clone, Default)]
pub struct SecretStore {
    salt: u64,
    values: BTreeMap<String, String>,
}

impl SecretStore {
    /// With a random salt, a stored placeholder can't be used to check a guess at its value.
    pub fn new(salt: u64) -> Self {
        Self { salt, values: BTreeMap::new() }
    }

    /// Takes in what a copy of it has come to hold.
    pub fn merge(&mut self, copy: Self) {
        self.values.extend(copy.values);
    }

    /// The text with a placeholder for each secret. Placeholders already in it stay as they are.
    pub fn conceal<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        self.conceal_part(text, 0..text.len())
    }

    /// The same for a part of a text, whose ends may fall in the middle of a secret.
    pub fn conceal_part<'a>(&mut self, text: &'a str, part: Range<usize>) -> Cow<'a, str> {
        let mut concealed = String::new();
        let mut copied = part.start;
        for (kind, place) in
            secrets(text).filter(|(_, place)| place.start < part.end && place.end > part.start)
        {
            let placeholder = self.placeholder(kind, &text[place.clone()]);
            concealed.extend([&text[copied..place.start.max(copied)], &placeholder]);
            copied = place.end;
        }
        let rest = &text[copied.min(part.end)..part.end];
        if concealed.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(concealed + rest) }
    }

    /// Keeps a value, and gives what stands for it.
    pub fn placeholder(&mut self, kind: &str, value: &str) -> String {
        let mut hasher = DefaultHasher::new();
        (self.salt, value).hash(&mut hasher);
        let placeholder = format!("[secret:{kind}:{:016x}]", hasher.finish());
        self.values.entry(placeholder.clone()).or_insert_with(|| value.to_owned());
        placeholder
    }

    pub fn conceal_all<'a>(&mut self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            if let Cow::Owned(concealed) = self.conceal(text) {
                *text = concealed;
            }
        }
    }

    /// The same for every text in a value. No pattern breaks JSON, so it reads back.
    pub fn conceal_within<T: Serialize + DeserializeOwned>(&mut self, value: T) -> Result<T, Fault> {
        let concealed = serde_json::to_string(&value).and_then(|json| match self.conceal(&json) {
            Cow::Borrowed(_) => Ok(value),
            Cow::Owned(json) => serde_json::from_str(&json),
        });
        concealed.map_err(|_| {
            fault!(
                "It holds a secret that Ploy could not hide.",
                "Contém um segredo que o Ploy não conseguiu ocultar."
            )
        })
    }

    /// The text with each placeholder's value, to be typed or sent.
    pub fn reveal(&self, text: &str) -> Result<String, Fault> {
        let mut revealed = String::new();
        let mut copied = 0;
        for found in PLACEHOLDERS.find_iter(text.as_bytes()) {
            let placeholder = &text[found.range()];
            let value = self.values.get(placeholder).ok_or_else(|| {
                fault!(
                    "Ploy doesn't have the value of {placeholder}: secrets are forgotten when it quits. \
                     Look again at where the secret was shown, or have it entered by hand.",
                    "O Ploy não tem o valor de {placeholder}: os segredos são esquecidos quando ele termina. \
                     Volta a mostrar-lho, ou introdu-lo à mão."
                )
            })?;
            revealed.extend([&text[copied..found.start()], value]);
            copied = found.end();
        }
        Ok(revealed + &text[copied..])
    }
}

/// Shows no value, so that none can reach a log.
impl fmt::Debug for SecretStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "SecretStore of {}", self.values.len())
    }
}

/// Whether the text holds a secret of a known format, or the placeholder of one.
pub fn holds_secret(text: &str) -> bool {
    secrets(text).next().is_some() || PLACEHOLDERS.is_match(text.as_bytes())
}

/// Where a text's placeholders are, in bytes.
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    PLACEHOLDERS.find_iter(text.as_bytes()).map(|found| found.range())
}

/// The bytes of each secret in a text, in order.
pub fn secret_places(text: &str) -> Vec<Range<usize>> {
    secrets(text).map(|(_, place)| place).collect()
}

/// The text with a space for each placeholder that passes a test.
pub fn without_placeholders(text: &str, goes: impl Fn(&str) -> bool) -> String {
    placeholders(text)
        .map(|place| &text[place])
        .filter(|it| goes(it))
        .fold(text.to_owned(), |rest, it| rest.replace(it, " "))
}

fn secrets(text: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    let matches = (text.len() >= SHORTEST).then(|| SECRETS.captures_iter(text.as_bytes()));
    matches.into_iter().flatten().filter_map(|groups| {
        FORMATS
            .iter()
            .zip(groups.iter().skip(1))
            .find_map(|((kind, ..), group)| Some((*kind, group?.range())))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn filler(length: usize) -> String {
        "A1B2C3D4".chars().cycle().take(length).collect()
    }

    /// Each sample's kind, what stands before it, and its value.
    fn samples() -> Vec<(&'static str, &'static str, String)> {
        let key = |start: &[&str], length| start.concat() + &filler(length);
        let fence = |edge| format!("-----{edge} RSA {} KEY-----", "PRIVATE");
        vec![
            ("private-key", "", [fence("BEGIN"), filler(64), filler(5), fence("END")].join("\n")),
            ("private-key", "", [fence("BEGIN"), filler(64), filler(30)].join("\n")),
            ("anthropic-key", "", key(&["sk-", "ant-", "api03-"], 80)),
            ("openai-key", "", key(&["sk-"], 48)),
            ("openai-key", "", key(&["sk-", "proj-"], 60)),
            ("github-token", "", key(&["gh", "p_"], 36)),
            ("github-token", "", key(&["github", "_pat_"], 82)),
            ("gitlab-token", "", key(&["gl", "pat-"], 20)),
            ("aws-key", "", key(&["AK", "IA"], 16)),
            ("aws-secret", "aws_secret_access_key = \"", filler(40)),
            ("google-key", "", key(&["AI", "za"], 35)),
            ("slack-token", "", key(&["xo", "xb-", "12-"], 24)),
            ("slack-webhook", "https://hooks.slack.com/services/", key(&["T1/", "B1/"], 24)),
            ("stripe-key", "", key(&["sk_", "live_"], 24)),
            ("huggingface-token", "", key(&["hf", "_"], 34)),
            ("npm-token", "", key(&["npm", "_"], 36)),
            ("pypi-token", "", key(&["pypi", "-AgE"], 60)),
            ("sendgrid-key", "", key(&["SG", ".", &filler(22), "."], 43)),
            ("telegram-token", "", key(&["123456789", ":AA"], 33)),
            ("age-key", "", key(&["AGE-SECRET", "-KEY-1"], 58)),
            ("api-key", "", key(&["gs", "k_"], 52)),
            ("jwt", "", key(&["ey", "J", &filler(12), ".ey", "J", &filler(20), "."], 43)),
            ("bearer-token", "Authorization: Bearer ", filler(32)),
            ("address-password", "example.com/in?user=ana&password=", filler(9)),
        ]
    }

    #[test]
    fn each_format_becomes_a_placeholder_of_its_kind() {
        for (kind, before, value) in samples() {
            let mut secret_store = SecretStore::new(1);
            let text = format!("chave é {before}{value}; fim");
            let concealed = secret_store.conceal(&text).into_owned();
            assert!(concealed.starts_with(&format!("chave é {before}[secret:{kind}:")), "{concealed}");
            assert!(concealed.ends_with("]; fim"), "{concealed}");
            assert!(holds_secret(&text) && holds_secret(&concealed));
            assert_eq!(secret_store.reveal(&concealed).unwrap(), text);
            assert!(!format!("{secret_store:?}").contains("A1B2"));
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "task-management-for-small-and-large-teams",
            "risk-A1B2C3D4A1B2C3D4A1B2C3D4",
            "sk-learn-is-a-library-for-machine-learning",
            "commit 54d157b0c1e2f3a4b5c6d7e8f9a0b1c2d3e4f5a6",
            "Bearer of the ring, from ASIA",
            "-----BEGIN PUBLIC KEY-----\nA1B2C3D4A1B2C3D4A1B2\n-----END PUBLIC KEY-----",
        ] {
            assert!(matches!(SecretStore::default().conceal(text), Cow::Borrowed(_)), "{text}");
            assert!(!holds_secret(text));
        }
    }

    #[test]
    fn a_placeholder_from_before_a_restart_fails_and_means_no_newer_secret() {
        let [first, second] = [3, 4].map(|index| samples()[index].2.clone());
        let old = SecretStore::default().conceal(&first).into_owned();
        let mut restarted = SecretStore::default();
        restarted.conceal(&second);
        assert!(restarted.reveal(&old).unwrap_err().to_string().contains("forgotten"));
    }

    #[test]
    fn text_that_spells_a_placeholder_fetches_nothing() {
        let secret = &samples()[3].2;
        let mut secret_store = SecretStore::new(7);
        secret_store.conceal(secret);
        let from_another_secret_store = SecretStore::new(8).conceal(secret).into_owned();
        for guess in
            ["[secret:openai-key:0000000000000000]", "[secret:openai-key:1]", &from_another_secret_store]
        {
            let seen = secret_store.conceal(guess).into_owned();
            assert!(!secret_store.reveal(&seen).is_ok_and(|text| text.contains(secret)));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn secrets_leave_plain_and_json_text_and_come_back(
            parts in prop::collection::vec(("\\PC{0,8}[\n\t\u{1}\"\\\\é ]", select(samples())), 1..4)
        ) {
            let text: String = parts.iter().map(|(gap, (_, before, value))| format!("{gap}{before}{value};")).collect();
            let mut secret_store = SecretStore::new(1);
            let concealed = secret_store.conceal(&text).into_owned();
            prop_assert!(!concealed.contains("A1B2"), "{}", concealed);
            prop_assert_eq!(&secret_store.conceal(&text), &concealed);
            prop_assert_eq!(&secret_store.conceal(&concealed), &concealed);
            prop_assert_eq!(&secret_store.reveal(&concealed).unwrap(), &text);

            let json = serde_json::to_string(&text).unwrap();
            let read: String = serde_json::from_str(&secret_store.conceal(&json)).unwrap();
            prop_assert!(!read.contains("A1B2"), "{}", read);
        }
    }
}
