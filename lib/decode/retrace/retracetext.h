/* A Renode execution trace as text, with or without opcodes and disassembly. */
#ifndef RETRACETEXT_H
#define RETRACETEXT_H

#include "decode/retrace/retraceout.h"

void retracetext_read(struct retrace_out *t);

#endif
