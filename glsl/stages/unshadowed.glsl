// For the stages that look up no shadows.
float shadowAttenuation() {
    return 1.0;
}

float lightAttenuation() {
    return 1.0;
}
