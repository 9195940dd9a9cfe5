/*
 * Multiplies two matrices, plainly and in tiles that fit in L2, and prints the gain.
 * cc -O2 tile.c $(pkg-config --cflags --libs cpucacheconfig)
 */
#include <cpucacheconfig.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* C (ROWS by N) = A (ROWS by N) times B (N by N). B takes 72 MB, more than most caches. */
#define ROWS 32
#define N 3000

static double a[ROWS][N], b[N][N], plain[ROWS][N], tiled[ROWS][N];

static double now(void)
{
    struct timespec time;

    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Every row of A passes over one tile of B before the next tile is touched. Returns seconds. */
static double multiply(double c[ROWS][N], int tile)
{
    double start = now();

    for (int k0 = 0; k0 < N; k0 += tile) {
        for (int j0 = 0; j0 < N; j0 += tile) {
            for (int i = 0; i < ROWS; i++) {
                for (int j = j0; j < j0 + tile && j < N; j++) {
                    double sum = c[i][j];

                    for (int k = k0; k < k0 + tile && k < N; k++)
                        sum += a[i][k] * b[k][j];
                    c[i][j] = sum;
                }
            }
        }
    }
    return now() - start;
}

int main(void)
{
    struct cpucacheconfig_error error;
    struct cpucacheconfig *config = cpucacheconfig_declared(&error);

    if (!config) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int64_t l2 = cpucacheconfig_cache(config, CPUCACHECONFIG_FASTEST, 2, CPUCACHECONFIG_DATA,
                                      CPUCACHECONFIG_SIZE);
    cpucacheconfig_free(config);
    if (l2 == CPUCACHECONFIG_UNKNOWN) {
        fputs("this machine declares no L2\n", stderr);
        return 1;
    }

    /* Half of L2 holds the tile; the rest is for A, C and conflicts. A tile is whole lines wide. */
    int tile = 8;
    while ((int64_t)sizeof(double) * (tile + 8) * (tile + 8) <= l2 / 2)
        tile += 8;
    for (int k = 0; k < N; k++) {
        for (int j = 0; j < N; j++)
            b[k][j] = a[k % ROWS][j] = (k + j) % 7;
    }

    double before = multiply(plain, N), after = multiply(tiled, tile);
    printf("L2 has %lld KiB, so tiles are %d by %d.\n", (long long)l2 / 1024, tile, tile);
    printf("Plain: %.0f ms. Tiled: %.0f ms. Gain: %.1f times.\n", before * 1e3, after * 1e3,
           before / after);
    return memcmp((char *)plain, (char *)tiled, sizeof plain) != 0; /* the sums are exact */
}
