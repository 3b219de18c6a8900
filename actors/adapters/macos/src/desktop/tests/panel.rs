use std::cell::RefCell;

use ploy_runtime::screen::Point;

use super::*;

const NUMBER: u32 = 999;
/// The panel's two places, which here lie over a list's first row and its tenth.
const PLACES: [Rect; 2] =
    [Rect { x: 0, y: 200, width: 460, height: 20 }, Rect { x: 0, y: 380, width: 460, height: 20 }];

thread_local! {
    /// A host is plain functions, which find their Mac here.
    static HOSTED: RefCell<Option<Mac>> = const { RefCell::new(None) };
}

struct Drawn(Mac);

impl Panel for Drawn {
    fn show(&self, action: &str) {
        self.0.world().log.push(action.to_owned());
    }

    fn show_paused(&self, _: bool) {}
}

fn draw(_: PanelWords, _: ploy_ports::OnPress) -> Option<Box<dyn Panel>> {
    let mac = HOSTED.with_borrow(Clone::clone)?;
    mac.world().surfaces.insert(0, Surface { number: NUMBER, pid: PLOY, layer: 25, bounds: PLACES[0] });
    Some(Box::new(Drawn(mac)))
}

fn avoid(point: Point) {
    let mac = HOSTED.with_borrow(Clone::clone).unwrap();
    let panel = &mut mac.world().surfaces[0];
    if panel.bounds.contains(point) {
        panel.bounds = PLACES[usize::from(panel.bounds == PLACES[0])];
    }
}

fn with_panel() -> (Rig, Box<dyn Panel>) {
    let (mut rig, _) = Rig::with(|world, window| world.file_list(window, 20));
    HOSTED.set(Some(rig.mac.clone()));
    rig.desktop = over(MacDesktop::on(rig.mac.clone(), Lang::En).with_panel(PanelHost { show: draw, avoid }));
    let words = PanelWords { heading: "Ploy".into(), stop: "Stop".into(), pause: None };
    let panel = rig.desktop.panel(words, Box::new(|_| {})).unwrap();
    (rig, panel)
}

#[test]
fn the_panel_makes_way_only_for_a_pointer_that_goes_under_it() {
    let (rig, _panel) = with_panel();
    for (label, place) in [("File 5.txt", 0), ("File 1.txt", 1), ("File 5.txt", 1), ("File 10.txt", 0)] {
        assert_eq!(rig.click(label), Performed::Sent);
        assert_eq!(rig.mac.world().surfaces[0].bounds, PLACES[place], "{label}");
    }
}

#[test]
fn a_drag_never_starts_or_drops_on_the_panel() {
    let (rig, _panel) = with_panel();
    assert_refused(rig.drag("File 10.txt", "File 1.txt"), "nothing was sent");
    assert_refused(rig.drag("File 1.txt", "File 10.txt"), "nothing was sent");
    assert!(rig.mac.world().events.is_empty());
    assert_eq!(rig.drag("File 5.txt", "File 1.txt"), Performed::Sent);
}

#[test]
fn the_panel_says_when_escape_cannot_be_heard() {
    let (rig, panel) = with_panel();
    panel.show("Typing");
    rig.mac.world().secure_input = true;
    panel.show("Clicking");
    assert_eq!(rig.log(), ["Typing", "Secure input is on, so Esc can't stop Ploy · Clicking"]);
}
