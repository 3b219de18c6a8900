//! An editor, a list and a calculator, shaped as TextEdit, the Finder and Calculator describe themselves.

use ploy_runtime::screen::sheet::formula::ONE_HALF;

use super::{CALCULATOR, EDITOR, Id, World, reaction, rect};
use crate::system::Value;

impl World {
    /// A menu in the bar or in another menu. It has a size only once its title is pressed.
    pub fn menu(&mut self, parent: Id, title: &str) -> Id {
        let role =
            if self.get(parent, "AXRole").text() == "AXMenuBar" { "AXMenuBarItem" } else { "AXMenuItem" };
        let item = self.add(parent, role, title);
        let menu = self.add(item, "AXMenu", "");
        self.on_press(item, move |world| {
            world.number(item, "AXSelected", 1);
            world.place(menu, rect(0, 24, 200, 300));
        });
        menu
    }

    pub fn command(
        &mut self,
        menu: Id,
        title: &str,
        key: &str,
        react: impl Fn(&mut World) + Send + Sync + 'static,
    ) -> Id {
        let item = self.add(menu, "AXMenuItem", title);
        self.text(item, "AXMenuItemCmdChar", key);
        self.on_press(item, react)
    }

    pub fn menu_bar(&mut self, app: Id) -> Id {
        let bar = self.add(app, "AXMenuBar", "");
        self.set(app, "AXMenuBar", Value::Element(bar));
        bar
    }

    /// The editor with its menus and no window.
    pub fn editor(&mut self) -> Id {
        let app = self.start(EDITOR, "com.apple.TextEdit");
        let bar = self.menu_bar(app);
        let apple = self.menu(bar, "Apple");
        self.command(apple, "Tax return.pdf", "", |_| {});
        let file = self.menu(bar, "File");
        self.command(file, "New", "N", move |world| _ = world.document(app, "Untitled"));
        self.add(file, "AXMenuItem", "");
        self.command(file, "Close", "W", move |world| world.ask_to_save(app));
        self.command(file, "Quit", "Q", |world| world.log.push("quit".into()));
        let edit = self.menu(bar, "Edit");
        self.command(edit, "Undo", "Z", |world| _ = world.text(world.focused().unwrap(), "AXValue", ""));
        self.command(edit, "Select All", "A", |world| {
            let focus = world.focused().unwrap();
            world.parts[focus].all_selected = true;
        });
        app
    }

    /// A new window, and its text area, which has the focus.
    pub fn document(&mut self, app: Id, title: &str) -> (Id, Id) {
        let window = self.window(app, title);
        let scroller = self.add(window, "AXScrollArea", "");
        let text = self.add_showing(scroller, "AXTextArea", "");
        self.place(text, rect(100, 130, 600, 370));
        (window, self.focus(text))
    }

    /// The editor as it starts: on its Open panel, which no shortcut gets past.
    pub fn editor_on_its_panel(&mut self) {
        let app = self.editor();
        let (bar, panel) = (self.get(app, "AXMenuBar"), self.window(app, "Open"));
        self.set(app, "AXMenuBar", Value::Missing);
        self.text(panel, "AXIdentifier", "open-panel");
        let button = self.add(panel, "AXButton", "New Document");
        self.text(button, "AXIdentifier", "NewDocumentButton");
        self.on_press(button, move |world| {
            world.remove(panel);
            world.set(app, "AXMenuBar", bar.clone());
            world.document(app, "Untitled");
        });
    }

    /// As in rich text, where a dash that starts a line starts a list.
    pub fn make_lists_in(&mut self, text: Id) {
        self.on_key = Some(reaction(move |world| {
            let listed = format!("\n{}", world.value(text)).replace("\n- ", "\n\t⁃\t");
            world.text(text, "AXValue", &listed[1..]);
        }));
    }

    pub fn ask_to_save(&mut self, app: Id) {
        let window = self.get(app, "AXMainWindow").element().unwrap();
        let sheet = self.add(window, "AXSheet", "");
        self.place(sheet, rect(200, 130, 400, 200));
        self.add_showing(sheet, "AXStaticText", "Do you want to keep this new document?");
        let [delete, save] = ["Delete", "Save"].map(|title| self.add(sheet, "AXButton", title));
        self.on_press(delete, move |world| world.remove(window));
        self.set(sheet, "AXDefaultButton", Value::Element(save));
        self.set(app, "AXFocusedWindow", Value::Element(sheet));
        self.focus(save);
    }

