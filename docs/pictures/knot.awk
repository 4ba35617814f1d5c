# Writes a tube around a (2, 3) torus knot as OBJ.
function curve(t, point) {
    point[1] = (2 + cos(3 * t)) * cos(2 * t)
    point[2] = sin(3 * t) * 1.2
    point[3] = (2 + cos(3 * t)) * sin(2 * t)
}

function vertex(ring, side) { return ring % rings * sides + side % sides + 1 }

BEGIN {
    rings = 300; sides = 24; turn = 8 * atan2(1, 1)
    for (ring = 0; ring < rings; ring++) {
        curve(ring / rings * turn, p)
        curve((ring + 0.01) / rings * turn, q)
        x = q[1] - p[1]; y = q[2] - p[2]; z = q[3] - p[3]
        flat = sqrt(x * x + z * z); whole = sqrt(flat * flat + y * y)
        for (side = 0; side < sides; side++) {
            across = 0.5 * cos(side / sides * turn) / flat
            up = 0.5 * sin(side / sides * turn) / flat / whole
            print "v", p[1] + across * z - up * x * y, p[2] + up * flat * flat, p[3] - across * x - up * z * y
        }
    }
    for (ring = 0; ring < rings; ring++)
        for (side = 0; side < sides; side++)
            print "f", vertex(ring, side), vertex(ring, side + 1), vertex(ring + 1, side + 1), vertex(ring + 1, side)
}
