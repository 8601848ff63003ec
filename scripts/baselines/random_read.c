/* Prints the nanoseconds that a random read of 248 MB takes: when reads are independent, and when each waits for
   the last. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { BYTES = 118 * (2 << 20), READS = 10000000 };

static double nanoseconds(const volatile uint8_t *table, int dependent) {
    uint64_t state = 1;
    clock_t start = clock();
    if (dependent) {
        for (int read = 0; read < READS; read++) state = (state + table[(state >> 32) * BYTES >> 32]) * 6364136223846793005u + 1;
    } else {
        for (int read = 0; read < READS; read++, state = state * 6364136223846793005u + 1) (void)table[(state >> 32) * BYTES >> 32];
    }
    return 1e9 * (clock() - start) / CLOCKS_PER_SEC / READS;
}

int main(void) {
    uint8_t *table = aligned_alloc(2 << 20, BYTES);
    if (!table) return 1;
#ifdef MADV_HUGEPAGE
    madvise(table, BYTES, MADV_HUGEPAGE);
#endif
    memset(table, 2, BYTES);
    printf("%.1f %.1f\n", nanoseconds(table, 0), nanoseconds(table, 1));
}
