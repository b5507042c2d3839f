// A member's Gauss–Newton system, over its free parameters alone. So an architecture that is padded into a
// larger graph pays for its own size here, where most of a step's time goes.
//
// Column `count` of J is the residual, which makes that column of JᵀJ the right-hand side.

struct alignas(16) Four {
    real at[4];
};

struct GaussNewton {
    int count;
    int stride;      // Between lines; an odd multiple of 16 bytes, so that they start in different banks.
    short* columns;  // For each parameter: its column, or −1.
    short* owners;   // For each column: its parameter.
    real* products;  // The upper triangle of JᵀJ in tiles of 4×4, as [place in the tile, tile].
    real* lines;     // TEAM lines of J; later the factors.

    INLINE int tiles() const { return (count / 4 + 1) * (count / 4 + 2) / 2; }

    INLINE real product(int i, int j) const {
        return products[(i % 4 * 4 + j % 4) * tiles() + j / 4 * (j / 4 + 1) / 2 + i / 4];
    }

    INLINE void number_columns(Team& team, const real* free) {
        count = 0;
        for (int parameter = 0; parameter < PARAMETERS; parameter++) {
            const bool is_free = free[parameter] > 0;
            if (team.rank == 0) columns[parameter] = is_free ? count : -1;
            if (team.rank == 0 && is_free) owners[count] = parameter;
            count += is_free;
        }
        team.sync();
    }

    INLINE void build(Team& team, const Samples& samples, const real* point) {
        const int total = samples.count * OUTPUTS, start = team.block * TEAM;
        for (int first = start; first < total; first += team.blocks * TEAM) {
            if (const int number = first + team.rank; number < total) {
                const Sample s = samples[number / OUTPUTS];
                real* line = lines + team.rank * stride;
                line[count] = sample_line(point, s.x, s.t, s.share, number % OUTPUTS, [&](int parameter, real slope) {
                    if (const int column = columns[parameter]; column >= 0) line[column] = slope;
                });
            }
            team.sync();
            multiply_out(team, total - first < TEAM ? total - first : TEAM, first == start);
            team.sync();
        }
        team.across_blocks(products, 16 * tiles());
    }

    // A thread to a tile. Where tiles are fewer than threads, neighbouring lanes share out the lines.
    INLINE void multiply_out(Team& team, int filled, bool fresh) {
        const int all = tiles();
        for (int first = 0; first < all; first += TEAM) {
            int shift = 0;
            while (1 << shift < LANES && (all - first) << (shift + 1) <= TEAM) shift++;
            const int tile = first + (team.rank >> shift), slice = team.rank & ((1 << shift) - 1);
            const int j = int((sqrtf(8 * tile + 2) - 1) / 2), i = tile - j * (j + 1) / 2;
            real sums[16] = {};
#pragma unroll 4
            for (int line = tile < all ? slice : filled; line < filled; line += 1 << shift) {
                const Four* fours = reinterpret_cast<const Four*>(lines + line * stride);
                const Four left = fours[i], right = fours[j];
#pragma unroll
                for (int k = 0; k < 16; k++) sums[k] += left.at[k / 4] * right.at[k % 4];
            }
            for (int apart = 1; apart < 1 << shift; apart *= 2)
#pragma unroll
                for (int k = 0; k < 16; k++) sums[k] += __shfl_xor_sync(team.mask(), sums[k], apart);
            if (tile < all && slice == 0)
#pragma unroll
                for (int k = 0; k < 16; k++) {
                    real& kept = products[k * all + tile];
                    kept = fresh ? sums[k] : kept + sums[k];
                }
        }
    }

    // LDLᵀ, with DLᵀ on and above the diagonal and L below it. The right-hand side rides along, so that line
    // `count` ends as D⁻¹L⁻¹ of it. An unknown that rounding leaves with no positive pivot is held at 0.
    INLINE void factor(Team& team, const real* curvatures, real damping, const real* slopes) {
        for (int i = 0; i < count; i++) {
            real* line = lines + i * stride;
            const real ridge = curvatures[owners[i]] + damping, slope = slopes[owners[i]];
            for (int j = i + team.rank; j <= count; j += TEAM) {
                real rest = product(i, j) + (j == i ? ridge : j == count ? slope : real(0));
                const real* above = lines + j;
                int k = 0;
                for (; k + 4 <= i; k += 4, above += 4 * stride) {
                    const Four left = *reinterpret_cast<const Four*>(line + k);
                    rest -= (left.at[0] * above[0] + left.at[1] * above[stride])
                        + (left.at[2] * above[2 * stride] + left.at[3] * above[3 * stride]);
                }
                for (; k < i; k++, above += stride) rest -= line[k] * *above;
                line[j] = rest;
            }
            team.sync();
            const real inverse = line[i] > 0 ? 1 / line[i] : real(0);
            for (int j = i + 1 + team.rank; j <= count; j += TEAM) lines[j * stride + i] = line[j] * inverse;
            team.sync();
        }
    }

    INLINE void substitute(Team& team, real* step) {
        real* unknowns = lines + count * stride;
        for (int j = count - 1; j > 0; j--) {
            const real known = unknowns[j];
            for (int i = team.rank; i < j; i += TEAM) unknowns[i] -= lines[j * stride + i] * known;
            team.sync();
        }
        for (int i = team.rank; i < count; i += TEAM) step[owners[i]] = unknowns[i];
        team.sync();
    }
};
