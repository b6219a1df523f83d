//! The ShaderLab lines at the top of a material's file: its properties and its render state.

use crate::text::{TextFile, suggest};
use miette::{Result, bail, miette};

/// Every device allows 16 samplers in a stage, and the renderer's own descriptor sets take 8.
pub const MAX_TEXTURES: usize = 8;
pub const MAX_PROPERTIES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub name: String,
    pub label: String,
    pub kind: Kind,
}

/// With its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Color([f32; 4]),
    Vector([f32; 4]),
    Float(f32, Option<[f32; 2]>),
    /// `is_color` is false for normal maps and other data, which are never decoded from sRGB.
    Texture {
        default: Blank,
        is_color: bool,
    },
}

/// Declares an enum with the words that stand for its variants.
macro_rules! keywords {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }
        impl $name {
            pub const WORDS: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),*];
        }
    )*};
}

keywords! {
    Blank { White, Black, Gray, Bump }
    Cull { Back, Front, Off }
    ZTest { Less, LEqual, Equal, GEqual, Greater, NotEqual, Always }
    Factor {
        Zero, One, SrcColor, SrcAlpha, DstColor, DstAlpha,
        OneMinusSrcColor, OneMinusSrcAlpha, OneMinusDstColor, OneMinusDstAlpha
    }
}

const QUEUES: &[(&str, i32)] =
    &[("Background", 1000), ("Geometry", 2000), ("AlphaTest", 2450), ("Transparent", 3000), ("Overlay", 4000)];
const LAST_OPAQUE_QUEUE: i32 = 2500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderState {
    pub cull: Cull,
    pub z_write: bool,
    pub z_test: ZTest,
    pub blend: Option<[Factor; 2]>,
    pub queue: i32,
}

impl RenderState {
    /// Whether the picture is the same in any drawing order. Everything else is sorted, far to near.
    pub fn is_opaque(&self) -> bool {
        let nearest_wins = self.z_write && matches!(self.z_test, ZTest::Less | ZTest::LEqual);
        nearest_wins && self.blend.is_none() && self.queue <= LAST_OPAQUE_QUEUE
    }
}

#[derive(Debug)]
pub struct Header {
    pub properties: Vec<Property>,
    pub state: RenderState,
    /// The expression, and the line that it is on.
    pub displacement: Option<(String, usize)>,
    /// The file with its header turned into comments, so that line numbers hold.
    pub code: String,
}

impl Header {
    pub fn parse(file: &TextFile) -> Result<Self> {
        let state = RenderState { cull: Cull::Back, z_write: true, z_test: ZTest::LEqual, blend: None, queue: 2000 };
        let mut header = Self { properties: Vec::new(), state, displacement: None, code: String::new() };
        let (mut in_comment, mut properties_from) = (false, None);
        for (number, line) in (1..).zip(file.text.lines()) {
            let bare = without_comments(line, &mut in_comment);
            let is_header = header
                .parse_line(bare.trim(), number, &mut properties_from)
                .map_err(|error| file.locate_line(number, &error))?;
            // A block comment may begin or end on this line, so the compiler must still see that.
            let keeps_block = line.contains("/*") || line.contains("*/");
            match (is_header, keeps_block) {
                (false, _) => header.code += line,
                (true, false) => header.code += &format!("// {line}"),
                (true, true) => header.code += &line.replacen(bare.trim(), "", 1),
            }
            header.code.push('\n');
        }
        match properties_from {
            Some(line) => Err(file.locate_line(line, &miette!("`Properties` is never closed with `}}`"))),
            None => Ok(header),
        }
    }

