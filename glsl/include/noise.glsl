// Repeatable random numbers, and smooth noise made from them.
#ifndef NOISE_GLSL
#define NOISE_GLSL

// Four numbers from 0 to 1. Each multiply spreads low bits upwards, and each shift brings high bits back down.
vec4 noise(uint seed) {
    seed = (seed + 1) * 0x9e3779b1u;
    seed = (seed ^ seed >> 15) * 0x85ebca77u;
    seed = (seed ^ seed >> 13) * 0xc2b2ae3du;
    return (unpackUnorm4x8(seed ^ seed >> 16) * 255.0 + 0.5) / 256.0;
}

float latticeNoise(ivec2 corner) {
    return noise(uint(corner.x + 7919 * corner.y)).x;
}

// From 0 to 1, with features about one unit wide.
float smoothNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    float below = mix(latticeNoise(cell), latticeNoise(cell + ivec2(1, 0)), t.x);
    float above = mix(latticeNoise(cell + ivec2(0, 1)), latticeNoise(cell + ivec2(1, 1)), t.x);
    return mix(below, above, t.y);
}

#endif
