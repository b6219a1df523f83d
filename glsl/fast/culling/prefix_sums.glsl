// Visible copies are listed by prototype, then size class, then cluster. Handing out places with one atomic
// counter would shuffle them in every frame, and make coplanar faces flicker. So each cluster counts its
// copies in each class, and its place in the list is a prefix sum: that of all the counters before its own.
//
// The counters are kept in a Fenwick tree: node i holds the sum of a run that ends at i and is as long as
// i's lowest set bit. Adding to a counter, or summing a prefix, touches one node for each bit.
// The shader that includes this declares the tree, as `counters`.

uint sumBefore(uint counter) {
    uint sum = 0;
    for (uint node = counter; node > 0; node &= node - 1) sum += counters[node];
    return sum;
}

// A copy's size class, and its rank among those of its cluster in that class, fit in one number.
const uint CULLED = 0xff;

uint packRank(uint sizeClass, uint rank) {
    return sizeClass << 8 | rank;
}

uint classOf(uint packedRank) {
    return packedRank >> 8;
}

uint rankOf(uint packedRank) {
    return packedRank & 0xff;
}

uint levelOf(Prototype prototype, uint sizeClass) {
    return bitfieldExtract(prototype.levels[sizeClass / 8], int(sizeClass % 8) * 4, 4);
}
