#include "space/kernels_wide.h"

KeyRange WIDE_NAME(thr_grid_keys)(const GridShape *shared_shape, const float *x, const float *y,
                                  Span chunk, uint32_t *keys, Box *bounds) {
    if (chunk.end - chunk.begin < THR_CHUNK) {
        return thr_grid_keys_reference(shared_shape, x, y, chunk, keys, bounds);
    }
    const GridShape shape = *shared_shape;
    WideVec2 min = {wide_splat(bounds->min.x), wide_splat(bounds->min.y)};
    WideVec2 max = {wide_splat(bounds->max.x), wide_splat(bounds->max.y)};
    // Keys have 30 bits, so read as floats they are in order and none is NaN.
    WideInt least = wide_splat_int(1 << 30), greatest = wide_splat_int(0);

    for (uint32_t at = chunk.begin; at < chunk.end; at += WIDE_LANES) {
        WideVec2 point = wide2_load(x, y, at);
        WideInt row = wide_truncate(
            wide_clamp((point.y - shape.corner.y) * shape.cells_per_metre.y, 0, GRID_LAST_ROW));
        WideInt column = wide_truncate(
            wide_clamp((point.x - shape.corner.x) * shape.cells_per_metre.x, 0, shape.last_column));
        WideInt key = (row & (int32_t)shape.strip_mask) << shape.column_bits | column;
        wide_store_int(keys + at, key);
        least = wide_key_min(least, key);
        greatest = wide_key_max(greatest, key);
        min = (WideVec2){wide_min(min.x, point.x), wide_min(min.y, point.y)};
        max = (WideVec2){wide_max(max.x, point.x), wide_max(max.y, point.y)};
    }

    Quad box = wide_least_of_four(min.x, min.y, -max.x, -max.y);
    *bounds = (Box){{box[0], box[1]}, {-box[2], -box[3]}};
    WideFloat low = (WideFloat)least, high = -(WideFloat)greatest;
    Quad range = wide_least_of_four(low, high, low, high);
    return (KeyRange){thr_float_bits(range[0]), thr_float_bits(-range[1])};
}
