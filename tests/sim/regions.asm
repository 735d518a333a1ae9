== a region walks rows and columns
mov (8|M0) r4.0<1>:d r1.1<4;2,0>:d // = 1 1 5 5 9 9 13 13
mov (8|M0) r5.0<1>:uw r1.0<16;8,2>:uw // = 0 1 2 3
mov (8|M0) r6.0<1>:d r1.6<0;2,1>:d // = 6 7 6 7

== an instruction reads before it writes
mov (4|M0) r1.1<1>:d r1.0<4;4,1>:d // = 0 1 2 3

== vector immediates
mov (8|M0) r4.0<1>:w 0x89abcdef:v // = -1 -2 -3 -4 -5 -6 -7 -8
mov (16|M0) r5.0<1>:uw 0x76543210:uv // = 0 1 2 3 4 5 6 7 0 1
mov (4|M0) r6.0<1>:f 0xc0383000:vf // = 0 1 1.5 -2

== each lane can have an address of its own
mul (16|M0) a0.0<1>:uw r1.0<16;8,2>:uw -4:w
add (16|M0) a0.0<1>:uw a0.0<16;16,1>:uw 60:uw
mov (16|M0) r4.0<1>:d r[a0.0,32]<1,0>:d // = 15 14 13 12 11 10 9 8 7

== one address serves a whole region, or a destination
(W) mov (1|M0) a0.2<1>:uw 40:uw
mov (4|M0) r4.0<1>:d r[a0.2]<4;4,1>:d // = 2 3 4 5
mov (2|M0) r[a0.2,8]<1>:d 9:d
mov (8|M0) r5.0<1>:d r1.0<8;8,1>:d // = 0 1 2 3 9 9 6 7

== the mask and the flag start at the first channel items=12
(W) mov (1|M0) f1.0<1>:uw 0x0530:uw
(W) mov (8|M0) r4.0<1>:d 0:d
(f1.0) mov (8|M8) r4.0<1>:d 1:d // = 1 0 1 0 // masks 0500
(~f1.0) mov (8|M8) r4.0<1>:d 2:d // = 1 2 1 2 0 0

== any and all see the flag bits of disabled lanes items=4
(W) mov (1|M0) f0.0<1>:uw 0x010f:uw
(f0.0.all4h) mov (16|M0) r4.0<1>:d 1:d // masks 000f
(f0.0.all8h) mov (16|M0) r4.0<1>:d 1:d // masks 0000
(W&f0.0.any8h) mov (16|M0) r4.0<1>:d 1:d // masks ffff

== ce0 ignores the dispatch mask items=4
(W) mov (1|M0) f0.0<1>:uw 0x0005:uw
(f0.0) if (16|M0) end end
(W) mov (1|M0) r4.0<1>:ud ce0.0<0;1,0>:ud // = 0xfffffff5
end:
endif (16|M0) after
after:
