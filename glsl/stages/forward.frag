#version 460
#include "forward.glsl"

void main() {
    shadePixel();
}
