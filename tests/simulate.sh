#!/bin/sh
# Measures the gate on 200 keys with 5% noise: how often it fails when nothing changed, and what it
# says of one doubled key. rundiff(1) gives the figures. The programs must be on PATH.
# usage: simulate.sh RUNS TRIALS
set -eu
runs=$1 trials=$2 gen=$(dirname "$0")/gen/gen
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

false_alarms=0 caught=0 unsure=0 trial=0
while [ $((trial += 1)) -le "$trials" ]; do
	key=$((trial % 200 + 1))
	"$gen" runs runs="$runs" seed=$((3 * trial)) | avgruns >"$work/old"
	"$gen" runs runs="$runs" seed=$((3 * trial + 1)) | avgruns >"$work/same"
	"$gen" runs runs="$runs" seed=$((3 * trial + 2)) doubled=$key | avgruns >"$work/doubled"
	rundiff "$work/old" "$work/same" >/dev/null 2>&1 || false_alarms=$((false_alarms + 1))
	case $(rundiff "$work/old" "$work/doubled" 2>/dev/null | awk -v key=k$key '$2 == key { print $NF }') in
	slower) caught=$((caught + 1)) ;;
	unsure) unsure=$((unsure + 1)) ;;
	esac
done
echo "trials $trials false $false_alarms caught $caught unsure $unsure"
