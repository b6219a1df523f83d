//! What this layer has to know about image formats.

use ash::vk::{Format, ImageAspectFlags as Aspect};

/// An aspect is one of the things that a texel holds. A depth buffer may hold a stencil value too.
pub(super) fn aspects(format: Format) -> Aspect {
    match format {
        Format::D16_UNORM | Format::X8_D24_UNORM_PACK32 | Format::D32_SFLOAT => Aspect::DEPTH,
        Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
            Aspect::DEPTH | Aspect::STENCIL
        }
        _ => Aspect::COLOR,
    }
}

pub(super) fn has_stencil(format: Format) -> bool {
    aspects(format).contains(Aspect::STENCIL)
}

/// For the formats that can be uploaded and read back. Without it, a copy's bounds could not be checked.
pub(super) fn texel_bytes(format: Format) -> Option<usize> {
    Some(match format {
        Format::R8_UNORM => 1,
        Format::R8G8_UNORM | Format::R16_UNORM | Format::R16_SFLOAT | Format::D16_UNORM => 2,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB | Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => 4,
        Format::R16G16_SFLOAT | Format::R32_SFLOAT | Format::R32_UINT | Format::B10G11R11_UFLOAT_PACK32 => 4,
        Format::D32_SFLOAT | Format::D32_SFLOAT_S8_UINT | Format::D24_UNORM_S8_UINT => 4,
        Format::R16G16B16A16_SFLOAT | Format::R16G16B16A16_UNORM | Format::R32G32_SFLOAT => 8,
        Format::R32G32B32A32_SFLOAT | Format::R32G32B32A32_UINT => 16,
        _ => return None,
    })
}
