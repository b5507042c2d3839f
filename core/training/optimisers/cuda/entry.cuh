// The kernel: a team loads its member's state, runs the loop, and stores the state again.

// As `Runner.pivots`, into the first field. The ridge comes in place of the member's error.
INLINE void find_pivots(Backend& backend, State& state, const Span&) {
    Team& team = backend.team;
    const GaussNewton& system = backend.system;
    for (int p = team.rank; p < PARAMETERS; p += TEAM) state.is_weight[p] = 0;
    team.sync();
    backend.factor(state, state.is_weight, state.error, state.is_weight);
    for (int p = team.rank; p < PARAMETERS; p += TEAM) {
        const int column = system.columns[p];
        state.parameters[p] = column < 0 ? real(0) : system.lines[column * (system.stride + 1)];
    }
    team.sync();
}

// A small network is held to 128 registers, so that 512 threads fit a processor.
extern "C" __global__ void __launch_bounds__(BLOCK, PARAMETERS > 64 ? 1 : 512 / BLOCK)
run(const __grid_constant__ Launch launch) {
    extern __shared__ Four shared[];
    const Job& job = launch.job;
    const int blocks = WARPS > 1 ? job.blocks : 1, rank = threadIdx.x % TEAM, seat = threadIdx.x / TEAM;
    const long long place = blockIdx.x / blocks * (BLOCK / TEAM) + seat;
    if (place >= job.members) return;

    real* room = reinterpret_cast<real*>(shared) + seat * int(job.room);
    real* record = job.records + place * job.record_length;
    real* numbers = job.numbers + place * NUMBERS;
    short* columns = reinterpret_cast<short*>(room + int(job.columns_at));
    Backend backend{
        {rank, int(blockIdx.x % blocks), blocks, room + int(job.partial_at),
         job.exchange + place * 2 * blocks * job.exchanged, int(job.exchanged), job.arrivals + place, 0},
        {job.inputs, job.targets ? job.targets : record + VECTORS * PARAMETERS, int(job.sample_count)},
        {0, int(job.stride), columns, columns + PARAMETERS, room + int(job.products_at), room + int(job.lines_at)},
        job, job.first_member + place, job.sample_count, nullptr, true,
    };
    State state = state_at(room, numbers);
    for (int at = rank; at < VECTORS * PARAMETERS; at += TEAM) room[at] = record[at];
    backend.team.sync();
    if (HAS_CURVATURE) backend.system.number_columns(backend.team, state.free);

    WORK(backend, state, launch.span);

    backend.team.sync();
    if (backend.team.block > 0) return;
    for (int at = rank; at < VECTORS * PARAMETERS; at += TEAM) record[at] = room[at];
    if (rank == 0) store_numbers(state, numbers);
}
