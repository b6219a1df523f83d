//! A share of the scene's copies, with the buffers that culling them needs: descriptor set 2.
//!
//! A shard holds about three million copies. That keeps each dispatch within the 65,535 workgroups, and its
//! instances within the 128 MiB of storage buffer, that are all Vulkan promises.

use super::{Builder, impostors::Baked, models::Model};
use crate::{
    memo::Memo,
    render::{
        passes::cull::List,
        tables::{BANDS, Cluster, DrawSlot, Piece},
    },
    scene::{
        copies::{CLUSTER_SIZE, Copies},
        instance::Instance,
    },
    vulkan::{Binding, Buffer, DescriptorSet, Use},
};
use ash::vk::{self, BufferUsageFlags as Usage};
use by_address::ByAddress;
use glam::UVec2;
use miette::Result;
use std::{ops::Range, sync::Arc};

const MOST_CLUSTERS: usize = 65_535 - List::SPARE_WORKGROUPS;

/// Instance buffers, by the clusters that they hold. Changing a material leaves them alone.
pub type Cache = Memo<Vec<(ByAddress<Arc<Copies>>, Range<usize>)>, Arc<Buffer>>;

/// Some of one model's clusters.
struct Batch<'a> {
    model: &'a Model,
    index: usize,
    first_piece: usize,
    has_impostor: bool,
    clusters: Range<usize>,
    /// In the shard, like `instances`.
    first_cluster: usize,
    instances: Range<u32>,
}

impl Batch<'_> {
    /// Where the tally counts its first cluster's first band, and the step from band to band.
    fn tally(&self) -> UVec2 {
        UVec2::new((self.first_cluster * BANDS) as u32, self.clusters.len() as u32)
    }

    /// Even an empty indirect draw has its price, so there are as few as can be.
    fn slots(&self, index: usize, piece: &Piece) -> Vec<DrawSlot> {
        let mut slot =
            DrawSlot { tally: self.tally(), piece: index as u32, first_band: 0, end_band: 0, only_copy: u32::MAX };
        let levels = piece.indices.chunk_by(PartialEq::eq);
        if self.instances.len() < levels.clone().count() {
            return self.instances.clone().map(|only_copy| DrawSlot { only_copy, ..slot }).collect();
        }
        let next_level = |bands: &[UVec2]| {
            (slot.first_band, slot.end_band) = (slot.end_band, slot.end_band + bands.len() as u32);
            slot
        };
        levels.map(next_level).collect()
    }
}

/// Draws that can go in one call.
pub struct Group {
    pub material: usize,
    pub is_opaque: bool,
    pub casts_shadows: bool,
    pub draws: Range<u32>,
    /// With every copy in view and tiny, leaving out those that would be splats.
    pub triangles_from_afar: usize,
    /// For drawing without culling: each piece with all its copies.
    pub pieces: Vec<(usize, Range<u32>)>,
}

pub struct Shard {
    pub set: DescriptorSet,
    pub groups: Vec<Group>,
    pub cluster_count: u32,
    pub draw_count: u32,
    pub visible: Buffer,
    pub dispatches: Buffer,
    pub lists: Buffer,
    pub verdicts: Buffer,
    pub tally: Buffer,
    pub draws: Buffer,
    _constant: (Arc<Buffer>, Buffer, Buffer),
}

