//! The functions of `glsl/helpers`, against values worked out here.

use crate::{assert_near, color_at, common::Folder, formulas::facing};
use glam::{Quat, Vec3, vec3};

/// A clear sheet fills the view 4 units away. A wall that is turned by 30° crosses the camera's axis 7 units away.
const SCENE: &str = "[camera]\nposition = [1, 2, -4]\nfar = 20\nfov = 1\n[sun]\nrotation = [40, 20, 0]\n\
    [material.wall]\nshader = 'lambert'\n[[object]]\nmesh = 'quad'\nmaterial = 'wall'\nposition = [1, 2, 3]\n\
    rotation = [0, 30, 0]\n[[object]]\nmesh = 'quad'\nshader = 'mine.glsl'\nposition = [1, 2, 0]\n\
    rotation = [0, 0, 90]\nscale = 2";

/// Draws each expression in a column of its own. `o` is the object's origin, and `screen` the middle of the screen.
fn check(declarations: &str, options: &str, cases: &[(&str, Vec3)]) {
    let values: Vec<String> = cases.iter().map(|(expression, _)| format!("vec3({expression})")).collect();
    let folder = Folder::with_scene(SCENE);
    let shader = format!(
        "Queue Transparent\nCastShadows Off\n{declarations}\nstruct v2f {{ vec4 pos; }};\n\
         v2f vert(appdata v) {{ return v2f(UnityObjectToClipPos(v.vertex)); }}\n\
         vec4 frag(v2f i) {{\nvec4 o = vec4(0, 0, 0, 1), screen = vec4(1, 1, 0, 2);\n\
         vec3 values[] = {{ {} }};\nreturn vec4(values[int(i.pos.x)], 1);\n}}",
        values.join(",\n")
    );
    folder.write("mine.glsl", shader);
    let picture = folder.render(&format!("--size {0}x{0} --msaa 1 {options}", cases.len()));
    for (column, (expression, expected)) in (0..).zip(cases) {
        println!("{expression}");
        assert_near(color_at(&picture, column, 0), *expected, 2.0);
    }
}

#[test]
fn the_depth_textures_decode_to_the_walls_distance_and_normal_under_both_cameras() {
    let decoded = "vec4 decoded() {\nfloat depth; vec3 normal;\n\
                   DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, vec2(0.5)), depth, normal);\n\
                   return vec4(normal, depth);\n}";
    // View space looks along −Z.
    let normal = -facing(0.0, 30.0) * vec3(1.0, 1.0, -1.0);
    let cases = [
        ("LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, screen)) / 10.0", Vec3::splat(0.7)),
        ("Linear01Depth(tex2Dproj(_CameraDepthTexture, screen).r)", Vec3::splat(0.35)),
        ("decoded().w", Vec3::splat(0.35)),
        ("0.5 + 0.5 * decoded().xyz", 0.5 + 0.5 * normal),
        ("eyeDepthOf(o) / 10.0", Vec3::splat(0.4)),
    ];
    check(decoded, "", &cases);
    check(decoded, "--set camera={position=[1,2,-4],far=20,ortho_size=0.05}", &cases);
}

#[test]
fn directions_reach_each_space() {
    let (sun, unturn) = (-facing(40.0, 20.0), Quat::from_rotation_z(-90f32.to_radians()));
    let cases = [
        ("0.5 + 0.5 * WorldSpaceLightDir(o)", 0.5 + 0.5 * sun),
        ("0.5 + ObjSpaceLightDir(o)", 0.5 + unturn * sun / 2.0),
        ("0.5 + 0.2 * ObjSpaceViewDir(vec4(1, 0, 0, 1))", vec3(0.3, 0.5, 0.1)),
        ("0.5 + 0.1 * UnityWorldSpaceViewDir(vec3(0))", vec3(0.6, 0.7, 0.1)),
        ("0.5 + 0.1 * UnityObjectToViewPos(vec3(1, 0, 0))", vec3(0.5, 0.7, 0.1)),
        ("0.5 + 0.5 * UnityWorldToObjectDir(vec3(3, 0, 0))", vec3(0.5, 0.0, 0.5)),
        ("0.5 + 0.1 * unity_CameraToWorld * vec4(0, 0, 2, 1)", vec3(0.6, 0.7, 0.3)),
        ("0.5 + 0.5 * mat3(UNITY_MATRIX_IT_MV) * vec3(1, 0, 1)", vec3(0.5, 0.75, 0.25)),
        ("0.1 * UnityViewToClipPos(vec3(0, 0, -3)).w", Vec3::splat(0.3)),
    ];
    check("", "", &cases);
}

#[test]
fn arithmetic_and_packing_follow_hlsl_and_a_shaders_own_definition_wins() {
    let cases = [
        ("0.5 + fmod(-1.3, 0.5), atan2(1.0, 1.0) / UNITY_PI, log10(2.0)", vec3(0.2, 0.25, 2f32.log10())),
        ("DecodeFloatRGBA(EncodeFloatRGBA(0.7)), EncodeFloatRG(100.25 / 255.0)", vec3(0.7, 100.0 / 255.0, 0.25)),
        ("DecodeViewNormalStereo(EncodeDepthNormal(0.0, vec3(2, 3, 6) / 7.0))", vec3(2.0, 3.0, 6.0) / 7.0),
        ("Luminance(vec3(1)), IsGammaSpace(), Pow5(0.9)", vec3(0.25, 1.0, 0.9f32.powi(5))),
        ("DecodeHDR(vec4(0.1, 0.2, 0.3, 0.5), vec4(4, 1, 0, 1))", vec3(0.2, 0.4, 0.6)),
        ("texCUBEbias(_Cube, vec4(1)).r, tex2Dbias(_Map, o).r, texCUBE(_Cube, vec3(1)).r", vec3(1.0, 0.0, 1.0)),
    ];
    let own = "Properties {\n_Cube (\"\", Cube) = \"white\"\n_Map (\"\", 2D) = \"black\"\n}\n\
               float Luminance(vec3 color) { return 0.25; }";
    check(own, "", &cases);
}
