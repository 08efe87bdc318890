/* main.c - keep from ccache each compilation that may read a file which ccache does not see.
 *
 *     tare-vet --compiler COMPILER      its compiler_check
 *     tare-vet MEMOS PREPROCESSOR...    its prefix_command_cpp
 *
 * If either fails, ccache stands aside. It only hashes the preprocessed text, so it is given a
 * digest of that, which a memo may know without the preprocessor.
 */
#include "worker/sandbox/vet/directives.h"
#include "worker/sandbox/vet/masquerade.h"
#include "worker/sandbox/vet/memo.h"
#include "worker/sandbox/vet/plain.h"

#include <ctype.h>
#include <fcntl.h>
#include <sodium.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_DEPTH 8
#define MAX_WORD 4096

/* GCC compiles NAME.gch in place of a header, but its preprocessor looks for one only if told. */
#define SEEK_PRECOMPILED "-fpch-preprocess"
#define PRECOMPILED_MARK "#pragma GCC pch_preprocess"

/* The project's. A compiler among them may be a script that reads any file. */
static const char *const own_files[] = {
    "/tare/*", "/tmp/*", "/var/tmp/*", "/dev/*", "/proc/*", "*/../*", "[!/]*", NULL,
};

/* These name programs or files that the preprocessor does not show. */
static const char *const unseen_options[] = {
    "-B",           "-B[!/]*",     "-B/t*",   "-wrapper*", "--config*",   "-f*list=*",
    "-f*-file=*",   "-Xassembler", "-Wa,*@*", "-Wa,[!-]*", "-Wa,*,[!-]*", "-fmodule*",
    "-fprebuilt-*", "-mlink-*",    "-mllvm",  NULL,
};

/* ccache does not preprocess these, so their text would pass unread. */
static const char *const unread_inputs[] = {
    "*.[si]", "*.[im]i", "*.mii", "assembler", "-xassembler", "*cpp-output", NULL,
};

static const char *const harmless_settings[] = {
    "CCACHE_CONFIGPATH=*", "CCACHE_DISABLE=*", "CCACHE_LOGFILE=*",
    "CCACHE_CPP2=*",       "CCACHE_HASHDIR=*", NULL,
};

/* Drops quotes and splits at every blank. Too many words can only cost a compilation. */
static bool read_word(FILE *file, char word[MAX_WORD])
{
    size_t length = 0;
    int next;
    while ((next = getc(file)) > 0 && !isspace(next))
        if (!strchr("'\"\\", next) && length + 1 < MAX_WORD)
            word[length++] = (char)next;

    word[length] = '\0';
    return next != EOF || length > 0;
}

/* Compilers gain such options faster than ccache learns of them. */
static bool names_own_file(const char *option)
{
    struct stat status;
    const char *path = fnmatch("-[fm-]*=*", option, 0) == 0 ? strchr(option, '=') + 1 : NULL;
    return path && matches(own_files, path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool has_plain_arguments(const char *path, int depth)
{
    FILE *file = depth < MAX_DEPTH ? fopen(path, "re") : NULL;
    if (!file)
        return false;

    bool is_plain = true;
    for (char word[MAX_WORD]; is_plain && read_word(file, word);) {
        if (word[0] == '@' || (word[0] == '-' && word[1] == '@'))
            is_plain = has_plain_arguments(strchr(word, '@') + 1, depth + 1);
        else
            is_plain = !matches(unseen_options, word) && !matches(unread_inputs, word) &&
                       !names_own_file(word);
    }
    fclose(file);
    return is_plain;
}

/* GCC takes it from PATH. */
static bool has_own_assembler(void)
{
    static const char *assembler;
    assembler = masquerade_search("as");
    return assembler && matches(own_files, assembler);
}

/* By itself ccache knows a compiler, a plugin or a specs file by its size and time, and all times
 * are pinned here. With a check it knows the last two by content, and the environment vouches for
 * the system's compilers. */
static bool vet_compiler(const char *compiler)
{
    char arguments[32];
    snprintf(arguments, sizeof arguments, "/proc/%d/cmdline", getppid());
    return !matches(own_files, compiler) && !has_own_assembler() && !getenv("COMPILER_PATH") &&
           !getenv("GCC_EXEC_PREFIX") && has_plain_arguments(arguments, 0) && puts(compiler) >= 0;
}

/* Its warnings would be part of ccache's key, and the compiler gives them again. */
static bool succeeds(char **command)
{
    pid_t child;
    int status;
    return freopen("/dev/null", "w", stderr) &&
           posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static bool is_whole(Text text)
{
    return text.start && !makes_assembler_read(text.start, text.start + text.size) &&
           !memmem(text.start, text.size, PRECOMPILED_MARK, strlen(PRECOMPILED_MARK));
}

static bool preprocess(Memo *memo, char **command, const char *output)
{
    memo_begin(memo);
    Text text = succeeds(command) ? text_map(output) : (Text){ 0 };
    bool is_plain = is_whole(text);

    if (is_plain)
        crypto_generichash(memo->text, DIGEST_SIZE, (const void *)text.start, text.size, NULL, 0);
    memo_end(memo, is_plain);
    return is_plain;
}

static bool vet_text(const char *memos, char **command)
{
    const char *output = NULL;
    for (char **word = command; *word; word++)
        if (strcmp(*word, "-o") == 0)
            output = word[1];

    Memo memo;
    mkdir(memos, 0755);
    if (!output || sodium_init() < 0 ||
        (!memo_recall(&memo, memos, command, output) && !preprocess(&memo, command, output)))
        return false;

    char digest[2 * DIGEST_SIZE + 1];
    sodium_bin2hex(digest, sizeof digest, memo.text, DIGEST_SIZE);
    return freopen(output, "w", stdout) && puts(digest) >= 0 && fclose(stdout) == 0;
}

/* Other settings could have it trust file times, or compile the digest. */
static bool has_our_settings(void)
{
    for (char **variable = environ; *variable; variable++)
        if (fnmatch("CCACHE_*", *variable, 0) == 0 && !matches(harmless_settings, *variable))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    char *compiler = argc >= 3 && has_our_settings() ? masquerade_resolve(argv[2]) : NULL;
    if (!compiler)
        return 1;
    if (strcmp(argv[1], "--compiler") == 0)
        return !vet_compiler(compiler);

    const char *memos = argv[1];
    argv[1] = compiler;
    argv[2] = SEEK_PRECOMPILED;
    return !vet_text(memos, argv + 1);
}
