#version 460
#include "splat.glsl"
#include "splat_samples.glsl"

void main() {
    Splat splat;
    if (findSplat(splat)) drawSamples(splat);
}
