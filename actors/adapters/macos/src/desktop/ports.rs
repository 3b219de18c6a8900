//! All the ports together, and those parts of them that only need a permission.

use std::sync::Arc;

use ploy_ports::platform::{Answer, Capture, Conventions, DesktopPorts, TopLevel};
use ploy_ports::{Pixels, SignedAccess};
use ploy_runtime::ids::Platform;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;

use super::running::Running;
use super::state::MacDesktop;
use crate::system::System;
use crate::{permission, picture};

impl<S: System> MacDesktop<S> {
    pub fn ports(self) -> DesktopPorts {
        let mac = Arc::new(self);
        DesktopPorts {
            accessibility: mac.clone(),
            windows: mac.clone(),
            input: mac.clone(),
            person: mac.clone(),
            capture: mac.clone(),
            apps: mac,
            conventions: Conventions {
                platform: Platform::MacOs,
                menus_take_actions: true,
                input_is_paced: false,
                prefers_actions: false,
                launch_raises: true,
                manager_has_buttons: false,
            },
        }
    }
}

impl<S: System> Capture for MacDesktop<S> {
    fn can_capture(&self) -> bool {
        self.system.can_capture()
    }

    fn request_capture(&self) -> Answer<()> {
        Ok(permission::request_capture(&*self.system)?)
    }

    fn capture(&self, area: Rect, window: Option<&TopLevel>) -> Answer<Option<Pixels>> {
        let system = &*self.system;
        permission::check_version(system)?;
        let shown = Running::read(system)?.parts_of(window.map(|window| window.pid));
        Ok(system.can_capture().then(|| picture::take(system, area, &shown)).transpose()?)
    }
}

impl<S: System> SignedAccess for MacDesktop<S> {
    fn other_copy(&self) -> Option<String> {
        permission::other_copy(&*self.system)
    }

    fn reset(&self) -> Result<(), Fault> {
        permission::reset(&*self.system)
    }

    fn reopen(&self) -> Result<(), Fault> {
        permission::reopen(&*self.system)
    }
}
