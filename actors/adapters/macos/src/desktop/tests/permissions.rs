use std::time::{Duration, Instant};

use super::*;
use crate::system::Gauges;

/// Ploy.app, opened from the Finder.
fn as_an_app() -> Rig {
    let rig = Rig::new();
    let identity = &mut rig.mac.world().identity.clone();
    (identity.bundle_id, identity.bundle) = (Some("org.ploy".into()), Some("/Applications/Ploy.app".into()));
    identity.launched_in = identity.bundle_id.clone();
    rig.mac.world().identity = identity.clone();
    rig
}

#[test]
fn a_real_read_outranks_a_stale_answer() {
    let rig = Rig::new();
    for granted in [true, false] {
        rig.mac.world().granted = (granted, !granted);
        assert_eq!(rig.desktop.has_access(), Ok(granted));
    }
    assert!(
        rig.desktop.look(&Rig::editor(), &rig.stop).unwrap_err().0.en.contains("Accessibility, switch on")
    );
}

#[test]
fn too_old_a_system_is_named() {
    let (rig, ()) = Rig::with(|world, _| world.version = (13, 6));
    assert!(
        rig.desktop
            .has_access()
            .unwrap_err()
            .0
            .en
            .contains("needs macOS 14 or later to use apps, and this is macOS 13.6")
    );
}

#[test]
fn each_request_opens_its_own_page() {
    let rig = Rig::new();
    rig.desktop.request_access().and(rig.desktop.request_capture()).unwrap();
    let pages: Vec<_> = rig.log().iter().map(|line| line.rsplit('?').next().unwrap().to_owned()).collect();
    assert_eq!(pages, ["prompt", "Privacy_Accessibility", "prompt", "Privacy_ScreenCapture"]);
}

#[test]
fn only_a_differently_signed_copy_is_named() {
    let rig = as_an_app();
    rig.mac.world().program = Some(Arc::new(|_, arguments| match arguments[2] {
        "/Volumes/Old/Ploy.app" => Ok("# designated => cdhash H\"01\"\n".into()),
        _ => {
            Ok("host => anchor apple\ndesignated => identifier \"org.ploy\" and certificate leaf = H\"02\"\n"
                .into())
        }
    }));
    let signed = rig.desktop.signed_access().unwrap();
    rig.mac.world().copies = vec!["/Applications/Ploy.app".into(), "/Users/ana/Ploy.app".into()];
    assert_eq!(signed.other_copy(), None);
    rig.mac.world().copies.push("/Volumes/Old/Ploy.app".into());
    assert_eq!(signed.other_copy().as_deref(), Some("/Volumes/Old/Ploy.app"));
}

#[test]
fn a_reset_names_ploys_id_and_is_never_run_without_one() {
    let rig = as_an_app();
    rig.mac.world().program =
        Some(Arc::new(|program, arguments| Err(format!("{program} {}", arguments.join(" ")))));
    let fault = crate::permission::reset(&rig.mac).unwrap_err().0.en;
    assert!(
        fault.contains("(/usr/bin/tccutil reset Accessibility org.ploy)") && fault.contains("remove it"),
        "{fault}"
    );

    for (id, host) in [(" ", None), ("org.ploy", Some("com.apple.Terminal".into()))] {
        rig.mac.world().identity.bundle_id = Some(id.into());
        rig.mac.world().identity.launched_in = host;
        assert!(rig.desktop.signed_access().is_none());
        assert!(crate::permission::reset(&rig.mac).unwrap_err().0.en.contains("started from another app"));
    }
}

#[test]
fn reopening_waits_for_the_end_of_the_process_and_keeps_the_path_whole() {
    let (rig, disk) = (as_an_app(), Disk::new());
    let mut ploy = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let bundle = disk.path("It's $(Ploy).app");
    rig.mac.world().identity.pid = ploy.id();
    rig.mac.world().identity.bundle = Some(bundle.clone());
    rig.mac.world().program = Some(Arc::new(|program, arguments| {
        let script = arguments[1].replace("/usr/bin/open", "mkdir");
        crate::program::run(program, &[&["-c", &script], &arguments[2..]].concat(), Duration::from_secs(60))
    }));
    crate::permission::reopen(&rig.mac).unwrap();
    assert!(!bundle.exists());
    ploy.kill().and_then(|()| ploy.wait()).unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while !bundle.exists() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(25));
    }
}

#[test]
fn only_serious_heat_and_real_pressure_count() {
    let machine = |thermal_state, memory_pressure| {
        let (rig, ()) =
            Rig::with(|world, _| world.gauges = Gauges { thermal_state, memory_pressure, ..world.gauges });
        (rig.desktop.machine().hot, rig.desktop.machine().memory_pressure)
    };
    assert_eq!(
        [machine(1, Some(1)), machine(2, None), machine(0, Some(4))],
        [(false, false), (true, false), (false, true)]
    );
}
