//! The person's own proxy, as Chromium's flags. Left to itself, Chromium ignores the variables under GNOME and
//! KDE, and can't see the desktop's settings from Ploy's empty profile.

use std::collections::HashMap;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use url::{Position, Url};

const GNOME_SCHEMA: &str = "org.gnome.system.proxy";
const GNOME_DESKTOPS: [&str; 5] = ["GNOME", "Unity", "Cinnamon", "Budgie", "Pantheon"];
const SETTINGS_LIMIT: Duration = Duration::from_secs(2);

/// There are none if no proxy is set. The variables count before the desktop's settings.
pub fn flags() -> Vec<String> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .iter()
            .flat_map(env::var)
            .find(|value| !value.trim().is_empty())
    };
    from_variables(variable).or_else(|| from_gnome(&gnome_settings()?)).unwrap_or_default()
}

fn manual(servers: [(&str, Option<String>); 3], bypass: &str) -> Option<Vec<String>> {
    let rules: Vec<_> =
        servers.into_iter().filter_map(|(scheme, server)| Some(format!("{scheme}={}", server?))).collect();
    // A name stands for those under it too, which Chromium must be told.
    let hosts = bypass.split([',', ' ']).filter(|host| !host.is_empty()).flat_map(|host| {
        let is_name = !host.contains(['*', '/', ':']) && host.contains(char::is_alphabetic);
        let name = host.trim_start_matches('.');
        [name.to_owned()].into_iter().chain(is_name.then(|| format!("*.{name}")))
    });
    let bypass = format!("--proxy-bypass-list={}", hosts.collect::<Vec<_>>().join(";"));
    (!rules.is_empty()).then(|| vec![format!("--proxy-server={}", rules.join(";")), bypass])
}

/// Without its user and password, which Chromium doesn't take, and which others could read in its arguments.
fn server(written: &str, default_scheme: &str) -> Option<String> {
    let written = written.trim();
    let whole =
        if written.contains("://") { written.to_owned() } else { format!("{default_scheme}://{written}") };
    let url = Url::parse(&whole).ok()?;
    // Chromium always leaves names to a SOCKS 5 proxy.
    let scheme = url.scheme().replace("socks5h", "socks5");
    Some(format!("{scheme}://{}", &url[Position::BeforeHost..Position::AfterPort]))
}

fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Option<Vec<String>> {
    if let Some(script) = variable("auto_proxy") {
        return Some(vec![format!("--proxy-pac-url={script}")]);
    }
    let web = |name| server(&variable(name).or_else(|| variable("all_proxy"))?, "http");
    let socks = variable("socks_server").and_then(|it| server(&it, "socks5"));
    let servers = [("http", web("http_proxy")), ("https", web("https_proxy")), ("socks", socks)];
    manual(servers, &variable("no_proxy").unwrap_or_default())
}

/// What `gsettings` lists, on a desktop that goes by it.
fn gnome_settings() -> Option<String> {
    let desktop = env::var("XDG_CURRENT_DESKTOP").ok()?;
    GNOME_DESKTOPS.iter().find(|name| desktop.contains(*name))?;
    let mut command = Command::new("gsettings");
    command.args(["list-recursively", GNOME_SCHEMA]).stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = command.stdout(Stdio::piped()).spawn().ok()?;
    let ((sender, listed), output) = (mpsc::channel(), child.stdout.take());
    thread::spawn(move || sender.send(output.and_then(|it| std::io::read_to_string(it.take(1 << 16)).ok())));
    let listed = listed.recv_timeout(SETTINGS_LIMIT);
    // It has ended already, unless it hangs.
    let _ = child.kill().and_then(|()| child.wait());
    listed.ok()?
}

fn from_gnome(listed: &str) -> Option<Vec<String>> {
    let settings: HashMap<_, _> = listed
        .lines()
        .filter_map(|line| {
            let (part, rest) = line.strip_prefix(GNOME_SCHEMA)?.split_once(' ')?;
            let (key, value) = rest.split_once(' ')?;
            Some((
                (part.trim_start_matches('.'), key),
                value.trim_start_matches("@as").trim_matches(['\'', ' ']),
            ))
        })
        .collect();
    let value = |part, key| settings.get(&(part, key)).copied().filter(|it| !matches!(*it, "" | "0"));
    let of = |part, scheme| server(&format!("{}:{}", value(part, "host")?, value(part, "port")?), scheme);
    match (value("", "mode")?, value("", "autoconfig-url")) {
        ("auto", Some(script)) => Some(vec![format!("--proxy-pac-url={script}")]),
        ("auto", None) => Some(vec!["--proxy-auto-detect".to_owned()]),
        ("manual", _) => manual(
            [("http", of("http", "http")), ("https", of("https", "http")), ("socks", of("socks", "socks5"))],
            &value("", "ignore-hosts").unwrap_or_default().replace(['[', ']', '\''], ""),
        ),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_become_flags_with_no_password() {
        let set = HashMap::from([
            ("http_proxy", "ana:pw@proxy.lan:3128/"),
            ("all_proxy", "socks5h://10.0.0.1:1080"),
            ("no_proxy", ".corp.pt, 10.0.0.0/8"),
        ]);
        let expected = [
            "--proxy-server=http=http://proxy.lan:3128;https=socks5://10.0.0.1:1080",
            "--proxy-bypass-list=corp.pt;*.corp.pt;10.0.0.0/8",
        ];
        assert_eq!(from_variables(|name| set.get(name).map(|it| (*it).to_owned())).unwrap(), expected);
        assert_eq!(from_variables(|_| None), None);
    }

    #[test]
    fn gnome_s_proxy_counts_only_while_it_is_on() {
        let listed = |mode: &str| {
            let lines = [
                &format!(" mode '{mode}'"),
                " autoconfig-url ''",
                " ignore-hosts @as []",
                ".https host 'p.lan'",
                ".https port 81",
                ".http host ''",
                ".http port 8080",
            ];
            from_gnome(&lines.map(|line| format!("{GNOME_SCHEMA}{line}\n")).concat())
        };
        assert_eq!(
            listed("manual").unwrap(),
            ["--proxy-server=https=http://p.lan:81", "--proxy-bypass-list="]
        );
        assert_eq!(listed("auto").unwrap(), ["--proxy-auto-detect"]);
        assert_eq!(listed("none"), None);
    }
}
