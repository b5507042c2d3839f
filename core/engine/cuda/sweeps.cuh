// A team's pass over the samples, one sample to a thread at a time.

struct Sample {
    real x[INPUTS], t[OUTPUTS], share;
};

struct Samples {
    const real* inputs;   // [input, sample], then a line of shares
    const real* targets;  // [output, sample]
    int count;

    INLINE Sample operator[](int row) const {
        Sample sample;
#pragma unroll
        for (int k = 0; k < INPUTS; k++) sample.x[k] = __ldg(inputs + (long long)k * count + row);
#pragma unroll
        for (int k = 0; k < OUTPUTS; k++) sample.t[k] = __ldg(targets + (long long)k * count + row);
        sample.share = __ldg(inputs + (long long)INPUTS * count + row);
        return sample;
    }
};

// Left alone, the compiler holds every parameter in a register throughout a loop, and spills if they are many.
INLINE void reread_parameters() {
    if (PARAMETERS * sizeof(real) > 192) asm volatile("" ::: "memory");
}

// The part of the error that these places of `order` make, and with WITH_GRADIENT its gradient.
template <bool WITH_GRADIENT>
INLINE real sweep_samples(
    Team& team, const Samples& samples, const unsigned* order, int first, int last, const real* point, real* gradient
) {
    constexpr int COUNT = WITH_GRADIENT ? PARAMETERS + 1 : 1;
    real sums[COUNT] = {};
#pragma unroll(PARAMETERS * sizeof(real) > 192 ? 1 : 2)
    for (int place = first + team.block * TEAM + team.rank; place < last; place += team.blocks * TEAM) {
        const Sample s = samples[order ? order[place] : place];
        reread_parameters();
        if constexpr (WITH_GRADIENT) sums[COUNT - 1] += sample_gradient(point, s.x, s.t, s.share, sums);
        else sums[0] += sample_error(point, s.x, s.t, s.share);
    }
    return team.add_up<COUNT>(sums, gradient, true);
}
