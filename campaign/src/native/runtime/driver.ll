; The main loop of the program that runs compiled code. It reads a block of cases from standard input, runs them in
; place, and writes the block back. block.rs describes a block, and supplies the numbers written as {NAME}.
; Pointers are typed so that every release reads this.

; Three words for each function under test, as caller.rs writes them.
@laneproof.table = external global i64

@block = internal global [{BLOCK_BYTES} x i8] zeroinitializer, align 64
@signal_stack = internal global [262144 x i8] zeroinitializer, align 64

; A stack protector finds its canary in one of these, by the system.
@thread = internal global [64 x i64] zeroinitializer, align 64
@__stack_chk_guard = weak global i64 u0x05bd1e9955bd1e900

declare void @llvm.trap()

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

define internal i64 @header() {
  %address = ptrtoint [{BLOCK_BYTES} x i8]* @block to i64
  ret i64 %address
}

define internal void @quit() {
  call i64 @system(i64* @call.exit, i64 0, i64 0, i64 0, i64 0)
  unreachable
}

; Reads or writes all of the bytes, or quits.
define internal void @transfer(i64* %call, i64 %stream, i64 %start, i64 %bytes) {
entry:
  %end = add i64 %start, %bytes
  br label %more
more:
  %at = phi i64 [%start, %entry], [%next, %moved]
  %left = sub i64 %end, %at
  %count = call i64 @system(i64* %call, i64 %stream, i64 %at, i64 %left, i64 0)
  %is_open = icmp sgt i64 %count, 0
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
  call void @put(i64 %address, i64 2, i64 %seconds)
  call i64 @system(i64* @call.setitimer, i64 1, i64 %address, i64 0, i64 0)
  ret void
}

define internal void @reply() {
  call void @set_timer(i64 0)
  %header = call i64 @header()
  %bytes = call i64 @get(i64 %header, i64 {BYTES})
  call void @transfer(i64* @call.write, i64 1, i64 %header, i64 %bytes)
  ret void
}

