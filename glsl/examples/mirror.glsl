// Mirrors a cube map, or without one the sky.
Properties {
    _Color ("Tint", Color) = (0.95, 0.95, 0.95, 1)
    [Keyword(_CUBEMAP)] _Cube ("Surroundings", Cube) = "gray"
    _Blur ("Mip level", Range(0, 6)) = 0
}

struct v2f {
    vec4 pos;
    vec3 worldNormal;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex), UnityObjectToWorldNormal(v.normal));
}

vec4 frag(v2f i) {
    vec4 place = vec4(reflect(-viewDirection(), normalize(i.worldNormal)), _Blur);
#ifdef _CUBEMAP
    vec3 seen = texCUBElod(_Cube, place).rgb;
#else
    vec3 seen = texCUBElod(unity_SpecCube0, place).rgb;
#endif
    return vec4(seen * _Color.rgb * _CopyTint, 1);
}