    /// A table with "File 1.txt" and so on, of which ten show at 100,200. It gives its scroll bar and its cells.
    pub fn file_list(&mut self, window: Id, count: usize) -> (Id, Vec<Id>) {
        const ROW_HEIGHT: i32 = 20;
        let area = self.add(window, "AXScrollArea", "");
        self.place(area, rect(100, 200, 300, 10 * ROW_HEIGHT));
        let (table, bar) = (self.add(area, "AXOutline", ""), self.add(area, "AXScrollBar", ""));
        self.set(area, "AXVerticalScrollBar", Value::Element(bar));
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        for index in 0..count {
            rows.push(self.add(table, "AXRow", ""));
            self.number(rows[index], "AXIndex", index as f64);
            cells.push(self.add(rows[index], "AXCell", ""));
            self.add_showing(cells[index], "AXTextField", &format!("File {}.txt", index + 1));
        }
        *self.list(table, "AXRows") = rows.clone();
        let placed = cells.clone();
        let lay_out = reaction(move |world| {
            let top = (world.get(bar, "AXValue").number().unwrap() * (count - 10) as f64).round() as usize;
            *world.list(table, "AXVisibleRows") = rows[top..top + 10].to_vec();
            for (index, &cell) in (0..).zip(&placed) {
                world.place(cell, rect(100, 200 + (index - top as i32) * ROW_HEIGHT, 300, ROW_HEIGHT));
            }
        });
        self.number(bar, "AXValue", 0);
        lay_out(self).unwrap();
        self.parts[bar].on_set = Some(lay_out);
        (bar, cells)
    }

    /// A sheet of empty cells, with a decimal comma. What is typed goes to the selected cell at Return.
    pub fn sheet(&mut self, window: Id, rows: u32, columns: u32) -> (Id, Vec<Id>) {
        let canvas = self.add(window, "AXLayoutArea", "");
        let (table, mut cells) = (self.add_showing(canvas, "AXTable", ""), Vec::new());
        for row in 0..rows {
            let line = self.add(table, "AXRow", "");
            ["AXRows", "AXVisibleRows"].into_iter().for_each(|list| self.list(table, list).push(line));
            for column in 0..columns {
                let cell = self.add_showing(line, "AXCell", "");
                self.set(cell, "AXRowIndexRange", Value::Pair(row.into(), 1.0));
                cells.push(self.set(cell, "AXColumnIndexRange", Value::Pair(column.into(), 1.0)));
            }
        }
        self.parts[table].on_set = Some(reaction(|_| {}));
        self.on_key = Some(reaction(move |world| {
            if let Some(entry) = world.value(table).strip_suffix('\n') {
                let cell = world.list(table, "AXSelectedCells")[0];
                world.text(cell, "AXValue", if entry == ONE_HALF { "0,5" } else { entry });
                world.text(table, "AXValue", "");
            }
        }));
        (table, cells)
    }

    /// It adds. As in the real one, the last sum shows above the result, whose direction is marked.
    pub fn calculator(&mut self) {
        let app = self.start(CALCULATOR, "com.apple.calculator");
        let window = self.window(app, "");
        let [last_sum, display] = ["StandardResultView", "StandardInputView"].map(|identifier| {
            let view = self.add(window, "AXScrollArea", "");
            self.text(view, "AXIdentifier", identifier);
            self.add_showing(view, "AXStaticText", "")
        });
        self.focus(display);
        for digit in 0..10 {
            let button = self.add(window, "AXButton", "");
            self.text(button, "AXDescription", &digit.to_string());
            self.on_press(button, move |world| {
                _ = world.text(display, "AXValue", &format!("{}{digit}", world.value(display)))
            });
        }
        self.on_key = Some(reaction(move |world| {
            if let Some(sum) = world.value(display).strip_suffix('=') {
                let total: u32 = sum.split('+').map(|term| term.parse::<u32>().unwrap()).sum();
                world.text(last_sum, "AXValue", sum);
                world.text(display, "AXValue", &format!("\u{200e}{total}"));
            }
        }));
    }
}