    /// Returns whether the line belongs to the header.
    fn parse_line(&mut self, mut line: &str, number: usize, properties_from: &mut Option<usize>) -> Result<bool> {
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        let (word, is_directive) = (word.to_lowercase(), rest.is_empty() || rest.starts_with([' ', '\t', '{']));
        let rest = rest.trim();
        if word == "properties" && is_directive {
            (*properties_from, line) = (Some(number), rest);
        }
        if properties_from.is_some() {
            let line = line.trim_start_matches('{').replace("{}", "").replace("{ }", "");
            if line.ends_with('}') {
                *properties_from = None;
            }
            return self.add_property(line.trim_end_matches('}').trim()).map(|()| true);
        }
        if let Some(name) = bare_uniform(line) {
            let declares = |property: &Property| [name, name.trim_end_matches("_ST")].contains(&property.name.as_str());
            if !self.properties.iter().any(declares) {
                bail!(help = "add it under Properties, which also declares it", "`{name}` would never get a value");
            }
            return Ok(true);
        }
        // GLSL may have a variable named `blend`, but then the line goes on as a statement does.
        if !is_directive
            || rest.is_empty()
            || rest.contains([';', '='])
            || !rest.starts_with(|c: char| c.is_alphanumeric() || "_(\".".contains(c))
        {
            return Ok(false);
        }
        match word.as_str() {
            "cull" => self.state.cull = keyword(rest, Cull::WORDS)?,
            "zwrite" => self.state.z_write = keyword(rest, &[("On", true), ("Off", false)])?,
            "ztest" => self.state.z_test = keyword(rest, ZTest::WORDS)?,
            "blend" => self.state.blend = parse_blend(rest)?,
            "queue" => self.state.queue = parse_queue(rest.trim_matches('"'))?,
            "displacement" => self.displacement = Some((rest.into(), number)),
            "shader" | "subshader" => bail!(
                help = "start from a port, with `goldvale new NAME --from SHADER`, and move your code into it",
                "this is Unity's ShaderLab; a Goldvale shader is GLSL under a short header"
            ),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_property(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        let property = parse_property(line)?;
        if self.properties.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&property.name)) {
            bail!("`{}` is declared twice", property.name);
        }
        self.properties.push(property);
        if self.textures().count() > MAX_TEXTURES || self.properties.len() > MAX_PROPERTIES {
            bail!("a shader may have {MAX_PROPERTIES} properties, of which {MAX_TEXTURES} may be textures");
        }
        Ok(())
    }

    pub fn textures(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| matches!(property.kind, Kind::Texture { .. }))
    }

    /// Property indices in the order of the uniform block. Putting the floats last leaves std140 nothing to pad.
    pub fn uniform_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.properties.len()).collect();
        order.sort_by_key(|&index| matches!(self.properties[index].kind, Kind::Float(..)));
        order
    }

    /// The GLSL that declares the properties.
    pub fn declarations(&self) -> String {
        let mut glsl = String::from("layout(set = 3, binding = 0) uniform Material {\n    vec4 _MaterialTint;\n");
        for Property { name, kind, .. } in self.uniform_order().into_iter().map(|index| &self.properties[index]) {
            glsl += &match kind {
                Kind::Color(_) | Kind::Vector(_) => format!("    vec4 {name};\n"),
                Kind::Texture { .. } => format!("    vec4 {name}_ST;\n"),
                Kind::Float(..) => format!("    float {name};\n"),
            };
        }
        glsl += "};\n";
        // What is behind is already fogged, so a surface that adds or multiplies must fade to no effect instead.
        glsl += match self.state.blend {
            Some([Factor::DstColor, Factor::SrcColor]) => "#define FOG_TARGET(color) vec3(0.5)\n",
            Some([Factor::DstColor, Factor::Zero] | [Factor::Zero, Factor::SrcColor]) => {
                "#define FOG_TARGET(color) vec3(1)\n"
            }
            Some([_, Factor::One | Factor::OneMinusSrcColor]) => "#define FOG_TARGET(color) vec3(0)\n",
            Some([Factor::One, Factor::OneMinusSrcAlpha]) => "#define FOG_TARGET(color) unity_FogColor.rgb * color.a\n",
            _ => "#define FOG_TARGET(color) unity_FogColor.rgb\n",
        };
        for (binding, texture) in (1..).zip(self.textures()) {
            glsl += &format!("layout(set = 3, binding = {binding}) uniform sampler2D {};\n", texture.name);
        }
        glsl
    }
}

/// The value of one of `words`, in any letter case.
pub fn keyword<T: Copy>(typed: &str, words: &[(&str, T)]) -> Result<T> {
    let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed)).map(|&(_, value)| value);
    found.ok_or_else(|| miette!(help = suggest(typed, words.iter().map(|&(word, _)| word)), "unknown value `{typed}`"))
}

