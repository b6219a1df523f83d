use crate::*;
use goldvale::scene::{
    image::Wrap,
    import::{Alpha, ModelMaterial, read_model},
};
use std::f32::consts::TAU;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn read(text: impl AsRef<[u8]>) -> miette::Result<ModelFile> {
    read_model(&Folder::new().write("model.obj", text)).inspect(assert_well_formed)
}

#[test]
fn colours_and_normals_are_kept_exactly() {
    let model = read("v 0 0 0 0.2 1 1\rv 1 0 0\rv 0 1 0 0.6 1 1 # last\rvn 1 0 0\rf -3//1 -2//1 \\\r-1//-1").unwrap();
    let mesh = &model.parts[0].mesh;
    assert_eq!(corners(mesh, &mesh.positions), [Vec3::ZERO, Vec3::Y, Vec3::NEG_X]);
    assert_eq!(corners(mesh, &mesh.colors).iter().map(|color| color.x).collect::<Vec<_>>(), [0.2, 0.6, 1.0]);
    assert_eq!(mesh.normals, [Vec3::NEG_X; 3]);
}

#[test]
fn faces_may_mix_their_attributes() {
    let model = read(format!("{TRIANGLE}vt 0.5 0.25\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2 3\nl 1 2\n")).unwrap();
    let mesh = &model.parts[0].mesh;
    assert_eq!(corners(mesh, &mesh.normals), [[Vec3::Y; 3], [Vec3::Z; 3]].concat());
    assert_near(corners(mesh, &mesh.uvs)[2], [0.5, 0.25]);
    assert_near(corners(mesh, &mesh.uvs)[3], [0.0, 0.0]);
    assert!(model.notes[0].contains("lines"));
}

#[test]
fn concave_polygons_keep_their_area_and_side() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let radii: Vec<f32> = (0..random.usize(4..20)).map(|_| 0.1 + random.f32()).collect();
        let (sides, side) = (radii.len(), if random.bool() { 1.0 } else { -1.0 });
        let step = side * TAU / sides as f32;
        let points = radii.iter().zip(0..).map(|(&radius, index)| radius * glam::Vec2::from_angle(step * index as f32));
        let vertices: String = points.map(|point| format!("v {} {} 5\n", point.x, point.y)).collect();
        let face: String = (1..=sides).map(|index| format!(" {index}")).collect();
        let areas = areas(&read(format!("{vertices}f{face}")).unwrap().parts[0].mesh);
        let expected = (0..sides).map(|index| radii[index] * radii[(index + 1) % sides] * step.sin() / 2.0).sum();
        assert_near(areas.iter().sum::<Vec3>(), [0.0, 0.0, expected]);
        assert!(areas.iter().all(|area| area.z * side >= -1e-6));
    }
}

#[test]
fn generated_normals_are_smooth_under_60_degrees() {
    for (fold, tilt) in [(50f32, 25f32), (70.0, 0.0)] {
        let (sine, cosine) = fold.to_radians().sin_cos();
        let model = read(format!("{TRIANGLE}v 0 -{cosine} {sine}\nf 1 2 3\nusemtl other\nf 2 1 4\n")).unwrap();
        assert_near(model.parts[0].mesh.normals[0], [0.0, tilt.to_radians().sin(), tilt.to_radians().cos()]);
    }
}

#[test]
fn material_libraries_carry_over() {
    let folder = Folder::new();
    folder.write("maps/old wood.png", one_pixel_png([90, 90, 90, 255]));
    folder.write("bumps.png", one_pixel_png([128, 128, 255, 255]));
    folder.write(
        "my library.mtl",
        "newmtl wood\nKd 1 0.5 0\nmap_Kd -s 2 3 1 -o 0.5 -clamp on maps\\old wood.png\nmap_Bump -bm 2 C:\\art\\bumps.png\n\
         newmtl glass\nTr 0.75\nbump maps/old wood.png\nmap_Kd gone.png\n",
    );
    let faces = "f 1 2 3\nusemtl wood\nf 1 2 3\ng pane\nusemtl glass\nf 1 2 3\nusemtl wood\nf 1 2 3\n";
    let text = format!("mtllib my library.mtl\nmtllib gone.mtl\n{TRIANGLE}{faces}");
    let model = read_model(&folder.write("model.obj", text)).unwrap();
    assert_eq!(model.parts.iter().map(|part| part.mesh.indices.len()).collect::<Vec<_>>(), [3, 6, 3]);
    let [plain, wood, glass] = [0, 1, 2].map(|part| &model.materials[model.parts[part].material]);
    assert!(plain.color.min_element() > 0.7);
    assert_near(wood.color, [1.0, 0.5, 0.0, 1.0]);
    let map = wood.color_map.as_ref().unwrap();
    assert_eq!((map.tiling.into(), map.offset.into(), map.wrap), ([2.0, 3.0], [0.5, 0.0], [Wrap::Clamp; 2]));
    assert!(wood.normal_map.is_some() && wood.normal_scale == 2.0);
    assert!(glass.alpha == Alpha::Blend && glass.color.w == 0.25 && glass.normal_map.is_none());
    for phrase in ["gone.mtl", "gone.png", "not a normal map"] {
        assert!(model.notes.iter().any(|note| note.contains(phrase)), "{:?}", model.notes);
    }
    assert_eq!(model.dependencies.len(), 5);
}

