// Visible copies are listed by model, then band, then cluster. Handing out places with one atomic
// counter would shuffle them in every frame, and make coplanar faces flicker. So each cluster
// counts its copies in each band, and its place is the sum of all the counts before that.
//
// The counts are kept in a Fenwick tree: node i holds the sum of a run that ends at i and is as
// long as i's lowest set bit. Adding to a count, or summing a prefix, touches one node for each bit.
// TALLY_ACCESS is `readonly`, or empty in the shader that counts.
layout(set = 2, binding = 6) TALLY_ACCESS buffer Tally { uint tally[]; };

uint tallyBefore(uint index) {
    uint sum = 0;
    for (uint node = index; node > 0; node &= node - 1) sum += tally[node];
    return sum;
}

const uint CULLED = 0xff;

uint packVerdict(uint band, uint rank) {
    return band << 8 | rank;
}

uint levelOf(Model model, uint band) {
    return bitfieldExtract(model.levels[band / 8], int(band % 8) * 4, 4);
}
