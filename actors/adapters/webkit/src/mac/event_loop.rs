//! The main thread runs AppKit's event loop, and the jobs that other threads send it.

use std::collections::HashMap;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use objc2::MainThreadMarker;
use objc2_foundation::{NSActivityOptions, NSProcessInfo, ns_string};

use ploy_runtime::text::Fault;
use rustix::process::{Signal, getpid, kill_process};
use tao::event::{Event, StartCause, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy, EventLoopWindowTarget};
use tao::platform::macos::{ActivationPolicy, EventLoopExtMacOS};
use tao::platform::run_return::EventLoopExtRunReturn;

use super::faults::no_answer;
use super::floating::Floating;
use super::open_window::Shown;
use super::view::View;

/// The longest that another thread waits for the main one.
pub const ANSWER_LIMIT: Duration = Duration::from_secs(20);
/// How long tasks get to stop and be recorded when macOS ends the process.
const QUIT_LIMIT: Duration = Duration::from_secs(3);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// In the Dock, with a menu bar.
    App,
    /// In neither, and it never takes the focus.
    Command,
}

pub struct Stage {
    pub main: MainThreadMarker,
    pub views: HashMap<u64, View>,
    pub windows: HashMap<u64, Shown>,
    pub panels: HashMap<u64, Floating>,
}

pub type Target = EventLoopWindowTarget<Job>;
type Closure = Box<dyn FnOnce(&mut Stage, &Target) + Send>;

pub enum Job {
    Run(Closure),
    Exit,
}

static JOBS: OnceLock<EventLoopProxy<Job>> = OnceLock::new();

/// Ends the event loop, also when the work panics.
struct ExitOnDrop;

impl Drop for ExitOnDrop {
    fn drop(&mut self) {
        send(Job::Exit);
    }
}

/// Runs `work` on another thread, while this one serves the event loop. Call it once, from `main`.
pub fn with_event_loop<T: Send>(presence: Presence, work: impl FnOnce() -> T + Send) -> T {
    let main = MainThreadMarker::new().expect("the event loop belongs to the main thread");
    let mut events = EventLoopBuilder::with_user_event().build();
    events.set_activation_policy(match presence {
        Presence::App => ActivationPolicy::Regular,
        Presence::Command => ActivationPolicy::Accessory,
    });
    events.set_activate_ignoring_other_apps(presence == Presence::App);
    JOBS.get_or_init(|| events.create_proxy());
    // Ploy works while other apps are in front, which is when App Nap would slow it down.
    let _awake = NSProcessInfo::processInfo().beginActivityWithOptions_reason(
        NSActivityOptions::UserInitiatedAllowingIdleSystemSleep,
        ns_string!("Ploy runs tasks"),
    );
    let (views, windows, panels) = Default::default();
    let mut stage = Stage { main, views, windows, panels };

    thread::scope(|scope| {
        let (launched, is_launched) = mpsc::channel();
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let _exit = ExitOnDrop;
            // A keyboard monitor that is added before AppKit has launched upsets the delivery of events.
            if is_launched.recv_timeout(ANSWER_LIMIT).is_err() {
                tracing::warn!("AppKit did not launch");
            }
            work()
        });
        let worker = worker.expect("a new process can start a thread");
        let mut is_over = false;
        events.run_return(|event, target, flow| {
            match event {
                Event::NewEvents(StartCause::Init) => _ = launched.send(()),
                Event::UserEvent(Job::Run(job)) => job(&mut stage, target),
                Event::UserEvent(Job::Exit) => is_over = true,
                Event::WindowEvent { window_id, event: WindowEvent::CloseRequested, .. } => {
                    stage.windows.retain(|_, shown| shown.outlasts(window_id));
                }
                Event::Reopen { .. } => reopen(&stage),
                // Quit, or a log-out: the process exits as soon as this returns.
                Event::LoopDestroyed if !is_over => stop_work(|| worker.is_finished()),
                _ => {}
            }
            *flow = if is_over { ControlFlow::Exit } else { ControlFlow::Wait };
        });
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Every command that runs tasks stops them on SIGTERM.
fn stop_work(is_finished: impl Fn() -> bool) {
    let deadline = Instant::now() + QUIT_LIMIT;
    if kill_process(getpid(), Signal::TERM).is_ok() {
        while !is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
    }
}

fn send(job: Job) {
    if JOBS.get().is_none_or(|jobs| jobs.send_event(job).is_err()) {
        tracing::warn!("the main thread has no event loop");
    }
}

/// Jobs run in the order sent, and never inside one another. It doesn't wait.
pub fn on_main(job: impl FnOnce(&mut Stage, &Target) + Send + 'static) {
    send(Job::Run(Box::new(job)));
}

/// Waits for a job's result. The main thread must not call it.
pub fn ask_main<T: Send + 'static>(
    job: impl FnOnce(&mut Stage, &Target) -> T + Send + 'static,
) -> Result<T, Fault> {
    let (sender, answer) = mpsc::channel();
    on_main(move |stage, target| drop(sender.send(job(stage, target))));
    answer.recv_timeout(ANSWER_LIMIT).map_err(|_| no_answer())
}

/// The Finder and the Dock start no second Ploy, and tell the running one instead. With no window here,
/// this starts that second one, which shows the app or has its running copy do so.
fn reopen(stage: &Stage) {
    if let Some(shown) = stage.windows.values().next() {
        return shown.bring_forward();
    }
    thread::spawn(|| {
        let start = |program| Command::new(program).stdin(Stdio::null()).stdout(Stdio::null()).status();
        if let Err(error) = std::env::current_exe().and_then(start) {
            tracing::warn!("the app did not start: {error}");
        }
    });
}

/// Names something that lives on the main thread, for the threads that can't hold it.
pub fn new_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}
