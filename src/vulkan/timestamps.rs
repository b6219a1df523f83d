//! Times passes on the GPU. The CPU's clock would show only how long they took to record, so a command has the GPU
//! write its own clock into a *query pool*, which is read once the frame has finished.

use super::{Device, Doing, handle::Owned};
use ash::vk;
use miette::Result;
use std::sync::Arc;

const QUERIES_PER_POOL: usize = 64;

#[derive(Default)]
pub(super) struct Timestamps {
    /// A pool cannot grow, so a frame with more passes gets another.
    pools: Vec<Owned<vk::QueryPool>>,
    /// The pass that ends at each query. The first query only starts the clock.
    names: Vec<&'static str>,
    /// How many of them the GPU has been given. Waiting for any other would never end.
    submitted: usize,
}

impl Timestamps {
    /// Only once the GPU has finished with the earlier ones.
    pub fn clear(&mut self) {
        self.names.clear();
        self.submitted = 0;
    }

    /// The pool and the query for the end of pass `name`. `None` if the queue has no clock.
    pub fn next(&mut self, device: &Arc<Device>, name: &'static str) -> Result<Option<(vk::QueryPool, u32)>> {
        if device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let (pool, query) = (self.names.len() / QUERIES_PER_POOL, self.names.len() % QUERIES_PER_POOL);
        let count = QUERIES_PER_POOL as u32;
        if pool == self.pools.len() {
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
            // SAFETY: a pool of timestamps needs only a live device and a count above 0.
            self.pools.push(Owned::new(device, "Timestamps", unsafe { device.raw.create_query_pool(&info, None) })?);
        }
        let pool = self.pools[pool].raw;
        // A query can be written once between resets.
        if query == 0 {
            // SAFETY: no command since `clear` has named this pool, and the GPU has finished those before it.
            unsafe { device.raw.reset_query_pool(pool, 0, count) };
        }
        self.names.push(name);
        Ok(Some((pool, query as u32)))
    }

    pub fn mark_submitted(&mut self) {
        self.submitted = self.names.len();
    }

    /// Milliseconds, in order. Passes with the same name are added up.
    pub fn read(&self, device: &Device) -> Result<Vec<(&'static str, f32)>> {
        let mut ticks = vec![0u64; self.submitted];
        for (pool, ticks) in self.pools.iter().zip(ticks.chunks_mut(QUERIES_PER_POOL)) {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: a chunk is no longer than its pool, holds 64 bits a query, and all its queries were submitted.
            let read = unsafe { device.raw.get_query_pool_results(pool.raw, 0, ticks, flags) };
            device.watch(read).doing("read the timestamps")?;
        }
        let mut times: Vec<(&str, f32)> = Vec::new();
        for (&name, [start, end]) in self.names.iter().skip(1).zip(ticks.array_windows()) {
            // The clock wraps, and lavapipe's threads can write their stamps out of order.
            let unused_bits = 64 - device.adapter.timestamp_bits;
            let elapsed = (end.wrapping_sub(*start) << unused_bits) as i64 >> unused_bits;
            let milliseconds = elapsed.max(0) as f32 * device.limits().timestamp_period * 1e-6;
            match times.iter_mut().find(|(earlier, _)| *earlier == name) {
                Some((_, total)) => *total += milliseconds,
                None => times.push((name, milliseconds)),
            }
        }
        Ok(times)
    }
}
