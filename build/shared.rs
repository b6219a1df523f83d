//! Writes `src/shader/shared.rs`: a Rust twin of each constant and each struct that the GLSL shares.

use crate::shader::{library, reflect::Reflection};
use heck::ToSnakeCase;
use miette::{Result, miette};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, Op, Word},
};
use std::collections::BTreeMap;

/// From lines such as `const uint CASCADE_COUNT = 4;`.
pub fn constants() -> String {
    let files = ["include/constants.glsl", "fast/constants.glsl"].map(|name| library::include("", name));
    let constant = |line: &str| {
        let (kind, rest) = line.strip_prefix("const ")?.split_once(' ')?;
        let (name, value) = rest.split_once(" = ")?;
        Some(format!("pub const {name}: {} = {value}\n", if kind == "float" { "f32" } else { "u32" }))
    };
    files.iter().flatten().flat_map(|file| file.text.lines()).filter_map(constant).collect()
}

/// A type as Rust spells it, with its size and GLSL's alignment.
struct Layout {
    rust: String,
    size: u32,
    alignment: u32,
}

/// Every struct and block of fixed size that the modules lay out in memory.
pub fn structs<'a>(modules: impl Iterator<Item = &'a Reflection>) -> Result<String> {
    let mut definitions: BTreeMap<&str, String> = BTreeMap::new();
    for module in modules {
        let globals = module.module.types_global_values.iter();
        for id in globals.filter(|global| global.class.opcode == Op::TypeStruct).filter_map(|global| global.result_id) {
            // Each material has a `Material` block of its own.
            let Some(name) = module.name_of(id).filter(|&name| name != "Material") else { continue };
            let Some((definition, _)) = define(module, id) else { continue };
            if definitions.insert(name, definition.clone()).is_some_and(|other| other != definition) {
                return Err(miette!("two different structs in glsl/ are named {name}"));
            }
        }
    }
    Ok(definitions.into_values().collect())
}

/// Padding is spelt out, and `Pod` refuses any other, so every field lies where the SPIR-V says.
fn define(module: &Reflection, id: Word) -> Option<(String, Layout)> {
    let name = module.name_of(id)?;
    let (mut fields, mut end, mut alignment) = (String::new(), 0, 4);
    let padding = |from: u32, to: u32| match to - from {
        0 => String::new(),
        bytes => format!("    pub padding_at_{from}: [u32; {}],\n", bytes / 4),
    };
    for (index, member) in (0..).zip(&module.global(id)?.operands) {
        let offset = module.decoration(id, &[Operand::LiteralBit32(index), Decoration::Offset.into()])?;
        let layout = layout(module, member.id_ref_any()?)?;
        fields += &padding(end, offset);
        fields += &format!("    pub {}: {},\n", module.member_name(id, index)?.to_snake_case(), layout.rust);
        (end, alignment) = (offset + layout.size, alignment.max(layout.alignment));
    }
    let size = end.next_multiple_of(alignment);
    fields += &padding(end, size);
    let derives = "Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable";
    let definition = format!("\n#[repr(C)]\n#[derive({derives})]\npub struct {name} {{\n{fields}}}\n");
    Some((definition, Layout { rust: name.into(), size, alignment }))
}

fn layout(module: &Reflection, id: Word) -> Option<Layout> {
    let global = module.global(id)?;
    let inner = || layout(module, global.operands[0].id_ref_any()?);
    let scalar = |rust: &str| Some(Layout { rust: rust.into(), size: 4, alignment: 4 });
    let repeated = |element: Layout, count: u32| Layout {
        rust: format!("[{}; {count}]", element.rust),
        size: count * element.size,
        ..element
    };
    match (global.class.opcode, &global.operands[..]) {
        (Op::TypeFloat, _) => scalar("f32"),
        (Op::TypeInt, [_, Operand::LiteralBit32(is_signed)]) => scalar(if *is_signed == 1 { "i32" } else { "u32" }),
        (Op::TypeVector, [_, Operand::LiteralBit32(count)]) => {
            let prefix = inner()?.rust[..1].to_uppercase().replace('F', "");
            let (size, alignment) = (4 * count, 4 * count.next_power_of_two());
            Some(Layout { rust: format!("glam::{prefix}Vec{count}"), size, alignment })
        }
        (Op::TypeMatrix, [_, Operand::LiteralBit32(4)]) => {
            Some(Layout { rust: "glam::Mat4".into(), size: 64, alignment: 16 })
        }
        (Op::TypeMatrix, [_, Operand::LiteralBit32(columns)]) => Some(repeated(inner()?, *columns)),
        (Op::TypeArray, [_, length]) => {
            let count = module.global(length.id_ref_any()?)?.operands[0].unwrap_literal_bit32();
            let stride = module.decoration(id, &[Decoration::ArrayStride.into()])?;
            Some(repeated(inner().filter(|element| element.size == stride)?, count))
        }
        (Op::TypeStruct, _) => define(module, id).map(|(_, layout)| layout),
        _ => None,
    }
}
