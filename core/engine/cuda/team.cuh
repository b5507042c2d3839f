// The threads that work on one member: TEAM of them in each of its blocks. A team smaller than a warp
// shares its block with other members. Every sum has a fixed order, so all threads get the same bits.

constexpr int WARP = 32;
constexpr int LANES = TEAM < WARP ? TEAM : WARP;
constexpr int WARPS = TEAM / LANES;
constexpr int BLOCK = WARPS * WARP;

struct Team {
    int rank;
    int block, blocks;
    real* partial;       // Shared: PARAMETERS + 1 numbers for each warp, if there are several.
    real* exchange;      // Global: two rounds of `exchanged` numbers for each block.
    int exchanged;
    unsigned* arrivals;  // Global, and 0 at the launch.
    unsigned meetings;

    INLINE unsigned mask() const {
        return LANES == WARP ? ~0u : ((1u << LANES % WARP) - 1) << (threadIdx.x - rank);
    }

    INLINE void sync() const {
        if (WARPS > 1) __syncthreads();
        else if (TEAM > 1) __syncwarp(mask());
    }

    INLINE real across_lanes(real term, int lanes = LANES) const {
        for (int apart = lanes / 2; apart; apart /= 2) term += __shfl_xor_sync(mask(), term, apart);
        return term;
    }

    // Add the other blocks' totals to ours. The launch is cooperative, so they are all running.
    INLINE void across_blocks(real* totals, int count) {
        if (WARPS == 1 || blocks == 1) return;
        real* round = exchange + meetings++ % 2 * blocks * exchanged;
        for (int at = rank; at < count; at += TEAM) round[block * exchanged + at] = totals[at];
        __threadfence();
        sync();
        if (rank == 0) {
            atomicAdd(arrivals, 1u);
            while (atomicAdd(arrivals, 0u) < meetings * blocks) {}
            __threadfence();
        }
        sync();
        for (int at = rank; at < count; at += TEAM) {
            real total = 0;
#pragma unroll 16
            for (int other = 0; other < blocks; other++) total += __ldcg(round + other * exchanged + at);
            totals[at] = total;
        }
        sync();
    }

    // Of COUNT terms from each thread: the total of the last is returned, and the others go into `totals`.
    template <int COUNT> INLINE real add_up(const real* terms, real* totals, bool with_other_blocks) {
        real* into = WARPS == 1 ? totals : partial + rank / WARP * COUNT;
#pragma unroll
        for (int at = 0; at < COUNT - 1; at++) {
            const real total = across_lanes(terms[at]);
            if (rank % LANES == 0) into[at] = total;
        }
        real last = across_lanes(terms[COUNT - 1]);
        if (WARPS > 1) {
            if (rank % WARP == 0) into[COUNT - 1] = last;
            sync();
            for (int at = rank; at < COUNT; at += TEAM)
                for (int warp = 1; warp < WARPS; warp++) partial[at] += partial[warp * COUNT + at];
            sync();
            if (with_other_blocks) across_blocks(partial, COUNT);
            for (int at = rank; at < COUNT - 1; at += TEAM) totals[at] = partial[at];
            last = partial[COUNT - 1];
        }
        sync();
        return last;
    }
};
