//! Every gesture, written once over a platform's low ports.

mod act;
mod click;
mod document;
mod editing;
mod gestures;
mod insertion;
mod key_rules;
mod look;
mod menus;
mod pointing;
mod saves;
mod session;
mod sheets;
mod subject;
mod typing;
mod values;
mod window_buttons;

pub use gestures::Gestures;
