// Counts an image's pixels at each grey level and returns the level-weighted total of the counts.
// check: image=0:255 census.len=256 sizes=19200,76800,307200
#include <stdint.h>
#include <string.h>

unsigned int grey_level_census(uint8_t *image, int n, unsigned int *census)
{
	unsigned int seen[UINT8_MAX + 1];
	unsigned int level, moment = 0;
	uint8_t *px = image;
	int left = n;

	memset(seen, 0, sizeof(seen));
	while (left--) {
		uint8_t grey = *px++;
		seen[grey]++;
	}

	for (level = 0; level <= UINT8_MAX; ++level)
		moment += seen[level] * level;

	memcpy(census, seen, sizeof(seen));
	return moment;
}
