; The routines for memory that llc calls.

define internal i8* @fill_bytes(i8* %to, i32 %value, iWORD %bytes) {
entry:
  %byte = trunc i32 %value to i8
  br label %test
test:
  %index = phi iWORD [0, %entry], [%next, %fill]
  %is_done = icmp eq iWORD %index, %bytes
  br i1 %is_done, label %done, label %fill
fill:
  %at = getelementptr i8, i8* %to, iWORD %index
  store volatile i8 %byte, i8* %at
  %next = add iWORD %index, 1
  br label %test
done:
  ret i8* %to
}

define internal i8* @move_bytes(i8* %to, i8* %from, iWORD %bytes) {
entry:
  %is_upward = icmp ult i8* %to, %from
  br label %test
test:
  %count = phi iWORD [0, %entry], [%next, %copy]
  %is_done = icmp eq iWORD %count, %bytes
  br i1 %is_done, label %done, label %copy
copy:
  %next = add iWORD %count, 1
  %from_the_end = sub iWORD %bytes, %next
  %index = select i1 %is_upward, iWORD %count, iWORD %from_the_end
  %read = getelementptr i8, i8* %from, iWORD %index
  %write = getelementptr i8, i8* %to, iWORD %index
  %byte = load volatile i8, i8* %read
  store volatile i8 %byte, i8* %write
  br label %test
done:
  ret i8* %to
}

define weak CONVENTION i8* @memmove(i8* %to, i8* %from, iWORD %bytes) {
  call i8* @move_bytes(i8* %to, i8* %from, iWORD %bytes)
  ret i8* %to
}

define weak CONVENTION i8* @memcpy(i8* %to, i8* %from, iWORD %bytes) {
  call i8* @move_bytes(i8* %to, i8* %from, iWORD %bytes)
  ret i8* %to
}

define weak CONVENTION i8* @memset(i8* %to, i32 %value, iWORD %bytes) {
  call i8* @fill_bytes(i8* %to, i32 %value, iWORD %bytes)
  ret i8* %to
}

define weak CONVENTION void @__bzero(i8* %to, iWORD %bytes) {
  call i8* @fill_bytes(i8* %to, i32 0, iWORD %bytes)
  ret void
}
