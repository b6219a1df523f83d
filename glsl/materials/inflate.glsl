// Swells a region of the mesh along its normals: PigShader.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _DepthColor ("Colour at height 0", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Gloss ("Base light", Range(0, 2)) = 0.6
    _VertexLight ("Vertex light", Float) = 0
    _Scale ("Swelling", Float) = 1
    _XHeight ("Shift along x", Float) = 1
    _YHeight ("Shift along y", Float) = 1
}
Displacement abs(_Scale)

#include "pig.glsl"

v2f vert(appdata v) {
    float region = max(0.0, sin(v.vertex.x - _XHeight) * sin(v.vertex.y - _YHeight));
    v.vertex.xyz += v.normal * _Scale * region;
    return pigVertex(v);
}
