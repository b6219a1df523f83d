//! GLSL to SPIR-V. build.rs and the running program both use this.

use super::{flow::id_named, header::Header, traits::Traits};
use crate::text::TextFile;
use miette::{IntoDiagnostic, Report, Result, bail, miette};
use rayon::prelude::*;
use rspirv::{
    dr::{Module, Operand},
    spirv::Op,
};
use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};
use std::{cell::RefCell, sync::LazyLock};

/// The stages around a material take four more.
pub const MAX_VARYINGS: u32 = 24;
const DEEPEST_INCLUDE: usize = 32;

/// Starting glslang takes as long as several shaders do, so it is kept running.
static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);

/// Finds an include, given the name of the file that asks for it and the name that it asks for.
pub type Includes<'a> = &'a (dyn Fn(&str, &str) -> Option<TextFile> + Sync);

/// Where the renderer's own includes are looked for.
pub const LIBRARY_FOLDERS: [&str; 3] = ["include", "stages", "passes"];

/// The files of `glsl/stages/` that wrap a material, in the order of [`Stage::FILES`].
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    ForwardFragment,
    ForwardVertex,
    OverSplatsFragment,
    CasterVertex,
    CasterFragment,
    BakeVertex,
    BakeShapeFragment,
    BakeLightFragment,
    Probe,
}

impl Stage {
    pub const FILES: [&str; 9] = [
        "forward.frag",
        "forward.vert",
        "over_splats.frag",
        "caster.vert",
        "caster.frag",
        "bake.vert",
        "bake_shape.frag",
        "bake_light.frag",
        "probe.vert",
    ];
}

/// The SPIR-V of each [`Stage`] but the probe, and what the probe showed.
pub fn compile_material(file: &TextFile, header: &Header, includes: Includes) -> Result<(Vec<Vec<u8>>, Traits)> {
    let with_material = |from: &str, name: &str| match name {
        "material properties" => Some(TextFile { name: "properties (generated)".into(), text: header.declarations() }),
        "material code" => Some(TextFile { name: file.name.clone(), text: header.code.clone() }),
        _ => includes(from, name),
    };
    let stages: Vec<_> = Stage::FILES
        .par_iter()
        .map(|&name| {
            let stage = includes("", name).ok_or_else(|| miette!("glsl/stages/{name} is missing"))?;
            let is_probe = name == Stage::FILES[Stage::Probe as usize];
            compile(&stage, &Options { optimize: is_probe, material: Some(file), define: None }, &with_material)
        })
        .collect();
    let mut stages = stages.into_iter().collect::<Result<Vec<_>>>()?;
    let probe = rspirv::dr::load_bytes(stages.remove(Stage::Probe as usize))
        .map_err(|error| miette!("{}: {error}", file.name))?;
    let blame = |text: &str, error: Report| {
        file.locate_line(file.text.lines().position(|line| line.contains(text)).map_or(1, |index| index + 1), &error)
    };
    if id_named(&probe, "outVaryings").map_or(0, |varyings| locations(&probe, varyings)) > MAX_VARYINGS {
        return Err(blame("struct v2f", miette!("`v2f` may hold at most {MAX_VARYINGS} numbers or vectors")));
    }
    let traits = Traits::infer(&probe);
    if !traits.sets_position() {
        return Err(blame(
            "vert(",
            miette!(help = "add `o.pos = UnityObjectToClipPos(v.vertex);`", "vert() never sets `pos`"),
        ));
    }
    if traits.moves_vertices() && header.displacement.is_none() {
        let error = miette!(
            help = "add a line such as `Displacement abs(_Height)` under Properties: the farthest that a vertex \
                moves, in the mesh's own units. Culling needs it",
            "this shader moves vertices, and does not say how far"
        );
        return Err(blame("vert(", error));
    }
    Ok((stages, traits))
}

/// How many locations a variable, or a value of a type, takes between two stages.
fn locations(module: &Module, id: u32) -> u32 {
    let find = |id| module.types_global_values.iter().find(|global| global.result_id == Some(id));
    let Some(global) = find(id) else { return 0 };
    let of = |operand: &Operand| operand.id_ref_any().map_or(0, |id| locations(module, id));
    match (global.class.opcode, &global.operands[..]) {
        (Op::Variable, _) => global.result_type.map_or(0, |pointer| locations(module, pointer)),
        (Op::TypePointer | Op::TypeStruct, parts) => parts.iter().map(of).fold(0, u32::saturating_add),
        (Op::TypeArray, [element, length]) => of(element).saturating_mul(of(length)),
        // An array's length, or a matrix's columns.
        (Op::Constant | Op::TypeMatrix, [.., Operand::LiteralBit32(count)]) => *count,
        _ => 1,
    }
}

