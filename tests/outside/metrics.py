"""Prints the sum of each line that metrics_visualizer draws, from Renode's own parser."""
import collections
import sys

from metrics_parser import MetricsParser

parser = MetricsParser(sys.argv[1])
sums = collections.Counter()
for _, _, cpu, count in parser.get_instructions_entries()[1]:
    sums["cpu", cpu] = count
for _, _, op in parser.get_memory_entries():
    sums["memory", op] += 1
ranges, accesses = parser.get_peripheral_entries()
for _, _, op, address in accesses:
    sums[next(name for name, (first, last) in ranges.items() if first <= address <= last), op] += 1
for _, _, index in parser.get_exceptions_entries():
    sums["exception", index] += 1
print("\n".join(map(str, sums.values())))
