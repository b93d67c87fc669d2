//! The names of functions that LLVM knows more of than their declarations say.

use super::harmless::Words;

/// Each also with `f` or `l` after it.
const MATH: Words = Words(
    "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs \
    fdim floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp hypot ilogb ldexp lgamma llrint \
    llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint \
    round roundeven scalbln scalbn sin sincos sinh sinpi sqrt tan tanh tgamma trunc",
);

/// Each also with `64` or `_unlocked` after it.
const SYSTEM: Words = Words(
    "abort abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown clearerr closedir \
    ctermid execl execle execlp execv execvP execve execvp execvpe exit _Exit fclose fdopen feof ferror fflush ffs \
    ffsl ffsll fgetc fgetpos fgets fileno fiprintf flockfile fls flsl flsll fopen fork fprintf fputc fputs fread free \
    fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv \
    getitimer getlogin_r getpwnam gets gettimeofday htonl htons iprintf isascii isdigit labs lchown llabs lstat \
    malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr memset memset_pattern* mkdir mktime ntohl \
    ntohs open opendir pclose perror popen posix_memalign pread printf putc putchar puts pvalloc pwrite qsort read \
    readlink realloc reallocarray reallocf realpath remove rename rewind rmdir scanf setbuf setitimer setvbuf \
    siprintf snprintf sprintf sscanf stat statvfs stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy \
    strcspn strdup strlcat strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn \
    strstr strtod strtof strtok strtok_r strtol strtold strtoll strtoul strtoull strxfrm system times tmpfile toascii \
    uname ungetc unlink unsetenv utime utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf vfscanf \
    vprintf vscanf vsnprintf vsprintf vsscanf wcslen write",
);

/// Intrinsics, reserved names, C++'s `new`, `delete` and `terminate`, and the vector forms of library functions.
const FAMILIES: Words = Words("llvm.* __* _Zn* _Zd* ??2@* ??3@* ??_U@* ??_V@* _IO_* _ZSt9terminatev _ZGV*");

pub(super) fn is_builtin(name: &str) -> bool {
    let has = |words: &Words, suffixes: [&str; 3]| {
        suffixes.iter().filter_map(|suffix| name.strip_suffix(suffix)).any(|stem| words.has(stem))
    };
    FAMILIES.has(name) || has(&MATH, ["", "f", "l"]) || has(&SYSTEM, ["", "64", "_unlocked"])
}

/// Intrinsics that no call of an unknown function can stand for. They touch the frame, the floating-point environment
/// or the flow of control, make promises about memory, or are convergent whatever their declaration says.
pub(super) const NO_PLAIN_CALLS: Words = Words(
    "llvm.va_* llvm.localescape llvm.localrecover llvm.frameaddress* \
    llvm.returnaddress* llvm.addressofreturnaddress* llvm.sponentry* llvm.eh.* llvm.seh.* llvm.coro.* llvm.init.trampoline \
    llvm.adjust.trampoline llvm.experimental.gc.* llvm.experimental.guard llvm.experimental.deoptimize* \
    llvm.experimental.widenable.condition llvm.experimental.patchpoint* llvm.experimental.stackmap llvm.lifetime.* \
    llvm.launder.* llvm.strip.* llvm.allow.* llvm.set.rounding \
    llvm.set.fp* llvm.reset.fp* llvm.x86.sse.ldmxcsr llvm.aarch64.set.fpcr llvm.amdgcn.s.setreg llvm.nvvm.* \
    llvm.amdgcn.readfirstlane* llvm.amdgcn.ballot* \
    llvm.amdgcn.inverse.ballot* llvm.amdgcn.icmp* llvm.amdgcn.fcmp* llvm.amdgcn.permlane* \
    llvm.amdgcn.ds.bpermute.* llvm.amdgcn.ds.append* llvm.amdgcn.ds.consume* llvm.amdgcn.ds.gws* \
    llvm.amdgcn.mov.dpp* llvm.amdgcn.update.dpp* llvm.amdgcn.wqm* llvm.amdgcn.wwm* llvm.amdgcn.softwqm* \
    llvm.amdgcn.strict.* llvm.amdgcn.set.inactive* llvm.amdgcn.s.barrier.* llvm.amdgcn.wave.reduce.* \
    llvm.amdgcn.wave.shuffle* llvm.amdgcn.kill llvm.amdgcn.if* llvm.amdgcn.else* llvm.amdgcn.loop* llvm.amdgcn.end.cf*",
);

/// Intrinsics in which the threads of a wave take part together, and that leave the set of those threads alone.
const CONVERGENT: Words = Words(
    "llvm.amdgcn.readlane* llvm.amdgcn.writelane* llvm.amdgcn.ds.swizzle llvm.amdgcn.ds.permute \
    llvm.amdgcn.ds.bpermute llvm.amdgcn.s.barrier llvm.amdgcn.wave.barrier llvm.amdgcn.mfma* llvm.amdgcn.smfmac* \
    llvm.amdgcn.wmma* llvm.amdgcn.swmmac* llvm.amdgcn.image.getlod*",
);

/// Whether it is such an intrinsic, or a sample that takes its level of detail from the neighbouring threads.
pub(super) fn is_convergent(name: &str) -> bool {
    let samples = Words("llvm.amdgcn.image.sample* llvm.amdgcn.image.gather4*").has(name);
    CONVERGENT.has(name) || samples && !name.split('.').any(|part| ["l", "lz", "d", "cd"].contains(&part))
}
