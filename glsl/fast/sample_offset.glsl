#ifndef SAMPLE_OFFSET_GLSL
#define SAMPLE_OFFSET_GLSL

// From a pixel's centre to one of its `count` samples: Vulkan's standard sample locations.
vec2 sampleOffset(uint index, uint count) {
    const ivec2 sixteenths[15] = {
        {0, 0},
        {4, 4}, {-4, -4},
        {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
        {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    };
    return vec2(sixteenths[count - 1 + index]) / 16.0;
}

#endif
