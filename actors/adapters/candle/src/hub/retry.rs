//! Why a request to the hub failed, and whether to make it again.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use ploy_ports::Progress;
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};

use crate::job::{Job, STOP_CHECK};

/// In a row, with no new byte between them. Each pause is twice the last.
const MAX_RETRIES: u32 = 5;
const MAX_PAUSE: Duration = Duration::from_secs(60);

pub enum Setback {
    Refused { status: u16, retry_after: Option<Duration> },
    Network(ureq::Error),
}

impl Setback {
    /// The words for a hub that has the model, and can't send it now.
    pub fn passing_fault(&self, endpoint: &str) -> Option<Fault> {
        match self {
            Self::Refused { status: 429, .. } => Some(fault!(
                "{endpoint} is limiting requests from this address (HTTP 429). Wait a few minutes and try again: a download resumes where it stopped.",
                "{endpoint} está a limitar os pedidos deste endereço (HTTP 429). Espera uns minutos e tenta de novo: a transferência continua onde parou."
            )),
            Self::Refused { status: status @ (408 | 500..), .. } => Some(fault!(
                "{endpoint} is busy or down for now (HTTP {status}). Try again later: a download resumes where it stopped.",
                "{endpoint} está ocupado ou em baixo de momento (HTTP {status}). Tenta mais tarde: a transferência continua onde parou."
            )),
            _ => None,
        }
    }
}

pub struct Retries {
    first_pause: Duration,
    in_a_row: u32,
    has_reached: bool,
}

impl Retries {
    pub fn new(first_pause: Duration) -> Self {
        Self { first_pause, in_a_row: 0, has_reached: false }
    }

    pub fn note_progress(&mut self) {
        (self.in_a_row, self.has_reached) = (0, true);
    }

    /// Waits for the next try, or says that there is none. A computer that is offline is told so at once.
    pub fn wait(&mut self, setback: &Setback, job: Job) -> Result<bool, Fault> {
        let (may_pass, asked) = match setback {
            Setback::Refused { status, retry_after } => (matches!(status, 408 | 429 | 500..), *retry_after),
            Setback::Network(ureq::Error::Io(error)) => {
                let was_cut = [ErrorKind::UnexpectedEof, ErrorKind::ConnectionReset].contains(&error.kind());
                (self.has_reached || was_cut, None)
            }
            Setback::Network(_) => (self.has_reached, None),
        };
        let pause = asked.unwrap_or(self.first_pause * (1 << self.in_a_row));
        if !may_pass || self.in_a_row == MAX_RETRIES || pause > MAX_PAUSE {
            return Ok(false);
        }
        (self.in_a_row, self.has_reached) = (self.in_a_row + 1, true);
        let what = text!("Waiting to try the download again", "À espera para tentar de novo a transferência");
        (job.progress)(Progress::Working { what, done: 0, total: 0, bytes: false });
        let started = Instant::now();
        while started.elapsed() < pause {
            job.check()?;
            std::thread::sleep(STOP_CHECK.min(pause));
        }
        Ok(true)
    }
}
