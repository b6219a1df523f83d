// Swells the mesh where its vertex colours have little red: PigShader's vertex-colour method.
Properties {
    _Color ("Colour", Color) = (1, 1, 1, 1)
    _DepthColor ("Colour at height 0", Color) = (1, 1, 1, 1)
    _MainTex ("Main texture", 2D) = "white"
    _Gloss ("Base light", Range(0, 2)) = 0.6
    _VertexLight ("Vertex light", Float) = 0
    _Scale ("Swelling", Float) = 1
    _Linear ("Linear term", Float) = 1
    _Power ("Power term", Float) = 0
}
// Under a negative exponent the power term is largest where red is one 8-bit step below 1.
Displacement abs(_Linear * _Scale) + abs(_Power) * max(1, 255 ^ (0 - _Scale))

#include "pig.glsl"

v2f vert(appdata v) {
    float paint = 1.0 - v.color.r;
    float swelling = _Linear * _Scale * abs(paint);
    if (paint > 0.0) swelling += _Power * (pow(paint, _Scale) - 1.0);
    v.vertex.xyz += v.normal * swelling;
    return pigVertex(v);
}
