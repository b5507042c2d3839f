// CUDA's threads on the CPU, so that a kernel's very source runs without a card. Each thread is a fibre that
// runs until it must wait, so one that lacks a barrier reads what the others have not yet written.

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

using std::cos, std::erf, std::exp, std::fabs, std::log, std::log1p, std::min, std::sin, std::sqrt, std::tanh;

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __shared__
#define shared (*shared_of_this_block)

struct Barrier {
    int waiting = 0, rounds = 0;
};

struct Block {
    std::map<std::pair<int, unsigned>, Barrier> barriers;
    std::vector<double> offered, memory;
};

struct Fibre {
    ucontext_t context;
    std::vector<char> stack = std::vector<char>(1 << 17);
    bool has_ended;
};

struct { unsigned x; } threadIdx, blockIdx;
void* shared_of_this_block_address asm("shared_of_this_block");
static ucontext_t scheduler;
static Fibre* fibre;
static Block* this_block;
static int threads_in_a_block;

static void give_way() { swapcontext(&fibre->context, &scheduler); }

static void meet(int warp, unsigned mask, int count) {
    Barrier& barrier = this_block->barriers[{warp, mask}];
    const int round = barrier.rounds;
    if (++barrier.waiting == count) barrier.waiting = 0, barrier.rounds++;
    while (barrier.rounds == round) give_way();
}

static void __syncthreads() { meet(-1, 0, threads_in_a_block); }

static void __syncwarp(unsigned mask) {
    if (!(mask >> threadIdx.x % 32 & 1)) std::abort();
    meet(threadIdx.x / 32, mask, __builtin_popcount(mask));
}

template <class T> T __shfl_xor_sync(unsigned mask, T value, int apart) {
    if (!(mask >> (threadIdx.x ^ apart) % 32 & 1)) std::abort();
    this_block->offered[threadIdx.x] = value;
    __syncwarp(mask);
    value = this_block->offered[threadIdx.x ^ apart];
    __syncwarp(mask);
    return value;
}

static unsigned atomicAdd(unsigned* total, unsigned term) {
    give_way();
    return (*total += term) - term;
}

static void __threadfence() {}
template <class T> T __ldg(const T* address) { return *address; }
template <class T> T __ldcg(const T* address) { return *address; }
static float __fdividef(float a, float b) { return a / b; }
#define __expf expf
static float __int_as_float(int bits) {
    float number;
    return std::memcpy(&number, &bits, 4), number;
}

static const void* argument;
static void run_with_argument();

static void start_fibre() {
    run_with_argument();
    fibre->has_ended = true;
}

// Returns 1 if the kernel wrote past its shared memory.
extern "C" int launch(int blocks, int threads, int shared_bytes, const void* given, bool together) {
    const int at_once = together ? blocks : 1, numbers = (shared_bytes + 7) / 8, guard = 64;
    std::vector<Fibre> fibres(at_once * threads);
    argument = given, threads_in_a_block = threads;
    for (int first = 0; first < blocks; first += at_once) {
        // Shared memory starts as NaN in either precision, so that reading it unwritten shows.
        std::vector<Block> running(at_once, {{}, std::vector<double>(threads), std::vector<double>(numbers + guard)});
        for (Block& block : running) std::memset(block.memory.data(), 0xff, 8 * (numbers + guard));
        for (Fibre& each : fibres) {
            getcontext(&each.context);
            each.context.uc_stack = {each.stack.data(), 0, each.stack.size()};
            each.context.uc_link = &scheduler, each.has_ended = false;
            makecontext(&each.context, start_fibre, 0);
        }
        for (int left = fibres.size(), turn = 0; left; turn++)
            for (int step = 0; step < int(fibres.size()); step++) {
                const int number = turn % 3 ? step : fibres.size() - 1 - step;
                if ((fibre = &fibres[number])->has_ended) continue;
                threadIdx.x = number % threads, blockIdx.x = first + number / threads;
                this_block = &running[number / threads];
                shared_of_this_block_address = this_block->memory.data();
                swapcontext(&scheduler, &fibre->context);
                left -= fibre->has_ended;
            }
        for (Block& block : running)
            for (int at = shared_bytes; at < 8 * (numbers + guard); at++)
                if (reinterpret_cast<unsigned char*>(block.memory.data())[at] != 0xff) return 1;
    }
    return 0;
}
