/* The operands of the programs that name addresses: [module=]file[@addr|+offset] ... */
#ifndef SYMBOLS_H
#define SYMBOLS_H

#include "sym/sym.h"

/* Loads and uses up the operands, so that the events come from stdin. An error ends the program. */
void symbols_load(struct symtab *symtab);

/* Warns if addresses were looked up, and none was in a module. */
void symbols_checkmatch(uint64_t sought, uint64_t found);

#endif
