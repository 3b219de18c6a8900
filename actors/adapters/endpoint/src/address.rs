//! Where the server is.

use std::fmt;

use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::{clip, quote};
use ploy_runtime::{fault, text};
use url::{Host, Url};

#[derive(Clone, Debug)]
pub struct Address(Url);

impl Address {
    /// Takes a base URL as people copy it: with or without `/v1`, a last slash or `/chat/completions`.
    pub fn parse(written: &str) -> Result<Self, Fault> {
        let url = Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            let written = quote(&clip(written, 200));
            fault!(
                "{written} is not a server's address. Write it like http://127.0.0.1:8080/v1.",
                "{written} não é o endereço de um servidor. Escreve-o como http://127.0.0.1:8080/v1."
            )
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(fault!(
                "The server's address holds a login, which the journal would record. Give the key apart, in Settings. PLOY_API_KEY can hold it too.",
                "O endereço do servidor inclui credenciais, que ficariam no diário. Indica a chave à parte, nas Definições. PLOY_API_KEY também a pode ter."
            ));
        }
        let path = match url.path().trim_end_matches('/') {
            "" => "/v1",
            path => path.trim_end_matches("/chat/completions"),
        };
        let path = path.to_owned();
        url.set_path(&path);
        url.set_fragment(None);
        Ok(Self(url))
    }

    pub fn join(&self, route: &str) -> String {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.0.path().trim_end_matches('/')));
        url.into()
    }

    /// A route of the server's own, which stands beside `/v1`.
    pub fn beside(&self, route: &str) -> String {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.0.path().trim_end_matches('/').trim_end_matches("/v1")));
        url.into()
    }

    pub fn is_this_machine(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name.trim_end_matches('.') == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback() || address.is_unspecified(),
            None => false,
        }
    }

    /// What the person must know when the conversation leaves this computer.
    pub fn notice(&self) -> Option<Text> {
        let host = self.0.host_str().filter(|_| !self.is_this_machine())?;
        let how =
            if self.0.scheme() == "http" { text!(", unencrypted", ", sem cifra") } else { Text::default() };
        Some(text!(
            "The model runs on another machine, {host}. Your requests, and all that Ploy reads for them, are sent there{how}.",
            "O modelo corre noutra máquina, {host}. Os teus pedidos, e tudo o que o Ploy lê para os cumprir, são enviados para lá{how}.",
            how = how
        ))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_copy_it() {
        for written in [
            " HTTP://LocalHost:11434",
            "http://localhost:11434/v1/",
            "http://localhost:11434/v1/chat/completions",
        ] {
            assert_eq!(Address::parse(written).unwrap().join("models"), "http://localhost:11434/v1/models");
        }
        assert!(
            Address::parse("ftp://localhost/").unwrap_err().to_string().contains("not a server's address")
        );
        assert!(
            !Address::parse("http://ana:hunter2@localhost/").unwrap_err().to_string().contains("hunter2")
        );
    }

    #[test]
    fn only_another_machine_gets_a_notice() {
        let notice = |written| Address::parse(written).unwrap().notice().map(|notice| notice.en);
        for written in ["http://localhost:1", "http://127.0.0.2:1", "http://[::1]:1", "http://0.0.0.0:1"] {
            assert_eq!(notice(written), None);
        }
        assert!(notice("http://localhost.example.org/v1").unwrap().contains("unencrypted"));
        assert!(notice("https://gpu.example.org/v1").unwrap().ends_with("are sent there."));
    }
}
