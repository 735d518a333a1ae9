== a barrier orders a store before a load items=32 groups=3
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
send (16|M0) null r4 STORE_LOCAL
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
xor (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 64:ud
send (16|M0) r6 r8 LOAD_LOCAL // = 16 17
cmp (16|M0) (lt)f0.0 null<1>:d r6.0<8;8,1>:d 0:d
(f0.0) send (16|M0) null r4 STORE_DATA

== without it they race, whichever comes first items=32
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
send (16|M0) null r4 STORE_LOCAL
xor (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 64:ud
send (16|M0) r6 r8 LOAD_LOCAL // finds race: of local memory
send (16|M0) null r4 STORE_DATA

== a load races with a store after it items=32
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
xor (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 64:ud
send (16|M0) r6 r8 LOAD_DATA // finds race: reads data[
send (16|M0) null r4 STORE_DATA

== only the wait ends a barrier items=32
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
xor (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 64:ud
(W) send (8|M0) null r20 BARRIER
send (16|M0) null r4 STORE_DATA
wait n0.0<0;1,0>:ud
send (16|M0) r6 r8 LOAD_DATA // finds race: data[
send (16|M0) null r4 STORE_LOCAL

== a barrier does not order groups groups=2
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
add (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud r0.1<0;1,0>:ud
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
send (16|M0) null r4 STORE_DATA // finds race: writes data[0]

== a byte that is loaded with its neighbours does not race with them items=32
// The two threads have alternate bytes.
and (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 15:ud
shl (16|M0) r4.0<1>:ud r4.0<8;8,1>:ud 2:ud
send (16|M0) r6 r4 LOAD_DATA
(W) shl (1|M0) r8.0<1>:ud r3.0<0;1,0>:ud 3:ud
shr (16|M0) r6.0<1>:ud r6.0<8;8,1>:ud r8.0<0;1,0>:ud
add (16|M0) r4.0<1>:ud r4.0<8;8,1>:ud r3.0<0;1,0>:ud
send (16|M0) null r4 STORE_BYTE

== but it does if the neighbour is used items=32
and (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 15:ud
shl (16|M0) r4.0<1>:ud r4.0<8;8,1>:ud 2:ud
send (16|M0) r6 r4 LOAD_DATA // finds race: Work-item 16 reads data[0]
add (16|M0) r4.0<1>:ud r4.0<8;8,1>:ud r3.0<0;1,0>:ud
send (16|M0) null r4 STORE_BYTE

== atomics do not race with each other items=32 groups=2
mov (16|M0) r4.0<1>:ud 0:ud
mov (16|M0) r6.0<1>:ud 1:ud
send (16|M0) r8 r4 ATOMIC_ADD

== a load races with another group's atomic, even after a barrier items=32 groups=2
mov (16|M0) r4.0<1>:ud 0:ud
mov (16|M0) r6.0<1>:ud 1:ud
send (16|M0) r8 r4 ATOMIC_ADD
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
send (16|M0) r6 r4 LOAD_DATA // finds race: atomically updates
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
send (16|M0) null r4 STORE_LOCAL

== a forwarded message brings its data, and orders what went before items=32 groups=2
// The threads swap their places through local memory, and each forwards a dword to the other's r30.
(W) shl (1|M0) r10.0<1>:ud r3.0<0;1,0>:ud 2:ud
(W) mov (1|M0) r12.0<1>:ud sr0.0<0;1,0>:ud
(W) send (1|M0) null r10 STORE_LOCAL
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
(W) xor (1|M0) r10.0<1>:ud r10.0<0;1,0>:ud 4:ud
(W) send (1|M0) r12 r10 LOAD_LOCAL
(W) add (1|M0) r14.0<1>:ud r3.0<0;1,0>:ud 100:ud
(W) shl (1|M0) r14.4<1>:ud r12.0<0;1,0>:ud 16:ud
(W) mov (1|M0) r14.5<1>:ud 0x03c00200:ud
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
add (16|M0) r4.0<1>:ud r4.0<8;8,1>:ud 128:ud
send (16|M0) null r4 STORE_LOCAL
(W) send (1|M0) null r14 FORWARD
wait n0.2<0;1,0>:ud
xor (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 64:ud
send (16|M0) r6 r8 LOAD_LOCAL
add (16|M0) r6.0<1>:ud r6.0<8;8,1>:ud r30.0<0;1,0>:ud // = 117 118
cmp (16|M0) (lt)f0.0 null<1>:d r6.0<8;8,1>:d 0:d
(f0.0) send (16|M0) null r4 STORE_DATA

== a forwarded message is read before the wait items=32
(W) shl (1|M0) r10.0<1>:ud r3.0<0;1,0>:ud 2:ud
(W) mov (1|M0) r12.0<1>:ud sr0.0<0;1,0>:ud
(W) send (1|M0) null r10 STORE_LOCAL
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
(W) xor (1|M0) r10.0<1>:ud r10.0<0;1,0>:ud 4:ud
(W) send (1|M0) r12 r10 LOAD_LOCAL
(W) add (1|M0) r14.0<1>:ud r3.0<0;1,0>:ud 100:ud
(W) shl (1|M0) r14.4<1>:ud r12.0<0;1,0>:ud 16:ud
(W) mov (1|M0) r14.5<1>:ud 0x03c00200:ud
(W) send (1|M0) null r14 FORWARD // finds race: forwards
(W) mov (1|M0) r16.0<1>:ud r30.0<0;1,0>:ud
wait n0.2<0;1,0>:ud

== a second message overwrites the first items=32
(W) shl (1|M0) r10.0<1>:ud r3.0<0;1,0>:ud 2:ud
(W) mov (1|M0) r12.0<1>:ud sr0.0<0;1,0>:ud
(W) send (1|M0) null r10 STORE_LOCAL
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER
wait n0.0<0;1,0>:ud
(W) xor (1|M0) r10.0<1>:ud r10.0<0;1,0>:ud 4:ud
(W) send (1|M0) r12 r10 LOAD_LOCAL
(W) add (1|M0) r14.0<1>:ud r3.0<0;1,0>:ud 100:ud
(W) shl (1|M0) r14.4<1>:ud r12.0<0;1,0>:ud 16:ud
(W) mov (1|M0) r14.5<1>:ud 0x03c00200:ud
(W) send (1|M0) null r14 FORWARD
wait n0.2<0;1,0>:ud
(W) mov (1|M0) r16.0<1>:ud r30.0<0;1,0>:ud
(W) send (1|M0) null r14 FORWARD // finds race: forwards to r30
wait n0.2<0;1,0>:ud

== many stores to the next byte hide no race items=48
mov (16|M0) r4.0<1>:ud 0:ud
mov (16|M0) r8.0<1>:ud 1:ud
mov (16|M0) r10.0<1>:ud 0:ud
cmp (16|M0) (eq)f0.0 null<1>:ud r3.0<0;1,0>:ud 0:ud
(f0.0) send (16|M0) r6 r4 LOAD_BYTE // finds race: reads data[0]
and (16|M0) r6.0<1>:ud r6.0<8;8,1>:ud 0xff:ud
(f0.0) send (16|M0) null r4 STORE_LOCAL
cmp (16|M0) (eq)f0.0 null<1>:ud r3.0<0;1,0>:ud 1:ud
(f0.0) send (16|M0) null r8 STORE_BYTE
(f0.0) send (16|M0) null r8 STORE_BYTE
(f0.0) send (16|M0) null r8 STORE_BYTE
(f0.0) send (16|M0) null r8 STORE_BYTE
(f0.0) send (16|M0) null r8 STORE_BYTE
mov (16|M0) r8.0<1>:ud 0:ud
cmp (16|M0) (eq)f0.0 null<1>:ud r3.0<0;1,0>:ud 2:ud
(f0.0) send (16|M0) null r8 STORE_BYTE
