; The main loop of the program that runs compiled code. It reads a block of cases from standard input, runs them in
; place, and writes the block back. block.rs describes a block, and supplies the numbers written as {NAME}.
; Pointers are typed so that every release reads this, and iWORD is as wide as one.

; Three words for each function under test, as caller.rs writes them.
@laneproof.table = external global iWORD

@block = internal global [{BLOCK_BYTES} x i8] zeroinitializer, align 64
@signal_stack = internal global [262144 x i8] zeroinitializer, align 64

; A stack protector finds its canary in one of these, by the system.
@thread = internal global [64 x i64] zeroinitializer, align 64
@__stack_chk_guard = weak global i64 u0x05bd1e9955bd1e900

; The case that runs, its next call, and the stack pointer between cases.
@case = internal global i64 0
@next_call = internal global i64 0
@stack = internal global i8* null

declare void @llvm.trap()
declare i8* @llvm.stacksave()
declare void @llvm.stackrestore(i8*)

define weak void @__stack_chk_fail() {
  call void @llvm.trap()
  unreachable
}

define internal i64 @get(i64 %base, i64 %word) {
  %words = inttoptr i64 %base to i64*
  %at = getelementptr i64, i64* %words, i64 %word
  %value = load volatile i64, i64* %at
  ret i64 %value
}

define internal void @put(i64 %base, i64 %word, i64 %value) {
  %words = inttoptr i64 %base to i64*
  %at = getelementptr i64, i64* %words, i64 %word
  store volatile i64 %value, i64* %at
  ret void
}

define internal i64 @get_pointer(i64 %base, i64 %index) {
  %words = inttoptr i64 %base to iWORD*
  %at = getelementptr iWORD, iWORD* %words, i64 %index
  %word = load volatile iWORD, iWORD* %at, align 1
  %value = WIDEN iWORD %word to i64
  ret i64 %value
}

define internal void @put_pointer(i64 %base, i64 %index, i64 %value) {
  %words = inttoptr i64 %base to iWORD*
  %at = getelementptr iWORD, iWORD* %words, i64 %index
  %word = NARROW i64 %value to iWORD
  store volatile iWORD %word, iWORD* %at
  ret void
}

define internal i64 @ask(iWORD* %call, i64 %a, i64 %b, i64 %c, i64 %d) {
  %number = load iWORD, iWORD* %call
  %w = NARROW i64 %a to iWORD
  %x = NARROW i64 %b to iWORD
  %y = NARROW i64 %c to iWORD
  %z = NARROW i64 %d to iWORD
  %word = call iWORD @system(iWORD %number, iWORD %w, iWORD %x, iWORD %y, iWORD %z)
  %result = WIDEN iWORD %word to i64
  ret i64 %result
}

define internal i64 @header() {
  %address = ptrtoint [{BLOCK_BYTES} x i8]* @block to i64
  ret i64 %address
}

define internal void @quit() {
  call i64 @ask(iWORD* @call.exit, i64 0, i64 0, i64 0, i64 0)
  unreachable
}

; Reads or writes all of the bytes, or quits.
define internal void @transfer(iWORD* %call, i64 %stream, i64 %start, i64 %bytes) {
entry:
  %end = add i64 %start, %bytes
  br label %more
more:
  %at = phi i64 [%start, %entry], [%next, %moved]
  %left = sub i64 %end, %at
  %count = call i64 @ask(iWORD* %call, i64 %stream, i64 %at, i64 %left, i64 0)
  ; An error is a number that wraps.
  %less = sub i64 %count, 1
  %is_open = icmp ult i64 %less, %left
  br i1 %is_open, label %moved, label %closed
moved:
  %next = add i64 %at, %count
  %is_done = icmp eq i64 %next, %end
  br i1 %is_done, label %done, label %more
closed:
  call void @quit()
  unreachable
done:
  ret void
}

; Sends SIGVTALRM after this much CPU time, which a busy machine does not use up. Zero disarms it.
define internal void @set_timer(i64 %seconds) {
  %timer = alloca [4 x i64]
  store [4 x i64] zeroinitializer, [4 x i64]* %timer
  %address = ptrtoint [4 x i64]* %timer to i64
  call void @put_pointer(i64 %address, i64 2, i64 %seconds)
  call i64 @ask(iWORD* @call.setitimer, i64 1, i64 %address, i64 0, i64 0)
  ret void
}

