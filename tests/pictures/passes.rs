//! ShaderLab's passes and render state, and the textures of the screen.

use crate::{
    center,
    common::Folder,
    layers::{Layer, by_corner, check, check_in, frag},
};
use glam::{Vec3, vec3};

const RED: &str = "vec4(1, 0, 0, 1)";
const GREEN: &str = "vec4(0, 1, 0, 1)";

#[test]
fn passes_draw_in_the_order_of_the_file() {
    let (first, second) = (frag("vec4(0.8, 0.4, 0, 1)"), frag("vec4(0.5, 1, 1, 1)"));
    let third = frag("vec4(0.1, 0.1, 0.1, 1)");
    let passes =
        format!("Pass {{\n{first}}}\nPass {{\nBlend DstColor Zero\n{second}}}\nPass {{\nBlend One One\n{third}}}");
    check(&[Layer::with_code(0.0, "", &passes)], |_| vec3(0.5, 0.5, 0.1));
}

#[test]
fn blend_operations_and_masks_follow_their_formulas() {
    let (under, over) = (vec3(0.8, 0.4, 0.2), vec3(0.3, 0.6, 0.1));
    for (state, expected) in [
        ("Blend One One\nBlendOp RevSub", under - over),
        ("Blend One One\nBlendOp Sub", over - under),
        ("Blend One One\nBlendOp Min", under.min(over)),
        ("Blend One One\nBlendOp Max", under.max(over)),
        ("ColorMask GB", over.with_x(under.x)),
    ] {
        let header = format!("Queue Transparent\n{state}");
        let layers =
            [Layer::new(0.0, &header, "vec4(0.3, 0.6, 0.1, 1)"), Layer::new(1.0, "", "vec4(0.8, 0.4, 0.2, 1)")];
        check(&layers, |_| expected);
    }
}

#[test]
fn a_stencil_mask_shows_a_layer_only_inside_it() {
    let mask = "Queue Geometry-1\nColorMask 0\nZWrite Off\nStencil { Ref 5 Pass Replace }";
    let layers = [Layer::new(1.0, "Stencil { Ref 5 Comp Equal }", GREEN), Layer::new(0.0, mask, RED).in_corner()];
    check(&layers, by_corner(Vec3::Y, Vec3::ZERO));
}

#[test]
fn z_test_greater_draws_only_where_hidden() {
    let layers =
        [Layer::new(1.0, "Queue Geometry+1\nZTest Greater\nZWrite Off", GREEN), Layer::new(0.0, "", RED).in_corner()];
    check(&layers, by_corner(Vec3::Y, Vec3::ZERO));
}

#[test]
fn an_offset_decides_between_layers_in_one_plane() {
    check(&[Layer::new(0.0, "Offset -1, -4", GREEN), Layer::new(0.0, "Queue Geometry+1", RED)], |_| Vec3::Y);
    check(&[Layer::new(0.0, "", GREEN), Layer::new(0.0, "Queue Geometry+1\nOffset 1, 4", RED)], |_| Vec3::Y);
}

#[test]
fn a_written_depth_replaces_the_surfaces() {
    let pushed_back = format!("vec4 frag(v2f i) {{ gl_FragDepth = 0.01; return {RED}; }}");
    check(
        &[Layer::with_code(0.0, "", &pushed_back), Layer::new(1.0, "", GREEN).in_corner()],
        by_corner(Vec3::Y, Vec3::X),
    );
}

#[test]
fn alpha_to_mask_covers_that_share_of_the_samples() {
    let folder = Folder::new();
    check_in(&folder, "", &[Layer::new(0.0, "AlphaToMask On", "vec4(1)")], |_| Vec3::ONE);
    let shader = std::fs::read_to_string(folder.path("layer0.glsl")).unwrap();
    folder.write("layer0.glsl", shader.replace("vec4(1)", "vec4(1, 1, 1, 0.5)"));
    crate::assert_near(center(&folder.render("--size 32x32 --msaa 4")), Vec3::splat(0.5), 2.0);
}

