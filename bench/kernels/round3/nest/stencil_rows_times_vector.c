// A sparse matrix with up to 27 entries a row times a vector.
// check: fp=reassoc entries.len=27*n columns.len=27*n columns=0:n-1 filled=27:27 sizes=512,4096,8000

#define ROW_ROOM 27

void stencil_rows_times_vector(const double * entries, const int * columns, const char * filled,
                               const double * const in, double * const out, const int n) {
  for (int r=0; r<n; r++) {
    double acc = 0.0;
    const double * const row_entries = entries + r*ROW_ROOM;
    const int * const row_columns = columns + r*ROW_ROOM;
    const int count = filled[r];

    for (int k=0; k<count; k++)
      acc += row_entries[k]*in[row_columns[k]];
    out[r] = acc;
  }
}
