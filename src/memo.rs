//! A cache that forgets whatever the latest scene did not ask for. It is what makes reloading quick.

use miette::Result;
use rayon::prelude::*;
use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

pub struct Memo<K, V> {
    /// With whether it was asked for since the last sweep.
    entries: HashMap<K, (V, bool)>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new() }
    }
}

impl<K: Eq + Hash + Clone, V: Clone> Memo<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some((value, wanted)) = self.entries.get_mut(&key) {
            *wanted = true;
            return Ok(value.clone());
        }
        let value = make()?;
        self.entries.insert(key, (value.clone(), true));
        Ok(value)
    }

    /// A value for each key, in order. The missing ones are made in parallel, once each.
    pub fn get_all(&mut self, keys: &[K], make: impl Fn(&K) -> Result<V> + Sync) -> Result<Vec<V>>
    where
        K: Sync,
        V: Send,
    {
        let mut seen = HashSet::new();
        let missing: Vec<&K> = keys.iter().filter(|&key| !self.entries.contains_key(key) && seen.insert(key)).collect();
        let made: Vec<_> = missing.par_iter().map(|key| make(key)).collect();
        for (key, value) in missing.into_iter().zip(made) {
            self.entries.insert(key.clone(), (value?, true));
        }
        keys.iter().map(|key| self.get(key.clone(), || make(key))).collect()
    }

    pub fn sweep(&mut self) {
        self.entries.retain(|_, (_, wanted)| std::mem::take(wanted));
    }
}
