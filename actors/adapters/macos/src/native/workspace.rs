//! Running apps, windows and LaunchServices. `NSWorkspace` and `NSRunningApplication` may be used from any
//! thread, and keep up to date only while the main thread's loop runs.

use std::path::{Path, PathBuf};
use std::ptr::{from_mut, null_mut};

use block2::RcBlock;
use core_foundation::base::CFTypeRef;
use core_foundation::dictionary::CFDictionary;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    copy_window_info, kCGNullWindowID, kCGWindowListExcludeDesktopElements, kCGWindowListOptionOnScreenOnly,
};
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication, NSWorkspace,
    NSWorkspaceOpenConfiguration,
};
use objc2_foundation::{NSArray, NSBundle, NSError, NSProcessInfo, NSString, NSURL};
use objc2_uniform_type_identifiers::UTType;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use super::screen::rect;
use super::{Native, cf};
use crate::system::{Gauges, Identity, Process, Surface, Workspace};

const MAX_ANCESTORS: usize = 64;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    fn CGSessionCopyCurrentDictionary() -> CFTypeRef;
}

/// Whether this process can reach a screen, which one started by a daemon or over SSH may not.
pub fn has_screen_session() -> bool {
    // SAFETY: it takes nothing, and Copy gives null or a dictionary that is ours.
    unsafe { cf::owned(CGSessionCopyCurrentDictionary()) }.is_some()
}

fn in_workspace<T>(work: impl FnOnce(&NSWorkspace) -> T) -> T {
    autoreleasepool(|_| work(&NSWorkspace::sharedWorkspace()))
}

fn path(url: Retained<NSURL>) -> Option<PathBuf> {
    url.to_file_path()
}

/// An app with no process of its own has the number -1.
fn pid(app: &NSRunningApplication) -> Option<u32> {
    app.processIdentifier().try_into().ok()
}

impl Workspace for Native {
    fn version(&self) -> (u32, u32) {
        let version = NSProcessInfo::processInfo().operatingSystemVersion();
        (version.majorVersion as u32, version.minorVersion as u32)
    }

    fn gauges(&self) -> Gauges {
        let (info, mut level, mut size) = (NSProcessInfo::processInfo(), 0_i32, size_of::<i32>());
        let name = c"kern.memorystatus_vm_pressure_level";
        // SAFETY: the name ends in a NUL, `size` is that of `level`, and no new value is given.
        let status = unsafe {
            libc::sysctlbyname(name.as_ptr(), from_mut(&mut level).cast(), &raw mut size, null_mut(), 0)
        };
        Gauges {
            memory_bytes: info.physicalMemory(),
            // Asking a system from before Low Power Mode would raise an exception.
            low_power_mode: objc2::available!(macos = 12.0) && info.isLowPowerModeEnabled(),
            thermal_state: info.thermalState().0,
            memory_pressure: (status == 0).then_some(level),
        }
    }

    fn identity(&self) -> Identity {
        let own = std::process::id();
        autoreleasepool(|_| {
            let bundle = NSBundle::mainBundle();
            Identity {
                pid: own,
                ancestors: std::iter::successors(parent(&own), parent).take(MAX_ANCESTORS).collect(),
                program: std::env::current_exe().and_then(std::fs::canonicalize).ok(),
                bundle_id: bundle.bundleIdentifier().map(|id| id.to_string()),
                bundle: path(bundle.bundleURL()),
                launched_in: std::env::var("__CFBundleIdentifier").ok(),
            }
        })
    }

    fn processes(&self) -> Vec<Process> {
        let describe = |app: Retained<NSRunningApplication>| {
            Some(Process {
                pid: pid(&app).filter(|_| !app.isTerminated())?,
                bundle_id: app.bundleIdentifier().map(|id| id.to_string()),
                bundle: app.bundleURL().and_then(path),
                program: app.executableURL().and_then(path),
                name: app.localizedName().map(|name| name.to_string()).unwrap_or_default(),
                regular: app.activationPolicy() == NSApplicationActivationPolicy::Regular,
            })
        };
        in_workspace(|workspace| workspace.runningApplications().iter().filter_map(describe).collect())
    }

    fn frontmost(&self) -> Option<u32> {
        in_workspace(|workspace| pid(&*workspace.frontmostApplication()?))
    }

