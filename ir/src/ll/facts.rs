//! What a compiler may add to the declaration of a function that it knows by name.

use super::harmless::Words;
use super::library;
use crate::{Access, Attrs, Callee, Captured, Contract, Effects};

/// The reserved names that LLVM knows, apart from the variants of plain ones.
const RESERVED: Words = Words(
    "__cxa_* __kmpc_alloc_shared __kmpc_free_shared __sincospi* __size_returning_new* __atomic_load __atomic_store \
    __nvvm_reflect",
);

// Each list of names also stands for them with `f`, `l` or `ll` after them.
const TOUCH_NOTHING: Words = Words(
    "abs labs llabs atan cabs cbrt ceil copysign cospi erf fabs ffs floor fls fma fmax fmaximum fmaximum_num fmin \
    fminimum fminimum_num htonl htons isascii isdigit nearbyint ntohl ntohs rint round roundeven sinpi tanh toascii \
    trunc asinh __nvvm_reflect __sincospi*",
);
const ONLY_READ: Words = Words(
    "atof atoi atol bcmp memchr memcmp memrchr nan strcasecmp strchr strcmp strcoll strcspn strlen \
    strncasecmp strncmp strnlen strpbrk strrchr strspn strstr wcslen",
);
const READ_STATE: Words = Words("ferror getenv");
const SET_ERRNO: Words = Words(
    "acos acosh asin atan2 atanh cos cosh erfc exp exp10 exp2 expm1 fdim fmod hypot ilogb ldexp llrint llround log \
    log10 log1p log2 logb lrint lround nextafter nexttoward pow remainder scalbln scalbn sin sinh sqrt tan tgamma",
);
const WRITE_ARGUMENTS: Words = Words(
    "bcopy bzero frexp memccpy memcpy memmove mempcpy memset memset_pattern* modf remquo sincos stpcpy stpncpy strcat \
    strcpy strlcat strlcpy strncat strncpy",
);
const ALLOCATE: Words = Words(
    "aligned_alloc calloc malloc memalign pvalloc strdup strndup valloc vec_calloc vec_malloc _Zn* ??2@* ??_U@* \
    __kmpc_alloc_shared",
);
const FREE: Words =
    Words("free realloc reallocarray vec_free vec_realloc _Zd* ??3@* ??_V@* __kmpc_free_shared fclose pclose closedir");
const OPEN: Words = Words("fdopen fopen opendir popen realloc reallocarray tmpfile vec_realloc");
const NEVER_RETURN: Words = Words("abort exit _Exit _ZSt9terminatev __cxa_throw");

/// Those that write through their first, second and third argument.
const WRITE_THROUGH: [Words; 3] = [
    Words(
        "bzero ctermid fgets fread getlogin_r gets gettimeofday memccpy memcpy memmove mempcpy memset memset_pattern* \
        mktime posix_memalign qsort siprintf snprintf sprintf stpcpy stpncpy strcat strcpy strlcat strlcpy strncat \
        strncpy strtok strtok_r strxfrm times uname vsnprintf vsprintf",
    ),
    Words(
        "bcopy fgetpos frexp fstat fstatvfs getitimer lstat modf pread read readlink realpath sincos stat statvfs \
        strtod strtof strtol strtold strtoul",
    ),
    Words("remquo setitimer sincos strtok_r"),
];
/// Their result may be based on the first argument, and that of the second kind is it.
const RETURN_INTO_FIRST: Words = Words("fgets gets mem* stp* str*");
const RETURN_FIRST: Words = Words("memcpy memmove memset strcat strcpy strncat strncpy");

