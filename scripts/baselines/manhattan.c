/* Korf's IDA* with Manhattan distance on the 15-puzzle, to hold `--plain --heuristic manhattan` against.
   It reads boards for the blank-first goal, one a line, and prints each length and node count. */
#include <stdio.h>
#include <stdlib.h>

static int tiles[16], distance[16][16], neighbours[16][5];
static unsigned long long nodes;

static int descend(int blank, int last, int left, int estimate) {
    if (estimate == 0) return 1;
    for (const int *next = neighbours[blank]; *next >= 0; next++) {
        int from = *next, tile = tiles[from];
        if (from == last) continue;
        int child = estimate + distance[tile][blank] - distance[tile][from];
        nodes++;
        if (child >= left) continue;
        tiles[blank] = tile;
        if (descend(from, blank, left - 1, child)) return 1;
        tiles[from] = tile;
    }
    return 0;
}

int main(void) {
    for (int cell = 0; cell < 16; cell++) {
        int *next = neighbours[cell];
        if (cell > 3) *next++ = cell - 4;
        if (cell % 4 > 0) *next++ = cell - 1;
        if (cell % 4 < 3) *next++ = cell + 1;
        if (cell < 12) *next++ = cell + 4;
        *next = -1;
        for (int tile = 1; tile < 16; tile++) distance[tile][cell] = abs(tile / 4 - cell / 4) + abs(tile % 4 - cell % 4);
    }
    for (;;) {
        int blank = 0, estimate = 0;
        for (int cell = 0; cell < 16; cell++) {
            if (scanf("%d", &tiles[cell]) != 1 || tiles[cell] < 0 || tiles[cell] > 15) return 0;
            if (tiles[cell] == 0) blank = cell;
            estimate += distance[tiles[cell]][cell];
        }
        int bound = estimate;
        for (nodes = 0; !descend(blank, -1, bound, estimate);) bound += 2;
        printf("%d %llu\n", bound, nodes);
    }
}
