#include <fcntl.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/cli.h"
#include "inventory/diff.h"

#define ALWAYS_ACCEPTED "vqhV"

static const struct option all_options[] = {
    {"out", required_argument, nullptr, 'o'},
    {"format", required_argument, nullptr, 'f'},
    {"reuse", no_argument, nullptr, 'r'},
    {"sources", required_argument, nullptr, 's'},
    {"cpuid-dump", required_argument, nullptr, 'D'},
    {"sysfs-root", required_argument, nullptr, 'S'},
    {"hwloc-xml", required_argument, nullptr, 'H'},
    {"cpu", required_argument, nullptr, 'c'},
    {"thorough", no_argument, nullptr, 't'},
    {"tolerance", required_argument, nullptr, 'T'},
    {"config", required_argument, nullptr, 'C'},
    {"no-estimate", no_argument, nullptr, 'n'},
    {"only", required_argument, nullptr, 'O'},
    {"verbose", no_argument, nullptr, 'v'},
    {"quiet", no_argument, nullptr, 'q'},
    {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 'V'},
    {0},
};

/* A format's name, and the extensions that select it. */
static const char *const formats[][3] = {
    [CCC_AS_TABLE] = {"table", ".txt", ""},    [CCC_AS_XML] = {"xml", ".xml", ""},
    [CCC_AS_JSON] = {"json", ".json", ""},     [CCC_AS_MARKDOWN] = {"markdown", ".md", ".markdown"},
    [CCC_AS_HTML] = {"html", ".html", ".htm"}, [CCC_AS_VALGRIND] = {"valgrind", "", ""},
};

static void print_note(void *context, enum ccc_note_kind kind, const char *message)
{
    const struct ccc_options *options = context;

    if (options->verbosity >= (kind == CCC_NOTICE ? 0 : 1))
        fprintf(stderr, "cpucacheconfig: %s\n", message);
}

/*
 * A file that took a closed stream's number would get that stream's messages. What fills it is as
 * useless as a closed one, and is closed again for any program that we start.
 */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH | O_CLOEXEC);
    }
}

void ccc_options_init(struct ccc_options *options)
{
    const char *estimate = getenv("CPUCACHECONFIG_ESTIMATE");

    fill_closed_streams();
    *options = (struct ccc_options){
        .request.cpu = CCC_ANY_CPU,
        .tolerance = CCC_IGNORE_TIMINGS,
        .estimate = !estimate || (strcasecmp(estimate, "no") != 0 && strcmp(estimate, "0") != 0),
        .report = {.note = print_note, .context = options},
    };
}

int ccc_complain(const struct ccc_options *options, int status)
{
    fprintf(stderr, "cpucacheconfig: %s\n", options->report.error);
    return status;
}

int ccc_wrong_usage(const char *format, ...)
{
    struct ccc_options options;
    char cause[CCC_MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ccc_fail(&options.report, "%s (see --help)", cause);
    return ccc_complain(&options, CCC_WRONG_USAGE);
}

static int find_format(const char *word, size_t first_column, size_t last_column)
{
    for (size_t i = 0; word && *word && i < CCC_COUNT(formats); i++) {
        for (size_t column = first_column; column <= last_column; column++) {
            if (strcasecmp(word, formats[i][column]) == 0)
                return (int)i;
        }
    }
    return -1;
}

static bool parse_tolerance(const char *text, double *percent)
{
    char *end;

    *percent = strtod(text, &end);
    return end > text && (!*end || strcmp(end, "%") == 0) && *percent >= 0 && isfinite(*percent);
}

static enum ccc_status take_option(int letter, const char *value, struct ccc_options *options,
                                   int *format)
{
    int64_t cpu;

    switch (letter) {
    case 'o':
        options->out = value;
        break;
    case 'f':
        if ((*format = find_format(value, 0, 0)) < 0)
            return ccc_wrong_usage(
                "unknown format \"%s\"; choose table, xml, json, markdown, html or valgrind",
                value);
        break;
    case 'r':
        options->reuse = true;
        break;
    case 's':
        if (!ccc_parse_sources(value, &options->request.sources))
            return ccc_wrong_usage("--sources takes some of cpuid,sysfs,hwloc,timing, not \"%s\"",
                                   value);
        break;
    case 'D':
        options->request.cpuid_dump = value;
        break;
    case 'S':
        options->request.sysfs_root = value;
        break;
    case 'H':
        options->request.hwloc_xml = value;
        break;
    case 'c':
        if (!ccc_parse_count(value, &cpu) || cpu >= CCC_MAX_CPUS)
            return ccc_wrong_usage("--cpu takes the number of a CPU, not \"%s\"", value);
        options->request.cpu = (int)cpu;
        break;
    case 't':
        options->request.thorough = true;
        break;
    case 'T':
        if (!parse_tolerance(value, &options->tolerance))
            return ccc_wrong_usage("--tolerance takes a percentage, not \"%s\"", value);
        break;
    case 'C':
        options->config = value;
        break;
    case 'O':
        options->only = value;
        break;
    case 'n':
        options->estimate = false;
        break;
    case 'v':
    case 'q':
        options->verbosity = letter == 'v' ? 1 : -1;
        break;
    case 'V':
        return puts("cpucacheconfig " CCC_VERSION) < 0 || fflush(stdout) != 0;
    default:
        return ccc_print_help();
    }
    return CCC_GO_ON;
}

static const char *name_of(int letter)
{
    const struct option *option = all_options;

    while (option->val != letter)
        option++;
    return option->name;
}

enum ccc_status ccc_parse_options(int argc, char **argv, const char *accepted,
                                  struct ccc_options *options)
{
    enum ccc_status status = CCC_GO_ON;
    int letter, format = -1;

    ccc_options_init(options);
    while (status == CCC_GO_ON &&
           (letter = getopt_long(argc, argv, *accepted == '+' ? "+:o:vqh" : ":o:vqh", all_options,
                                 nullptr)) != -1) {
        if (letter == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            status = ccc_wrong_usage("unknown option -%c", optopt);
        else if (letter == '?')
            status = ccc_wrong_usage("unknown option %s", argv[optind - 1]);
        else if (letter == ':' || (optarg && !*optarg))
            status =
                ccc_wrong_usage("--%s needs a value", name_of(letter == ':' ? optopt : letter));
        else if (!strchr(accepted, letter) && !strchr(ALWAYS_ACCEPTED, letter))
            status = ccc_wrong_usage("--%s does not go with this command", name_of(letter));
        else
            status = take_option(letter, optarg ? optarg : "", options, &format);
    }
    if (format < 0 && options->out)
        format = find_format(strrchr(options->out, '.'), 1, 2);
    options->format = format >= 0    ? (enum ccc_format)format
                      : options->out ? CCC_AS_XML
                                     : CCC_AS_TABLE;
    options->has_out = options->out != nullptr;
    options->out = options->out ? options->out : "-";
    options->operands = argv + optind;
    options->operand_count = argc - optind;
    return status;
}