/// The plain name of a variant such as `__memcpy_chk`. `None` if no library has the function.
fn plain(name: &str) -> Option<&str> {
    if RESERVED.has(name) {
        return Some(name);
    }
    let prefixed = ["__isoc99_", "__small_", "_IO_", "__"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let stem = prefixed.unwrap_or(name);
    let stem = ["_chk", "_finite", "_unlocked", "64"].iter().find_map(|it| stem.strip_suffix(it)).unwrap_or(stem);
    (!stem.starts_with("__") && !stem.starts_with("_ZGV") && library::is_builtin(stem)).then_some(stem)
}

impl Callee {
    /// As much of its declaration as can be true of the intrinsic or library function `name`. Whichever side says so,
    /// that is a fact. `None` for any other function.
    pub fn facts(&self, name: &str) -> Option<Contract> {
        let mut said = Some(self).filter(|it| it.is_builtin).map(Contract::of_declaration)?;
        if name.starts_with("llvm.") {
            said.params.iter_mut().chain([&mut said.result]).for_each(|attrs| attrs.noundef = false);
            return Some(said);
        }
        let name = plain(name)?;
        let is_in =
            |words: &Words| ["", "f", "l", "ll"].iter().filter_map(|it| name.strip_suffix(it)).any(|it| words.has(it));
        said.effects = believed(said.effects, &is_in);
        // Only those that compute with what they get may take and give undef.
        let is_defined = ![&TOUCH_NOTHING, &ONLY_READ, &SET_ERRNO, &WRITE_ARGUMENTS].into_iter().any(is_in);
        said.result = Attrs {
            noalias: said.result.noalias && (is_in(&ALLOCATE) || is_in(&OPEN)),
            noundef: said.result.noundef && is_defined,
            inert: said.result.inert,
            ..Attrs::default()
        };
        said.compiler_attrs.retain(|word| word.starts_with("no") || is_in(&ALLOCATE) || is_in(&FREE));
        for (index, attrs) in said.params.iter_mut().enumerate() {
            let is_written = WRITE_THROUGH.get(index).is_some_and(is_in) || index == 0 && is_in(&FREE);
            *attrs = Attrs {
                access: Access {
                    never_reads: attrs.access.never_reads && is_written,
                    never_writes: attrs.access.never_writes && !is_written,
                },
                captures: attrs.captures,
                noalias: attrs.noalias,
                noundef: attrs.noundef && is_defined,
                returned: attrs.returned && index == 0 && is_in(&RETURN_FIRST),
                inert: std::mem::take(&mut attrs.inert),
                ..Attrs::default()
            };
            attrs.inert.retain(|word| word != "nofree" || !is_in(&FREE));
            if index == 0 && self.result.is_pointer() && is_in(&RETURN_INTO_FIRST) && !is_in(&ALLOCATE) {
                attrs.captures.by_return = Captured::default();
            }
        }
        Some(said)
    }
}

/// `said`, without what the function's kind rules out.
fn believed(mut said: Effects, is_in: &dyn Fn(&Words) -> bool) -> Effects {
    let any = Access::default();
    said.never_returns &= is_in(&NEVER_RETURN);
    said.is_speculatable &= is_in(&TOUCH_NOTHING);
    if is_in(&TOUCH_NOTHING) {
    } else if is_in(&ONLY_READ) {
        said.arguments.never_reads = false;
    } else if is_in(&READ_STATE) {
        (said.arguments.never_reads, said.other.never_reads) = (false, false);
    } else if is_in(&SET_ERRNO) {
        said.errno.never_writes = false;
    } else if is_in(&WRITE_ARGUMENTS) {
        said.arguments.never_writes = false;
    } else if is_in(&ALLOCATE) {
        said.hidden = any;
    } else if is_in(&FREE) {
        (said.arguments, said.hidden) = (any, any);
        said.never_frees &= is_in(&Words("fclose pclose closedir"));
    } else if is_in(&WRITE_THROUGH[1]) && is_in(&Words("strto*")) {
        (said.arguments, said.errno) = (any, any);
    } else {
        (said.arguments, said.hidden, said.errno, said.other) = (any, any, any, any);
        said.will_return &= !is_in(&NEVER_RETURN);
    }
    said
}