define internal void @reply() {
  call void @set_timer(i64 0)
  %header = call i64 @header()
  %bytes = call i64 @get(i64 %header, i64 {BYTES})
  call void @transfer(iWORD* @call.write, i64 1, i64 %header, i64 %bytes)
  ret void
}

define internal void @on_signal(i32 %signal, i8* %details) {
entry:
  %info = ptrtoint i8* %details to i64
  %header = call i64 @header()
  %number = zext i32 %signal to i64
  ; It follows three 32-bit fields.
  %is_wide = icmp eq i64 WORD, 64
  %place = select i1 %is_wide, i64 2, i64 3
  %address = call i64 @get_pointer(i64 %info, i64 %place)
  call void @put(i64 %header, i64 {SIGNAL}, i64 %number)
  call void @put(i64 %header, i64 {ADDRESS}, i64 %address)
  %is_illegal = icmp eq i32 %signal, 4
  br i1 %is_illegal, label %illegal, label %report
illegal:
  %words = mul i64 {CODE}, 8
  %code = add i64 %header, %words
  call void @laneproof.copy(i64 %code, i64 %address, i64 4)
  br label %report
report:
  call void @reply()
  call void @quit()
  unreachable
}

define internal void @catch_signals() {
entry:
  %record = alloca [4 x i64]
  store [4 x i64] zeroinitializer, [4 x i64]* %record
  %address = ptrtoint [4 x i64]* %record to i64
  %stack = ptrtoint [262144 x i8]* @signal_stack to i64
  call void @put_pointer(i64 %address, i64 0, i64 %stack)
  call void @put_pointer(i64 %address, i64 2, i64 262144)
  call i64 @ask(iWORD* @call.sigaltstack, i64 %address, i64 0, i64 0, i64 0)
  %handler = ptrtoint void (i32, i8*)* @on_signal to i64
  call void @put_pointer(i64 %address, i64 0, i64 %handler)
  ; SA_SIGINFO, SA_RESTORER and SA_ONSTACK. The handler never returns, so any restorer will do.
  call void @put_pointer(i64 %address, i64 1, i64 u0x0c000004)
  br label %next
next:
  %signal = phi i64 [4, %entry], [%following, %skip]
  ; SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV and SIGVTALRM.
  %bits = lshr i64 u0x040009b0, %signal
  %is_caught = trunc i64 %bits to i1
  br i1 %is_caught, label %install, label %skip
install:
  call i64 @ask(iWORD* @call.sigaction, i64 %signal, i64 %address, i64 0, i64 8)
  br label %skip
skip:
  %following = add i64 %signal, 1
  %is_last = icmp eq i64 %following, 27
  br i1 %is_last, label %done, label %next
done:
  ret void
}

; Maps a region for each object. The gaps between them are the guard pages.
define internal void @map_regions() {
entry:
  br label %next
next:
  %address = phi i64 [{FIRST_REGION}, %entry], [%following, %mapped]
  ; Read and write; private, fixed and anonymous.
  %got = call i64 @ask(iWORD* @call.mmap, i64 %address, i64 {REGION_BYTES}, i64 3, i64 u0x032)
  %is_mapped = icmp eq i64 %got, %address
  br i1 %is_mapped, label %mapped, label %refused
mapped:
  %following = add i64 %address, {REGION_STRIDE}
  %is_last = icmp eq i64 %following, {END_OF_REGIONS}
  br i1 %is_last, label %done, label %next
refused:
  call void @quit()
  unreachable
done:
  ret void
}

