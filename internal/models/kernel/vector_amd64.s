//go:build goexperiment.simd

#include "textflag.h"

// ROW adds one value of a, times b's two vectors, to a row's two sums.
#define ROW(value, x, left, right, sum1, sum2) \
	VBROADCASTSS value, x; \
	VFMADD231PS left, x, sum1; \
	VFMADD231PS right, x, sum2

#define STORE(size, sum1, sum2) \
	VMOVUPS sum1, (DI); \
	VMOVUPS sum2, size(DI); \
	LEAQ (DI)(R8*4), DI

// TILE computes four rows of two vectors, each of size bytes.
#define TILE(size, s0, s1, s2, s3, s4, s5, s6, s7, left, right, x) \
	MOVQ out_base+0(FP), DI; \
	MOVQ outStride+24(FP), R8; \
	MOVQ a_base+32(FP), SI; \
	MOVQ rowStep+56(FP), R9; \
	MOVQ depthStep+64(FP), R10; \
	MOVQ b_base+72(FP), BX; \
	MOVQ bStride+96(FP), R11; \
	MOVQ depth+104(FP), CX; \
	LEAQ (R9)(R9*2), DX; \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	VXORPS X4, X4, X4; VXORPS X5, X5, X5; VXORPS X6, X6, X6; VXORPS X7, X7, X7; \
step: \
	VMOVUPS (BX), left; \
	VMOVUPS size(BX), right; \
	ROW((SI), x, left, right, s0, s1); \
	ROW((SI)(R9*4), x, left, right, s2, s3); \
	ROW((SI)(R9*8), x, left, right, s4, s5); \
	ROW((SI)(DX*4), x, left, right, s6, s7); \
	LEAQ (SI)(R10*4), SI; \
	LEAQ (BX)(R11*4), BX; \
	DECQ CX; \
	JNZ step; \
	STORE(size, s0, s1); STORE(size, s2, s3); STORE(size, s4, s5); STORE(size, s6, s7); \
	VZEROUPPER

TEXT ·floatTileAVX2(SB), NOSPLIT, $0-112
	TILE(32, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10)
	RET

TEXT ·floatTileAVX512(SB), NOSPLIT, $0-112
	TILE(64, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10)
	RET

#define ADD_ROW(v) VADDPS (DI), v, v; VMOVUPS v, (DI); LEAQ (DI)(R8*4), DI

// Each step reads four values of eight rows of x, with rows 4 to 7 in the
// registers' upper halves, and transposes both halves at once.
TEXT ·addEightTransposed(SB), NOSPLIT, $0-40
	MOVQ sum+0(FP), DI
	MOVQ sumStride+8(FP), R8
	MOVQ x+16(FP), SI
	MOVQ xStride+24(FP), R9
	MOVQ rows+32(FP), CX
	SHLQ $2, R9
	LEAQ (R9)(R9*2), DX

step:
	LEAQ (SI)(R9*4), BX
	VMOVUPS (SI), X0; VINSERTF128 $1, (BX), Y0, Y0
	VMOVUPS (SI)(R9*1), X1; VINSERTF128 $1, (BX)(R9*1), Y1, Y1
	VMOVUPS (SI)(R9*2), X2; VINSERTF128 $1, (BX)(R9*2), Y2, Y2
	VMOVUPS (SI)(DX*1), X3; VINSERTF128 $1, (BX)(DX*1), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4; VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6; VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0; VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2; VUNPCKHPD Y7, Y5, Y3
	ADD_ROW(Y0); ADD_ROW(Y1); ADD_ROW(Y2); ADD_ROW(Y3)
	ADDQ $16, SI
	SUBQ $4, CX
	JNZ step
	VZEROUPPER
	RET
