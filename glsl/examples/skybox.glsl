// A sky for `[sky] material`: a cube map, or without one a gradient with a sun, clouds and stars.
Properties {
    [Keyword(_CUBEMAP)] _Cube ("Cube map", Cube) = "gray"
    _Rotation ("Its turn about Y, in degrees", Range(0, 360)) = 0
    _Exposure ("Exposure", Range(0, 8)) = 1
    _SkyColor ("Zenith", Color) = (0.2, 0.4, 0.8, 1)
    _HorizonColor ("Horizon", Color) = (0.9, 0.85, 0.8, 1)
    _GroundColor ("Ground", Color) = (0.4, 0.35, 0.3, 1)
    _CloudColor ("Clouds, with their cover in alpha", Color) = (1, 1, 1, 0.5)
    _Stars ("Stars", Range(0, 4)) = 0
}
Queue Background
Cull Off
ZWrite Off

#include "noise.glsl"

struct v2f {
    vec4 pos;
    vec3 direction;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex), v.vertex.xyz);
}

// Space is cut into cells, and a few of them hold a star.
float stars(vec3 ray) {
    vec3 place = 150.0 * ray;
    ivec3 cell = ivec3(floor(place));
    vec4 random = noise(uint(cell.x + 331 * cell.y + 109567 * cell.z));
    return step(0.97, random.x) * random.y * (1.0 - smoothstep(0.1, 0.35, distance(fract(place), vec3(0.5))));
}

float clouds(vec3 ray) {
    vec2 place = 1.5 * ray.xz / (max(ray.y, 0.0) + 0.2);
    float density = 0.57 * smoothNoise(place) + 0.29 * smoothNoise(2.3 * place) + 0.14 * smoothNoise(5.1 * place);
    return smoothstep(0.0, 0.25, density + _CloudColor.a - 1.0) * smoothstep(0.0, 0.15, ray.y);
}

vec4 frag(v2f i) {
    vec3 ray = normalize(i.direction);
#ifdef _CUBEMAP
    float turn = radians(_Rotation);
    ray.xz = mat2(cos(turn), -sin(turn), sin(turn), cos(turn)) * ray.xz;
    vec3 color = texCUBE(_Cube, ray).rgb;
#else
    vec3 color = mix(ray.y > 0.0 ? _SkyColor.rgb : _GroundColor.rgb, _HorizonColor.rgb, exp(-7.0 * abs(ray.y)));
    float toSun = DotClamped(ray, _WorldSpaceLightPos0.xyz);
    color += _LightColor0.rgb * (0.25 * pow(toSun, 40.0) + 20.0 * smoothstep(0.9995, 0.9997, toSun));
    color += _Stars * stars(ray) * smoothstep(0.0, 0.2, ray.y);
    color = mix(color, _CloudColor.rgb, clouds(ray));
#endif
    return vec4(color * _Exposure, 1);
}
