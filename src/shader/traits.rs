//! What a material's code depends on, found by following values through the SPIR-V of `glsl/stages/probe.vert`.
//! In doubt it finds too much, which costs speed and never the picture.

use miette::{Result, miette};
use rspirv::{
    dr::{Instruction, Module, Operand},
    spirv::{Op, StorageClass, Word},
};
use std::collections::{HashMap, HashSet};

const POSITION: u32 = 1;
const SURFACE: u32 = 1 << 1;
const TANGENT: u32 = 1 << 2;
const PROJECTION: u32 = 1 << 3;
const ORIENTATION: u32 = 1 << 4;
const GROUND: u32 = 1 << 5;
const HEIGHT: u32 = 1 << 6;
const CAMERA: u32 = 1 << 7;
const VIEW: u32 = 1 << 8;
const TIME: u32 = 1 << 9;
const POINT_LIGHTS: u32 = 1 << 10;
const FACTORS: u32 = 1 << 11;
const DISCARD: u32 = 1 << 12;
const LIGHT: u32 = 1 << 13;
/// Material properties, normals, and arithmetic with constants: whatever a plain projection has no use for.
const OTHER: u32 = 1 << 14;
/// Not linear across a triangle, so that moving the triangle's corners would change it.
const CURVED: u32 = 1 << 15;

fn source(uniform: &str) -> u32 {
    match uniform {
        "probePosition" => POSITION,
        "probeSurface" => SURFACE | OTHER,
        "probeTangent" => TANGENT | OTHER,
        "probeObjectToRelative" | "probeRelativeToClip" => PROJECTION,
        "probeOrientation" => ORIENTATION,
        "probeGround" => GROUND,
        "probeHeight" => HEIGHT,
        "probeView" => VIEW,
        "probeFactors" => FACTORS | OTHER,
        "probeDiscard" => DISCARD,
        "_Time" => TIME | OTHER,
        "probePointLights" | "unity_LightPosition" | "unity_LightColor" => POINT_LIGHTS | OTHER,
        "probeShadow" | "_WorldSpaceLightPos0" | "_LightColor0" => LIGHT | OTHER,
        "probeCamera" | "_WorldSpaceCameraPos" | "UNITY_MATRIX_V" | "_ScreenParams" => CAMERA | OTHER,
        "views" | "clipToRelative" | "cameraForward" => CAMERA | OTHER,
        _ => OTHER,
    }
}

/// The sources that reach each output of the probe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    position: u32,
    varyings: u32,
    color: u32,
    discard: u32,
}

impl Traits {
    pub fn infer(spirv: &[u8]) -> Result<Self> {
        let module = rspirv::dr::load_bytes(spirv).map_err(|error| miette!("cannot read SPIR-V: {error}"))?;
        let mut flow = Flow::new(&module);
        // A loop can carry a value back to an earlier instruction, so go round until nothing changes.
        while flow.propagate(&module) {}
        let output = |name: &str| {
            let named = |name_of: &&Instruction| name_of.operands[1..] == [Operand::LiteralString(name.into())];
            module.debug_names.iter().find(named).map_or(0, |name_of| flow.of(&name_of.operands[0]))
        };
        Ok(Self::from_words(["outPosition", "outVaryings", "outColor", "outDiscard"].map(output)))
    }

    pub fn from_words([position, varyings, color, discard]: [u32; 4]) -> Self {
        Self { position, varyings, color, discard }
    }

    pub fn to_words(self) -> [u32; 4] {
        [self.position, self.varyings, self.color, self.discard]
    }

    pub fn moves_vertices(self) -> bool {
        self.position & OTHER != 0
    }

    pub fn discards(self) -> bool {
        self.discard & DISCARD != 0
    }

    /// What decides which pixels the surface covers.
    fn shape(self) -> u32 {
        let moved = if self.moves_vertices() { self.position & !PROJECTION } else { 0 };
        moved | if self.discards() { self.discard } else { 0 }
    }

