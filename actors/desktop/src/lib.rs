//! Every gesture, written once over a platform's low ports.

mod act;
mod behind;
mod click;
mod desk;
mod document;
mod editing;
mod editor;
mod gestures;
mod insertion;
mod key_rules;
mod look;
mod menus;
mod notice;
mod pointing;
mod saves;
mod session;
mod sheets;
mod subject;
mod typing;
mod values;
mod window_buttons;

pub use gestures::Gestures;