define void @laneproof.copy(i64 %to, i64 %from, i64 %bytes) noinline {
entry:
  %both = or i64 %to, %from
  %skew = and i64 %both, 7
  %is_aligned = icmp eq i64 %skew, 0
  %whole = and i64 %bytes, -8
  %in_words = select i1 %is_aligned, i64 %whole, i64 0
  br label %words
words:
  %done = phi i64 [0, %entry], [%after_word, %word]
  %has_word = icmp ult i64 %done, %in_words
  br i1 %has_word, label %word, label %rest
word:
  %index = lshr i64 %done, 3
  %value = call i64 @get(i64 %from, i64 %index)
  call void @put(i64 %to, i64 %index, i64 %value)
  %after_word = add i64 %done, 8
  br label %words
rest:
  %at = phi i64 [%done, %words], [%after_byte, %byte]
  %has_byte = icmp ult i64 %at, %bytes
  br i1 %has_byte, label %byte, label %end
byte:
  %source = add i64 %from, %at
  %destination = add i64 %to, %at
  %read = inttoptr i64 %source to i8*
  %write = inttoptr i64 %destination to i8*
  %eight = load volatile i8, i8* %read
  store volatile i8 %eight, i8* %write
  %after_byte = add i64 %at, 1
  br label %rest
end:
  ret void
}

; Copies each window between %start and %end to its address if it is to be written, or else back. Those of a case are
; both: they are read %back once it has run.
define internal void @move_windows(i64 %start, i64 %end, i64 %slots, i1 %back) {
entry:
  br label %next
next:
  %window = phi i64 [%start, %entry], [%following, %copy]
  %is_last = icmp eq i64 %window, %end
  br i1 %is_last, label %done, label %place
place:
  %offset = call i64 @get(i64 %window, i64 {WINDOW_ADDRESS})
  %slot = call i64 @get(i64 %window, i64 {WINDOW_SLOT})
  %is_fixed = icmp slt i64 %slot, 0
  br i1 %is_fixed, label %copy, label %follow
follow:
  %holder = add i64 %slots, %slot
  %pointer = call i64 @get_pointer(i64 %holder, i64 0)
  br label %copy
copy:
  %base = phi i64 [0, %place], [%pointer, %follow]
  %address = add i64 %base, %offset
  %bytes = call i64 @get(i64 %window, i64 {WINDOW_BYTES})
  %looks = call i64 @get(i64 %window, i64 {WINDOW_LOOKS})
  %is_look = icmp ne i64 %looks, 0
  %reads = or i1 %is_look, %back
  %data = add i64 %window, {WINDOW_HEADER_BYTES}
  %to = select i1 %reads, i64 %data, i64 %address
  %from = select i1 %reads, i64 %address, i64 %data
  call void @laneproof.copy(i64 %to, i64 %from, i64 %bytes)
  %past = add i64 %data, %bytes
  %beyond = add i64 %past, 7
  %following = and i64 %beyond, -8
  br label %next
done:
  ret void
}

; The address of a part of the case that runs.
define internal i64 @part(i64 %word) {
  %case = load i64, i64* @case
  %offset = call i64 @get(i64 %case, i64 %word)
  %address = add i64 %case, %offset
  ret i64 %address
}

define internal void @count(i64 %base, i64 %word) {
  %old = call i64 @get(i64 %base, i64 %word)
  %new = add i64 %old, 1
  call void @put(i64 %base, i64 %word, i64 %new)
  ret void
}

define internal void @finish_case() {
  %windows = call i64 @part(i64 {CASE_WINDOWS})
  %end = call i64 @part(i64 {CASE_END})
  call void @move_windows(i64 %windows, i64 %end, i64 0, i1 true)
  %header = call i64 @header()
  call void @count(i64 %header, i64 {DONE})
  store i64 %end, i64* @case
  ret void
}

