/* Saleae Logic's CSV of digital channels: a time and every level, whenever one changes. */
#ifndef SALEAE_H
#define SALEAE_H

#include "decode/vcd/pins.h"

int saleae_read(struct pins *pins);
bool saleae_probe(struct str line);

#endif