#[test]
fn clip_leaves_the_neighbours_their_derivatives() {
    // Every other column goes, and the odd ones that are checked must still see u grow by 1/64 a pixel.
    let code = "vec4 frag(v2f i) { clip(0.5 - mod(floor(i.pos.x), 2.0)); return vec4(32.0 * dFdx(i.uv.x)); }";
    let folder = Folder::new();
    check_in(&folder, "", &[Layer::with_code(0.0, "", code)], |_| Vec3::splat(0.5));
}

#[test]
fn a_grab_holds_the_picture_so_far_the_right_way_up() {
    let invert = "vec4(1.0 - textureProj(_GrabTexture, i.screen).rgb, 1)";
    let inverter = |z| Layer::with_code(z, "Queue Transparent", &format!("GrabPass {{}}\nPass {{\n{}}}", frag(invert)));
    let red = || Layer::new(2.0, "", RED).in_corner();
    check(&[inverter(0.0), red()], by_corner(vec3(0.0, 1.0, 1.0), Vec3::ONE));
    // An unnamed grab is taken again for each object.
    check(&[inverter(0.0), inverter(1.0), red()], by_corner(Vec3::X, Vec3::ZERO));
}

#[test]
fn the_depth_texture_holds_the_opaque_layers() {
    let shows_depth = Layer::new(-2.0, "Queue Transparent", "vec4(textureProj(_CameraDepthTexture, i.screen).r)");
    // Reversed, between the planes at z = -4 and z = 6.
    let depth = |z: f32| Vec3::splat((6.0 - z) / 10.0);
    let layers = [shows_depth, Layer::new(0.0, "", RED).in_corner(), Layer::new(4.0, "", GREEN)];
    check(&layers, by_corner(depth(0.0), depth(4.0)));
}

#[test]
fn the_screens_textures_know_their_size() {
    let sizes = "vec4(_GrabTexture_TexelSize.z / 64.0, 8.0 * _CameraDepthTexture_TexelSize.y, 0, 1)";
    let code = format!("GrabPass {{}}\nPass {{\n{}}}", frag(sizes));
    check(&[Layer::with_code(0.0, "Queue Transparent", &code)], |_| vec3(0.5, 0.25, 0.0));
}

#[test]
fn effects_run_in_order_and_see_past_white_only_under_hdr() {
    for (hdr, red) in [(true, 0.85), (false, 0.35)] {
        let folder = Folder::new();
        let mut start = format!("hdr = {hdr}\n");
        for (name, change) in [("scale", "* 0.25"), ("lift", "+ 0.1")] {
            let vert = "struct v2f { vec4 pos; vec2 uv; };\n\
                        v2f vert(appdata v) { return v2f(UnityObjectToClipPos(v.vertex), v.uv); }";
            let color = frag(&format!("texture(_MainTex, i.uv) {change}"));
            let properties = "Properties {\n_MainTex (\"\", 2D) = \"white\"\n}";
            folder.write(&format!("{name}.glsl"), format!("{properties}\n{vert}\n{color}"));
            start += &format!("[material.{name}]\nshader = '{name}.glsl'\n[[effect]]\nmaterial = '{name}'\n");
        }
        let layers = [Layer::new(0.0, "", "vec4(3, 0, 0, 1)").in_corner()];
        check_in(&folder, &start, &layers, by_corner(vec3(red, 0.1, 0.1), Vec3::splat(0.1)));
    }
}

#[test]
fn comments_and_labels_may_be_in_any_script() {
    let header = "// 发光 {\nProperties {\n_Glow (\"发光 // é }\", Float) = 0.5\n}\n/* Pass { ü */";
    check(&[Layer::new(0.0, header, "vec4(_Glow) /* 亮 */")], |_| Vec3::splat(0.5));
}
