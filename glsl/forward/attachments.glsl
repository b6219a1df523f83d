// For reading the forward pass's attachments. build.rs compiles each shader that uses this twice, with and
// without MULTISAMPLED.
#ifdef MULTISAMPLED
#define ATTACHMENT sampler2DMS
#define SAMPLES(attachment) textureSamples(attachment)
#else
// texelFetch's last argument, the sample, is then always 0, and means the mip level.
#define ATTACHMENT sampler2D
#define SAMPLES(attachment) 1
#endif

vec4 meanOfSamples(ATTACHMENT image, ivec2 pixel) {
    vec4 sum = vec4(0);
    for (int index = 0; index < SAMPLES(image); index++) sum += texelFetch(image, pixel, index);
    return sum / SAMPLES(image);
}
