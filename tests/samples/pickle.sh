seeds() {
	seed gen symbols n=3 form=pickle
}
