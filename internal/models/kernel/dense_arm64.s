#include "textflag.h"

// Go's assembler lacks these instructions. Their arguments are register numbers.
//
// SDOT adds to each of sum's four lanes the dot product of that word of weights
// with one word of in.
#define SDOT(sum, weights, in, word) WORD $(0x4F80E000 | ((word)&1)<<21 | ((word)>>1)<<11 | (in)<<16 | (weights)<<5 | (sum))
// SMULL and SMULL2 multiply the lower and the upper eight bytes into 16 bits.
#define SMULL(to, a, b) WORD $(0x0E20C000 | (b)<<16 | (a)<<5 | (to))
#define SMULL2(to, a, b) WORD $(0x4E20C000 | (b)<<16 | (a)<<5 | (to))
// ADDP adds neighbouring 16-bit lanes, and SADALP adds such neighbours to 32-bit sums.
#define ADDP(to, a, b) WORD $(0x4E60BC00 | (b)<<16 | (a)<<5 | (to))
#define SADALP(sum, a) WORD $(0x4E606800 | (a)<<5 | (sum))
// DUP repeats one word of in.
#define DUP(to, in, word) WORD $(0x4E040400 | (word)<<19 | (in)<<5 | (to))

// A ROW adds a word of in, times the panel's weights in V20 to V23, to four sums.
#define ROW_DOT(sum, in, word) \
	SDOT(sum, 20, in, word); SDOT(sum+1, 21, in, word); SDOT(sum+2, 22, in, word); SDOT(sum+3, 23, in, word)

#define DOT_NEON(sum, weights, low, high) \
	SMULL(low, weights, 24); SMULL2(high, weights, 24); ADDP(low, low, high); SADALP(sum, low)

#define ROW_NEON(sum, in, word) \
	DUP(24, in, word); \
	DOT_NEON(sum, 20, 25, 26); DOT_NEON(sum+1, 21, 27, 28); DOT_NEON(sum+2, 22, 25, 26); DOT_NEON(sum+3, 23, 27, 28)

#define STEP(ROW, word) \
	VLD1.P 64(R3), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	ROW(0, 16, word); ROW(4, 17, word); ROW(8, 18, word); ROW(12, 19, word)

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

#define INPUT(from, to) VLD1.P 16(from), [to.B16]; VEOR V31.B16, to.B16, to.B16

#define STORE(a, b, c, d) VST1 [a.S4, b.S4, c.S4, d.S4], (R8); ADD R1<<2, R8

// TILE computes four panels in turn, in V0 to V15, from four words of each
// input row at a time, in V16 to V19.
#define TILE(ROW) \
	MOVD out+0(FP), R0; \
	MOVD outStride+8(FP), R1; \
	MOVD in+16(FP), R2; \
	MOVD weights+24(FP), R3; \
	MOVD words+32(FP), R4; \
	MOVD ahead+40(FP), R5; \
	VMOVI $128, V31.B16; \
	MOVD $4, R6; \
panel: \
	CLEAR(V0, V1, V2, V3); CLEAR(V4, V5, V6, V7); CLEAR(V8, V9, V10, V11); CLEAR(V12, V13, V14, V15); \
	MOVD R2, R8; \
	ADD R4<<2, R8, R9; \
	ADD R4<<2, R9, R10; \
	ADD R4<<2, R10, R11; \
	MOVD R4, R7; \
step: \
	INPUT(R8, V16); INPUT(R9, V17); INPUT(R10, V18); INPUT(R11, V19); \
	PRFM (R5), PLDL2KEEP; \
	ADD $64, R5; \
	STEP(ROW, 0); STEP(ROW, 1); STEP(ROW, 2); STEP(ROW, 3); \
	SUBS $4, R7; \
	BNE step; \
	MOVD R0, R8; \
	STORE(V0, V1, V2, V3); STORE(V4, V5, V6, V7); STORE(V8, V9, V10, V11); STORE(V12, V13, V14, V15); \
	ADD $64, R0; \
	SUBS $1, R6; \
	BNE panel

TEXT ·tileNEON(SB), NOSPLIT, $0-48
	TILE(ROW_NEON)
	RET

TEXT ·tileDotProduct(SB), NOSPLIT, $0-48
	TILE(ROW_DOT)
	RET
