== masks, shifts and selects discard what is undefined
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
send (16|M0) r8 r4 LOAD_BYTE // = ?
and (16|M0) r6.0<1>:ud r8.0<8;8,1>:ud 0xff:ud // = 0 1
shl (16|M0) r6.0<1>:ud r8.0<8;8,1>:ud 24:ud // = 0 0x1000000
or (16|M0) r6.0<1>:ud r8.0<8;8,1>:ud 0xffffff00:ud // = 0xffffff00
mul (16|M0) r6.0<1>:d r8.0<8;8,1>:d 0x1000000:d // = 0 0x1000000
add (16|M0) r6.0<4>:ub r8.0<8;8,1>:ud 1:ud // = 1 2
shr (16|M0) r6.0<1>:ud r8.0<8;8,1>:ud 1:ud // = ?
(W) mov (1|M0) f0.0<1>:uw 1:uw
(f0.0) sel (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud r8.0<8;8,1>:ud // = 0 ?
(f0.0) send (16|M0) null r4 STORE_DATA

== an undefined bit spoils only the bits that its carry can reach
and (8|M0) r4.0<1>:ud r40.0<8;8,1>:ud 1:ud
add (8|M0) r5.0<1>:ud r4.0<8;8,1>:ud r1.0<8;8,1>:ud
shr (8|M0) r5.0<1>:ud r5.0<8;8,1>:ud 1:ud // = 0 ? 1 ?

== the rest of a byte read's dword reaches a store
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
send (16|M0) r6 r4 LOAD_BYTE
send (16|M0) null r4 STORE_BYTE
send (16|M0) null r4 STORE_DATA // finds undefined: the rest of the dword of a byte read at 0x10

== masked lanes reach a fold under NoMask items=12
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r8.0<1>:ud 1:ud
(W) add (8|M0) r10.0<1>:ud r8.0<8;8,1>:ud r9.0<8;8,1>:ud // = 2 2 2 2 ?
mov (16|M0) r6.0<1>:ud r10.7<0;1,0>:ud
send (16|M0) null r4 STORE_DATA // finds undefined: masked lanes 12–15, which the instruction at 0x10

== the local ids of masked lanes make an address items=15
(W) shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
send (16|M0) r6 r4 LOAD_DATA
(W) send (16|M0) r6 r4 LOAD_DATA // finds undefined: the local ids of masked lane 15

== a divergent branch looks only at enabled lanes, and any16h at all items=4
cmp (16|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 0:d
(f0.0) if (16|M0) end end
end:
endif (16|M0) next
next:
(W&f0.0.any16h) jmpi (1|M0) on // finds undefined: decides the branch at 0x30. It comes from part of f0.0
on:
cmp (16|M0) (eq)f0.0 null<1>:d r1.0<8;8,1>:d 0:d
(W&f0.0.any16h) jmpi (1|M0) after
after:

== an undefined predicate spoils what it guards
mov (16|M0) r4.0<1>:d 0:d
(f1.1) mov (16|M0) r4.0<1>:d 1:d // = ?
mov (16|M0) r6.0<1>:d 3:d
(f1.1) sel (16|M0) r4.0<1>:d r6.0<8;8,1>:d 3:d // = 3

== false and undefined is false
mov (16|M0) r4.0<1>:d 0:d
(f1.1) cmp (16|M0) (lt)f1.1 null<1>:d r1.0<8;8,1>:d 1:d
(f1.1) mov (16|M0) r4.0<1>:d 1:d // = ? 0 0

== local memory starts undefined
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
send (16|M0) r6 r4 LOAD_LOCAL
send (16|M0) null r4 STORE_DATA // finds undefined: bytes of local memory that nothing had written

== a conversion from a double destroys the upper dword
mov (8|M0) r4.0<1>:ud 0:ud
mov (4|M0) r6.0<1>:df 1.5:df
mov (4|M0) r4.0<2>:f r6.0<4;4,1>:df
mov (8|M0) r8.0<1>:f r4.0<8;8,1>:f // = 1.5 ? 1.5 ?

== a shuffle from nowhere is undefined, and harmless until it is used
(W) mov (1|M0) a0.0<1>:uw 0xfffc:uw
(W) mov (1|M0) r4.0<1>:d r[a0.0]<0;1,0>:d // = ?

== bytes past the end count only if they are used
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
add (16|M0) r8.0<1>:ud r1.0<8;8,1>:ud 242:ud
send (16|M0) r6 r8 0xA 0x04210902
and (16|M0) r6.0<1>:ud r6.0<8;8,1>:ud 0xff:ud
cmp (16|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 14:d
(f0.0) send (16|M0) null r4 STORE_DATA

== a load past the end is used
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
add (16|M0) r8.0<1>:ud r4.0<8;8,1>:ud 196:ud
send (16|M0) r6 r8 LOAD_DATA // finds out-of-bounds: reads data[64], but data has 64 elements
send (16|M0) null r4 STORE_DATA

== a store past the end
mov (16|M0) r4.0<1>:ud 256:ud
mov (16|M0) r6.0<1>:ud 0:ud
send (16|M0) null r4 STORE_LOCAL // finds out-of-bounds: writes byte 256 of local memory, which has 256

== csel discards the source that it does not choose targets=skl
mov (8|M0) r4.0<1>:f r1.0<8;8,1>:d
csel (8|M0) (eq)f0.0 r5.0<1>:f r4.0<2;1>:f r9.0<2;1>:f r4.0<1>:f // = 0 ?
