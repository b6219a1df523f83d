#version 460
// The sky, where transparent surfaces need it to blend with. resolve.comp fills in the rest.
#include "sky.glsl"

layout(location = 0) in vec2 ndc;
layout(location = 0) out vec4 SV_Target;

void main() {
    SV_Target = vec4(backdrop(ndc), 1);
}
