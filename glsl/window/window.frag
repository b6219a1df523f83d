#version 460
#include "color.glsl"

// Such a surface encodes what it is given, so decoding first keeps the bytes the same.
layout(constant_id = 0) const bool SURFACE_IS_SRGB = false;

layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 SV_Target;

void main() {
    SV_Target = color * texture(image, uv);
    if (SURFACE_IS_SRGB) SV_Target.rgb = GammaToLinearSpace(SV_Target.rgb);
}