/// The name in a line such as `float4 _Color;`, which Unity needs for each property and which is not needed here.
fn bare_uniform(line: &str) -> Option<&str> {
    let words: Vec<_> = line.strip_suffix(';')?.split_whitespace().skip_while(|&word| word == "uniform").collect();
    let is_name = |name: &str| {
        name.strip_prefix('_').is_some_and(|rest| {
            rest.starts_with(char::is_uppercase) && rest.chars().all(|c| c.is_alphanumeric() || c == '_')
        })
    };
    match words[..] {
        [kind, name] if kind != "return" && is_name(name) => Some(name),
        _ => None,
    }
}

fn without_comments(mut line: &str, in_comment: &mut bool) -> String {
    let mut bare = String::new();
    loop {
        let marker = if *in_comment { "*/" } else { "/*" };
        let code = if *in_comment { "" } else { line.split("//").next().unwrap_or_default() };
        let Some(end) = if *in_comment { line } else { code }.find(marker) else { return bare + code };
        bare += &code[..end.min(code.len())];
        (line, *in_comment) = (&line[end + 2..], !*in_comment);
    }
}

fn parse_blend(text: &str) -> Result<Option<[Factor; 2]>> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [off] if off.eq_ignore_ascii_case("Off") => Ok(None),
        [source, destination] => Ok(Some([keyword(source, Factor::WORDS)?, keyword(destination, Factor::WORDS)?])),
        _ => bail!("`Blend` takes two factors, such as `SrcAlpha OneMinusSrcAlpha`, or `Off`"),
    }
}

/// `Transparent`, `Geometry+1` or `2450`.
fn parse_queue(text: &str) -> Result<i32> {
    let text = text.replace(' ', "");
    let (name, offset) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let base = if name.is_empty() { 0 } else { keyword(name, QUEUES)? };
    let offset: i16 =
        if offset.is_empty() { 0 } else { offset.parse().map_err(|_| miette!("`{text}` is not a queue"))? };
    Ok(base + i32::from(offset))
}

fn parse_property(line: &str) -> Result<Property> {
    let malformed = || {
        miette!(
            help = "write one to a line, as in `_Gloss (\"Gloss\", Range(0, 1)) = 0.5`",
            "cannot read this property"
        )
    };
    let (declaration, default) = line.rsplit_once('=').ok_or_else(malformed)?;
    let (name, rest) = declaration.split_once('"').ok_or_else(malformed)?;
    let (label, kind) = rest.rsplit_once('"').ok_or_else(malformed)?;
    let (attributes, name) = name.rsplit_once(']').unwrap_or(("", name));
    let name = name.trim().strip_suffix('(').ok_or_else(malformed)?.trim();
    if !name.starts_with('_') || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        bail!("a property's name starts with `_` and holds only letters, digits and `_`, unlike `{name}`");
    }
    let kind = kind.trim().trim_start_matches(',').strip_suffix(')').ok_or_else(malformed)?.trim();
    let (kind, range) = kind.split_at(kind.find('(').unwrap_or(kind.len()));
    let default = default.trim();
    let kinds = ["Color", "Vector", "Float", "Int", "Range", "2D"].map(|word| (word, word));
    let kind = match keyword(kind.trim(), &kinds)? {
        "Color" => Kind::Color(numbers(default).or_else(|_| numbers(default).map(|[r, g, b]| [r, g, b, 1.0]))?),
        "Vector" => Kind::Vector(numbers(default)?),
        "Range" => Kind::Float(numbers::<1>(default)?[0], Some(numbers(range)?)),
        "2D" => {
            let word = default.trim_matches('"');
            let default = if word.is_empty() { Blank::Gray } else { keyword(word, Blank::WORDS)? };
            let is_data = ["[normal", "[linear"].iter().any(|mark| attributes.to_lowercase().contains(mark));
            Kind::Texture { default, is_color: default != Blank::Bump && !is_data }
        }
        _ => Kind::Float(numbers::<1>(default)?[0], None),
    };
    Ok(Property { name: name.into(), label: label.into(), kind })
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let numbers: Option<Vec<f32>> = text
        .trim_matches(['(', ')'])
        .split(',')
        .map(|number| number.trim().parse().ok().filter(|number: &f32| number.is_finite()))
        .collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| miette!("expected {N} number(s), not `{text}`"))
}
