//! Applies an event. It chooses nothing and refuses nothing, so any stored task loads under any rules.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::state::{Current, State, Task};
use crate::action::{Action, Performed};
use crate::card::{Answer, Card, option};
use crate::event::{Driver, Event, Finish, Input, Need, Original, Outcome, Reply, Step, Submission};
use crate::files::{FileAnswer, FileOperation};
use crate::gate::Verdict;
use crate::gate::confirmation::Approved;
use crate::ids::Timestamp;
use crate::model::{Data, Exchange, Turn};
use crate::route::Mode;
use crate::screen::search::TextAnswer;
use crate::screen::{RunningApp, Visibility};
use crate::text::Text;
use crate::tools::{CallProgress, Families};
use crate::view::result_notes;
use crate::web::Visit;
use crate::words::clip;

/// The most of what a model wrote beside its calls that it is given back.
const MAX_REMARK_CHARS: usize = 2_000;
/// Several chat templates insist that the model has spoken before the person does.
const BEFORE_STEERING: &str = "(The task is not over. Its next message adds to the request, or changes it.)";

pub fn evolve(state: &mut State, at: Timestamp, event: &Event) {
    let view_mark = matches!(event, Event::CallTaken { .. }).then(|| state.view_mark());
    let task = &mut state.task;
    task.attempts.track(event);
    match event {
        Event::Received(input) => state.absorb(at, input),
        Event::TaskStarted(route) | Event::ModeChanged(route) => {
            task.families |= route.families();
            // No words of the person's choose the tools of these drivers.
            task.families |= match task.driver {
                Some(Driver::Undo(_)) => Families::RESTORING,
                Some(Driver::Agent { .. } | Driver::Rerun(_)) if route.mode != Mode::Chat => {
                    Mode::Code.families()
                }
                _ => Families::empty(),
            };
            state.last_mode = Some(route.mode);
        }
        Event::Instructed(instructions) => task.instructions = instructions.0.as_str().into(),
        Event::Awaiting(ticket, need) => {
            task.ticket = *ticket;
            task.paused =
                task.need.replace(need.clone()).filter(|_| matches!(need, Need::Answer(Card::Permission(_))));
            if let (Need::Answer(Card::Approval(approval)), Some(current)) = (need, &mut task.current) {
                current.asked = task
                    .progress
                    .judged
                    .clone()
                    .map(|action| (approval.clone(), action, state.desktop.latest.clone()));
            }
        }
        Event::CallTaken { id, call } => {
            let raw = task.queue.pop_front().unwrap_or_default();
            let view_mark = view_mark.unwrap_or_default();
            let [remark, plan] = [&mut task.remark, &mut task.plan].map(std::mem::take);
            task.current = Some(Current {
                id: *id,
                remark,
                plan,
                raw,
                call: call.clone(),
                view_mark,
                ..Current::default()
            });
            task.progress = Default::default();
            task.actions = task.actions.saturating_add(1);
            state.calls = id.0;
        }
        Event::Judged { action, verdict } => {
            task.progress.judged = Some(action.clone());
            match verdict {
                Verdict::Ask(concern) => task.progress.concern.clone_from(concern),
                Verdict::Allow(_) => state.update_call(|current| current.is_allowed = true),
                Verdict::Deny => {}
            }
        }
        Event::CardAnswered { option, .. } => {
            if matches!(task.need, Some(Need::Answer(Card::Approval(_)))) {
                task.progress.approved = option != option::DENY;
            }
        }
        Event::CardRevised(_, card) => task.need = Some(Need::Answer(card.clone())),
        Event::CardWithdrawn(_) | Event::PlanUpdated(_) => {}
        Event::GrantedForTask(permission) => task.grants.push(*permission),
        Event::TransferAllowed(transfer) => state.history.allow(transfer.clone()),
        Event::AppChosen(app) => task.progress.chosen_app = Some(app.clone()),
        Event::ActionStarted { action, .. } => state.note_start(action),
        Event::ActionContinued(action) if task.progress.started.is_none() => state.note_start(action),
        Event::ActionContinued(_) => task.progress.held = None,
        Event::Recalled(url) => state.web.latest = state.web.held(url),
        Event::PageShown { back } => {
            let call = task.current.as_ref().and_then(|current| current.call.clone());
            let asked = call.as_ref().and_then(|call| call.goal(&state.context()).address.map(str::to_owned));
            state.web.show(*back, asked.as_deref());
            state.third_party = true;
        }
        Event::Shown { pinned } => {
            if let Some(now) = &state.desktop.latest {
                state.history.show(state.desktop.shown.as_deref(), now);
            }
            state.desktop.shown.clone_from(&state.desktop.latest);
            state.desktop.pinned = *pinned;
            state.third_party = true;
            let seen = state
                .desktop
                .latest
                .iter()
                .find(|seen| seen.app.pid != 0 && seen.visibility != Visibility::NotRunning);
            state.desktop.app = seen.map(|seen| seen.app.clone()).or(state.desktop.app.take());
        }
        Event::ActionFinished(finish) => state.file(finish),
        Event::Refreshed(view) => {
            task.stale = false;
            let shown = state.shown();
            let last_call = state.turns.iter_mut().rfind(|turn| matches!(***turn, Turn::Call(_)));
            if let Some(Turn::Call(exchange)) = last_call.map(Arc::make_mut) {
                (exchange.view, exchange.shown) = (view.0.clone(), shown);
            }
        }
        Event::Heeded(messages) => state.note_heeding(messages.join("\n")),
        Event::TaskSetAside => task.need = None,
        Event::TaskEnded { status, answer, .. } => {
            (task.need, task.end) = (None, Some(*status));
            // A follow-up must know why a task with no answer ended.
            let first_note = result_notes(event).first().map(|(_, note)| format!("({})", note.en));
            let said = first_note.filter(|_| answer.0.is_empty()).unwrap_or_else(|| answer.0.clone());
            state.turns.push(Arc::new(Turn::Answer(said)));
        }
    }
}

