#version 460
// One triangle that covers the screen, at the far plane.
layout(location = 0) out vec2 ndc;

void main() {
    ndc = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
    gl_Position = vec4(ndc, 0, 1);
}
