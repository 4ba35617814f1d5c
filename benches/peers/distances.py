"""Writes pairs of meshes and clouds, or measures a pair of clouds with SciPy on all cores."""

import os
import sys
import threading
import time

import numpy as np
from scipy.spatial import cKDTree

COUNT = 1_000_000
# Seconds. Clouds that lie far apart keep a k-d tree busy for many minutes.
PATIENCE = 60


def torus(u, v, ripple=0.0):
    tube = 1 + ripple * np.sin(9 * u) * np.sin(5 * v)
    ring = 3 + tube * np.cos(v)
    return np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], -1).astype("<f4")


def write_mesh(path, rings, ripple, shift):
    sides = COUNT // 2 // rings
    i, j = (grid.ravel() for grid in np.mgrid[:rings, :sides])
    points = torus(i * 2 * np.pi / rings, j * 2 * np.pi / sides, ripple) + np.float32(shift)
    a, b, c, d = ((i + di) % rings * sides + (j + dj) % sides for di, dj in [(0, 0), (1, 0), (1, 1), (0, 1)])
    records = np.zeros(2 * len(a), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = points[np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])]
    with open(path, "wb") as file:
        file.write(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def write():
    random = np.random.default_rng(1)
    write_mesh("truth.stl", 1000, 0, 0)
    np.save("truth.npy", torus(*random.random((2, COUNT)) * 2 * np.pi))
    for name, ripple, shift in [("close", 0.02, 0), ("misaligned", 0.02, 0.4)]:
        write_mesh(f"{name}.stl", 1250, ripple, shift)
        print(f"triangles, {name}", f"{name}.stl", "truth.stl", sep="\t")
        np.save(f"{name}.npy", torus(*random.random((2, COUNT)) * 2 * np.pi, ripple) + np.float32(shift))
        print(f"points, {name}", f"{name}.npy", "truth.npy", sep="\t")
    for name in ["fog", "more-fog"]:
        np.save(f"{name}.npy", random.random((COUNT, 3), np.float32))
    print("points that fill a cube", "fog.npy", "more-fog.npy", sep="\t")


def give_up():
    print(f">{PATIENCE} -", flush=True)
    os._exit(0)


def measure(*paths):
    timer = threading.Timer(PATIENCE, give_up)
    timer.daemon = True
    timer.start()
    start = time.perf_counter()
    one, other = map(np.load, paths)
    both_ways = [cKDTree(to).query(points, workers=-1)[0].max() for points, to in [(one, other), (other, one)]]
    print(f"{time.perf_counter() - start:.2f} {max(both_ways):.6g}")


{"write": write, "measure": measure}[sys.argv[1]](*sys.argv[2:])
