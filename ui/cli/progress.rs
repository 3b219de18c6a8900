//! Draws a long job, such as a download, on standard error.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use ploy_ports::Progress;
use ploy_runtime::text::Lang;

use crate::output;

/// A bar on a terminal, and elsewhere a line for each tenth of the job.
pub struct Meter {
    lang: Lang,
    job: Mutex<Option<Job>>,
}

struct Job {
    what: String,
    bar: ProgressBar,
    tenths_told: Option<u64>,
}

impl Meter {
    pub fn new(lang: Lang) -> Self {
        Self { lang, job: Mutex::default() }
    }

    pub fn show(&self, progress: &Progress) {
        let Progress::Working { what, done, total, bytes } = progress else { return };
        let what = output::inert(what.get(self.lang));
        let mut current = self.job.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|job| job.what != what);
        let job = current.get_or_insert_with(|| Job::new(what, *total, *bytes));
        job.bar.set_position(*done);
        let tenths = (done * 10).checked_div(*total).unwrap_or(0);
        if job.bar.is_hidden() && job.tenths_told.replace(tenths) != Some(tenths) {
            let share = if *total == 0 { "…".to_owned() } else { format!(" {}%", tenths * 10) };
            output::print_error(&format!("{}{share}", job.what));
        }
    }

    /// Takes the bar off the screen.
    pub fn clear(&self) {
        self.job.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl Job {
    fn new(what: String, total: u64, bytes: bool) -> Self {
        let template = match bytes {
            _ if total == 0 => "{msg}…",
            true => "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}",
            false => "{msg} {wide_bar} {percent}%",
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_message(what.clone());
        Self { what, bar, tenths_told: None }
    }
}
