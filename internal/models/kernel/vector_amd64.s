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
