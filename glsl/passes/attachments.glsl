// The forward pass's attachments. A shader that includes this is compiled twice, with and without MULTISAMPLED.
#ifdef MULTISAMPLED
layout(set = 1, binding = 0) uniform sampler2DMS colorAttachment;
layout(set = 1, binding = 1) uniform sampler2DMS depthAttachment;
#define SAMPLES(attachment) textureSamples(attachment)
#else
// texelFetch's last argument, the sample, is then always 0, and means the mip level.
layout(set = 1, binding = 0) uniform sampler2D colorAttachment;
layout(set = 1, binding = 1) uniform sampler2D depthAttachment;
#define SAMPLES(attachment) 1
#endif

float depthAt(ivec2 pixel, int index) {
    return texelFetch(depthAttachment, clamp(pixel, ivec2(0), ivec2(_ScreenParams.xy) - 1), index).r;
}
