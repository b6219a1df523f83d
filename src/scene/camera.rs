//! Cameras, and the views that move them.

use super::reader::{Fields, Node};
use glam::{DVec3, EulerRot, Quat, Vec3};
use miette::{Result, miette};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view, in degrees.
    Perspective(f32),
    /// Half the view's height.
    Orthographic(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    /// Euler angles, in degrees.
    pub rotation: Vec3,
    pub lens: Lens,
    pub near: f32,
    pub far: f32,
}

/// Unity's order: about Z, then X, then Y.
pub fn rotation_from_euler(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

pub(super) fn euler_towards(direction: Vec3) -> Vec3 {
    Vec3::new((-direction.y).atan2(direction.x.hypot(direction.z)), direction.x.atan2(direction.z), 0.0)
        .map(f32::to_degrees)
}

/// A camera at one moment of a view.
#[derive(Clone, Copy, Debug)]
struct Key {
    camera: Camera,
    look_at: Option<Vec3>,
}

#[derive(Clone, Debug)]
pub struct View {
    pub name: String,
    /// Seconds from time 0 to time 1.
    pub duration: f32,
    keys: Vec<Key>,
}

const CAMERA_KEYS: [&str; 7] = ["position", "rotation", "look_at", "fov", "ortho_size", "near", "far"];
const PATH_KEYS: [&str; 3] = ["end", "via", "duration"];

impl View {
    pub fn moves(&self) -> bool {
        self.keys.len() > 1
    }

    /// What the view looks at when it starts, if it says.
    pub fn focus(&self) -> Option<Vec3> {
        self.keys[0].look_at
    }

    /// Two keys are joined by a straight line, and more by a smooth curve.
    pub fn camera_at(&self, time: f32) -> Camera {
        let last = self.keys.len() - 1;
        let place = time.clamp(0.0, 1.0) * last as f32;
        let index = (place as usize).min(last.saturating_sub(1));
        let (t, from, to) = (place - index as f32, &self.keys[index], &self.keys[last.min(index + 1)]);
        let along = |value: &dyn Fn(&Key) -> Vec3| {
            let (start, step) = (value(from), value(to) - value(from));
            // Each end's slope, less the straight line's. The slopes are kept from overshooting, so that a
            // camera which climbs after skimming the ground does not first dip below it.
            let bend = |neighbor: Option<Vec3>| {
                neighbor.map_or(Vec3::ZERO, |other| {
                    let harmonic_mean = 2.0 * other * step / (other + step);
                    Vec3::select((other * step).cmpgt(Vec3::ZERO), harmonic_mean, Vec3::ZERO) - step
                })
            };
            let before = bend(index.checked_sub(1).map(|earlier| start - value(&self.keys[earlier])));
            let after = bend(self.keys.get(index + 2).map(|later| value(later) - value(to)));
            start + t * (step + (1.0 - t) * ((1.0 - t) * before - t * after))
        };
        let position = along(&|key| key.camera.position);
        let rotation = if self.keys.iter().all(|key| key.look_at.is_some()) {
            euler_towards(along(&|key| key.look_at.unwrap_or_default()) - position)
        } else {
            along(&|key| key.camera.rotation)
        };
        let mix = |a: f32, b: f32| a + (b - a) * t;
        let lens = match (from.camera.lens, to.camera.lens) {
            (Lens::Perspective(a), Lens::Perspective(b)) => Lens::Perspective(mix(a, b)),
            (Lens::Orthographic(a), Lens::Orthographic(b)) => Lens::Orthographic(mix(a, b)),
            (lens, _) => lens,
        };
        Camera {
            position,
            rotation,
            lens,
            near: mix(from.camera.near, to.camera.near),
            far: mix(from.camera.far, to.camera.far),
        }
    }
}

/// The scene's origin, and its views: `[camera]` first.
pub(super) fn read_views(scene: &Fields) -> Result<(DVec3, Vec<View>)> {
    let keys = [&CAMERA_KEYS[..], &PATH_KEYS].concat();
    let mut tables = vec![("camera", scene.section("camera", &keys)?)];
    for view in scene.or("view", Vec::new(), Node::entries)? {
        tables.push((view.key, view.fields(&keys)?));
    }
    // Within a few thousand units, an f32 is good to a fraction of a millimetre, and nothing needs moving.
    let first_position = tables.iter().find_map(|(_, table)| table.get("position")).map(Node::vector).transpose()?;
    let origin = (first_position.unwrap_or_default() / 8192.0).round() * 8192.0;

    let position = (DVec3::new(0.0, 1.0, -10.0) - origin).as_vec3();
    let camera = Camera { position, rotation: Vec3::ZERO, lens: Lens::Perspective(60.0), near: 0.3, far: 1000.0 };
    let base = read_key(&tables[0].1, Key { camera, look_at: None }, origin)?;
    let base_duration = tables[0].1.or("duration", 10.0, Node::positive)?;
    let mut views = Vec::new();
    for (name, table) in &tables {
        let mut keys = vec![read_key(table, base, origin)?];
        for next in table.or("via", Vec::new(), Node::list)?.into_iter().chain(table.get("end")) {
            keys.push(read_key(&next.fields(&CAMERA_KEYS)?, keys[keys.len() - 1], origin)?);
        }
        views.push(View {
            name: name.to_string(),
            duration: table.or("duration", base_duration, Node::positive)?,
            keys,
        });
    }
    Ok((origin, views))
}

/// Takes from `key` whatever `table` leaves out.
fn read_key(table: &Fields, mut key: Key, origin: DVec3) -> Result<Key> {
    let place = |node: Node| Ok((node.vector()? - origin).as_vec3());
    let camera = &mut key.camera;
    camera.position = table.or("position", camera.position, place)?;
    match table.either("rotation", "look_at")? {
        Some(node) if node.key.eq_ignore_ascii_case("look_at") => key.look_at = Some(place(node)?),
        Some(node) => (camera.rotation, key.look_at) = (node.vector()?.as_vec3(), None),
        None => {}
    }
    if let Some(target) = key.look_at {
        if target == camera.position {
            return Err(table.table.blame(miette!("`look_at` is the camera's own position")));
        }
        // Turn the short way round from the key before.
        let (yaw_before, towards) = (camera.rotation.y, euler_towards(target - camera.position));
        camera.rotation = towards.with_y(yaw_before + (towards.y - yaw_before + 180.0).rem_euclid(360.0) - 180.0);
    }
    match table.either("fov", "ortho_size")? {
        Some(node) if node.key.eq_ignore_ascii_case("fov") => {
            camera.lens = Lens::Perspective(Node::between(0.01, 179.0)(node)?)
        }
        Some(node) => camera.lens = Lens::Orthographic(node.positive()?),
        None => {}
    }
    camera.near = table.or("near", camera.near, Node::positive)?;
    camera.far = table.or("far", camera.far, Node::positive)?;
    if camera.far <= camera.near {
        let node = table.get("far").or(table.get("near")).unwrap_or(table.table);
        return Err(node.blame(miette!("`far` ({}) must be greater than `near` ({})", camera.far, camera.near)));
    }
    Ok(key)
}