impl State {
    pub fn apply(&mut self, step: &Step) {
        step.events.iter().for_each(|event| evolve(self, step.at, event));
    }

    /// The state after these steps, which may span a conversation's tasks.
    pub fn fold<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let mut state = Self::default();
        steps.into_iter().for_each(|step| state.apply(step));
        state
    }

    fn update_call(&mut self, update: impl FnOnce(&mut Current)) {
        self.task.current.as_mut().map(update);
    }

    fn note_start(&mut self, action: &Action) {
        let progress = &mut self.task.progress;
        (progress.before, progress.page_before) = (self.desktop.latest.clone(), self.web.latest.clone());
        progress.started = Some(action.clone());
        let is_approved = progress.approved && progress.concern.is_some();
        if action.has_effect() {
            let approved = || Approved {
                action: action.clone(),
                screen: self.desktop.latest.clone(),
                page: self.web.latest.clone(),
            };
            self.task.just_approved = is_approved.then(approved).map(Arc::new);
        }
        if let Action::ChangeFiles(operation) = action {
            self.files.start(self.kept_id(), operation);
        }
        if let Action::Web(operation) = action {
            self.history.browse(&operation.act, &operation.site);
            self.web.start(&operation.act);
            if operation.saves {
                self.files.start_download(self.kept_id());
            }
        }
        if let (Some(gesture), Some(screen)) = (action.gesture(), &self.desktop.latest) {
            self.history.send(gesture, screen, self.platform(), is_approved, self.task.persons_words());
        }
    }

    fn note_heeding(&mut self, words: String) {
        self.web.trust_mut().hear(&words);
        self.history.hear(&words);
        let task = &mut self.task;
        task.heeded.push(words.as_str().into());
        // A call that was given up may be made again, and an approval no longer covers what follows from it.
        (task.unheard, task.trail, task.repeats, task.just_approved) = Default::default();
        self.turns.extend([Turn::Answer(BEFORE_STEERING.into()), Turn::Person(words)].map(Arc::new));
    }

    fn absorb(&mut self, at: Timestamp, input: &Input) {
        let task = &mut self.task;
        let was_working = !task.is_paused && !matches!(task.need, None | Some(Need::Answer(_) | Need::Model));
        if was_working && !matches!(input, Input::Resumed { .. }) {
            task.worked = task.worked.saturating_add(at.since(task.last_input));
        }
        task.last_input = at;
        match input {
            Input::Submitted(submission) => self.begin(at, submission),
            Input::Resumed { driver, rules } => {
                (task.driver, task.rules) = (Some(driver.clone()), rules.clone());
                (task.stale, task.stopping, task.just_approved) = (true, None, None);
                // They went back to the person, who may have changed their mind.
                task.unheard.clear();
                task.is_paused = false;
                // The choice of an app allows its opening, so it is void like any unused approval.
                (task.progress.approved, task.progress.chosen_app) = (false, None);
                self.update_call(|current| current.is_allowed = false);
            }
            Input::RulesChanged(rules) => task.rules = rules.clone(),
            Input::Paused(is_paused) => (task.is_paused, task.stale) = (*is_paused, task.stale || !is_paused),
            Input::Steered(steering) => {
                task.steered += 1;
                task.unheard.push(steering.clone());
            }
            Input::Stop(cause) => task.stopping = Some(*cause),
            Input::Replied(_, Reply::ModelReady(model)) => task.model = model.clone(),
            Input::Replied(_, Reply::Said(utterance)) => {
                task.queue = utterance.calls.iter().cloned().collect();
                (task.cut_off, task.stale, task.reply_repeats) = (utterance.cut_off, false, false);
                task.remark = clip(utterance.text.trim(), MAX_REMARK_CHARS);
                task.plan.clone_from(&utterance.plan);
                self.desktop.basis.clone_from(&self.desktop.shown);
                self.web.basis.clone_from(&self.web.shown);
            }
            Input::Replied(_, Reply::Saw(seen)) => {
                self.history.look(seen, task.persons_words());
                if matches!(&task.progress.started, Some(Action::Look(look)) if look.menus) {
                    self.history.show_menus(seen);
                }
                task.shows_a_file &= seen.picture.is_none();
                self.desktop.latest = Some(seen.clone());
            }
            Input::Replied(_, Reply::Read(excerpt)) => {
                task.progress.data = Data::Text(excerpt.clone());
                self.third_party = true;
                if let (Some(Action::Read { target, .. }), Some(screen)) =
                    (&task.progress.started, &self.desktop.latest)
                {
                    self.history.read(target, screen, &excerpt.text);
                }
            }
            Input::Replied(_, Reply::Document(answer)) => {
                task.progress.data = match answer.clone() {
                    TextAnswer::Matches(matches) => Data::Matches(matches),
                    TextAnswer::Styles(excerpt, runs) => Data::Styles(excerpt, runs),
                };
                self.third_party = true;
                if let (Some(Need::Document { element, .. }), Some(screen)) =
                    (&task.need, &self.desktop.latest)
                    && let Some(target) = screen.elements.iter().find(|it| it.handle == *element)
                {
                    self.history.read(target, screen, &answer.quoted());
                }
            }
            Input::Replied(_, Reply::Cells(cells)) if task.progress.started.is_some() => {
                task.progress.data = Data::Cells(cells.clone());
                self.third_party = true;
                if let (Some(Need::Cells(query)), Some(screen)) = (&task.need, &self.desktop.latest) {
                    self.history.read(&query.grid, screen, &cells.text());
                }
            }
            Input::Replied(_, Reply::Cells(cells)) => task.progress.former_cells = Some(cells.clone()),
            Input::Replied(_, Reply::Files(answer)) => {
                if let Some(Need::Files(query)) = &task.need {
                    self.third_party |= self.files.read(query, answer);
                    query
                        .texts_shown(answer)
                        .into_iter()
                        .for_each(|(path, texts)| self.history.read_file(path, texts));
                }
                task.shows_a_file |= **answer == FileAnswer::Picture;
                task.progress.data = Data::Files(answer.clone());
            }
            Input::Replied(_, Reply::Changed(changed)) => {
                // What is saved from a document reads as a plain file from then on.
                if let Some(Action::ChangeFiles(operation)) = &task.progress.started {
                    self.third_party |= matches!(&**operation, FileOperation::SaveTable { from, .. } if self.files.is_foreign(from));
                }
                changed
                    .texts_shown()
                    .into_iter()
                    .for_each(|(path, texts)| self.history.read_file(path, texts));
                task.progress.data = Data::Changed(changed.clone());
            }
            Input::Replied(_, Reply::Visited(Visit::Shown(page))) => self.web.latest = Some(page.clone()),
            // It is a new thing to judge, which no earlier answer covers.
            Input::Replied(_, Reply::Visited(Visit::Held { navigation, from }))
                if task.progress.started.is_some() =>
            {
                (task.progress.held, task.progress.approved) =
                    (Some((navigation.clone(), from.clone())), false);
                self.update_call(|current| current.asked = None);
            }
            Input::Replied(_, Reply::Performed(Performed::Deferred)) => {
                let CallProgress { chosen_app, concern, approved, .. } = std::mem::take(&mut task.progress);
                task.progress = CallProgress { chosen_app, concern, approved, ..CallProgress::default() };
                self.update_call(|current| (current.is_allowed, current.was_deferred) = (false, true));
            }
            Input::Replied(_, Reply::Performed(performed)) => {
                if let Performed::NoOption { options, .. } = performed {
                    task.progress.data = Data::Options(options.clone());
                }
                task.progress.performed = Some(performed.clone());
            }
            Input::Replied(_, Reply::Answered(answer @ (Answer::Option(words) | Answer::Words(words)))) => {
                // An option's words are the model's, and an agent may have filled in the form itself.
                if matches!(answer, Answer::Words(_)) && !matches!(task.driver, Some(Driver::Agent { .. })) {
                    self.web.trust_mut().hear(words);
                    self.history.hear(words);
                }
                if matches!(task.need, Some(Need::Answer(Card::Question { .. }))) {
                    task.progress.answer = Some(words.clone());
                }
            }
            Input::Replied(..) => {}
        }
    }

    fn begin(&mut self, at: Timestamp, submission: &Submission) {
        if let Some(left) = self.task.current.take().filter(|_| self.task.progress.started.is_some()) {
            let told = "Ploy was interrupted, so this may or may not have happened.".to_owned();
            self.remember(left, Outcome::Unknown, None, told, String::new());
        }
        self.third_party |= matches!(
            submission.driver,
            Driver::Agent { .. } | Driver::Rerun(Original { third_party: true, .. })
        );
        self.desktop.called_from = submission.scope.called_from.clone().map(|app| RunningApp { app, pid: 0 });
        self.web.begin_task(at);
        self.files.begin_task(&submission.scope);
        match &submission.driver {
            Driver::Agent { sites } => sites.iter().for_each(|site| self.web.trust_mut().name_site(site)),
            _ => self.web.trust_mut().hear(&submission.request),
        }
        self.turns.push(Arc::new(Turn::Person(submission.request.clone())));
        self.task = Task {
            submission: Some(Arc::new(submission.clone())),
            driver: Some(submission.driver.clone()),
            rules: submission.rules.clone(),
            last_input: at,
            // A late reply to the task before must not fit this one.
            ticket: self.task.ticket,
            ..Task::default()
        };
        self.history.begin_task(self.task.persons_words());
        self.history.is_undoing = self.is_undoing();
    }

    fn file(&mut self, finish: &Finish) {
        let mark = self.mark();
        let Some(current) = self.task.current.take() else { return };
        let mut attempts = std::mem::take(&mut self.task.attempts);
        attempts.finish(&self.context(), current.call.as_ref(), finish);
        let task = &mut self.task;
        task.attempts = attempts;
        // A model can heed a warning only in its next reply, so a reply counts once however many calls it has.
        let is_repeat = mark.is_some_and(|mark| task.trail.contains(&mark));
        task.repeats = if is_repeat { task.repeats + u32::from(!task.reply_repeats) } else { 0 };
        task.reply_repeats = is_repeat;
        task.trail.extend(mark);
        task.read_backs.extend(finish.read_back.clone().map(Arc::new));
        task.stale &= finish.view.0.is_empty();
        let is_of_files = current
            .call
            .as_ref()
            .is_some_and(|it| it.family().id().intersects(Families::FILES | Families::COMMANDS));
        self.remember(
            current,
            finish.outcome,
            is_of_files.then(|| finish.summary.0.clone()),
            finish.told.0.clone(),
            finish.view.0.clone(),
        );
    }

    fn remember(
        &mut self,
        current: Current,
        outcome: Outcome,
        summary: Option<Text>,
        told: String,
        view: String,
    ) {
        let Current { id, remark, plan, raw, call, .. } = current;
        let CallProgress { answer, data, started, performed, .. } = std::mem::take(&mut self.task.progress);
        if let Some(Action::ChangeFiles(operation)) = &started
            && !matches!(performed, Some(Performed::NotSent(_) | Performed::Stopped { .. }))
        {
            let command = if let FileOperation::Run(command) = &**operation { Some(command) } else { None };
            self.files.finish(command, if let Data::Changed(changed) = &data { Some(changed) } else { None });
        } else if let Data::Changed(downloaded) = &data {
            self.files.finish(None, Some(downloaded));
        }
        let shown = self.shown();
        self.turns.push(Arc::new(Turn::Call(Exchange {
            id,
            remark,
            plan,
            raw,
            call,
            outcome,
            summary,
            told,
            view,
            answer,
            data,
            shown,
        })));
    }

    /// A mark of all that the model can see. Marks are compared with each other, and never stored.
    fn view_mark(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        if let Some(screen) = &self.desktop.shown {
            (screen.app.pid, screen.window.as_ref().map(|window| &window.title)).hash(&mut hasher);
            for element in &screen.elements {
                let place = element.bounds.map(|area| (area.x, area.y));
                (&element.label, element.text(), element.flags.bits(), place, &element.caret)
                    .hash(&mut hasher);
            }
        }
        self.web.mark(&mut hasher);
        self.files.revision.hash(&mut hasher);
        hasher.finish()
    }

    /// A mark of the call in hand and of what it led to. Where Ploy can't see an effect, there is none.
    pub(super) fn mark(&self) -> Option<u64> {
        let current = self.task.current.as_ref()?;
        let is_blind =
            self.desktop.shown.as_ref().is_some_and(|screen| screen.visibility == Visibility::Undescribed);
        if is_blind && self.task.progress.performed.is_some() {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        let call = current.call.as_ref().map_or_else(|| current.raw.clone(), |call| call.to_raw());
        (call.name, call.arguments, &self.task.progress.answer, current.view_mark, self.view_mark())
            .hash(&mut hasher);
        Some(hasher.finish())
    }
}
