// What passes from a vertex stage to its fragment stage. VARYING is `out` in one and `in` in the other.
// Drivers drop whatever the fragment stage does not read.
layout(location = 0) VARYING vec3 sunSpace;
layout(location = 1) flat VARYING vec4 copyFactors;
layout(location = 2) flat VARYING uvec3 copyPartAndShadows;
layout(location = 3) VARYING vec3 debugValue;
layout(location = 4) VARYING v2f interpolated;
