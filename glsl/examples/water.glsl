// Two crossing waves that move the vertices, with a glint and a sky that shows at low angles. Put it on a plane.
Properties {
    _Color ("Deep colour", Color) = (0.05, 0.3, 0.45, 1)
    _SkyColor ("Reflected colour", Color) = (0.7, 0.85, 1, 1)
    _Height ("Wave height", Range(0, 1)) = 0.12
    _Length ("Wave length", Range(0.5, 20)) = 4
    _Speed ("Speed", Range(0, 5)) = 1.5
    _Spacing ("Distance between the mesh's vertices", Range(0, 10)) = 1
}
Displacement abs(_Height)

struct v2f {
    vec4 pos;
    vec2 ground;
};

// Each column is how fast one wave's phase changes along the ground.
mat2 crests() {
    return mat2(1.0, 0.3, -0.5, 1.2) * (2.0 * PI / _Length);
}

vec2 phases(vec2 ground) {
    return ground * crests() + _Time.y * _Speed * vec2(1.0, 1.3);
}

v2f vert(appdata v) {
    v2f o;
    o.ground = UnityObjectToWorldPos(v.vertex).xz;
    // A wave needs two samples to a period (the Nyquist limit), or it shows as a false, longer one. So it fades
    // out as its phase comes to change by PI from one vertex to the next.
    vec2 alongX = (UnityObjectToWorldPos(v.vertex + vec4(_Spacing, 0, 0, 0)).xz - o.ground) * crests();
    vec2 alongZ = (UnityObjectToWorldPos(v.vertex + vec4(0, 0, _Spacing, 0)).xz - o.ground) * crests();
    vec2 strength = 1.0 - smoothstep(0.7 * PI, PI, max(abs(alongX), abs(alongZ)));
    o.pos = UnityObjectToClipPos(v.vertex.xyz + v.normal * 0.5 * _Height * dot(strength, sin(phases(o.ground))));
    return o;
}

vec4 frag(v2f i) {
    // The same from one pixel to the next, but sooner, because a glint is much finer than its wave.
    vec2 phase = phases(i.ground);
    vec2 strength = 1.0 - smoothstep(0.1 * PI, 0.7 * PI, fwidth(phase));
    vec2 slope = 0.5 * _Height * (crests() * (strength * cos(phase)));
    vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
    vec3 sun = _LightColor0.rgb * SHADOW_ATTENUATION(i);
    vec3 deep = _Color.rgb * _CopyTint * (ShadeSH9(normal) + sun * max(0.0, dot(normal, _WorldSpaceLightPos0.xyz)));
    float fresnel = pow(1.0 - saturate(dot(normal, viewDirection())), 3.0);
    float glint = pow(saturate(dot(reflect(-viewDirection(), normal), _WorldSpaceLightPos0.xyz)), 120.0);
    return vec4(mix(deep, _SkyColor.rgb, fresnel) + sun * glint, 1);
}
