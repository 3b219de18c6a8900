//! Pictures through the Screenshot portal, as on GNOME and KDE. It saves the whole screen in a file, which is removed as
//! soon as it has been read.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use image::RgbImage;
use ploy_ports::Pixels;
use ploy_runtime::screen::Rect;
use url::Url;
use zbus::Connection;

use crate::bus::{Bus, Options, request, text};

const INTERFACE: &str = "org.freedesktop.portal.Screenshot";
/// Longer than a picture takes. The first time the desktop asks the person, and the task goes on without one meanwhile.
const LIMIT: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Screenshots {
    /// A request is open, or was refused.
    is_barred: Arc<AtomicBool>,
}

impl Screenshots {
    pub fn may_ask(&self, bus: &Bus) -> bool {
        !self.is_barred.load(Ordering::SeqCst) && bus.has_portal(INTERFACE)
    }

    /// A part of `screens`, which is the area of them all.
    pub fn take(&self, bus: &Bus, screens: Rect, area: Rect) -> Option<Pixels> {
        if self.is_barred.swap(true, Ordering::SeqCst) {
            return None;
        }
        let ((done, file), connection, is_barred) =
            (mpsc::channel(), bus.connection.clone(), self.is_barred.clone());
        bus.spawn(async move {
            let bytes = saved(&connection).await;
            is_barred.store(bytes.is_none(), Ordering::SeqCst);
            done.send(bytes).ok();
        });
        let whole = image::load_from_memory(&file.recv_timeout(LIMIT).ok()??).ok()?;
        Some(cut(&whole.into_rgb8(), screens, area))
    }
}

async fn saved(connection: &Connection) -> Option<Vec<u8>> {
    let options = Options::from([("interactive", false.into())]);
    let results = request(connection, INTERFACE, "Screenshot", &("", options)).await.ok()??;
    let file = Url::parse(&text(&results, "uri")?).ok()?.to_file_path().ok()?;
    let bytes = std::fs::read(&file).ok();
    std::fs::remove_file(&file).inspect_err(|it| tracing::warn!("a screenshot stays: {it}")).ok();
    bytes
}

/// One pixel for each of the layout's units, and black past the screens.
fn cut(whole: &RgbImage, screens: Rect, area: Rect) -> Pixels {
    let scaled = |at: i32, length: i32, pixels: u32| {
        u32::try_from((i64::from(at) * i64::from(pixels)).checked_div_euclid(length.into())?).ok()
    };
    let colour = |x: u32, y: u32| {
        let x = scaled(area.x - screens.x + x.cast_signed(), screens.width, whole.width())?;
        whole.get_pixel_checked(
            x,
            scaled(area.y - screens.y + y.cast_signed(), screens.height, whole.height())?,
        )
    };
    let (width, height) = (area.width.unsigned_abs(), area.height.unsigned_abs());
    let part = RgbImage::from_fn(width, height, |x, y| colour(x, y).copied().unwrap_or([0; 3].into()));
    Pixels { width, height, rgb: part.into_raw() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_cut_in_the_layouts_units_and_is_black_past_the_screens() {
        let whole = RgbImage::from_fn(4, 4, |x, y| [1 + x as u8, 1 + y as u8, 9].into());
        let screens = Rect { x: 10, y: 0, width: 2, height: 2 };
        let part = cut(&whole, screens, Rect { x: 9, y: 1, width: 4, height: 1 });
        assert_eq!(part.rgb, [[0, 0, 0], [1, 3, 9], [3, 3, 9], [0, 0, 0]].concat());
    }
}
