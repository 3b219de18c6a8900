//! Apple's error codes, from NSURLError.h and WebKitErrors.h.

use ploy_ports::LoadFailure;

use super::protocol::Error;

pub fn failure(error: &Error) -> LoadFailure {
    match (error.domain.as_str(), error.code) {
        // Cancelled; interrupted by a policy; handed to the media player.
        ("NSURLErrorDomain", -999) | ("WebKitErrorDomain", 102 | 204) => LoadFailure::Abandoned,
        ("NSURLErrorDomain", -1004) => LoadFailure::Refused,
        ("NSURLErrorDomain", -1003 | -1006) => LoadFailure::NoSuchHost,
        ("NSURLErrorDomain", -1204..=-1201) => LoadFailure::Certificate,
        (domain, code) => LoadFailure::Other(format!("{} {domain} {code}", error.description)),
    }
}
