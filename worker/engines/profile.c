#include "worker/engines/profile.h"

static void code_file_free(void *data)
{
    CodeFile *file = data;
    g_free(file->path);
    g_array_unref(file->blocks);
    g_free(file);
}

Profile *profile_new(void)
{
    Profile *profile = g_new(Profile, 1);
    profile->files = g_ptr_array_new_with_free_func(code_file_free);
    profile->calls = g_array_new(FALSE, FALSE, sizeof(ProfiledCall));
    return profile;
}

void profile_free(Profile *profile)
{
    g_ptr_array_unref(profile->files);
    g_array_unref(profile->calls);
    g_free(profile);
}

CodeFile *profile_file(Profile *profile, const char *path)
{
    for (guint i = 0; i < profile->files->len; i++) {
        CodeFile *file = profile->files->pdata[i];
        if (g_str_equal(file->path, path))
            return file;
    }

    CodeFile *file = g_new(CodeFile, 1);
    *file =
        (CodeFile){ .path = g_strdup(path), .blocks = g_array_new(FALSE, FALSE, sizeof(Block)) };
    g_ptr_array_add(profile->files, file);
    return file;
}