    /// Its shadow cannot be kept from one frame to the next.
    pub fn shape_is_restless(self) -> bool {
        self.shape() & (TIME | CAMERA | VIEW | PROJECTION) != 0
    }

    pub fn reads_tangents(self) -> bool {
        (self.color | self.shape()) & TANGENT != 0
    }

    pub fn reads_point_lights(self) -> bool {
        self.color & POINT_LIGHTS != 0
    }

    pub fn reads_view(self) -> bool {
        self.color & VIEW != 0
    }

    pub fn reads_height(self) -> bool {
        self.color & HEIGHT != 0
    }

    /// Removing vertices would change its look, even from a flat surface.
    pub fn needs_vertices(self) -> bool {
        self.moves_vertices() || self.varyings & CURVED != 0
    }

    /// Why one impostor cannot stand for all its copies, if it cannot.
    pub fn why_not_bakeable(self, factors_vary: bool) -> Option<&'static str> {
        let factors = if factors_vary { FACTORS } else { 0 };
        let reasons = [
            ((self.color | self.shape()) & TIME, "it varies with time"),
            ((self.color | self.shape()) & (CAMERA | PROJECTION), "it reads the camera's position or the screen's"),
            ((self.color | self.shape()) & GROUND, "it reads its world position"),
            (self.shape() & (HEIGHT | VIEW | ORIENTATION | LIGHT | POINT_LIGHTS | factors), "its shape varies"),
            (self.varyings & factors, "vert() reads the copy's tint or bump"),
        ];
        reasons.into_iter().find(|&(found, _)| found != 0).map(|(_, reason)| reason)
    }
}

#[derive(Default)]
struct Flow {
    sources: HashMap<Word, u32>,
    /// The variable that each pointer points into.
    roots: HashMap<Word, Word>,
    /// For each uniform block's variable, its members' sources.
    blocks: HashMap<Word, HashMap<u32, u32>>,
    integers: HashMap<Word, u32>,
    constants: HashSet<Word>,
    outputs: HashSet<Word>,
    /// By its merge block: what steers any branch in a loop, and so decides how often its first instruction runs.
    loop_control: HashMap<Word, u32>,
}

impl Flow {
    fn new(module: &Module) -> Self {
        let mut flow = Self::default();
        let mut members: HashMap<Word, HashMap<u32, u32>> = HashMap::new();
        for name in &module.debug_names {
            if let [Operand::IdRef(block), Operand::LiteralBit32(index), Operand::LiteralString(name)] =
                &name.operands[..]
            {
                members.entry(*block).or_default().insert(*index, source(name));
            }
        }
        let mut uniform_pointers = HashMap::new();
        for global in &module.types_global_values {
            let Some(id) = global.result_id else { continue };
            match (global.class.opcode, &global.operands[..]) {
                (Op::TypePointer, [Operand::StorageClass(StorageClass::Uniform), Operand::IdRef(to)]) => {
                    uniform_pointers.insert(id, *to);
                }
                (Op::Variable, [Operand::StorageClass(StorageClass::Output), ..]) => drop(flow.outputs.insert(id)),
                (Op::Variable, _) => {
                    let block = global.result_type.and_then(|pointer| members.get(uniform_pointers.get(&pointer)?));
                    flow.blocks.extend(block.map(|block| (id, block.clone())));
                }
                (Op::Constant | Op::ConstantComposite, operands) => {
                    flow.constants.insert(id);
                    if let [Operand::LiteralBit32(value)] = operands {
                        flow.integers.insert(id, *value);
                    }
                }
                _ => {}
            }
        }
        flow
    }

    fn of(&self, operand: &Operand) -> u32 {
        let Some(id) = operand.id_ref_any() else { return 0 };
        let own = |id| self.sources.get(id).copied().unwrap_or(0);
        own(&id) | self.roots.get(&id).map_or(0, own)
    }

