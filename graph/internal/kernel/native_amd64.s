#include "textflag.h"

TEXT ·FlushDenormals(SB), NOSPLIT, $8-4
	STMXCSR (SP)
	MOVL (SP), AX
	MOVL AX, previous+0(FP)
	ORL $0x8040, (SP) // flush to zero; denormals are zero
	LDMXCSR (SP)
	RET

TEXT ·RestoreMode(SB), NOSPLIT, $8-4
	MOVL previous+0(FP), AX
	MOVL AX, (SP)
	LDMXCSR (SP)
	RET
