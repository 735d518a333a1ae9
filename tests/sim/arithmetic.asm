== integers are exact until they are narrowed targets=ivb,skl
mov (8|M0) r4.0<1>:d 0x7ffffffe:d
add (8|M0) r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d // = 0x7ffffffe 0x7fffffff 0x80000000
add (8|M0) (sat)r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d // = 0x7ffffffe 0x7fffffff 0x7fffffff
add (8|M0) (sat)r5.0<1>:ud -r1.0<8;8,1>:ud 1:ud // = 1 0 0
avg (8|M0) r5.0<1>:d r4.0<8;8,1>:d r4.0<8;8,1>:d // = 0x7ffffffe
mov (8|M0) (sat)r5.0<4>:b r4.0<8;8,1>:d // = 127
mov (8|M0) (sat)r5.0<2>:uw -r1.0<8;8,1>:d // = 0 0

== a condition tests the narrowed result, and overflow the exact one
(W) mov (1|M0) f0.0<1>:uw 0:uw
mov (8|M0) r4.0<1>:d 0x7ffffffe:d
add (8|M0) (lt)f0.0 r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d // flag 00fc
add (8|M0) (ov)f0.0 r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d // flag 00fc
and (8|M8) (eq)f0.0 null<1>:d r2.0<8;8,1>:d 1:d // flag 55fc

== comparisons go by each source's own sign
(W) mov (1|M0) f0.0<1>:uw 0xff00:uw
mov (8|M0) r4.0<1>:d -1:d
cmp (8|M0) (lt)f0.0 r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:ud // flag ffff // = -1
cmp (8|M0) (lt)f0.0 r5.0<1>:d r4.0<8;8,1>:ud r1.0<8;8,1>:ud // flag ff00 // = 0
sel (8|M0) (ge)f0.0 r5.0<1>:d r1.0<8;8,1>:d 2:d // flag ff00 // = 2 2 2 3

== Gen7 multiplies by a word, and mach adds the rest targets=ivb,hsw
mov (8|M0) r4.0<1>:d -100000:d
mov (8|M0) r5.0<1>:d 0x30002:d
mul (8|M0) r6.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d // = -200000
mul (8|M0) acc0.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d
mach (8|M0) r6.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d {AccWrEn} // = -5
mov (8|M0) r7.0<1>:d acc0.0<8;8,1>:d // = 1813836480

== dwords use acc0 in any quarter
mov (8|M8) r4.0<1>:ud 0xfffffff7:ud
addc (8|M8) r5.0<1>:ud r4.0<8;8,1>:ud r2.0<8;8,1>:ud {AccWrEn} // = 0xffffffff 0 1
mov (8|M8) r6.0<1>:ud acc0.0<8;8,1>:ud // = 0 1 1
subb (8|M0) r5.0<1>:ud r1.0<8;8,1>:ud 1:ud {AccWrEn} // = 0xffffffff 0
mov (8|M0) r6.0<1>:ud acc0.0<8;8,1>:ud // = 1 0

== negation of a logic source is numeric before Gen8 targets=hsw
and (8|M0) r4.0<1>:d -r1.0<8;8,1>:d 0xff:d // = 0 0xff 0xfe

== negation of a logic source is bitwise from Gen8 targets=bdw
and (8|M0) r4.0<1>:d ~r1.0<8;8,1>:d 0xff:d // = 0xff 0xfe 0xfd

== shifts take five bits of the count, or six for qwords
mov (8|M0) r4.0<1>:d -8:d
shr (8|M0) r5.0<1>:ud r4.0<8;8,1>:ud 33:ud // = 0x7ffffffc
asr (8|M0) r5.0<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d // = -8 -4 -2 -1 -1
mov (8|M0) r6.0<1>:q r1.0<8;8,1>:d
shl (8|M0) r8.0<1>:q r6.0<4;4,1>:q 33:d // = 0 0x200000000

