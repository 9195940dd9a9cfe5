#include "emit/svg.h"

#include <math.h>

#include "emit/axes.h"
#include "model/label.h"

/* The plot's edges within a view of WIDTH by HEIGHT. */
#define WIDTH 720
#define HEIGHT 340
#define LEFT 80
#define RIGHT 672
#define TOP 32
#define BOTTOM 304
/* Room above and below the curve, as a factor. */
#define MARGIN 1.4

static long x_of(const struct ccc_axes *axes, double size)
{
    return lround(LEFT + ccc_size_position(axes, size) * (RIGHT - LEFT));
}

static long y_of(const struct ccc_axes *axes, double picoseconds)
{
    return lround(BOTTOM - ccc_time_position(axes, picoseconds) * (BOTTOM - TOP));
}

static size_t outline(const struct ccc_core *core, struct ccc_point *points)
{
    size_t count = 0;
    int64_t from = 0;

    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        if (cache->type == CCC_INSTRUCTION || !ccc_known(cache->speed.latency_ps) ||
            ccc_capacity(cache) <= from)
            continue;
        points[count++] = (struct ccc_point){from ? from : (ccc_capacity(cache) + 7) / 8,
                                             cache->speed.latency_ps};
        points[count++] = (struct ccc_point){from = ccc_capacity(cache), cache->speed.latency_ps};
    }
    if (count && ccc_known(core->memory.latency_ps)) {
        points[count++] = (struct ccc_point){from, core->memory.latency_ps};
        points[count++] = (struct ccc_point){8 * from, core->memory.latency_ps};
    }
    return count;
}

static void write_vertical(FILE *out, const char *class, long x, int label_y, const char *label)
{
    fprintf(out,
            "<line class=\"%s\" x1=\"%ld\" x2=\"%ld\" y1=\"%d\" y2=\"%d\"/>"
            "<text x=\"%ld\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            class, x, x, TOP, BOTTOM, x, label_y, label);
}

static void write_axes(FILE *out, const struct ccc_axes *axes)
{
    for (int64_t size = 8; (double)size <= axes->most_size; size *= 8) {
        if ((double)size >= axes->least_size)
            write_vertical(out, "rule", x_of(axes, (double)size), BOTTOM + 24,
                           ccc_size_label(size).text);
    }
    /* 1, 3, 10, 30 and so on. */
    for (int64_t ps = 1000, step = 0; (double)ps <= axes->most_ps;
         ps = step++ % 2 ? ps / 3 * 10 : ps * 3) {
        long y = y_of(axes, (double)ps);

        if ((double)ps >= axes->least_ps)
            fprintf(out,
                    "<line class=\"rule\" x1=\"%d\" x2=\"%d\" y1=\"%ld\" y2=\"%ld\"/>"
                    "<text x=\"%d\" y=\"%ld\" dy=\".35em\" text-anchor=\"end\">%lld ns</text>\n",
                    LEFT, RIGHT, y, y, LEFT - 8, y, (long long)(ps / 1000));
    }
}

void ccc_write_curve_figure(FILE *out, const struct ccc_core *core)
{
    struct ccc_point steps[2 * CCC_MAX_CACHES + 2];
    const struct ccc_point *points = core->curve_count ? core->curve : steps;
    size_t count = core->curve_count ? core->curve_count : outline(core, steps);

    if (!count)
        return;
    struct ccc_axes axes = ccc_axes_of(points, count);

    axes.least_ps /= MARGIN;
    axes.most_ps *= MARGIN;
    fprintf(out,
            "<h3>Latency against working set%s</h3>\n<figure><svg viewBox=\"0 0 %d %d\" "
            "role=\"img\" aria-label=\"Latency against working "
            "set\">\n",
            core->disturbed ? " <span class=\"w\">(disturbed)</span>" : "", WIDTH, HEIGHT);
    write_axes(out, &axes);
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        double size = (double)ccc_capacity(cache);

        if (cache->type != CCC_INSTRUCTION && size >= axes.least_size && size <= axes.most_size)
            write_vertical(out, "mark", x_of(&axes, size), TOP - 8, ccc_cache_label(cache).text);
    }
    fputs("<polyline class=\"curve\" points=\"", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%ld,%ld ", x_of(&axes, (double)points[i].size),
                y_of(&axes, (double)points[i].latency_ps));
    fputs("\"/>\n", out);
    for (size_t i = 0; i < core->curve_count; i++)
        fprintf(out, "<circle cx=\"%ld\" cy=\"%ld\" r=\"3\"><title>%s: %s</title></circle>\n",
                x_of(&axes, (double)points[i].size), y_of(&axes, (double)points[i].latency_ps),
                ccc_size_label(points[i].size).text, ccc_time_label(points[i].latency_ps).text);
    fprintf(out, "</svg><figcaption>%s</figcaption></figure>\n",
            core->curve_count
                ? "Measured latency against working set, on logarithmic axes."
                : "Each level's measured latency, drawn up to its size, on logarithmic axes. "
                  "A run with --thorough measures the curve itself.");
}
