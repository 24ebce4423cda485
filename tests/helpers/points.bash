# points TIME+NAME for a start, TIME-NAME for a stop, TIME:out or TIME:in for a sched mark ...
points() {
	for word; do
		case $word in
		*+*) point "${word%+*}" start "${word#*+}" ;;
		*:*) point "${word%:*}" mark sched "sched=${word#*:}" ;;
		*) point "${word%-*}" stop "${word#*-}" ;;
		esac
	done >in
}
