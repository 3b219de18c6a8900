//! The settings and the models, as the page shows them.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;

use ploy_actors::settings::SettingsFile;
use ploy_ports::{Progress, Stop};
use ploy_runtime::text::{Fault, Lang, Text};
use serde_json::{Map, Value, json};

use crate::host::{Host, ModelEntry};
use crate::message::Message;
use crate::turn;

#[derive(Default)]
pub struct SettingsPane {
    file: SettingsFile,
    /// Why the file can't be read.
    fault: Option<Fault>,
    models: Vec<ModelEntry>,
    download: Option<Download>,
}

struct Download {
    model: String,
    stop: Stop,
    what: Text,
    share: f64,
}

impl SettingsPane {
    pub fn reload(&mut self, home: &Path, host: &dyn Host) {
        self.models = host.models();
        let file = SettingsFile::read(home);
        self.fault = file.as_ref().err().cloned();
        self.file = file.unwrap_or_default();
    }

    pub fn start_download(&mut self, model: String, host: Arc<dyn Host>, sender: Sender<Message>) {
        if self.download.is_some() {
            return;
        }
        let stop = Stop::new();
        self.download =
            Some(Download { model: model.clone(), stop: stop.clone(), what: Text::default(), share: 0.0 });
        thread::spawn(move || {
            let result = host.download(&model, &|it| drop(sender.send(Message::Downloading(it))), &stop);
            // Pausing is no fault: the next download goes on from here.
            sender.send(Message::Downloaded(if stop.is_cancelled() { Ok(()) } else { result })).ok();
        });
    }

    pub fn note(&mut self, progress: Progress) {
        if let (Some(download), Progress::Working { what, done, total, .. }) = (&mut self.download, progress)
        {
            (download.what, download.share) = (what, turn::share(done, total));
        }
    }

    pub fn pause_download(&self) {
        self.download.iter().for_each(|download| download.stop.cancel());
    }

    pub fn end_download(&mut self) {
        self.download = None;
    }

    pub fn view(&self, lang: Lang) -> Value {
        let settings: Map<_, _> =
            self.file.entries().into_iter().map(|entry| (entry.key, entry.value)).collect();
        let model = |model: &ModelEntry| {
            let download = self.download.as_ref().filter(|download| download.model == model.name);
            json!({
                "name": model.name,
                "ready": model.is_ready,
                "downloadBytes": model.download_bytes,
                "memoryBytes": model.memory_bytes,
                "automatic": model.automatic.as_ref().map(|reason| reason.get(lang)),
                "working": download.map(|it| json!({ "what": it.what.get(lang), "share": it.share })),
            })
        };
        json!({
            "lang": if lang == Lang::Pt { "pt-PT" } else { "en" },
            "settings": settings,
            "fault": self.fault.as_ref().map(|fault| fault.0.get(lang)),
            "models": self.models.iter().map(model).collect::<Value>(),
        })
    }
}
