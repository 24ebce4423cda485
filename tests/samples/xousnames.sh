seeds() {
	seed cat build.log
	seed echo 'pddb 0 src/main.rs'
}
