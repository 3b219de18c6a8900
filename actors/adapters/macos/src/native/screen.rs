//! Displays, and pictures of them.

use core_graphics::access::ScreenCaptureAccess;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::CGRect;
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;

use super::Native;
use crate::system::{Display, Screen, Shot};

pub(super) fn rect(CGRect { origin, size }: CGRect) -> Rect {
    let [x, y, width, height] =
        [origin.x, origin.y, size.width, size.height].map(|points| points.round() as i32);
    Rect { x, y, width, height }
}

impl Screen for Native {
    fn can_capture(&self) -> bool {
        ScreenCaptureAccess.preflight()
    }

    fn ask_to_capture(&self) {
        ScreenCaptureAccess.request();
    }

    /// This also connects the process to the window server, without which ScreenCaptureKit aborts.
    fn displays(&self) -> Result<Vec<Display>, Fault> {
        let ids = CGDisplay::active_displays().map_err(|code| {
            fault!(
                "macOS listed no displays (error {code}).",
                "O macOS não indicou nenhum ecrã (erro {code})."
            )
        })?;
        let describe = |id| {
            let display = CGDisplay::new(id);
            let density =
                display.display_mode().map(|mode| mode.pixel_width() as f64 / mode.width().max(1) as f64);
            Display { id, frame: rect(display.bounds()), pixels_per_point: density.unwrap_or(1.0) }
        };
        Ok(ids.into_iter().map(describe).collect())
    }

    #[cfg(not(feature = "screenshots"))]
    fn capture(&self, _: &Shot, _: &[u32]) -> Result<Vec<u8>, Fault> {
        Err(fault!(
            "This Ploy was built without screenshots. Install Xcode, and build it again.",
            "Este Ploy foi compilado sem capturas de ecrã. Instala o Xcode, e compila-o de novo."
        ))
    }

    #[cfg(feature = "screenshots")]
    fn capture(&self, shot: &Shot, shown: &[u32]) -> Result<Vec<u8>, Fault> {
        // The library would wait half a minute for a system that doesn't answer.
        const LIMIT: std::time::Duration = std::time::Duration::from_secs(5);
        let (shot, shown, (sender, receiver)) = (*shot, shown.to_vec(), std::sync::mpsc::channel());
        std::thread::spawn(move || sender.send(photograph(&shot, &shown).map_err(|error| error.to_string())));
        receiver.recv_timeout(LIMIT).map_err(|late| late.to_string()).flatten().map_err(|why| {
            fault!(
                "macOS took no picture ({why}). Check Screen Recording in System Settings › Privacy & Security, and \
                 reopen Ploy.",
                "O macOS não captou a imagem ({why}). Verifica a Gravação do ecrã em Definições do Sistema › \
                 Privacidade e segurança, e reabre o Ploy."
            )
        })
    }
}

#[cfg(feature = "screenshots")]
fn photograph(shot: &Shot, shown: &[u32]) -> Result<Vec<u8>, screencapturekit::error::SCError> {
    use screencapturekit::prelude::*;
    use screencapturekit::screenshot_manager::{CGImageExt, SCScreenshotManager};

    let content = SCShareableContent::get()?;
    let display = content.displays().into_iter().find(|display| display.display_id() == shot.display);
    let display = display.ok_or_else(|| SCError::DisplayNotFound(shot.display.to_string()))?;
    let apps = content.applications();
    let shown: Vec<_> = apps.iter().filter(|app| shown.contains(&(app.process_id() as u32))).collect();
    let filter =
        SCContentFilter::create().with_display(&display).with_including_applications(&shown, &[]).build()?;
    let Rect { x, y, width, height } = shot.source;
    let configuration = SCStreamConfiguration::new()
        .with_source_rect(screencapturekit::cg::CGRect::new(x.into(), y.into(), width.into(), height.into()))
        .with_width(shot.size.width as u32)
        .with_height(shot.size.height as u32)
        .with_scales_to_fit(true)
        .with_shows_cursor(false);
    SCScreenshotManager::capture_image(&filter, &configuration)?.rgba_data()
}
