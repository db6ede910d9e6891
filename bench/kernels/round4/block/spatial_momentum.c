// Multiplies a rigid body's inertia, packed in ten numbers, by a six-component velocity.
// check: fp=reassoc out.len=6 body.len=10 vel.len=6 body=-1:1 vel=-1:1 scale=1 sizes=6
typedef double num;

enum { XX, YY, ZZ, XY, XZ, YZ, CX, CY, CZ, MASS };

void spatial_momentum(double out[6], const double body[10], const double vel[6]) {
  out[0] = body[XX]*vel[0] + body[XY]*vel[1] + body[XZ]*vel[2] + body[CY]*vel[5] - body[CZ]*vel[4];
  out[1] = body[XY]*vel[0] + body[YY]*vel[1] + body[YZ]*vel[2] + body[CZ]*vel[3] - body[CX]*vel[5];
  out[2] = body[XZ]*vel[0] + body[YZ]*vel[1] + body[ZZ]*vel[2] + body[CX]*vel[4] - body[CY]*vel[3];
  out[3] = body[MASS]*vel[3] + body[CZ]*vel[1] - body[CY]*vel[2];
  out[4] = body[MASS]*vel[4] + body[CX]*vel[2] - body[CZ]*vel[0];
  out[5] = body[MASS]*vel[5] + body[CY]*vel[0] - body[CX]*vel[1];
}
