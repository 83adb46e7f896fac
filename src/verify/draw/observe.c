#include "verify/draw/observe.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_NAME = 200
};

const struct format word_format = {VK_FORMAT_UNDEFINED, ENCODING_WORD, 1, 4};

void observe(struct observer *observer, struct observation observation, const char *name_format,
             ...)
{
    char *name = VERIFICATION_NEW(observer->verification, char, MAX_NAME);
    va_list values;
    va_start(values, name_format);
    vsnprintf(name, MAX_NAME, name_format, values);
    va_end(values);

    observation.name = name;
    observation.first = observer->value_count;
    observation.count = observation.buffer.size / observation.format.channel_bytes;
    observer->value_count += observation.count;
    APPEND(observer->verification, observer->observations, observation);
}

struct snapshot new_snapshot(const struct observer *observer)
{
    return (struct snapshot){
        VERIFICATION_NEW(observer->verification, double, observer->value_count),
        VERIFICATION_NEW(observer->verification, double, observer->value_count)};
}

void take_snapshot(const struct observer *observer, const struct snapshot *snapshot)
{
    for (size_t i = 0; i < observer->observations.count; i++) {
        const struct observation *seen = &observer->observations.at[i];
        for (size_t j = 0; j < seen->count; j++)
            snapshot->values[seen->first + j] =
                load_channel(&seen->format, seen->buffer.bytes + j * seen->format.channel_bytes,
                             &snapshot->rounding[seen->first + j]);
    }
}
