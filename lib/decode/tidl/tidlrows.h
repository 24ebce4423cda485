/* The rows of a TIDL timestamp log: frame,COMPONENT:API:PHASE,microseconds[,type,id]. */
#ifndef TIDLROWS_H
#define TIDLROWS_H

#include "io/in.h"
#include "io/csv.h"

enum tidl_component { TIDL_EOP, TIDL_EO1, TIDL_EO2, TIDL_COMPONENTS };
enum tidl_call { TIDL_PFSA, TIDL_PFW, TIDL_RAN, TIDL_CALLS };
enum tidl_phase { TIDL_START, TIDL_END, TIDL_PHASES };

struct tidl_device {
	bool known, eve;
	uint32_t id;
};

struct tidl_row {
	uint64_t frame, microseconds;
	enum tidl_component component;
	enum tidl_call call;
	enum tidl_phase phase;
	struct tidl_device device;
};

/* Set `in`, and zero the rest. */
struct tidl_rows {
	struct in *in;
	int sep; /* 0 until the first row */
	struct csv csv;
};

extern const char *const tidl_components[TIDL_COMPONENTS], *const tidl_calls[TIDL_CALLS];

/* Returns as in_line does. */
int tidlrows_next(struct tidl_rows *rows, struct tidl_row *row);

#endif
