//! A picture of an area that may lie over several displays, each with its own density.

use ploy_ports::Pixels;
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;

use crate::system::{Display, PixelSize, Screen, Shot};

/// Twice what a model is shown, which is enough to shrink from.
const MAX_SIDE_PIXELS: f64 = 2880.0;

/// Whatever lies on no display is black.
pub fn take(screen: &impl Screen, area: Rect, shown: &[u32]) -> Result<Pixels, Fault> {
    let (size, shots) = plan(area, &screen.displays()?);
    if shots.is_empty() {
        return Err(fault!("The window is on no display.", "A janela não está em nenhum ecrã."));
    }
    let mut rgb = vec![0; size.width * size.height * 3];
    for shot in shots {
        let rgba = screen.capture(&shot, shown)?;
        if rgba.len() != shot.size.width * shot.size.height * 4 {
            return Err(fault!(
                "macOS gave a picture of another size than was asked for.",
                "O macOS deu uma imagem de tamanho diferente do pedido."
            ));
        }
        let (left, top) = shot.corner;
        for (from, to) in
            rgba.chunks_exact(shot.size.width * 4).zip(rgb.chunks_exact_mut(size.width * 3).skip(top))
        {
            for (from, to) in from.chunks_exact(4).zip(to.chunks_exact_mut(3).skip(left)) {
                to.copy_from_slice(&from[..3]);
            }
        }
    }
    Ok(Pixels { width: size.width as u32, height: size.height as u32, rgb })
}

/// The whole picture has one density, that of the finest display which shows some of it.
fn plan(area: Rect, displays: &[Display]) -> (PixelSize, Vec<Shot>) {
    let parts = || displays.iter().filter_map(|display| Some((display, display.frame.overlap(area)?)));
    let finest = parts().map(|(display, _)| display.pixels_per_point).fold(1.0, f64::max);
    let scale = finest.min(MAX_SIDE_PIXELS / f64::from(area.width.max(area.height).max(1)));
    let pixels = |points: i32| (f64::from(points) * scale).round() as usize;
    let shots = parts().map(|(display, part)| {
        let (across, down) = (part.x - area.x, part.y - area.y);
        let corner = (pixels(across), pixels(down));
        let (width, height) = (pixels(across + part.width) - corner.0, pixels(down + part.height) - corner.1);
        let source = Rect { x: part.x - display.frame.x, y: part.y - display.frame.y, ..part };
        Shot { display: display.id, source, size: PixelSize { width, height }, corner }
    });
    let shots = shots.filter(|shot| shot.size.width > 0 && shot.size.height > 0).collect();
    (PixelSize { width: pixels(area.width), height: pixels(area.height) }, shots)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::pretend::{Mac, rect, seeded};

    /// A Retina laptop, with a plain display above and to the left of it.
    fn two_displays() -> Vec<Display> {
        vec![
            Display { id: 1, frame: rect(0, 0, 1440, 900), pixels_per_point: 2.0 },
            Display { id: 2, frame: rect(-1920, -200, 1920, 1080), pixels_per_point: 1.0 },
        ]
    }

    #[test]
    fn a_display_is_asked_in_its_own_points_for_its_own_pixels() {
        let asked = |area| {
            plan(area, &two_displays())
                .1
                .iter()
                .map(|shot| (shot.display, shot.source, shot.size.width))
                .collect::<Vec<_>>()
        };
        assert_eq!(asked(rect(500, 300, 400, 200)), [(1, rect(500, 300, 400, 200), 800)]);
        assert_eq!(asked(rect(-1000, -100, 400, 200)), [(2, rect(920, 100, 400, 200), 400)]);
    }

    #[test]
    fn a_window_over_two_displays_and_an_edge_is_one_picture() {
        let mac = Mac::new();
        mac.world().displays = two_displays();
        let picture = take(&mac, rect(-10, -10, 30, 30), &[]).unwrap();
        assert_eq!((picture.width, picture.height), (60, 60));
        // The pretend displays are filled with their ids.
        let shade = |x: usize, y: usize| picture.rgb[(y * 60 + x) * 3];
        assert_eq!(
            [shade(19, 0), shade(20, 19), shade(19, 59), shade(20, 20), shade(59, 59)],
            [2, 0, 2, 1, 1]
        );
        assert!(take(&mac, rect(5000, 0, 30, 30), &[]).unwrap_err().0.en.contains("no display"));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_shot_lies_inside_a_picture_of_bounded_size(
            x in -4000..4000, y in -4000..4000, width in 0..20_000, height in 0..20_000,
        ) {
            let (size, shots) = plan(rect(x, y, width, height), &two_displays());
            prop_assert!(size.width.max(size.height) <= 2880);
            for shot in shots {
                prop_assert!(shot.corner.0 + shot.size.width <= size.width);
                prop_assert!(shot.corner.1 + shot.size.height <= size.height);
                prop_assert!(shot.source.x >= 0 && shot.source.y >= 0);
            }
        }
    }
}
