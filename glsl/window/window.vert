#version 460
// Flat triangles in the window: the finished picture, then the inspector.
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 outUv;
layout(location = 1) out vec4 outColor;
layout(push_constant) uniform Window { vec2 sizeInPoints; };

void main() {
    gl_Position = vec4(2.0 * position / sizeInPoints - 1.0, 0, 1);
    outUv = uv;
    outColor = color;
}
