L0:
(f0.0) if.b (16|M0) L32 L32
else.b (16|M0) L32 L32
L32:
(W) jmpi r3.1
call (2|M0) r4.0 L0
calla (2|M0) r4.0 L32
ret (2|M0) r4.0
brd (1|M0) L0
brd (1|M0) r4.0
brc (1|M0) L0 L32
brc (1|M0) r4.0
illegal
nop {Breakpoint}
(f0.0.anyv) mov (8|M8) r2.0<1>:hf 1.5:hf {AccWrEn,Atomic,Breakpoint,NoDDChk,NoDDClr}
(W&~f1.0.all32h) mov (4|M4) r2.0<1>:q -9223372036854775808:q
mov (8|M0) r2.0<1>:f -snan(0x1):f
mov (8|M0) r2.0<1>:hf qnan(0x1):hf
mov (8|M0) r2.0<1>:hf 0x3555:hf
mov (8|M0) r2.0<1>:f -0.0:f
mov (8|M0) r2.0<1>:f 1.4013e-45:f
mov (4|M0) r2.0<1>:df -inf:df
mov (1|M0) r2.0<1>:ud ce<0;1,0>:ud
mov (1|M0) r2.0<1>:uw sr0.1<0;1,0>:uw
mov (1|M0) r2.0<1>:ud tm0.1<0;1,0>:ud
smov (8|M0) r[a0.0]<1>:d r3.0<8;8,1>:d 0x0:ud
movi (8|M0) r2.0<1>:d r[a0.0]<1,0>:d
cmpn (8|M0) (un)f0.0 null<1>:f r12.0<8;8,1>:f r14.0<8;8,1>:f
math.idiv (8|M0) r24.0<1>:d r12.0<8;8,1>:d r14.0<8;8,1>:d
math.rsqtm (4|M0) (eo)f1.0 r24.mme1:df r12.nomme:df
math.invm (8|M0) (eo)f0.1 r24.mme0:f -r12.nomme:f r14.nomme:f
mad (8|M0) r10.0<1>:hf r6.0<2;1>:f r6.1<0;0>:hf r11.0<1>:f
(W) mad (1|M0) r10.5<1>:hf r6.3<0;0>:hf r6.1<0;0>:hf r11.15<0>:hf
(W) mad (1|M0) r10.15<1>:hf r6.3<0;0>:hf r6.1<0;0>:hf r11.15<0>:hf
sends (8|M0) r9:ud r2 r3 a0.4 a0.0
sends (8|M0) r9:ud r2 null 0xABCD000C 0x02106E00
send (8|M0) r9 r2 0xABCD000C 0x02106E00
sendsc (8|M0) null:ud r112 r113 0x67 0x02000010 {EOT}