impl Builder<'_> {
    pub fn shards(
        &mut self,
        models: &[Model],
        table: &[Piece],
        baked: &[Baked],
        cache: &mut Cache,
    ) -> Result<Vec<Shard>> {
        let mut shards: Vec<Vec<Batch>> = Vec::new();
        let (mut first_piece, mut first_cluster, mut first_instance) = (0, MOST_CLUSTERS, 0);
        for (index, model) in models.iter().enumerate() {
            let mut left = 0..model.copies.clusters.len();
            while !left.is_empty() {
                if first_cluster == MOST_CLUSTERS {
                    shards.push(Vec::new());
                    (first_cluster, first_instance) = (0, 0);
                }
                let clusters = left.start..left.end.min(left.start + MOST_CLUSTERS - first_cluster);
                let instances = first_instance..first_instance + instances_of(&model.copies, &clusters).len() as u32;
                let has_impostor = baked.iter().any(|baked| baked.model as usize == index);
                let batch = Batch { model, index, first_piece, has_impostor, clusters, first_cluster, instances };
                (left.start, first_cluster, first_instance) =
                    (batch.clusters.end, first_cluster + batch.clusters.len(), batch.instances.end);
                shards.last_mut().expect("the first batch starts a shard").push(batch);
            }
            first_piece += model.pieces.len();
        }
        shards.iter().enumerate().map(|(index, batches)| self.shard(index, batches, table, cache)).collect()
    }

    fn shard(&mut self, index: usize, batches: &[Batch], table: &[Piece], cache: &mut Cache) -> Result<Shard> {
        let (device, name) = (self.device, |what: &str| format!("{what} of shard {index}"));
        let buffer = |what, bytes, usage| Buffer::new(device, &name(what), bytes, usage | Usage::STORAGE_BUFFER);
        let instance_count = batches.last().map_or(0, |batch| batch.instances.end as usize);
        let key = batches.iter().map(|batch| (ByAddress(batch.model.copies.clone()), batch.clusters.clone())).collect();
        let instances = cache.get(key, || {
            let instances = buffer("Instances", instance_count * size_of::<Instance>(), Usage::empty())?;
            self.commands.prepare([instances.used_as(Use::TransferWrite)]);
            for Batch { model, clusters, instances: places, .. } in batches {
                self.commands.write(&instances, places.start as usize, instances_of(&model.copies, clusters))?;
            }
            self.commands.prepare([instances.used_as(Use::GraphicsRead), instances.used_as(Use::ComputeRead)]);
            Ok(Arc::new(instances))
        })?;

        let clusters: Vec<Cluster> = batches.iter().flat_map(cluster_rows).collect();
        let (groups, slots) = self.draw_slots(batches, table);
        let (cluster_count, draw_count, word) = (clusters.len(), slots.len(), size_of::<u32>());
        let (clusters, slots) = (self.table(&name("Clusters"), &clusters)?, self.table(&name("Draw slots"), &slots)?);
        let visible = buffer("Visible copies", instance_count * word, Usage::empty())?;
        let dispatches = buffer("Dispatches", List::COUNT * 4 * word, Usage::INDIRECT_BUFFER)?;
        let lists =
            buffer("Cluster lists", (List::COUNT * cluster_count + List::SPARE_WORKGROUPS) * word, Usage::empty())?;
        let verdicts = buffer("Verdicts", instance_count * word, Usage::empty())?;
        let tally = buffer("Tally", (cluster_count * BANDS + 1) * word, Usage::empty())?;
        let draws = buffer("Draws", draw_count * size_of::<vk::DrawIndexedIndirectCommand>(), Usage::INDIRECT_BUFFER)?;
        let bindings = [&*instances, &visible, &clusters, &dispatches, &lists, &verdicts, &tally, &slots, &draws];
        Ok(Shard {
            set: crate::render::layouts::set_in_order(
                &format!("Shard {index}"),
                &self.layouts.shard,
                &bindings.map(Binding::Storage),
            )?,
            cluster_count: cluster_count as u32,
            draw_count: draw_count as u32,
            _constant: (instances, clusters, slots),
            groups,
            visible,
            dispatches,
            lists,
            verdicts,
            tally,
            draws,
        })
    }

    fn draw_slots(&self, batches: &[Batch], table: &[Piece]) -> (Vec<Group>, Vec<DrawSlot>) {
        let materials = &self.scene.materials;
        let mut pieces: Vec<_> = batches
            .iter()
            .flat_map(|batch| (batch.first_piece..).zip(&batch.model.pieces).map(move |piece| (batch, piece)))
            .collect();
        // The largest things, such as the ground, tend to be behind the others. Drawn last, less of them is shaded.
        let mut sizes = vec![0.0f32; materials.len()];
        for (Batch { model, .. }, (_, piece)) in &pieces {
            sizes[piece.material] = sizes[piece.material].max(model.radius * model.copies.whole.scales[1]);
        }
        pieces.sort_by_key(|(_, (_, piece))| {
            (
                materials[piece.material].variant.queue,
                piece.layer,
                sizes[piece.material].to_bits(),
                piece.material,
                piece.casts_shadows,
            )
        });

        let (mut groups, mut slots) = (Vec::new(), Vec::new());
        for alike in
            pieces.chunk_by(|(_, (_, a)), (_, (_, b))| (a.material, a.casts_shadows) == (b.material, b.casts_shadows))
        {
            let first_draw = slots.len() as u32;
            for &(batch, (piece, _)) in alike {
                slots.extend(batch.slots(piece, &table[piece]));
            }
            let (_, (_, first)) = alike[0];
            let on_meshes = alike.iter().filter(|(batch, _)| !batch.has_impostor);
            let indices =
                on_meshes.map(|(batch, (piece, _))| batch.instances.len() * table[*piece].band(BANDS - 1).len());
            groups.push(Group {
                triangles_from_afar: indices.sum::<usize>() / 3,
                material: first.material,
                is_opaque: materials[first.material].variant.is_opaque(),
                casts_shadows: first.casts_shadows,
                draws: first_draw..slots.len() as u32,
                pieces: alike.iter().map(|(batch, (piece, _))| (*piece, batch.instances.clone())).collect(),
            });
        }
        (groups, slots)
    }
}

fn instances_of<'a>(copies: &'a Copies, clusters: &Range<usize>) -> &'a [Instance] {
    &copies.instances[clusters.start * CLUSTER_SIZE..copies.instances.len().min(clusters.end * CLUSTER_SIZE)]
}

fn cluster_rows(batch: &Batch) -> impl Iterator<Item = Cluster> {
    (0..).zip(&batch.model.copies.clusters[batch.clusters.clone()]).map(|(index, spread)| {
        let first = batch.instances.start + index * CLUSTER_SIZE as u32;
        Cluster {
            low: spread.positions.low,
            first,
            high: spread.positions.high,
            count: (batch.instances.end - first).min(CLUSTER_SIZE as u32),
            scales: spread.scales.into(),
            scales_squared: spread.scales_squared,
            model: batch.index as u32,
            tally: batch.tally() + UVec2::new(index, 0),
            unused: UVec2::ZERO,
        }
    })
}
