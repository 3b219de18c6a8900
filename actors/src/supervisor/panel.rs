//! Keeps the floating panel told, from the task's first use of another app until it is over.

use ploy_ports::{Panel, PanelButton, PanelWords};
use ploy_runtime::action::Action;
use ploy_runtime::event::{Event, Input, Need, Step, StopCause};
use ploy_runtime::text;
use ploy_runtime::tools::describe;
use ploy_runtime::words::one_line;
use ractor::ActorRef;

use crate::control;
use crate::environment::Environment;
use crate::protocol::ToSupervisor;
use crate::stopper::Stopper;

#[derive(Default)]
pub enum PanelState {
    #[default]
    NotYet,
    /// It holds none where the desktop couldn't show one, which is no reason to fail a task.
    Opened(Option<Box<dyn Panel>>),
}

impl PanelState {
    pub fn follow(
        &mut self,
        step: &Step,
        is_paused: bool,
        env: &Environment,
        stopper: &Stopper,
        supervisor: &ActorRef<ToSupervisor>,
    ) {
        let uses_an_app = matches!(
            step.intent(),
            Some(Action::Desktop(_) | Action::Look(_) | Action::Read { .. } | Action::ReadCells(_))
        );
        if uses_an_app && matches!(self, Self::NotYet) {
            *self = Self::Opened(open(env, stopper.clone(), supervisor.clone()));
        }
        let Self::Opened(Some(panel)) = self else { return };
        let action = step.events.iter().rev().find_map(|event| match event {
            _ if is_paused => Some(text!("Paused. The computer is yours", "Em pausa. O computador é teu")),
            Event::Awaiting(_, Need::Answer(_)) => {
                Some(text!("Waiting for your answer", "À espera da tua resposta"))
            }
            Event::ActionStarted { action, .. } => Some(describe(action)),
            Event::CardAnswered { .. } | Event::Received(Input::Paused(false)) => {
                Some(text!("Thinking…", "A pensar…"))
            }
            _ => None,
        });
        if let Some(action) = action {
            panel.show_paused(is_paused);
            panel.show(&one_line(action.get(env.lang)));
        }
    }
}

fn open(env: &Environment, stopper: Stopper, supervisor: ActorRef<ToSupervisor>) -> Option<Box<dyn Panel>> {
    let words = PanelWords {
        heading: text!("Ploy is using the computer", "O Ploy está a usar o computador")
            .get(env.lang)
            .to_owned(),
        stop: text!("Stop", "Parar").get(env.lang).to_owned(),
        pause: Some(
            [text!("Pause", "Pausar"), text!("Resume", "Retomar")].map(|it| it.get(env.lang).to_owned()),
        ),
    };
    let home = env.home.clone();
    let on_press = move |button| match button {
        PanelButton::Pause => drop(supervisor.cast(ToSupervisor::Pause(None))),
        PanelButton::Stop => {
            // The queued tasks go first, so that none gets its turn meanwhile.
            control::stop_all(&home).ok();
            stopper.stop(StopCause::Command);
        }
    };
    env.desktop.panel(words, Box::new(on_press))
}
