//! A model's GPU instances stand where their matrices say, as copies or as renderers.

use crate::common::Folder;
use fastrand::Rng;
use glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use goldvale::{
    file::FilePath,
    scene::{Assets, Hierarchy, Loader, LocalRenderer, ObjectId, Scene, SceneBuilder, Transform, material::Material},
};
use std::sync::Arc;

const CORNER: Vec3 = vec3(0.3, 0.5, 0.7);

/// Each object places two parts that share `instances`.
fn build(instances: &[Mat4], objects: &[Transform]) -> miette::Result<Scene> {
    let mut assets = Assets::default();
    let mut builder = SceneBuilder::new(&mut assets, DVec3::ZERO);
    let material = Material::new("m".into(), builder.assets.built_in_shader("lambert")?, builder.assets)?;
    let (material, instances) = (builder.add_material(material)?, Arc::<[Mat4]>::from(instances));
    let mut hierarchy = Hierarchy::default();
    for &transform in objects {
        let object = hierarchy.add_object("", None, transform);
        for mesh in ["cube", "quad"] {
            let part = LocalRenderer::new(builder.assets.primitive(mesh)?, vec![material]);
            hierarchy.add_renderer(object, LocalRenderer { instances: Some(instances.clone()), ..part })?;
        }
    }
    builder.add_objects(hierarchy)?;
    builder.finish()
}

/// Where each drawn mesh puts [`CORNER`].
fn corners(scene: &Scene) -> Vec<Vec3> {
    let mut corners: Vec<_> = scene.renderers.iter().map(|part| part.transform.transform_point3(CORNER)).collect();
    for scatter in &scene.scatters {
        for (part, copy) in
            scatter.parts.iter().flat_map(|part| scatter.copies.instances.iter().map(move |copy| (part, copy)))
        {
            let in_prefab = part.transform.transform_point3(CORNER);
            corners.push(copy.position + Quat::from_rotation_y(copy.yaw) * in_prefab * copy.scale);
        }
    }
    corners
}

#[test]
fn instances_become_copies_when_they_can_and_stand_in_the_same_places_either_way() {
    let mut rng = Rng::with_seed(4);
    let upright: Vec<_> = (0..100)
        .map(|_| {
            let (scale, turn) = (Vec3::splat(0.5 + rng.f32()), Quat::from_rotation_y(7.0 * rng.f32()));
            Mat4::from_scale_rotation_translation(scale, turn, 50.0 * vec3(rng.f32(), rng.f32(), rng.f32()))
        })
        .collect();
    let z_up: Vec<_> = upright.iter().map(|&matrix| matrix * Mat4::from_rotation_x(-1.57)).collect();
    let mut one_leans = upright.clone();
    one_leans[77] *= Mat4::from_rotation_z(0.01);
    let turned =
        Transform { position: dvec3(1.0, 2.0, 3.0), rotation: dvec3(0.0, 40.0, 0.0), scale: DVec3::splat(2.0) };
    let tilted = Transform { rotation: dvec3(20.0, 0.0, 0.0), ..turned };
    let stretched = Transform { scale: dvec3(2.0, 1.0, 1.0), ..turned };
    let mirrored = Transform { scale: dvec3(-1.0, 1.0, 1.0), ..turned };

    for (instances, objects, scatters, renderers) in [
        (&upright, vec![turned, Transform::default()], 1, 0),
        (&z_up, vec![turned], 1, 0),
        (&upright, vec![mirrored], 1, 0),
        (&upright, vec![tilted, turned], 1, 200),
        (&upright, vec![stretched], 0, 200),
        (&one_leans, vec![turned], 0, 200),
    ] {
        let mut scene = build(instances, &objects).unwrap();
        assert_eq!((scene.scatters.len(), scene.renderers.len()), (scatters, renderers), "{objects:?}");
        let found = corners(&scene);
        assert_eq!(found.len(), 200 * objects.len());
        for (object, instance) in objects.iter().flat_map(|object| instances.iter().map(move |each| (object, each))) {
            let expected = (object.matrix().as_mat4() * *instance).transform_point3(CORNER);
            assert_eq!(found.iter().filter(|corner| corner.abs_diff_eq(expected, 1e-3)).count(), 2);
        }
        assert_eq!(scene.set_transform(ObjectId(0), Transform::default()).unwrap(), None);
    }
}

#[test]
fn instances_that_cannot_be_copies_count_towards_the_limit_on_meshes() {
    let mut instances = vec![Mat4::IDENTITY; 500_001];
    instances[1] = Mat4::from_rotation_x(1.0);
    let error = build(&instances, &[Transform::default()]).err().unwrap().to_string();
    assert!(error.contains("limit of 1000000") && error.contains("1000002 instances"), "{error}");
}

#[test]
fn a_model_is_framed_with_all_its_instances_and_can_be_scattered() {
    let folder = Folder::with_scene("prefab.p.part = [{ mesh = 'm.gltf' }]\nscatter = [{ prefab = 'p', count = 5 }]");
    let triangle_and_places = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., /* places: */ 0., 0., 0., 0., 99., 0.];
    folder.write("m.bin", triangle_and_places.map(f32::to_le_bytes).concat());
    folder.write(
        "m.gltf",
        r#"{ "asset": { "version": "2.0" }, "extensionsUsed": ["EXT_mesh_gpu_instancing"], "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "buffers": [{ "uri": "m.bin", "byteLength": 60 }], "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 36 }] }"#,
    );
    let open = |name| Loader::default().load(&FilePath::Disk(folder.path(name)), &[], None).unwrap();
    let alone = open("m.gltf");
    assert_eq!((alone.scattered_copies(), alone.views[0].focus()), (2, Some(vec3(-0.5, 50.0, 0.0))));
    let scattered = open("scene.toml");
    assert_eq!((scattered.scattered_copies(), scattered.scatters[0].parts.len()), (5, 2));
}
