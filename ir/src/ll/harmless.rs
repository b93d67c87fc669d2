//! The attributes and metadata that cannot change what a function does. What is neither here nor modelled is refused.

pub(super) struct Words(pub &'static str);

impl Words {
    /// An entry that ends in `*` stands for every word that starts so.
    pub fn has(&self, word: &str) -> bool {
        self.0.split(' ').any(|known| known.strip_suffix('*').map_or(known == word, |start| word.starts_with(start)))
    }
}

pub(super) const LINKAGE: Words = Words(
    "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external \
    dso_local dso_preemptable default hidden protected dllimport dllexport",
);

/// They say how a value is passed, so they are kept for compilers.
pub(super) const PASSING: Words = Words("signext zeroext noext inreg nest swiftself swiftasync");

pub(super) const BEFORE_VARIABLES: Words = Words("thread_local unnamed_addr local_unnamed_addr externally_initialized");

pub(super) const AFTER_VARIABLES: Words =
    Words("comdat no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit sanitize_memtag");

pub(super) const ON_VALUES: Words = Words("immarg");

/// They describe an allocator, which counts as a function that the compiler knows.
pub(super) const ALLOCATORS: Words = Words("allocsize allockind alloc-family alloc-variant-zeroed");

/// Wishes about optimisation, instrumentation and the stack frame.
pub(super) const WISHES: Words = Words(
    "align alignstack alwaysinline builtin cold nocallback disable_sanitizer_instrumentation flatten \
    fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize nocf_check noduplicate \
    noimplicitfloat noinline noipa nomerge nonlazybind nooutline noprofile noredzone nosanitize_bounds \
    nosanitize_coverage optdebug optforfuzzing optnone optsize safestack sanitize_address \
    sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability \
    sanitize_realtime sanitize_thread sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq \
    sspstrong uwtable",
);

/// Those that every release from 13 on reads, and that steer a compiler.
pub(super) const WORTH_KEEPING: Words = Words("minsize optsize nounwind noimplicitfloat noinline");

/// String attributes that choose a processor, a cost model, a frame or instrumentation. `amdgpu-no-*` says that an
/// intrinsic is not called, which the reader checks.
pub(super) const STRINGS: Words = Words(
    "target-cpu target-features tune-cpu target-abi fmv-features use-soft-float prefer-vector-width \
    min-legal-vector-width reciprocal-estimates correctly-rounded-divide-sqrt-fp-math no-trapping-math \
    fp-contract-model relocation-model frame-pointer no-frame-pointer-elim no-frame-pointer-elim-non-leaf \
    stackrealign realign-stack no-realign-stack split-stack probe-stack stack-probe-size no-stack-arg-probe \
    warn-stack-size stack-protector-* ssp-buffer-size ssp-buffers-size disable-tail-calls no-jump-tables \
    no-inline-line-tables no-builtins no-builtin-* no_caller_saved_registers no_callee_saved_registers \
    zero-call-used-regs sign-return-address sign-return-address-key branch-target-enforcement \
    branch-protection-pauth-lr guarded-control-stack ptrauth-returns ptrauth-calls ptrauth-auth-traps \
    ptrauth-indirect-gotos patchable-function patchable-function-entry patchable-function-prefix \
    profile-sample-accurate use-sample-profile function-inline-* trap-func-name darwin-stkchk-strong-link \
    vector-function-abi-variant aarch64_pstate_sm_enabled aarch64_pstate_sm_compatible aarch64_pstate_sm_body \
    InitialPSInputAddr uniform-work-group-size amdgpu-no-* amdgpu-waves-per-eu amdgpu-num-sgpr amdgpu-num-vgpr \
    amdgpu-agpr-alloc amdgpu-implicitarg-num-bytes amdgpu-max-num-workgroups amdgpu-memory-bound \
    amdgpu-wave-limiter amdgpu-unsafe-fp-atomics amdgpu-lds-size amdgpu-gds-size amdgpu-git-ptr-high \
    amdgpu-32bit-address-high-bits amdgpu-sched-strategy amdgpu-unroll-threshold amdgpu-color-export \
    amdgpu-depth-export",
);

/// Debug information, profiles, hints, and what concerns only other threads.
pub(super) const METADATA: Words = Words(
    "dbg DIAssignID annotation srcloc prof unpredictable nontemporal nosanitize pcsections mmra llvm.loop \
    irr_loop make.implicit heapallocsite amdgpu.last.use amdgpu.no.fine.grained.memory \
    amdgpu.no.remote.memory amdgpu.ignore.denormal.mode type kcfi_type func_sanitize section_prefix guid \
    kernel_arg_* work_group_size_hint vec_type_hint",
);

/// Intrinsics that compute nothing.
pub(super) const INTRINSICS: Words = Words(
    "llvm.dbg.value llvm.dbg.declare llvm.dbg.assign llvm.dbg.label llvm.dbg.addr llvm.donothing llvm.pseudoprobe",
);
