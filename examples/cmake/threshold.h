/* Change this, and the kernels are built again. */
#define THRESHOLD 200
