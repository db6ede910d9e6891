// Adds the energy of each spectrum bin to the one of twelve pitch classes that the bin belongs to.
// check: fp=reassoc spectrum=0:1 pitch=0:11 classes.len=12 scale=1 sizes=320,1290
enum { CLASSES = 12 };

void pitch_class_energy(const double *spectrum, const char *pitch, double *classes, int n)
{
	for (int c = 0; c < CLASSES; c++) {
		classes[c] = 0.0;
	}
	for (int bin = 0; bin < n; bin++) {
		int c = pitch[bin];
		double e = spectrum[bin];
		classes[c] += e;
	}
}
