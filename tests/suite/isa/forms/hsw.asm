L0:
(f0.0) if (16|M0) L32 L48
else (16|M0) L48
L32:
(f1.1.any8h) break (16|M0) L48 L64
L48:
endif (16|M0) L64
L64:
(~f0.1) while (16|M0) L0
(W&f0.0) jmpi L0
(W) jmpi r3.1
call (2|M0) r4.0 L160
call (2|M0) r4.0 r5.0
calla (2|M0) r4.0 L160
L160:
ret (2|M0) r4.0
brd (1|M0) L0 {Switch}
(W) add (1|M0) ip<1>:ud ip<0;1,0>:ud 64:d {Switch}
(W) mad (1|M0) r10.7<1>:f r6.0<0;0>:f -r6.1<0;0>:f (abs)r11.2<0>:f
(f1.1) bfe (8|M8) r10.0<1>:d r6.0<2;1>:d r7.1<0;0>:d r11.0<1>:d
mov (8|M0) r[a0.2,-512]<2>:w r[a0.7,511]<4;4,1>:w
mov (4|M4) r2.0<1>:df r4.0<4;4,1>:f
wait n0.2<0;1,0>:ud
