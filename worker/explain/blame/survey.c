#include "worker/explain/blame/survey.h"

#include "worker/explain/steps.h"

typedef struct {
    Survey *survey;
    Changes *changes;
    GHashTable *functions;

    Lines *lines;
    GHashTable *by_scope; /* Saves making a function's identity again. */
    GHashTable *executed; /* The addresses of the image's instructions that ran. */
} Surveyor;

static void function_free(void *data)
{
    Function *function = data;
    g_free(function->name);
    g_free(function->short_name);
    g_free(function);
}

GHashTable *functions_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, function_free);
}

static Function *find_function(Surveyor *surveyor, const Scope *scope, const SourceFile *file)
{
    Function *function = g_hash_table_lookup(surveyor->by_scope, scope);
    if (function || !scope || !scope->name)
        return function;

    /* Rust's linkage names end in a hash that any edit may change, so the source's name serves. */
    g_autofree char *name =
        symbol_source_name(scope->linkage_name ? scope->linkage_name : scope->name);
    const char *path = file->changes->len ? change_last_path(file->changes->pdata[0]) : file->path;
    g_autofree char *identity = g_strconcat(path, "\n", name, NULL);

    function = g_hash_table_lookup(surveyor->functions, identity);
    if (!function) {
        const char *last_part = strrchr(scope->name, '.');
        function = g_new0(Function, 1);
        function->name = g_steal_pointer(&name);
        function->short_name =
            last_part ? g_strdup(last_part + 1) : g_strndup(scope->name, strcspn(scope->name, "<"));
        g_hash_table_insert(surveyor->functions, g_steal_pointer(&identity), function);
    }
    g_hash_table_insert(surveyor->by_scope, (void *)scope, function);
    return function;
}

static void extend(Function *function, SideName side, SourceFile *file, const Frame *frame)
{
    guint declared = frame->function->first_line, line = frame->place.line;

    if (!function->file[side]) {
        function->file[side] = file;
        function->first_line[side] = declared ? declared : line;
    }
    if (function->file[side] == file)
        function->last_line[side] = MAX(function->last_line[side], line);
}

static void add_spots(Surveyor *surveyor, const GArray *frames, Stretch *stretch)
{
    Survey *survey = surveyor->survey;
    stretch->first_spot = survey->spots->len;

    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        Spot spot = { changes_find_file(surveyor->changes, survey->side, frame->place.file),
                      frame->place.line, NULL };
        if (!spot.file)
            continue;

        spot.function = find_function(surveyor, frame->function, spot.file);
        if (spot.function)
            extend(spot.function, survey->side, spot.file, frame);
        g_array_append_val(survey->spots, spot);
        stretch->spot_count++;
    }
}

static bool is_same_frame(const Frame *a, const Frame *b)
{
    return a->function == b->function && a->place.file == b->place.file &&
           a->place.line == b->place.line;
}

static void survey_routine(Surveyor *surveyor, const Routine *routine)
{
    g_autoptr(GArray) steps = routine_steps(routine);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    GArray *stretches = g_array_new(FALSE, TRUE, sizeof(Stretch));
    Stretch *stretch = NULL;
    Frame previous = { 0 };

    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        lines_frames_at(surveyor->lines, step->address, g_array_set_size(frames, 0));
        Frame innermost = frames->len ? g_array_index(frames, Frame, 0) : (Frame){ 0 };

        if (!stretch || !is_same_frame(&innermost, &previous)) {
            g_array_set_size(stretches, stretches->len + 1);
            stretch = &g_array_index(stretches, Stretch, stretches->len - 1);
            stretch->start = step->address;
            add_spots(surveyor, frames, stretch);
        }

        previous = innermost;
        stretch->end = step->address + MAX(step->length, 1);
        stretch->instructions += (double)step->executions;
        stretch->cycles += (double)step->executions * step->latency;
        g_hash_table_add(surveyor->executed, GSIZE_TO_POINTER(step->address));
    }
    g_hash_table_insert(surveyor->survey->stretches, (void *)routine, stretches);
}

static void mark_line(guint64 address, Place place, void *data)
{
    Surveyor *surveyor = data;
    const SourceFile *file = changes_find_file(surveyor->changes, SIDE_HEAD, place.file);
    ChangedLine *line = file ? source_file_line(file, place.line) : NULL;

    if (line && g_hash_table_contains(surveyor->executed, GSIZE_TO_POINTER(address)))
        line->reach = REACH_EXECUTED;
    else if (line && line->reach == REACH_UNKNOWN)
        line->reach = REACH_MISSED;
}

/* A line that only calls an inlined function has no address of its own. */
static void mark_callers(const Survey *survey)
{
    for (guint i = 0; i < survey->spots->len; i++) {
        const Spot *spot = &g_array_index(survey->spots, Spot, i);
        ChangedLine *line = source_file_line(spot->file, spot->line);
        if (line)
            line->reach = REACH_EXECUTED;
    }
}

/* A changed definition may be used in any file. */
static bool is_of_interest(const char *path, void *data)
{
    Surveyor *surveyor = data;
    const SourceFile *file = changes_find_file(surveyor->changes, surveyor->survey->side, path);
    return file &&
           (file->changes->len > 0 || g_hash_table_size(surveyor->changes->definitions) > 0);
}

static bool survey_image(Surveyor *surveyor, const Image *image)
{
    g_autoptr(Lines) lines = lines_new(image->binary);
    g_autoptr(GHashTable) by_scope = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) executed = g_hash_table_new(NULL, NULL);
    if (!lines_are_known(lines))
        return false;

    surveyor->lines = lines;
    surveyor->by_scope = by_scope;
    surveyor->executed = executed;
    lines_narrow(lines, is_of_interest, surveyor);

    const GPtrArray *routines = surveyor->survey->execution->routines;
    for (guint i = 0; i < routines->len; i++)
        if (((Routine *)routines->pdata[i])->image == image)
            survey_routine(surveyor, routines->pdata[i]);

    if (surveyor->survey->side == SIDE_HEAD)
        lines_visit(lines, mark_line, surveyor);
    return true;
}

Survey *survey_new(Changes *changes, GHashTable *functions, const Execution *execution,
                   SideName side)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .execution = execution,
        .side = side,
        .spots = g_array_new(FALSE, FALSE, sizeof(Spot)),
        .stretches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
    };

    Surveyor surveyor = { .survey = survey, .changes = changes, .functions = functions };
    bool has_built = false, has_lines = false;
    for (guint i = 0; i < execution->images->len; i++) {
        if (image_is_built(execution->images->pdata[i])) {
            has_built = true;
            has_lines |= survey_image(&surveyor, execution->images->pdata[i]);
        }
    }

    if (side == SIDE_HEAD)
        mark_callers(survey);
    survey->lacks_lines = has_built && !has_lines;
    changes->has_seen_lines |= has_lines;
    return survey;
}

void survey_free(Survey *survey)
{
    g_array_unref(survey->spots);
    g_hash_table_unref(survey->stretches);
    g_free(survey);
}

static int compare_with_stretch(const void *key, const void *element)
{
    guint64 address = *(const guint64 *)key;
    const Stretch *stretch = element;
    return (address >= stretch->end) - (address < stretch->start);
}

const Stretch *survey_stretch_at(const Survey *survey, const Routine *routine, guint64 address)
{
    const GArray *stretches = g_hash_table_lookup(survey->stretches, routine);
    return stretches ? bsearch(&address, stretches->data, stretches->len, sizeof(Stretch),
                               compare_with_stretch)
                     : NULL;
}
