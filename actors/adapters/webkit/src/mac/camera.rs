//! The live view of the tab, as WebKit's snapshots.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use block2::RcBlock;
use objc2::{AnyThread, MainThreadOnly};
use objc2_app_kit::{NSBitmapImageFileType, NSBitmapImageRep, NSImage};
use objc2_foundation::{NSData, NSDictionary, NSError, NSNumber};
use objc2_web_kit::{WKSnapshotConfiguration, WKWebView};
use ploy_ports::{Camera, Viewer};

/// In points, which is the page's width in pixels on a Retina display.
const WIDTH: f64 = crate::tab::VIEW_SIZE.0 / 2.0;

#[derive(Clone, Default)]
pub struct Snapshots(Arc<Mutex<Film>>);

#[derive(Default)]
struct Film {
    viewer: Option<Viewer>,
    /// The picture that the viewer has.
    last: Vec<u8>,
    is_taking: bool,
}

impl Camera for Snapshots {
    fn film(&self, viewer: Option<Viewer>) {
        *self.lock() = Film { viewer, ..Film::default() };
    }
}

impl Snapshots {
    fn lock(&self) -> MutexGuard<'_, Film> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes one, if somebody watches and the last has been dealt with.
    pub fn take(&self, view: &WKWebView) {
        {
            let mut film = self.lock();
            if film.viewer.is_none() || std::mem::replace(&mut film.is_taking, true) {
                return;
            }
        }
        let this = self.clone();
        let taken = RcBlock::new(move |image: *mut NSImage, _: *mut NSError| {
            // SAFETY: it is null, or an image that WebKit keeps alive during this call.
            let tiff =
                unsafe { image.as_ref() }.and_then(NSImage::TIFFRepresentation).map(|tiff| tiff.to_vec());
            let this = this.clone();
            // Neither the encoding nor the viewer may hold up the main thread.
            thread::spawn(move || objc2::rc::autoreleasepool(|_| this.show(tiff.and_then(jpeg))));
        });
        // SAFETY: this is the main thread, and WebKit copies the block. It calls it also if the view closes.
        unsafe {
            let wanted = WKSnapshotConfiguration::new(view.mtm());
            wanted.setSnapshotWidth(Some(&NSNumber::new_f64(WIDTH)));
            wanted.setAfterScreenUpdates(false);
            view.takeSnapshotWithConfiguration_completionHandler(Some(&wanted), &taken);
        }
    }

    /// A view with no page yet gives no picture, and the next tick tries again.
    fn show(&self, picture: Option<Vec<u8>>) {
        let mut film = self.lock();
        film.is_taking = false;
        if let Some((picture, viewer)) =
            picture.filter(|picture| *picture != film.last).zip(film.viewer.clone())
        {
            film.last.clone_from(&picture);
            drop(film);
            viewer(picture);
        }
    }
}

fn jpeg(tiff: Vec<u8>) -> Option<Vec<u8>> {
    let bitmap = NSBitmapImageRep::initWithData(NSBitmapImageRep::alloc(), &NSData::from_vec(tiff))?;
    // SAFETY: an empty dictionary holds no value of a wrong type.
    let jpeg = unsafe {
        bitmap.representationUsingType_properties(NSBitmapImageFileType::JPEG, &NSDictionary::new())
    };
    jpeg.map(|jpeg| jpeg.to_vec())
}
