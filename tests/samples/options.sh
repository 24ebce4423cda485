seeds() {
	seed printf 'module,time/10ms,addr/256'
	seed printf 'stop=24,key=7:0'
	seed printf 33.33
}
