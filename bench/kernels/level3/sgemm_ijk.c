// C += A B, with the signature of CBLAS, whose other arguments it takes to be as below.
// check: fp=reassoc least=1 len=n*n layout=101 turn_a=111 turn_b=111 alpha=1 beta=1 rows=n columns=n depth=n lda=n ldb=n ldc=n sizes=16,64 openblas=cblas_sgemm

void sgemm_ijk(int layout, int turn_a, int turn_b, int rows, int columns, int depth, float alpha,
               const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            for (int k = 0; k < depth; k++)
                c[i * ldc + j] += a[i * lda + k] * b[k * ldb + j];
}
