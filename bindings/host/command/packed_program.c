#include "host/command/packed_program.h"

#include "fingerprint.h"
#include "host/command/pack_format.h"

#include <string.h>

// Every runtime holds one of these. The packer finds it by its text, which shows that the runtime was built
// from the same source, and sets the flag in its copy. A download that was cut short has lost its trailer,
// but not this.
typedef struct runtime_stamp {
    char text[64];
    uint32_t is_packed;
} runtime_stamp;

static volatile runtime_stamp own_stamp = {"Sinew runtime " SN_VERSION " " SN_FINGERPRINT, false};

// Where a Windows executable says whether it wants a console.
enum { PE_HEADER_POINTER = 0x3C, PE_SUBSYSTEM = 92, SUBSYSTEM_WINDOW = 2 };

bool packed_program_is_self(const char *program)
{
#ifdef __EMSCRIPTEN__ // where the pack is a file by itself
    own_stamp.is_packed = true;
#endif
    return own_stamp.is_packed || pack_is_present(program);
}

static bool starts_with(const sn_writer *program, const char *magic)
{
    return program->size >= strlen(magic) && memcmp(program->data, magic, strlen(magic)) == 0;
}

static bool mark_as_packed(sn_writer *program)
{
    runtime_stamp wanted = own_stamp;
    for (size_t at = 0; at + sizeof wanted <= program->size; at += _Alignof(runtime_stamp)) {
        if (memcmp(program->data + at, &wanted, sizeof wanted) != 0)
            continue;
        // macOS refuses to run a program whose signed pages have changed.
        program->data[at + offsetof(runtime_stamp, is_packed)] =
            starts_with(program, "\177ELF") || starts_with(program, "MZ");
        return true;
    }
    return false;
}

// The text is all of it that WebAssembly keeps in one piece.
bool packed_program_has_stamp(const sn_bytes *program)
{
    runtime_stamp wanted = own_stamp;
    size_t length = strlen(wanted.text);
    for (size_t at = 0; at + length <= program->size; at++)
        if (memcmp(program->data + at, wanted.text, length) == 0)
            return true;
    return false;
}

// A game that is started by a click should not open a console beside its window.
static void ask_for_no_console(sn_writer *program)
{
    sn_reader header = {program->data, program->size};
    sn_read_bytes(&header, PE_HEADER_POINTER);
    uint64_t subsystem = sn_read_fixed(&header, 4) + PE_SUBSYSTEM;
    if (starts_with(program, "MZ") && subsystem < program->size)
        program->data[subsystem] = SUBSYSTEM_WINDOW;
}

static bool copy_runtime(const char *runtime, sn_writer *program, sn_error *error)
{
    sn_bytes engine;
    if (!sn_file_read(runtime, PACK_MAX_SIZE, &engine, error))
        return sn_fail_within(error, "%s", runtime);
    sn_write_bytes(program, engine.data, engine.size);
    sn_bytes_free(&engine);
    if (program->failed)
        return sn_fail(error, "there is not enough memory");
    if (!mark_as_packed(program))
        return sn_fail(error,
                       "%s is not a runtime of this version of Sinew: build it again with ./dev runtimes",
                       runtime);
    ask_for_no_console(program);
    return true;
}

const char *packed_program_processor(const char *path)
{
    enum { ELF_MACHINE = 18, X86_64 = 62, ARM64 = 183 };
    uint8_t header[ELF_MACHINE + 1] = {0};
    FILE *file = sn_file_open(path, "rb");
    bool is_elf = file && fread(header, sizeof header, 1, file) == 1 && memcmp(header, "\177ELF", 4) == 0;
    if (file)
        fclose(file);
    return !is_elf                         ? ""
           : header[ELF_MACHINE] == X86_64 ? "x86-64"
           : header[ELF_MACHINE] == ARM64  ? "ARM64"
                                           : "another processor";
}

bool packed_program_write(const char *runtime, const sn_writer *archive, const char *path, size_t *size,
                          sn_error *error)
{
    sn_writer program = {0};
    bool written = copy_runtime(runtime, &program, error);
    if (written) {
        pack_append(&program, archive);
        written = (!program.failed || sn_fail(error, "there is not enough memory")) &&
                  sn_file_write(path, program.data, program.size, error) &&
                  sn_file_make_executable(path, error);
    }
    *size = program.size;
    sn_writer_free(&program);
    return written || sn_fail_within(error, "cannot write %s", path);
}

bool packed_program_check_output(const char *path, sn_error *error)
{
    sn_file_kind kind = sn_file_kind_of(path);
    sn_bytes nothing = {0};
    bool is_replaceable =
        kind == SN_FILE_REGULAR && (pack_is_present(path) || sn_file_read(path, 0, &nothing, NULL));
    sn_bytes_free(&nothing);
    return kind == SN_FILE_MISSING || is_replaceable ||
           sn_fail(error, "%s exists and is not a packed game: choose another name", path);
}
