== a thread ends without reaching the barrier items=32
(W) cmp (1|M0) (eq)f0.0 null<1>:d r3.0<0;1,0>:d 1:d
(W&f0.0) jmpi (1|M0) end
(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x8f000000:ud
(W) send (8|M0) null r20 BARRIER // finds barrier: Work-item 16 ends while
wait n0.0<0;1,0>:ud // finds deadlock: only 1 of its group's 2 threads reach; 1 of them ended
end:

== nothing notifies
wait n0.2<0;1,0>:ud // finds deadlock: n0.2

== an endless loop
loop:
(W) jmpi (1|M0) loop // finds limit: at 0x0: it has reached the limit of 2000

== a wrong barrier id
(W) mov (8|M0) r20.0<1>:ud 0x0f000000:ud
(W) send (8|M0) null r20 BARRIER // finds rule: names the barrier 0x0f000000
wait n0.0<0;1,0>:ud

== Haswell's local memory without its set-up targets=hsw
shl (16|M0) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud
mov (16|M0) r6.0<1>:ud r1.0<8;8,1>:ud
send (16|M0) null r4 STORE_LOCAL // finds rule: sr0.1

== an unaligned address
mov (16|M0) r4.0<1>:ud 6:ud
send (16|M0) r6 r4 LOAD_DATA // = 1 // finds rule: 0x6, which is not a multiple of 4

== scratch without r0
(W) mov (8|M0) r4.0<1>:ud 0:ud
(W) send (16|M0) r8 r4 FILL // finds rule: scratch base

== a rule of regions
(W) mov (16|M0) r4.0<1>:q r10.0<4;4,1>:q // finds rule: breaks a rule of the hardware

== a jump leaves lanes behind
(W) mov (1|M0) f0.0<1>:uw 0x00ff:uw
(f0.0) if (16|M0) end end
(W) jmpi (1|M0) after
end:
endif (16|M0) after
after:
(W) mov (8|M0) r112.0<1>:ud r0.0<8;8,1>:ud
(W) send (8|M0) null r112 0x27 0x02000010 {EOT} // finds rule: lanes 8–15 still wait

== an illegal instruction
illegal // finds rule: stops with thread 0
