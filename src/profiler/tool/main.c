/* The Valgrind tool behind `cpucacheconfig profile`: its options, and what it hears from the core.
 */
#include "profiler/model/memory.h"
#include "profiler/model/part.h"
#include "profiler/tool/dump.h"
#include "profiler/tool/instrument.h"
#include "profiler/tool/threads.h"

#define PROGRESS_MS 500
/* Of Linux, and the same on x86-64 and arm64. Valgrind's headers lack them. */
#define MADV_DONTNEED 4
#define MADV_HUGEPAGE 14
#define MAP_HUGETLB 0x40000

static const char *folder, *only;

void *ccc_allocate(size_t size)
{
    return VG_(calloc)("model", 1, size);
}

void ccc_release(void *memory)
{
    if (memory)
        VG_(free)(memory);
}

static Bool take_option(const char *option)
{
    return VG_STR_CLO(option, "--folder", folder) || VG_STR_CLO(option, "--only", only);
}

static void print_usage(void)
{
    VG_(printf)("    none: this tool is started by `cpucacheconfig profile`\n");
}

static void start(void)
{
    static struct ccc_parameters parameters;
    char path[VKI_PATH_MAX];

    VG_(snprintf)(path, sizeof path, "%s/" CCC_PARAMETERS_FILE, folder ? folder : "");

    Int file = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (file < 0 || VG_(read)(file, &parameters, sizeof parameters) != sizeof parameters) {
        VG_(fmsg)("cannot read %s; start this tool with `cpucacheconfig profile`\n", path);
        VG_(exit)(1);
    }
    VG_(close)(file);
    ccc_codes = VG_(HT_construct)("codes");
    ccc_calls = VG_(HT_construct)("calls");
    ccc_symbols_open(only);
    ccc_threads_open(&parameters, !only);
    ccc_announce(folder, 0);
}

static void finish(Int status)
{
    (void)status;
    ccc_dump(folder);
}

static void on_running(ThreadId id, ULong blocks)
{
    static ULong next_look;
    static UInt announced_ms;

    ccc_switch_to(id);
    if (blocks < next_look)
        return;
    next_look = blocks + 1000000;
    if (VG_(read_millisecond_timer)() - announced_ms >= PROGRESS_MS) {
        announced_ms = VG_(read_millisecond_timer)();
        ccc_announce(folder, ccc_instructions_so_far());
    }
}

/* The parent reports what came before. */
static void on_fork(ThreadId id)
{
    (void)id;
    ccc_dump(nullptr);
    ccc_announce(folder, 0);
}

/* After one of these, this tool may be gone, or no longer own its file. */
static bool ends_part(UInt number)
{
    return number == __NR_execve || number == __NR_execveat || number == __NR_setuid ||
           number == __NR_setreuid || number == __NR_setresuid || number == __NR_setfsuid;
}

// NOLINTBEGIN(readability-non-const-parameter): Valgrind fixes the types
static void before_system_call(ThreadId id, UInt number, UWord *arguments, UInt count)
{
    (void)id, (void)arguments, (void)count;
    if (ends_part(number))
        ccc_dump(folder);
}

static void after_system_call(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    if (ends_part(number))
        ccc_announce(folder, 0);
    if (sr_isError(result))
        return;
    if (number == __NR_madvise && arguments[2] == MADV_DONTNEED)
        ccc_unmap(ccc_switch_to(id), arguments[0], arguments[1]);
    if (number == __NR_madvise && arguments[2] == MADV_HUGEPAGE)
        ccc_use_huge_pages(&ccc_process, arguments[0], arguments[1]);
    if (number == __NR_mmap && (arguments[3] & MAP_HUGETLB))
        ccc_use_huge_pages(&ccc_process, sr_Res(result), arguments[1]);
}
// NOLINTEND(readability-non-const-parameter)

static void on_kernel_write(CorePart part, ThreadId id, Addr address, SizeT size)
{
    if (part == Vg_CoreSysCall && size)
        ccc_kernel_wrote(ccc_switch_to(id), address, size);
}

static void on_unmap(Addr address, SizeT size)
{
    if (VG_(get_running_tid)() != VG_INVALID_THREADID)
        ccc_unmap(ccc_switch_to(VG_(get_running_tid)()), address, size);
}

static void introduce(void)
{
    VG_(details_name)("cpucacheconfig");
    VG_(details_version)(CCC_VERSION);
    VG_(details_description)("a profiler that simulates a measured machine");
    VG_(details_copyright_author)("This tool's source is under the MIT licence.");
    VG_(details_bug_reports_to)("the authors of cpucacheconfig");
    VG_(details_avg_translation_sizeB)(400);
    VG_(basic_tool_funcs)(start, ccc_instrument, finish);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(track_start_client_code)(on_running);
    VG_(track_pre_thread_ll_exit)(ccc_end_thread);
    VG_(track_post_mem_write)(on_kernel_write);
    VG_(track_die_mem_munmap)(on_unmap);
    VG_(track_die_mem_brk)(on_unmap);
    VG_(atfork)(nullptr, nullptr, on_fork);

    /* A translation then holds each instruction that runs once, and none that does not. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
}

VG_DETERMINE_INTERFACE_VERSION(introduce)
