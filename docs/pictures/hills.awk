# Writes a point cloud of hills with trees, as a survey from the air might see them.
function ground(x, y) { return 9 * sin(x / 19) * cos(y / 23) + 4 * sin(x / 8 + y / 11) + sin(y / 3 - x / 5) }

BEGIN {
    srand(1)
    print "x y z"
    for (point = 0; point < 200000; point++) {
        x = rand() * 140; y = rand() * 140
        print x, y, ground(x, y)
    }
    for (tree = 0; tree < 160; tree++) {
        x = 4 + rand() * 132; y = 4 + rand() * 132; height = 6 + rand() * 5
        if (ground(x, y) > 2) continue
        for (point = 0; point < 500; point++) {
            down = sqrt(rand()); angle = rand() * 6.283
            print x + 2.4 * down * cos(angle), y + 2.4 * down * sin(angle), ground(x, y) + 1 + height * (1 - down)
        }
    }
}
