//! The GLSL that declares a shader's properties and grab textures.

use super::{header::Header, property::Kind, scan::Names};

pub const MATERIAL_SET: u32 = 1;
pub const GRAB_SET: u32 = 3;

/// `code` is what the material's own code uses.
pub fn declarations(header: &Header, code: &Names) -> String {
    let mut glsl = format!("layout(set = {MATERIAL_SET}, binding = 0) uniform Material {{\n    vec4 _MaterialTint;\n");
    for property in header.uniform_order().into_iter().map(|index| &header.properties[index]) {
        let name = &property.name;
        glsl += &match property.kind {
            Kind::Color(_) | Kind::Vector(_) => format!("    vec4 {name};\n"),
            Kind::Texture { .. } | Kind::Cube { .. } => format!("    vec4 {name}_ST;\n"),
            Kind::Float(..) => format!("    float {name};\n"),
        };
    }
    glsl += "};\n";

    let mut sampler = |set, binding, kind, name: &str| {
        glsl += &format!("layout(set = {set}, binding = {binding}) uniform {kind} {name};\n");
        let size = format!("{name}_TexelSize");
        if code.needs(&size) && header.properties.iter().all(|property| property.name != size) {
            glsl += &format!("vec4 {size} = vec4(1.0 / vec2(textureSize({name}, 0)), textureSize({name}, 0));\n");
        }
    };
    for (binding, texture) in (1..).zip(header.textures()) {
        let kind = if matches!(texture.kind, Kind::Cube { .. }) { "samplerCube" } else { "sampler2D" };
        sampler(MATERIAL_SET, binding, kind, &texture.name);
    }
    for (binding, name) in (0..).zip(header.grab_textures()) {
        sampler(GRAB_SET, binding, "sampler2D", name);
    }
    glsl
}