; Runs the rest of the block, and sends it back.
define internal void @run_cases() noinline {
entry:
  %header = call i64 @header()
  %bytes = call i64 @get(i64 %header, i64 {BYTES})
  %end = add i64 %header, %bytes
  %table = ptrtoint iWORD* @laneproof.table to i64
  %index = call i64 @get(i64 %header, i64 {FUNCTION})
  %first = mul i64 %index, 3
  %second = add i64 %first, 1
  %third = add i64 %first, 2
  %caller_address = call i64 @get_pointer(i64 %table, i64 %first)
  %caller = inttoptr i64 %caller_address to void (i64, i64, i64)*
  %function = call i64 @get_pointer(i64 %table, i64 %second)
  %signature = call i64 @get_pointer(i64 %table, i64 %third)
  br label %next
next:
  %case = load i64, i64* @case
  %is_past = icmp uge i64 %case, %end
  br i1 %is_past, label %done, label %run
run:
  %calls = call i64 @part(i64 {CASE_CALLS})
  store i64 %calls, i64* @next_call
  %windows = call i64 @part(i64 {CASE_WINDOWS})
  %following = call i64 @part(i64 {CASE_END})
  call void @move_windows(i64 %windows, i64 %following, i64 0, i1 false)
  %control = call i64 @get(i64 %case, i64 {CASE_CONTROL})
  %mode = NARROW i64 %control to iWORD
  call void @set_mode(iWORD %mode)
  %slots = add i64 %case, {CASE_HEADER_BYTES}
  call void %caller(i64 %slots, i64 %function, i64 %signature)
  call void @finish_case()
  br label %next
done:
  call void @reply()
  ret void
}

define internal void @serve() noinline {
entry:
  %header = call i64 @header()
  %cases = add i64 %header, {HEADER_BYTES}
  br label %next
next:
  call void @transfer(iWORD* @call.read, i64 0, i64 %header, i64 {HEADER_BYTES})
  %bytes = call i64 @get(i64 %header, i64 {BYTES})
  %case_bytes = sub i64 %bytes, {HEADER_BYTES}
  call void @transfer(iWORD* @call.read, i64 0, i64 %cases, i64 %case_bytes)
  call void @set_timer(i64 {CPU_SECONDS})
  store i64 %cases, i64* @case
  call void @run_cases()
  br label %next
}

define internal void @resume() noinline {
  call void @finish_case()
  call void @run_cases()
  call void @serve()
  unreachable
}

; Ends the case from within a callee, and drops the frames of the code under test.
define internal void @leave() noinline {
  %stack = load volatile i8*, i8** @stack
  call void @llvm.stackrestore(i8* %stack)
  call void @resume()
  unreachable
}

; A stub says that it was called. It gets the slots for its arguments and its result, unless it was not expected.
define i64 @laneproof.called(i64 %callee) {
entry:
  %case = load i64, i64* @case
  %call = load i64, i64* @next_call
  %end = call i64 @part(i64 {CASE_WINDOWS})
  %is_past = icmp eq i64 %call, %end
  br i1 %is_past, label %stray, label %compare
compare:
  %expected = call i64 @get(i64 %call, i64 {CALL_CALLEE})
  %is_it = icmp eq i64 %expected, %callee
  br i1 %is_it, label %go_on, label %stray
go_on:
  call void @count(i64 %case, i64 {CASE_CALLS_MADE})
  %slots = add i64 %call, {CALL_HEADER_BYTES}
  ret i64 %slots
stray:
  call void @put(i64 %case, i64 {CASE_STRAY}, i64 %callee)
  call void @leave()
  unreachable
}

; Does to memory what the callee is to do, once the stub has stored its arguments.
define void @laneproof.act() {
entry:
  %call = load i64, i64* @next_call
  %slots = add i64 %call, {CALL_HEADER_BYTES}
  %to_windows = call i64 @get(i64 %call, i64 {CALL_WINDOWS})
  %to_end = call i64 @get(i64 %call, i64 {CALL_END})
  %windows = add i64 %call, %to_windows
  %end = add i64 %call, %to_end
  call void @move_windows(i64 %windows, i64 %end, i64 %slots, i1 false)
  store i64 %end, i64* @next_call
  %returns = call i64 @get(i64 %call, i64 {CALL_RETURNS})
  %stops = icmp eq i64 %returns, 0
  br i1 %stops, label %stop, label %back
stop:
  call void @leave()
  unreachable
back:
  ret void
}

define void @laneproof.main() noinline {
  call void @catch_signals()
  call void @map_regions()
  %thread = ptrtoint [64 x i64]* @thread to iWORD
  call void @set_thread_pointer(iWORD %thread)
  %header = call i64 @header()
  ; Says that it has started, so that a later silence is the fault of the code under test.
  call void @transfer(iWORD* @call.write, i64 1, i64 %header, i64 1)
  %stack = call i8* @llvm.stacksave()
  store volatile i8* %stack, i8** @stack
  call void @serve()
  unreachable
}
