#version 460
// Tests each pixel's splats against the depth buffer, and makes a layer of those in front: one colour,
// and how much of each of the four samples it covers. Leaves the splat buffers empty for the next frame.
#include "splat_buffers.glsl"
#include "attachments.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 3) buffer SplatSamples { uvec4 splatSamples[]; };
layout(set = 1, binding = 4) buffer SplatAreas { uvec4 splatAreas[]; };
layout(set = 1, binding = 5, rgba16f) writeonly uniform image2D splatLayer;
layout(set = 1, binding = 6) writeonly buffer SplatCover { uvec2 splatCover[]; };

// Of the steps to the two neighbours, the smaller is the one that stays on the same surface.
float slopeAlong(ivec2 pixel, ivec2 step, float depth) {
    float before = depth - depthAt(pixel - step, 0), after = depthAt(pixel + step, 0) - depth;
    return abs(before) < abs(after) ? before : after;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(_ScreenParams.xy)))) return;
    uint index = pixel.y * uint(_ScreenParams.x) + pixel.x;
    uvec4 samples = splatSamples[index], area = splatAreas[index];
    if (samples == uvec4(0) && area.x == 0) {
        splatCover[index] = uvec2(0);
        imageStore(splatLayer, pixel, vec4(0));
        return;
    }
    if (samples != uvec4(0)) splatSamples[index] = uvec4(0);
    if (area.x != 0) splatAreas[index] = uvec4(0);

    // Far ground can span hundreds of units within one pixel, so depth must be found at each sample's own place.
    int count = SAMPLES(depthAttachment);
    float depth = depthAt(pixel, 0);
    vec2 slope = vec2(slopeAlong(pixel, ivec2(1, 0), depth), slopeAlong(pixel, ivec2(0, 1), depth));
    float spread = abs(slope.x) + abs(slope.y);
    vec4 surface = depth + slope.x * (SAMPLE_X - 0.5) + slope.y * vec4(-0.375, -0.125, 0.125, 0.375);
    if (count > 1) {
        for (int i = 0; i < 4; i++) surface[i] = depthAt(pixel, i % count) - (count == 4 ? 0.0 : spread);
    }

    vec4 cover = vec4(0);
    vec3 sum = vec3(0);
    float nearest = 0.0;
    for (int i = 0; i < 4; i++) {
        float splatDepth = unpackNearness(samples[i] >> 18);
        cover[i] = float(samples[i] != 0 && splatDepth >= surface[i]);
        sum += cover[i] * sampleColor(samples[i]);
        nearest = max(nearest, cover[i] > 0.0 ? splatDepth : 0.0);
    }
    if (area.x != 0) {
        float splatDepth = unpackNearness(area.y);
        vec3 color = vec3(area.z & 0xffff, area.z >> 16, area.w & 0xffff) / (AREA_COLOR_SCALE * (area.w >> 16));
        // Copies stand beside each other, so their area goes to the samples that are still free.
        float share = min(bitCount(area.x) / 8.0 / max(dot(1.0 - cover, vec4(1)), 1.0), 1.0);
        vec4 added = share * (1.0 - cover) * step(surface - spread, vec4(splatDepth));
        sum += dot(added, vec4(1)) * color;
        cover += added;
        nearest = max(nearest, added == vec4(0) ? 0.0 : splatDepth);
    }
    imageStore(splatLayer, pixel, vec4(sum / max(dot(cover, vec4(1)), 1e-6), 1));
    splatCover[index] = uvec2(packUnorm4x8(cover), floatBitsToUint(nearest));
}
