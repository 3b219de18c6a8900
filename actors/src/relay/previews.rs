//! Pictures for the app's side panel. They are taken only while it is looking, and no task waits for one.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use ploy_ports::{Camera, Desktop, Viewer};
use ploy_runtime::event::{Event, Input, Reply};

use super::messages::{Preview, Report};
use crate::observer::photograph;

/// Where one task's pictures come from.
pub struct PreviewSources {
    pub desktop: Arc<dyn Desktop>,
    pub camera: Option<Box<dyn Camera>>,
}

impl PreviewSources {
    pub(super) fn film(&self, show: Option<impl Fn(Report) + Send + Sync + 'static>) {
        if let Some(camera) = &self.camera {
            camera.film(show.map(viewer));
        }
    }

    /// The marked screenshot, if the history's last step gave the model a new list of an app's window.
    pub(super) fn screen(&self, history: &[Report]) -> Option<Report> {
        let mut latest_first = history.iter().rev().filter_map(|report| match report {
            Report::Step(step) => Some(step),
            _ => None,
        });
        latest_first.clone().next()?.events.iter().find(|event| matches!(event, Event::Shown { .. }))?;
        let seen = latest_first.find_map(|step| match step.input()? {
            Input::Replied(_, Reply::Saw(seen)) => Some(seen),
            _ => None,
        })?;
        Some(Report::Shot(Preview::Screen, data_url("image/png", &photograph(&*self.desktop, seen)?.0)))
    }
}

fn viewer(show: impl Fn(Report) + Send + Sync + 'static) -> Viewer {
    Arc::new(move |jpeg| show(Report::Shot(Preview::Browser, data_url("image/jpeg", &jpeg))))
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
