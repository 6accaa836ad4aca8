#include "textflag.h"

// Each step of a tile takes a word or two of each of four input rows, and
// multiplies them with those words of every output in a panel.
//
// DI: out. R8: bytes in a row of out. SI: in. R9: bytes in a row of in, and DX
// three times that. BX: weights. R12: the weights to fetch ahead. CX: words left.
#define ARGUMENTS \
	MOVQ out+0(FP), DI; \
	MOVQ outStride+8(FP), R8; \
	MOVQ in+16(FP), SI; \
	MOVQ weights+24(FP), BX; \
	MOVQ words+32(FP), R9; \
	MOVQ ahead+40(FP), R12; \
	MOVQ R9, CX; \
	SHLQ $2, R8; \
	SHLQ $2, R9; \
	LEAQ (R9)(R9*2), DX

#define CLEAR(a, b, c, d) VPXOR a, a, a; VPXOR b, b, b; VPXOR c, c, c; VPXOR d, d, d

// PANELS computes the tile's four panels in turn. STEP adds the products of two
// words to the sums in Y0 to Y7, of which each row has two.
#define PANELS(STEP) \
	MOVQ $4, R13; \
panel: \
	CLEAR(Y0, Y1, Y2, Y3); CLEAR(Y4, Y5, Y6, Y7); \
step: \
	PREFETCHT1 (R12); \
	STEP; \
	ADDQ $8, SI; \
	ADDQ $128, BX; \
	ADDQ $32, R12; \
	SUBQ $2, CX; \
	JNZ step; \
	LEAQ (DI)(R8*2), AX; \
	VMOVDQU Y0, (DI); VMOVDQU Y1, 32(DI); \
	VMOVDQU Y2, (DI)(R8*1); VMOVDQU Y3, 32(DI)(R8*1); \
	VMOVDQU Y4, (AX); VMOVDQU Y5, 32(AX); \
	VMOVDQU Y6, (AX)(R8*1); VMOVDQU Y7, 32(AX)(R8*1); \
	ADDQ $64, DI; \
	SUBQ R9, SI; \
	MOVQ R9, CX; \
	SHRQ $2, CX; \
	DECQ R13; \
	JNZ panel; \
	VZEROUPPER

// Y13 holds 16-bit ones, which widen and add neighbouring sums. No register is
// left for the last quarter of the weights.
#define ROW_AVX2(first, second, sum1, sum2) \
	VPBROADCASTD first, Y10; \
	VPMADDUBSW Y8, Y10, Y11; \
	VPMADDUBSW Y9, Y10, Y12; \
	VPBROADCASTD second, Y10; \
	VPMADDUBSW Y14, Y10, Y15; \
	VPMADDUBSW 96(BX), Y10, Y10; \
	VPADDW Y15, Y11, Y11; \
	VPADDW Y10, Y12, Y12; \
	VPMADDWD Y13, Y11, Y11; \
	VPMADDWD Y13, Y12, Y12; \
	VPADDD Y11, sum1, sum1; \
	VPADDD Y12, sum2, sum2

#define STEP_AVX2 \
	VMOVDQU (BX), Y8; \
	VMOVDQU 32(BX), Y9; \
	VMOVDQU 64(BX), Y14; \
	ROW_AVX2((SI), 4(SI), Y0, Y1); \
	ROW_AVX2((SI)(R9*1), 4(SI)(R9*1), Y2, Y3); \
	ROW_AVX2((SI)(R9*2), 4(SI)(R9*2), Y4, Y5); \
	ROW_AVX2((SI)(DX*1), 4(SI)(DX*1), Y6, Y7)

// Go's assembler has only the AVX-512 encoding of VPDPBUSD. These bytes are
// the AVX one of VPDPBUSD Y(8+half), Y10, Y(sum).
#define DOT(half, sum) BYTE $0xC4; BYTE $0xC2; BYTE $0x2D; BYTE $0x50; BYTE $(0xC0+8*(sum)+half)

#define ROW_VNNI(word, sum) VPBROADCASTD word, Y10; DOT(0, sum); DOT(1, sum+1)

#define WORD_VNNI(at) \
	VMOVDQU (16*at)(BX), Y8; \
	VMOVDQU (16*at+32)(BX), Y9; \
	ROW_VNNI(at(SI), 0); \
	ROW_VNNI(at(SI)(R9*1), 2); \
	ROW_VNNI(at(SI)(R9*2), 4); \
	ROW_VNNI(at(SI)(DX*1), 6)

#define STEP_VNNI WORD_VNNI(0); WORD_VNNI(4)

#define ROW_AVX512(word, a, b, c, d) \
	VPBROADCASTD word, Z20; \
	VPDPBUSD Z16, Z20, a; \
	VPDPBUSD Z17, Z20, b; \
	VPDPBUSD Z18, Z20, c; \
	VPDPBUSD Z19, Z20, d

#define STORE_AVX512(a, b, c, d) \
	VMOVDQU32 a, (DI); \
	VMOVDQU32 b, 64(DI); \
	VMOVDQU32 c, 128(DI); \
	VMOVDQU32 d, 192(DI); \
	ADDQ R8, DI

TEXT ·tileAVX2(SB), NOSPLIT, $0-48
	ARGUMENTS
	VPCMPEQW Y13, Y13, Y13
	VPSRLW $15, Y13, Y13
	PANELS(STEP_AVX2)
	RET

TEXT ·tileAVXVNNI(SB), NOSPLIT, $0-48
	ARGUMENTS
	PANELS(STEP_VNNI)
	RET

// This one has the registers for all four panels at once. R10 is the bytes in
// a panel, and R11 three times that.
TEXT ·tileAVX512(SB), NOSPLIT, $0-48
	ARGUMENTS
	MOVQ R9, R10
	SHLQ $4, R10
	LEAQ (R10)(R10*2), R11
	CLEAR(X0, X1, X2, X3)
	CLEAR(X4, X5, X6, X7)
	CLEAR(X8, X9, X10, X11)
	CLEAR(X12, X13, X14, X15)

step:
	VMOVDQU32 (BX), Z16
	VMOVDQU32 (BX)(R10*1), Z17
	VMOVDQU32 (BX)(R10*2), Z18
	VMOVDQU32 (BX)(R11*1), Z19
	PREFETCHT1 (R12)
	ROW_AVX512((SI), Z0, Z1, Z2, Z3)
	ROW_AVX512((SI)(R9*1), Z4, Z5, Z6, Z7)
	ROW_AVX512((SI)(R9*2), Z8, Z9, Z10, Z11)
	ROW_AVX512((SI)(DX*1), Z12, Z13, Z14, Z15)
	ADDQ $4, SI
	ADDQ $64, BX
	ADDQ $64, R12
	DECQ CX
	JNZ step

	STORE_AVX512(Z0, Z1, Z2, Z3)
	STORE_AVX512(Z4, Z5, Z6, Z7)
	STORE_AVX512(Z8, Z9, Z10, Z11)
	STORE_AVX512(Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET
