== if and else before Gen8 targets=ivb,hsw items=12
cmp (16|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 4:d {Switch}
(f0.0) if (16|M0) other end
mov (16|M0) r4.0<1>:d 1:d // masks 000f
else (16|M0) end
other:
mov (16|M0) r4.0<1>:d 2:d // masks 0ff0
end:
endif (16|M0) after
after:
mov (16|M0) r6.0<1>:d r4.0<8;8,1>:d // masks 0fff // = 1 1 1 1 2

== if and else from Gen8 targets=bdw,skl items=12
cmp (16|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 4:d {Switch}
(f0.0) if (16|M0) other end
mov (16|M0) r4.0<1>:d 1:d // masks 000f
else (16|M0) end end
other:
mov (16|M0) r4.0<1>:d 2:d // masks 0ff0
end:
endif (16|M0) after
after:
mov (16|M0) r6.0<1>:d r4.0<8;8,1>:d // masks 0fff // = 1 1 1 1 2

== an arm that no lane takes is skipped, even its NoMask code
(W) mov (1|M0) f0.0<1>:uw 0:uw
(f0.0) if (16|M0) end end
(W) mov (1|M0) r4.0<1>:d 1:d // masks
end:
endif (16|M0) after
after:

== lanes leave a loop one by one, and resume after it targets=hsw,skl items=4
mov (16|M0) r4.0<1>:d 0:d
loop:
cmp (16|M0) (eq)f0.0 null<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d {Switch}
(f0.0) break (16|M0) latch latch
add (16|M0) r4.0<1>:d r4.0<8;8,1>:d 1:d // masks 000e 000c 0008
latch:
while (16|M0) loop
mov (16|M0) r6.0<1>:d r4.0<8;8,1>:d // masks 000f // = 0 1 2 3

== cont waits at the while items=2
mov (16|M0) r4.0<1>:d 0:d
loop:
cmp (16|M0) (eq)f0.0 null<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d
add (16|M0) r4.0<1>:d r4.0<8;8,1>:d 1:d // masks 0003 0003
cmp (16|M0) (lt)f1.0 null<1>:d r4.0<8;8,1>:d 2:d
(f0.0) cont (16|M0) latch latch
mov (16|M0) r6.0<1>:d 0:d // masks 0002 0001
latch:
(f1.0) while (16|M0) loop

== endif hops on when no lane is left
loop:
(W) mov (1|M0) f0.0<1>:uw 0xffff:uw
(f0.0) if (16|M0) end end
break (16|M0) end latch
end:
endif (16|M0) latch
(W) mov (1|M0) r4.0<1>:d 1:d // masks
latch:
while (16|M0) loop
mov (16|M0) r4.0<1>:d 1:d // masks ffff

== goto takes the lanes whose predicate is false, or true with BranchCtrl
(W) mov (1|M0) f0.0<1>:uw 0x00ff:uw
(f0.0) goto (16|M0) first first
mov (16|M0) r4.0<1>:d 1:d // masks 00ff
first:
join (16|M0) second
(f0.0) goto.b (16|M0) second second
mov (16|M0) r4.0<1>:d 1:d // masks ff00
second:
join (16|M0) after
after:
mov (16|M0) r4.0<1>:d 1:d // masks ffff

== jmpi obeys channel 0, and carries the enabled lanes targets=ivb,hsw,skl items=8
(W) mov (1|M0) f0.0<1>:uw 0xfffe:uw
(W&f0.0) jmpi (1|M0) far
mov (16|M0) r4.0<1>:d 1:d // masks 00ff
(W&~f0.0) jmpi (1|M0) far
mov (16|M0) r4.0<1>:d 2:d // masks
far:
mov (16|M0) r4.0<1>:d 3:d // masks 00ff

== an addition to ip jumps targets=ivb
(W) add (1|M0) ip<1>:ud ip<0;1,0>:ud 32:d {Switch}
mov (16|M0) r4.0<1>:d 2:d // masks
mov (16|M0) r4.0<1>:d 3:d // masks ffff