    fn surfaces(&self) -> Result<Vec<Surface>, Fault> {
        let list = copy_window_info(
            kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements,
            kCGNullWindowID,
        );
        let list = list.ok_or_else(|| {
            fault!(
                "Ploy can't reach this Mac's screen. Run it in the session of the person who is logged in, not over SSH.",
                "O Ploy não chega ao ecrã deste Mac. Corre-o na sessão da pessoa que a tem iniciada, e não por SSH."
            )
        })?;
        Ok(cf::items(&list).filter_map(|window| surface(&window?.downcast_into()?)).collect())
    }

    fn activate(&self, pid: u32) {
        autoreleasepool(|_| {
            let (ploy, options) =
                (NSRunningApplication::currentApplication(), NSApplicationActivationOptions::empty());
            let app = NSRunningApplication::runningApplicationWithProcessIdentifier(pid as libc::pid_t);
            if !app.is_some_and(|app| {
                app.activateFromApplication_options(&ploy, options) || app.activateWithOptions(options)
            }) {
                tracing::debug!("macOS declined to activate process {pid}");
            }
        });
    }

    fn open_app(&self, bundle: &Path, arguments: &[&str], on_failure: Box<dyn Fn(String) + Send + Sync>) {
        in_workspace(|workspace| {
            let Some(url) = NSURL::from_directory_path(bundle) else {
                return on_failure(bundle.display().to_string());
            };
            let configuration = NSWorkspaceOpenConfiguration::configuration();
            configuration.setActivates(true);
            let arguments: Vec<_> = arguments.iter().map(|argument| NSString::from_str(argument)).collect();
            configuration.setArguments(&NSArray::from_retained_slice(&arguments));
            // AppKit copies the block, and calls it on a queue of its own.
            let done = RcBlock::new(move |_: *mut NSRunningApplication, error: *mut NSError| {
                // SAFETY: it is null on success, and otherwise lent for the length of the handler.
                if let Some(error) = unsafe { error.as_ref() } {
                    on_failure(error.localizedDescription().to_string());
                }
            });
            workspace.openApplicationAtURL_configuration_completionHandler(&url, &configuration, Some(&done));
        });
    }

    fn open_url(&self, url: &str) -> bool {
        in_workspace(|workspace| {
            NSURL::URLWithString(&NSString::from_str(url)).is_some_and(|url| workspace.openURL(&url))
        })
    }

    fn app_for_url(&self, url: &str) -> Option<PathBuf> {
        in_workspace(|workspace| {
            path(workspace.URLForApplicationToOpenURL(&*NSURL::URLWithString(&NSString::from_str(url))?)?)
        })
    }

    fn app_for_type(&self, type_identifier: &str) -> Option<PathBuf> {
        in_workspace(|workspace| {
            let kind = UTType::typeWithIdentifier(&NSString::from_str(type_identifier))?;
            path(workspace.URLForApplicationToOpenContentType(&kind)?)
        })
    }

    fn copies_of(&self, bundle_id: &str) -> Vec<PathBuf> {
        let id = NSString::from_str(bundle_id);
        in_workspace(|workspace| {
            workspace.URLsForApplicationsWithBundleIdentifier(&id).iter().filter_map(path).collect()
        })
    }
}

/// Nothing for a window that is wholly transparent. The keys are the values of the `kCGWindow…` constants.
fn surface(window: &CFDictionary) -> Option<Surface> {
    let get = |key: &str| cf::entry(window, key);
    let number = |key| cf::number(&get(key)?);
    number("kCGWindowAlpha").filter(|&alpha| alpha > 0.0)?;
    Some(Surface {
        number: number("kCGWindowNumber")? as u32,
        pid: number("kCGWindowOwnerPID")? as u32,
        layer: number("kCGWindowLayer")? as i64,
        bounds: rect(CGRect::from_dict_representation(&get("kCGWindowBounds")?.downcast_into()?)?),
    })
}

/// The short record is given for any user's process, which matters because a terminal's `login` is root's.
fn parent(pid: &u32) -> Option<u32> {
    let size = size_of::<libc::proc_bsdshortinfo>() as i32;
    // SAFETY: the record is plain numbers, for which zeros are valid, and the size given is its own.
    let (written, record) = unsafe {
        let mut record: libc::proc_bsdshortinfo = std::mem::zeroed();
        (
            libc::proc_pidinfo(
                *pid as i32,
                libc::PROC_PIDT_SHORTBSDINFO,
                0,
                from_mut(&mut record).cast(),
                size,
            ),
            record,
        )
    };
    (written == size && record.pbsi_ppid > 1).then_some(record.pbsi_ppid)
}
