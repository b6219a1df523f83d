// What passes from a vertex stage to its fragment stage. VARYING is `out` in one and `in` in the other.
// Drivers drop whatever the fragment stage does not read, and each number that is left slows every vertex.
// Under MSAA a pixel's centre can lie outside its triangle, and a sliver's values run wild out there.
// `centroid` stays inside, but blurs the choice of mip level along edges, so a material has to ask for it.
#ifndef V2F_SAMPLING
#define V2F_SAMPLING
#endif
layout(location = 0) centroid VARYING vec3 sunSpace;
// Tint and bump as four halves. The lowest bit says whether shadows fall here.
layout(location = 1) flat VARYING uvec2 copyFactors;
layout(location = 2) flat VARYING uvec2 copyAndPart;
layout(location = 3) VARYING vec3 debugValue;
layout(location = 4) V2F_SAMPLING VARYING v2f interpolated;
