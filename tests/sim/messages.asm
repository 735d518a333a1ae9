== a load leaves its disabled lanes alone items=3
(W) mov (16|M0) r6.0<1>:ud 99:ud
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 3:ud
send (16|M0) r6 r4 LOAD_DATA // = 0 2 4 99

== a split send takes its data from a second place
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r20.0<1>:ud 7:ud
sends (16|M0) null r4 r20 0x8C 0x04025E02
send (16|M0) r6 r4 LOAD_DATA // = 7 7

== the surface may come from a0
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
(W) mov (1|M0) a0.0<1>:ud 0x04205E02:ud
send (16|M0) r6 r4 0xC a0.0 // = 0 1 2

== the lanes of an atomic take turns
mov (16|M0) r4.0<1>:ud 20:ud
mov (16|M0) r6.0<1>:ud 10:ud
send (16|M0) r4 r4 ATOMIC_ADD // = 5 15 25

== an A64 message takes the address, and a qword atomic carries
(W) mov (8|M0) r4.0<1>:uq r3.1<0;1,0>:uq
(W) mov (8|M0) r6.0<1>:uq 0xffffffff:ud
send (8|M0) r8 r4 0xC 0x0824B7FF // = 0 1 0xffffffff 1 0xfffffffe 2

== a block counts owords, or bytes if it is unaligned
(W) mov (1|M0) r4.2<1>:ud 4:ud
(W) send (8|M0) r6 r4 0xA 0x02180202 // = 16 17 18 19 20
(W) send (8|M0) r6 r4 0xA 0x02184202 // = 1 2 3 4 5

== scratch obeys the mask, and carries what is undefined items=3
(W) mov (8|M0) r4.0<1>:ud r0.0<8;8,1>:ud
(W) mov (16|M0) r5.0<1>:ud 7:ud
(W) send (16|M0) null r4 SPILL
(W) mov (2|M0) r5.0<1>:ud r40.0<2;2,1>:ud
(W) mov (4|M0) r5.2<1>:ud 8:ud
send (16|M0) null r4 SPILL
(W) send (16|M0) r8 r4 FILL // = ? ? 8 7

== a scratch message adds its offset to the header's base
(W) mov (8|M0) r4.0<1>:ud r0.0<8;8,1>:ud
(W) mov (16|M0) r5.0<1>:ud 7:ud
(W) send (16|M0) null r4 0xA 0x060F1020
(W) add (1|M0) r4.5<1>:ud r0.5<0;1,0>:ud 1024:ud
(W) send (16|M0) r8 r4 FILL // = 7 7

== ld takes u, lod, v before Gen9 targets=ivb,bdw
mov (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud
mov (8|M0) r5.0<1>:ud 0:ud
mov (8|M0) r6.0<1>:ud 1:ud
send (8|M0) r8 r4 0x2 0x06427003 // = 16 20 24 28 0 0 0 0 17

== ld takes u, v, lod on Gen9
mov (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud
mov (8|M0) r5.0<1>:ud 1:ud
send (8|M0) r8 r4 0x2 0x04427003 // = 16 20 24 28 0 0 0 0 17

== a sample clamps as its sampler says
mov (8|M0) r4.0<1>:f r1.0<8;8,1>:ud
mov (8|M0) r5.0<1>:f 0.5:f
send (8|M0) r8 r4 0x2 0x04420003 // = 0 4 8 12 12 12

== a media block repeats the edge
(W) mov (1|M0) r4.0<1>:d 12:d
(W) mov (1|M0) r4.1<1>:d 0:d
(W) mov (1|M0) r4.2<1>:ud 0x10007:ud
(W) send (8|M0) r8 r4 0xC 0x02190003 // = 0x0f0e0d0c 0x0f0e0d0c 0x1f1e1d1c 0x1f1e1d1c

== Haswell's local memory works once sr0.1 is set targets=hsw
(W) shr (1|M0) r8.0<1>:ud r0.0<0;1,0>:ud 16:ud
(W) mov (1|M0) sr0.1<1>:ud r8.0<0;1,0>:ud {Switch}
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud 5:ud
send (16|M0) null r4 STORE_LOCAL
send (16|M0) r8 r4 LOAD_LOCAL // = 5 5