#[derive(Default)]
pub struct Options<'a> {
    /// Off for whatever runs, so that RenderDoc shows the names in the source. Drivers optimise anyway.
    pub optimize: bool,
    pub define: Option<&'a str>,
    /// The file to blame for a mistake that only shows in the code around it.
    pub material: Option<&'a TextFile>,
}

pub fn compile(file: &TextFile, wanted: &Options, includes: Includes) -> Result<Vec<u8>> {
    let kind = match file.name.rsplit('.').next() {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        Some("comp") => ShaderKind::Compute,
        _ => bail!("{} is not a .vert, .frag or .comp file", file.name),
    };
    let included = RefCell::new(vec![file.clone()]);
    let mut options = CompileOptions::new().into_diagnostic()?;
    // The SPIR-V of Vulkan 1.3 would need two more device features, and brings nothing that is used here.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_generate_debug_info();
    if wanted.optimize {
        options.set_optimization_level(OptimizationLevel::Performance);
    }
    if let Some(name) = wanted.define {
        options.add_macro_definition(name, None);
    }
    options.set_include_callback(|name, _, from, depth| {
        if depth > DEEPEST_INCLUDE {
            return Err(format!("`{name}` includes itself"));
        }
        let found = includes(from, name).ok_or_else(|| format!("cannot find `{name}`"))?;
        included.borrow_mut().push(found.clone());
        Ok(ResolvedInclude { resolved_name: found.name, content: found.text.replace('\0', " ") })
    });
    let compiler = COMPILER.as_ref().map_err(|error| miette!("cannot start shaderc: {error}"))?;
    match compiler.compile_into_spirv(&file.text, kind, &file.name, "main", Some(&options)) {
        Ok(spirv) => Ok(spirv.as_binary_u8().to_vec()),
        Err(shaderc::Error::CompilationError(_, log)) => Err(first_error(&log, &included.borrow(), wanted.material)),
        Err(error) => bail!("{}: {error}", wanted.material.unwrap_or(file).name),
    }
}

/// Words that come from HLSL or from plain GLSL, with the remedy.
const HABITS: [(&str, &str); 5] = [
    (
        "Tags Pass Offset ColorMask Stencil LOD CGPROGRAM ENDCG Fallback",
        "the header has only Properties, Cull, ZWrite, ZTest, Blend, Queue and Displacement",
    ),
    ("cginc", "leave this out: the counterparts of Unity's helpers are already included"),
    ("layout uniform sampler2D", "declare uniforms and textures under Properties, and nowhere else"),
    (
        "float2 float3 float4 half half2 half3 half4 fixed fixed2 fixed3 fixed4 float3x3 float4x4",
        "types are GLSL's: float, vec2, vec3, vec4, mat3 and mat4",
    ),
    (
        "SV_Target SV_POSITION POSITION NORMAL TEXCOORD0 TEXCOORD1",
        "GLSL has no semantics: leave out the colon and this name",
    ),
];

/// The later errors are mostly echoes of the first.
fn first_error(log: &str, files: &[TextFile], material: Option<&TextFile>) -> Report {
    let entry = log.lines().find(|entry| entry.contains("error")).unwrap_or(log);
    let located = material.into_iter().chain(files).find_map(|file| {
        let (line, cause) = entry.strip_prefix(&file.name)?.strip_prefix(':')?.split_once(": error: ")?;
        Some((file, line.parse::<usize>().ok()?, cause.trim_start_matches("'' : ").trim()))
    });
    let is_ours = |file: &TextFile| file.name.starts_with("glsl/stages/") || file.name.ends_with("(generated)");
    match (located, material) {
        (Some((file, line, cause)), _) if material.is_none() || !is_ours(file) => {
            let words = file
                .text
                .lines()
                .nth(line.max(1) - 1)
                .unwrap_or_default()
                .split(|c: char| !c.is_alphanumeric() && c != '_');
            let hint = words
                .filter_map(|word| HABITS.iter().find(|(habits, _)| habits.split(' ').any(|habit| habit == word)))
                .next();
            file.locate_line(
                line,
                &hint.map_or_else(|| miette!("{cause}"), |(_, help)| miette!(help = *help, "{cause}")),
            )
        }
        (_, Some(material)) => {
            let help = "a shader defines `struct v2f` with a `vec4 pos` and only floats, vectors and matrices, `v2f vert(appdata v)` and \
                `vec4 frag(v2f i)`, closes its braces, and leaves the names of the includes alone";
            material.locate_line(1, &miette!(help = help, "the code around this shader does not compile: {entry}"))
        }
        (_, None) => miette!("{log}"),
    }
}
