// Multiplies byte panels packed in 4x2 cells into a 12x4 tile of 32-bit sums over depth n.
// check: left.len=12*n right.len=4*n left=0:255 right=0:255 dst.len=48 rowStep=1 colStep=12 sizes=32,256,1024
#include <stdint.h>
#include <string.h>

enum { kWide = 4, kDeep = 2, kLeftCells = 3, kTileRows = kWide * kLeftCells, kTileCols = kWide };

static inline int InCell(int across, int down) { return across + down * kWide; }

void packed_byte_tile_product(uint32_t* dst, int rowStep, int colStep,
                              const uint8_t* left, const uint8_t* right, int n) {
  uint32_t tile[kTileRows * kTileCols];
  memset(tile, 0, sizeof tile);

  const int slabs = n / kDeep;
  for (int s = 0; s < slabs; s++) {
    const uint8_t* rcell = right + s * kWide * kDeep;
    for (int cell = 0; cell < kLeftCells; cell++) {
      const uint8_t* lcell = left + (s * kLeftCells + cell) * kWide * kDeep;
      for (int z = 0; z < kDeep; z++) {
        for (int y = 0; y < kWide; y++) {
          for (int x = 0; x < kWide; x++) {
            const uint8_t* a = lcell + InCell(y, z);
            const uint8_t* b = rcell + InCell(x, z);
            uint32_t* slot = tile + (cell * kWide + y) + x * kTileRows;
            *slot += (int32_t)*a * (int32_t)*b;
          }
        }
      }
    }
  }

  for (int y = 0; y < kTileRows; y++) {
    for (int x = 0; x < kTileCols; x++) {
      dst[y * rowStep + x * colStep] = tile[y + x * kTileRows];
    }
  }
}
