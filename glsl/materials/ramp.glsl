// Half-Lambert light looked up in a ramp texture: the surface shader myDiffuse.
Properties {
    _EmissiveColor ("Emissive colour", Color) = (1, 1, 1, 1)
    _AmbientColor ("Ambient colour", Color) = (1, 1, 1, 1)
    _SomeValue ("Exponent", Range(0, 10)) = 2.5
    _RampTex ("Ramp", 2D) = "white"
}

struct v2f {
    vec4 pos;
    vec3 worldNormal;
    vec3 vertexLight;
};

// Unity generates this stage for a surface shader.
v2f vert(appdata v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.worldNormal = UnityObjectToWorldNormal(v.normal);
    o.vertexLight = ShadeSH9(o.worldNormal) + Shade4PointLights(UnityObjectToWorldPos(v.vertex), o.worldNormal);
    return o;
}

vec3 surf() {
    // pow(0, 0) is undefined in GLSL.
    return pow(max(_EmissiveColor.rgb + _AmbientColor.rgb, 1e-30), vec3(_SomeValue)) * _CopyTint;
}

vec3 lighting(vec3 albedo, vec3 normal, float shadow) {
    float halfLambert = shade(dot(normal, _WorldSpaceLightPos0.xyz), shadow) * 0.5 + 0.5;
    return albedo * _LightColor0.rgb * tex2Dramp(_RampTex, vec2(halfLambert)).rgb;
}

vec4 frag(v2f i) {
    vec3 albedo = surf();
    return vec4(lighting(albedo, normalize(i.worldNormal), SHADOW_ATTENUATION(i)) + albedo * i.vertexLight, 1);
}
