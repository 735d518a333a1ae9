; Pointers whose surfaces, or whose variables, are not what they first seem.

@shared = addrspace(3) global [4 x i32] undef

; Each trip moves the second buffer one place along, so each round of translation learns one fact.
; gives 0 0 0 0 0 0 0 0 0 5
define spir_kernel void @long_chain(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
entry:
  %own = alloca i32
  store i32 5, ptr %own
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi ptr addrspace(1) [ %other, %entry ], [ %b, %loop ]
  %b = phi ptr addrspace(1) [ %other, %entry ], [ %c, %loop ]
  %c = phi ptr addrspace(1) [ %other, %entry ], [ %d, %loop ]
  %d = phi ptr addrspace(1) [ %other, %entry ], [ %e, %loop ]
  %e = phi ptr addrspace(1) [ %other, %entry ], [ %f, %loop ]
  %f = phi ptr addrspace(1) [ %other, %entry ], [ %g, %loop ]
  %g = phi ptr addrspace(1) [ %other, %entry ], [ %h, %loop ]
  %h = phi ptr addrspace(1) [ %other, %entry ], [ %i, %loop ]
  %i = phi ptr addrspace(1) [ %other, %entry ], [ %out, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %n
  %value = load i32, ptr %own
  store i32 %value, ptr addrspace(1) %place
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %end
end:
  ret void
}

; A pointer that leads to one variable and then to another needs both in memory.
; gives 11 27
define spir_kernel void @two_variables(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
entry:
  %a = alloca i32
  %b = alloca i32
  %p = alloca ptr
  store i32 10, ptr %a
  store i32 20, ptr %b
  store ptr %a, ptr %p
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %which = load ptr, ptr %p
  %old = load i32, ptr %which
  %new = add i32 %old, 1
  store i32 %new, ptr %which
  store ptr %b, ptr %p
  %next = add i32 %n, 1
  %more = icmp ule i32 %next, %seven
  br i1 %more, label %loop, label %end
end:
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %out, ptr %a, i32 4, i1 false)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) align 4 %second, ptr align 4 %b, i32 4, i1 false)
  ret void
}

; Generic pointers to private, local and global memory and to nothing, read back from an array.
; Each word is the value read, plus 0x100 if private, 0x200 if local and 0x400 if global.
; gives 0x101 0x202 0x403 0
define spir_kernel void @generic(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
entry:
  %own = alloca i32
  %all = alloca [4 x ptr addrspace(4)]
  store i32 1, ptr %own
  store i32 2, ptr addrspace(3) @shared
  store i32 3, ptr addrspace(1) %other
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %other to ptr addrspace(4)
  %some = insertvalue [4 x ptr addrspace(4)] [ptr addrspace(4) poison, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), ptr addrspace(4) poison, ptr addrspace(4) null], ptr addrspace(4) %private, 0
  %four = insertvalue [4 x ptr addrspace(4)] %some, ptr addrspace(4) %global, 2
  store [4 x ptr addrspace(4)] %four, ptr %all
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %read ]
  %slot = getelementptr ptr addrspace(4), ptr %all, i32 %n
  %p = load ptr addrspace(4), ptr %slot
  %none = icmp eq ptr addrspace(4) %p, null
  br i1 %none, label %end, label %read
read:
  %value = load i32, ptr addrspace(4) %p
  %as0 = call ptr @__to_private(ptr addrspace(4) %p)
  %as3 = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  %as1 = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %is0 = icmp ne ptr %as0, null
  %is3 = icmp ne ptr addrspace(3) %as3, null
  %is1 = icmp ne ptr addrspace(1) %as1, null
  %x = insertelement <3 x i1> poison, i1 %is0, i32 0
  %y = insertelement <3 x i1> %x, i1 %is3, i32 1
  %z = insertelement <3 x i1> %y, i1 %is1, i32 2
  %bits = bitcast <3 x i1> %z to i3
  %wide = zext i3 %bits to i32
  %high = shl i32 %wide, 8
  %word = or i32 %high, %value
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %n
  store i32 %word, ptr addrspace(1) %place
  %next = add i32 %n, 1
  br label %loop
end:
  ret void
}

