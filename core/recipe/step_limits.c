#include "core/recipe/step_limits.h"

#include "core/amount.h"

static bool read_amount(Yaml value, const AmountScale *scale, guint64 *amount, GError **error)
{
    const char *text = yaml_text(value, error);
    return text && (amount_parse(text, scale, amount) ||
                    yaml_fail(error, value, "%s must be a value such as %s, not '%s'", value.key,
                              scale->example, text));
}

static bool read_time(Yaml value, void *into, GError **error)
{
    return read_amount(value, &in_seconds, into, error);
}

static bool read_size(Yaml value, void *into, GError **error)
{
    return read_amount(value, &in_bytes, into, error);
}

static bool read_step(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "time", read_time, offsetof(StepLimits, time), false },
        { "memory", read_size, offsetof(StepLimits, memory), false },
        { "disk", read_size, offsetof(StepLimits, disk), false },
        { "output", read_size, offsetof(StepLimits, output), false },
        { 0 },
    };
    return yaml_read_fields(value, fields, into, error);
}

bool step_limits_read(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "fetch", read_step, STEP_FETCH * sizeof(StepLimits), false },
        { "build", read_step, STEP_BUILD * sizeof(StepLimits), false },
        { "setup", read_step, STEP_SETUP * sizeof(StepLimits), false },
        { "run", read_step, STEP_RUN * sizeof(StepLimits), false },
        { 0 },
    };
    return yaml_read_fields(value, fields, into, error);
}
