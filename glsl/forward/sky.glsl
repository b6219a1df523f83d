// The built-in sky: a gradient, the sun with its glow, and a layer of cloud. At the horizon it is exactly the
// horizon's colour, which is the fog's by default, so fogged land meets it with no seam.
#include "frame.glsl"
#include "noise.glsl"

float cloudDensity(vec3 ray) {
    vec2 p = ray.xz / (ray.y + 0.12) * vec2(1.1, 2.0) + 31.0;
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.04; weight *= 0.5) {
        sum += weight * smoothNoise(p);
        p = mat2(1.7, 1.3, -1.3, 1.7) * p;
    }
    return smoothstep(0.0, 0.3, sum + 0.5 * engine.skyZenith.w - 0.72);
}

vec3 skyColor(vec3 direction) {
    if (engine.skyHorizon.w == 0.0) return saturate(engine.skyHorizon.rgb);
    vec3 ray = normalize(direction);
    float height = saturate(ray.y), toSun = saturate(dot(ray, _WorldSpaceLightPos0.xyz));
    vec3 sunlight = _LightColor0.rgb / max(max(_LightColor0.r, _LightColor0.g), max(_LightColor0.b, 1.0));
    float glow = 0.3 * pow(toSun, 6.0) + 0.35 * pow(toSun, 60.0) + 0.5 * pow(toSun, 900.0);
    // The haze climbs higher on the sun's side.
    vec3 color = mix(engine.skyZenith.rgb, engine.skyHorizon.rgb, exp(-height * mix(5.0, 2.5, toSun * toSun)));
    if (engine.skyZenith.w > 0.0) {
        float density = cloudDensity(vec3(ray.x, height, ray.z)) * smoothstep(0.02, 0.2, height);
        vec3 lit = mix(engine.skyHorizon.rgb, sunlight, 0.4) * 1.1, thick = mix(lit, engine.skyZenith.rgb, 0.35) * 0.9;
        color = mix(color, mix(lit, thick, density * density), 0.85 * density);
    }
    color += sunlight * (glow + 3.0 * smoothstep(0.99975, 0.99985, toSun)) * smoothstep(0.0, 0.03, ray.y);
    return saturate(color);
}
