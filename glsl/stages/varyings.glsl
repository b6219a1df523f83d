// What passes from a vertex stage to its fragment stage. VARYING is `out` in one and `in` in the other.
// Drivers drop whatever the fragment stage does not read, and each number that is left slows every vertex.
layout(location = 0) VARYING vec3 sunSpace;
// Tint and bump as four halves. The lowest bit says whether shadows fall here.
layout(location = 1) flat VARYING uvec2 copyFactors;
layout(location = 2) flat VARYING uvec2 copyAndPart;
layout(location = 3) VARYING vec3 debugValue;
layout(location = 4) VARYING v2f interpolated;
