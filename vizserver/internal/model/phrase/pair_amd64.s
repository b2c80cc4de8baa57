#include "textflag.h"

// skipVectorsAVX2 returns the first place at which a has lowerA and b has lowerB once their case bits are set, or else
// the place from which fewer than 32 are left.
//
// func skipVectorsAVX2(a, b []byte, lowerA, lowerB byte) int
TEXT ·skipVectorsAVX2(SB), NOSPLIT, $0-64
	MOVQ         a_base+0(FP), SI
	MOVQ         b_base+24(FP), DI
	MOVQ         a_len+8(FP), CX
	ANDQ         $-32, CX
	MOVBLZX      lowerA+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	MOVBLZX      lowerB+49(FP), AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	MOVL         $0x20, AX
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	XORQ         AX, AX

next:
	CMPQ      AX, CX
	JEQ       done
	VPOR      (SI)(AX*1), Y2, Y3
	VPOR      (DI)(AX*1), Y2, Y4
	VPCMPEQB  Y0, Y3, Y3
	VPCMPEQB  Y1, Y4, Y4
	VPAND     Y3, Y4, Y3
	VPMOVMSKB Y3, DX
	ADDQ      $32, AX
	TESTL     DX, DX
	JZ        next

	// DX has a bit for each of the 32 places before AX.
	BSFL DX, DX
	LEAQ -32(AX)(DX*1), AX

done:
	VZEROUPPER
	MOVQ AX, ret+56(FP)
	RET
