// A Paeth-filtered image row and its sum of absolute residuals, abandoned once it exceeds the best filter so far.
// check: step=4 best=n*62 least=4 sizes=256,2560,7680
#include <stddef.h>
#include <stdint.h>

size_t paeth_row_cost(const unsigned char *row, const unsigned char *above, unsigned char *out,
    uint32_t step, size_t n, size_t best)
{
   const unsigned char *left = row, *diag = above;
   size_t k, cost = 0;
   unsigned int r;

   for (k = 0; k < step; k++)
   {
      r = *out++ = (unsigned char)(((int)*row++ - (int)*above++) & 0xff);
      cost += (r < 128) ? r : 256 - r;
   }

   for (; k < n; k++)
   {
      int north = *above++, corner = *diag++, west = *left++;
      int down = north - corner, across = west - corner;
      int to_w = down < 0 ? -down : down;
      int to_n = across < 0 ? -across : across;
      int to_c = (down + across) < 0 ? -(down + across) : down + across;
      int guess = (to_w <= to_n && to_w <= to_c) ? west : (to_n <= to_c) ? north : corner;

      r = *out++ = (unsigned char)(((int)*row++ - guess) & 0xff);
      cost += (r < 128) ? r : 256 - r;

      if (cost > best)
         break;
   }

   return cost;
}
