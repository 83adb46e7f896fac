/*
 * The first three channels make a colour panel, and each further one a grey panel to its right.
 *
 * Values can have any size, so before and after show a value's rank among those of both. The
 * difference is black where they agree, and brightest where they are furthest apart.
 */
#include "verify/compare/pictures.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/path.h"

enum {
    RGB = 3,
    WANTED_PANEL_SIZE = 512
};

/* A total order, with NaN last. */
static int compare_values(const void *left_pointer, const void *right_pointer)
{
    double left = *(const double *)left_pointer;
    double right = *(const double *)right_pointer;
    if (isnan(left) || isnan(right))
        return (bool)isnan(left) - (bool)isnan(right);
    return (left > right) - (left < right);
}

/* Sorts the values and drops repeats. Returns how many are left. */
static size_t keep_distinct(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_values(&values[i], &values[kept - 1]) != 0)
            values[kept++] = values[i];
    return kept;
}

static void shade_by_rank(png_byte *shades, const double *values, size_t count,
                          const double *distinct, size_t distinct_count)
{
    for (size_t i = 0; i < count; i++) {
        const double *found =
            bsearch(&values[i], distinct, distinct_count, sizeof *distinct, compare_values);
        size_t rank = (size_t)(found - distinct);
        shades[i] = (png_byte)(rank ? UINT8_MAX * rank / (distinct_count - 1) : 0);
    }
}

static double distance_at(const struct difference *difference, size_t index)
{
    const double *before = &difference->before[index];
    const double *after = &difference->after[index];
    return compare_values(before, after) == 0 ? 0 : fabs(*before - *after);
}

static void shade_by_distance(png_byte *shades, const struct difference *difference, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(distance_at(difference, i)))
            largest = fmax(largest, distance_at(difference, i));
    for (size_t i = 0; i < count; i++) {
        double distance = distance_at(difference, i);
        if (!isfinite(distance))
            shades[i] = UINT8_MAX;
        else if (distance > 0)
            shades[i] = (png_byte)(UINT8_MAX * sqrt(distance / largest));
    }
}

static png_byte shade_of(const png_byte *texel, uint32_t channels, uint32_t panel, uint32_t color)
{
    if (panel > 0)
        return texel[RGB - 1 + panel];
    if (channels == 1)
        return texel[0];
    return color < channels ? texel[color] : 0;
}

static const char *write_picture(struct storage *storage, const char *folder, const char *name,
                                 const struct difference *shape, const png_byte *shades)
{
    uint32_t longest = shape->width > shape->height ? shape->width : shape->height;
    uint32_t zoom = longest < WANTED_PANEL_SIZE ? WANTED_PANEL_SIZE / longest : 1;
    uint32_t panels = shape->channels > RGB ? shape->channels - RGB + 1 : 1;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = shape->width * panels * zoom,
        .height = shape->height * zoom,
        .format = PNG_FORMAT_RGB,
    };
    const char *path = path_join(storage, folder, name);
    png_byte *pixels = storage_array(storage, (size_t)image.width * image.height, RGB);
    if (!path || !pixels)
        return "out of memory";

    png_byte *next = pixels;
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            size_t texel = (size_t)(y / zoom) * shape->width + x / zoom % shape->width;
            for (uint32_t color = 0; color < RGB; color++)
                *next++ = shade_of(&shades[texel * shape->channels], shape->channels,
                                   x / zoom / shape->width, color);
        }
    }
    image.flags = PNG_IMAGE_FLAG_FAST;
    if (png_image_write_to_file(&image, path, false, pixels, 0, NULL))
        return NULL;
    const char *failure = storage_printf(storage, "cannot write %s: %s", path, image.message);
    return failure ? failure : "out of memory";
}

const char *pictures_write(struct storage *storage, const char *folder, const char *name,
                           const struct difference *difference)
{
    size_t count = (size_t)difference->width * difference->height * difference->channels;
    if (count == 0 || !difference->before)
        return "there is nothing to show";
    const char *own_folder = path_join(storage, folder, name);
    double *distinct = storage_array(storage, 2 * count, sizeof *distinct);
    png_byte *before = storage_array(storage, count, 1);
    png_byte *after = storage_array(storage, count, 1);
    png_byte *distance = storage_array(storage, count, 1);
    if (!own_folder || !distinct || !before || !after || !distance)
        return "out of memory";

    memcpy(distinct, difference->before, count * sizeof *distinct);
    memcpy(distinct + count, difference->after, count * sizeof *distinct);
    size_t distinct_count = keep_distinct(distinct, 2 * count);
    shade_by_rank(before, difference->before, count, distinct, distinct_count);
    shade_by_rank(after, difference->after, count, distinct, distinct_count);
    shade_by_distance(distance, difference, count);

    const char *failure = file_create_folders(own_folder);
    if (failure) {
        const char *text = storage_printf(storage, "cannot create %s: %s", own_folder, failure);
        return text ? text : failure;
    }
    failure = write_picture(storage, own_folder, "before.png", difference, before);
    if (!failure)
        failure = write_picture(storage, own_folder, "after.png", difference, after);
    if (!failure)
        failure = write_picture(storage, own_folder, "difference.png", difference, distance);
    return failure;
}