; Null is 0, an integer survives being a pointer, and the start of local memory is not null.
; gives 0 7 1 0
define spir_kernel void @integers(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %is_odd = trunc i32 %seven to i1
  %nothing = select i1 %is_odd, ptr addrspace(1) null, ptr addrspace(1) %other
  %zero = ptrtoint ptr addrspace(1) %nothing to i32
  %made = inttoptr i32 %seven to ptr addrspace(1)
  %back = ptrtoint ptr addrspace(1) %made to i32
  %start = select i1 %is_odd, ptr addrspace(3) @shared, ptr addrspace(3) null
  %is_set = icmp ne ptr addrspace(3) %start, null
  %is_same = icmp eq ptr addrspace(1) %out, %other
  %set = zext i1 %is_set to i32
  %same = zext i1 %is_same to i32
  %a = insertvalue [4 x i32] poison, i32 %zero, 0
  %b = insertvalue [4 x i32] %a, i32 %back, 1
  %c = insertvalue [4 x i32] %b, i32 %set, 2
  %d = insertvalue [4 x i32] %c, i32 %same, 3
  store [4 x i32] %d, ptr addrspace(1) %out
  ret void
}

; A structure argument that the kernel changes is its own copy.
; gives 0x0907
define spir_kernel void @changed_argument(ptr addrspace(1) %out, ptr addrspace(1) %other, ptr byval([4 x i8]) %bytes) {
  %first = load i8, ptr %bytes
  %index = and i8 %first, 1
  %place = getelementptr i8, ptr %bytes, i8 %index
  store i8 9, ptr %place
  %all = load i32, ptr %bytes, align 1
  store i32 %all, ptr addrspace(1) %out
  ret void
}

; Empty fields take no room, and hold no scalar.
; gives 1 7 3
define spir_kernel void @empty_fields(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %all = insertvalue { {}, i32, {}, [0 x i8], [2 x i32], {} } { {} {}, i32 1, {} {}, [0 x i8] undef, [2 x i32] [i32 2, i32 3], {} {} }, i32 %seven, 4, 0
  store { {}, i32, {}, [0 x i8], [2 x i32], {} } %all, ptr addrspace(1) %out
  ret void
}

; An offset from null is that number, as `offsetof` needs, and is not null.
; gives 4 28 -4 0
define spir_kernel void @offset_from_null(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %field = getelementptr { i32, float }, ptr null, i32 0, i32 1
  %element = getelementptr i32, ptr addrspace(1) null, i32 %seven
  %before = getelementptr i32, ptr addrspace(3) null, i32 -1
  %is_null = icmp eq ptr addrspace(1) %element, null
  %w = ptrtoint ptr %field to i32
  %x = ptrtoint ptr addrspace(1) %element to i32
  %y = ptrtoint ptr addrspace(3) %before to i32
  %z = zext i1 %is_null to i32
  %a = insertvalue [4 x i32] poison, i32 %w, 0
  %b = insertvalue [4 x i32] %a, i32 %x, 1
  %c = insertvalue [4 x i32] %b, i32 %y, 2
  %d = insertvalue [4 x i32] %c, i32 %z, 3
  store [4 x i32] %d, ptr addrspace(1) %out
  ret void
}

; A pointer before its buffer has a negative distance from it, and keeps its buffer in memory.
; gives -28 -1 1
define spir_kernel void @before_the_buffer(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %back = sub i32 0, %seven
  %early = getelementptr i32, ptr addrspace(1) %out, i32 %back
  store volatile ptr addrspace(1) %early, ptr addrspace(1) %other
  %again = load volatile ptr addrspace(1), ptr addrspace(1) %other
  %from = ptrtoint ptr addrspace(1) %out to i64
  %to = ptrtoint ptr addrspace(1) %early to i64
  %distance = sub i64 %to, %from
  %first = getelementptr i32, ptr addrspace(1) %again, i32 7
  store i64 %distance, ptr addrspace(1) %first
  %is_before = icmp ult ptr addrspace(1) %again, %out
  %before = zext i1 %is_before to i32
  %third = getelementptr i32, ptr addrspace(1) %again, i32 9
  store i32 %before, ptr addrspace(1) %third
  ret void
}

; A constant survives being a pointer whatever its low dword, and so does one chosen over a buffer.
; gives 0x80000000 7 0
define spir_kernel void @sentinels(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %is_odd = trunc i32 %seven to i1
  %chosen = select i1 %is_odd, ptr addrspace(1) inttoptr (i32 7 to ptr addrspace(1)), ptr addrspace(1) %other
  %is_null = icmp eq ptr addrspace(1) inttoptr (i64 6442450944 to ptr addrspace(1)), null
  %x = ptrtoint ptr addrspace(1) inttoptr (i64 6442450944 to ptr addrspace(1)) to i32
  %y = ptrtoint ptr addrspace(1) %chosen to i32
  %z = zext i1 %is_null to i32
  %a = insertvalue [3 x i32] poison, i32 %x, 0
  %b = insertvalue [3 x i32] %a, i32 %y, 1
  %c = insertvalue [3 x i32] %b, i32 %z, 2
  store [3 x i32] %c, ptr addrspace(1) %out
  ret void
}