#[test]
fn faults_name_their_line() {
    for (line, cause) in [
        ("f 1 2 4", "vertex 4 is out of range"),
        ("f 0 1 2", "vertex 0"),
        ("f 1 2 -4", "vertex -4"),
        ("f 1 2", "needs 3"),
        ("v 1 two 3", "`two`"),
        ("v 1 nan 3", "not a number"),
    ] {
        assert_refused(read(format!("{TRIANGLE}{line}\n")), &["model.obj:4:", cause]);
    }
}

#[test]
fn damaged_files_never_panic() {
    let text = format!("{TRIANGLE}v 1 1 30 1 0 0\nv 0.2 0.2 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1 4//1 3 -1\nf 1 2 3");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1000 {
        _ = read(corrupt(text.as_bytes(), b"01239-e/ \n\\#\xff", &mut random));
    }
}

/// The material that `definition` gives a triangle, among the files of `folder`.
fn material(folder: &Folder, definition: &str) -> ModelMaterial {
    folder.write("model.mtl", format!("newmtl m\n{definition}"));
    let mut model =
        read_model(&folder.write("model.obj", format!("mtllib model.mtl\nusemtl m\n{TRIANGLE}f 1 2 3"))).unwrap();
    assert!(model.notes.is_empty(), "{:?}", model.notes);
    model.materials.remove(0)
}

#[test]
fn options_may_stand_on_either_side_of_a_name() {
    let folder = Folder::new();
    folder.write("2 - old wall.png", one_pixel_png([9; 4]));
    for line in [
        "-s 2 3 1 -clamp on -bm 4 2 - old wall.png",
        "2 - old wall.png -bm 4 -clamp on -s 2 3",
        "-clamp on \"2 - old wall.png\"  -s 2 3 1\t-blendu off -bm 4",
    ] {
        let material = material(&folder, &format!("norm {line}"));
        let map = material.normal_map.unwrap();
        assert_eq!((map.tiling.into(), map.wrap, material.normal_scale), ([2.0, 3.0], [Wrap::Clamp; 2], 4.0), "{line}");
    }
}

#[test]
fn an_opacity_map_cuts_or_blends_by_its_alpha_or_its_brightness() {
    let folder = Folder::new();
    for (pixels, options, opacities, alpha) in [
        ([[0, 0, 0, 255], [255; 4]], "", [0, 255], Alpha::Cutoff(0.5)),
        ([[255, 255, 255, 0], [0, 0, 0, 255]], "", [0, 255], Alpha::Cutoff(0.5)),
        ([[100, 100, 100, 255], [255; 4]], "", [100, 255], Alpha::Blend),
        ([[0, 70, 0, 255], [255, 90, 0, 255]], "-imfchan g", [70, 90], Alpha::Blend),
    ] {
        folder.write("mask.png", encode(RgbaImage::from_raw(2, 1, pixels.concat()).unwrap(), ImageFormat::Png));
        let material = material(&folder, &format!("map_d {options} mask.png"));
        assert_eq!(material.alpha, alpha);
        assert_eq!(material.opacity_map.unwrap().image.pixels, opacities.map(|opacity| [255, 255, 255, opacity]));
    }
}

#[test]
fn emission_carries_over() {
    let folder = Folder::new();
    folder.write("glow.png", one_pixel_png([9; 4]));
    assert_near(material(&folder, "Ke 1 0.5 0").emission, [1.0, 0.5, 0.0]);
    let mapped = material(&folder, "Ke 0 0 0\nmap_Ke glow.png");
    assert!(mapped.emission == Vec3::ONE && mapped.emission_map.is_some());
}

#[test]
fn names_in_any_code_page_keep_their_own_material() {
    let mut random = fastrand::Rng::with_seed(12);
    // A double-byte letter may end in any of these.
    let mut letter = |_| [random.u8(0x81..0xff), *random.choice(b"\\a\x85\xa0\xbe\xfe").unwrap()];
    let names: std::collections::BTreeSet<Vec<u8>> = (0..200).map(|_| [0, 1].map(&mut letter).concat()).collect();
    let (mut obj, mut library) = (format!("mtllib model.mtl\n{TRIANGLE}").into_bytes(), Vec::new());
    for (number, name) in names.iter().enumerate() {
        library.extend([b"newmtl ", &name[..], format!("\nKd {number} 0 0\n").as_bytes()].concat());
        obj.extend([b"usemtl ", &name[..], b"\nf 1 2 3\n"].concat());
    }
    let folder = Folder::new();
    folder.write("model.mtl", library);
    let model = read_model(&folder.write("model.obj", obj)).unwrap();
    assert!(model.parts.iter().map(|part| model.materials[part.material].color.x as usize).eq(0..names.len()));
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let written =
        [[612345.678, 20.5, 45400000.123], [612346.001, 20.5, 45400000.123], [612345.678, 21.0, 45400000.456]];
    let vertices: String = written.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let part = read(format!("{vertices}f 1 3 2")).unwrap().parts.remove(0);
    for (position, [x, y, z]) in corners(&part.mesh, &part.mesh.positions).into_iter().zip(written) {
        let placed = part.mesh_to_model.as_dmat4().transform_point3(position.into());
        assert!(placed.distance(glam::dvec3(-x, y, z)) < 1e-5 && position.y == y as f32, "{placed}");
    }
}