define internal void @on_signal(i32 %signal, i64 %info) {
entry:
  %header = call i64 @header()
  %number = zext i32 %signal to i64
  %address = call i64 @get(i64 %info, i64 2)
  call void @put(i64 %header, i64 {SIGNAL}, i64 %number)
  call void @put(i64 %header, i64 {ADDRESS}, i64 %address)
  %is_illegal = icmp eq i32 %signal, 4
  br i1 %is_illegal, label %illegal, label %report
illegal:
  %code = call i64 @get(i64 %address, i64 0)
  call void @put(i64 %header, i64 {CODE}, i64 %code)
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
  call void @put(i64 %address, i64 0, i64 %stack)
  call void @put(i64 %address, i64 2, i64 262144)
  call i64 @system(i64* @call.sigaltstack, i64 %address, i64 0, i64 0, i64 0)
  %handler = ptrtoint void (i32, i64)* @on_signal to i64
  call void @put(i64 %address, i64 0, i64 %handler)
  ; SA_SIGINFO, SA_RESTORER and SA_ONSTACK. The handler never returns, so any restorer will do.
  call void @put(i64 %address, i64 1, i64 u0x0c000004)
  br label %next
next:
  %signal = phi i64 [4, %entry], [%following, %skip]
  ; SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV and SIGVTALRM.
  %bits = lshr i64 u0x040009b0, %signal
  %is_caught = trunc i64 %bits to i1
  br i1 %is_caught, label %install, label %skip
install:
  call i64 @system(i64* @call.sigaction, i64 %signal, i64 %address, i64 0, i64 8)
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
  %got = call i64 @system(i64* @call.mmap, i64 %address, i64 {REGION_BYTES}, i64 3, i64 u0x032)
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

; Copies each window between %start and %end to its address, or back.
define internal void @move_windows(i64 %start, i64 %end, i1 %back) {
entry:
  br label %next
next:
  %window = phi i64 [%start, %entry], [%following, %copy]
  %is_last = icmp eq i64 %window, %end
  br i1 %is_last, label %done, label %copy
copy:
  %address = call i64 @get(i64 %window, i64 0)
  %bytes = call i64 @get(i64 %window, i64 1)
  %data = add i64 %window, 16
  %to = select i1 %back, i64 %data, i64 %address
  %from = select i1 %back, i64 %address, i64 %data
  call void @copy_words(i64 %to, i64 %from, i64 %bytes)
  %following = add i64 %data, %bytes
  br label %next
done:
  ret void
}

define internal void @copy_words(i64 %to, i64 %from, i64 %bytes) {
entry:
  %source = inttoptr i64 %from to i64*
  %destination = inttoptr i64 %to to i64*
  %words = lshr i64 %bytes, 3
  br label %next
next:
  %index = phi i64 [0, %entry], [%following, %next]
  %read = getelementptr i64, i64* %source, i64 %index
  %write = getelementptr i64, i64* %destination, i64 %index
  %word = load volatile i64, i64* %read
  store volatile i64 %word, i64* %write
  %following = add i64 %index, 1
  %is_last = icmp uge i64 %following, %words
  br i1 %is_last, label %done, label %next
done:
  ret void
}

define internal void @run_cases(i64 %header, i64 %end) {
entry:
  %table = ptrtoint i64* @laneproof.table to i64
  %index = call i64 @get(i64 %header, i64 {FUNCTION})
  %row_offset = mul i64 %index, 24
  %row = add i64 %table, %row_offset
  %caller_address = call i64 @get(i64 %row, i64 0)
  %caller = inttoptr i64 %caller_address to void (i64, i64, i64)*
  %function = call i64 @get(i64 %row, i64 1)
  %signature = call i64 @get(i64 %row, i64 2)
  %slot_bytes = call i64 @get(i64 %header, i64 {SLOT_BYTES})
  %first = add i64 %header, {HEADER_BYTES}
  br label %next
next:
  %case = phi i64 [%first, %entry], [%following, %next]
  %done_before = phi i64 [0, %entry], [%done_now, %next]
  %bytes = call i64 @get(i64 %case, i64 0)
  %mode = call i64 @get(i64 %case, i64 1)
  %slots = add i64 %case, 16
  %windows = add i64 %slots, %slot_bytes
  %following = add i64 %case, %bytes
  call void @move_windows(i64 %windows, i64 %following, i1 false)
  call void @set_mode(i64 %mode)
  call void %caller(i64 %slots, i64 %function, i64 %signature)
  call void @move_windows(i64 %windows, i64 %following, i1 true)
  %done_now = add i64 %done_before, 1
  call void @put(i64 %header, i64 {DONE}, i64 %done_now)
  %is_last = icmp uge i64 %following, %end
  br i1 %is_last, label %done, label %next
done:
  ret void
}

define void @laneproof.main() {
entry:
  call void @catch_signals()
  call void @map_regions()
  %thread = ptrtoint [64 x i64]* @thread to i64
  call void @set_thread_pointer(i64 %thread)
  %header = call i64 @header()
  %cases = add i64 %header, {HEADER_BYTES}
  ; Says that it has started, so that a later silence is the fault of the code under test.
  call void @transfer(i64* @call.write, i64 1, i64 %header, i64 1)
  br label %serve
serve:
  call void @transfer(i64* @call.read, i64 0, i64 %header, i64 {HEADER_BYTES})
  %bytes = call i64 @get(i64 %header, i64 {BYTES})
  %case_bytes = sub i64 %bytes, {HEADER_BYTES}
  call void @transfer(i64* @call.read, i64 0, i64 %cases, i64 %case_bytes)
  call void @set_timer(i64 {CPU_SECONDS})
  %end = add i64 %header, %bytes
  call void @run_cases(i64 %header, i64 %end)
  call void @reply()
  br label %serve
}
