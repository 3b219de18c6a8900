//! The settings and the models, as the page shows them.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Instant;

use ploy_actors::settings::{SettingsFile, server_key};
use ploy_ports::{Progress, Stop};
use ploy_runtime::text::{Fault, Lang};
use serde_json::{Map, Value, json};

use crate::host::{Host, ModelEntry};
use crate::message::Message;
use crate::meter::Meter;
use crate::plain::plain;

#[derive(Default)]
pub struct SettingsPane {
    file: SettingsFile,
    /// Why the file can't be read.
    fault: Option<Fault>,
    models: Vec<ModelEntry>,
    /// The latest download, until it is whole.
    download: Option<Download>,
    has_key: bool,
    /// Whether Esc twice can be promised.
    hears_keys: bool,
    /// What lets go of the shortcut, while Ploy has it.
    shortcut: Option<Stop>,
}

struct Download {
    model: String,
    /// `None` once it has paused or failed.
    stop: Option<Stop>,
    meter: Meter,
    fault: Option<Fault>,
}

impl SettingsPane {
    /// A server or a model of the person's own that is chosen becomes their `other_model`.
    pub fn reload(&mut self, home: &Path, host: &dyn Host, other_model: &mut String) {
        (self.models, self.hears_keys) = (host.models(), host.desktop().hears_keys());
        let file = SettingsFile::read(home);
        self.fault = file.as_ref().err().cloned();
        self.file = file.unwrap_or_default();
        let chosen = self.file.settings().model;
        let mut own_names = self.models.iter().map(|model| model.name).chain(["auto"]);
        if !own_names.any(|name| name.eq_ignore_ascii_case(&chosen)) {
            *other_model = chosen;
        }
        self.has_key = server_key::load(home, other_model).is_some();
    }

    /// Takes the shortcut or lets it go, as the settings say.
    pub fn follow_shortcut(&mut self, host: &dyn Host, sender: &Sender<Message>) {
        if !self.file.settings().shortcut {
            self.shortcut.take().iter().for_each(Stop::cancel);
        } else if self.shortcut.is_none() {
            let (sender, stop) = (sender.clone(), Stop::new());
            let on_press = Box::new(move || drop(sender.send(Message::Shortcut)));
            self.shortcut = host.watch_shortcut(on_press, stop.clone()).then_some(stop);
        }
    }

    pub fn has_model(&self, name: &str) -> bool {
        self.models.iter().any(|model| model.name == name)
    }

    pub fn start_download(&mut self, model: String, host: Arc<dyn Host>, sender: Sender<Message>) {
        if self.download.as_ref().is_some_and(|download| download.stop.is_some()) {
            return;
        }
        let stop = Stop::new();
        let meter = self.download.take().filter(|it| it.model == model).map(|it| it.meter.paused());
        let meter = meter.unwrap_or_default();
        self.download = Some(Download { model: model.clone(), stop: Some(stop.clone()), meter, fault: None });
        thread::spawn(move || {
            let result = host.download(&model, &|it| drop(sender.send(Message::Downloading(it))), &stop);
            sender.send(Message::Downloaded(result)).ok();
        });
    }

    pub fn note(&mut self, progress: Progress) {
        if let (Some(download), Progress::Working { what, done, total, bytes }) =
            (&mut self.download, progress)
        {
            download.meter.note(what, done, total, bytes, Instant::now());
        }
    }

    pub fn pause_download(&self) {
        self.download.iter().flat_map(|download| &download.stop).for_each(Stop::cancel);
    }

    pub fn end_download(&mut self, result: Result<(), Fault>) {
        let Some((download, fault)) = self.download.take().zip(result.err()) else { return };
        // Pausing is no fault.
        let fault = download.stop.is_some_and(|stop| !stop.is_cancelled()).then_some(fault);
        self.download =
            Some(Download { model: download.model, stop: None, meter: download.meter.paused(), fault });
    }

    pub fn view(&self, lang: Lang, other_model: &str) -> Value {
        let settings: Map<_, _> =
            self.file.entries().into_iter().map(|entry| (entry.key, entry.value)).collect();
        let model = |model: &ModelEntry| {
            let download = self.download.as_ref().filter(|download| download.model == model.name);
            json!({
                "name": model.name,
                "ready": model.is_ready,
                "downloadBytes": model.download_bytes,
                "memoryBytes": model.memory_bytes,
                "automatic": model.automatic.as_ref().map(|reason| plain(reason, lang)),
                "working": download.map(|it| it.meter.view(lang)),
                "halted": download.is_some_and(|it| it.stop.is_none()),
                "fault": download.and_then(|it| it.fault.as_ref()).map(|fault| plain(&fault.0, lang)),
            })
        };
        json!({
            "lang": language_tag(lang),
            "otherModel": other_model,
            "hasShortcut": self.shortcut.is_some(),
            "hearsKeys": self.hears_keys,
            "hasKey": self.has_key,
            "settings": settings,
            "fault": self.fault.as_ref().map(|fault| plain(&fault.0, lang)),
            "models": self.models.iter().map(model).collect::<Value>(),
        })
    }
}

pub fn language_tag(lang: Lang) -> &'static str {
    if lang == Lang::Pt { "pt-PT" } else { "en" }
}

/// A host and a port, such as `localhost:1234`, mean a server. Anything else stays as it is.
pub fn with_scheme(model: &str) -> String {
    let model = model.trim();
    let host_and_port = model.split('/').next().and_then(|first| first.rsplit_once(':'));
    match host_and_port.is_some_and(|(_, port)| port.parse::<u16>().is_ok()) {
        true => format!("http://{model}"),
        false => model.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_with_a_port_gets_a_scheme() {
        for address in ["localhost:1234", "192.168.1.5:8080/v1", "[::1]:80"] {
            assert_eq!(with_scheme(address), format!("http://{address}"));
        }
        for other in ["https://gpu.example:8443/v1", "/models/a:1", "owner/name", "auto", "qwen3:8b", ""] {
            assert_eq!(with_scheme(other), other);
        }
    }
}
