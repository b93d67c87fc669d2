/* Z3's shared library as data of the program, loaded from memory before `main`. Each function of its interface is
   defined here as a jump to the one that was loaded. build.rs lists them in functions.h. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#define JUMP(slot) "jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define JUMP(slot) "adrp x16, " slot "\n ldr x16, [x16, :lo12:" slot "]\n br x16"
#else
#error "Z3 has no build for this machine: install Z3 5.3 or newer"
#endif

#define FUNCTION(name)                                                                   \
    __attribute__((used)) static void *slot_##name;                                      \
    __asm__(".pushsection .text\n .balign 4\n .globl " #name "\n .hidden " #name "\n"    \
            ".type " #name ", %function\n" #name ": " JUMP("slot_" #name) "\n .popsection");
#include "functions.h"
#undef FUNCTION

__asm__(".pushsection .rodata\n z3_start: .incbin \"z3/lib/libz3.so\"\n z3_end:\n .popsection");
__attribute__((visibility("hidden"))) extern const char z3_start[], z3_end[];

static void fail(const char *reason) {
    fprintf(stderr, "error: cannot load the Z3 that this program holds: %s\n", reason);
    _exit(2);
}

__attribute__((constructor)) static void load_z3(void) {
    int file = memfd_create("libz3", MFD_CLOEXEC);
    if (file < 0) fail(strerror(errno));
    for (const char *next = z3_start; next < z3_end;) {
        ssize_t written = write(file, next, z3_end - next);
        if (written < 0) fail(strerror(errno));
        next += written;
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *z3 = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!z3) fail(dlerror());
    close(file);
#define FUNCTION(name) slot_##name = dlsym(z3, #name);
#include "functions.h"
}
