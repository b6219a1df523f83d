// Two crossing waves that move the vertices, with a glint and a sky that shows at low angles. Put it on a plane.
Properties {
    _Color ("Deep colour", Color) = (0.05, 0.3, 0.45, 1)
    _SkyColor ("Reflected colour", Color) = (0.7, 0.85, 1, 1)
    _Height ("Wave height", Range(0, 1)) = 0.12
    _Length ("Wave length", Range(0.5, 20)) = 4
    _Speed ("Speed", Range(0, 5)) = 1.5
}
Displacement abs(_Height)

struct v2f {
    vec4 pos;
    vec2 ground;
};

// The height in x, and its slope along the ground in yz.
vec3 waves(vec2 ground) {
    mat2 crests = mat2(1.0, 0.3, -0.5, 1.2) * (2.0 * PI / _Length);
    vec2 phase = ground * crests + _Time.y * _Speed * vec2(1.0, 1.3);
    return 0.5 * _Height * vec3(sin(phase.x) + sin(phase.y), crests * cos(phase));
}

v2f vert(appdata v) {
    v2f o;
    o.ground = UnityObjectToWorldPos(v.vertex).xz;
    o.pos = UnityObjectToClipPos(v.vertex.xyz + v.normal * waves(o.ground).x);
    return o;
}

vec4 frag(v2f i) {
    vec2 slope = waves(i.ground).yz;
    vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
    vec3 sun = _LightColor0.rgb * SHADOW_ATTENUATION(i);
    vec3 deep = _Color.rgb * _CopyTint * (ShadeSH9(normal) + sun * max(0.0, dot(normal, _WorldSpaceLightPos0.xyz)));
    float fresnel = pow(1.0 - saturate(dot(normal, viewDirection())), 3.0);
    float glint = pow(saturate(dot(reflect(-viewDirection(), normal), _WorldSpaceLightPos0.xyz)), 120.0);
    return vec4(mix(deep, _SkyColor.rgb, fresnel) + sun * glint, 1);
}
