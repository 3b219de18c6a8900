//! Qwen points in thousandths of a picture's sides, and `click_at` takes pixels.

use ploy_runtime::screen::PictureFrame;
use ploy_runtime::tools::{RawCall, Spec};
use serde_json::Value;

const TOOL: &str = "click_at";
const WHOLE: f64 = 1000.0;

pub fn describe(tools: &mut [Spec]) {
    for tool in tools.iter_mut().filter(|tool| tool.name == TOOL) {
        tool.description = "Click a point of the last screenshot, with x and y from 0 to 1000. A last resort, for what has no number.";
    }
}

pub fn in_pixels(call: RawCall, frame: Option<PictureFrame>) -> RawCall {
    scaled(call, frame, |side| side / WHOLE)
}

pub fn in_thousandths(call: RawCall, frame: Option<PictureFrame>) -> RawCall {
    scaled(call, frame, |side| WHOLE / side)
}

fn scaled(call: RawCall, frame: Option<PictureFrame>, factor: fn(f64) -> f64) -> RawCall {
    let arguments = || {
        let frame = frame.filter(|_| call.name == TOOL)?;
        let point: Value = serde_json::from_str(&call.arguments).ok()?;
        let along =
            |axis: &str, side: u32| Some((point[axis].as_f64()? * factor(side.into())).round() as i64);
        Some(format!(r#"{{"x": {}, "y": {}}}"#, along("x", frame.width)?, along("y", frame.height)?))
    };
    arguments().map_or(call.clone(), |arguments| RawCall { arguments, ..call })
}
