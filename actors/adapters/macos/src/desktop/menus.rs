//! Choosing from menus and selects.

use ploy_desktop::{REACTION_LIMIT, check_menu_path};
use ploy_ports::faults;
use ploy_runtime::action::Performed;
use ploy_runtime::screen::Element;
use ploy_runtime::screen::menu::{find_option, find_title, same_title};
use ploy_runtime::text::Fault;

use super::Visit;
use crate::ax::menus::{self, Item, titles};
use crate::system::System;

impl<S: System> Visit<'_, S> {
    pub(super) fn choose_menu(&mut self, path: &[String]) -> Result<Performed, Fault> {
        check_menu_path(path)?;
        // A menu that is open already is chosen from only if the path starts in it.
        let mut start = None;
        if let Some(open) = self.open_menu(None)? {
            if menus::items(&self.reader, &open)?.iter().any(|item| same_title(&item.title.text, &path[0])) {
                start = Some(open);
            } else {
                self.close(&open);
            }
        }
        let start = if start.is_some() { start } else { menus::bar(&self.reader)? };
        let mut opened = None;
        // Many apps fill a menu, and enable its items, only as it opens.
        let item = self
            .follow(start.as_ref(), path, None)
            .or_else(|_| self.follow(start.as_ref(), path, Some(&mut opened)));
        let chosen = item.and_then(|item| self.press(&item));
        if let (Err(_), Some(menu)) = (&chosen, opened) {
            self.close(&menu);
        }
        chosen
    }

    /// The item at the end of a path. With `opened`, the menus on the way are opened, and it gets the first.
    fn follow(
        &mut self,
        start: Option<&S::Element>,
        path: &[String],
        mut opened: Option<&mut Option<S::Element>>,
    ) -> Result<S::Element, Fault> {
        let first = start.map(|start| menus::items(&self.reader, start));
        let mut items = first.transpose()?.unwrap_or_default();
        let mut depth = 0;
        loop {
            let item = items.swap_remove(find_title(&titles(&items), &path[depth], &path[..depth])?).element;
            let Some(next) = path.get(depth + 1) else { return Ok(item) };
            let menu =
                menus::under(&self.reader, &item)?.ok_or_else(|| faults::not_a_menu(&path[depth], next))?;
            items = match &mut opened {
                Some(opened) => {
                    opened.get_or_insert(menu.clone());
                    self.press(&item)?;
                    self.await_items(|visit| Ok(menus::under(&visit.reader, &item)?))?.1
                }
                None => menus::items(&self.reader, &menu)?,
            };
            depth += 1;
        }
    }

    pub(super) fn set_option(&mut self, target: &Element, value: &str) -> Result<Performed, Fault> {
        let select = self.live(target)?;
        // Chromium describes the options of a select that is closed.
        let closed =
            menus::under(&self.reader, &select)?.map(|menu| menus::items(&self.reader, &menu)).transpose()?;
        if let Some(options) = closed.filter(|options| !options.is_empty()) {
            return self.press(&options[find_option(&titles(&options), value)?].element);
        }
        self.press(&select)?;
        let (menu, options) = self.await_items(|visit| visit.open_menu(Some(&select)))?;
        let chosen =
            find_option(&titles(&options), value).and_then(|index| self.press(&options[index].element));
        if let (Err(_), Some(menu)) = (&chosen, menu) {
            self.close(&menu);
        }
        chosen
    }

    /// Waits for a menu to show. It may fill late, so it must be seen twice alike.
    fn await_items(
        &mut self,
        find: impl Fn(&Self) -> Result<Option<S::Element>, Fault>,
    ) -> Result<(Option<S::Element>, Items<S>), Fault> {
        let (mut menu, mut items) = (None, Vec::new());
        self.wait_for(REACTION_LIMIT, |visit| {
            menu = find(visit)?;
            let Some(menu) = &menu else { return Ok(None) };
            let before = std::mem::replace(&mut items, menus::items(&visit.reader, menu)?);
            let shows = visit.reader.frame(menu)?.is_some();
            Ok((shows && !items.is_empty() && titles(&before) == titles(&items)).then_some(()))
        })?;
        Ok((menu, items))
    }

    /// A menu that is open outside the menu bar. It hangs from its control, from the focus or from the app.
    fn open_menu(&self, control: Option<&S::Element>) -> Result<Option<S::Element>, Fault> {
        let focus = self.reader.focus()?;
        for holder in control.into_iter().chain(&focus).chain([&self.reader.app]) {
            if let Some(menu) = menus::under(&self.reader, holder)?
                && self.reader.frame(&menu)?.is_some()
            {
                return Ok(Some(menu));
            }
        }
        Ok(None)
    }

    /// Also after a stop.
    fn close(&self, menu: &S::Element) {
        if let Err(error) = self.system.perform(menu, "AXCancel") {
            tracing::warn!("a menu was left open: {}", Fault::from(error));
        }
    }
}

type Items<S> = Vec<Item<<S as crate::system::Trees>::Element>>;