== bit counts and fields
lzd (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud // = 32 31 30
fbh (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud // = 0xffffffff 31 30
fbl (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud // = 0xffffffff 0 1
cbit (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud // = 0 1 1 2
bfrev (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud // = 0 0x80000000
mov (8|M0) r5.0<1>:d 4:d
mov (8|M0) r6.0<1>:d 0x5a:d
bfe (8|M0) r4.0<1>:d r5.0<2;1>:d r1.0<2;1>:d r6.0<1>:d // = -6 -3 6
bfi1 (8|M0) r7.0<1>:d r5.0<8;8,1>:d 8:d // = 0xf00
bfi2 (8|M0) r4.0<1>:d r7.0<2;1>:d r1.0<2;1>:d r6.0<1>:d // = 0x5a 0x15a

== integer division truncates
mov (8|M0) r4.0<1>:d -7:d
add (8|M0) r5.0<1>:d r1.0<8;8,1>:d 1:d
math.iqot (8|M0) r6.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d // = -7 -3 -2
math.irem (8|M0) r6.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d // = 0 -1 -1

== floats flush denormals unless cr0 says otherwise
mov (8|M0) r4.0<1>:ud 1:ud
mov (8|M0) r5.0<1>:f r4.0<8;8,1>:f // = 1e-45
add (8|M0) r5.0<1>:f r4.0<8;8,1>:f 0.0:f // = 0
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw {Switch}
add (8|M0) r5.0<1>:f r4.0<8;8,1>:f 0.0:f // = 1e-45

== mad rounds once, and adds its first source
mov (8|M0) r4.0<1>:f 4097.0:f
mov (8|M0) r5.0<1>:f 16785408.0:f
mad (8|M0) r6.0<1>:f -r5.0<2;1>:f r4.0<2;1>:f r4.0<1>:f // = 1
mul (8|M0) r6.0<1>:f r4.0<8;8,1>:f r4.0<8;8,1>:f // = 16785408

== NaN loses a minimum, fails a comparison and converts to zero
(W) mov (1|M0) f0.0<1>:uw 0:uw
mov (8|M0) r4.0<1>:ud 0x7fc00000:ud
sel (8|M0) (lt)f0.0 r5.0<1>:f r4.0<8;8,1>:f 2.0:f // = 2
cmp (8|M0) (ge)f0.0 null<1>:f r4.0<8;8,1>:f 2.0:f // flag 0000
cmp (8|M0) (ne)f0.0 null<1>:f r4.0<8;8,1>:f r4.0<8;8,1>:f // flag 00ff
mov (8|M0) r5.0<1>:d r4.0<8;8,1>:f // = 0
mov (8|M0) (sat)r5.0<1>:f r4.0<8;8,1>:f // = 0

== conversions saturate and round to nearest even
mov (8|M0) r4.0<1>:f 3e9:f
mov (8|M0) r5.0<1>:d r4.0<8;8,1>:f // = 0x7fffffff
mov (8|M0) r5.0<1>:ud -r4.0<8;8,1>:f // = 0
add (8|M0) r6.0<1>:d r1.0<8;8,1>:d 2048:d
mov (8|M0) r7.0<1>:f r6.0<8;8,1>:d
mov (8|M0) r8.0<2>:hf r7.0<8;8,1>:f // = 2048 2048 2050 2052

== Gen7 keeps halves in words targets=ivb
mov (8|M0) r4.0<1>:f 1.5:f
f32to16 (8|M0) r5.0<2>:w r4.0<8;8,1>:f // = 1.5
f16to32 (8|M0) r6.0<1>:f r5.0<16;8,2>:w // = 1.5

== rounding up reaches a saturated sum and a mac, and leaves a comparison alone
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x10:uw {Switch}
mov (8|M0) r4.0<1>:f 0.5:f
add (8|M0) (sat)r5.0<1>:f r4.0<8;8,1>:f 1e-20:f // = 0.50000006
add (8|M0) (sat)r5.0<1>:f r4.0<8;8,1>:f 0.75:f // = 1
mov (8|M0) acc0.0<1>:f 1e-20:f
mac (8|M0) r5.0<1>:f r4.0<8;8,1>:f 1.0:f // = 0.50000006
cmp (8|M0) (eq)f0.0 r6.0<1>:f r1.0<8;8,1>:d 0:d
mov (8|M0) r7.0<1>:d r6.0<8;8,1>:d // = -1 0

== rounding up reaches the accumulator's copy
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x10:uw {Switch}
mov (8|M0) r4.0<1>:f 0.5:f
add (8|M0) r5.0<1>:f r4.0<8;8,1>:f 1e-20:f {AccWrEn}
mov (8|M0) r6.0<1>:f acc0.0<8;8,1>:f // = 0.50000006

== rounded down, a sum that cancels is minus zero, and a saturated one stays at zero
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x20:uw {Switch}
mov (8|M0) r4.0<1>:f 1.0:f
add (8|M0) r5.0<1>:f r4.0<8;8,1>:f -1.0:f // = -0
add (8|M0) (sat)r5.0<1>:f r4.0<8;8,1>:f -2.0:f // = 0
add (8|M0) r5.0<1>:f r5.0<8;8,1>:f 0.0:f // = 0

== the accumulator keeps a negative qword targets=skl
mov (4|M0) r4.0<1>:q -0x7fffffff00:q
mov (4|M0) acc0.0<1>:q r4.0<4;4,1>:q
add (4|M0) r6.0<1>:q acc0.0<4;4,1>:q 0:d // = -0x7fffffff00
