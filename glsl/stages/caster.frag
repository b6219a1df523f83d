#version 460
// Runs frag() only to let it discard, so that holes show in the shadow.
#include "fragment.glsl"

float shadowAttenuation() {
    return 1.0;
}

void main() {
    runMaterial();
}
