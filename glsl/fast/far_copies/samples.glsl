// The places and depths of splats within a pixel.
#include "frame.glsl"

// Where each pixel's four samples lie: the places of 4x MSAA.
const vec4 SAMPLE_X = vec4(0.375, 0.875, 0.125, 0.625);
const vec4 SAMPLE_Y = vec4(0.125, 0.375, 0.625, 0.875);

float asInDepthBuffer(float depth) {
    return engine.depthFromDistance.x + engine.depthFromDistance.y * (engine.perspective > 0.0 ? 1.0 / depth : depth);
}

// How much deeper a level sheet is at `pixel + offset`, if it is at `depth` at `pixel`. A transparent surface has
// one depth for the whole pixel, and the ones that pass close over far copies are water and the like.
float alongLevel(vec2 pixel, vec2 offset, float depth) {
    vec2 heightPerPixel = 2.0 * vec2(engine.clipToRelative[0].y, engine.clipToRelative[1].y) / _ScreenParams.xy;
    float spread = mix(1.0, depth, engine.perspective), most = 8.0 * spread / engine.cameraPixelsPerUnit;
    float rayHeight = engine.cameraForward.y + engine.perspective * dot(heightPerPixel, pixel + offset - 0.5 * _ScreenParams.xy);
    return clamp(-dot(heightPerPixel, offset) * spread * rayHeight / max(rayHeight * rayHeight, 1e-12), -most, most);
}
