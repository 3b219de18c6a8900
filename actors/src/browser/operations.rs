//! The steps of each kind of page operation.

use std::sync::Arc;

use ploy_ports::{Order, Ruling, Stop};
use ploy_runtime::files::name_of;
use ploy_runtime::web::{Page, PageAction, PageOperation, Visit, address};

use super::acts::CLICK_EFFECT;
use super::execution::{Execution, Following};
use super::faults;
use super::tab::Tab;

impl Tab {
    pub fn run(&mut self, operation: &PageOperation, stop: &Stop) -> Visit {
        self.saves = operation.saves;
        let ended = self.carry_out(operation, stop);
        self.upload = Vec::new();
        self.allow_loads(&operation.clearance.without_forms(), None);
        match ended {
            _ if stop.is_cancelled() => {
                self.engine.order(Order::Halt);
                Visit::Stopped
            }
            Ok(page) => Visit::Shown(Arc::new(page)),
            Err(visit) => visit,
        }
    }

    fn carry_out(&mut self, operation: &PageOperation, stop: &Stop) -> Result<Page, Visit> {
        let (held, held_form) = (self.held.take(), self.held_form.take());
        if let (Some((hold, url)), PageAction::Follow(navigation)) = (&held, &operation.act)
            && *url == navigation.url
        {
            let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
            execution.let_go(hold.clone(), navigation);
            return execution.read(true);
        }
        if let Some((hold, navigation)) = self.held_load.take() {
            if operation.act == PageAction::Follow(navigation) {
                self.watch_step(None);
                self.engine.order(Order::Rule(hold, Ruling::Proceed));
                let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
                execution.has_acted = true;
                execution.await_effect(CLICK_EFFECT)?;
                return execution.read(true);
            }
            self.engine.order(Order::Rule(hold, Ruling::Cancel));
        }
        if let Some((hold, _)) = held {
            self.engine.order(Order::Rule(hold, Ruling::Cancel));
            self.document.iter_mut().for_each(|document| document.is_parsing = false);
        }

        // While nobody was looking the page may have tried to leave, which only a reading goes along with.
        let is_reading = matches!(operation.act, PageAction::Read(_));
        let mut execution = Execution::new(
            self,
            &operation.clearance,
            if is_reading { Following::Cleared } else { Following::None },
            stop,
        );
        execution.catch_up();
        if is_reading && execution.tab.document.is_some() {
            return execution.read(false);
        }
        if self.news.is_none() {
            self.open(stop).map_err(Visit::Failed)?;
        }

        let may_submit = self.lets_submit(operation);
        let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
        let (mut typed, mut has_moved) = (None, true);
        match &operation.act {
            PageAction::Search { engine, phrase } => {
                return Err(self.search(engine, phrase, &operation.clearance, stop));
            }
            PageAction::Open(url) | PageAction::Read(url) => {
                execution.load(address::parse(url).map_err(Visit::Failed)?.as_str())
            }
            PageAction::Follow(navigation) if held_form.as_ref() == Some(navigation) => {
                execution.release()?
            }
            PageAction::Follow(_) => return Err(Visit::Failed(faults::changed())),
            PageAction::Click(target) => execution.click(target, may_submit)?,
            PageAction::Upload { target, path, .. } => execution.upload(target, name_of(path))?,
            PageAction::Hover(target) => execution.hover(target)?,
            PageAction::Type { target, text, submit, old } => {
                // A step begins with its Return. What the keys before that set off is not its sending.
                let step = execution.tab.step.clone();
                execution.tab.watch_step(None);
                execution.type_over(target, old.as_ref(), text, may_submit && step.is_none())?;
                execution.tab.watch_step(step);
                if !submit {
                    // A page may put its old text back a moment later.
                    let page = execution.read(true)?;
                    return Ok(Page { typed: execution.typed_text()?, ..page });
                }
                typed = execution.submit(target, old.as_ref(), text, may_submit)?;
            }
            PageAction::Select { target, phrase } => {
                execution.select(target, &phrase.stretch(target).map_err(Visit::Failed)?)?
            }
            PageAction::Scroll(direction) => has_moved = execution.scroll(None, *direction)?,
            PageAction::ScrollAt { target, direction } => {
                has_moved = execution.scroll(Some(target), *direction)?
            }
        }
        Ok(Page { typed, is_unmoved: !has_moved, ..execution.read(true)? })
    }
}
