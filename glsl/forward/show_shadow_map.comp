#version 460
// The shadow-map debug view: the four cascades, each centred on the camera. Brighter is nearer the sun.
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform sampler2DArray shadowDepths;
layout(set = 1, binding = 1, rgba8) writeonly uniform image2D picture;

void main() {
    vec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, _ScreenParams.xy))) return;
    vec2 place = (pixel + 0.5 - 0.5 * _ScreenParams.xy) / min(_ScreenParams.x, _ScreenParams.y) * 2.0 + 1.0;
    int cascade = clamp(int(place.x), 0, 1) + 2 * clamp(int(place.y), 0, 1);
    vec3 camera = engine.cascadeLookup[cascade].xyz;
    ivec2 texel = ivec2(fract(camera.xy + fract(place) - 0.5) * textureSize(shadowDepths, 0).xy);
    float depth = texelFetch(shadowDepths, ivec3(texel, cascade), 0).r;
    float grey = depth > 0.0 ? 0.7 + atan(8.0 * (depth - camera.z) / engine.shadowDepthPerUv) / PI * 0.6 : 0.15;
    bool inside = all(lessThan(abs(fract(place) - 0.5), vec2(0.49))) && all(lessThan(abs(place - 1.0), vec2(1)));
    imageStore(picture, ivec2(pixel), vec4(vec3(inside ? grey : 0.0), 1));
}
