#include "textflag.h"

// func call(enter uintptr, frame *amd64.Frame)
// The frame size makes the assembler save and restore BP, the one register that
// Go expects back.
TEXT ·call(SB), NOSPLIT, $8-16
	MOVQ enter+0(FP), AX
	MOVQ frame+8(FP), DI
	CALL AX
	RET
