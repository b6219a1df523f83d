#version 460
// Tests each pixel's splats against the depth buffer, and makes a layer of those in front: one colour,
// and how much of each of the four samples it covers. Leaves the splat buffers empty for the next frame.
#include "splat_buffers.glsl"
#include "fast/depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) buffer SplatSamples { uvec4 splatSamples[]; };
layout(set = 1, binding = 1) buffer SplatAreas { uvec4 splatAreas[]; };
layout(set = 1, binding = 2, rgba16f) writeonly uniform image2D splatLayer;
layout(set = 1, binding = 3) writeonly buffer SplatCover { uvec2 splatCover[]; };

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

    int count = SAMPLES(depthAttachment);
    vec3 plane = surfaceAt(pixel);
    float spread = abs(plane.x) + abs(plane.y);
    vec4 surface = plane.z + plane.x * (SAMPLE_X - 0.5) + plane.y * (SAMPLE_Y - 0.5);
    if (count > 1) {
        for (int i = 0; i < 4; i++) surface[i] = depthAt(pixel, i % count) - (count == 4 ? 0.0 : spread);
    }

    vec4 cover = vec4(0);
    vec4 sum = vec4(0);             // of the colours, and of the depths as at the pixel's centre
    for (int i = 0; i < 4; i++) {
        float depth = unpackNearness(max(samples[i] >> 18, 1));
        vec2 inPixel = vec2(SAMPLE_X[i], SAMPLE_Y[i]);
        cover[i] = float(samples[i] != 0 && asInDepthBuffer(depth) >= surface[i]);
        sum += cover[i] * vec4(sampleColor(samples[i]), depth + alongLevel(pixel + inPixel, 0.5 - inPixel, depth));
    }
    if (area.x != 0) {
        float depth = unpackNearness(area.y);
        vec3 color = vec3(area.z & 0xffff, area.z >> 16, area.w & 0xffff) / (AREA_COLOR_SCALE * (area.w >> 16));
        // Copies stand beside each other, so their area goes to the samples that are still free.
        float share = min(bitCount(area.x) / 8.0 / max(dot(1.0 - cover, vec4(1)), 1.0), 1.0);
        // Each was seen to be clear of the surface behind it, so this need only catch the edge of something nearer.
        float nearest = depth - abs(alongLevel(pixel + 0.5, vec2(0, 1), depth));
        vec4 added = share * (1.0 - cover) * step(surface - spread, vec4(asInDepthBuffer(nearest)));
        sum += dot(added, vec4(1)) * vec4(color, depth);
        cover += added;
    }
    sum /= max(dot(cover, vec4(1)), 1e-6);
    imageStore(splatLayer, pixel, vec4(sum.rgb, 1));
    splatCover[index] = uvec2(packUnorm4x8(cover), floatBitsToUint(asInDepthBuffer(sum.w)));
}
