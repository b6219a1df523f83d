//! Buffer views packed by meshoptimizer, as gltfpack writes them.

use crate::file::MAX_FILE_BYTES;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use gltf::json::{self, Index};
use meshopt::{
    decode_filter_color, decode_filter_exp, decode_filter_oct, decode_filter_quat, decode_index_buffer,
    decode_index_sequence, decode_vertex_buffer,
};
use miette::{IntoDiagnostic, Result, bail, ensure, miette};
use serde::Deserialize;

/// The two differ only in that the first allows a newer encoding.
const EXTENSIONS: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

/// One byte can say that four bytes are the same in a block of 256 vertices.
const BEST_RATIO: u64 = 1024;

/// Where a view's packed bytes are, and how they unpack.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Packing {
    pub buffer: Index<json::Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packing {
    pub fn of(view: &json::buffer::View) -> Result<Option<Self>> {
        let extension = EXTENSIONS.iter().find_map(|&name| view.extensions.as_ref()?.others.get(name));
        extension.map(Self::deserialize).transpose().into_diagnostic()
    }

    /// The library aborts on a stride or a count that glTF does not allow, so none reaches it.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        let length = u64::from(self.count) * u64::from(self.byte_stride);
        ensure!(
            length <= MAX_FILE_BYTES.min(BEST_RATIO * packed.len() as u64),
            "it claims {length} bytes, from {} packed ones",
            packed.len()
        );
        let unpacked = match (self.mode, stride) {
            (Mode::Triangles, _) if count % 3 != 0 => bail!("its {count} indices are not whole triangles"),
            (Mode::Triangles, 2) => decode_index_buffer::<u16>(packed, count).map(to_bytes),
            (Mode::Triangles, 4) => decode_index_buffer::<u32>(packed, count).map(to_bytes),
            (Mode::Indices, 2) => decode_index_sequence::<u16>(packed, count).map(to_bytes),
            (Mode::Indices, 4) => decode_index_sequence::<u32>(packed, count).map(to_bytes),
            (Mode::Attributes, 4..=256) if stride % 4 == 0 => {
                let undo_filter = self.filter_decoder()?;
                VERTEX_DECODERS[stride / 4 - 1](packed, count).map(|mut words| {
                    undo_filter(&mut words);
                    to_bytes(words)
                })
            }
            _ => bail!("its mode does not allow a stride of {stride}"),
        };
        unpacked.map_err(|_| miette!(help = "export the model again", "its packed data is damaged"))
    }

    fn filter_decoder(&self) -> Result<fn(&mut [u32])> {
        Ok(match (self.filter, self.byte_stride) {
            (Filter::None, _) => |_| {},
            (Filter::Exponential, _) => |words| decode_filter_exp::<1>(cast_slice_mut(words)),
            (Filter::Octahedral, 4) => |words| decode_filter_oct::<i8>(cast_slice_mut(words)),
            (Filter::Octahedral, 8) => |words| decode_filter_oct::<i16>(cast_slice_mut(words)),
            (Filter::Quaternion, 8) => |words| decode_filter_quat(cast_slice_mut(words)),
            (Filter::Color, 4) => |words| decode_filter_color::<u8>(cast_slice_mut(words)),
            (Filter::Color, 8) => |words| decode_filter_color::<u16>(cast_slice_mut(words)),
            (_, stride) => bail!("its filter does not allow a stride of {stride}"),
        })
    }
}

fn to_bytes<T: Pod>(items: Vec<T>) -> Vec<u8> {
    cast_slice(&items).to_vec()
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! vertex_decoders {
    ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
}

/// The crate's safe decoder takes the stride from a type, so there is one for each number of 32-bit words.
const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

fn decode_vertices<const WORDS: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    #[derive(Clone)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    let vertices = decode_vertex_buffer::<Vertex<WORDS>>(packed, count)?;
    Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
}
