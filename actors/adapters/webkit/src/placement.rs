//! Where the floating panel goes, in AppKit's points: from the main display's bottom left corner, upwards.

pub const PANEL_WIDTH: f64 = 460.0;
pub const PANEL_HEIGHT: f64 = 56.0;
/// From the screen's edge, and from a click.
const GAP: f64 = 8.0;

/// The part of a screen that the menu bar and the Dock leave free.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub bottom: f64,
    pub width: f64,
    pub height: f64,
}

/// The panel's bottom left corner.
pub type Corner = (f64, f64);

impl Area {
    pub fn top_place(self) -> Corner {
        (self.left + (self.width - PANEL_WIDTH) / 2.0, self.bottom + self.height - PANEL_HEIGHT - GAP)
    }

    /// Where the panel must move to, if it lies over a point. The point is in Quartz's terms, which
    /// count down from the top of the main display.
    pub fn place_clear_of(self, now: Corner, (x, y): (f64, f64), main_height: f64) -> Option<Corner> {
        let y = main_height - y;
        let is_covered = (now.0 - GAP..=now.0 + PANEL_WIDTH + GAP).contains(&x)
            && (now.1 - GAP..=now.1 + PANEL_HEIGHT + GAP).contains(&y);
        let top = self.top_place();
        is_covered.then(|| if y > self.bottom + self.height / 2.0 { (top.0, self.bottom + GAP) } else { top })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_panel_leaves_a_click_on_any_display() {
        let main = Area { left: 0.0, bottom: 70.0, width: 1440.0, height: 805.0 };
        assert_eq!(main.top_place(), (490.0, 811.0));
        assert_eq!(main.place_clear_of(main.top_place(), (720.0, 50.0), 900.0), Some((490.0, 78.0)));
        assert_eq!(main.place_clear_of(main.top_place(), (720.0, 800.0), 900.0), None);
        assert_eq!(main.place_clear_of(main.top_place(), (100.0, 50.0), 900.0), None);
        assert_eq!(main.place_clear_of((490.0, 78.0), (720.0, 800.0), 900.0), Some(main.top_place()));

        let above_left = Area { left: -1920.0, bottom: 900.0, width: 1920.0, height: 1055.0 };
        let moved = above_left.place_clear_of(above_left.top_place(), (-960.0, -1020.0), 900.0);
        assert_eq!(moved, Some((-1190.0, 908.0)));
    }
}
