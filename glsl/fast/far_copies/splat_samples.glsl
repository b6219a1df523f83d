// Draws a copy of a few pixels by looking up its impostor at four samples a pixel. The nearest copy
// wins each sample, so at a grazing angle only roofs and chimneys remain, as they should.
layout(set = 1, binding = 8) uniform usampler2DArray shapes;
layout(set = 1, binding = 9) uniform usampler2D lightmap;
layout(set = 1, binding = 10) buffer SplatSamples { uint splatSamples[]; };

void drawSamples(Splat splat) {
    Impostor impostor = impostors[splat.impostor];
    uvec2 lightmapCorner = variantCorner(impostor, variantOf(impostor, splat.place, splat.eye));
    uvec2 shapeCorner = tileCorner(splat.view);
    mat2 pixelsToTile = inverse(splat.tileToPixels);

    vec2 extent = min(splat.extent, LARGEST_DRAWN);
    vec2 low = max(splat.pixel - extent, 0.0), high = min(splat.pixel + extent, _ScreenParams.xy);
    for (int row = int(ceil(4.0 * low.y - 0.5)) + splat.share.x; row + 0.5 < 4.0 * high.y; row += splat.share.y) {
        float inPixel = SAMPLE_X[row % 4];
        for (int x = int(ceil(low.x - inPixel)); x + inPixel < high.x; x++) {
            vec2 inTile = pixelsToTile * (vec2(x + inPixel, 0.25 * (row + 0.5)) - splat.pixel);
            if (!all(lessThan(abs(inTile), vec2(0.9999)))) continue;
            uint shape = texelFetch(shapes, ivec3(shapeCorner + uvec2((0.5 + 0.5 * inTile) * TILE), splat.impostor), 0).r;
            if (shape == 0) continue;

            vec3 point = splat.center + splat.axes * vec3(inTile, shapeNearness(shape));
            uint nearness = packNearness(dot(point, engine.cameraForward) - splat.depthSlack);
            uint index = 4 * (row / 4 * uint(_ScreenParams.x) + x) + row % 4;
            // Only saves work: a stale value is never nearer than the true one.
            if (splatSamples[index] >> 18 > nearness) continue;
            uvec4 looks = texelFetch(lightmap, ivec2(lightmapCorner + shapeTexel(shape)), 0);
            float dither = fract(splat.dither.w + 0.25 * row + 0.618 * x);
            atomicMax(splatSamples[index], packSample(nearness, splatColor(splat, looks, point), dither));
        }
    }
}
