//! Keeps a recording's barriers apart from the resources' own histories until it is submitted.
//!
//! All work goes to one queue, so a resource can remember its own history, across frames too. A recording works on
//! a copy, and one that never reaches the GPU therefore changes nothing. The trade: an image is tracked whole, never
//! by mip level or layer.

use super::{device::lock, history::History};
use miette::{Result, miette};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// What the submitted commands have done to one buffer or image.
pub(super) struct Tracked {
    pub name: String,
    pub state: Mutex<Submitted>,
}

pub(super) struct Submitted {
    pub history: History,
    /// The submissions that touch it, and that nobody has waited for yet.
    pub in_flight: u32,
}

impl Tracked {
    pub fn new(name: &str, history: History) -> Arc<Self> {
        Arc::new(Self { name: name.into(), state: Mutex::new(Submitted { history, in_flight: 0 }) })
    }
}

struct Draft {
    resource: Arc<Tracked>,
    start: History,
    end: History,
}

/// The histories as one recording would leave them, by the address of their [`Tracked`].
#[derive(Default)]
pub(super) struct Drafts(HashMap<usize, Draft>);

impl Drafts {
    pub fn history(&mut self, resource: &Arc<Tracked>) -> &mut History {
        let draft = self.0.entry(Arc::as_ptr(resource).addr()).or_insert_with(|| {
            let start = lock(&resource.state).history;
            Draft { resource: resource.clone(), start, end: start }
        });
        &mut draft.end
    }

    pub fn peek(&self, resource: &Arc<Tracked>) -> History {
        self.0.get(&Arc::as_ptr(resource).addr()).map_or_else(|| lock(&resource.state).history, |draft| draft.end)
    }

    /// Makes the drafts real if `submit` succeeds. Hold the queue meanwhile, so that no one else submits.
    pub fn commit(&self, submit: impl FnOnce() -> Result<()>) -> Result<()> {
        // Locked until the end, so that the CPU cannot start reading a buffer that the GPU has just been given.
        let mut changes = Vec::with_capacity(self.0.len());
        for Draft { resource, start, end } in self.0.values() {
            let state = lock(&resource.state);
            let history = state.history.followed_by(*start, *end).ok_or_else(|| {
                miette!("other commands that use {} were submitted while these were being recorded", resource.name)
            })?;
            changes.push((state, history));
        }
        submit()?;
        for (mut state, history) in changes {
            state.history = history;
            state.in_flight += 1;
        }
        Ok(())
    }

    /// The GPU has finished what was committed.
    pub fn retire(&mut self) {
        for (_, draft) in self.0.drain() {
            lock(&draft.resource.state).in_flight -= 1;
        }
    }

    pub fn discard(&mut self) {
        self.0.clear();
    }
}
