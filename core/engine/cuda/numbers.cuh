// What generated code may use beside CUDA's own functions.

#define INLINE __device__ __forceinline__
#define INFINITE real(__int_as_float(0x7f800000))

INLINE float sigmoid(float z) { return __fdividef(1, 1 + __expf(-z)); }
INLINE double sigmoid(double z) { return 1 / (1 + exp(-z)); }

template <class First, class Second> struct Pair {
    First first;
    Second second;
};

template <class First, class Second> INLINE Pair<First, Second> pair(First first, Second second) {
    return {first, second};
}

// These two give the same numbers as on the CPU. SplitMix64:
INLINE unsigned long long scramble(unsigned long long seed, unsigned long long counter) {
    unsigned long long bits = seed * 0xD1342543DE82EF95ull + counter * 0x9E3779B97F4A7C15ull;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
    return bits ^ bits >> 31;
}

// and MurmurHash3's finaliser, as a number in (0, 1).
INLINE real uniform(unsigned bits) {
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
    return (real((bits ^ bits >> 16) >> 9) + real(0.5)) * real(1.0 / (1 << 23));
}

struct Draws {
    unsigned counter;
};

// A rule's operand, for one parameter.
template <class Number> INLINE real as_number(Number number, int) { return real(number); }
INLINE bool as_number(bool truth, int) { return truth; }
INLINE real as_number(Draws draws, int parameter) { return uniform(draws.counter + parameter); }