    /// Returns whether anything new was learnt.
    fn propagate(&mut self, module: &Module) -> bool {
        let mut changed = false;
        // Whatever has steered a branch so far may have chosen a later value.
        let mut control = 0;
        let mut open_loops = Vec::new();
        for block in module.functions.iter().flat_map(|function| &function.blocks) {
            open_loops.retain(|&merge| Some(merge) != block.label_id());
            if let Some(header) =
                block.instructions.iter().find(|instruction| instruction.class.opcode == Op::LoopMerge)
            {
                let merge = header.operands[0].unwrap_id_ref();
                control |= self.loop_control.get(&merge).unwrap_or(&0);
                open_loops.push(merge);
            }
            for instruction in &block.instructions {
                changed |= self.follow(instruction, &mut control);
            }
            for &merge in &open_loops {
                changed |= learn(self.loop_control.entry(merge).or_default(), control);
            }
        }
        changed
    }

    fn follow(&mut self, instruction: &Instruction, control: &mut u32) -> bool {
        let id_at = |index: usize| instruction.operands.get(index).and_then(Operand::id_ref_any).unwrap_or(0);
        let root = self.roots.get(&id_at(0)).copied().unwrap_or(id_at(0));
        let mut sources = instruction.operands.iter().fold(0, |sum, operand| sum | self.of(operand));
        let mut target = instruction.result_id;
        match instruction.class.opcode {
            Op::BranchConditional | Op::Switch => *control |= sources,
            Op::Phi => sources |= *control,
            // The probe writes its outputs whichever way the branches went.
            Op::Store if self.outputs.contains(&root) => target = Some(root),
            Op::Store => (target, sources) = (Some(root), sources | *control),
            Op::AccessChain | Op::InBoundsAccessChain => {
                let member = self.integers.get(&id_at(1));
                sources |= member.and_then(|member| self.blocks.get(&id_at(0))?.get(member)).unwrap_or(&0);
                self.roots.extend(target.map(|pointer| (pointer, root)));
            }
            _ => sources |= self.effect(instruction),
        }
        target.is_some_and(|target| learn(self.sources.entry(target).or_default(), sources))
    }

    /// What an operation adds to the sources of its operands.
    fn effect(&self, instruction: &Instruction) -> u32 {
        let operands = || instruction.operands.iter();
        let varying = |operand: &Operand| self.of(operand) & (POSITION | SURFACE) != 0;
        let varying_count = operands().filter(|operand| varying(operand)).count();
        let has_constant =
            operands().any(|operand| operand.id_ref_any().is_some_and(|id| self.constants.contains(&id)));
        let flag = |condition: bool, flag: u32| if condition { flag } else { 0 };
        // The optimiser fuses a multiply and an add into GLSL.std.450's Fma, which is number 50.
        let is_fma = instruction.operands.get(1) == Some(&Operand::LiteralExtInstInteger(50));
        match instruction.class.opcode {
            Op::Load | Op::Variable | Op::CopyObject | Op::CopyLogical | Op::VectorShuffle | Op::Transpose => 0,
            Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert | Op::FNegate => 0,
            Op::FAdd | Op::FSub => flag(has_constant, OTHER),
            Op::FMul
            | Op::Dot
            | Op::VectorTimesScalar
            | Op::MatrixTimesScalar
            | Op::MatrixTimesVector
            | Op::VectorTimesMatrix
            | Op::MatrixTimesMatrix => flag(has_constant, OTHER) | flag(varying_count > 1, CURVED),
            Op::ExtInst if is_fma => {
                flag(has_constant, OTHER) | flag(instruction.operands[2..4].iter().all(varying), CURVED)
            }
            Op::FDiv => OTHER | flag(varying(&instruction.operands[1]), CURVED),
            _ => OTHER | flag(varying_count > 0, CURVED),
        }
    }
}

/// Returns whether any of `sources` was new.
fn learn(known: &mut u32, sources: u32) -> bool {
    std::mem::replace(known, *known | sources) & sources != sources
}
