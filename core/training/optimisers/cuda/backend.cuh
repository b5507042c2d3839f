// What a family's loop asks of a back end (see backend.py), for one member and the team that works on it.

struct Backend {
    Team team;
    Samples samples;
    GaussNewton system;
    const Job& job;
    long long member, sample_count;
    const unsigned* order;
    bool is_stale;  // The system is not that of the member's parameters.

    INLINE bool any_running(const State& state) const { return state.status <= 0; }

    INLINE real number(real value) const { return value; }

    INLINE Pair<Draws, real> draws(long long seed, long long move) const {
        const unsigned counter = scramble(scramble(seed, member + 1), move);
        return {{unsigned(counter + job.first_draw)}, uniform(counter)};
    }

    // The host has shuffled for every epoch of the launch.
    INLINE void shuffle(long long, long long epoch) {
        if (job.orders) order = job.orders + (epoch - job.first_epoch) * sample_count;
    }

    INLINE real error(const real* point) {
        return sweep_samples<false>(team, samples, nullptr, 0, sample_count, point, nullptr);
    }

    INLINE real sweep(const real* point, int first, int last, bool shuffled, real* gradient, bool wanted) {
        const unsigned* places = shuffled ? order : nullptr;
        return wanted ? sweep_samples<true>(team, samples, places, first, last, point, gradient)
                      : sweep_samples<false>(team, samples, places, first, last, point, nullptr);
    }

    INLINE real penalty(const State& state, const Span& span, const real* point) {
        if (!span.penalised) return 0;
        real sum = 0;
        for (int p = team.rank; p < PARAMETERS; p += TEAM)
            sum += state.is_weight[p] * penalty_of(point[p], span.l1, state.l2);
        return team.add_up<1>(&sum, nullptr, false);
    }

    // About half of all steps are refused, so a system is built only when it comes to be solved.
    INLINE real linearise(const real* point) { return error(point); }

    INLINE void keep_system(real accepted) { is_stale |= accepted > 0; }

    INLINE void solve(const State& state, const real* curvatures, real damping, const real* slopes, real* step) {
        factor(state, curvatures, damping, slopes);
        system.substitute(team, step);
    }

    INLINE void factor(const State& state, const real* curvatures, real damping, const real* slopes) {
        if (is_stale) system.build(team, samples, state.parameters);
        is_stale = false;
        system.factor(team, curvatures, damping, slopes);
    }
};
